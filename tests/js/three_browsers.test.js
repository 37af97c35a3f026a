// The three.js module where it is not at home: in Safari, under WebGPURenderer, under water, and with a file missing.

/* global difference, start, THREE, WebGPURenderer */

import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { NodeIO } from '@gltf-transform/core';
import { withPage } from './browser.js';
import { bakeHills } from './hills.js';
import { paintedOptions, pngOf, premultiplyBitmaps } from './safari.js';
import { makeTilesSite, publish } from './tiles_site.js';

/** The example's boulder, with a texture that is orange under the zero alpha at its sides. */
async function writeClearModel(file) {
  const model = await new NodeIO().read(new URL('../../examples/island/boulder.glb', import.meta.url).pathname);
  const texture = model.createTexture().setImage(pngOf(16, 16, (x) => [255, 128, 0, Math.abs(x - 8) < 5 ? 255 : 0])).setMimeType('image/png');
  for (const part of model.getRoot().listMeshes().flatMap((mesh) => mesh.listPrimitives())) {
    const uvs = new Float32Array(2 * part.getAttribute('POSITION').getCount()).map((_, i) => (i * 0.37) % 1);
    part.setAttribute('TEXCOORD_0', model.createAccessor().setType('VEC2').setArray(uvs));
    part.getMaterial().setBaseColorTexture(texture).setAlphaMode('MASK');
  }
  await new NodeIO().write(file, model);
}

// The functions from here to the test run in the page.

/** The first texel of each texture of the ground's weights and of the model, as the GPU has it. */
async function firstTexels(name) {
  const game = await start(name);
  await game.settle({ eye: [5, 300, 5], turn: 0 });
  const textures = { pages: new Set(), models: [game.terrain.materials.model1_1.uniforms.u_model1_image1.value] };
  game.terrain.traverse(({ material }) => material?.uniforms?.u_splat && textures.pages.add(material.uniforms.u_splat.value));
  const gl = game.renderer.getContext();
  const texelOf = (texture) => {
    game.renderer.initTexture(texture);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, game.renderer.properties.get(texture).__webglTexture, 0);
    const texel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, texel);
    return [...texel];
  };
  return { pages: [...textures.pages].map(texelOf), models: [...textures.models].map(texelOf) };
}

async function drawWithWebGpu(name) {
  const { scene, camera } = await start(name);
  camera.position.set(100, 900, 100);
  camera.lookAt(new THREE.Vector3(100, 0, 101));
  const renderer = await new WebGPURenderer({ forceWebGL: true }).init();
  renderer.render(scene, camera);
}

test('three.js in unusual places', (t) =>
  withPage(async (page) => {
    const site = makeTilesSite(t, "import { WebGPURenderer } from 'three/webgpu'; globalThis.WebGPURenderer = WebGPURenderer;");
    await writeClearModel(join(site, 'clear.glb'));
    const options = `${paintedOptions(join(site, 'splat.png'))} --scatter ${join(site, 'clear.glb')} --scatter-density 0.0002`;
    bakeHills(site, 'tiled', [33, 33], 25, `${options} --hlod --water-level 500`);
    bakeHills(site, 'plain', [9, 9], 25, `${options} --lighting engine`);
    await page.addInitScript(premultiplyBitmaps);
    await publish(page, site, ['tiled', 'plain']);

    await t.test('a texture that cannot be loaded is named', async () => {
      await page.route('**/plain/textures/splat.png', (route) => route.fulfill({ body: 'no image' }), { times: 1 });
      await assert.rejects(page.evaluate(() => start('plain')), /cannot load .*splat.png: it is missing or damaged/);
    });

    for (const name of ['tiled', 'plain']) {
      await t.test(`Safari keeps the colours under zero alpha of a ${name} terrain`, async () => {
        const { pages, models } = await page.evaluate(firstTexels, name);
        assert.ok(pages.length >= (name === 'tiled' ? 3 : 1));
        for (const texel of pages) assert.equal(texel.reduce((sum, weight) => sum + weight), 255, String(texel));
        assert.deepEqual(models, [[255, 128, 0, 0]]);
      });
      await t.test(`WebGPURenderer is told that it cannot draw a ${name} terrain`, () =>
        assert.rejects(page.evaluate(drawWithWebGpu, name), /WebGPURenderer cannot draw .* use THREE.WebGLRenderer/),
      );
    }

    await t.test('water shows from below', async () => {
      const apart = await page.evaluate(async () => {
        const game = await start('tiled');
        await game.settle({ eye: [400, 499, 400], turn: 0 });
        const wet = game.pixels();
        game.terrain.materials.water.visible = false;
        game.draw();
        return difference(wet, game.pixels());
      });
      assert.ok(apart > 10, String(apart));
    });
  }));
