// Where a ray meets the meshes.

import { distanceTo, meshOf, vertexBytes } from 'preview/data.js';

/** @typedef {{ name: string, box: import('preview/data.js').Box, entry: import('preview/data.js').MeshEntry }} Surface */

/**
 * @param {import('preview/data.js').Box} box
 * @param {number[]} from
 * @param {number[]} direction
 * @returns {number} the steps to where the ray enters it, or infinity
 */
function stepsToBox({ min, max }, from, direction) {
  let [enters, leaves] = [0, Infinity];
  for (let i = 0; i < 3; i++) {
    const [low, high] = [(min[i] - 0.01 - from[i]) / direction[i], (max[i] + 0.01 - from[i]) / direction[i]];
    enters = Math.max(enters, Math.min(low, high));
    leaves = Math.min(leaves, Math.max(low, high));
  }
  return enters <= leaves ? enters : Infinity;
}

/**
 * The Möller-Trumbore test, written out since it runs for every triangle of a chunk at every move of the pointer.
 * @param {import('preview/data.js').MeshEntry} entry
 * @param {number[]} from
 * @param {number[]} direction
 * @returns {number} the steps to the nearest triangle, or infinity
 */
function stepsToMesh(entry, from, [dx, dy, dz]) {
  const { vertices: at, indices } = meshOf(entry);
  const [x, y, z] = from.map((value, i) => value - entry.origin_m[i]);
  const stride = vertexBytes / 4;
  let nearest = Infinity;
  for (let i = 0; i < indices.length; i += 3) {
    const a = stride * indices[i], b = stride * indices[i + 1], c = stride * indices[i + 2];
    const bx = at[b] - at[a], by = at[b + 1] - at[a + 1], bz = at[b + 2] - at[a + 2];
    const cx = at[c] - at[a], cy = at[c + 1] - at[a + 1], cz = at[c + 2] - at[a + 2];
    const sx = x - at[a], sy = y - at[a + 1], sz = z - at[a + 2];
    const px = dy * cz - dz * cy, py = dz * cx - dx * cz, pz = dx * cy - dy * cx;
    const qx = sy * bz - sz * by, qy = sz * bx - sx * bz, qz = sx * by - sy * bx;
    const determinant = bx * px + by * py + bz * pz;
    const u = (sx * px + sy * py + sz * pz) / determinant;
    const v = (dx * qx + dy * qy + dz * qz) / determinant;
    const steps = (cx * qx + cy * qy + cz * qz) / determinant;
    if (u >= -1e-6 && v >= -1e-6 && u + v <= 1 + 1e-6 && steps > 0 && steps < nearest) nearest = steps;
  }
  return nearest;
}

/**
 * @param {Surface[]} surfaces
 * @param {number[]} from
 * @param {number[]} direction
 * @returns {{ name: string, steps: number } | undefined} the first that the ray meets
 */
export function cast(surfaces, from, direction) {
  let hit;
  for (const { name, box, entry } of surfaces) {
    /** @type {number} */
    const nearest = hit?.steps ?? Infinity;
    const steps = stepsToBox(box, from, direction) < nearest ? stepsToMesh(entry, from, direction) : Infinity;
    if (steps < nearest) hit = { name, steps };
  }
  return hit;
}

/**
 * @param {Surface[]} surfaces
 * @param {number[]} point
 * @returns {number} of the highest one over or under the point, or minus infinity
 */
export function heightAt(surfaces, [x, , z]) {
  const top = surfaces.reduce((most, { box }) => Math.max(most, box.max[1]), 0) + 1;
  return top - (cast(surfaces, [x, top, z], [0, -1, 0])?.steps ?? Infinity);
}

/**
 * @param {Surface[]} surfaces
 * @param {number[]} point
 * @returns {number} the height there, or beyond the rim and over a hole that of the nearest edge of the ground
 */
export function floorAt(surfaces, point) {
  const height = heightAt(surfaces, point);
  if (height > -Infinity) return height;
  const byDistance = surfaces.map(({ box, entry }) => ({ entry, away: distanceTo(box, [point[0], box.min[1], point[2]]) }));
  let nearest = { away: Infinity, height };
  for (const { entry, away } of byDistance.sort((a, b) => a.away - b.away)) {
    if (away <= nearest.away) nearest = nearestEdge(entry, point, nearest);
  }
  return nearest.height;
}

/**
 * @param {import('preview/data.js').MeshEntry} entry
 * @param {number[]} point
 * @param {{ away: number, height: number }} known
 * @returns {{ away: number, height: number }} of the mesh's nearest point in plan, if that is nearer than the one known
 */
function nearestEdge(entry, point, known) {
  const { vertices: at, indices } = meshOf(entry);
  const [x, , z] = point.map((value, i) => value - entry.origin_m[i]);
  const stride = vertexBytes / 4;
  let { away, height } = known;
  for (let i = 0; i < indices.length; i++) {
    const a = stride * indices[i], b = stride * indices[i % 3 === 2 ? i - 2 : i + 1];
    const dx = at[b] - at[a], dz = at[b + 2] - at[a + 2];
    const share = Math.min(Math.max(((x - at[a]) * dx + (z - at[a + 2]) * dz) / (dx * dx + dz * dz) || 0, 0), 1);
    const distance = Math.hypot(at[a] + share * dx - x, at[a + 2] + share * dz - z);
    const y = entry.origin_m[1] + at[a + 1] + share * (at[b + 1] - at[a + 1]);
    // The foot of a tile's skirt is as near as its top.
    if (distance < away - 1e-3 || (distance < away + 1e-3 && y > height)) [away, height] = [distance, y];
  }
  return { away, height };
}
