// Walk the valley, dig craters, and watch a courier find a new way round them.

import * as THREE from "three";
import { open } from "heightforge";
import { LevelView } from "heightforge/three";
import { Courier } from "./courier.js";
import { Player } from "./player.js";
import { makeStage } from "./stage.js";

/** @param {string} name */
const example = async (name) => (await fetch(`../../../examples/${name}`)).text();
const name = "valley.level.yaml";
const files = new Map();
for (const file of ["textures/flagstones.forge.yaml", "textures/moss.palette.yaml"]) {
  files.set(file, await example(file));
}
const level = await open(await example(name), files, {
  name,
  terrain: "painted",
  colliders: false,
});
const view = new LevelView(level.terrainShader());
await view.patch(level.update());

/** @param {string} id */
const placeOf = (id) => view.getObjectByName(id)?.position.clone() ?? new THREE.Vector3();
const { renderer, scene, camera, draw } = makeStage();
const player = new Player(level, camera, placeOf("spawn"), placeOf("far_side"));
const courier = new Courier(level, placeOf("spawn"), placeOf("far_side"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
scene.add(view, courier.body, courier.trail);

let isBehind = false;
player.steerBy(renderer.domElement, ({ origin, direction }) => {
  const hit = level.castRay(origin, direction);
  if (!hit) return;
  const crater = {
    at: [hit[0], hit[2]],
    radius: 1.2,
    skirt: 2.2,
    height: -2.2,
    mode: "add",
    material: "dirt",
  };
  level.apply({ terrain: { insert: { item: { circle: crater } } } });
  isBehind = true;
});
addEventListener("keydown", ({ code }) => {
  if (code === "KeyZ" && level.undo()) isBehind = true;
});

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  if (isBehind) {
    // A few milliseconds of each frame go to the level, until it has caught up.
    const patch = level.update({ milliseconds: 6 });
    view.patch(patch);
    isBehind = !patch.isDone;
    if (patch.isDone) courier.plan();
  }
  const seconds = Math.min(timer.update().getDelta(), 0.05);
  player.walk(seconds);
  courier.walk(seconds);
  status.textContent = isBehind ? "Digging…" : courier.report;
  draw();
});
