// The three.js module in a browser: loaded as the manual says, then asked what a game would ask.

import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { bakeInto } from './bake.js';
import { withPage } from './browser.js';
import { bundle, makeSite, serve } from './site.js';

const manual = readFileSync(new URL('../../docs/three.md', import.meta.url), 'utf8');
const [firstExample, viteConfig, viteExample] = [...manual.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);
const imports = { three: '/node_modules/three/build/three.module.js', 'three/addons/': '/node_modules/three/examples/jsm/' };

const plain = '--size 600 --height 100 --max-error 1 --engine three';
const rich =
  `${plain} --chunk-size 150 --lods 3 --split --compress --layer grass.png --layer rock.png --water-level 8 ` +
  '--grass-density 0.2 --grass-placement baked --palette night=203060,203060 --props terrain';

/** A site whose script is an example of the manual. */
function siteOf(t, example, options, head) {
  const script = `import * as THREE from 'three';
    const scene = new THREE.Scene();
    ${example}
    globalThis.game = { THREE, scene, terrain };`;
  const site = makeSite(script, head);
  t.after(() => rmSync(site, { recursive: true }));
  bakeInto(join(site, 'out'), options);
  return site;
}

async function open(page, folder, base) {
  await page.unrouteAll();
  await serve(page, folder, base);
  const thrown = new Promise((_, reject) => page.once('pageerror', reject));
  await Promise.race([thrown, page.goto(`http://localhost${base}`).then(() => page.waitForFunction(() => globalThis.game))]);
}

// The functions from here to the test run in the page.

/** Counts the requests of three.js's loaders, from when each is started until it is answered. */
function countRequests() {
  const { fetch, HTMLImageElement } = globalThis;
  const requests = (globalThis.requests = { open: 0, most: 0, all: 0 });
  const started = () => {
    requests.all += 1;
    requests.most = Math.max(requests.most, ++requests.open);
    return () => (requests.open -= 1);
  };
  globalThis.fetch = (...request) => fetch(...request).finally(started());
  const { set } = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'src');
  Object.defineProperty(HTMLImageElement.prototype, 'src', {
    set(url) {
      this.addEventListener('load', started());
      set.call(this, url);
    },
  });
}

/** The levels that a ray down hits in each chunk, and the level that is shown. */
function castRays() {
  const { THREE, scene, terrain } = globalThis.game;
  const chunks = terrain.children.filter((child) => child.levels?.length > 0);
  const levelOf = (mesh) => mesh.parent.levels.findIndex(({ object }) => object === mesh);
  const cast = (objects, recursive) =>
    chunks.map(({ position: { x, z } }) => {
      const ray = new THREE.Raycaster(new THREE.Vector3(x + 1.3, 500, z + 2.9), new THREE.Vector3(0, -1, 0));
      const hits = ray.intersectObjects(objects, recursive).filter(({ object }) => object.material !== terrain.materials.water);
      return hits.map(({ object }) => levelOf(object));
    });
  scene.updateMatrixWorld();
  const undrawn = cast([scene], true);
  const camera = new THREE.PerspectiveCamera();
  camera.position.copy(chunks[0].position);
  camera.updateMatrixWorld();
  for (const chunk of chunks) {
    chunk.levels.forEach((level, i) => (level.distance = 200 * i));
    chunk.update(camera);
  }
  const shown = chunks.map((chunk) => chunk.children.filter((mesh) => mesh.visible).map(levelOf));
  const drawn = [cast([scene], true), cast(chunks, false), cast(chunks.flatMap((chunk) => chunk.children), false)];
  terrain.raycastFinest = true;
  return { undrawn, shown, drawn, finest: cast([scene], true) };
}

/** For each material by itself, the pixels in which it hides a red sheet that cuts through it. */
function hiddenPixels([options, orthographic]) {
  const { THREE, scene, terrain } = globalThis.game;
  const renderer = new THREE.WebGLRenderer(options);
  renderer.setSize(96, 96);
  const tufts = terrain.manifest.chunks.reduce((a, b) => ((b.grass?.count ?? 0) > (a.grass?.count ?? 0) ? b : a));
  const sheet = new THREE.Mesh(new THREE.PlaneGeometry(9000, 9000), new THREE.MeshBasicMaterial({ color: 'red' }));
  terrain.time = 0;
  const counts = Object.entries(terrain.materials).map(([name, material]) => {
    const [centre, reach] = name === 'grass' ? [terrain.getObjectByName(tufts.name).position, 12] : [new THREE.Vector3(300, 8, 300), 400];
    const camera = orthographic
      ? new THREE.OrthographicCamera(-reach, reach, reach, -reach, 1, 5000)
      : new THREE.PerspectiveCamera(80, 1, 1, 5000);
    const ray = new THREE.Raycaster(centre.clone().setY(500), new THREE.Vector3(0, -1, 0));
    const target = name === 'grass' ? ray.intersectObject(terrain)[0].point : centre;
    camera.position.set(0, reach, reach).add(target);
    camera.lookAt(target);
    sheet.position.copy(target);
    sheet.quaternion.copy(camera.quaternion);
    // The ground stands in for a prop.
    const ground = ['water', 'grass'].includes(name) ? terrain.material : material;
    terrain.children.forEach((chunk) => chunk.levels?.forEach(({ object }) => (object.material = ground)));
    Object.values(terrain.materials).forEach((each) => (each.visible = each === material));
    const count = (withSheet) => {
      sheet.visible = withSheet;
      renderer.render(scene.add(sheet), camera);
      const gl = renderer.getContext();
      const pixels = new Uint32Array(96 * 96);
      gl.readPixels(0, 0, 96, 96, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.buffer));
      return pixels.filter((pixel) => ![0, 0xff].includes(pixel & 0xffffff)).length;
    };
    return { name, front: count(true), all: count(false) };
  });
  sheet.removeFromParent();
  renderer.dispose();
  return { counts, supported: Object.keys(options).every((option) => renderer.capabilities[option]) };
}

function blendPalettes() {
  const { terrain } = globalThis.game;
  terrain.setPalette('default', 'night', 0.25);
  return ['water', 'grass'].map((name) => ({
    palettes: terrain.manifest.materials.find((entry) => entry.name === name).palettes,
    shift: terrain.materials[name].uniforms.u_palette_shift.value.toArray(),
  }));
}

async function checkDepth(t, page, orthographic, options) {
  const usual = await page.evaluate(hiddenPixels, [{}, orthographic]);
  assert.ok(usual.counts.length >= 4);
  for (const option of options) {
    await t.test(`${option} hides what plain depth hides, in ${orthographic ? 'parallel' : 'perspective'}`, async (each) => {
      const { counts, supported } = await page.evaluate(hiddenPixels, [{ [option]: true }, orthographic]);
      if (!supported) return each.skip(`this browser has no ${option}`);
      usual.counts.forEach(({ name, front, all }, i) => {
        assert.ok(front > 5 && all > front + 5, `the sheet must cut the ${name}: ${front} of ${all}`);
        assert.ok(Math.abs(counts[i].front - front) <= 2, `${name}: ${counts[i].front} pixels for ${front}`);
      });
    });
  }
}

test('the three.js module in Chromium', (t) =>
  withPage(async (page) => {
    await page.addInitScript(countRequests);
    const chunkCount = () => page.evaluate(() => globalThis.game.scene.children[0].children.filter((child) => child.levels?.length).length);

    await t.test("the manual's first example runs on a plain bake, with an import map", async () => {
      const head = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
      await open(page, siteOf(t, firstExample, `${plain} --chunk-size 300`, head), '/');
      assert.equal(await chunkCount(), 4);
    });

    const site = siteOf(t, viteExample, rich);
    writeFileSync(join(site, 'vite.config.js'), viteConfig);
    for (const base of ['/', '/games/island/']) {
      await t.test(`the manual's Vite recipe loads from its dist folder at ${base}`, async () => {
        await open(page, await bundle(site, base), base);
        assert.equal(await chunkCount(), 16);
      });
    }

    await t.test('at most 16 requests are open at a time', async () => {
      const { most, all } = await page.evaluate(() => globalThis.requests);
      assert.ok(all > 3 * 16);
      assert.equal(most, 16);
    });

    await t.test('a ray hits once, the level that is shown, or the finest on request', async () => {
      const { undrawn, shown, drawn, finest } = await page.evaluate(castRays);
      assert.deepEqual(new Set(shown.flat()), new Set([0, 1, 2]));
      for (const hits of drawn) assert.deepEqual(hits, shown);
      for (const hits of [undrawn, finest]) assert.deepEqual(hits, Array(16).fill([0]));
    });

    await checkDepth(t, page, false, ['logarithmicDepthBuffer', 'reversedDepthBuffer']);
    await checkDepth(t, page, true, ['logarithmicDepthBuffer']);

    await t.test('a palette reaches the water and the grass', async () => {
      for (const { palettes, shift } of await page.evaluate(blendPalettes)) {
        const night = palettes.find(({ name }) => name === 'night').shift;
        assert.ok(night.some((part) => part !== 0));
        night.forEach((part, i) => assert.ok(Math.abs(shift[i] - part / 4) < 1e-9));
      }
    });
  }));
