import * as THREE from 'three';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { loadTerrain } from './terrain/shaders/three/terrain.js';
import { makeWalker } from './walker.js';

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const counters = /** @type {HTMLElement} */ (document.querySelector('output'));
const button = /** @type {HTMLElement} */ (document.querySelector('button'));

const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
renderer.shadowMap.enabled = true;

const scene = new THREE.Scene();
const air = new THREE.Fog(0xa9c8e8, 100, 1500);
const murk = new THREE.Fog(0x1c5862, 0, 40);

const sun = new SunLight(0xfff4e0, 2.8);
sun.position.set(-0.71, 0.6, 0.36);
sun.castShadow = true;
sun.shadow.normalBias = 0.15;
sun.shadow.camera.far = 50;
scene.add(sun, new THREE.HemisphereLight(0xbcd4f0, 0x50583c, 1.2));

const camera = new THREE.PerspectiveCamera(60, 1, 0.1, 1500);
camera.position.set(352, 0, 474);
camera.rotation.y = 1.95;

function fitWindow() {
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', fitWindow);
fitWindow();

/**
 * A phone's connection drops now and then. After the last try, index.html shows the error.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
async function withRetries(load, retries = 2) {
  try {
    return await load();
  } catch (error) {
    if (retries === 0) throw error;
    counters.textContent = `${/** @type {Error} */ (error).message}. Trying again…`;
    await new Promise((resolve) => setTimeout(resolve, 2500));
    return withRetries(load, retries - 1);
  }
}

const terrain = await withRetries(() => loadTerrain('terrain/manifest.json'));
scene.add(terrain);
// Your own terrain may be smaller than the island, or stand elsewhere.
const [width, , depth] = terrain.manifest.bounds_m.max;
if (camera.position.x > width || camera.position.z > depth) camera.position.set(width / 2, 0, depth / 2);
camera.position.add(terrain.position);
const walk = makeWalker(camera, terrain, canvas, button);
// Else the first frames would show coarse ground, from a camera under it.
await withRetries(() => terrain.loadGround(camera.position.x, camera.position.z, 1));
walk(0);
const { tiles } = terrain;
// Tiles that fail are tried again in the background, so the game need not wait for those.
if (tiles) await Promise.race([tiles.loadView(camera), new Promise((resolve) => tiles.addEventListener('loaderror', resolve))]);

const upwards = new THREE.Raycaster(camera.position, camera.up);

/** Water comes and goes with the tiles, so it is looked for in each frame. */
function isUnderWater() {
  /** @type {THREE.Object3D[]} */
  const waters = [];
  terrain.traverseVisible((part) => part instanceof THREE.Mesh && part.material === terrain.materials.water && waters.push(part));
  return upwards.intersectObjects(waters).length > 0;
}

const timer = new THREE.Timer();
renderer.setAnimationLoop((time) => {
  walk(Math.min(timer.update(time).getDelta(), 0.1));
  terrain.setActors?.([camera.position]);
  scene.fog = isUnderWater() ? murk : air;
  scene.background = scene.fog.color;
  renderer.render(scene, camera);
  const { calls, triangles } = renderer.info.render;
  counters.textContent = `${calls} draw calls, ${triangles} triangles, with shadows`;
});
