import { along, eyeOf, fit, rayOf, usualFocal } from 'preview/camera.js';
import { boxes, chunks, data, element, sheetsWith } from 'preview/data.js';
import { makeRenderer } from 'preview/gpu.js';
import { cast } from 'preview/ground.js';
import { halfPixels, halfSpot } from 'preview/half.js';
import { shownFrom } from 'preview/levels.js';
import { fillPanel, showTrouble, updatePanel } from 'preview/panel.js';
import { addPoint, fillPoints, isPicking, updatePoints } from 'preview/points.js';
import { draw } from 'preview/renderer.js';
import { fillResults } from 'preview/results.js';
import { keepAboveGround, steer, visitBox, visitPoint, visitView } from 'preview/steer.js';

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('canvas'));
const { bounds_m: bounds, liquids = [] } = data.manifest;
const reach = Math.hypot(...bounds.max.map((high, i) => high - bounds.min[i]));
/** @type {import('preview/camera.js').Camera} */
export const camera = { target: [0, 0, 0], distance: reach, yaw: 0, pitch: 0, aspect: 1, focal: usualFocal, reach };

/** Until the user moves it, the camera keeps all of the terrain in the window. */
let isOverview = true;
/** @type {string | undefined} */
let chosen;
/** @type {import('preview/gpu.js').Renderer | undefined} unset while there is no context */
let renderer;
let frame = 0;
let comparison = 0;

/** @returns {import('preview/gpu.js').View} */
function currentView() {
  return {
    camera,
    shown: shownFrom(eyeOf(camera), element('level').value === 'auto' ? undefined : Number(element('level').value)),
    chosen,
    palette: Number(element('palette').value),
    wireframe: element('wireframe').checked,
    borders: element('borders').checked,
    half: element('half').checked,
    heat: element('heat').checked,
    byLevel: element('by-level').checked,
    landscape: element('landscape').checked,
    time: element('animate').checked ? (performance.now() / 1000) % 3600 : 0,
  };
}

/** @param {boolean} withLiquids */
function surfacesOf(withLiquids) {
  const { shown } = currentView();
  return [
    ...shown.map(({ chunk: { name, bounds_m: box }, lod }) => ({ name, box, entry: data.meshes[lod][name] })),
    ...(withLiquids ? sheetsWith(shown) : []).map(({ name, bounds_m: box }) => ({ name, box, entry: data.landscape[name] })),
  ].filter(({ entry }) => entry);
}

function requestFrame() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    if (!renderer) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    draw(renderer, currentView());
    if (element('animate').checked) requestFrame();
  });
}

function redraw() {
  if (!renderer) return;
  const view = currentView();
  updatePanel(view);
  updatePoints(camera);
  requestFrame();
  // Reading pixels back is slow, so it waits until the view is at rest.
  clearTimeout(comparison);
  element('change-pixels').textContent = 'Comparing this view…';
  if (!view.half) return;
  comparison = setTimeout(() => {
    if (renderer) element('change-pixels').textContent = halfPixels(renderer, currentView());
  }, 250);
}

function leaveGameView() {
  camera.far = undefined;
  element('game-view').hidden = true;
}

/** @type {import('preview/steer.js').Rig} */
const rig = {
  camera,
  surfaces: () => surfacesOf(element('landscape').checked && !element('heat').checked && !element('by-level').checked),
  moved() {
    isOverview = false;
    leaveGameView();
    redraw();
  },
  tapped(place) {
    const hit = cast(surfacesOf(false), eyeOf(camera), rayOf(camera, place));
    if (!isPicking()) chosen = hit?.name;
    else if (hit) addPoint(along(eyeOf(camera), rayOf(camera, place), hit.steps));
    redraw();
  },
};

function fitWindow() {
  camera.aspect = Math.max(canvas.clientWidth, 1) / Math.max(canvas.clientHeight, 1);
  if (isOverview) {
    // From higher up, the terrain fills more of a narrow picture.
    Object.assign(camera, { yaw: 0.3, pitch: camera.aspect < 1.1 ? 0.95 : 0.65, focal: usualFocal });
    fit(camera, [...chunks, ...liquids].map(({ bounds_m: box }) => box), 0.94);
  }
  redraw();
}

/**
 * @param {import('preview/data.js').Place} place
 * @param {number} [distance] from its point; without one, the whole chunk is framed
 */
function visit({ chunk, level, at_m }, distance) {
  chosen = chunk;
  element('level').value = String(level);
  const box = boxes.get(chunk) ?? bounds;
  if (distance) visitPoint(rig, box, at_m, distance);
  else visitBox(rig, box);
  rig.moved();
}

/** @param {import('preview/frames.js').Worst} view */
function visitWorst(view) {
  isOverview = false;
  element('level').value = 'auto';
  visitView(rig, view, data.check.frames);
  Object.assign(element('game-view'), { hidden: false, textContent: view.text });
  redraw();
}

async function startDrawing() {
  try {
    const made = await makeRenderer(canvas);
    if (made.gl.isContextLost()) return;
    renderer = made;
    showTrouble('');
    fitWindow();
  } catch (error) {
    // A context that is lost meanwhile has its own message, and starts again when it is back.
    if (canvas.getContext('webgl2')?.isContextLost()) return;
    updatePanel(currentView());
    showTrouble(`The terrain cannot be drawn. ${error instanceof Error ? error.message : error}`);
    throw error;
  }
}

fillPanel();
fillPoints(redraw);
fillResults(visit, visitWorst);
steer(canvas, rig);
new ResizeObserver(fitWindow).observe(canvas);
document.addEventListener('change', ({ target }) => {
  // Each of the two takes the place of the ground's colour.
  if (target === element('heat')) element('by-level').checked = false;
  if (target === element('by-level')) element('heat').checked = false;
  keepAboveGround(rig);
  redraw();
});
element('reset').onclick = () => {
  isOverview = true;
  leaveGameView();
  fitWindow();
};
element('frame').onclick = () => {
  visitBox(rig, boxes.get(chosen ?? '') ?? bounds);
  rig.moved();
};
element('close').onclick = () => {
  chosen = undefined;
  element('card').hidden = true;
  redraw();
};
element('closer').onclick = () => {
  const spot = halfSpot();
  if (spot) visit(spot.place, spot.distance);
};
element('reload').onclick = () => location.reload();
canvas.addEventListener('webglcontextlost', (event) => {
  // Without this the browser never gives the context back.
  event.preventDefault();
  renderer = undefined;
  showTrouble('The browser took the graphics context away. The picture returns when it gives it back, or on a reload.');
});
canvas.addEventListener('webglcontextrestored', startDrawing);
startDrawing();
