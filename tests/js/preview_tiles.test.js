// The preview of --hlod, and its way to the worst view.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { cameraOf, changedShare, pixelsOf, raw, shareOf, withPreview } from './preview_page.js';
import { paintedOptions } from './safari.js';

const heights = (x, z) => 0.5 + 0.2 * Math.sin(x / 2) * Math.cos(z / 3);

/** The first levels' colours, in any light. */
const isOfLevel = [
  (red, green, blue) => red > 2 * green && green > blue,
  (red, green, blue) => red > green && green > 2 * blue,
  (red, green, blue) => green > 3 * red && blue > 2 * red,
];

let frames;

function prepare(out) {
  execFileSync(process.env.TERRABAKE, ['check', out, '--json', join(out, '../check.json')]);
  ({ frames } = JSON.parse(readFileSync(join(out, '../check.json'), 'utf8')));
}

/** The triangles and the tiles that the panel counts. */
const countsOf = async (page) => (await page.textContent('#status')).match(/[\d,]+/g).map((text) => Number(text.replaceAll(',', '')));

const trials = {
  async 'each level can be shown, in its own colour'(page, { tiles }) {
    await page.check('#by-level');
    assert.equal(await page.textContent('#level-colours'), 'Level0123');
    for (const [level, hasColour] of isOfLevel.entries()) {
      await page.selectOption('#level', String(level));
      const pixels = await pixelsOf(page);
      assert.ok(shareOf(pixels, hasColour) > 0.25, `level ${level}`);
      const own = tiles.filter((tile) => tile.level === level);
      assert.deepEqual(await countsOf(page), [own.reduce((sum, tile) => sum + tile.triangles, 0), own.length]);
      assert.ok(await page.isHidden('#partial'));
    }
    await page.mouse.click(240, 180);
    assert.match(await page.textContent('#chosen'), /^tile_2_\d_\d, level 2$/);
    const [, error] = /Height error, m([\d.]+)/.exec(await page.textContent('#figures'));
    const [, far, own] = /only from ([\d,]+) m away, where its own ([\d.]+) m cover at most 8 pixels/.exec(await page.textContent('#note'));
    assert.ok(Number(error) < 0.12 && Number(own) > 0.2, `${error} and ${own}`);
    assert.ok((own * 360 * Math.sqrt(3)) / far.replaceAll(',', '') < 8.1);
    await page.click('#close');
  },

  async "a failure leads to the game's camera, with the tiles that the game has there"(page, { tiles }) {
    const overview = await pixelsOf(page);
    const worst = frames.worst.gles.draw_calls;
    assert.equal(await page.textContent('#verdict'), "Over budget with a phone's half floats");
    assert.match(await page.textContent('#frames .over'), new RegExp(`^Draw calls${worst.value}2go`));
    await page.click('#frame-failures button');
    const there = await pixelsOf(page);
    assert.ok(changedShare(overview, there) > 0.3);
    assert.match(await page.textContent('#game-view'), new RegExp(`takes ${worst.value} draw calls in OpenGL ES`));

    const { eye, target, distance, focal, far } = await cameraOf(page);
    worst.eye_m.forEach((at, i) => assert.ok(Math.abs(eye[i] - at) < 1e-6 && Math.abs(target[i] - at - worst.ahead[i] * distance) < 1e-6));
    assert.deepEqual([focal.toFixed(3), far], ['1.732', 700]);
    const chosen = ({ bounds_m: { min, max }, geometric_error_m: error, children }) =>
      children && error * 360 * Math.sqrt(3) > 8 * Math.hypot(...eye.map((at, i) => Math.max(min[i] - at, at - max[i], 0)))
        ? children.reduce((sum, child) => sum + chosen(tiles[child]), 0)
        : 1;
    assert.equal((await countsOf(page))[1], chosen(tiles[0]));

    await page.mouse.move(240, 300);
    await page.mouse.wheel(0, 300);
    await page.locator('#game-view').waitFor({ state: 'hidden' });
    assert.equal((await cameraOf(page)).far, undefined);
  },
};

test('the preview shows tiles', (t) =>
  withPreview(
    `${raw} --size 800 --height 60 --hlod --pixel-error 8 --max-draw-calls 999 --layer rock.png`,
    async (page, manifest) => {
      for (const [name, trial] of Object.entries(trials)) {
        await t.test(name, () => trial(page, manifest));
        await page.uncheck('#by-level');
        await page.click('#reset');
      }
    },
    { heights, prepare, project: '[budgets]\nmax-draw-calls = 2\nview-distance = 700' },
  ));

test('a tile is drawn with its own page of a large map, with the weights under zero alpha', (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'terrabake-'));
  t.after(() => rmSync(folder, { recursive: true }));
  return withPreview(
    `${raw} --size 800 --height 1 --hlod --far-ground layers --anisotropy 1 ${paintedOptions(join(folder, 'splat.png'))}`,
    async (page, { tiles }) => {
      assert.ok(tiles.at(-1).maps.u_splat);
      await page.selectOption('#level', String(tiles[0].level));
      const whole = await pixelsOf(page);
      assert.ok(shareOf(whole, (red, green) => red > 3 * green) > 0.1);
      assert.ok(shareOf(whole, (red, green) => green > 3 * red) > 0.1);
      await page.selectOption('#level', '0');
      assert.ok(changedShare(whole, await pixelsOf(page)) < 0.02);
    },
    { heights: () => 0 },
  );
});
