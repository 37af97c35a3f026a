// Runs in the page: a forest as the terrain draws it, against the same instances drawn whole.

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** A window in the middle of a frame of 720 rows. */
const [width, rows, windowRows] = [200, 720, 96];

/** How many pixels are not the background, and the sum of their linear light. */
function measure(game) {
  game.draw();
  const pixels = game.pixels().subarray(2 * width * (rows - windowRows), 2 * width * (rows + windowRows));
  const sums = [0, 0, 0];
  let covered = 0;
  for (let at = 0; at < pixels.length; at += 4) {
    if (pixels[at] === 255 && pixels[at + 1] === 0 && pixels[at + 2] === 255) continue;
    covered += 1;
    for (let channel = 0; channel < 3; channel++) sums[channel] += (pixels[at + channel] / 255) ** 2.2;
  }
  return { cover: covered, light: sums };
}

/** The parts of lod0 with three.js's own materials. Without mipmaps, each pixel is a fair sample of the leaves. */
async function wholeParts(url) {
  const parts = (await new GLTFLoader().loadAsync(url)).scene.getObjectByName('lod0').getObjectsByProperty('isMesh', true);
  for (const { material } of parts) if (material.map) material.map.minFilter = THREE.LinearFilter;
  return parts;
}

function inWindow(camera, instances, reach) {
  const narrow = camera.clone();
  narrow.setViewOffset(width, rows, 0, (rows - windowRows) / 2, width, windowRows);
  const frustum = new THREE.Frustum().setFromProjectionMatrix(narrow.projectionMatrix.multiply(camera.matrixWorldInverse));
  return instances.filter(({ position }) => frustum.intersectsSphere(new THREE.Sphere(position, reach)));
}

/** Each view has an `eye` and a `target`. */
export async function compareForest(game, folder, views) {
  const { terrain, renderer, scene, camera } = game;
  const [forest] = terrain.scatter;
  renderer.setSize(width, rows);
  renderer.setScissor(0, (rows - windowRows) / 2, width, windowRows);
  renderer.setScissorTest(true);
  Object.assign(camera, { aspect: width / rows }).updateProjectionMatrix();
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(-0.54, 0.64, -0.54);
  scene.add(sun, new THREE.HemisphereLight(0xbcd4f0, 0x50583c, 1.2));
  for (const child of terrain.children) child.visible = false;
  const [parts, instances] = await Promise.all([wholeParts(`${folder}/${forest.entry.model}`), forest.near(0, 0, Infinity)]);
  const results = [];
  for (const { eye, target } of views) {
    camera.position.fromArray(eye);
    camera.lookAt(...target);
    await forest.loadView(camera);
    forest.visible = true;
    const drawn = measure(game);
    forest.visible = false;
    const seen = inWindow(camera, instances, forest.entry.reach_m);
    const meshes = parts.map(({ geometry, material }) => new THREE.InstancedMesh(geometry, material, seen.length));
    for (const mesh of meshes) seen.forEach(({ matrix }, i) => mesh.setMatrixAt(i, matrix));
    scene.add(...meshes);
    results.push({ drawn, whole: measure(game) });
    for (const mesh of meshes) mesh.removeFromParent().dispose();
  }
  return results;
}
