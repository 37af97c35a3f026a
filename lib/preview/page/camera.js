/** @typedef {{ target: number[], distance: number, yaw: number, pitch: number, reach: number }} Camera */

const focal = 1 / Math.tan(Math.PI / 8);

/**
 * @param {{ min: number[], max: number[] }} bounds
 * @returns {Camera} with all of it in view
 */
export function overview({ min, max }) {
  const reach = Math.hypot(...max.map((high, i) => high - min[i]));
  return { target: max.map((high, i) => (high + min[i]) / 2), distance: 1.25 * reach, yaw: 0.3, pitch: 0.65, reach };
}

/**
 * @param {Camera} camera
 * @returns {number[][]} its right, up and back
 */
function axesOf({ yaw, pitch }) {
  const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [[cy, 0, -sy], [-sp * sy, cp, -sp * cy], [cp * sy, sp, cp * cy]];
}

/** @param {Camera} camera */
export const eyeOf = (camera) => axesOf(camera)[2].map((back, i) => camera.target[i] + back * camera.distance);

/**
 * @param {Camera} camera
 * @param {number} aspect
 * @returns {number[]} column by column
 */
export function viewProjection(camera, aspect) {
  const eye = eyeOf(camera);
  const [right, up, back] = axesOf(camera).map((axis) => [...axis, -axis.reduce((sum, x, i) => sum + x * eye[i], 0)]);
  const [near, far] = [camera.distance / 100, camera.distance + 4 * camera.reach];
  return back.flatMap((depth, i) => [
    (right[i] * focal) / aspect,
    up[i] * focal,
    (depth * (far + near) + (i === 3 ? 2 * far * near : 0)) / (near - far),
    -depth,
  ]);
}

/**
 * @param {HTMLElement} canvas
 * @param {Camera} camera
 * @param {() => void} moved
 */
export function steer(canvas, camera, moved) {
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('pointerdown', (event) => canvas.setPointerCapture(event.pointerId));
  canvas.addEventListener('pointermove', ({ buttons, shiftKey, movementX, movementY }) => {
    if (buttons === 0) return;
    const [x, y] = [movementX / canvas.clientHeight, movementY / canvas.clientHeight];
    if (shiftKey || buttons > 1) {
      const [right, up] = axesOf(camera);
      camera.target = camera.target.map((at, i) => at + ((up[i] * y - right[i] * x) * 2 * camera.distance) / focal);
    } else {
      camera.yaw -= 4 * x;
      camera.pitch = Math.min(Math.max(camera.pitch + 4 * y, 0.02), Math.PI / 2);
    }
    moved();
  });
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    camera.distance = Math.min(Math.max(camera.distance * Math.exp(event.deltaY / 600), 0.5), 10 * camera.reach);
    moved();
  });
}
