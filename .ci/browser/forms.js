// Controls show the one document, and change one key of it.

import assert from "node:assert/strict";
import { choose, inspector, openFromAbove, pull, select, use, view } from "./level-view.js";

const RECIPE = "a.forge.yaml";
const STACK = `size: 16
layer_stack:
  - {id: slabs, type: voronoi_cells}
  - {id: grit, type: speckle}
  - {id: moss, type: speckle} # on top
`;

const LEVEL = "a.level.yaml";
const FARM = `materials:
  turf: {color: 6c9448}
terrain:
  bounds: [-32, -32, 32, 32]
  materials: [turf]
  edits:
    - circle: {id: hill, at: [10, 20], radius: 5, height: 6, skirt: 6}
floors:
  - id: yard
    edits:
      - rect: {id: hall, from: [-20, -20], to: [-16, -16]}
      - rect: {id: porch, from: [-15, -20], to: [-14, -19]}
scatter:
  - {id: rocks, model: rock, density: 0.001, slope: [0, 30]}
`;
const HOUSE = 'buildings:\n  - {id: mill, style: greybox, plan: "###\\n###"}\n';

const alerts = (studio) => studio.page.getByRole("alert").count();

export function formTests(scenario) {
  scenario("a layer keeps its keys when others move or go", { [RECIPE]: STACK }, async (studio) => {
    await studio.open(RECIPE);
    const row = (index) => studio.place(`layer_stack[${index}]`);
    await studio.enter("Opacity", 0.4);
    await row(0).dragTo(row(1), { targetPosition: { x: 80, y: 3 } });
    await studio.button("moss").click();
    await studio.type("Count", 7);
    await studio.button("Delete", row(0)).click();
    await studio.save();
    const { layer_stack } = await studio.document(RECIPE);
    assert.deepEqual(
      layer_stack.map(({ id, opacity }) => [id, opacity]),
      [
        ["slabs", 1],
        ["moss", 0.4],
      ],
    );
    await studio.shows("Opacity", 0.4);
    await studio.shows("Count", 7);

    await studio.type("Count", 12);
    await studio.press("Control+z");
    await studio.shows("Count", 7);
    await studio.press("Control+Shift+z");
    await studio.shows("Count", 12);
  });

  scenario(
    "a wrong value stays in its box, and out of the file",
    { [RECIPE]: STACK },
    async (studio) => {
      const { page } = studio;
      await studio.open(RECIPE);
      await studio.enter("Light", 2);
      for (const [text, why] of [
        ["5", "from 8 to 4096, got 5"],
        ["16.5", "expected a whole number"],
        ["lots", "expected a number"],
      ]) {
        await studio.type("Size", text, studio.place("size"));
        await studio.press("Control+s");
        await studio.place("size").getByText(why).waitFor();
        await studio.notice("Not saved, since Size has an error");
        assert.equal(await alerts(studio), 1);
        assert.equal(studio.read(RECIPE), STACK);
        assert.equal((await studio.document(RECIPE)).size, 16);
      }
      await studio.press("Escape");
      await studio.shows("Size", 16, studio.place("size"));
      await studio.save();

      // Its control goes before the answer comes.
      await studio.type("Opacity", 3);
      await studio.button("slabs").click();
      await studio.notice("Opacity was not changed");
      await studio.shows("Opacity", 1);

      // A choice may leave the recipe unfinished, but that is not saved unawares.
      await studio.control("Mode").selectOption("motif");
      await studio.press("Control+s");
      await page.locator("dialog").getByText("motif.brush.decal").waitFor();
      await studio.button("Save anyway").click();
      await studio.button("Has errors").waitFor();
    },
  );

  const styled = {
    [RECIPE]: `size: 16 # small
palette: {colors: [000080, ffffff]} # night
layer_stack:
  - {id: moss, type: speckle, opacity: 0.50} # on top
`,
    [LEVEL]: `floors:
  - {id: yard, edits: [{rect: {from: [0, 0], to: [3, 3]}}]} # paved
objects:
  # Red starts here.
  - {at: [1.50, 2], id: spawn, layer: yard, props: {team: red, code: "007", mass: 2.0}}
`,
  };
  scenario("a save changes the text of the changed keys alone", styled, async (studio) => {
    await studio.open(RECIPE);
    await studio.enter("Opacity", "");
    await studio.enter("Count", 7);
    await studio.control("Stop colour", studio.place("palette")).fill("#aa0000");
    await studio.save();
    const recipe = styled[RECIPE].replace("opacity: 0.50", "params: {count: 7}");
    assert.equal(studio.read(RECIPE), recipe.replace("000080", "aa0000"));

    await studio.open(LEVEL);
    await select(studio, "spawn");
    await studio.enter("At 2", 3);
    await select(studio, "yard");
    await studio.enter("Id", "court");
    await studio.restart();
    await studio.save();
    assert.equal(studio.read(LEVEL), styled[LEVEL].replace("2]", "3]").replaceAll("yard", "court"));
  });

  scenario("a slider's drag is one step", { [RECIPE]: STACK }, async (studio) => {
    const { page } = studio;
    await studio.open(RECIPE);
    const slider = studio.control("Opacity slider");
    const across = (...shares) => shares.map((share) => [share, 0.5]);
    await studio.control("Opacity").focus();
    await studio.drag(slider, across(0.95, 0.7, 0.5), 3);
    await studio.shows("Opacity", 0.5);
    assert.deepEqual((await studio.state(RECIPE)).steps, [1, 0]);

    // An undo in the midst of a drag takes back that drag, and nothing else.
    const { x, y, width } = await slider.boundingBox();
    await page.mouse.move(x + width / 2, y + 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 4, y + 2);
    await studio.settled();
    await studio.press("Control+z");
    await page.mouse.move(x + width / 8, y + 2);
    await page.mouse.up();
    await studio.shows("Opacity", 0.5);
    await studio.press("Control+z");
    await studio.shows("Opacity", 1);
    await studio.button("Saved").waitFor();
  });

  scenario("a level's controls follow undo", { [LEVEL]: FARM }, async (studio) => {
    const { page } = studio;
    await openFromAbove(studio, LEVEL);
    await studio.place("floors[0].edits[1].rect").hover();
    await studio.button("Delete", studio.place("floors[0].edits[1].rect")).click();
    await select(studio, "yard");
    await studio.press("Control+z");
    await studio.enter("Wall height", 2);
    const [yard] = (await studio.document(LEVEL)).floors;
    assert.deepEqual([yard.wall_height, yard.edits.length], [2, 2]);

    await studio.button("Size and sea").click();
    await studio.type("Sea level", 0);
    await studio.press("Enter");
    assert.equal((await studio.document(LEVEL)).terrain.sea_level, 0);
    await studio.press("Control+z");
    await studio.shows("Sea level", "");
    await studio.enter("Base", 1);
    const { base, sea_level } = (await studio.document(LEVEL)).terrain;
    assert.deepEqual([base, sea_level], [1, undefined]);

    const steps = async () => (await studio.state(LEVEL)).steps[0];
    const before = await steps();
    await choose(studio, "Raise");
    const { x, y, width, height } = await view(studio).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 40, y + height / 2);
    await studio.settled();
    await studio.press("Control+z");
    await page.mouse.move(x + width / 2 + 80, y + height / 2);
    await page.mouse.up();
    const { terrain } = await studio.document(LEVEL);
    assert.deepEqual([await steps(), terrain.edits.length, terrain.base], [before, 1, 1]);
  });

  scenario("what is typed counts without Enter", { [LEVEL]: FARM }, async (studio) => {
    await openFromAbove(studio, LEVEL);
    const edits = async () => (await studio.document(LEVEL)).terrain.edits;
    await select(studio, "hill");
    await studio.type("Height", 9);
    await pull(studio, "Move", -3, 0);
    const [{ circle }] = await edits();
    assert.ok(circle.height === 9 && circle.at[0] < 8, JSON.stringify(circle));

    await choose(studio, "Raise");
    const tools = studio.page.locator(".panel").first();
    await studio.type("Radius", 3, tools);
    await studio.drag(view(studio), [[0.5, 0.5]]);
    await studio.type("By", "", tools);
    await studio.type("Radius", "", tools);
    await studio.drag(view(studio), [[0.5, 0.4]]);
    const strokes = (await edits()).slice(1).map(({ raise }) => [raise.by, raise.brush.radius]);
    assert.deepEqual(strokes, [
      [0.4, 3],
      [0.4, 8],
    ]);

    await studio.type("Radius", -1, tools);
    await studio.drag(view(studio), [[0.5, 0.5]]);
    await studio.place("tool.brush.radius").getByRole("alert").waitFor();
    assert.equal((await edits()).length, 3);
  });

  scenario("Bake has what is typed, or says why not", { [LEVEL]: HOUSE }, async (studio) => {
    await studio.open(LEVEL);
    await select(studio, "mill");
    await studio.type("Storeys", 2.5);
    await studio.button("Bake").click();
    await studio.place("buildings[0].storeys").getByText("whole number").waitFor();
    await studio.notice("Not saved");
    assert.ok(!studio.exists("baked"));

    await studio.type("Storeys", 4);
    await studio.button("Bake").click();
    await studio.button("Any engine").click();
    await studio.page.locator("dialog").getByText("Wrote").waitFor({ timeout: 120_000 });
    assert.match(studio.read(LEVEL), /storeys: 4/);
    studio.hforge("bake", LEVEL, "--only", "level", "-o", "by-command");
    assert.ok(
      studio.read("baked/a/level.glb", "hex") === studio.read("by-command/level.glb", "hex"),
    );
  });

  scenario("the boxes of a point or a range are one value", { [LEVEL]: FARM }, async (studio) => {
    await studio.open(LEVEL);
    await select(studio, "hill");
    await studio.enter("At 1", "");
    await studio.enter("At 1", 12);
    await studio.button("Size and sea").click();
    await studio.enter("Bounds 1", "");
    await studio.place("terrain.bounds").getByText("needs 4 numbers").waitFor();
    await studio.enter("Bounds 1", -30);
    await select(studio, "rocks");
    // On the way to [40, 60], it runs backwards.
    await studio.enter("Slope 1", 40);
    await studio.place("scatter[0].slope").getByRole("alert").waitFor();
    await studio.enter("Slope 2", 60);
    await studio.save();
    const { terrain, scatter } = await studio.document(LEVEL);
    assert.deepEqual(
      [terrain.edits[0].circle.at, terrain.bounds, scatter[0].slope],
      [
        [12, 20],
        [-30, -32, 32, 32],
        [40, 60],
      ],
    );
    await studio.type("Slope 1", "");
    await studio.enter("Slope 2", "");
    await studio.save();
    assert.doesNotMatch(studio.read(LEVEL), /slope/);
  });

  scenario("keys go where the user expects", { [LEVEL]: FARM }, async (studio) => {
    const { page } = studio;
    await studio.open(LEVEL);
    await select(studio, "hill");
    await studio.type("Id", "knolls");
    await studio.press("Enter");
    await studio.press("Backspace");
    await studio.press("Tab");
    assert.equal(await studio.focused(), "Material");
    const hill = async () => (await studio.document(LEVEL)).terrain.edits[0].circle;
    assert.equal((await hill()).id, "knoll");

    // The list has rock and road.
    await studio.press("r");
    await studio.press("Delete");
    await page.getByRole("button", { name: "Raise", pressed: true }).waitFor();
    assert.equal((await hill()).material, undefined);

    await studio.type("At 1", 4, inspector(studio));
    await studio.press("Tab");
    assert.equal(await studio.focused(), "At 2");
    await page.keyboard.type("5");
    await studio.press("Enter");
    await studio.press("ArrowUp");
    assert.deepEqual((await hill()).at, [4, 6]);

    await use(studio, "Select", [[0.02, 0.1]]);
    await select(studio, "knoll");
    await studio.press("Delete");
    assert.equal((await studio.document(LEVEL)).terrain.edits, undefined);
  });
}
