// A tile that is loaded: a mesh of its ground, whose children are its sheets of water and lava, and its roads' textures.

import * as THREE from 'three';
import { boxOf, meetsBox } from './culling.js';
import { requireWebGl } from './materials.js';
import { geometryOf } from './tile_file.js';

/**
 * @typedef {import('./tile_file.js').Part} Part
 * @typedef {import('./tileset.js').Tile} Tile
 * @typedef {import('./terrain.js').Terrain} Terrain
 */

/** @param {Tile} tile */
export function hasChildrenLoaded({ children }) {
  return children.length > 0 && children.every((child) => child.mesh);
}

/** @param {Tile} tile */
function isFinestLoaded(tile) {
  for (let above = tile.parent; above; above = above.parent) if (!hasChildrenLoaded(above)) return false;
  return !hasChildrenLoaded(tile);
}

export class TileMesh extends THREE.Mesh {
  /**
   * @param {Tile} tile
   * @param {Part} part of its file
   * @param {THREE.Box3} box around that, in the terrain's own space
   * @param {THREE.Material} material
   * @param {Terrain} terrain
   */
  constructor(tile, part, box, material, terrain) {
    const geometry = geometryOf(part);
    super(geometry, material);
    this.name = part.name;
    this.position.copy(part.origin);
    geometry.boundingBox = box.clone().translate(part.origin.clone().negate());
    geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new THREE.Sphere());
    this.tile = tile;
    /** As it was baked, even while the geometry morphs. */
    this.part = part;
    this.terrain = terrain;
  }

  /** @param {THREE.WebGLRenderer} renderer */
  onBeforeRender(renderer) {
    requireWebGl(renderer);
  }

  /** @param {THREE.Frustum | THREE.FrustumArray} frustum */
  intersectsFrustum(frustum) {
    return meetsBox(frustum, /** @type {THREE.Box3} */ (this.geometry.boundingBox), this.matrixWorld);
  }

  /**
   * three.js casts rays at hidden meshes too. Skirts are never hit.
   * @param {THREE.Raycaster} raycaster
   * @param {THREE.Intersection[]} hits
   */
  raycast(raycaster, hits) {
    if (this.terrain.raycastFinest ? !isFinestLoaded(this.tile) : !this.tile.mesh?.visible) return;
    this.geometry.drawRange.count = 3 * (this.part.extras.ground_triangles ?? Infinity);
    super.raycast(raycaster, hits);
    this.geometry.drawRange.count = Infinity;
  }
}

/**
 * @param {Tile} tile
 * @param {Part[]} parts of its file
 * @param {THREE.Material} material of its ground
 * @param {Terrain} terrain
 */
export function makeTileMesh(tile, [ground, ...sheets], material, terrain) {
  const mesh = new TileMesh(tile, ground, tile.box, material, terrain);
  tile.extras?.sheets?.forEach(({ bounds_m: bounds, material: name }, i) => {
    const sheet = new TileMesh(tile, sheets[i], boxOf(bounds), terrain.materials[name], terrain);
    sheet.position.sub(mesh.position);
    mesh.add(sheet);
  });
  mesh.traverse((each) => {
    each.updateMatrix();
    each.matrixAutoUpdate = false;
  });
  return mesh;
}
