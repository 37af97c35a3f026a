import assert from 'node:assert/strict';
import test from 'node:test';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { bake } from './bake.js';

async function load(bytes) {
  const gltf = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(new Uint8Array(bytes).buffer, '');
  return gltf.scene.children;
}

// Compression gives the vertices another order, so they are compared in that of their places.
function byPlace({ geometry: { attributes: { position } } }) {
  return Array.from({ length: position.count }, (_, i) => i).sort(
    (a, b) => position.getX(a) - position.getX(b) || position.getZ(a) - position.getZ(b),
  );
}

function largestStep(a, b, name) {
  const [ours, theirs] = [a, b].map((mesh) => {
    const attribute = mesh.geometry.attributes[name];
    return byPlace(mesh).flatMap((vertex) => Array.from({ length: attribute.itemSize }, (_, axis) => attribute.getComponent(vertex, axis)));
  });
  assert.equal(ours.length, theirs.length);
  return ours.reduce((most, value, i) => Math.max(most, Math.abs(value - theirs[i])), 0);
}

// The index codec may start a triangle at another of its corners.
function triangles(mesh) {
  const { array } = mesh.geometry.index;
  const ranks = new Map(byPlace(mesh).map((vertex, rank) => [vertex, rank]));
  return Array.from({ length: array.length / 3 }, (_, i) => {
    const corners = [...array.subarray(3 * i, 3 * i + 3)].map((vertex) => ranks.get(vertex));
    const first = corners.indexOf(Math.min(...corners));
    return [...corners.slice(first), ...corners.slice(0, first)].join();
  }).sort();
}

for (const options of [
  '--size 600 --height 100',
  '--size 333.3 --height 2000 --chunk-size 70.1 --max-error 0.05 --detail-size 3',
  '--size 600 --height 900 --chunk-size 600 --max-error 0.02 --effort fast',
]) {
  test(`three.js decodes --compress to the plain mesh for ${options}`, async () => {
    const plainBytes = bake(options).get('terrain.glb');
    const packedBytes = bake(`${options} --compress`).get('terrain.glb');
    assert.ok(packedBytes.length < 0.6 * plainBytes.length);
    const [plain, packed] = await Promise.all([plainBytes, packedBytes].map(load));
    assert.ok(plain.length > 0);
    assert.equal(packed.length, plain.length);
    plain.forEach((chunk, i) => {
      assert.match(chunk.name, /^chunk_\d+_\d+$/);
      assert.deepEqual(packed[i].position, chunk.position);
      assert.equal(largestStep(chunk, packed[i], 'position'), 0);
      assert.equal(largestStep(chunk, packed[i], 'uv1'), 0);
      assert.ok(largestStep(chunk, packed[i], 'normal') <= Math.PI / 180);
      assert.ok(largestStep(chunk, packed[i], 'uv') <= 1 / 32 / 1024);
      assert.deepEqual(triangles(packed[i]), triangles(chunk));
    });
  });
}

test('indices take 16 bits where they fit', async () => {
  for (const chunk of await load(bake('--size 600 --height 100').get('terrain.glb'))) {
    assert.ok(chunk.geometry.index.array instanceof Uint16Array);
  }
});
