// What `check` predicts for a frame, against three.js's own counters.

/* global start, SunLight, THREE */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { bakeInto } from './bake.js';
import { withPage } from './browser.js';
import { makeTilesSite, publish } from './tiles_site.js';

const island =
  '--size 600 --height 100 --max-error 0.3 --chunk-size 50 --effort fast --engine three --anisotropy 1 --layer grass.png --layer rock.png ' +
  '--water-level 8 --grass-density 0.1 --grass-distance 60';
const models = '--scatter tree.glb --scatter-distance 120 --scatter boulder.glb';
const tiles = `--hlod --pixel-error 6 ${models}`;
const bakes = {
  chunks: `--lods 3 --grass-placement baked ${models}`,
  tiles,
  shadowed_tiles: `${tiles} --lighting engine`,
  shadowed_chunks: `--lods 3 ${models} --lighting engine --shadow-cascades 1 --shadow-distance 70`,
};

/** Runs in the page. The lights are those of the manual. */
async function count([name, poses, { shadow_cascades: cascades, shadow_distance_m: far }]) {
  const game = await start(name);
  game.renderer.setSize(32, 18);
  const towardsSun = new THREE.Vector3(-0.5417, 0.6428, -0.5417);
  const sun = cascades > 1 ? new SunLight() : new THREE.DirectionalLight();
  game.renderer.shadowMap.enabled = sun.castShadow = cascades > 0;
  sun.shadow.mapSize.set(1024, 1024);
  Object.assign(sun.shadow.camera, cascades > 1 ? { far } : { left: -far, right: far, top: far, bottom: -far, far: 2000 });
  sun.position.copy(towardsSun);
  game.scene.add(sun, sun.target ?? new THREE.Object3D());
  // The cameras of `check` have no near plane, but for where the cascades meet.
  Object.assign(game.camera, { near: cascades > 0 ? 0.05 : 0.01 }).updateProjectionMatrix();
  const counters = [];
  for (const pose of poses) {
    if (sun.target) sun.position.copy(sun.target.position.fromArray(pose.eye)).addScaledVector(towardsSun, 1000);
    counters.push(await game.settle(pose));
  }
  game.terrain.dispose();
  return counters;
}

test('frames in three.js', (t) =>
  withPage(async (page) => {
    const site = makeTilesSite(t, `import { SunLight } from 'three/addons/lights/SunLight.js'; globalThis.SunLight = SunLight;`);
    for (const [name, options] of Object.entries(bakes)) bakeInto(join(site, name), `${island} ${options}`);
    await publish(page, site, Object.keys(bakes));

    for (const name of Object.keys(bakes)) {
      await t.test(`the draw calls and triangles of ${name} are as predicted`, async () => {
        execFileSync(process.env.TERRABAKE, ['check', join(site, name), '--json', join(site, 'check.json')]);
        const { frames } = JSON.parse(readFileSync(join(site, 'check.json'), 'utf8'));
        const { places, directions } = frames;
        assert.equal(frames.shadow_cascades > 0, name.startsWith('shadowed'));
        const views = places
          .filter((_, index) => index % 9 === 0)
          .flatMap(({ eye_m: eye, three }) =>
            directions.map(([x, , z], i) => ({ eye, turn: Math.atan2(z, x), calls: three.draw_calls[i], triangles: three.triangles[i] })),
          );
        const counters = await page.evaluate(count, [name, views, frames]);
        assert.ok(views.length >= 32 && counters.some(({ calls }) => calls > 15));
        // A shadow map moves by whole texels, which decides about a tile on its edge.
        const share = frames.shadow_cascades > 0 ? 0.1 : 0.05;
        for (const [i, counted] of counters.entries()) {
          for (const key of ['calls', 'triangles']) {
            assert.ok(Math.abs(views[i][key] - counted[key]) <= share * counted[key], JSON.stringify({ predicted: views[i], counted }));
          }
        }
      });
    }
  }));
