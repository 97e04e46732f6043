// Each level tool gives the result that it shows.

import assert from "node:assert/strict";
import { assertNear, drawer, instances, LEVEL, level, room, tools, TURF } from "./level-fixture.js";
import { choose, inspector, openFromAbove, picture, projection } from "./level-view.js";
import { select, stroke, use, view } from "./level-view.js";

export function toolTests(scenario) {
  scenario(
    "Scatter keeps its distance between strokes, and Shift clears",
    level(),
    async (studio) => {
      await openFromAbove(studio, LEVEL);
      const draw = await drawer(studio);
      const across = (z) => [-20, 20].map((x) => [x, 0, z]);
      await choose(studio, "Scatter");
      await studio.enter("Min distance", 3, tools(studio));
      for (const z of [0, 2]) await draw("Scatter", across(z));
      await studio.control("Model", tools(studio)).selectOption("rock");
      await draw("Scatter", across(4));
      const planted = await instances(studio);
      const gaps = planted.flatMap((a, at) =>
        planted.slice(at + 1).map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])),
      );
      assert.ok(planted.length > 20 && Math.min(...gaps) >= 2.999, `${Math.min(...gaps)} m apart`);

      await draw("Scatter", [[0, 0, 0]], { shift: true });
      const left = await instances(studio);
      assert.ok(left.length < planted.length && left.every((at) => Math.hypot(...at) > 7.7));
    },
  );

  const painted = { materials: ["turf", "clay"], edits: [{ paint: { material: "clay" } }] };
  scenario(
    "Shift with Paint takes off whatever is there",
    level({ terrain: painted }),
    async (studio) => {
      await openFromAbove(studio, LEVEL);
      const draw = await drawer(studio);
      await choose(studio, "Paint");
      await studio.control("Material", studio.place("tool.material")).selectOption("sand");
      await draw("Paint", [[0, 0, 0]], { shift: true });
      const { materials, edits } = (await studio.document(LEVEL)).terrain;
      assert.deepEqual([materials, edits[1].paint.material], [["turf", "clay"], "turf"]);
    },
  );

  const namesake = {
    ...level(),
    "turf.forge.yaml": "size: 8\npalette: {colors: [ff0000, ff0000]}",
  };
  scenario("a recipe is painted even if its name is taken", namesake, async (studio) => {
    await openFromAbove(studio, LEVEL);
    await choose(studio, "Paint");
    await studio.control("Material", studio.place("tool.material")).selectOption("turf.forge.yaml");
    for (const down of [0.4, 0.6]) await studio.drag(view(studio), [[0.5, down]]);
    const { materials, terrain } = await studio.document(LEVEL);
    assert.deepEqual(materials, { ...TURF, turf_2: { texture: "turf.forge.yaml" } });
    assert.deepEqual(terrain.materials, ["turf", "turf_2"]);
    assert.deepEqual(
      terrain.edits.map(({ paint }) => paint.material),
      ["turf_2", "turf_2"],
    );
  });

  scenario(
    "a drag points at the ground as it was",
    level({ terrain: { base: 20 } }),
    async (studio) => {
      await studio.open(LEVEL);
      const draw = await drawer(studio);
      const last = async (kind) => (await studio.document(LEVEL)).terrain.edits.at(-1)[kind];
      const along = (xs, z) => xs.map((x) => [x, 20, z]);
      await draw("Hole", along([-20, -18, -16, -14], 20));
      (await last("hole")).path.forEach((at, step) => assertNear(at, [-20 + 2 * step, 20]));
      await draw("Hole", along([-16], 20), { shift: true });
      assertNear((await last("hole")).path[0], [-16, 20]);

      await draw("Hill", along([0, 4, 8, 12], -10));
      assertNear([(await last("circle")).radius], [6]);

      // Up to the horizon.
      const { x, y, width } = await view(studio).boundingBox();
      await studio.page.mouse.move(x + width / 2, y + 400);
      await studio.page.mouse.down({ button: "right" });
      await studio.page.mouse.move(x + width / 2, y + 300);
      await studio.page.mouse.up({ button: "right" });
      await use(
        studio,
        "Road",
        [0.6, 0.5, 0.4, 0.3, 0.25, 0.23, 0.22, 0.1].map((down) => [0.6, down]),
      );
      assert.ok((await last("road")).path.flat().every((metres) => Math.abs(metres) <= 32));
    },
  );

  const slope = {
    edits: [
      { ramp: { from: [-32, 32, 0], to: [32, 0, 0], width: 80 } },
      {
        road: {
          id: "lane",
          width: 1,
          path: [
            [-20, -20],
            [-20, 10],
          ],
        },
      },
    ],
  };
  scenario(
    "a route's point lands under the pointer on a slope",
    level({ terrain: slope }),
    async (studio) => {
      await studio.open(LEVEL);
      const pixelOf = await projection(studio);
      await select(studio, "lane");
      const { x, y, width, height } = await studio.button("Point").last().boundingBox();
      await stroke(studio, [
        [x + width / 2, y + height / 2],
        pixelOf([0, 16, 10]),
        pixelOf([20, 6, 10]),
      ]);
      assertNear((await studio.document(LEVEL)).terrain.edits[1].road.path[1], [20, 10], 1);
    },
  );

  const storeys = {
    floors: [
      { id: "hall", y: 1, at: [-10.5, -4], edits: room([0, 0], [15, 7]) },
      { id: "loft", y: 4, at: [-10.5, -4], edits: room([0, 0], [3, 7]) },
      { id: "far", y: 2, edits: room([20, 20], [24, 24]) },
    ],
    buildings: [{ id: "gone", enabled: false, at: [12, -24], style: "greybox", plan: "##\n" }],
  };
  scenario(
    "tools know the floors and the houses that they point at",
    level(storeys),
    async (studio) => {
      await studio.open(LEVEL);
      const draw = await drawer(studio);
      await draw("Object", [[3, 1.2, -1]]);
      await draw("Stairs", [
        [0, 1.2, 0.5],
        [-7, 4.2, 0.5],
      ]);
      await select(studio, "hall");
      await studio.enter("Id", "lobby", inspector(studio));
      await studio.button("Add a layer above").click();
      await studio.settled();
      await select(studio, "lobby");
      await studio.button("Add a cellar below").click();
      await studio.settled();
      await choose(studio, "House");
      await studio.control("Style", tools(studio)).selectOption("greybox");
      await draw("House", [[19, 0, -23]]);

      const { objects, connectors, floors, buildings } = await studio.document(LEVEL);
      assertNear(objects[0].at, [3, -1]);
      assert.equal(objects[0].layer, "lobby");
      assert.deepEqual(connectors[0].from, { layer: "lobby", cell: [10, 4] });
      assert.deepEqual(connectors[0].to, { layer: "loft", cell: [3, 4] });
      assert.deepEqual([floors[3].at, floors[3].y], [[-10.5, -4], 4]);
      assert.deepEqual([floors[4].at, floors[4].y, floors[4].ceiling], [[-10.5, -4], -2.7, true]);
      assert.deepEqual([buildings.length, buildings[0].plan], [2, "##\n"]);
      assert.equal((await studio.state(LEVEL)).problem, null);
    },
  );

  const range = { bounds: [0, 0, 96_000, 96_000], spacing: 1500, base: 1000 };
  scenario(
    "tools and the camera follow the level's scale",
    level({ terrain: range }),
    async (studio) => {
      await studio.open(LEVEL);
      await choose(studio, "Raise");
      const flat = await picture(studio);
      await studio.drag(
        view(studio),
        [
          [0.5, 0.5],
          [0.55, 0.5],
        ],
        4,
      );
      const [{ raise }] = (await studio.document(LEVEL)).terrain.edits;
      assert.deepEqual([raise.brush.radius, raise.by], [12_000, 600]);
      assert.ok((await picture(studio)) !== flat, "the stroke shows");

      const span = async () => {
        const pixelOf = await projection(studio);
        return pixelOf([50_000, 1000, 48_000])[0] - pixelOf([46_000, 1000, 48_000])[0];
      };
      const before = await span();
      await view(studio).hover();
      await studio.page.mouse.wheel(0, 50);
      await picture(studio);
      const ratio = (await span()) / before;
      assert.ok(ratio > 0.5 && ratio < 1, `a notch of the wheel zooms out by ${ratio}`);
    },
  );

  scenario("the Spacing slider and a level sea look right", level(), async (studio) => {
    await studio.open(LEVEL);
    await studio.button("Size and sea").click();
    const middle = () => picture(studio, 270);
    const dry = await middle();
    await studio.enter("Sea level", 0);
    assert.ok((await middle()) === dry, "a sea covers only lower ground");
    await studio.enter("Sea level", 0.2);
    assert.ok((await middle()) !== dry, "a shallow sea shows");

    await studio.control("Spacing slider").focus();
    for (const spacing of [2, 4, 8, 8]) {
      await studio.press("ArrowRight");
      assert.equal((await studio.document(LEVEL)).terrain.spacing, spacing);
    }
    assert.equal(await studio.page.getByRole("alert").count(), 0);
  });

  const idle = { edits: [{ circle: { id: "far", at: [90, 0], radius: 2, height: 1 } }] };
  scenario(
    "a warning shows beside its edit, until that is mended",
    level({ terrain: idle }),
    async (studio) => {
      await studio.open(LEVEL);
      const warning = studio.place("terrain.edits[0].circle").locator(".warning");
      await warning.getByText("changes nothing").waitFor();
      await select(studio, "far");
      await studio.enter("At 1", 0);
      await warning.waitFor({ state: "detached" });
    },
  );
}
