// Selecting by a click, and what can be done with several items.

import assert from "node:assert/strict";
import {
  assertNear,
  drawer,
  giveName,
  instances,
  LEVEL,
  level,
  press,
  room,
} from "./level-fixture.js";
import { inspector, openFromAbove, pull, select } from "./level-view.js";

const title = (studio) => inspector(studio).locator("h2").first().textContent();
const rowNames = (studio) => studio.page.locator(".list .name span").allTextContents();

export function selectingTests(scenario) {
  const mixed = level({
    terrain: {
      edits: [{ raise: { id: "bank", by: 0.1, path: [[20, 20]], brush: { radius: 4 } } }],
    },
    floors: [
      { id: "low", at: [-28, -28], edits: room([0, 0], [3, 3]) },
      { id: "high", at: [-28, -28], y: 3, edits: room([10, 0], [13, 3]) },
    ],
    connectors: [
      {
        id: "steps",
        from: { layer: "low", cell: [3, 1] },
        to: { layer: "high", cell: [10, 1] },
        width: 2,
      },
    ],
    objects: [
      {
        id: "stones",
        model: "rock",
        scale: 3,
        along: {
          path: [
            [10, -20],
            [26, -20],
          ],
          every: 2,
        },
      },
    ],
    scatter: [
      {
        id: "oaks",
        model: "oak",
        collider: "box",
        density: 0.01,
        min_distance: 8,
        area: { bounds: [-28, 0, 0, 28] },
      },
    ],
  });
  scenario("a click selects anything, down to one tree", mixed, async (studio) => {
    await openFromAbove(studio, LEVEL);
    const [draw, trees] = [await drawer(studio), await instances(studio)];
    for (const [id, point] of Object.entries({
      bank: [21, 0, 21],
      steps: [-21, 1.5, -26.5],
      stones: [18, 0.5, -20],
    })) {
      await draw("Select", [point]);
      assert.deepEqual(await studio.page.locator(".selected .name span").allTextContents(), [id]);
    }
    const clickTree = ([x, z]) => draw("Select", [[x, 3, z]]);
    await clickTree(trees[0]);
    await studio.press("Delete");
    await clickTree(trees[1]);
    await press(studio, "Make it an object");
    assert.deepEqual(await instances(studio), trees.slice(2));
    const made = (await studio.document(LEVEL)).objects[1];
    assertNear(made.at, trees[1], 0.01);
    assert.deepEqual([made.model, made.collider], ["oak", "box"]);
  });

  const hamlet = level({
    terrain: {
      materials: ["turf", "clay"],
      edits: [
        {
          road: {
            id: "lane",
            path: [
              [-20, 10],
              [-4, 10],
            ],
            width: 2,
            material: "clay",
          },
        },
        { circle: { id: "mound", at: [20, -20], radius: 3, height: 1 } },
      ],
    },
    solids: [{ box: { id: "shed", at: [-10, -10], size: [4, 3, 4], material: "sand" } }],
    objects: [{ id: "fence", model: "fence", along: { shape: "lane", offset: 2 } }],
  });
  const selectAll = async (studio, [first, ...rest]) => {
    await select(studio, first);
    for (const name of rest) await studio.button(name).click({ modifiers: ["Shift"] });
    await studio.settled();
  };
  scenario("several items move, line up, copy and group", hamlet, async (studio) => {
    await openFromAbove(studio, LEVEL);
    const draw = await drawer(studio);
    const places = async () => {
      const { terrain, solids } = await studio.document(LEVEL);
      return [terrain.edits[1].circle.at, solids[0].box.at];
    };
    await draw("Select", [[20, 1, -20]]);
    await draw("Select", [[-10, 3, -10]], { shift: true });
    assert.equal(await title(studio), "2 items");
    await pull(studio, "Move", 0, 1);
    const [mound, shed] = await places();
    assert.ok(shed[1] > -9);
    assertNear(mound, [shed[0] + 30, shed[1] - 10], 0.02);
    await press(studio, "Line up west to east");
    assert.deepEqual(await places(), [[mound[0], shed[1]], shed]);

    await selectAll(studio, ["lane", "fence"]);
    await studio.press("Control+c");
    await studio.page.mouse.move(...draw.pixelOf([0, 0, 24]));
    await studio.press("Control+v");
    const { terrain, objects } = await studio.document(LEVEL);
    const copy = terrain.edits[2].road;
    assertNear(copy.at, [12, 14]);
    assert.deepEqual([copy.id, objects[1].along.shape], ["lane_2", "lane_2"]);

    await selectAll(studio, ["lane", "mound"]);
    await studio.press("Control+g");
    await studio.press("Control+d");
    const terrainRows = async () => (await rowNames(studio)).slice(0, -3);
    assert.deepEqual(await terrainRows(), [
      "Group",
      "lane",
      "mound",
      "lane_2",
      "Group 2",
      "lane_3",
      "mound_2",
    ]);
    await press(studio, "Ungroup");
    await studio.button("mound_2").focus();
    await studio.press("Alt+ArrowUp");
    assert.deepEqual((await terrainRows()).slice(3), ["lane_2", "mound_2", "lane_3"]);
    await studio.control("Search").fill("road 2");
    assert.deepEqual(await rowNames(studio), ["lane_2"]);
    assert.equal((await studio.state(LEVEL)).problem, null);
  });

  scenario("a selection becomes a prefab that bakes the same", hamlet, async (studio) => {
    const baked = (folder) => {
      studio.hforge("bake", LEVEL, "--only", "height,report", "-o", folder);
      const { triangles, objects } = JSON.parse(studio.read(`${folder}/report.json`));
      return [studio.read(`${folder}/height.exr`, "base64"), triangles, objects];
    };
    const before = baked("before");
    await studio.open(LEVEL);
    // The fence stays behind, and follows its lane into the prefab. The second time, the file is there.
    for (const isFirst of [true, false]) {
      await selectAll(studio, ["lane", "shed"]);
      await press(studio, "Make a prefab");
      await giveName(studio, "yard");
      if (isFirst) await studio.press("Control+z");
    }
    await studio.save();
    assert.deepEqual(await rowNames(studio), ["mound", "fence", "yard"]);
    assert.deepEqual(baked("after"), before);
    studio.hforge("bake", "yard.level.yaml", "--only", "report", "-o", "alone");
  });
}
