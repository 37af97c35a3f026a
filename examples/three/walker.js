// Walks with W, A, S and D or the arrows, runs with Shift, and looks around by dragging.

import { MathUtils, Vector3 } from 'three';

const walkMetresASecond = 4;
const runMetresASecond = 12;
const radiansAPixel = 0.004;
const eyeHeightM = 1.7;
const bodyRadiusM = 0.3;
/** Trees and rocks are looked up this far around, and again after half of that way. */
const lookAroundM = 20;

/**
 * @typedef {import('./terrain/shaders/three/terrain.js').Terrain} Terrain
 * @typedef {{ position: Vector3, radius: number }} Obstacle
 */

/**
 * @param {Terrain} terrain
 * @returns {(place: Vector3) => Obstacle[]} the scattered models around it that have a `collision` in the project file
 */
function watchObstacles(terrain) {
  /** @type {Obstacle[]} */
  let known = [];
  const askedAt = new Vector3(Infinity, 0, 0);
  return (place) => {
    if (place.distanceTo(askedAt) > lookAroundM / 2) {
      askedAt.copy(place);
      Promise.all((terrain.scatter ?? []).map((model) => model.near(place.x, place.z, lookAroundM))).then(
        (lists) => (known = lists.flat().filter(({ radius }) => radius > 0)),
        () => askedAt.setX(Infinity),
      );
    }
    return known;
  };
}

/**
 * Slides around what is in the way, and along the rim of the map or of a hole.
 * @param {Vector3} eye
 * @param {Vector3} step
 * @param {Terrain} terrain
 * @param {Obstacle[]} obstacles
 */
function move(eye, step, terrain, obstacles) {
  const next = eye.clone().add(step);
  for (const { position, radius } of obstacles) {
    const away = next.clone().sub(position).setY(0);
    if (away.length() < radius + bodyRadiusM) next.copy(position).add(away.setLength(radius + bodyRadiusM));
  }
  for (const [x, z] of [[next.x, next.z], [next.x, eye.z], [eye.x, next.z]]) {
    // It is null where there is no ground, and undefined while that loads.
    const groundM = terrain.heightAt(x, z);
    if (typeof groundM !== 'number') continue;
    eye.set(x, groundM + eyeHeightM, z);
    return;
  }
}

/**
 * @param {import('three').Camera} camera
 * @param {Terrain} terrain
 * @param {HTMLElement} canvas
 * @param {HTMLElement} button that walks while it is held, for a phone
 * @returns {(seconds: number) => void} to call in each frame
 */
export function makeWalker(camera, terrain, canvas, button) {
  /** @type {Set<string>} */
  const held = new Set();
  addEventListener('keydown', ({ code }) => held.add(code));
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  button.onpointerdown = () => held.add('KeyW');
  button.onpointerup = button.onpointerleave = () => held.delete('KeyW');
  camera.rotation.reorder('YXZ');
  canvas.onpointermove = ({ buttons, movementX, movementY }) => {
    if (buttons === 0) return;
    camera.rotation.y -= movementX * radiansAPixel;
    camera.rotation.x = MathUtils.clamp(camera.rotation.x - movementY * radiansAPixel, -1.5, 1.5);
  };

  const obstaclesAround = watchObstacles(terrain);
  const any = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => held.has(code)));
  return (seconds) => {
    const wayM = seconds * (any('ShiftLeft', 'ShiftRight') ? runMetresASecond : walkMetresASecond);
    // One long step could end on the far side of a trunk.
    const steps = Math.max(Math.ceil(wayM / bodyRadiusM), 1);
    const step = new Vector3(any('KeyD', 'ArrowRight') - any('KeyA', 'ArrowLeft'), 0, any('KeyS', 'ArrowDown') - any('KeyW', 'ArrowUp'))
      .applyAxisAngle(camera.up, camera.rotation.y)
      .setLength(wayM / steps);
    for (let i = 0; i < steps; i++) move(camera.position, step, terrain, obstaclesAround(camera.position));
  };
}
