// The npm package, as a project in the folder PROJECT has installed it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, describe, it } from "node:test";
import { HFORGE, launch } from "../browser/studio.js";

const { PROJECT, HEIGHTFORGE_PROFILE, GAME_PICTURE } = process.env;
const PACKAGE = path.join(PROJECT, "node_modules/heightforge");
const { bake, open, HeightforgeError } = await import(path.join(PACKAGE, "index.js"));

const LEVEL = `# A hut on a hill.
terrain:
  bounds: [-16, -16, 16, 16]
  materials: [../textures/moss.forge.yaml]
  edits:
    - heightmap: {file: peak.png, range: [0, 3]}
    - raise: {by: 0, path: [[3, 3]]}
objects: [{id: sign, at: [9, 9], props: {$f32: [0, 1]}}]
scatter: [{model: rock, density: 0.01}]
navigation: {radius: 0.5}
`;
const FILES = {
  "levels/peak.png": fs.readFileSync("examples/tools/peak.png"),
  "textures/moss.forge.yaml": "{preset: grass, size: 32}",
};
const NAME = "levels/a.level.yaml";
const CRATER = {
  terrain: { insert: { item: { circle: { radius: 3, height: -4, mode: "add" } } } },
};

function bakedByTheCommand(level, flags) {
  const out = fs.mkdtempSync(path.join(PROJECT, "out-"));
  execFileSync(HFORGE, ["bake", level, "-o", out, ...flags], { stdio: "pipe" });
  const names = fs.readdirSync(out).filter((name) => !name.startsWith("."));
  return new Map(names.map((name) => [name, fs.readFileSync(path.join(out, name))]));
}

function assertSameFiles(ours, theirs) {
  assert.deepEqual([...ours.keys()].sort(), [...theirs.keys()].sort());
  for (const [name, bytes] of theirs) assert.ok(bytes.equals(Buffer.from(ours.get(name))), name);
}

function write(name, bytes) {
  fs.mkdirSync(path.dirname(path.join(PROJECT, name)), { recursive: true });
  fs.writeFileSync(path.join(PROJECT, name), bytes);
  return path.join(PROJECT, name);
}

Object.entries(FILES).forEach(([name, bytes]) => write(name, bytes));
const expected = bakedByTheCommand(write(NAME, LEVEL), ["--preview-width", "64"]);

describe("in Node.js", () => {
  it("bakes the command's bytes", async () => {
    const files = await bake(LEVEL, new Map(Object.entries(FILES)), {
      name: NAME,
      previewWidth: 64,
    });
    assertSameFiles(files, expected);
    assert.deepEqual(
      files.warnings.map(({ kind, line }) => [kind, line]),
      [["no_effect", 7]],
    );
  });

  it("changes a level, takes that back and saves it", async () => {
    const level = await open(LEVEL, FILES, { name: NAME });
    const { items, isFirst } = level.update();
    const [ground] = items.find(({ group }) => group === "terrain").surfaces;
    assert.ok(
      isFirst && ground.positions instanceof Float32Array && ground.indices instanceof Uint32Array,
    );
    assert.deepEqual(items.find(({ name }) => name === "sign").props, { $f32: [0, 1] });

    const before = level.groundAt([0, 99, 0]).position[1];
    level.apply(CRATER);
    while (!level.update({ milliseconds: 1 }).isDone);
    assert.ok(Math.abs(level.castRay([0, 9, 0], [0, -1, 0])[1] - before + 4) < 1e-4);
    assert.ok(level.findPath([-12, 0, 0], [12, 0, 0]).some(([, , z]) => Math.abs(z) > 3));
    const dug = bakedByTheCommand(write("levels/b.level.yaml", level.text()), [
      "--only",
      "collision",
    ]);
    assertSameFiles(level.bake({ only: ["collision"] }), dug);

    assert.ok(level.undo().terrain.remove && level.undo() === null && level.text() === LEVEL);
    level.close();
    assert.throws(() => level.text(), /closed/);
  });

  it("throws errors that have a kind, a file and a line", async () => {
    const missing = { name: "HeightforgeError", kind: "file", file: NAME, line: 4 };
    await assert.rejects(bake(LEVEL, {}, { name: NAME }), missing);
    await assert.rejects(open("\nterrian: {}"), {
      kind: "invalid",
      line: 2,
      message: /nearest is .terrain/,
    });
    await assert.rejects(bake("terrain: {}", {}, { maxEror: 1 }), HeightforgeError);
    await assert.rejects(open(undefined), TypeError);
    const level = await open("terrain: {bounds: [0, 0, 8, 8]}");
    const bad = (radius) => ({ terrain: { insert: { item: { circle: { radius } } } } });
    assert.throws(() => level.apply(bad(NaN)), /finite/);
    assert.throws(() => level.apply(bad(-1)), /radius/);
    assert.throws(() => level.groundAt([1]), /expected a point as \[x, z\]/);
    assert.throws(() => level.update(6), /milliseconds/);
    await assert.rejects(open("terrain: {}", { terrain: "painted" }), /options come after/);
    await assert.rejects(open("levels/a.level.yaml"), /not its path/);
    assert.equal(level.update().items.length, 1);
  });

  it("closes a level that has trapped, and no other", async (context) => {
    const [level, other] = [
      await open("terrain: {}"),
      await open("terrain: {bounds: [0, 0, 8, 8]}"),
    ];
    context.mock.method(performance, "now", () => assert.fail("the clock broke"));
    assert.throws(() => level.update({ milliseconds: 1 }), { kind: "internal" });
    context.mock.restoreAll();
    assert.throws(() => level.update(), /closed/);
    assert.ok(other.update().isDone);
  });

  it("runs the README's first example", () => {
    const [, code] = fs
      .readFileSync(path.join(PACKAGE, "README.md"), "utf8")
      .match(/```js\n(.*?)```/s);
    const said = execFileSync("node", [write("readme.js", code)], {
      cwd: PROJECT,
      encoding: "utf8",
    });
    assert.match(said, /terrain_0_0/);
    assert.equal(fs.readFileSync(path.join(PROJECT, "level.glb"), "latin1").slice(0, 4), "glTF");
  });
});

describe("in a browser", async () => {
  const browser = await launch();
  const servers = [];
  after(async () => {
    await browser.close();
    servers.forEach((server) => server.close());
  });

  /** The files come from a server, since an unoptimized module is too large for the browser's driver to pass on. */
  async function visit(address, fileOf) {
    const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
    const server = http.createServer((request, response) => {
      const { pathname } = new URL(request.url, "http://127.0.0.1");
      if (pathname === "/favicon.ico") return response.end();
      const file = fileOf(pathname);
      response.setHeader("Content-Type", types[path.extname(file)] ?? "application/octet-stream");
      fs.createReadStream(file)
        .on("error", () => response.writeHead(404).end())
        .pipe(response);
    });
    servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(`http://127.0.0.1:${server.address().port}/${address}`);
    return { page, errors };
  }

  const imports = { three: "/node_modules/three/build/three.module.js" };
  write("index.html", `<script type="importmap">${JSON.stringify({ imports })}</script>`);
  write(
    "worker.js",
    `import { bake } from "/node_modules/heightforge/index.js";
    onmessage = async ({ data }) => postMessage(await bake(...data));`,
  );
  const arrays = Object.entries(FILES).map(([name, file]) => [name, [...Buffer.from(file)]]);

  it("bakes the command's bytes in a worker", async () => {
    const { page } = await visit("index.html", (name) => path.join(PROJECT, name));
    const files = await page.evaluate(
      async ([text, arrays, name]) => {
        const worker = new Worker("worker.js", { type: "module" });
        const files = new Map(arrays.map(([name, bytes]) => [name, Uint8Array.from(bytes)]));
        worker.postMessage([text, files, { name, previewWidth: 64 }]);
        const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
        return [...data].map(([name, bytes]) => [name, [...bytes]]);
      },
      [LEVEL, arrays, NAME],
    );
    assertSameFiles(new Map(files), expected);
  });

  it("draws plain and painted terrain alike in three.js, and frees what it replaces", async () => {
    const { page, errors } = await visit("index.html", (name) => path.join(PROJECT, name));
    const [plain, painted] = await page.evaluate(
      async ([text, arrays, name, crater]) => {
        const THREE = await import("three");
        const { open } = await import("/node_modules/heightforge/index.js");
        const { LevelView } = await import("/node_modules/heightforge/three.js");
        const files = new Map(arrays.map(([name, bytes]) => [name, Uint8Array.from(bytes)]));
        const draw = async (terrain) => {
          const level = await open(text, files, { name, terrain });
          const [view, renderer] = [
            new LevelView(level.terrainShader()),
            new THREE.WebGLRenderer(),
          ];
          const camera = new THREE.OrthographicCamera(-15, 15, 15, -15)
            .translateY(20)
            .rotateX(-Math.PI / 2);
          const scene = new THREE.Scene().add(view, new THREE.AmbientLight(0xffffff, 3));
          const held = async () => {
            await view.patch(level.update());
            renderer.render(scene, camera);
            return { ...renderer.info.memory };
          };
          const before = await held();
          level.apply(crater);
          await held();
          level.undo();
          const after = await held();
          const pen = new OffscreenCanvas(1, 1).getContext("2d");
          pen.imageSmoothingQuality = "high";
          pen.drawImage(renderer.domElement, 0, 0, 1, 1);
          return { before, after, color: [...pen.getImageData(0, 0, 1, 1).data] };
        };
        return [await draw("plain"), await draw("painted")];
      },
      [LEVEL, arrays, NAME, CRATER],
    );
    assert.deepEqual([errors, plain.after, painted.after], [[], plain.before, painted.before]);
    const [red, green, blue] = painted.color;
    assert.ok(
      green > red && red > blue && Math.abs(green - plain.color[1]) < 20,
      `${plain.color} ${painted.color}`,
    );
  });

  // The valley is too slow for a build that is not optimized.
  const skip = HEIGHTFORGE_PROFILE !== "web";

  it("bakes the valley to the command's bytes", { skip }, async () => {
    const names = ["textures/flagstones.forge.yaml", "textures/moss.palette.yaml"];
    const files = new Map(names.map((name) => [name, fs.readFileSync(`examples/${name}`)]));
    const ours = await bake(fs.readFileSync("examples/valley.level.yaml"), files);
    assertSameFiles(ours, bakedByTheCommand("examples/valley.level.yaml", []));
  });

  it("sends the example's courier round a crater", { skip, timeout: 400_000 }, async () => {
    const { page, errors } = await visit("bindings/web/example/index.html", (name) => {
      const own = name.match(/^\/bindings\/web\/(?!example)(.*)/)?.[1];
      if (own) return path.join(own.startsWith("node_modules") ? PROJECT : PACKAGE, own);
      return path.join(".", name);
    });
    page.setDefaultTimeout(150_000);
    const status = page.getByRole("status");
    const way = status.filter({ hasText: "legs" });
    const before = await way.textContent();
    await page.mouse.click(480, 325);
    await way.filter({ hasNotText: before }).waitFor();
    if (GAME_PICTURE) await page.screenshot({ path: GAME_PICTURE });
    assert.deepEqual(errors, []);
  });
});
