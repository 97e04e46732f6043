// Opens a bake in three.js, with no shader of ours, and draws it from a player's eyes.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { HFORGE } from "./studio.js";

const PAGE = `<script type="importmap">{"imports": {"three": "/three/build/three.module.js"}}</script>`;

/**
 * @typedef {object} View
 * @property {[number, number]} at Where the player stands.
 * @property {[number, number]} towards The point that they face.
 * @property {number} [pitch] How far they look up, in degrees.
 * @property {number} [below] The height under which their ground is looked for, as in a cave.
 * @property {[number, number]} [size] The picture's, in pixels.
 */

/**
 * Bakes a level into a folder of its own, and opens a page that has that folder's files and three.js.
 * @param {import("playwright-core").Browser} browser
 * @param {string | ((folder: string) => string)} level Its path, or a function that writes it.
 * @param {string[]} flags
 */
export async function openBake(browser, level, flags) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "hforge-three-"));
  const source = typeof level === "string" ? level : level(folder);
  execFileSync(HFORGE, ["bake", source, "-o", folder, ...flags]);
  fs.writeFileSync(path.join(folder, "index.html"), PAGE);
  fs.symlinkSync(path.resolve(".ci/node_modules/three"), path.join(folder, "three"));
  fs.symlinkSync(path.resolve("integrations/three"), path.join(folder, "heightforge"));
  const page = await browser.newPage();
  // Every request is answered from the folder, so nothing listens at this address.
  await page.route("**", (route) =>
    route.fulfill({ path: path.join(folder, new URL(route.request().url()).pathname) }),
  );
  await page.goto("http://bake.test/index.html");
  const close = () => page.close().then(() => fs.rmSync(folder, { recursive: true }));
  return { folder, page, close };
}

/** Runs in the page. It loads `level.glb` into `globalThis.stage`, under a sun and a sky. */
export async function loadLevel() {
  const THREE = await import("three");
  const { GLTFLoader } = await import("/three/examples/jsm/loaders/GLTFLoader.js");
  const { LevelsOfDetail } = await import("/heightforge/lod.js");
  const loader = new GLTFLoader().register((parser) => new LevelsOfDetail(parser));
  const level = (await loader.loadAsync("/level.glb")).scene;
  level.traverse((object) => {
    if (!object.isMesh) return;
    object.castShadow = !object.material.transparent;
    object.receiveShadow = true;
    for (const map of [object.material.map, object.material.normalMap]) {
      if (map) map.anisotropy = 8;
    }
  });

  const renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.shadowMap.enabled = true;
  const sun = new THREE.DirectionalLight(0xfff4e0, 2.6);
  Object.assign(sun.shadow.camera, { left: -60, right: 60, top: 60, bottom: -60, far: 400 });
  Object.assign(sun.shadow, { normalBias: 0.08, bias: -0.0003 });
  sun.shadow.mapSize.setScalar(2048);
  sun.castShadow = true;
  const sky = new THREE.HemisphereLight(0xcfe2ff, 0x70664f, 1.3);
  const scene = new THREE.Scene().add(level, sun, sun.target, sky);
  scene.background = new THREE.Color(0xa9c8ea);
  scene.updateMatrixWorld();
  globalThis.stage = { THREE, renderer, scene, level, sun };
}

/**
 * Runs in the page. Gives the picture as a PNG in base64, and the triangles that it took.
 * @param {View} view
 */
export function drawView({ at, towards, pitch = -8, below = 1e4, size = [960, 540] }) {
  const EYES = 1.7;
  const { THREE, renderer, scene, level, sun } = globalThis.stage;
  const down = new THREE.Raycaster(
    new THREE.Vector3(at[0], below, at[1]),
    new THREE.Vector3(0, -1, 0),
  );
  const walkable = level.children.filter(({ name }) => !/^(scatter|objects|water)/.test(name));
  const camera = new THREE.PerspectiveCamera(60, size[0] / size[1], 0.2, 10000);
  camera.position.copy(down.intersectObjects(walkable)[0].point).y += EYES;
  camera.lookAt(towards[0], camera.position.y, towards[1]);
  camera.rotateX(THREE.MathUtils.degToRad(pitch));
  sun.target.position.copy(camera.position);
  sun.position.set(-90, 110, 70).add(camera.position);
  renderer.setSize(...size);
  renderer.render(scene, camera);
  const picture = renderer.domElement.toDataURL().split(",")[1];
  return { picture, triangles: renderer.info.render.triangles };
}
