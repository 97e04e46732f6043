import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { inspector, openFromAbove, picture, pull, select, use, view } from "./level-view.js";

const FARM = `# A hand-written farm.
materials:
  turf: {color: 6c9448} # plain
terrain:
  bounds: [-32, -32, 32, 32]
  materials: [turf]
  edits:
    # The only hill.
    - circle: {id: hill, at: [0, 0], radius: 5, height: 6, skirt: 6}
`;

function filesIn(studio, folder) {
  const names = fs.readdirSync(path.join(studio.folder, folder));
  return Object.fromEntries(
    names.map((name) => [name, studio.read(`${folder}/${name}`, "base64")]),
  );
}

export function levelTests(scenario) {
  scenario(
    "a level is painted, sculpted, saved, reopened and baked",
    { "farm.level.yaml": FARM },
    async (studio) => {
      const { page } = studio;
      await openFromAbove(studio, "farm.level.yaml");
      await use(studio, "Room", [
        [0.3, 0.62],
        [0.38, 0.68],
      ]);
      await use(studio, "Raise", [
        [0.42, 0.5],
        [0.5, 0.5],
        [0.6, 0.52],
      ]);
      await use(studio, "Select", [[0.5, 0.47]]);
      assert.equal(await studio.control("Id").inputValue(), "hill");
      await pull(studio, "Move", 2, -4);
      const moved = await picture(studio);
      await pull(studio, "Raise", 0, -2);
      assert.ok((await picture(studio)) !== moved, "the view shows the higher hill");
      await studio.press("Control+z");
      assert.ok((await picture(studio)) === moved, "the view shows the undo");
      await studio.save();

      const text = studio.read("farm.level.yaml");
      assert.ok(text.startsWith(FARM.slice(0, FARM.indexOf("    - circle"))), text);
      assert.match(
        text,
        /circle: {id: hill, at: \[[\d.]+, -[\d.]+\], radius: 5, height: 6, skirt: 6}\n +- raise/,
      );
      assert.ok(
        JSON.parse(studio.hforge("info", "farm.level.yaml", "--json")).layers[0].cells > 20,
      );

      const onTheRoom = async () => {
        await studio.button("Room", page.locator(".edits")).click();
        await studio.settled();
        await studio.button("Frame").click();
        await view(studio).hover();
        await page.mouse.wheel(0, 300);
        return picture(studio);
      };
      const patched = await onTheRoom();
      await studio.button("Close farm.level.yaml").click();
      await openFromAbove(studio, "farm.level.yaml");
      assert.ok((await onTheRoom()) === patched, "the patched view is the same as one made afresh");

      await studio.button("Bake").click();
      await studio.button("Any engine").click();
      await page.locator("dialog").getByText("Wrote").waitFor({ timeout: 120_000 });
      studio.hforge("bake", "farm.level.yaml", "-o", "by-command");
      const baked = filesIn(studio, "baked/farm");
      assert.ok(baked["level.glb"] && baked["height.exr"]);
      assert.deepEqual(baked, filesIn(studio, "by-command"));
    },
  );

  scenario(
    "a road, a house, paint and scatter are drawn, and old edits changed",
    { "farm.level.yaml": FARM },
    async (studio) => {
      const { page } = studio;
      await openFromAbove(studio, "farm.level.yaml");
      await use(studio, "Select", [[0.5, 0.5]]);
      await pull(studio, "Resize", 2, 0);
      await pull(studio, "Turn", -3, 0);
      await use(studio, "Road", [
        [0.25, 0.7],
        [0.5, 0.72],
        [0.75, 0.7],
      ]);
      await use(studio, "Paint", [
        [0.3, 0.3],
        [0.4, 0.3],
      ]);
      await use(studio, "Scatter", [
        [0.3, 0.4],
        [0.3, 0.5],
      ]);
      // Up and to the left, so that the plan's first corner has to move.
      await use(studio, "House", [
        [0.7, 0.35],
        [0.64, 0.35],
        [0.64, 0.3],
      ]);
      await use(studio, "Fill", [[0.7, 0.6]]);
      await page.locator(".banner").getByText("open ground").waitFor();

      const [hill, road, paint] = ["0].circle", "1].road", "2].paint"].map((end) =>
        studio.place(`terrain.edits[${end}`),
      );
      await studio.button("hill", hill).click();
      await studio.enter("Skirt", -1, page.locator(".inspector"));
      await studio.place("terrain.edits[0].circle.skirt").getByRole("alert").waitFor();
      await studio.enter("Skirt", 9, page.locator(".inspector"));
      await studio.button("Delete", paint).click();
      await studio.button("Hide", hill).click();
      await studio.settled();
      await road.dragTo(hill, { targetPosition: { x: 80, y: 3 } });
      await studio.save();

      const text = studio.read("farm.level.yaml");
      assert.match(
        text,
        /materials: \[turf, trail, dirt\]\n {2}edits:\n +- road: .*\n +# The only hill/,
      );
      assert.match(
        text,
        /id: hill, enabled: false, at: \[0, 0\], radius: (1\d|[6-9])[\d.]*, angle: [1-8]\d, height: 6, skirt: 9/,
      );
      assert.match(text, /plan: \|\n +#\.+\n(.*\n)* +##+\n/);
      assert.match(text, /model: pine/);
      assert.doesNotMatch(text, /paint:|bucket|floors/);
    },
  );

  scenario(
    "valleys and rivers are added, settle after a drag's draft, and are written into the level",
    {
      "land.level.yaml": FARM.replace("[-32, -32, 32, 32]", "[-90, -90, 90, 90]").replace(
        "height: 6, skirt: 6",
        "height: 30, skirt: 80",
      ),
    },
    async (studio) => {
      await openFromAbove(studio, "land.level.yaml");
      const plain = await picture(studio);
      await studio.button("Size and sea").click();
      await studio.button("Valleys").click();
      await studio.control("Diffusion").first().waitFor();
      assert.ok((await picture(studio)) !== plain, "the view shows the valleys");
      await select(studio, "hill");
      const settled = studio.page.waitForResponse("**/level/settle");
      await pull(studio, "Move", 1, 0);
      await settled;

      await studio.button("Size and sea").click();
      await studio.button("Rivers").click();
      await studio.button("Write into the level").waitFor();
      const found = await picture(studio);
      await studio.button("Write into the level").click();
      assert.ok((await picture(studio)) === found, "the rivers are as they were");
      await studio.save();
      assert.match(studio.read("land.level.yaml"), /valleys:[^]*group:[^]*river:/);
    },
  );

  const fort = `${FARM}floors:
  - {id: yard, at: [14, 14], y: {ground: 0.1}, edits: [{rect: {from: [0, 0], to: [4, 4]}}]}
solids:
  - cylinder: {id: tower, y: {ground: -1}, radius: 4, height: 9}
objects:
  - {id: fence, model: fence, along: {shape: hill, offset: 9}}
`;
  scenario(
    "a solid is picked, moved and raised, and its height still counts from the ground",
    { "fort.level.yaml": fort },
    async (studio) => {
      await openFromAbove(studio, "fort.level.yaml");
      await use(studio, "Select", [[0.5, 0.5]]);
      assert.equal(await studio.control("Id").inputValue(), "tower");
      await pull(studio, "Move", 2, 0);
      await pull(studio, "Raise", 0, -2);
      await studio.enter("Height", 12, inspector(studio));
      await select(studio, "yard");
      await pull(studio, "Raise", 0, -2);
      await select(studio, "fence");
      assert.equal(await studio.page.locator(".overlay .handle").count(), 0);
      await studio.save();

      const text = studio.read("fort.level.yaml");
      const groundOf = (id) => Number(text.match(`id: ${id}.*ground: ([-\\d.]+)`)[1]);
      assert.match(text, /id: tower.*at: \[[1-9]/);
      assert.match(text, /id: tower.*height: 12/);
      assert.ok(groundOf("tower") > -1 && groundOf("yard") > 0.1, text);
    },
  );

  const wide = FARM.replace("[-32, -32, 32, 32]", "[-300, -300, 300, 300]").replace(
    "radius: 5",
    "radius: 60",
  );
  scenario(
    "large terrain is drawn as a clipmap, which is patched too",
    { "wide.level.yaml": wide },
    async (studio) => {
      const rings = studio.page.waitForResponse("**/level/rings");
      await openFromAbove(studio, "wide.level.yaml");
      assert.match(await (await rings).text(), /"stride":4/);
      const whole = await picture(studio);
      await studio.button("Hide").click();
      assert.ok((await picture(studio)) !== whole, "the hill is gone");
      await studio.press("Control+z");
      assert.ok((await picture(studio)) === whole, "the hill is back");
    },
  );
}
