// The ways to look at a level: on foot, through overlays, as it was, and a part of a world at a time.

import assert from "node:assert/strict";
import { drawer, LEVEL, level, pickOption, press, room } from "./level-fixture.js";
import { openFromAbove, picture, select, use, view } from "./level-view.js";

/** The red, green and blue that the view has at a pixel of the window. */
async function colorAt(studio, [x, y]) {
  const [png, box] = [await picture(studio), await view(studio).boundingBox()];
  return studio.page.evaluate(
    async ([png, across, down]) => {
      const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      return [
        ...pen.getImageData(across * image.width, down * image.height, 1, 1).data.slice(0, 3),
      ];
    },
    [png, (x - box.x) / box.width, (y - box.y) / box.height],
  );
}

const strongest = (color) => ["red", "green", "blue"][color.indexOf(Math.max(...color))];

export function seeingTests(scenario) {
  const course = level({
    solids: [
      { box: { at: [0, -6], y: 0, size: [8, 0.3, 8], material: "clay" } },
      { box: { at: [0, -8], y: 0, size: [8, 4, 1], material: "clay" } },
    ],
  });
  scenario("a player climbs a step, stops at a wall, and comes back", course, async (studio) => {
    const { page } = studio;
    await openFromAbove(studio, LEVEL);
    const draw = await drawer(studio);
    await draw("Select", [[0, 0, 0]]);
    const before = await picture(studio, 8);
    await studio.press("g");
    const reaches = (pattern) => studio.control("Place").getByText(pattern).waitFor();
    await reaches(/^-?0\.\d, -?0\.0, -?0\.\d$/);
    await page.keyboard.down("w");
    await reaches(/, 0\.3, -7\.2$/);
    await page.waitForTimeout(500);
    await reaches(/, 0\.3, -7\.2$/);
    await page.keyboard.up("w");
    assert.equal(strongest(await colorAt(studio, draw.pixelOf([0, 0, 0]))), "red");
    await studio.press("Escape");
    await studio.button("Frame").waitFor();
    assert.ok((await picture(studio, 8)) === before, "the view is as it was");
  });

  const hill = { id: "hill", at: [-16, 0], radius: 4, height: 10, skirt: 8, curve: "linear" };
  const land = level({
    terrain: {
      edits: [
        { circle: hill },
        { noise: { id: "crags", amplitude: 0.01, filter: { height: [8, 99] } } },
      ],
    },
    floors: [
      {
        id: "cell",
        at: [12, 12],
        ceiling: true,
        material: "clay",
        ceiling_material: "turf",
        edits: room([0, 0], [9, 9]),
      },
    ],
    objects: [{ id: "spawn", at: [10, -10] }],
    navigation: { start: "spawn", radius: 0.5 },
  });
  scenario("overlays, the cut and the slider show what the level knows", land, async (studio) => {
    await openFromAbove(studio, LEVEL);
    const { pixelOf } = await drawer(studio);
    const seen = (...points) =>
      points.reduce(
        async (all, point) => [...(await all), strongest(await colorAt(studio, pixelOf(point)))],
        [],
      );
    const [summit, side, field, cell] = [
      [-16, 10, 0],
      [-8, 5, 0],
      [0, 0, -20],
      [17, 0.2, 17],
    ];
    await select(studio, "crags");
    const whole = await picture(studio);
    await pickOption(studio, "Show", "slope");
    assert.deepEqual(await seen(summit, side), ["green", "red"]);
    await pickOption(studio, "Show", "filter");
    const [top, low] = [
      await colorAt(studio, pixelOf(summit)),
      await colorAt(studio, pixelOf(field)),
    ];
    assert.ok(top[0] > top[1] + 80 && Math.abs(low[0] - low[1]) < 9, `${top} and ${low}`);
    await pickOption(studio, "Show", "flow");
    await studio.page.getByText("drain through here").waitFor();
    await pickOption(studio, "Show", "triangles");
    await studio.page.getByText(/^\d,\d{3} terrain$/).waitFor();

    await pickOption(studio, "Show", "navigation");
    assert.deepEqual(await seen(field, summit), ["blue", "red"]);
    await pickOption(studio, "Show", "out_of_reach");
    assert.deepEqual(await seen(field, summit), ["green", "red"]);
    await pickOption(studio, "Show", "");
    assert.deepEqual(await seen(cell), ["green"]);
    await press(studio, "Cut away");
    await studio.control("Cut height").fill("1.5");
    assert.deepEqual(await seen(cell), ["red"]);
    await press(studio, "Cut away");

    await studio.control("Show up to").fill("0");
    const bare = await picture(studio);
    await studio.control("Show up to").fill("1");
    await studio.page.getByText("After hill").waitFor();
    assert.equal(new Set([bare, await picture(studio), whole]).size, 3);
    assert.equal((await studio.state(LEVEL)).isUnsaved, false);
    await press(studio, "Hide", studio.place("objects[0]"));
    await studio.press("Control+z");
    await studio.page.getByText("Now", { exact: true }).waitFor();
    assert.ok((await picture(studio)) === whole, "a change brings back the present");
  });

  const world = level({
    terrain: {
      bounds: [0, 0, 60_000, 60_000],
      edits: [{ noise: { amplitude: 20, wavelength: 400, octaves: 1 } }],
    },
    objects: [{ id: "spawn", at: [30_000, 30_000] }],
  });
  scenario("a large world streams round the camera, and can be edited", world, async (studio) => {
    const stroked = async () => {
      await use(studio, "Raise", [[0.5, 0.5]]);
      return (await studio.document(LEVEL)).terrain.edits.at(-1).raise.path[0];
    };
    await openFromAbove(studio, LEVEL);
    const first = await stroked();
    await view(studio).focus();
    for (let step = 0; step < 30; step++) await studio.page.keyboard.press("Shift+ArrowRight");
    const { x, y, width, height } = await view(studio).boundingBox();
    await studio.settled();
    assert.equal(strongest(await colorAt(studio, [x + width / 2, y + height / 2])), "green");
    const second = await stroked();
    assert.ok(Math.abs(first[0] - 30_000) < 100 && second[0] > 31_000, `${first} and ${second}`);
  });

  scenario(
    "Bake lists an engine's files, warnings and numbers, in a narrow window",
    level({ terrain: { edits: [{ raise: { by: 0 } }] } }),
    async (studio) => {
      const { page } = studio;
      await page.setViewportSize({ width: 960, height: 640 });
      await studio.open(LEVEL);
      await select(studio, "Raise");
      const outside = await page
        .locator("button, select, input")
        .evaluateAll((all) =>
          all
            .filter(
              (one) =>
                one.getBoundingClientRect().right >
                (one.closest(".stage, .panel, #bar")?.getBoundingClientRect().right ?? 0),
            )
            .map((one) => one.outerHTML),
        );
      assert.deepEqual([outside, (await view(studio).boundingBox()).width > 400], [[], true]);

      await studio.button("Bake").press("Enter");
      await studio.button("Unreal").press("Enter");
      const report = page.locator("dialog", { hasText: "Baked" });
      await report.getByRole("cell", { name: "height.png" }).waitFor();
      await report.getByText("changes nothing").waitFor();
      const said = studio
        .hforge("bake", LEVEL, "--for", "unreal", "-o", "by-command")
        .trim()
        .split("\n")
        .slice(1);
      assert.equal(
        await report.locator("pre").textContent(),
        said.map((line) => line.trim()).join("\n"),
      );
    },
  );
}
