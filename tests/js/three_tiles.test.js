// A terrain baked with --hlod in three.js: what is loaded and drawn as the camera moves.

/* global difference, game, start, THREE */

import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'node:test';
import { withPage } from './browser.js';
import { bakeHills, groundAt } from './hills.js';
import { makeTilesSite, publish } from './tiles_site.js';

const poseAt = (x, z, turn, above = 2) => ({ eye: [x, groundAt(x, z) + above, z], turn });
const poses = [poseAt(324, 736, -0.3), poseAt(1890, 210, 2.8), poseAt(1010, 590, 1.2, 60)];
const tanHalfFov = Math.tan(Math.PI / 6);

function distanceTo({ bounds_m: { min, max } }, eye) {
  return Math.hypot(...eye.map((at, axis) => Math.max(0, min[axis] - at, at - max[axis])));
}

/** The manual's rule, from the manifest. */
function chosen(tiles, eye, pixels, tile = tiles[0]) {
  const isCoarse = tile.children && (tile.geometric_error_m * 360) / tanHalfFov > pixels * distanceTo(tile, eye);
  return isCoarse ? tile.children.flatMap((child) => chosen(tiles, eye, pixels, tiles[child])) : [tile];
}

function isInView({ bounds_m: { min, max } }, { eye, turn }) {
  const [ahead, right] = [[Math.cos(turn), 0, Math.sin(turn)], [-Math.sin(turn), 0, Math.cos(turn)]];
  const inward = (half, side) => [1, -1].map((sign) => ahead.map((part, axis) => part * half + sign * side[axis]));
  return [ahead, ...inward((tanHalfFov * 16) / 9, right), ...inward(tanHalfFov, [0, 1, 0])].every(
    (normal) => normal.reduce((sum, part, axis) => sum + part * ((part > 0 ? max : min)[axis] - eye[axis]), 0) >= 0,
  );
}

function expectedFrame(tiles, pose, pixels) {
  const all = chosen(tiles, pose.eye, pixels);
  const seen = all.filter((tile) => isInView(tile, pose));
  return { calls: seen.length, triangles: seen.reduce((sum, tile) => sum + tile.triangles, 0), shown: all.map(({ name }) => name).sort() };
}

test('tiles in three.js', (t) =>
  withPage(async (page) => {
    const site = makeTilesSite(t);
    const options = '--hlod --pixel-error 1.5 --compress --max-error 0.2 --layer grass.png --layer rock.png';
    const { tiles } = bakeHills(site, 'hills', [526, 276], 4, options);
    bakeHills(site, 'layered', [526, 276], 4, `${options} --far-ground layers`);
    await publish(page, site, ['hills', 'layered']);
    let asked = [];
    page.on('request', (request) => request.url().includes('/hills/') && asked.push(new URL(request.url()).pathname));
    const askedBytes = () => asked.reduce((sum, path) => sum + statSync(join(site, path)).size, 0);
    const restart = (name = 'hills') => {
      asked = [];
      return page.evaluate(async (folder) => {
        globalThis.game?.terrain.dispose();
        globalThis.game = await start(folder);
      }, name);
    };
    const settle = (pose) => page.evaluate(async (at) => ({ ...(await game.settle(at)), shown: game.shown() }), pose);

    await t.test('the whole terrain is there after one tile, and without the manifest', async () => {
      await restart();
      assert.deepEqual(asked.filter((path) => !path.includes('/textures/')).map((path) => basename(path)), [
        'tileset.json',
        basename(tiles[0].file),
      ]);
      assert.ok(askedBytes() < 1e6);
      assert.deepEqual(await page.evaluate(() => game.shown()), [tiles[0].name]);
    });

    await t.test('a view loads each file once, six at a time, and no tile that it does not need', async () => {
      await page.evaluate(() => {
        const { fetch } = globalThis;
        const requests = (globalThis.requests = { open: 0, most: 0 });
        globalThis.fetch = (...request) => {
          requests.most = Math.max(requests.most, ++requests.open);
          return fetch(...request).finally(() => (requests.open -= 1));
        };
      });
      await settle(poses[0]);
      const leaves = chosen(tiles, poses[0].eye, 1.5);
      const isNeeded = (tile) => leaves.includes(tile) || tile.children?.some((child) => isNeeded(tiles[child]));
      assert.deepEqual(asked.filter((path) => path.endsWith('.glb')).sort(), tiles.filter(isNeeded).map(({ file }) => `/hills/${file}`).sort());
      assert.ok(asked.some((path) => /tiles\/.*json$/.test(path)), 'the tree must have subtrees');
      assert.equal(new Set(asked).size, asked.length);
      assert.equal(await page.evaluate(() => globalThis.requests.most), 6);
      assert.ok(askedBytes() < 5e6);
    });

    await t.test("tiles are chosen by the bake's pixel error or the game's, and culled by their boxes", async () => {
      for (const pose of poses) assert.deepEqual(await settle(pose), expectedFrame(tiles, pose, 1.5));
      await page.evaluate(() => (game.tiles.pixelError = 4));
      for (const pose of poses) assert.deepEqual(await settle(pose), expectedFrame(tiles, pose, 4));
    });

    await t.test('a terrain that is moved, turned and scaled looks the same', async () => {
      await restart();
      await settle(poses[2]);
      await page.evaluate(() => {
        globalThis.unmoved = (game.draw(), game.pixels());
        game.terrain.rotateY(2).rotateX(0.3).position.set(3100, 470, -1230);
        game.terrain.scale.setScalar(0.5);
      });
      assert.deepEqual(await settle(poses[2]), expectedFrame(tiles, poses[2], 1.5));
      assert.ok((await page.evaluate(() => (game.draw(), difference(globalThis.unmoved, game.pixels())))) < 0.1);
    });

    await t.test('a ray hits once, the tile that is drawn or the finest that is loaded', async () => {
      const [x, , z] = poses[0].eye.map((at) => at + 4);
      await settle(poses[0]);
      await settle(poses[1]);
      const drawn = await page.evaluate((at) => game.castDown(...at), [x, z]);
      const finest = await page.evaluate((at) => ((game.terrain.raycastFinest = true), game.castDown(...at)), [x, z]);
      assert.deepEqual([drawn.length, finest.length], [1, 1]);
      assert.ok(expectedFrame(tiles, poses[1], 1.5).shown.includes(drawn[0].name) && !drawn[0].name.startsWith('tile_0'));
      assert.equal(finest[0].name, 'tile_0_3_7');
      assert.ok(Math.abs(finest[0].y - groundAt(x, z)) < 0.21);
    });

    await t.test('two cameras each get their tiles', async () => {
      const shown = await page.evaluate(async ([first, second]) => {
        await game.settle(first);
        game.camera = game.camera.clone();
        await game.settle(second);
        return game.shown();
      }, poses);
      for (const { eye } of poses.slice(0, 2)) {
        for (const { name } of chosen(tiles, eye, 1.5).filter(({ level }) => level === 0)) assert.ok(shown.includes(name), name);
      }
    });

    await t.test('the nearest tiles in view are asked for first', async () => {
      await restart();
      const pose = poses[0];
      // This reads the subtrees, and the budget then lets their tiles go.
      await settle(pose);
      await page.evaluate(async () => {
        game.tiles.memoryBudgetMB = 0;
        await game.tiles.loadView(game.camera);
        game.tiles.memoryBudgetMB = 48;
      });
      asked = [];
      await settle(pose);
      const ranks = asked.map((path) => {
        const parent = tiles.find(({ children }) => children?.some((child) => path.endsWith(tiles[child].file)));
        return distanceTo(parent, pose.eye) + (isInView(parent, pose) ? 0 : 1e6);
      });
      assert.ok(new Set(ranks).size > 5);
      assert.deepEqual(ranks, ranks.toSorted((a, b) => a - b));
    });

    await t.test('no frame of a switch, either way, jumps by over a quarter of what it does without morphing', async () => {
      for (const [from, to] of [[3, 2], [2, 3]]) {
        const jumps = (seconds) => page.evaluate((values) => game.switches(...values), [poses[2], from, to, seconds]);
        await restart('layered');
        const [sudden, morphed] = [await jumps(0), await jumps(undefined)];
        const shares = morphed.map((jump, i) => jump / sudden[i]).filter((_, i) => sudden[i] > 0.01);
        assert.ok(shares.length >= 2 && Math.max(...shares) <= 0.25, shares.join());
        // Far ground's baked normals leave so little to a switch that the pixels' rounding would decide its share.
        await restart();
        const baked = await jumps(undefined);
        assert.ok(Math.max(...baked) > 0 && baked.every((jump, i) => jump <= morphed[i]), baked.join());
      }
      assert.deepEqual(await settle(poses[2]), expectedFrame(tiles, poses[2], 1.5));
    });

    await t.test('a flight keeps within the budgets, and shows no sky through the ground', async () => {
      await restart();
      const route = Array.from({ length: 100 }, (_, i) => poseAt(103 + 19 * i, 152 + 7.5 * i, 0.4 + Math.sin(i / 10), 25));
      await page.evaluate(() => (game.tiles.memoryBudgetMB = 1.5));
      await settle(route[0]);
      const before = await page.evaluate(() => game.memoryMB() - game.tiles.memoryMB);
      const worst = await page.evaluate((all) => game.fly(all, 100), route);
      assert.equal(worst.skyPixels, 0);
      assert.ok(worst.calls <= 60 && worst.triangles <= 150_000);
      assert.ok(worst.memoryMB <= before + 1.5 + 0.5);
      assert.deepEqual(await settle(route.at(-1)), expectedFrame(tiles, route.at(-1), 1.5));
      assert.ok((await page.evaluate(() => game.tiles.children.length)) < asked.length * 0.7, 'tiles must have been unloaded');
    });

    await t.test('that count of sky does see the seams of tiles without skirts', async () => {
      const count = await page.evaluate(async (all) => {
        game.tiles.pixelError = 12;
        let sum = 0;
        for (const pose of all) {
          await game.settle(pose);
          for (const { geometry, part } of game.tiles.children) geometry.drawRange.count = 3 * part.extras.ground_triangles;
          sum += (game.draw(), game.skyThroughGround());
        }
        return sum;
      }, poses);
      assert.ok(count > 0);
    });

    await t.test('a budget that is too small makes the far ground coarser', async () => {
      await restart();
      await page.evaluate(() => (game.tiles.memoryBudgetMB = 0.6));
      const { shown } = await settle(poses[0]);
      assert.ok(shown.length < expectedFrame(tiles, poses[0], 1.5).shown.length && shown.includes('tile_0_3_7'));
      assert.ok((await page.evaluate(() => game.tiles.memoryMB)) <= 0.6);
    });

    await t.test('a failed load is reported and tried again, and the parent stays until then', async () => {
      await restart();
      // As from a server that answers with its front page. The second is a subtree.
      const broken = /tile_0_3_7\.glb|tile_3_2_0\.json/;
      await page.route(broken, (route) => route.fulfill({ body: '<!doctype html>' }));
      const { errors, shown, complete } = await page.evaluate(async (pose) => {
        const errors = new Set();
        game.place(pose);
        globalThis.loading = game.tiles.loadView(game.camera);
        await new Promise((resolve) => game.tiles.addEventListener('loaderror', ({ error }) => errors.add(error.message).size === 2 && resolve()));
        while (!game.shown().includes('tile_1_1_3')) await new Promise((resolve) => setTimeout(resolve, 20));
        game.draw();
        return { errors: [...errors].sort(), shown: game.shown(), complete: game.tiles.complete };
      }, poses[0]);
      assert.match(errors.join('\n'), /^cannot load http.*tile_0_3_7\.glb: .*\ncannot load http.*tile_3_2_0\.json: /);
      assert.ok(!complete && !shown.includes('tile_0_2_7'));
      await page.unroute(broken);
      await page.evaluate(() => globalThis.loading);
      assert.deepEqual(await page.evaluate(() => game.shown()), expectedFrame(tiles, poses[0], 1.5).shown);
    });

    await t.test('a page that draws only on "change" gets all its tiles, and hears of each', async () => {
      await restart();
      const { shown, heard, held } = await page.evaluate(async (pose) => {
        let heard = 1;
        game.tiles.morphSeconds = 0.05;
        game.tiles.addEventListener('tileload', ({ mesh }) => (heard += mesh instanceof THREE.Mesh));
        game.place(pose);
        game.draw();
        await new Promise((resolve) => game.tiles.addEventListener('change', () => (game.draw(), game.tiles.complete && resolve())));
        return { shown: game.shown(), heard, held: game.tiles.children.length };
      }, poses[1]);
      assert.deepEqual(shown, expectedFrame(tiles, poses[1], 1.5).shown);
      assert.equal(heard, held);
    });

    await t.test('dispose frees all, even with loads under way', async () => {
      const left = await page.evaluate(async (pose) => {
        game.place(pose);
        game.draw();
        const loading = game.tiles.loadView(game.camera);
        game.terrain.dispose();
        await loading;
        while (globalThis.requests.open > 0) await new Promise((resolve) => setTimeout(resolve, 20));
        return { ...game.renderer.info.memory, tiles: game.tiles.children.length };
      }, poses[0]);
      assert.deepEqual(left, { geometries: 0, textures: 0, tiles: 0 });
    });
  }));
