// The worst views, and what they cost.

import { data } from 'preview/data.js';
import { engines } from 'preview/words.js';

/** @typedef {import('preview/data.js').WorstView & { engine: string, label: string, budget: string, text: string }} Worst */

const figures = [
  { key: 'draw_calls', budget: 'draw_calls', label: 'Draw calls', what: 'draw calls' },
  { key: 'triangles', budget: 'frame_triangles', label: 'Triangles', what: 'triangles' },
  { key: 'gpu_bytes', budget: 'gpu_memory_mb', label: 'GPU memory, MB', what: 'MB of GPU memory' },
  { key: 'fetched_bytes', budget: '', label: 'Download for one place, MB', what: 'MB to download' },
];

/** @type {Worst[]} for each figure, in the engine where it is highest */
export const worstViews = figures.map(({ key, budget, label, what }) => {
  const views = Object.entries(data.check.frames.worst).map(([engine, worst]) => ({ engine, ...worst[key] }));
  const view = views.reduce((worst, other) => (other.value > worst.value ? other : worst));
  const value = key.endsWith('_bytes') ? Math.ceil(view.value / 1e4) / 100 : view.value;
  const place = view.eye_m.map((at) => at.toFixed(1)).join(', ');
  return { ...view, value, label, budget, text: `The game's view from (${place}) takes ${value.toLocaleString('en')} ${what} in ${engines[view.engine]}.` };
});
