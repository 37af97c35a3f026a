// Runs in the page, and adds what `Scenery` in stage.hpp describes.

import * as THREE from 'three';

export function addScenery(wanted, scene, terrain) {
  const pivot = terrain.parent;
  const sun = new THREE.DirectionalLight(0xffffff, wanted.sun * Math.PI);
  sun.target.position.set(60, 0, 45);
  sun.position.fromArray(wanted.towards_sun).multiplyScalar(200).add(sun.target.position);
  sun.castShadow = wanted.shadows;
  Object.assign(sun.shadow.camera, { left: -90, right: 90, top: 90, bottom: -90 });
  pivot.add(sun, sun.target, new THREE.AmbientLight(0xffffff, wanted.ambient * Math.PI));
  // A terrain with a horizon map finds the sun by itself.
  if ('sun' in terrain && !terrain.material.uniforms.u_horizon) terrain.sun = sun;
  if (wanted.lamp) {
    const lamp = new THREE.PointLight(0xffa040, 2000);
    lamp.position.fromArray(wanted.lamp);
    pivot.add(lamp);
  }
  if (wanted.slab) {
    const slab = new THREE.Mesh(new THREE.BoxGeometry(40, 1, 40), new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false }));
    slab.position.fromArray(wanted.slab);
    slab.castShadow = true;
    pivot.add(slab);
  }
  if (wanted.fog) scene.fog = new THREE.Fog(0x0000ff, 0, wanted.fog);
  if (wanted.red_sky) scene.background = new THREE.Color(0xff0000);
  if (wanted.standard) {
    const color = new THREE.Color().setRGB(...wanted.standard, THREE.SRGBColorSpace);
    const material = new THREE.MeshStandardMaterial({ color, roughness: wanted.roughness });
    terrain.traverse((mesh) => mesh.isMesh && (mesh.material = material));
  }
}
