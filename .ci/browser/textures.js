import assert from "node:assert/strict";
import { colorsOf, hashOf, pixels } from "./pictures.js";

const SMALL = "preset: dirt\nsize: 48\nlayer_stack: []\n";

/** Saves, checks the preview against the command's picture, and gives their hash. */
async function matchesCommand(studio, recipe, what) {
  await studio.save();
  studio.hforge("tile", recipe, "--tiled", "-o", "out/tiled.png");
  const shown = await hashOf(studio, studio.control("Preview"));
  assert.equal(shown, await hashOf(studio, "out/tiled.png"), what);
  return shown;
}

async function addMotif(studio) {
  await studio.create("brush", "star", async () => {
    await studio.enter("Width", 12);
    await studio.enter("Height", 12);
  });
  await studio.control("Colour").fill("#ff00ff");
  await studio.control("Mirror in x").check();
  await studio.control("Mirror in y").check();
  await studio.drag(
    studio.control("Brush"),
    [
      [0.5 / 12, 0.5 / 12],
      [5.5 / 12, 5.5 / 12],
    ],
    2,
  );
}

export function textureTests(scenario) {
  scenario("a motif of 12 by 12 is drawn, saved and scattered", {}, async (studio) => {
    const painted = (bytes) =>
      colorsOf(bytes).flatMap((c, index) => (c === "ff00ffff" ? [index] : []));
    const cross = [...Array(144).keys()].filter((i) => i % 13 === 0 || (i % 11 === 0 && i > 0));
    await addMotif(studio);

    // From the rim on the left, which wraps round to column 11, in row 3.
    await studio.control("Wrap round").check();
    await studio.drag(studio.control("Brush"), [[2.5 / 18, 6.5 / 18]]);
    await studio.control("Wrap round").uncheck();
    const mirrored = [...cross, 36, 47, 96, 107].sort((a, b) => a - b);
    assert.deepEqual(painted(await pixels(studio, studio.control("Brush"))), mirrored);
    await studio.button("Eraser").click();
    await studio.drag(studio.control("Brush"), [[0.01, 0.01]]);
    assert.equal(painted(await pixels(studio, studio.control("Tiled preview"))).length, 16 * 24);
    for (const keys of ["z", "z", "z", "Shift+z"])
      await studio.page.keyboard.press(`Control+${keys}`);
    await studio.save();
    assert.deepEqual(painted(await pixels(studio, "brush_star.png")), cross);

    await studio.create("texture", "lawn");
    await studio.enter("Size", 64);
    await studio.enter("Light", 0);
    await studio.enter("Shadow", 0);
    await studio.control("Style").selectOption("pixel");
    await studio.control("Mode").selectOption("motif");
    await studio.place("motif.brush.decal").getByText("it names a PNG").waitFor();
    await studio.control("Decal").selectOption("brush_star.png");
    await matchesCommand(studio, "lawn.forge.yaml");
    assert.ok(painted(await pixels(studio, "out/tiled.png")).length > 16 * 3 * cross.length);
  });

  const two = {
    "first.forge.yaml": "size: 32\npalette: {colors: [000080, ffffff]}\n",
    "second.forge.yaml": SMALL,
  };
  scenario("a palette of four stops is saved, and used in a second recipe", two, async (studio) => {
    const { page } = studio;
    await studio.open("first.forge.yaml");
    const [ramp, stops] = [page.locator(".ramp"), page.locator(".stop")];
    for (const across of [0.3, 0.5, 0.7]) await studio.drag(ramp, [[across, 0.2]]);
    await studio.button("Remove stop").click();
    await studio.settled();
    await studio.drag(
      page.locator(".stops"),
      [
        [0.5, 0.4],
        [0.8, 0.4],
      ],
      2,
    );
    await studio.control("Stop colour").fill("#ff0000");
    await studio.settled();
    await stops.first().click();
    await studio.button("Eyedropper").click();
    await studio.drag(studio.control("Preview"), [[0.5, 0.5]]);
    const picked = await studio.control("Stop colour").inputValue();
    assert.notEqual(picked, "#000080");
    await studio.button("Save palette…").click();
    await studio.control("Name").fill("dusk");
    await studio.button("Save", page.locator("dialog")).click();
    await page.locator("dialog").waitFor({ state: "detached" });

    const places = studio.read("dusk.palette.yaml").match(/(?<=t: )[\d.]+/g);
    assert.deepEqual(
      places.map((t) => Math.round(t * 10)),
      [0, 3, 8, 10],
    );
    const { colors } = JSON.parse(studio.hforge("info", "dusk.palette.yaml", "--json"));
    assert.deepEqual([colors[0], colors[2], colors[3]], [picked.slice(1), "ff0000", "ffffff"]);

    await studio.open("second.forge.yaml");
    const before = await hashOf(studio, studio.control("Preview"));
    await studio.control("Colours").selectOption({ label: "dusk" });
    assert.notEqual(await matchesCommand(studio, "second.forge.yaml"), before);
    assert.match(studio.read("second.forge.yaml"), /^palette_ref: dusk$/m);
  });

  scenario(
    "the preview is the command's, for each type of layer and each mode",
    { "a.forge.yaml": SMALL },
    async (studio) => {
      const { $defs } = JSON.parse(studio.hforge("schema", "forge"));
      await addMotif(studio);
      await studio.save();
      await studio.open("a.forge.yaml");
      const seen = new Set([await hashOf(studio, studio.control("Preview"))]);
      for (const { properties } of $defs.Layer.oneOf) {
        const type = properties.type.const;
        await studio.control("Add layer").selectOption(type);
        seen.add(await matchesCommand(studio, "a.forge.yaml", type));
        const params = Object.keys($defs[properties.params.$ref.split("/").at(-1)].properties);
        const controls = studio.page.locator('[data-place^="layer_stack[0].params."]');
        assert.equal(await controls.count(), params.length, type);
        await studio.button("Delete").click();
      }
      for (const { const: mode } of $defs.Mode.oneOf.slice(1)) {
        await studio.control("Mode").selectOption(mode);
        const picture = { from_existing: "Image", motif: "Decal" }[mode];
        if (picture) await studio.control(picture).selectOption("brush_star.png");
        seen.add(await matchesCommand(studio, "a.forge.yaml", mode));
      }
      assert.equal(seen.size, $defs.Layer.oneOf.length + $defs.Mode.oneOf.length);
    },
  );

  const motif = "size: 32\nmotif: {brush: {decal: brush_star.png}}\n";
  scenario(
    "Turn into layers changes nothing, and keeps the palette live",
    { "a.forge.yaml": motif },
    async (studio) => {
      await addMotif(studio);
      await studio.save();
      await studio.open("a.forge.yaml");
      const preview = async () => {
        await studio.settled();
        return hashOf(studio, studio.control("Preview"));
      };
      const recolor = () => studio.control("Stop colour", studio.place("palette")).fill("#ff0000");
      const green = await preview();
      await recolor();
      const red = await preview();
      await studio.press("Control+z");
      await studio.button("Turn into layers").click();
      assert.equal(await preview(), green);
      await recolor();
      assert.equal(await matchesCommand(studio, "a.forge.yaml"), red);
      assert.match(studio.read("a.forge.yaml"), /colors: \["?ff0000"?, "?4e7c38/);
    },
  );

  scenario(
    "a set has the colours that it shows, and is exported",
    { "a.forge.yaml": "preset: grass\nsize: 16\n" },
    async (studio) => {
      await studio.open("a.forge.yaml");
      await studio.control("Mode").selectOption("corner");
      await studio.control("Ground").check();
      await studio.shows("Stop colour", "#4e3627", studio.place("ground.palette"));
      for (const [mode, darkest] of [
        ["wall", "#5e2f2a"],
        ["road", "#55514e"],
      ]) {
        await studio.control("Mode").selectOption(mode);
        await studio.shows("Stop colour", darkest, studio.place("palette"));
      }

      await studio.button("Export").click();
      await studio.notice("16 tiles of 16 by 16 pixels");
      studio.hforge("tile", "a.forge.yaml", "--maps", "-o", "out/a.png");
      for (const ending of ["png", "height.png", "normal.png", "roughness.png", "tsx"]) {
        assert.equal(
          studio.read(`baked/a.${ending}`, "hex"),
          studio.read(`out/a.${ending}`, "hex"),
        );
      }
    },
  );

  const stack = `# By hand.
size: 48 # small
layer_stack:
  # Underneath.
  - {id: slabs, type: voronoi_cells}
  - {id: grit, type: speckle}
`;
  scenario(
    "layers are soloed, hidden, faded and dragged, and comments stay",
    { "a.forge.yaml": stack },
    async (studio) => {
      await studio.open("a.forge.yaml");
      const [slabs, grit] = [0, 1].map((index) => studio.place(`layer_stack[${index}]`));
      const after = async (name, row) => {
        await studio.button(name, row).click();
        await studio.settled();
        return hashOf(studio, studio.control("Preview"));
      };
      const [alone, both] = [await after("Solo", slabs), await after("Solo", slabs)];
      assert.notEqual(alone, both);
      assert.equal(await after("Hide", grit), alone);
      assert.equal(await after("Show", grit), both);

      const zoomed = await hashOf(studio, studio.control("Zoom"));
      await studio.drag(
        studio.control("Opacity slider"),
        [
          [0.95, 0.5],
          [0.5, 0.5],
        ],
        3,
      );
      await studio.control("Blend mode").selectOption("add");
      await slabs.dragTo(grit, { targetPosition: { x: 80, y: 3 } });
      await matchesCommand(studio, "a.forge.yaml");
      assert.notEqual(await hashOf(studio, studio.control("Zoom")), zoomed);
      const text = studio.read("a.forge.yaml");
      assert.match(text, /^# By hand.\nsize: 48 # small\n.*id: grit/s);
      assert.match(
        text,
        /opacity: 0.5, blend_mode: add.*# Underneath.\n {2}- {id: slabs, type: voronoi_cells}\n$/s,
      );
    },
  );
}
