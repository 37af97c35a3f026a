import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Bakes the example island.
 * @param {string} options split at spaces; file names are relative to the example's folder
 * @returns {Map<string, Buffer>} each GLB that the manifest lists
 */
export function bake(options) {
  const out = mkdtempSync(join(tmpdir(), 'terrabake-'));
  try {
    execFileSync(process.env.TERRABAKE, ['build', 'heightmap.png', '-o', out, ...options.split(' ')], {
      cwd: new URL('../../examples/island', import.meta.url),
      stdio: 'pipe',
    });
    const { files } = JSON.parse(readFileSync(join(out, 'manifest.json'), 'utf8'));
    return new Map(files.filter((name) => name.endsWith('.glb')).map((name) => [name, readFileSync(join(out, name))]));
  } finally {
    rmSync(out, { recursive: true });
  }
}
