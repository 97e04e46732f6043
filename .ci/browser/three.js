// three.js reads the baked village, as glTF with instancing and as OBJ, and finds it as the report says.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { openBake } from "./eye.js";

const FLAGS = ["--only", "level,obj,report", "--instancing", "--max-error", "0.05"];

/** Runs in the page. */
async function readVillage() {
  const THREE = await import("three");
  const loader = async (name) =>
    new (await import(`/three/examples/jsm/loaders/${name}.js`))[name]();
  const { scene } = await (await loader("GLTFLoader")).loadAsync("/level.glb");
  const materials = await (await loader("MTLLoader")).loadAsync("/level.mtl");
  const obj = await (await loader("OBJLoader")).setMaterials(materials).loadAsync("/level.obj");

  const describe = (root) => {
    root.updateMatrixWorld();
    let [triangles, instances] = [0, 0];
    root.traverse(({ geometry, isInstancedMesh, count }) => {
      const corners = geometry ? (geometry.index ?? geometry.attributes.position).count : 0;
      triangles += (corners / 3) * (isInstancedMesh ? count : 1);
      instances += isInstancedMesh ? count : 0;
    });
    const under = (x, z) => {
      const ray = new THREE.Raycaster(new THREE.Vector3(x, 99, z), new THREE.Vector3(0, -1, 0));
      return ray.intersectObject(root)[0].point.y.toFixed(2);
    };
    return {
      triangles,
      instances,
      heights: [under(6.1, 7.1), under(-26.2, -38.3), under(5.5, -6.1)],
    };
  };

  const renderer = new THREE.WebGLRenderer({ antialias: true });
  const camera = new THREE.PerspectiveCamera(40, 1.6, 1, 500);
  const sun = new THREE.DirectionalLight(0xffffff, 2.2);
  renderer.setSize(960, 600);
  camera.position.set(45, 42, 105);
  camera.lookAt(0, 0, 15);
  sun.position.set(-1, 2, 1.5);
  const stage = new THREE.Scene().add(scene, sun, new THREE.AmbientLight(0xffffff, 1));
  renderer.render(stage, camera);
  const picture = renderer.domElement.toDataURL().split(",")[1];
  return {
    glb: describe(scene),
    obj: describe(obj),
    drawn: renderer.info.render.triangles,
    picture,
  };
}

/** With THREE_PICTURE set to a path, it also saves what three.js draws. */
export async function readWithThree(browser, context) {
  const { folder, page, close } = await openBake(browser, "examples/village.level.yaml", FLAGS);
  context.after(close);

  const { glb, obj, drawn, picture } = await page.evaluate(readVillage);
  if (process.env.THREE_PICTURE) fs.writeFileSync(process.env.THREE_PICTURE, picture, "base64");
  const report = JSON.parse(fs.readFileSync(path.join(folder, "report.json")));
  assert.deepEqual({ ...obj, instances: glb.instances }, glb);
  assert.ok(
    glb.instances >= report.instances &&
      glb.triangles > report.triangles &&
      drawn > glb.triangles / 2,
  );
  // The plaza, and the terrace on the inn's upper floor.
  assert.deepEqual([glb.heights[0], glb.heights[2]], ["1.00", "4.10"]);
}
