// Points that the user clicks on the ground, as a table for the project file.

import { viewProjection } from 'preview/camera.js';
import { data, element } from 'preview/data.js';

/** @type {number[][]} in the world */
const points = [];

/** The keys that a new table of each kind needs beside its points. */
const keys = { road: 'width = 6\n', river: 'width = 10\ndepth = 1.5\n', pad: '' };

export const isPicking = () => element('path-kind').value !== '';

/** @param {number[]} point */
export function addPoint(point) {
  const [width, depth] = data.manifest.settings.size_m;
  if (point[0] >= 0 && point[2] >= 0 && point[0] <= width && point[2] <= depth) points.push(point);
}

/** @param {() => void} redraw */
export function fillPoints(redraw) {
  element('path-undo').onclick = () => {
    points.pop();
    redraw();
  };
  element('path-clear').onclick = () => {
    points.length = 0;
    redraw();
  };
  element('path-copy').onclick = () => {
    // Where the page may not write to the clipboard, the user can copy what is selected.
    element('path-table').select();
    navigator.clipboard?.writeText(element('path-table').value).catch(() => null);
  };
}

/** @param {import('preview/camera.js').Camera} camera */
export function updatePoints(camera) {
  const kind = /** @type {keyof keys} */ (element('path-kind').value);
  const sizes = data.manifest.settings.size_m;
  const origin = data.manifest.heightmap.world_origin_m ?? [0, 0];
  /** @type {(metres: number, axis: number) => number} */
  const rounded = (metres, axis) => Math.min(Math.round(10 * (origin[axis] + metres)) / 10, origin[axis] + sizes[axis]);
  element('path-tools').hidden = !isPicking();
  element('path-table').value = `[[${kind}]]\npoints = [${points.map(([x, , z]) => `[${rounded(x, 0)}, ${rounded(z, 1)}]`).join(', ')}]\n${keys[kind]}`;
  const matrix = viewProjection(camera);
  const { clientWidth, clientHeight } = element('canvas');
  const seen = (isPicking() ? [...points, ...points.slice(0, kind === 'pad' ? 1 : 0)] : [])
    .map(([x, y, z]) => [0, 1, 3].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]))
    .filter(([, , depth]) => depth > 0)
    .map(([x, y, depth]) => `${((1 + x / depth) * clientWidth) / 2},${((1 - y / depth) * clientHeight) / 2}`);
  element('path-line').setAttribute('points', seen.join(' '));
  element('path-dots').setAttribute('d', seen.map((place) => `M${place}h0`).join(''));
}
