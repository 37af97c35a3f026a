// A forest in three.js, against the same instances drawn whole.

/* global compareForest, start */

import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { bakeInto } from './bake.js';
import { withPage } from './browser.js';
import { makeTilesSite, publish } from './tiles_site.js';

const grove = '--size 120 --height 8 --max-error 1 --engine three --hlod --scatter tree.glb --scatter-density 0.008 --scatter-detail 0.4';
const target = [60, 9, 60];

function viewFrom(away, azimuth, elevation) {
  const [run, rise] = [away * Math.cos(elevation), away * Math.sin(elevation)];
  return { eye: [target[0] + run * Math.sin(azimuth), target[1] + rise, target[2] - run * Math.cos(azimuth)], target };
}

/** The cover of some pictures together, and their mean colour in sRGB's steps. */
function together(pictures) {
  const sum = (of) => pictures.reduce((all, picture) => all + of(picture), 0);
  const cover = sum((picture) => picture.cover);
  return { cover, colour: [0, 1, 2].map((channel) => 255 * (sum((picture) => picture.light[channel]) / cover) ** (1 / 2.2)) };
}

test('a forest in three.js', (t) =>
  withPage(async (page) => {
    const site = makeTilesSite(t, `import { compareForest } from './forest_page.js'; globalThis.compareForest = compareForest;`);
    cpSync(new URL('forest_page.js', import.meta.url), join(site, 'forest_page.js'));
    bakeInto(join(site, 'grove'), grove);
    await publish(page, site, ['grove']);
    const trials = [70, 150, 300, 600, 1200].flatMap((away) => [0.03, 0.5].map((elevation) => ({ away, elevation })));
    const views = trials.flatMap(({ away, elevation }) => [0.35, 2.45, 4.55].map((azimuth) => viewFrom(away, azimuth, elevation)));
    const pairs = await page.evaluate(async (all) => compareForest(await start('grove'), 'grove', all), views);

    for (const [i, { away, elevation }] of trials.entries()) {
      await t.test(`from ${away} m and ${elevation} radians up, it has the cover and the colour of the whole models`, () => {
        const [drawn, whole] = ['drawn', 'whole'].map((key) => together(pairs.slice(3 * i, 3 * i + 3).map((pair) => pair[key])));
        const figures = JSON.stringify({ drawn, whole });
        assert.ok(whole.cover > 200 && drawn.cover > 0.8 * whole.cover && drawn.cover < 1.25 * whole.cover, figures);
        assert.ok(drawn.colour.every((step, channel) => Math.abs(step - whole.colour[channel]) < 12), figures);
      });
    }
  }));
