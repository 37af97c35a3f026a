// From the terrain's shaders and textures to materials of three.js.

import * as THREE from 'three';
//#if ASTC
import { hasAstc, loadAstc } from './astc.js';
//#end
import { loadInTurn } from './downloads.js';
//#if ANY_LIT
import { LitMaterial } from './light.js';
//#end

/**
 * @typedef {{ vertexShader: string, fragmentShader: string, lit?: boolean }} Shader
 * @typedef {import('./terrain.js').MaterialEntry} MaterialEntry
 * @typedef {import('./terrain.js').Terrain} Terrain
 * @typedef {import('./terrain.js').TerrainMaterial} TerrainMaterial
 * @typedef {import('./terrain.js').TextureEntry} TextureEntry
 */

/**
 * With no colour space and no premultiplied alpha, the values arrive as they are stored.
 * @param {TextureEntry} entry
 * @param {URL} base
 * @returns {Promise<THREE.Texture>}
 */
async function requestTexture(entry, base) {
//#if ASTC
  if (entry.astc_file && hasAstc()) return loadInTurn(new URL(entry.astc_file, base), loadAstc);
//#end
  const texture = await loadInTurn(new URL(entry.file, base), (url) => new THREE.TextureLoader().loadAsync(url));
  if (!entry.slices) return texture;
  // WebGL takes an image for the data, and cuts it into slices from the top.
  const { image } = texture;
  const array = new THREE.DataArrayTexture(/** @type {any} */ (image), image.width, image.height / entry.slices, entry.slices);
  return Object.assign(array, { generateMipmaps: true, minFilter: texture.minFilter, magFilter: texture.magFilter, needsUpdate: true });
}

/**
 * @param {TextureEntry} entry
 * @param {URL} base
 * @returns {Promise<THREE.Texture>}
 */
async function loadTexture(entry, base) {
  const { uniform, wrap, anisotropy = THREE.Texture.DEFAULT_ANISOTROPY } = entry;
  if (uniform === 'u_actors') return Object.assign(new THREE.DataTexture(new Uint8Array(160), 20, 2), { needsUpdate: true });
  const texture = await requestTexture(entry, base);
  texture.anisotropy = anisotropy;
  texture.flipY = false;
  if (entry.nearest) texture.minFilter = texture.magFilter = THREE.NearestFilter;
  texture.wrapS = texture.wrapT = wrap === 'repeat' ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
  return texture;
}

/**
 * Lets a shader write the depth that three.js's own write under `logarithmicDepthBuffer`, once LOG_DEPTH is defined.
 * @param {string} fragmentShader
 */
function withLogDepth(fragmentShader) {
  return `#ifdef LOG_DEPTH
#define main shade_pixel
#endif
${fragmentShader}
#ifdef LOG_DEPTH
#undef main
uniform highp mat4 projectionMatrix;
uniform highp float logDepthBufFC;

void main() {
    shade_pixel();
    bool perspective = projectionMatrix[2][3] == -1.0;
    gl_FragDepth = perspective ? log2(1.0 + 1.0 / gl_FragCoord.w) * logDepthBufFC * 0.5 : gl_FragCoord.z;
}
#endif
`;
}

/**
 * @param {Shader} shader
 * @param {Record<string, THREE.IUniform>} uniforms
 * @returns {TerrainMaterial}
 */
function makeMaterial(shader, uniforms) {
  const { vertexShader, fragmentShader } = shader;
//#if ANY_LIT
  if (shader.lit) return new LitMaterial(shader, uniforms);
//#end
  return new THREE.RawShaderMaterial({ vertexShader, fragmentShader: withLogDepth(fragmentShader), glslVersion: THREE.GLSL3, uniforms });
}

/**
 * @param {MaterialEntry[]} entries
 * @param {Record<string, Shader>} shaders by material
 * @param {URL} base
 * @returns {Promise<Record<string, TerrainMaterial>>}
 */
export async function loadMaterials(entries, shaders, base) {
  /** @type {Record<string, Promise<THREE.Texture>>} */
  const textures = {};
  const materials = entries.map(async (entry) => {
    /** @type {Record<string, THREE.IUniform>} */
    const uniforms = { u_linear: { value: 0 }, u_time: { value: 0 }, u_terrain_position: { value: new THREE.Vector3() } };
    for (const [name, value] of Object.entries(entry.uniforms)) {
      uniforms[name] = { value: new THREE.Vector3().fromArray(value) };
    }
    await Promise.all(
      entry.textures.map(async (texture) => {
        if (texture.uniform) uniforms[texture.uniform] = { value: await (textures[texture.file] ??= loadTexture(texture, base)) };
      }),
    );
    const material = Object.assign(makeMaterial(shaders[entry.name], uniforms), {
      name: entry.name,
      side: entry.two_sided ? THREE.DoubleSide : THREE.FrontSide,
      // Else what blends and has two sides would be drawn twice.
      forceSinglePass: true,
      transparent: entry.blends ?? false,
      depthWrite: !entry.blends,
    });
    return [entry.name, material];
  });
  return Object.fromEntries(await Promise.all(materials));
}

//#if FOLLOWS_SUN
/** @typedef {THREE.Light & { target?: THREE.Object3D }} Sun a DirectionalLight, or a SunLight, which has no target */

const sunTarget = new THREE.Vector3();
const toTerrain = new THREE.Matrix4();
const sunlight = new THREE.Color();

/** @type {(sun: Sun, target: THREE.Vector3) => THREE.Vector3} in the world, and of any length */
function wayTo(sun, target) {
  sun.getWorldPosition(target);
  return sun.target ? target.sub(sun.target.getWorldPosition(sunTarget)) : target;
}

/**
 * @param {Record<string, THREE.IUniform>} uniforms
 * @param {Terrain} terrain
 * @param {Sun} sun
 */
function follow({ u_sun_direction: direction, u_sun_color: color, u_terrain_east: east }, terrain, sun) {
  if (direction) wayTo(sun, direction.value).transformDirection(toTerrain.copy(terrain.matrixWorld).invert());
  east?.value.setFromMatrixColumn(terrain.matrixWorld, 0).divideScalar(east.value.lengthSq());
  // An intensity of pi lights white to white, and the shaders work on sRGB values.
  sunlight.copy(sun.color).multiplyScalar(sun.visible ? sun.intensity / Math.PI : 0);
  color?.value.setFromColor(sunlight.convertLinearToSRGB());
}

//#end
//#if FINDS_SUN
/** @type {WeakMap<THREE.Scene, { frame: number, sun?: Sun }>} */
const foundSuns = new WeakMap();

/**
 * The brightest that shines down. A search goes through the whole scene, so it is seldom made again once there is one.
 * @type {(scene: THREE.Scene, frame: number) => Sun | undefined}
 */
function sunOf(scene, frame) {
  const last = foundSuns.get(scene);
  if (last && Math.abs(frame - last.frame) < (last.sun?.parent && last.sun.visible ? 120 : 1)) return last.sun;
  /** @type {Sun[]} */
  const suns = [];
  scene.traverseVisible((object) => ('isDirectionalLight' in object || 'isSunLight' in object) && suns.push(/** @type {any} */ (object)));
  /** @param {Sun} sun */
  const strength = (sun) => sun.intensity * (wayTo(sun, new THREE.Vector3()).normalize().y > -0.03 ? 1 : 0.001);
  const [sun] = suns.sort((a, b) => strength(b) - strength(a));
  foundSuns.set(scene, { frame, sun });
  return sun;
}

//#end
/**
 * A mesh must call this, since WebGPURenderer calls nothing of a material's.
 * @param {THREE.WebGLRenderer} renderer
 */
export function requireWebGl(renderer) {
  if ('isWebGPURenderer' in renderer) {
    throw new Error("terrabake: WebGPURenderer cannot draw the terrain's GLSL shaders, even with forceWebGL; use THREE.WebGLRenderer");
  }
}

/**
 * @param {TerrainMaterial} material
 * @param {Terrain} terrain
 */
export function placeAndTime({ uniforms }, terrain) {
  uniforms.u_time.value = (terrain.time ?? performance.now() / 1000) % 3600;
  uniforms.u_terrain_position.value.setFromMatrixPosition(terrain.matrixWorld);
}

/**
 * Tells a material what three.js tells only its own.
 * @param {TerrainMaterial} material
 * @param {Terrain} terrain
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Scene} scene
 */
export function prepare(material, terrain, renderer, scene) {
  placeAndTime(material, terrain);
//#if FOLLOWS_SUN
  if (terrain.sun) follow(material.uniforms, terrain, terrain.sun);
//#end
//#if FINDS_SUN
  const found = !terrain.sun && sunOf(scene, renderer.info.render.frame);
  if (found) follow(material.uniforms, terrain, found);
//#end
  if (!(material instanceof THREE.RawShaderMaterial)) return material.takeBackdrop(scene);
  // three.js keeps its render targets in linear light, and the canvas in the output colour space.
  const target = renderer.getRenderTarget();
  const space = !target ? renderer.outputColorSpace : 'isXRRenderTarget' in target && target.texture.colorSpace;
  material.uniforms.u_linear.value = space === THREE.SRGBColorSpace ? 0 : 1;
  // A shader that writes depth loses the early depth test, so it does that only where it must.
  if (renderer.capabilities.logarithmicDepthBuffer !== (material.defines.LOG_DEPTH ?? false)) {
    material.defines.LOG_DEPTH = renderer.capabilities.logarithmicDepthBuffer;
    material.needsUpdate = true;
  }
}
