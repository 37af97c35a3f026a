/* global document, requestAnimationFrame */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { wordsOf } from './bake.js';
import { withPage } from './browser.js';
import { premultiplyBitmaps } from './safari.js';

/** The canvas's pixels at 160 by 120 after the next frame, which a change brings on. */
export async function pixelsOf(page) {
  // One string crosses from the browser far sooner than an array does.
  const text = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    document.dispatchEvent(new Event('change'));
    await new Promise(requestAnimationFrame);
    const context = Object.assign(document.createElement('canvas'), { width: 160, height: 120 }).getContext('2d');
    context.drawImage(document.getElementById('canvas'), 0, 0, 160, 120);
    return context.getImageData(0, 0, 160, 120).data.join();
  });
  return text.split(',').map(Number);
}

export const changedShare = (a, b) => a.filter((value, i) => Math.abs(value - b[i]) > 3).length / a.length;

/** Of the pixels whose red, green and blue pass a test. */
export const shareOf = (pixels, passes) =>
  (4 * pixels.filter((red, i) => i % 4 === 0 && passes(red, pixels[i + 1], pixels[i + 2])).length) / pixels.length;

/** With its eye. */
export const cameraOf = (page) =>
  page.evaluate(async () => {
    const [{ camera }, { eyeOf }] = await Promise.all([import('preview/main.js'), import('preview/camera.js')]);
    return { ...camera, eye: eyeOf(camera) };
  });

/** The options that read what `rawOf` makes. */
export const raw = '--raw-type u16 --byte-order little';

/** @param {(x: number, z: number) => number} heights from 0 to 1, at each of 33 by 33 samples */
export const rawOf = (heights) => Uint16Array.from({ length: 33 * 33 }, (_, i) => 65535 * heights(i % 33, Math.floor(i / 33)));

/**
 * Bakes the example island or `heights`, and opens its preview, alone in a folder, with a picture of 480 by 360.
 * `prepare` may change the output and the heightmap first, and `measured` gives the heightmap to `preview`.
 * `project` is the end of a project file, whose budgets hold whatever options it was built with.
 */
export async function withPreview(options, use, { heights, prepare, project, measured = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'terrabake-'));
  const out = join(folder, 'out');
  const heightmap = heights ? join(folder, 'heights.raw') : 'heightmap.png';
  const run = (...words) =>
    execFileSync(process.env.TERRABAKE, words, { cwd: new URL('../../examples/island', import.meta.url), stdio: 'pipe' });
  try {
    if (heights) writeFileSync(heightmap, rawOf(heights));
    const file = join(folder, 'project.toml');
    if (project) writeFileSync(file, `version = 1\n[heightmap]\nfile = 'heights.raw'\n[output]\nfolder = 'out'\n${project}\n`);
    run('build', ...(project ? [file] : [heightmap, '-o', out]), ...wordsOf(options));
    prepare?.(out, heightmap);
    run('preview', ...(project ? [file] : measured ? [out, '--heightmap', heightmap] : [out]));
    const manifest = JSON.parse(readFileSync(join(out, 'manifest.json'), 'utf8'));
    copyFileSync(join(out, 'preview.html'), join(folder, 'alone.html'));
    rmSync(out, { recursive: true });
    await withPage(async (page) => {
      const requests = [];
      page.on('request', (request) => requests.push(request.url()));
      await page.addInitScript(premultiplyBitmaps);
      await page.setViewportSize({ width: 860, height: 360 });
      await page.goto(pathToFileURL(join(folder, 'alone.html')).href);
      await page.getByText(/triangles in \d+ (chunk|tile)/).waitFor();
      await use(page, manifest);
      assert.equal(requests.filter((url) => !/^(data|blob):/.test(url)).length, 1);
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
