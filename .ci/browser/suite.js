// Runs the studio's tests and that of three.js, in one browser. Paths start from the repository's root.

import { after, describe, it } from "node:test";
import { buildingTests } from "./building.js";
import { formTests } from "./forms.js";
import { levelTests } from "./levels.js";
import { randomTests } from "./random.js";
import { safetyTests } from "./safety.js";
import { seeingTests } from "./seeing.js";
import { selectingTests } from "./selecting.js";
import { shadingTests } from "./shading.js";
import { launch, Studio } from "./studio.js";
import { textureTests } from "./textures.js";
import { readWithThree } from "./three.js";
import { toolTests } from "./tools.js";
import { unsavedTests } from "./unsaved.js";
import { viewTests } from "./views.js";

const browser = await launch();

/** Each test gets a server and a folder of its own, which starts with `files`. */
function scenario(name, files, steps) {
  it(name, { timeout: 240_000 }, async () => {
    const studio = await Studio.start(browser, files);
    await steps(studio).finally(() => studio.stop());
  });
}

describe("the studio", { concurrency: 2 }, () => {
  after(() => browser.close());
  const suites = [
    randomTests,
    levelTests,
    toolTests,
    buildingTests,
    selectingTests,
    seeingTests,
    textureTests,
    formTests,
    unsavedTests,
    safetyTests,
  ];
  for (const tests of suites) tests(scenario);
  it("three.js reads the baked village", (context) => readWithThree(browser, context));
  viewTests(it, browser);
  shadingTests(it, browser);
});
