// The terrain's full material, as a bake writes it for three.js.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { loadLevel, openBake } from "./eye.js";

/** Grass, then snow that fades in and out, and then a cliff. */
const LEVEL = `
materials: {snow: {color: f0f3f7}}
terrain:
  bounds: [0, 0, 48, 24]
  materials: [grass, snow, rock]
  edits:
    - paint: {material: snow, path: [[30, 12]], brush: {radius: 6, falloff: 0.9}}
    - rect: {at: [46, 12], size: [6, 40], height: 12, skirt: 1, material: rock, material_fade: 3}
`;

/** Runs in the page. Draws the ground from above and the cliff from the front, plain and then shaded. */
async function drawBothWays() {
  const [SIDE, PIXELS_A_METRE] = [128, 16];
  const { THREE, renderer, scene, level, sun } = globalThis.stage;
  const half = SIDE / PIXELS_A_METRE / 2;
  const camera = new THREE.OrthographicCamera(-half, half, half, -half, 0, 40);
  sun.castShadow = false;
  sun.position.set(-90, 110, 70);
  renderer.setSize(SIDE, SIDE);
  const greens = (from, to) => {
    camera.position.set(...from);
    camera.lookAt(...to);
    renderer.render(scene, camera);
    const pen = new OffscreenCanvas(SIDE, SIDE).getContext("2d");
    pen.drawImage(renderer.domElement, 0, 0);
    return [...pen.getImageData(0, 0, SIDE, SIDE).data.filter((_, at) => at % 4 === 1)];
  };
  const above = (x) => greens([x, 20, 12], [x, 0, 12]);
  const views = () => ({
    grass: [above(5), above(8), above(11), above(14), above(17)],
    snow: above(30),
    cliff: greens([38, 6, 12], [46, 6, 12]),
  });
  const plain = views();
  await (await import("/terrain_material.js")).shadeTerrain(level);
  return { plain, shaded: views(), side: SIDE };
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const difference = (a, b) => mean(a.map((value, at) => Math.abs(value - b[at])));

export function shadingTests(it, browser) {
  it("the full material hides the repeat, keeps the colours and stretches no cliff", async (context) => {
    const write = (folder) => {
      fs.writeFileSync(path.join(folder, "a.level.yaml"), LEVEL);
      return path.join(folder, "a.level.yaml");
    };
    const bake = await openBake(browser, write, ["--only", "level,shading", "--no-lods"]);
    context.after(bake.close);
    await bake.page.evaluate(loadLevel);
    const { plain, shaded, side } = await bake.page.evaluate(drawBothWays);

    // The views of the grass are one tile apart.
    const change = ({ grass }) => mean(grass.slice(1).map((view) => difference(view, grass[0])));
    assert.ok(change(plain) < 0.1 && change(shaded) > 2, `${change(plain)}, ${change(shaded)}`);
    for (const [ours, theirs] of [
      [shaded.grass[0], plain.grass[0]],
      [shaded.snow, plain.snow],
    ]) {
      assert.ok(Math.abs(mean(ours) - mean(theirs)) < 12, `${mean(ours)}, ${mean(theirs)}`);
    }
    const step = (pixels) => difference(shaded.cliff.slice(pixels), shaded.cliff);
    assert.ok(step(side) > 0.5 * step(1) && step(1) > 1, `${step(side)} down, ${step(1)} across`);
  });
}
