// Many instances of one node of a scattered model, in one draw call for each of its materials.

import * as THREE from 'three';
import { meetsBox } from './culling.js';
import { copyRuns, countOf } from './gather.js';
import { requireWebGl } from './materials.js';

/** @typedef {THREE.Mesh<THREE.BufferGeometry, import('./light.js').LitMaterial>} Part of a node, with one material */

class BatchMesh extends THREE.InstancedMesh {
  /**
   * @param {Part} part
   * @param {Batch} batch
   */
  constructor({ geometry, material }, batch) {
    super(geometry, material, 0);
    this.name = batch.name;
    this.batch = batch;
    this.instanceMatrix = batch.matrices;
    // Else the renderer would go through all instances to find one, only to sort by.
    this.boundingSphere = new THREE.Sphere();
    Object.assign(this, material.shadowMaterials());
  }

  /** @param {THREE.Frustum | THREE.FrustumArray} frustum */
  intersectsFrustum(frustum) {
    return meetsBox(frustum, this.batch.box, this.matrixWorld);
  }

  /**
   * three.js has no mesh that only casts shadows, but it makes no draw call for no instances.
   * @param {THREE.WebGLRenderer} renderer
   */
  onBeforeRender(renderer) {
    requireWebGl(renderer);
    if (this.batch.onlyShadows) this.count = 0;
    this.batch.rehearsed = true;
  }

  onBeforeShadow() {
    this.count = this.batch.count;
  }

  /** Rays go to the ground, and `near` finds the instances. */
  raycast() {}
}

/** @type {(attribute: THREE.BufferAttribute, count: number) => void} */
function uploadFirst(attribute, count) {
  attribute.clearUpdateRanges();
  attribute.addUpdateRange(0, count * attribute.itemSize);
  attribute.needsUpdate = true;
}

export class Batch {
  /**
   * @param {THREE.Object3D} parent
   * @param {THREE.Object3D} node
   * @param {{ cards?: boolean, castsShadows?: boolean, onlyShadows?: boolean }} kind
   */
  constructor(parent, node, { cards = false, castsShadows = false, onlyShadows = false }) {
    this.parent = parent;
    this.name = node.name;
    this.parts = /** @type {Part[]} */ (node.getObjectsByProperty('isMesh', true));
    this.cards = cards;
    this.castsShadows = castsShadows;
    this.onlyShadows = onlyShadows;
    this.count = 0;
    this.box = new THREE.Box3();
    /** Until it has been through the renderer, it goes there even if empty, so that no shader is compiled during a walk. */
    this.rehearsed = false;
    this.matrices = new THREE.InstancedBufferAttribute(new Float32Array(), 16);
    this.far = new THREE.InstancedBufferAttribute(new Uint8Array(), 4, true);
    /** @type {BatchMesh[]} */
    this.meshes = [];
    this.makeRoom(1);
  }

  /** @param {number} room */
  makeRoom(room) {
    for (const mesh of this.meshes) {
      mesh.removeFromParent().dispose();
      // Only that frees the buffer of `instance_far`.
      if (this.cards) mesh.geometry.dispose();
    }
    this.matrices = new THREE.InstancedBufferAttribute(new Float32Array(16 * room), 16).setUsage(THREE.DynamicDrawUsage);
    this.far = new THREE.InstancedBufferAttribute(new Uint8Array(4 * room), 4, true).setUsage(THREE.DynamicDrawUsage);
    this.meshes = this.parts.map((part) => new BatchMesh(part, this));
    for (const mesh of this.meshes) {
      if (this.cards) mesh.geometry.setAttribute('instance_far', this.far);
      this.parent.add(mesh);
      mesh.updateMatrixWorld(true);
    }
  }

  /**
   * @param {import('./gather.js').Run[]} runs
   * @param {number} reach of any instance from its foot
   */
  fill(runs, reach) {
    this.count = countOf(runs);
    if (this.count === 0) return;
    if (this.count > this.matrices.count) this.makeRoom(Math.ceil(1.25 * this.count));
    const [matrices, far] = [/** @type {Float32Array} */ (this.matrices.array), /** @type {Uint8Array} */ (this.far.array)];
    copyRuns(runs, { matrices, far });
    for (const attribute of [this.matrices, this.far]) uploadFirst(attribute, this.count);
    const foot = new THREE.Vector3();
    this.box.makeEmpty();
    for (let i = 0; i < this.count && !this.cards; i++) this.box.expandByPoint(foot.fromArray(matrices, 16 * i + 12));
    this.box.expandByScalar(reach);
  }

  /** Gives its meshes what a game has set on their parent. Cards lie all round the camera, and are never culled. */
  follow() {
    const { parent, count } = this;
    const castShadow = parent.castShadow && this.castsShadows;
    const visible = (count > 0 || !this.rehearsed) && (castShadow || !this.onlyShadows);
    for (const mesh of this.meshes) {
      Object.assign(mesh, { count, visible, castShadow, receiveShadow: parent.receiveShadow, frustumCulled: count > 0 && !this.cards });
      mesh.layers.mask = parent.layers.mask;
    }
  }
}
