// A terrain baked with --hlod looks as it does without, in three.js and in npm's 3d-tiles-renderer.

/* global createImageBitmap, difference, games, OffscreenCanvas, start, THREE, TilesRenderer */

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { bakeInto } from './bake.js';
import { withPage } from './browser.js';
import { makeTilesSite, publish } from './tiles_site.js';

const island =
  '--size 600 --height 130 --max-error 0.3 --chunk-size 50 --effort fast --engine three --anisotropy 1 --layer grass.png --layer rock.png ' +
  '--triplanar --lighting engine --water-level 8 --lava-level 12 --lava-mask rock.png --grass-density 0.5 --grass-distance 60 --grass-placement baked';

// The functions from here to the test run in the page.

/** The frames of both bakes from one place, and by how much each part of the tiled one shows in its own. */
async function compare({ x, z, above, turn }) {
  const [{ y }] = games.plain.castDown(x, z);
  const pose = { eye: [x, y + above, z], turn };
  const frameOf = (game) => (game.draw(), game.pixels());
  const { tiled } = games;
  for (const game of [games.plain, tiled]) await game.settle(pose);
  const [plain, frame] = [frameOf(games.plain), frameOf(tiled)];
  const without = (object, key) => {
    object[key] = false;
    const other = frameOf(tiled);
    object[key] = true;
    return difference(frame, other);
  };
  const parts = Object.entries(tiled.terrain.materials).map(([name, material]) => [name, without(material, 'visible')]);
  const shadows = without(tiled.sun, 'castShadow');
  const lavas = Object.values(games).map(({ terrain }) => terrain.materials.lava);
  for (const lava of lavas) lava.visible = false;
  const apartWithoutLava = difference(frameOf(games.plain), frameOf(tiled));
  for (const lava of lavas) lava.visible = true;
  const { pixelError } = tiled.tiles;
  tiled.tiles.pixelError = 0.01;
  await tiled.settle(pose);
  const apartAtFinest = difference(plain, frameOf(tiled));
  tiled.tiles.pixelError = pixelError;
  return { apart: difference(plain, frame), apartWithoutLava, apartAtFinest, shadows, ...Object.fromEntries(parts) };
}

/** By how much baked far ground differs from the layers, and by how much it shows. */
async function compareFarGround() {
  const { baked, tiled } = games;
  const pose = { eye: [20, games.plain.castDown(20, 20)[0].y + 70, 20], turn: 0.8 };
  for (const game of [baked, tiled]) await game.settle(pose);
  const [frame, layered] = [baked, tiled].map((game) => (game.draw(), game.pixels()));
  baked.terrain.materials.far_ground.visible = false;
  return { apart: difference(frame, layered), shown: difference(frame, (baked.draw(), baked.pixels())) };
}

/** Looks straight down with north up, which for 3D Tiles is along -z with +y up. */
async function drawTileset(places) {
  const { renderer } = games.tiled;
  const tileset = new TilesRenderer('tiled/tileset.json');
  const scene = new THREE.Scene().add(tileset.group, new THREE.AmbientLight(0xffffff, Math.PI));
  const camera = new THREE.OrthographicCamera(-300, 300, 300, -300, 1, 2000);
  camera.position.set(300, -300, 1000);
  camera.updateMatrixWorld();
  tileset.setCamera(camera);
  tileset.setResolution(camera, 720, 720);
  tileset.errorTarget = 1;
  const errors = [];
  tileset.addEventListener('load-error', ({ error }) => errors.push(String(error)));
  let isLoaded = false;
  tileset.addEventListener('tiles-load-end', () => (isLoaded = tileset.visibleTiles.size > 1));
  while (!isLoaded && errors.length === 0) {
    tileset.update();
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  tileset.update();
  renderer.setSize(128, 128);
  renderer.render(scene, camera);
  const frame = games.tiled.pixels();

  const image = await createImageBitmap(await (await fetch('tiled/textures/viewer.jpg')).blob());
  const flipped = (rows, columns) => {
    const context = new OffscreenCanvas(128, 128).getContext('2d');
    context.imageSmoothingQuality = 'high';
    context.setTransform(columns, 0, 0, rows, 64, 64);
    context.drawImage(image, -64, -64, 128, 128);
    const { data } = context.getImageData(0, 0, 128, 128);
    // The standard material adds a sheen, so it is rock and grass that are compared, by their blue.
    return frame.filter((value, i) => i % 4 === 2 && value > 90 !== data[i] > 90).length / 128 ** 2;
  };
  const heights = places.map(([x, z]) => {
    const [hit] = new THREE.Raycaster(new THREE.Vector3(x, -z, 1000), new THREE.Vector3(0, 0, -1)).intersectObject(tileset.group);
    return [hit.point.z, games.plain.castDown(x, z).at(-1).y];
  });
  // The frame's rows are from the bottom up.
  return { errors, heights, upright: flipped(-1, 1), mirrored: [flipped(1, 1), flipped(-1, -1), flipped(1, -1)] };
}

test('the looks of tiles', (t) =>
  withPage(async (page) => {
    const site = makeTilesSite(t, "import { TilesRenderer } from '3d-tiles-renderer/three'; globalThis.TilesRenderer = TilesRenderer;");
    bakeInto(join(site, 'plain'), island);
    bakeInto(join(site, 'tiled'), `${island} --hlod --far-ground layers`);
    bakeInto(join(site, 'baked'), `${island} --hlod`);
    const manifest = JSON.parse(readFileSync(join(site, 'tiled/manifest.json'), 'utf8'));
    await publish(page, site, ['plain', 'tiled', 'baked']);
    const tuftFiles = new Set();
    page.on('request', (request) => request.url().endsWith('.bytes') && request.url().includes('/tiled/') && tuftFiles.add(request.url()));
    await page.evaluate(async () => {
      globalThis.games = { plain: await start('plain'), tiled: await start('tiled'), baked: await start('baked') };
      for (const game of Object.values(games)) game.addSun(600), game.scene.updateMatrixWorld();
    });
    const grassy = manifest.chunks.filter((chunk) => chunk.grass).sort((a, b) => b.grass.count - a.grass.count);
    const [x, , z] = grassy[0].origin_m;

    await t.test("water, lava, grass, cliffs, and the engine's light and shadows are as without --hlod", async () => {
      const near = await page.evaluate(compare, { x, z, above: 1.5, turn: Math.atan2(300 - z, 300 - x) });
      assert.ok(tuftFiles.size > 0 && tuftFiles.size < grassy.length / 2, 'only the grass around the camera is loaded');
      const far = await page.evaluate(compare, { x: 20, z: 20, above: 70, turn: 0.8 });
      assert.ok(near.apart < 0.1 && far.apartAtFinest < 0.2 && far.apartWithoutLava < 0.5, JSON.stringify({ near, far }));
      // A far tile's lava has coarser depths, which move the edges of its crust a little.
      assert.ok(far.apart < far.lava / 10, JSON.stringify(far));
      // Each part shows, so it would be missed.
      for (const part of ['shadows', 'terrain', 'cliff', 'grass']) assert.ok(near[part] > 0.2, part);
      assert.ok(far.lava > 1 && far.water > 0);
    });

    await t.test('baked far ground looks as the layers do', async () => {
      const { apart, shown } = await page.evaluate(compareFarGround);
      assert.ok(shown > 1 && apart < shown / 10, JSON.stringify({ apart, shown }));
    });

    await t.test('3d-tiles-renderer draws the tileset as it is, textured and the right way up', async () => {
      const { errors, heights, upright, mirrored } = await page.evaluate(drawTileset, [[201, 302], [333, 151], [402, 421]]);
      assert.deepEqual(errors, []);
      for (const [theirs, ours] of heights) assert.ok(Math.abs(theirs - ours) < 1.5);
      assert.ok(upright < 0.03 && Math.min(...mirrored) > 0.1, JSON.stringify({ upright, mirrored }));
    });
  }));
