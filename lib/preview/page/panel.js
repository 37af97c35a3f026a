// The controls, and the text that follows the view.

import { updateCard } from 'preview/card.js';
import { data, element, shaderOf, tiles } from 'preview/data.js';
import { halfFigures, halfSpot } from 'preview/half.js';
import { colourOf, levelCount } from 'preview/levels.js';
import { make } from 'preview/results.js';
import { onTarget, shown } from 'preview/words.js';

/** What never changes. */
export function fillPanel() {
  const { manifest } = data;
  const { palettes = [] } = manifest.materials[0];
  document.title = element('name').textContent = data.name;
  const levels = [...Array(levelCount).keys()];
  element('level').append(...levels.map((level) => new Option(String(level))), new Option('by distance', 'auto', false, tiles.length > 0));
  for (const level of levels) {
    const swatch = make('span', '', String(level));
    swatch.style.borderColor = `rgb(${colourOf(level)})`;
    element('level-colours').append(swatch);
  }
  if (tiles.length > 0) element('borders').nextSibling?.replaceWith(' Tile borders');
  element('palette').append(...palettes.map(({ name }, i) => new Option(name, String(i))));
  const dressing = [...(manifest.grass ? ['grass'] : []), ...new Set(manifest.liquids?.map(({ material }) => material))];
  const moves = ['terrain', ...dressing].some((name) => shaderOf(name, 'vert').includes('u_time'));
  const useful = { landscape: dressing.length + data.models.length > 0 || manifest.materials.some(({ name }) => /^(road|surround)/.test(name)), animate: moves, level: levelCount > 1, 'by-level': levelCount > 1, palette: palettes.length > 1 };
  for (const [id, isUseful] of Object.entries(useful)) element(id).parentElement?.toggleAttribute('hidden', !isUseful);
  element('ramp').style.background = `linear-gradient(90deg, ${data.heat_colours.map((rgb) => `rgb(${rgb})`)})`;
  element('change-figures').textContent = halfFigures();
  element('closer').hidden = !halfSpot();
}

/** @param {import('preview/gpu.js').View} view */
export function updatePanel(view) {
  const counts = view.shown.flatMap(({ chunk, lod, tile }) => tile?.triangles ?? data.figures[lod][chunk.name]?.triangles ?? []);
  const triangles = counts.reduce((sum, count) => sum + count, 0);
  element('status').textContent = `${triangles.toLocaleString('en')} triangles in ${counts.length} ${tiles.length > 0 ? 'tile' : 'chunk'}${counts.length === 1 ? '' : 's'}`;
  const standIns = view.shown.filter(({ isStandIn }) => isStandIn).length;
  element('partial').hidden = standIns === 0;
  element('partial').textContent =
    `For ${standIns} of them, this page lacks the finer tiles. To stay small, it has those only at the worst views and chunks.`;
  element('level-colours').hidden = !view.byLevel;
  const lods = [...new Set(view.shown.map(({ lod }) => lod))];
  const bound = lods.length === 1 ? `${shown(data.manifest.levels[lods[0]].bound_m)} m` : "each level's bound";
  const detail = data.errors_by_sample ? '' : " This is each chunk's largest, or white if not known; give --heightmap to see each sample.";
  element('legend').hidden = !view.heat;
  element('range').textContent = `Height error${tiles.length > 0 ? ' of level 0' : ''} ${onTarget}, from 0 to ${bound}, and red beyond.${detail}`;
  element('change').hidden = !view.half;
  updateCard(view);
}

/** @param {string} cause why there is no picture; empty once there is one */
export function showTrouble(cause) {
  element('trouble').hidden = cause === '';
  element('cause').textContent = cause;
}
