/* global document, requestAnimationFrame */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { withPage } from './browser.js';

const hostile = '</script><b>';

/** The canvas's pixels after the next frame, which a change brings on. */
const pixelsOf = (page) =>
  page.evaluate(async () => {
    document.dispatchEvent(new Event('change'));
    await new Promise(requestAnimationFrame);
    const context = Object.assign(document.createElement('canvas'), { width: 160, height: 120 }).getContext('2d');
    context.drawImage(document.getElementById('canvas'), 0, 0, 160, 120);
    return [...context.getImageData(0, 0, 160, 120).data];
  });

const changedShare = (a, b) => a.filter((value, i) => Math.abs(value - b[i]) > 3).length / a.length;

async function withPreview(options, use) {
  const folder = mkdtempSync(join(tmpdir(), 'terrabake-'));
  const out = join(folder, 'out');
  const run = (...words) =>
    execFileSync(process.env.TERRABAKE, words, { cwd: new URL('../../examples/island', import.meta.url), stdio: 'pipe' });
  try {
    run('build', 'heightmap.png', '-o', out, ...options.split(' '));
    run('preview', out, '--heightmap', 'heightmap.png');
    const manifest = JSON.parse(readFileSync(join(out, 'manifest.json'), 'utf8'));
    copyFileSync(join(out, 'preview.html'), join(folder, 'alone.html'));
    rmSync(out, { recursive: true });
    await withPage(async (page) => {
      const requests = [];
      page.on('request', (request) => requests.push(request.url()));
      await page.setViewportSize({ width: 842, height: 360 });
      await page.goto(pathToFileURL(join(folder, 'alone.html')).href);
      await page.getByText(/triangles in \d+ chunks/).waitFor();
      await use(page, manifest);
      assert.equal(requests.filter((url) => !/^(data|blob):/.test(url)).length, 1);
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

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

      assert.equal(await page.textContent('#verdict'), 'Within budget under half');
      assert.match(await page.textContent('#budgets'), /Seam gap, m00/);

      // From straight above, a little to the right of the centre and below it.
      await page.mouse.move(240, 100);
      await page.mouse.down();
      await page.mouse.move(267, 300);
      await page.mouse.up();
      await page.mouse.click(255, 195);
      await page.getByText('chunk_3_3, level 2').waitFor();
      const { triangles } = manifest.chunks.find(({ name }) => name === 'chunk_3_3').levels[2];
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
  }));

for (const [name, options] of Object.entries({
  water: '--water-level 5',
  grass: '--grass-density 6 --grass-rule slope=..90 --grass-height 1 --grass-colour c040c0 --grass-distance 900',
})) {
  test(`${name} is drawn, and moves when it is told to`, () =>
    withPreview(`--size 60 --height 10 ${options}`, async (page) => {
      const still = await pixelsOf(page);
      assert.deepEqual(await pixelsOf(page), still);
      await page.check('#animate');
      await page.waitForTimeout(500);
      assert.ok(changedShare(still, await pixelsOf(page)) > 0.01);
      await page.uncheck('#animate');
      await page.uncheck('#landscape');
      assert.ok(changedShare(still, await pixelsOf(page)) > 0.1);
    }));
}
