import { eyeOf, overview, steer } from 'preview/camera.js';
import { data, element } from 'preview/data.js';
import { makeRenderer } from 'preview/gpu.js';
import { fillPanel, updatePanel } from 'preview/panel.js';
import { draw, pick } from 'preview/renderer.js';

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('canvas'));
const camera = overview(data.manifest.bounds_m);
const chunks = data.manifest.chunks.filter((chunk) => chunk.levels.length > 0);
/** @type {string | undefined} */
let chosen;

/** @param {import('preview/data.js').Chunk} chunk */
function levelOf({ bounds_m: { min, max }, levels }) {
  if (element('level').value !== 'auto') return Number(element('level').value);
  const distance = Math.hypot(...eyeOf(camera).map((at, i) => at - (min[i] + max[i]) / 2));
  return levels.filter((level) => level.switch_distance_m <= distance).length - 1;
}

/** @returns {import('preview/gpu.js').View} */
function currentView() {
  return {
    camera,
    shown: chunks.map((chunk) => ({ chunk, level: levelOf(chunk) })),
    chosen,
    palette: Number(element('palette').value),
    wireframe: element('wireframe').checked,
    borders: element('borders').checked,
    half: element('half').checked,
    heat: element('heat').checked,
    landscape: element('landscape').checked,
    time: element('animate').checked ? (performance.now() / 1000) % 3600 : 0,
  };
}

async function start() {
  fillPanel();
  const renderer = await makeRenderer(canvas);
  let frame = 0;
  const redraw = () => {
    updatePanel(currentView());
    requestFrame();
  };
  const requestFrame = () => {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * devicePixelRatio));
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      draw(renderer, currentView());
      if (element('animate').checked) requestFrame();
    });
  };
  /** @param {MouseEvent} event */
  const under = ({ offsetX, offsetY }) =>
    pick(renderer, currentView(), offsetX / canvas.clientWidth, offsetY / canvas.clientHeight);
  let pressed = { x: 0, y: 0 };
  canvas.addEventListener('pointerdown', ({ x, y }) => (pressed = { x, y }));
  canvas.addEventListener('click', (event) => {
    // The end of a drag is a click too.
    if (Math.hypot(event.x - pressed.x, event.y - pressed.y) < 4) chosen = under(event)?.name;
    redraw();
  });
  canvas.addEventListener('dblclick', (event) => {
    camera.target = under(event)?.at ?? camera.target;
    redraw();
  });
  steer(canvas, camera, redraw);
  document.addEventListener('change', redraw);
  new ResizeObserver(redraw).observe(canvas);
}

start().catch((error) => {
  element('status').textContent = error.message;
  throw error;
});
