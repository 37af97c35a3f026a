// A terrain with an origin stands there in three.js.

/* global start, THREE */

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import test from 'node:test';
import { withPage } from './browser.js';
import { bakeHills, groundAt } from './hills.js';
import { makeTilesSite, publish } from './tiles_site.js';

/** Runs in the page. The ground at a place in the world, as the script answers and as a ray finds it. */
async function heightsAt([name, x, z]) {
  const { terrain, scene } = await start(name);
  const camera = new THREE.PerspectiveCamera();
  camera.position.set(x, 400, z);
  await terrain.tiles?.loadView(camera);
  await terrain.loadGround(x, z);
  scene.updateMatrixWorld();
  terrain.raycastFinest = true;
  const [hit] = new THREE.Raycaster(new THREE.Vector3(x, 1000, z), new THREE.Vector3(0, -1, 0)).intersectObject(scene);
  return [terrain.heightAt(x, z), hit.point.y];
}

test('with an origin, the game and sample find the ground at the same place in the world', (t) =>
  withPage(async (page) => {
    const site = makeTilesSite(t);
    const options = '--origin=-2000,700 --max-error 0.05';
    bakeHills(site, 'chunks', [51, 51], 4, options);
    bakeHills(site, 'tiles', [51, 51], 4, `${options} --hlod --pixel-error 0.1`);
    await publish(page, site, ['chunks', 'tiles']);
    const [x, z] = [-2000 + 128, 700 + 36];
    for (const name of ['chunks', 'tiles']) {
      const sampled = JSON.parse(execFileSync(process.env.TERRABAKE, ['sample', join(site, name), '--json'], { input: `${x},${z}\n` }));
      for (const height of [sampled.samples[0].height, ...(await page.evaluate(heightsAt, [name, x, z]))]) {
        assert.ok(Math.abs(height - groundAt(128, 36)) < 0.06, `${name}: ${height}`);
      }
    }
  }));
