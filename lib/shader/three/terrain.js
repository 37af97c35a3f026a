// Loads the terrain that terrabake baked into this folder:
//
//   const terrain = await loadTerrain();
//   scene.add(terrain);

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const vertexShader = `@THREE_VERTEX@`;

const fragmentShader = `@THREE_FRAGMENT@`;

/**
 * The parts of manifest.json that are used here.
 * @typedef {{ min: number[], max: number[] }} Bounds
 * @typedef {{ name: string, bounds_m: Bounds, levels: { file: string, switch_distance_m: number }[] }} Chunk
 * @typedef {{ file: string, uniform: string | null, wrap: string }} TextureEntry
 * @typedef {{ name: string, tints: number[][] }} Palette
 * @typedef {{ textures: TextureEntry[], uniforms: Record<string, number[]>, palettes: Palette[] }} MaterialEntry
 * @typedef {{ settings: { compress: boolean }, chunks: Chunk[], materials: MaterialEntry[] }} Manifest
 */

/** Its children are the chunks, each a THREE.LOD that the renderer switches by itself. */
export class Terrain extends THREE.Group {
  /**
   * @param {Manifest} manifest
   * @param {THREE.RawShaderMaterial} material
   */
  constructor(manifest, material) {
    super();
    this.manifest = manifest;
    this.material = material;
  }

  /**
   * Tints the layers with one palette, or with a blend of two.
   * @param {string} from
   * @param {string} [to]
   * @param {number} [share] of `to`, from 0 to 1
   */
  setPalette(from, to = from, share = 0) {
    const [first, second] = [from, to].map((name) => {
      const palette = this.manifest.materials[0].palettes.find((entry) => entry.name === name);
      if (!palette) throw new Error(`the terrain has no palette "${name}"`);
      return palette.tints.map((tint) => new THREE.Vector3().fromArray(tint));
    });
    first.forEach((tint, i) => this.material.uniforms[`u_tint${i + 1}`]?.value.lerpVectors(tint, second[i], share));
  }

  /** Frees what the terrain holds on the GPU. */
  dispose() {
    this.traverse((object) => object instanceof THREE.Mesh && object.geometry.dispose());
    Object.values(this.material.uniforms).forEach(({ value }) => value instanceof THREE.Texture && value.dispose());
    this.material.dispose();
  }
}

/**
 * @param {MaterialEntry} entry
 * @param {URL} base
 * @returns {Promise<THREE.RawShaderMaterial>}
 */
async function loadMaterial(entry, base) {
  /** @type {Record<string, THREE.IUniform>} */
  const uniforms = { u_linear: { value: 0 }, u_terrain_position: { value: new THREE.Vector3() } };
  for (const [name, value] of Object.entries(entry.uniforms)) {
    uniforms[name] = { value: new THREE.Vector3().fromArray(value) };
  }
  await Promise.all(
    entry.textures.map(async ({ file, uniform, wrap }) => {
      if (!uniform) return;
      // With no colour space and no premultiplied alpha, the values arrive as they are stored.
      const texture = await new THREE.TextureLoader().loadAsync(new URL(file, base).href);
      texture.flipY = false;
      texture.wrapS = texture.wrapT = wrap === 'repeat' ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
      uniforms[uniform] = { value: texture };
    }),
  );
  return new THREE.RawShaderMaterial({ glslVersion: THREE.GLSL3, uniforms, vertexShader, fragmentShader });
}

/**
 * @param {Manifest} manifest
 * @param {URL} base
 * @returns {Promise<Map<string, Map<string, THREE.Object3D>>>} each file's meshes by name
 */
async function loadMeshes(manifest, base) {
  // The glTF's own material is for viewers, and loading it would fetch its texture for nothing.
  const loader = new GLTFLoader().register(() => ({ name: 'terrabake', loadMaterial: async () => new THREE.Material() }));
  if (manifest.settings.compress) {
    loader.setMeshoptDecoder((await import('three/addons/libs/meshopt_decoder.module.js')).MeshoptDecoder);
  }
  const files = new Set(manifest.chunks.flatMap((chunk) => chunk.levels.map((level) => level.file)));
  const meshes = new Map();
  await Promise.all(
    [...files].map(async (file) => {
      const { scene } = await loader.loadAsync(new URL(file, base).href);
      meshes.set(file, new Map(scene.children.map((mesh) => [mesh.name, mesh])));
    }),
  );
  return meshes;
}

/**
 * @param {string | URL} [manifestUrl] needed only if this module has been moved or bundled
 * @returns {Promise<Terrain>}
 */
export async function loadTerrain(manifestUrl = new URL('../../manifest.json', import.meta.url)) {
  const base = new URL(manifestUrl, globalThis.location.href);
  const response = await fetch(base);
  if (!response.ok) throw new Error(`cannot load ${base}: ${response.status} ${response.statusText}`);
  /** @type {Manifest} */
  const manifest = await response.json();
  const [material, meshes] = await Promise.all([loadMaterial(manifest.materials[0], base), loadMeshes(manifest, base)]);
  const terrain = new Terrain(manifest, material);
  material.onBeforeRender = (renderer) => {
    // three.js keeps its render targets in linear light, and the canvas in the output colour space.
    const target = renderer.getRenderTarget();
    const space = !target ? renderer.outputColorSpace : 'isXRRenderTarget' in target && target.texture.colorSpace;
    material.uniforms.u_linear.value = space === THREE.SRGBColorSpace ? 0 : 1;
    material.uniforms.u_terrain_position.value.setFromMatrixPosition(terrain.matrixWorld);
  };
  for (const { name, bounds_m: bounds, levels } of manifest.chunks.filter((chunk) => chunk.levels.length > 0)) {
    const lod = new THREE.LOD();
    lod.name = name;
    lod.position.fromArray(bounds.min).lerp(new THREE.Vector3().fromArray(bounds.max), 0.5);
    for (const level of levels) {
      const mesh = meshes.get(level.file)?.get(name);
      if (!(mesh instanceof THREE.Mesh)) throw new Error(`${level.file} has no ${name}; bake the terrain again`);
      mesh.material = material;
      mesh.position.sub(lod.position);
      lod.addLevel(mesh, level.switch_distance_m);
    }
    terrain.add(lod);
  }
  return terrain;
}
