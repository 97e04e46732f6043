// The renderer, the sky and the sun.

import * as THREE from "three";

const SKY = 0xb4cfea;
const TO_SUN = new THREE.Vector3(-70, 90, 60);
/** The metres round the camera that have shadows. */
const SHADOW_REACH = 60;

export function makeStage() {
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.NeutralToneMapping;
  document.body.prepend(renderer.domElement);

  const sun = new THREE.DirectionalLight(0xfff2dd, 2.6);
  sun.castShadow = true;
  sun.shadow.normalBias = 0.08;
  sun.shadow.mapSize.setScalar(2048);
  const [least, most] = [-SHADOW_REACH, SHADOW_REACH];
  Object.assign(sun.shadow.camera, { left: least, right: most, bottom: least, top: most });

  const scene = new THREE.Scene();
  scene.add(sun, sun.target, new THREE.HemisphereLight(0xcfe3ff, 0x6b6450, 1.3));
  scene.background = new THREE.Color(SKY);
  scene.fog = new THREE.Fog(SKY, 90, 420);

  const camera = new THREE.PerspectiveCamera(60, 1, 0.1, 600);
  const fit = () => {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  addEventListener("resize", fit);
  fit();

  const draw = () => {
    sun.position.copy(sun.target.position.copy(camera.position)).add(TO_SUN);
    renderer.render(scene, camera);
  };
  return { renderer, scene, camera, draw };
}
