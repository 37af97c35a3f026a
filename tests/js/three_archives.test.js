// A terrain baked with --archive in three.js, from a static host that takes Range and from one that ignores it.

/* global difference, game, start */

import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { assertAnswers } from './answers.js';
import { withPage } from './browser.js';
import { startHost } from './file_server.js';
import { bakeHills, groundAt } from './hills.js';
import { paintedOptions } from './safari.js';
import { bundle } from './site.js';
import { makeTilesSite } from './tiles_site.js';

const pose = { eye: [324, groundAt(324, 236) + 30, 236], turn: 0.2 };

// The functions from here to the test run in the page.

async function restart(name) {
  globalThis.game?.terrain.dispose();
  globalThis.game = await start(name);
}

/** Keeps the frame under a name, and gives by how much it differs from the open output's and from one without water. */
async function look([name, at]) {
  await game.settle(at);
  const frames = (globalThis.keptFrames ??= {});
  frames[name] = game.pixels();
  game.terrain.materials.water.visible = false;
  const dry = (game.draw(), game.pixels());
  game.terrain.materials.water.visible = true;
  const models = (await game.terrain.scatter[0].near(at.eye[0], at.eye[2], 150)).length;
  return { apart: difference(frames.open, frames[name]), water: difference(frames[name], dry), shown: game.shown(), models };
}

test('archives in three.js', (t) =>
  withPage(async (page) => {
    const site = makeTilesSite(t);
    // It is long enough for subtrees, and its splat map is cut into pages.
    const options =
      `--hlod --max-error 0.3 ${paintedOptions(join(site, 'splat.png'))} --water-level 240 --grass-density 0.2 --grass-distance 30 ` +
      '--grass-placement runtime --scatter tree.glb --scatter-density 0.001 --scatter-distance 100';
    bakeHills(site, 'open', [451, 126], 4, options);
    bakeHills(site, 'packed', [451, 126], 4, `${options} --archive`);
    const dist = await bundle(site);
    for (const name of ['open', 'packed']) cpSync(join(site, name), join(dist, name), { recursive: true });
    const host = await startHost(t, dist);
    await page.goto(host.url);
    await page.waitForFunction(() => globalThis.start);
    await page.evaluate(restart, 'open');
    const open = await page.evaluate(look, ['open', pose]);
    assert.ok(open.water > 1 && open.models > 0, JSON.stringify(open));
    const ofArchives = () => host.requests.filter(({ path }) => path.includes('/archives/'));

    for (const takesRanges of [true, false]) {
      const kind = takesRanges ? 'with Range' : 'without Range';
      await t.test(`${kind}, the view is that of the open output, and each archive is opened once`, async () => {
        Object.assign(host, { takesRanges, requests: [] });
        await page.evaluate(restart, 'packed');
        const first = host.requests.map(({ path }) => path).filter((path) => !/\/textures\/|model1.glb|tuft.glb/.test(path));
        assert.deepEqual([...new Set(first.map((path) => path.replace(/\..*/, '')))], ['/packed/tileset', '/packed/archives/root']);
        const { apart, shown, models } = await page.evaluate(look, ['packed', pose]);
        assert.deepEqual({ shown, models }, { shown: open.shown, models: open.models });
        assert.ok(apart < 0.2, String(apart));
        assert.ok(host.requests.every(({ path }) => !/\/(tiles|layers|grass)\/|manifest|scatter\/model1_/.test(path)));
        const sizes = new Map(ofArchives().map(({ path, of }) => [path, of]));
        for (const part of ['/tiles_', '/tileset_', '/scatter_']) assert.ok([...sizes.keys()].some((path) => path.includes(part)), part);
        const starts = ofArchives().filter(({ first: offset }) => !offset);
        assert.equal(starts.length, sizes.size);
        if (takesRanges) assert.ok(ofArchives().every(({ bytes, of }) => bytes < of || of <= 8192));
        else assert.equal(ofArchives().length, sizes.size);
      });

      await t.test(`${kind}, the scripts find the bake's answers`, async () => {
        await page.evaluate(() => game.renderer.setSize(32, 18));
        const { cameras, cells } = await assertAnswers(page, join(site, 'packed'));
        assert.ok(cameras.length > 0 && cells.length > 0);
      });
    }

    await t.test('an archive that fails is named and tried again, and dispose frees its sheets too', async () => {
      Object.assign(host, { takesRanges: true, spoiled: /archives\/tiles_3_0_0/ });
      await page.evaluate(restart, 'packed');
      const message = await page.evaluate((at) => {
        game.place(at);
        globalThis.loading = game.tiles.loadView(game.camera);
        return new Promise((resolve) => game.tiles.addEventListener('loaderror', ({ error }) => resolve(error.message)));
      }, pose);
      assert.match(message, /^cannot load .* from http.*archives\/tiles_3_0_0.*: it is not the archive/);
      host.spoiled = undefined;
      await page.evaluate(() => globalThis.loading);
      assert.deepEqual((await page.evaluate(look, ['packed', pose])).shown, open.shown);
      assert.deepEqual(await page.evaluate(() => (game.terrain.dispose(), game.renderer.info.memory.geometries)), 0);
    });
  }));
