// A road, a river and the world's edge on tiles, in a page that Vite has built.

/* global game, start, THREE */

import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { bakeInto } from './bake.js';
import { withPage } from './browser.js';
import { makeTilesSite, publish } from './tiles_site.js';

const built =
  '--size 600 --height 100 --max-error 0.3 --chunk-size 50 --effort fast --engine three --hlod --archive --lighting unlit ' +
  '--water-level 8 --water-horizon --road auto --road-points 150,250;300,300;450,260 --road-width 14 --road-texture rock.png ' +
  '--river auto --river-points 330,220;350,380;380,560';

// The functions from here to the test run in the page.

/** The share of the places on the road that show it, from straight above with a camera that sees 30 km. */
async function shareShown({ places, pixelError }) {
  const { terrain, tiles, camera } = game;
  tiles.pixelError = pixelError;
  game.place({ eye: [300, 260, 280], turn: 0 });
  camera.rotation.set(-Math.PI / 2, 0, 0);
  game.scene.updateMatrixWorld();
  await tiles.loadView(camera);
  const withRoad = game.stillFrame();
  const roads = [];
  terrain.traverse((each) => each.material?.name === 'road1' && roads.push(each));
  for (const road of roads) road.layers.set(1);
  const without = game.stillFrame();
  for (const road of roads) road.layers.set(0);
  const { width, height } = game.renderer.domElement;
  const shown = places.filter((place) => {
    const { x, y } = new THREE.Vector3(...place).project(camera);
    const first = 4 * (Math.floor(((y + 1) / 2) * height) * width + Math.floor(((x + 1) / 2) * width));
    return [0, 1, 2].some((channel) => withRoad[first + channel] !== without[first + channel]);
  });
  return { share: shown.length / places.length, tiles: game.shown().length };
}

test('paths in three.js', (t) =>
  withPage(async (page) => {
    const site = makeTilesSite(t);
    bakeInto(join(site, 'built'), built);
    await publish(page, site, ['built']);
    const [road, river] = await page.evaluate(async () => {
      globalThis.game = await start('built');
      return game.terrain.loadPaths();
    });

    await t.test('the game gets each path with its heights', async () => {
      assert.deepEqual([road.name, road.kind, road.width, road.bridges.length, river.kind], ['road1', 'road', 14, 1, 'river']);
      for (const { x, y, z } of [road.points[0], ...road.bridges[0], road.points.at(-1)]) {
        const height = await page.evaluate(async (at) => (await game.terrain.loadGround(...at), game.terrain.heightAt(...at)), [x, z]);
        assert.ok(Math.abs(height - y) < 0.03);
      }
    });

    await t.test('the road shows at every level of the tree', async () => {
      const [[from, to]] = road.bridges;
      const places = road.points.slice(1, -1).filter(({ x }) => x < from.x - 3 || x > to.x + 3).map(({ x, y, z }) => [x, y, z]);
      const counts = new Set();
      for (const pixelError of [0.1, 3, 10, 1000]) {
        const { share, tiles } = await page.evaluate(shareShown, { places, pixelError });
        assert.equal(share, 1, `at ${pixelError} pixels`);
        counts.add(tiles);
      }
      assert.ok(counts.size >= 3 && counts.has(1));
    });

    await t.test('the sea reaches the horizon', async () => {
      const sky = await page.evaluate(async () => {
        await game.settle({ eye: [20, 30, 300], turn: Math.PI });
        const pixels = new Uint32Array(game.pixels().buffer);
        return pixels.slice(0, 320 * 89).filter((pixel) => (pixel & 0xffffff) === 0xff00ff).length;
      });
      assert.equal(sky, 0);
    });
  }));
