import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Without anisotropy unless they name it, since Mesa's filter is very slow. */
export function wordsOf(options) {
  return (options.includes('--anisotropy') ? options : `${options} --anisotropy 1`).split(' ');
}

/**
 * Bakes the example island into the folder `out`.
 * @param {string} out
 * @param {string} options split at spaces; file names are relative to the example's folder
 */
export function bakeInto(out, options) {
  execFileSync(process.env.TERRABAKE, ['build', 'heightmap.png', '-o', out, ...wordsOf(options)], {
    cwd: new URL('../../examples/island', import.meta.url),
    stdio: 'pipe',
  });
}

/**
 * Bakes the example island.
 * @param {string} options split at spaces; file names are relative to the example's folder
 * @param {string} [ending]
 * @returns {Map<string, Buffer>} each file whose name has this ending
 */
export function bake(options, ending = '.glb') {
  const out = mkdtempSync(join(tmpdir(), 'terrabake-'));
  try {
    bakeInto(out, options);
    const { files } = JSON.parse(readFileSync(join(out, 'manifest.json'), 'utf8'));
    return new Map(files.filter((name) => name.endsWith(ending)).map((name) => [name, readFileSync(join(out, name))]));
  } finally {
    rmSync(out, { recursive: true });
  }
}
