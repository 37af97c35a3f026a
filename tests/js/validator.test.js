import assert from 'node:assert/strict';
import { posix } from 'node:path';
import test from 'node:test';
import validator from 'gltf-validator';
import { bake } from './bake.js';

async function complaints(bytes, files) {
  const externalResourceFunction = async (uri) => new Uint8Array(files.get(posix.join('chunks', uri)));
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0, externalResourceFunction });
  // Severities 0 and 1 are errors and warnings.
  return issues.messages.filter((message) => message.severity < 2);
}

for (const options of [
  '--size 600 --height 100 --layer grass.png --layer rock.png --layer sand.png --splat splat.png --lods 3',
  '--size 333.3x217 --height 2000 --height-offset 3000 --chunk-size 70.1 --max-error 0.5 --effort best',
  '--size 250 --height 40 --split --lods 2',
  '--size 600 --height 100 --compress',
  '--size 600 --height 100 --layer grass.png --layer rock.png --vertex-weights --lighting baked-vertex --engine godot3',
  '--size 600 --height 100 --layer grass.png --layer rock.png --vertex-weights --compress --splat-uv centred',
  '--size 250 --height 40 --layer grass.png --layer rock.png --split',
  '--size 600 --height 100 --max-texel-error 0.4 --splat-uv centred',
  '--size 600 --height 100 --uv2 none',
  '--size 600 --height 100 --water-level 8 --lava-level 3 --grass-density 0.02 --grass-gltf',
  '--size 250 --height 40 --layer grass.png --layer rock.png --hlod',
  '--size 250 --height 40 --layer grass.png --layer rock.png --hlod --compress',
  '--size 250 --height 40 --scatter tree.glb --scatter boulder.glb --grass-density 0.1 --grass-mesh boulder.glb',
  '--size 550 --height 100 --uv2 lightmap',
  '--size 600 --height 900 --chunk-size 600 --max-error 0.02 --effort fast',
]) {
  test(`the Khronos validator has no error or warning for ${options}`, async () => {
    const files = bake(options, '');
    const meshes = [...files].filter(([name]) => name.endsWith('.glb'));
    assert.ok(meshes.length > 0);
    for (const [name, bytes] of meshes) {
      assert.deepEqual(await complaints(bytes, files), [], name);
    }
  });
}

test('the validator does see a damaged buffer', async () => {
  const bytes = bake('--size 100 --height 10').get('terrain.glb');
  bytes.fill(0xfe, bytes.length - 12);
  assert.notDeepEqual(await complaints(bytes), []);
});
