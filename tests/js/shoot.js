// Draws each entry of the working folder's shots.json into shotN.png, with three.js in Chromium.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withPage } from './browser.js';

const imports = { three: '/node_modules/three/build/three.module.js', 'three/addons/': '/node_modules/three/examples/jsm/' };

/** Runs in the page. */
async function draw(shot) {
  const THREE = await import('three');
  const { loadTerrain } = await import(`/${shot.folder}/shaders/three/terrain.js`);
  const renderer = (globalThis.renderer ??= new THREE.WebGLRenderer());
  renderer.setSize(240, 180);
  const terrain = await loadTerrain();
  const [right, top] = [(shot.depth * 2) / 3, shot.depth / 2];
  const camera = new THREE.OrthographicCamera(-right, right, top, -top, shot.eye - 100, shot.eye + 100);
  camera.position.set(shot.centre[0], shot.eye, shot.centre[1]);
  camera.rotateX(-Math.PI / 2);
  const pivot = new THREE.Group().add(terrain, camera);
  if (shot.moved) pivot.rotateY(2).position.set(310, 47, -123);
  if (shot.palette) terrain.setPalette('default', shot.palette, shot.share);
  terrain.time = shot.time;
  if (shot.material) terrain.traverse((mesh) => mesh.isMesh && (mesh.material = terrain.materials[shot.material]));
  const places = (row) => shot.actors.map((actor) => terrain.localToWorld(new THREE.Vector3(actor[row], 0, actor[row + 1])));
  terrain.setActors?.(places(0), places(2));
  renderer.render(new THREE.Scene().add(pivot), camera);
  terrain.dispose();
  return renderer.domElement.toDataURL().split(',')[1];
}

const shots = JSON.parse(readFileSync('shots.json', 'utf8'));
await withPage(async (page) => {
  // Every request is answered from the disk, so no server is needed.
  await page.route('**', (route) => {
    const { pathname } = new URL(route.request().url());
    const root = pathname.startsWith('/node_modules/') ? fileURLToPath(new URL('.', import.meta.url)) : '.';
    return pathname === '/'
      ? route.fulfill({ contentType: 'text/html', body: `<script type="importmap">${JSON.stringify({ imports })}</script>` })
      : route.fulfill({ path: join(root, pathname) });
  });
  await page.goto('http://localhost/');
  for (const [index, shot] of shots.entries()) {
    writeFileSync(`shot${index}.png`, await page.evaluate(draw, shot), 'base64');
  }
});
writeFileSync('grounds.json', JSON.stringify(shots.map(() => null)));
console.log('done');
