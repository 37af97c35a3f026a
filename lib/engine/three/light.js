// Puts the terrain's surfaces into three.js's standard or Lambert material, which lights them like the rest of the scene.

import * as THREE from 'three';

/** What follows each of these chunks of three.js's own shaders. */
const additions = {
  begin_vertex: 'transformed = terrain_vertex();',
  color_fragment: `TerrainSurface terrain = terrain_surface();
    diffuseColor *= terrain.albedo;
    totalEmissiveRadiance += terrain.emission;`,
  roughnessmap_fragment: 'roughnessFactor *= terrain.roughness;',
  metalnessmap_fragment: 'metalnessFactor = max(metalnessFactor, terrain.metallic);',
  normal_fragment_maps: 'normal = nonPerturbedNormal = terrain.normal;',
  // The hills take their share from the sun alone. A macro does not expand within itself.
  emissivemap_fragment: `#define getDirectionalLightInfo(sun, light) getDirectionalLightInfo(sun, light); light.color *= terrain.sunlit
    #define getSunLightInfo(sun, light) getSunLightInfo(sun, light); light.color *= terrain.sunlit`,
  // Without an environment, water would have no sky to mirror.
  lights_fragment_maps: `#if defined(TERRAIN_MIRRORS) && defined(STANDARD) && !defined(USE_ENVMAP)
    radiance += u_backdrop;
    #endif`,
  aomap_fragment: `reflectedLight.indirectDiffuse *= terrain.occlusion;
    reflectedLight.indirectSpecular *= terrain.occlusion;
    #ifdef TERRAIN_GLOWS
    reflectedLight = ReflectedLight(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
    #endif`,
};

/** The same for the shaders that draw into shadow maps. They need the surface only for what it discards. */
const shadowAdditions = { begin_vertex: additions.begin_vertex, alphatest_fragment: 'terrain_surface();' };

/**
 * @param {THREE.WebGLProgramParametersWithUniforms} shader one of three.js's
 * @param {LitMaterial} material whose stages have the declarations and functions that the additions call
 * @param {Record<string, string>} added by chunk
 */
function extend(shader, { stages, uniforms }, added) {
  Object.assign(shader.uniforms, uniforms);
  for (const stage of /** @type {const} */ (['vertexShader', 'fragmentShader'])) {
    for (const [chunk, code] of Object.entries(added)) shader[stage] = shader[stage].replace(`#include <${chunk}>`, `$&\n${code}\n`);
    shader[stage] = shader[stage].replace('void main() {', (main) => `${stages[stage]}\n${main}`);
  }
}

const bases = [THREE.MeshStandardMaterial];
//#if MATTE
bases.unshift(/** @type {any} */ (THREE.MeshLambertMaterial));
//#end

export class LitMaterial extends bases[0] {
  /**
   * @param {{ vertexShader: string, fragmentShader: string }} [stages]
   * @param {Record<string, THREE.IUniform>} [uniforms]
   */
  constructor(stages = { vertexShader: '', fragmentShader: '' }, uniforms = {}) {
    super();
    this.stages = stages;
    /** @type {Record<string, THREE.IUniform>} */
    this.uniforms = { ...uniforms, u_backdrop: { value: new THREE.Color(0) } };
    // For a prop without vertex colours.
    this.defaultAttributeValues = { color: [1, 1, 1] };
    /** @type {{ customDepthMaterial: THREE.Material, customDistanceMaterial: THREE.Material } | undefined} */
    this.forShadows = undefined;
  }

  /**
   * The copy shares the uniforms, and so keeps up with the terrain.
   * @param {LitMaterial} source
   */
  copy(source) {
    return Object.assign(super.copy(source), { stages: source.stages, uniforms: source.uniforms });
  }

  /** @param {THREE.WebGLProgramParametersWithUniforms} shader */
  onBeforeCompile(shader) {
    extend(shader, this, additions);
  }

  customProgramCacheKey() {
    return this.stages.vertexShader + this.stages.fragmentShader;
  }

  /** The members of a mesh with which its shadow moves and has holes as the material does. */
  shadowMaterials() {
    /** @param {THREE.Material} plain */
    const extended = (plain) => {
      plain.onBeforeCompile = (shader) => extend(shader, this, shadowAdditions);
      plain.customProgramCacheKey = () => this.customProgramCacheKey();
      this.addEventListener('dispose', () => plain.dispose());
      return Object.assign(plain, { defaultAttributeValues: this.defaultAttributeValues });
    };
    return (this.forShadows ??= {
      customDepthMaterial: extended(new THREE.MeshDepthMaterial()),
      customDistanceMaterial: extended(new THREE.MeshDistanceMaterial()),
    });
  }

  /** @param {THREE.Scene} scene whose plain background, or else whose fog, stands in for a sky */
  takeBackdrop({ background, fog }) {
    this.uniforms.u_backdrop.value.set(background instanceof THREE.Color ? background : (fog?.color ?? 0));
  }
}
