// Moves the camera by mouse, fingers and keys, and keeps it above the ground.

import { along, carry, eyeOf, fit, focus, rayOf } from 'preview/camera.js';
import { cast, floorAt, heightAt } from 'preview/ground.js';

/**
 * @typedef {object} Rig
 * @property {import('preview/camera.js').Camera} camera
 * @property {() => import('preview/ground.js').Surface[]} surfaces
 * @property {() => void} moved
 * @property {(place: number[]) => void} tapped
 */

const nearest_m = 0.6;
const steepest = Math.PI / 2;
const centre = [0, 0];

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(rig: Rig, place: number[]) => number | undefined} */
const depthAt = ({ camera, surfaces }, place) => cast(surfaces(), eyeOf(camera), rayOf(camera, place))?.steps;

/** @type {(rig: Rig, place: number[]) => void} */
const focusOn = (rig, place) => focus(rig.camera, depthAt(rig, place) ?? rig.camera.distance);

/**
 * @param {Rig} rig
 * @returns {number} how far the eye must rise to have its near plane clear of the ground
 */
function shortfall({ camera, surfaces }) {
  const eye = eyeOf(camera);
  return Math.max(floorAt(surfaces(), eye) + Math.max(0.1, camera.distance / 50) - eye[1], 0);
}

/** @param {Rig} rig */
export function keepAboveGround(rig) {
  rig.camera.target = along(rig.camera.target, [0, 1, 0], shortfall(rig));
}

/**
 * Tips the camera over its target until `isHidden` is false.
 * @param {Rig} rig
 * @param {() => boolean} isHidden
 */
function climb(rig, isHidden) {
  const { camera } = rig;
  for (let step = 0.005; isHidden() && camera.pitch < steepest; step *= 1.3) camera.pitch = Math.min(camera.pitch + step, steepest);
  keepAboveGround(rig);
}

/** @type {(rig: Rig, x: number, y: number) => void} */
function orbit(rig, x, y) {
  rig.camera.yaw -= 2 * x * Math.min(rig.camera.aspect, 2);
  rig.camera.pitch = clamp(rig.camera.pitch - 2 * y, 0.02, steepest);
  climb(rig, () => shortfall(rig) > 0);
}

/**
 * Pans and zooms at once: the ground at one place on the screen goes to another, and `factor` times as far.
 * @type {(rig: Rig, from: number[], to: number[], factor: number) => void}
 */
function drag(rig, from, to, factor) {
  const { camera } = rig;
  focusOn(rig, from);
  carry(camera, from, to, clamp(factor, Math.min(nearest_m / camera.distance, 1), Math.max((10 * camera.reach) / camera.distance, 1)));
  keepAboveGround(rig);
}

/**
 * Looks at a point of a chunk from where no hill hides it.
 * @type {(rig: Rig, box: import('preview/data.js').Box, point: number[], distance: number) => void}
 */
export function visitPoint(rig, { min, max }, point, distance) {
  // Aimed a little inside the chunk, since at the terrain's rim most of the picture would be sky.
  const target = point.map((at, i) => {
    const inset = Math.min(distance / 3, (max[i] - min[i]) / 2);
    return i === 1 ? at : clamp(at, min[i] + inset, max[i] - inset);
  });
  Object.assign(rig.camera, { target, distance, pitch: 0.8 });
  climb(rig, () => shortfall(rig) > 0 || (depthAt(rig, centre) ?? distance) < 0.9 * distance);
}

/**
 * Frames a chunk from where no hill hides its middle.
 * @type {(rig: Rig, box: import('preview/data.js').Box) => void}
 */
export function visitBox(rig, box) {
  const { camera } = rig;
  const middle = box.min.map((low, i) => (low + box.max[i]) / 2);
  middle[1] = Math.max(heightAt(rig.surfaces(), middle), box.min[1]);
  camera.pitch = 0.8;
  climb(rig, () => {
    fit(camera, [box], 0.8);
    const eye = eyeOf(camera);
    return shortfall(rig) > 0 || (cast(rig.surfaces(), eye, along(middle, eye, -1))?.steps ?? 1) < 0.97;
  });
}

/**
 * Stands where the game's camera does, and sees as wide and as far.
 * @type {(rig: Rig, view: import('preview/data.js').WorstView, frames: import('preview/data.js').Frames) => void}
 */
export function visitView({ camera }, { eye_m: eye, ahead }, frames) {
  // The near plane and the room under the eye both go by this.
  const distance = clamp(20 * frames.camera_height_m, 5, 200);
  const focal = 1 / Math.tan((frames.fov_y_degrees * Math.PI) / 360);
  const yaw = Math.atan2(-ahead[0], -ahead[2]);
  Object.assign(camera, { target: along(eye, ahead, distance), distance, yaw, pitch: 0, focal, far: frames.view_distance_m ?? undefined });
}

/** @type {(canvas: HTMLElement, event: MouseEvent) => number[]} */
function placeOf(canvas, { clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
}

/** @type {(canvas: HTMLElement, rig: Rig) => void} */
function followPointers(canvas, rig) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {PointerEvent | undefined} the press, for as long as it can still be a tap */
  let press;
  const grip = () => {
    const [a, b] = pointers.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot((a[0] - b[0]) * rig.camera.aspect, a[1] - b[1]) + 1e-3 };
  };
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(canvas, event));
    press = pointers.size === 1 ? event : undefined;
  });
  canvas.addEventListener('pointermove', (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(canvas, event)];
    const slack = event.pointerType === 'mouse' ? 4 : 10;
    if (!from || (press && Math.hypot(event.x - press.x, event.y - press.y) < slack)) return;
    // An orbit is about the ground in the middle of the picture.
    if (press) focusOn(rig, centre);
    press = undefined;
    const before = pointers.size > 1 && grip();
    pointers.set(event.pointerId, to);
    if (before) drag(rig, before.middle, grip().middle, before.span / grip().span);
    else if (event.shiftKey || event.buttons > 1) drag(rig, from, to, 1);
    else orbit(rig, to[0] - from[0], to[1] - from[1]);
    rig.moved();
  });
  canvas.addEventListener('pointerup', (event) => {
    if (pointers.delete(event.pointerId) && press?.button === 0) rig.tapped(placeOf(canvas, event));
  });
  canvas.addEventListener('pointercancel', (event) => pointers.delete(event.pointerId));
}

/** @type {(canvas: HTMLElement, rig: Rig) => void} */
export function steer(canvas, rig) {
  followPointers(canvas, rig);
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    // A wheel may count pixels, lines or pages, and a trackpad's pinch comes as small steps with Ctrl.
    const pixels = event.deltaY * [1, 33, 600][event.deltaMode];
    const place = placeOf(canvas, event);
    drag(rig, place, place, Math.exp(event.ctrlKey ? clamp(pixels / 100, -0.3, 0.3) : pixels / 500));
    rig.moved();
  }, { passive: false });
  canvas.addEventListener('dblclick', (event) => {
    const place = placeOf(canvas, event);
    if (depthAt(rig, place) === undefined) return;
    drag(rig, place, centre, 1);
    focusOn(rig, centre);
    rig.moved();
  });
  canvas.addEventListener('keydown', (event) => {
    const arrow = { ArrowLeft: [0.1, 0], ArrowRight: [-0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] }[event.key];
    const factor = { '+': 0.8, '=': 0.8, '-': 1.25 }[event.key];
    if ((!arrow && !factor) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (arrow && !event.shiftKey) orbit(rig, arrow[0], arrow[1]);
    else drag(rig, centre, arrow ?? centre, factor ?? 1);
    rig.moved();
  });
}
