// Draws the manual's pictures of the valley, houses, occlusion, water and stand-ins with three.js.
// Usage: node .ci/browser/manual-pictures.js [PICTURE...], from the repository's root.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { HFORGE, launch } from "./studio.js";

/** @typedef {{level: string, eye: number[], target: number[], onlyOcclusion?: boolean, isShaded?: boolean}} View */

const PAGE = `<script type="importmap">{"imports": {"three": "/three/build/three.module.js"}}</script>`;
const STAND_INS = `
terrain: {bounds: [-96, -96, 96, 32], materials: [grass]}
objects:
  - {model: pine, at: [-4, -3]}
  - {model: tree, at: [2.5, -3]}
  - {model: bush, at: [-1.2, 0]}
  - {model: rock, at: [1.2, 1.2]}
  - {model: fence, at: [4.2, 0.5]}
scatter:
  - {model: grass, density: 1.2, area: {bounds: [-8, -2, 8, 5]}}
  - {model: pine, density: 0.03, scale: [0.9, 1.6], area: {bounds: [-60, -60, 60, -20]}}
`;

const street = { level: "village", eye: [-22, 2.7, 50], target: [-8, 4, 40] };
const room = {
  level: "village",
  eye: [-18.2, 2.9, 40],
  target: [-13, 2.4, 34.5],
};
const inn = { level: "village", eye: [16, 14, 24], target: [8, 0, -2] };

/** @type {Record<string, View[]>} */
const PICTURES = {
  bridge: [{ level: "valley", eye: [13, 2.1, 17], target: [-22, 5, -10], isShaded: true }],
  houses: [street, room],
  occlusion: [inn, room].map((view) => ({ ...view, onlyOcclusion: true })),
  water: [
    { level: "village", eye: [-38, 2, 56], target: [-62, -2, 42] },
    { level: "valley", eye: [8, 3, 30], target: [0, -1, 5] },
  ],
  "stand-ins": [{ level: "stand-ins", eye: [0, 1.7, 7.5], target: [0, 2.2, 0] }],
};

/**
 * Runs in the page, and returns a JPEG of the views side by side, in base 64.
 * @param {View[]} views
 */
async function draw(views) {
  const THREE = await import("three");
  const { GLTFLoader } = await import("/three/examples/jsm/loaders/GLTFLoader.js");
  const [width, height] = views.length > 1 ? [720, 480] : [1000, 560];
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(width, height);
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.NeutralToneMapping;

  // Bare earth below, and a sky that is pale at the horizon and blue overhead.
  const rows = Array.from({ length: 32 }, (_, row) => {
    const blue = Math.sqrt(Math.max(row - 15.5, 0) / 16);
    return row < 15 ? [0.42, 0.42, 0.36, 1] : [0.82 - 0.42 * blue, 0.9 - 0.32 * blue, 1, 1];
  });
  const pixels = new Float32Array(rows.flatMap((color) => Array(64).fill(color).flat()));
  const sky = new THREE.DataTexture(pixels, 64, 32, THREE.RGBAFormat, THREE.FloatType);
  sky.mapping = THREE.EquirectangularReflectionMapping;
  sky.needsUpdate = true;

  const sun = new THREE.DirectionalLight(0xfff0d8, 2.4);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  Object.assign(sun.shadow, { normalBias: 0.05, bias: -0.0002 });
  Object.assign(sun.shadow.camera, {
    left: -45,
    right: 45,
    top: 45,
    bottom: -45,
    far: 300,
  });

  const sheet = Object.assign(document.createElement("canvas"), {
    width: width * views.length,
    height,
  });
  for (const [index, view] of views.entries()) {
    const { scene: level } = await new GLTFLoader().loadAsync(`/${view.level}/level.glb`);
    if (view.isShaded)
      await (await import(`/${view.level}/terrain_material.js`)).shadeTerrain(level);
    level.traverse((node) => {
      if (!node.isMesh) return;
      const { aoMap, side, transparent } = node.material;
      node.castShadow = !transparent;
      node.receiveShadow = true;
      if (view.onlyOcclusion && !transparent) {
        const baked = aoMap?.channel === 1 ? aoMap : null;
        node.material = new THREE.MeshBasicMaterial({
          color: 0xe8e8e8,
          aoMap: baked,
          side,
        });
      }
    });
    const camera = new THREE.PerspectiveCamera(55, width / height, 0.1, 800);
    camera.position.fromArray(view.eye);
    camera.lookAt(...view.target);
    sun.target.position.fromArray(view.target);
    sun.position.set(-60, 80, 55).add(sun.target.position);
    const stage = new THREE.Scene().add(level, sun, sun.target);
    Object.assign(stage, {
      environment: sky,
      background: new THREE.Color(0.62, 0.76, 0.98),
    });
    renderer.render(stage, camera);
    sheet.getContext("2d").drawImage(renderer.domElement, index * width, 0);
  }
  return sheet.toDataURL("image/jpeg", 0.85).split(",")[1];
}

const chosen = process.argv.slice(2);
const names = chosen.length > 0 ? chosen : Object.keys(PICTURES);
const folder = fs.mkdtempSync(path.join(tmpdir(), "hforge-pictures-"));
fs.writeFileSync(path.join(folder, "index.html"), PAGE);
fs.writeFileSync(path.join(folder, "stand-ins.level.yaml"), STAND_INS);
fs.symlinkSync(path.resolve(".ci/node_modules/three"), path.join(folder, "three"));
for (const level of new Set(names.flatMap((name) => PICTURES[name].map((view) => view.level)))) {
  const source = path.join(level === "stand-ins" ? folder : "examples", `${level}.level.yaml`);
  execFileSync(HFORGE, ["bake", source, "--only", "level,shading", "-o", path.join(folder, level)]);
}

const browser = await launch();
const page = await browser.newPage();
// Every request is answered from the folder, so nothing listens at this address.
await page.route("**", (route) =>
  route.fulfill({
    path: path.join(folder, new URL(route.request().url()).pathname),
  }),
);
await page.goto("http://pictures.test/index.html");
for (const name of names) {
  fs.writeFileSync(
    `docs/pictures/${name}.jpg`,
    await page.evaluate(draw, PICTURES[name]),
    "base64",
  );
}
await browser.close();
fs.rmSync(folder, { recursive: true });
