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
  const camera = new THREE.OrthographicCamera(-60, 60, 45, -45, shot.eye - 100, shot.eye + 100);
  camera.position.set(60, shot.eye, 45);
  camera.rotateX(-Math.PI / 2);
  const pivot = new THREE.Group().add(terrain, camera);
  if (shot.moved) pivot.rotateY(2).position.set(310, 47, -123);
  if (shot.palette) terrain.setPalette('default', shot.palette, shot.share);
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
