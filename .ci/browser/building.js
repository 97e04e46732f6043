// Everything in a level file can be made with a tool, a menu or a form.

import assert from "node:assert/strict";
import fs from "node:fs";
import { assertNear, drawer, giveName, LEVEL, level, middleOf } from "./level-fixture.js";
import { pickOption, press, room, tools } from "./level-fixture.js";
import { choose, inspector, openFromAbove, pull, select, stroke, view } from "./level-view.js";

const PEAK = fs.readFileSync("examples/tools/peak.png");
const handle = (studio, name) => studio.button(name, studio.page.locator(".overlay"));
const summary = (studio, text) =>
  inspector(studio).locator("summary").getByText(text, { exact: true });

/** Drops files on the view, as a file manager would. */
async function drop(studio, files, [clientX, clientY]) {
  const arrays = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
  const dataTransfer = await studio.page.evaluateHandle((all) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of all) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, arrays);
  await view(studio).dispatchEvent("drop", { dataTransfer, clientX, clientY });
  await studio.settled();
}

export function buildingTests(scenario) {
  const floors = [
    { id: "low", at: [10, 10], edits: room([0, 0], [3, 3]) },
    { id: "high", at: [10, 10], y: 3, edits: room([6, 0], [8, 3]) },
  ];
  const stocked = {
    ...level({ floors, terrain: { bounds: [-16, -16, 32, 32] } }),
    "peak.png": PEAK,
    "shed.level.yaml": "objects: [{at: [0, 0]}]",
  };
  scenario("every kind in the menu starts valid, and has one name", stocked, async (studio) => {
    await studio.open(LEVEL);
    const options = await studio
      .control("Add")
      .locator("optgroup option")
      .evaluateAll((all) => all.map((one) => [one.value, one.text]));
    assert.ok(options.length > 45);
    const faults = [];
    for (const [value, name] of options) {
      await pickOption(studio, "Add", value);
      const { problem, steps } = await studio.state(LEVEL);
      const shown = [inspector(studio).locator("h2"), studio.page.locator(".selected .name span")];
      const names = steps[0]
        ? await Promise.all(shown.map((one) => one.first().textContent()))
        : [];
      if (problem || !steps[0] || names.some((one) => one.replace(/ \d+$/, "") !== name)) {
        faults.push([
          value,
          names,
          problem ?? (await studio.page.getByRole("alert").allTextContents()),
        ]);
      }
      await studio.press("Control+z");
    }
    assert.deepEqual(faults, []);
  });

  scenario("solids are drawn, snapped, resized and carved", level(), async (studio) => {
    await openFromAbove(studio, LEVEL);
    const draw = await drawer(studio);
    const solids = async () => (await studio.document(LEVEL)).solids;
    await pickOption(studio, "Snap", "1");
    await choose(studio, "Box");
    await pickOption(studio, "Material", "clay", tools(studio));
    await draw("Box", [
      [-10.2, 0, -4.1],
      [-1.8, 0, 2.2],
    ]);
    await draw(
      "Cylinder",
      [
        [-6, 0, -1],
        [-4, 0, -1],
      ],
      { shift: true },
    );
    const [{ box }, { cylinder }] = await solids();
    assert.deepEqual([box.at, box.size, box.material], [[-6, -1], [8, 3, 6], "clay"]);
    assert.deepEqual([cylinder.radius, cylinder.mode], [2, "carve"]);

    await select(studio, "Box");
    await stroke(studio, [await middleOf(handle(studio, "Resize")), draw.pixelOf([0.3, 0, 3.8])]);
    await pull(studio, "Top", 0, -1);
    await pull(studio, "Turn", 2, 0);
    const [{ box: changed }] = await solids();
    assert.deepEqual([changed.size[0], changed.size[2]], [12, 10]);
    assert.ok(changed.size[1] > 3 && Number.isInteger(changed.size[1]), `${changed.size}`);
    assert.ok(changed.angle < 0 && changed.angle % 15 === 0, `${changed.angle}`);
    assert.equal((await studio.state(LEVEL)).problem, null);
  });

  const lane = {
    id: "lane",
    width: 2,
    path: [
      [-20, 20],
      [20, 20],
    ],
    heights: [0, 2],
  };
  scenario(
    "routes and caves have points to add, move and delete",
    level({ terrain: { edits: [{ road: lane }] } }),
    async (studio) => {
      await openFromAbove(studio, LEVEL);
      const draw = await drawer(studio);
      const road = async () => (await studio.document(LEVEL)).terrain.edits[0].road;
      await select(studio, "lane");
      await stroke(studio, [await middleOf(handle(studio, "Add point")), draw.pixelOf([0, 0, 10])]);
      const bent = await road();
      assertNear(bent.path[1], [0, 10], 1);
      assert.deepEqual([bent.path.length, bent.heights], [3, [0, 1, 2]]);
      await handle(studio, "Point").first().click({ button: "right" });
      assert.deepEqual([(await road()).path, (await road()).heights], [bent.path.slice(1), [1, 2]]);

      await press(studio, "Row along it");
      assert.equal((await studio.document(LEVEL)).objects[0].along.shape, "lane");

      await draw(
        "Cave",
        [-20, -10, 0].map((x) => [x, 0, -15]),
      );
      await choose(studio, "Select");
      await studio.settled();
      const [x, y] = await middleOf(handle(studio, "Point").last());
      await stroke(
        studio,
        [
          [x, y],
          [x, y + 30],
        ],
        { shift: true },
      );
      const [{ cave }] = (await studio.document(LEVEL)).solids;
      assertNear([cave.path.at(-1)[0], cave.path.at(-1)[2]], [20, 0]);
      assert.ok(cave.path.at(-1)[1] < -1 && cave.path[0][1] === 0, JSON.stringify(cave.path));
    },
  );

  const plain = level({
    objects: [{ id: "chest", at: [0, 0] }],
    terrain: { edits: [{ noise: { id: "bumps" } }] },
  });
  scenario(
    "props, areas, colours and the level's own keys have controls",
    plain,
    async (studio) => {
      await studio.open(LEVEL);
      await select(studio, "chest");
      for (const name of ["team", "gold"]) {
        await press(studio, "Add to Props");
        await giveName(studio, name);
      }
      assert.equal(await studio.focused(), "gold");
      await studio.enter("team", "007");
      await pickOption(studio, "Kind of gold", "Number");
      await studio.enter("gold", 12.5);
      await press(studio, "Y from the ground");
      await studio.enter("Ground", 2);
      const [chest] = (await studio.document(LEVEL)).objects;
      assert.deepEqual([chest.props, chest.y], [{ team: "007", gold: 12.5 }, { ground: 2 }]);

      await select(studio, "bumps");
      await summary(studio, "More").click();
      await pickOption(studio, "Area", "polygon");
      await press(studio, "Add to Polygon");
      // What has been typed is not lost to a change of the whole list.
      await studio.type("Polygon 2 1", 9);
      await press(studio, "Remove Polygon 5");
      const { polygon } = (await studio.document(LEVEL)).terrain.edits[0].noise.area;
      assert.deepEqual([polygon.length, polygon[1][0]], [4, 9]);

      await press(studio, "Level");
      await press(studio, "Add to Materials");
      await giveName(studio, "slate");
      await studio.control("Color", studio.place("materials.slate")).fill("#336699");
      await press(studio, "Remove sand");
      await studio.control("Navigation").check();
      await pickOption(studio, "Start", "chest");
      const { materials, navigation } = await studio.document(LEVEL);
      assert.deepEqual([materials.slate, materials.sand], [{ color: "336699" }, undefined]);
      assert.deepEqual(navigation, { start: "chest" });
    },
  );

  scenario("a dropped heightmap in metres is fitted to the terrain", level(), async (studio) => {
    await openFromAbove(studio, LEVEL);
    const header = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n";
    await drop(studio, { "alp.asc": `${header}1500 2400\n1500 2400\n` }, [400, 300]);
    await studio.page.locator(".inspector h2", { hasText: "Heightmap" }).waitFor();
    await studio.save();
    const edges = ["--at=-32,0", "--at=32,0"];
    const { samples } = JSON.parse(studio.hforge("info", LEVEL, "--json", ...edges));
    assertNear(samples, [0, 11], 0.5);
  });

  scenario("dropped files join the level, and have pictures", level(), async (studio) => {
    studio.hforge("kit", "greybox", "-o", ".kit");
    const piece = fs
      .readdirSync(`${studio.folder}/.kit`)
      .find((name) => /^wall[^.]*\.glb$/.test(name));
    await openFromAbove(studio, LEVEL);
    const { pixelOf } = await drawer(studio);
    const there = pixelOf([10, 0, -10]);
    await drop(studio, { "gate.glb": studio.read(`.kit/${piece}`, null) }, there);
    await drop(studio, { "hall.txt": "###\n###\n" }, pixelOf([-20, 0, 20]));
    studio.write("peak.png", "another file");
    for (const use of ["Heightmap", "Material"]) {
      await drop(studio, { "peak.png": PEAK }, there);
      await studio.button(use).click();
      await studio.page
        .locator(".inspector h2", { hasText: use === "Material" ? "Level" : use })
        .waitFor();
    }
    await drop(studio, { "run.sh": "" }, there);
    await studio.notice("no use for this kind of file");

    const { objects, floors, terrain, materials } = await studio.document(LEVEL);
    assertNear(objects[0].at, [10, -10]);
    const named = [objects[0].model, floors[0].edits[0].plan.file, terrain.edits[0].heightmap.file];
    assert.deepEqual(
      [named, materials.peak_2],
      [["gate.glb", "hall.txt", "peak_2.png"], { texture: "peak_2.png" }],
    );
    assert.deepEqual(
      [studio.read("peak.png"), (await studio.state(LEVEL)).problem],
      ["another file", null],
    );

    // The peak is in the middle of the terrain, at a height that suits its size.
    await studio.save();
    const places = ["0,0", "-30,-30", "30,30"].map((place) => `--at=${place}`);
    const [top, ...corners] = JSON.parse(studio.hforge("info", LEVEL, "--json", ...places)).samples;
    assert.ok(top > 5 && top <= 11 && corners.every((low) => low < 3), `${top}, and ${corners}`);

    await select(studio, "Object");
    await press(studio, "Pictures for Model", inspector(studio));
    await studio.button("gate.glb").locator("canvas").waitFor();
    const pictures = await studio.page
      .locator("dialog canvas")
      .evaluateAll((all) => all.map((one) => one.toDataURL()));
    assert.equal(new Set(pictures).size, 7);
    await studio.button("rock").click();
    await studio.shows("Model", "rock", inspector(studio));
  });
}
