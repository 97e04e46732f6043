// Draws the examples in three.js from a player's eyes, and holds plain glTF's borders to a shader's.
// With VIEWS set to a folder, the pictures are saved there.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { drawView, loadLevel, openBake } from "./eye.js";

/** @type {Record<string, Record<string, import("./eye.js").View>>} */
const VIEWS = {
  village: {
    lane: { at: [-20, 11], towards: [0, 9], pitch: -14 },
    cliffs: { at: [70, 22], towards: [62, 0], pitch: 0 },
  },
  valley: {
    tunnel: { at: [25, 5.5], towards: [58, 9], pitch: 0 },
    fort: { at: [-45, 20], towards: [-52, 50] },
  },
};

/** A road that crosses the grid at a slant, and snow that fades out over the grass. */
const BORDERS = `
materials: {snow: {color: f0f3f7}}
terrain:
  bounds: [0, 0, 32, 32]
  materials: [grass, trail, snow]
  edits:
    - paint: {material: snow, path: [[10, 23]], brush: {radius: 9, falloff: 0.9}}
    - road: {path: [[0, 3], [16, 9], [32, 21]], width: 3, material: trail}
`;

/** Runs in the page. Measures the last picture's bottom fifth, which is the ground underfoot. */
function measureUnderfoot() {
  const { width, height } = globalThis.stage.renderer.domElement;
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  pen.drawImage(globalThis.stage.renderer.domElement, 0, 0);
  const { data } = pen.getImageData(0, height * 0.8, width, height * 0.2);
  const sky = globalThis.stage.scene.background.getHex();
  let [steps, skyPixels] = [0, 0];
  for (let at = 4; at < data.length; at += 4) {
    steps += Math.abs(data[at + 1] - data[at - 3]);
    skyPixels += Number(((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === sky);
  }
  return { detail: steps / (data.length / 4), skyPixels };
}

/** Runs in the page. Names the terrain's materials that lack a map, or whose meshes lack tangents. */
function listUnfinished() {
  const meshes = globalThis.stage.level
    .getObjectByName("terrain")
    .getObjectsByProperty("isMesh", true);
  const isFinished = ({ geometry, material }) =>
    !material.map || (material.normalMap && material.roughnessMap && geometry.attributes.tangent);
  return meshes.filter((mesh) => !isFinished(mesh)).map(({ material }) => material.name);
}

/** Runs in the page. Gives the triangles that a view from far away takes, with and without far meshes. */
function countFromAfar() {
  const { THREE, renderer, scene, sun } = globalThis.stage;
  const camera = new THREE.PerspectiveCamera(60, 1, 1, 5000);
  camera.position.set(0, 400, 400);
  camera.lookAt(0, 0, 0);
  sun.castShadow = false;
  renderer.setSize(16, 16);
  const count = () => {
    renderer.render(scene, camera);
    return renderer.info.render.triangles;
  };
  const far = count();
  scene.traverse((object) => object.levels?.forEach((level, at) => (level.distance = at * 1e6)));
  return { far, near: count() };
}

/**
 * Runs in the page. Draws the ground from above and unlit, as it is and then by a shader that mixes the
 * materials at each pixel. Gives the differences between those, in squares of half a metre, out of 255.
 */
async function compareWithShader() {
  const [METRES, PIXELS, SQUARE] = [32, 512, 8];
  const { THREE, renderer, level } = globalThis.stage;
  const meshes = level.getObjectsByProperty("isMesh", true);
  const mapOf = (name) => meshes.find((mesh) => mesh.material.name === name).material.map;
  const weights = await new THREE.ImageBitmapLoader()
    .setOptions({ premultiplyAlpha: "none", colorSpaceConversion: "none" })
    .loadAsync("/materials_0.png");
  const shaded = new THREE.ShaderMaterial({
    uniforms: {
      weights: { value: new THREE.CanvasTexture(weights) },
      grass: { value: mapOf("grass") },
      trail: { value: mapOf("trail") },
      snow: { value: new THREE.Color(0xf0f3f7) },
    },
    vertexShader: `varying vec2 at;
      void main() {
        at = (modelMatrix * vec4(position, 1.0)).xz;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `uniform sampler2D weights, grass, trail; uniform vec3 snow; varying vec2 at;
      void main() {
        vec3 share = textureLod(weights, (at + 0.5) / ${METRES + 1}.0, 0.0).rgb;
        mat3 colors = mat3(texture(grass, at / 3.0).rgb, texture(trail, at / 3.0).rgb, snow);
        gl_FragColor = linearToOutputTexel(vec4(colors * share, 1.0));
      }`,
  });
  const camera = new THREE.OrthographicCamera(0, METRES, 0, -METRES, -10, 10);
  camera.rotateX(-Math.PI / 2);
  renderer.setSize(PIXELS, PIXELS);

  const squares = (materialFor) => {
    meshes.forEach((mesh) => (mesh.material = materialFor(mesh.material)));
    renderer.render(level, camera);
    const pen = new OffscreenCanvas(PIXELS, PIXELS).getContext("2d");
    pen.drawImage(renderer.domElement, 0, 0);
    const means = new Array(3 * (PIXELS / SQUARE) ** 2).fill(0);
    pen.getImageData(0, 0, PIXELS, PIXELS).data.forEach((value, at) => {
      const [x, y] = [(at >> 2) % PIXELS, (at >> 2) / PIXELS].map((c) => Math.floor(c / SQUARE));
      if (at % 4 < 3) means[3 * (y * (PIXELS / SQUARE) + x) + (at % 4)] += value / SQUARE ** 2;
    });
    return means;
  };
  const plain = squares(({ map, color, vertexColors }) => {
    return new THREE.MeshBasicMaterial({ map, color, vertexColors });
  });
  const mixed = squares(() => shaded);
  const differences = plain.map((value, at) => Math.abs(value - mixed[at])).sort((a, b) => b - a);
  return {
    worst: differences[0],
    hundredth: differences[Math.floor(differences.length / 100)],
    lightest: Math.max(...mixed),
  };
}

/**
 * @param {(name: string, test: (context: import("node:test").TestContext) => Promise<void>) => void} it
 * @param {import("playwright-core").Browser} browser
 */
export function viewTests(it, browser) {
  for (const [level, views] of Object.entries(VIEWS)) {
    it(`three.js shows the ${level} in detail at a player's height`, async (context) => {
      const bake = await openBake(browser, `examples/${level}.level.yaml`, ["--only", "level"]);
      context.after(bake.close);
      await bake.page.evaluate(loadLevel);
      assert.deepEqual(await bake.page.evaluate(listUnfinished), []);
      for (const [name, view] of Object.entries(views)) {
        const { picture } = await bake.page.evaluate(drawView, view);
        const file = path.join(process.env.VIEWS ?? bake.folder, `${level}-${name}.png`);
        fs.writeFileSync(file, picture, "base64");
        const { detail, skyPixels } = await bake.page.evaluate(measureUnderfoot);
        context.diagnostic(`${name}: neighbouring pixels differ by ${detail.toFixed(2)}`);
        assert.ok(detail > 0.7 && skyPixels === 0, `${name}: ${detail}, ${skyPixels}`);
      }
      const { far, near } = await bake.page.evaluate(countFromAfar);
      context.diagnostic(`${far} of ${near} triangles from afar`);
      assert.ok(far < 0.75 * near);
    });
  }

  it("plain glTF is close to a shader where materials meet", async (context) => {
    const write = (folder) => {
      fs.writeFileSync(path.join(folder, "a.level.yaml"), BORDERS);
      return path.join(folder, "a.level.yaml");
    };
    const bake = await openBake(browser, write, ["--only", "level,materials", "--no-lods"]);
    context.after(bake.close);
    await bake.page.evaluate(loadLevel);
    const { worst, hundredth, lightest } = await bake.page.evaluate(compareWithShader);
    context.diagnostic(`off by ${worst.toFixed(1)} at worst, and 1% by ${hundredth.toFixed(1)}`);
    assert.ok(lightest > 235 && worst < 24 && hundredth < 12);
  });
}
