// Loads the textures of --compress-textures, on a device that can draw them.

import * as THREE from 'three';
import { read } from 'three/addons/libs/ktx-parse.module.js';

/** @type {boolean | undefined} */
let supported;

/** It asks a context of its own, so that the terrain can load before the game has a renderer. */
export function hasAstc() {
  if (supported === undefined) {
    const gl = document.createElement('canvas').getContext('webgl2');
    supported = Boolean(gl?.getExtension('WEBGL_compressed_texture_astc'));
    gl?.getExtension('WEBGL_lose_context')?.loseContext();
  }
  return supported;
}

/**
 * @param {string} url of a .ktx2 file
 * @returns {Promise<THREE.Texture>}
 */
export async function loadAstc(url) {
  const bytes = await new THREE.FileLoader().setResponseType('arraybuffer').loadAsync(url);
  const { levels, pixelWidth, pixelHeight, layerCount } = read(new Uint8Array(/** @type {ArrayBuffer} */ (bytes)));
  const mipmaps = levels.map(({ levelData }, level) => ({
    data: levelData,
    width: Math.max(pixelWidth >> level, 1),
    height: Math.max(pixelHeight >> level, 1),
  }));
  const texture =
    layerCount > 0
      ? new THREE.CompressedArrayTexture(mipmaps, pixelWidth, pixelHeight, layerCount, THREE.RGBA_ASTC_4x4_Format)
      : new THREE.CompressedTexture(mipmaps, pixelWidth, pixelHeight, THREE.RGBA_ASTC_4x4_Format);
  texture.needsUpdate = true;
  return texture;
}
