import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cameraOf, changedShare, pixelsOf, raw, rawOf, shareOf, withPreview } from './preview_page.js';

const hostile = '</script><b>';

test('each control changes the picture, and the figures are those of the manifest', () =>
  withPreview(
    `--size 600 --height 100 --layer grass.png --layer rock.png --lods 3 --lod-factor 6 --compress --max-seam-gap 0 --palette ${hostile}=ff0000,ff0000`,
    async (page, manifest) => {
      const plain = await pixelsOf(page);
      const middle = 4 * (66 * 160 + 80);
      assert.ok(plain[middle + 2] < 160, 'the middle is ground, not sky');
      for (const id of ['wireframe', 'borders', 'heat']) {
        await page.check(`#${id}`);
        assert.ok(changedShare(plain, await pixelsOf(page)) > 0.005, id);
        await page.uncheck(`#${id}`);
      }
      assert.deepEqual(await pixelsOf(page), plain);

      await page.selectOption('#palette', { label: hostile });
      const red = await pixelsOf(page);
      assert.ok(red[middle] > 40 && red[middle + 1] < 5);
      await page.selectOption('#level', '2');
      assert.ok(changedShare(red, await pixelsOf(page)) > 0.005);
      assert.match(await page.textContent('#status'), new RegExp(`^${manifest.levels[2].triangles.toLocaleString('en')} `));

      assert.equal(await page.textContent('#verdict'), "Within budget with a phone's half floats");
      assert.match(await page.textContent('#budgets'), /Seam gap, m00/);

      // An orbit is about the ground in the middle of the picture.
      await page.mouse.move(240, 100);
      await page.mouse.down();
      await page.mouse.move(267, 300);
      await page.mouse.up();
      await page.mouse.click(240, 180);
      const [x, , z] = (await cameraOf(page)).target.map((at) => Math.floor(at / 100));
      assert.equal(await page.textContent('#chosen'), `chunk_${x}_${z}, level 2`);
      const { triangles } = manifest.chunks.find(({ name }) => name === `chunk_${x}_${z}`).levels[2];
      assert.match(await page.textContent('#figures'), new RegExp(`Triangles${triangles}V`));

      const far = await pixelsOf(page);
      await page.mouse.wheel(0, -600);
      assert.ok(changedShare(far, await pixelsOf(page)) > 0.2);
    },
  ));

test('the half-float switch shows UVs that lose their detail', () =>
  withPreview('--size 600 --height 1 --chunk-size 600 --layer rock.png --detail-size 0.5', async (page) => {
    await page.mouse.dblclick(340, 230);
    await page.mouse.wheel(0, -4000);
    const exact = await pixelsOf(page);
    await page.check('#half');
    assert.ok(changedShare(exact, await pixelsOf(page)) > 0.1);
    assert.match(await page.textContent('#change-figures'), /the layers shift up to \d+ texels/);
    await page.click('#reset');
    await page.click('#closer');
    await page.getByText(/^[1-9]\d\.\d% of this view changed/).waitFor();
    const [share] = (await page.textContent('#change-pixels')).split(' ');
    for (const id of ['heat', 'by-level']) {
      await page.locator(`#${id}`).evaluate((box) => box.click());
      await page.getByText(`${share} of this view changed; switch off`).waitFor();
    }
  }));

for (const [name, options] of Object.entries({
  water: '--water-level 5',
  grass: '--grass-density 6 --grass-rule slope=..90 --grass-height 1 --grass-colour c040c0 --grass-distance 900',
})) {
  test(`${name} is drawn, follows the palette, and moves when it is told to`, () =>
    withPreview(`--size 60 --height 10 --layer grass.png --palette night=101020 ${options}`, async (page) => {
      const still = await pixelsOf(page);
      assert.deepEqual(await pixelsOf(page), still);
      await page.check('#animate');
      await page.waitForTimeout(500);
      assert.ok(changedShare(still, await pixelsOf(page)) > 0.01);
      await page.uncheck('#animate');
      await page.uncheck('#landscape');
      const bare = await pixelsOf(page);
      assert.ok(changedShare(still, bare) > 0.1);

      await page.check('#landscape');
      await page.selectOption('#palette', { label: 'night' });
      const night = await pixelsOf(page);
      const brightness = (pixels) => pixels.reduce((sum, value, i) => sum + (Math.abs(still[i] - bare[i]) > 30 ? value : 0), 0);
      assert.ok(brightness(night) < 0.5 * brightness(still), `${brightness(night) / brightness(still)}`);
    }));
}

test('the page tells the truth about a terrain that half floats harm', async (t) => {
  const spikes = `${raw} --size 3000 --height 3000 --max-error 0.3 --chunk-size 1500`;
  const spikeHeights = (x, z) => 0.46 + (x / 70) * Math.sin(1.3 * x) * Math.cos(0.9 * z);
  let warnings;
  const prepare = (out) => (warnings = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8')).warnings);
  for (const measured of [true, false]) {
    await withPreview(spikes, async (page, manifest) => {
      const errorOf = ({ levels: [level] }) => Math.max(level.half_nearest_error_m, level.half_truncated_error_m);
      const [worst] = [...manifest.chunks].sort((a, b) => errorOf(b) - errorOf(a));
      const figure = Number(errorOf(worst).toPrecision(4));
      assert.ok(figure > 2 * worst.levels[0].max_error_m);

      await t.test('without a budget it passes no verdict', async () => {
        assert.equal(await page.textContent('#verdict'), 'No budget is set');
      });
      await t.test("it has the build's warnings", async () => {
        assert.ok(warnings.length > 0);
        assert.deepEqual(await page.locator('#warnings p').allTextContents(), warnings.map((text) => `Warning: ${text}`));
      });
      await t.test("it names the worst chunk and leads to it, and that chunk's error is the target's", async () => {
        assert.equal(await page.textContent('#worst'), `Worst chunk: ${worst.name}. Height error with a phone's half floats: ${figure} m, over the bound of 0.3 m.`);
        const before = await cameraOf(page);
        await page.click('#worst button');
        assert.ok((await cameraOf(page)).distance < before.distance);
        await page.click('#close');
        await page.mouse.click(240, 180);
        assert.equal(await page.textContent('#chosen'), `${worst.name}, level 0`);
        for (const id of ['#figures', '#budgets']) assert.ok((await page.textContent(id)).includes(`Height error, m${figure}`), id);
      });
      await t.test('the heat map agrees', async () => {
        await page.check('#heat');
        assert.ok(shareOf(await pixelsOf(page), (red, green) => red > 120 && red > 3 * green) > 0.001);
      });
      await t.test('Half floats says how far vertices move', async () => {
        await page.check('#half');
        assert.match(await page.innerText('#change'), /vertices move up to \d/);
      });
    }, { heights: spikeHeights, measured, prepare });
  }
});

test('Half floats says when it changes nothing that shows', () =>
  withPreview(`${raw} --size 64 --height 1 --chunk-size 64`, async (page) => {
    await page.check('#half');
    assert.match(await page.textContent('#change-figures'), /^Half floats change nothing/);
    await page.mouse.click(240, 180);
    assert.doesNotMatch(await page.innerText('aside'), /texels/);
    await page.getByText('Nothing visible changed in this view.').waitFor();
  }, { heights: () => 0 }));

test('only the textures that the terrain has are said to shift', async () => {
  for (const [options, has, lacks] of [
    ['--water-level 3', /the water's pattern shifts/, /layers|map shift/i],
    ['--layer rock.png', /the layers shift/, /map shift/i],
    ['--lighting baked-map', /the maps of light and colour shift/, /layers|splat|Pattern shift/],
  ]) {
    await withPreview(`${raw} --size 64 --height 10 --chunk-size 64 ${options}`, async (page) => {
      await page.check('#half');
      assert.match(await page.innerText('#change'), has);
      assert.doesNotMatch(await page.innerText('body'), lacks);
    }, { heights: (x) => x / 32 });
  }
});

test('a stale output is called stale, not over budget', () =>
  withPreview(`${raw} --size 64 --height 10 --chunk-size 32 --max-seam-gap 0`, async (page) => {
    assert.equal(await page.textContent('#verdict'), 'Stale: build again');
    assert.match(await page.textContent('#stale'), /chunk_1_1 at .* off this heightmap/);
    assert.match(await page.textContent('#warnings'), /report.json cannot be read/);
    await page.click('#worst button');
    assert.match(await page.textContent('#figures'), /^Height error, m10Vertex.*Stale/);

    // What is stale need not be a chunk, and then there is nowhere to lead.
    await page.evaluate(async () => {
      const [{ data, element }, { fillResults }] = await Promise.all([import('preview/data.js'), import('preview/results.js')]);
      data.check.failures = ['the terrain', 'a.png'].map((chunk) => ({ figure: 'stale', chunk, message: `${chunk} differs`, advice: 'build' }));
      element('stale').replaceChildren();
      fillResults(() => {});
    });
    assert.equal(await page.textContent('#verdict'), 'Stale: build again');
    assert.match(await page.textContent('#stale'), /^the terrain differs; build .*a.png differs; build/);
    assert.equal(await page.locator('#stale button').count(), 0);
  }, {
    heights: () => 0,
    prepare(out, heightmap) {
      writeFileSync(heightmap, rawOf((x, z) => Number(x === 24 && z === 24)));
      rmSync(join(out, 'report.json'));
    },
  }));

test('a budget that is missed is named, with the way to its chunk', () =>
  withPreview(`${raw} --size 64 --height 10 --chunk-size 32 --max-triangles 9999`, async (page) => {
    assert.equal(await page.textContent('#verdict'), "Over budget with a phone's half floats");
    assert.match(await page.textContent('#worst'), /^Worst chunk: chunk_1_0\. Triangles with a phone's half floats: \d+\.$/);
    await page.click('#failures button');
    assert.equal(await page.textContent('#chosen'), 'chunk_1_0, level 0');
    assert.match(await page.textContent('#figures .over'), /^Triangles/);
  }, {
    heights: (x, z) => Number(x === 24 && z === 8),
    project: '[mesh]\nmax-triangles = 2',
  }));
