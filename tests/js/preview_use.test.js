/* global document */
// The preview under a mouse and under fingers, in windows of every shape.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cameraOf, changedShare, pixelsOf, raw, shareOf, withPreview } from './preview_page.js';

/** A ridge along Z, 60 m high in the middle of 128 m. */
const heights = (x) => 1 - Math.abs(x - 16) / 16;
const groundAt = ([x, , z]) => (Math.min(x, z) < 0 || Math.max(x, z) > 128 ? -Infinity : 60 * heights(x / 4));

const isSky = (red, green, blue) => Math.hypot(red - 189, green - 214, blue - 235) < 4;

/** Where the ground ends in the picture, as shares of it: left, right, top and bottom. */
async function extentOf(page) {
  const pixels = await pixelsOf(page);
  const ground = [...Array(160 * 120).keys()].filter((i) => !isSky(...pixels.slice(4 * i, 4 * i + 3)));
  const [xs, ys] = [ground.map((i) => (i % 160) / 159), ground.map((i) => Math.floor(i / 160) / 119)];
  return [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
}

/** The point of the ridge under a pixel. */
async function pointUnder(page, x, y) {
  const [camera, { width, height }] = [await cameraOf(page), await page.locator('#canvas').boundingBox()];
  const ray = await page.evaluate(
    async (given) => (await import('preview/camera.js')).rayOf(...given),
    [camera, [(2 * x) / width - 1, 1 - (2 * y) / height]],
  );
  for (let steps = 0; steps < 1000; steps += 0.01) {
    const point = camera.eye.map((at, i) => at + ray[i] * steps);
    if (point[1] <= groundAt(point)) return point;
  }
  assert.fail('there is no ground there');
}

const apart = (a, b) => Math.hypot(...a.map((at, i) => at - b[i]));

const trials = {
  async 'the first view holds all of the terrain, and a chunk has its figures in sight'(page) {
    for (const [width, height] of [[390, 844], [844, 390], [600, 1300], [800, 790]]) {
      await page.setViewportSize({ width, height });
      const canvas = await page.locator('#canvas').boundingBox();
      assert.ok(canvas.width >= 390 && canvas.height >= 390);
      const [left, right, top, bottom] = await extentOf(page);
      assert.ok(left > 0 && right < 1 && top > 0 && bottom < 1, `cropped at ${width}`);
      assert.ok(Math.max(right - left, bottom - top) > 2 / 3, `small at ${width}`);
      await page.mouse.click(canvas.width / 2, canvas.height / 2);
      const box = await page.locator('#figures').boundingBox();
      assert.ok(box.height > 0 && box.y + box.height <= height && box.x + box.width <= width);
      assert.ok(await page.evaluate(() => [...document.querySelectorAll('html, #sections')].every((part) => part.scrollWidth <= part.clientWidth)));
      await page.click('#close');
    }
  },

  async 'two fingers pinch and pan, one orbits, and a tap chooses'(page) {
    await page.setViewportSize({ width: 390, height: 844 });
    await pixelsOf(page);
    const session = await page.context().newCDPSession(page);
    const touch = async (...steps) => {
      for (const [i, points] of [...steps, []].entries()) {
        const type = i === 0 ? 'touchStart' : points.length > 0 ? 'touchMove' : 'touchEnd';
        await session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
      }
      await pixelsOf(page);
      return cameraOf(page);
    };
    const first = await cameraOf(page);
    const held = await pointUnder(page, 230, 240);
    const pinched = await touch([[200, 240], [260, 240]], [[170, 240], [290, 240]]);
    assert.ok(Math.abs(apart(pinched.eye, held) / apart(first.eye, held) - 0.5) < 0.02);
    const panned = await touch([[170, 240], [290, 240]], [[130, 280], [250, 280]]);
    assert.ok(apart(await pointUnder(page, 190, 280), held) < 0.5);
    assert.equal(panned.yaw, first.yaw);
    assert.ok((await touch([[200, 200]], [[100, 200]])).yaw > first.yaw + 0.3);
    assert.ok(await page.isHidden('#card'));
    await touch([[195, 220]]);
    assert.ok(await page.isVisible('#card'));
  },

  async 'zoom follows the pointer and stops at the ground, and Reset undoes it'(page) {
    const first = await pixelsOf(page);
    const aim = await pointUnder(page, 290, 200);
    await page.mouse.move(290, 200);
    for (let i = 0; i < 8; i++) {
      await page.mouse.wheel(0, -900);
      await pixelsOf(page);
      const { eye } = await cameraOf(page);
      assert.ok(eye[1] > groundAt(eye));
      assert.ok(apart(await pointUnder(page, 290, 200), aim) < 0.2);
    }
    assert.ok(apart((await cameraOf(page)).eye, aim) < 1);

    // A turn that would end inside the ridge.
    await page.mouse.down();
    await page.mouse.move(460, 10);
    await page.mouse.up();
    const { eye } = await cameraOf(page);
    assert.ok(eye[1] > groundAt(eye));

    await page.click('#reset');
    assert.deepEqual(await pixelsOf(page), first);
  },

  async 'beyond the rim, the camera stays above the nearest ground'(page) {
    // Over the ridge's end, looking along it at the foot of its flank.
    await page.evaluate(async () => Object.assign((await import('preview/main.js')).camera, { target: [64, 5, 120], distance: 30, yaw: 0, pitch: 0.1 }));
    await page.focus('#canvas');
    for (const key of ['-', 'ArrowUp', 'ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowLeft']) {
      await page.keyboard.press(key);
      const [x, y, z] = (await cameraOf(page)).eye;
      assert.ok(y > groundAt([x, 0, Math.min(z, 128)]), `${key}: ${[x, y, z]}`);
    }
    assert.ok((await cameraOf(page)).eye[2] > 128);
  },

  async 'the chosen chunk has an outline, and no tint'(page) {
    const far = await pixelsOf(page);
    await page.mouse.click(290, 200);
    assert.ok(changedShare(far, await pixelsOf(page)) > 0.002);
    await page.mouse.wheel(0, -3000);
    const chosen = await pixelsOf(page);
    assert.equal(shareOf(chosen, isSky), 0);
    await page.click('#close');
    assert.deepEqual(await pixelsOf(page), chosen);
  },

  async 'points that are clicked make a table for the project'(page) {
    await pixelsOf(page);
    await page.selectOption('#path-kind', 'river');
    const clicks = [[290, 200], [250, 170], [270, 150]];
    for (const click of clicks) await page.mouse.click(...click);
    await page.click('#path-undo');
    const [, points] = /^\[\[river\]\]\npoints = (.*)\nwidth/.exec(await page.inputValue('#path-table'));
    assert.equal(JSON.parse(points).length, 2);
    for (const [i, point] of JSON.parse(points).entries()) {
      const [x, , z] = await pointUnder(page, ...clicks[i]);
      assert.ok(apart(point, [x, z]) < 0.3, points);
    }
    const dot = await page.locator('#path-dots').evaluate((dots) => dots.getAttribute('d').match(/[\d.]+/g).map(Number));
    assert.ok(apart(clicks[0], dot) < 1.5);
    assert.ok(await page.isHidden('#card'));
    await page.click('#path-clear');
    assert.match(await page.inputValue('#path-table'), /points = \[\]/);
    await page.selectOption('#path-kind', '');
  },

  async 'a lost context is explained, and the picture comes back with it'(page) {
    const first = await pixelsOf(page);
    const context = await page.evaluateHandle(() => document.getElementById('canvas').getContext('webgl2').getExtension('WEBGL_lose_context'));
    await context.evaluate((extension) => extension.loseContext());
    await page.getByText('took the graphics context away').waitFor();
    assert.ok(await page.isVisible('#reload'));
    await context.evaluate((extension) => extension.restoreContext());
    await page.locator('#trouble').waitFor({ state: 'hidden' });
    assert.deepEqual(await pixelsOf(page), first);
  },
};

test('the preview can be used', (t) =>
  withPreview(`${raw} --size 128 --height 60 --chunk-size 64 --layer rock.png`, async (page) => {
    for (const [name, trial] of Object.entries(trials)) {
      await t.test(name, () => trial(page));
      if (await page.isVisible('#close')) await page.click('#close');
      await page.setViewportSize({ width: 860, height: 360 });
      await page.click('#reset');
    }
  }, { heights }));
