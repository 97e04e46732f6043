import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

const RECIPE = "size: 16\n";
const LEVEL = "floors:\n  - {id: yard, edits: [{rect: {from: [0, 0], to: [3, 3]}}]}\n";

/** Asks the studio's own server. Unlike `fetch`, this can give any Host. */
function ask(studio, route, request, headers = {}) {
  const { port, searchParams } = new URL(studio.page.url());
  const all = { authorization: `Bearer ${searchParams.get("token")}`, ...headers };
  const method = request === undefined ? "GET" : "POST";
  return new Promise((resolve, reject) => {
    const target = { host: "127.0.0.1", port, path: route, method, headers: all, agent: false };
    const asking = http.request(target, async (reply) => {
      resolve({ status: reply.statusCode, text: Buffer.concat(await reply.toArray()).toString() });
    });
    asking.on("upgrade", (reply, socket) =>
      resolve({ status: reply.statusCode, socket: socket.destroy() }),
    );
    asking.on("error", reject).end(Buffer.isBuffer(request) ? request : JSON.stringify(request));
  });
}

/** The request for a file that is dropped beside a level. */
function dropped(level, name) {
  const json = Buffer.from(JSON.stringify({ path: level, name, mayRename: true }));
  return Buffer.concat([
    Buffer.from("bytes"),
    json,
    Buffer.from(Uint32Array.of(json.length).buffer),
  ]);
}

export function safetyTests(scenario) {
  scenario("the server answers only its own page, with its token", {}, async (studio) => {
    const status = async (...request) => (await ask(studio, ...request)).status;
    const { port } = new URL(studio.page.url());
    const list = (headers) => status("/api/folder/list", null, headers);
    assert.equal(await list({ origin: `http://127.0.0.1:${port}` }), 200);
    assert.equal(await list({ authorization: "" }), 401);
    assert.equal(await list({ authorization: `Bearer ${"0".repeat(32)}` }), 401);
    assert.equal(await list({ origin: "http://example.test" }), 403);
    assert.equal(await list({ origin: "http://127.0.0.1:1" }), 403);
    assert.equal(await list({ host: `example.test:${port}` }), 403);
    assert.equal(await status("/main.js", undefined, { authorization: "" }), 200);
    assert.equal(await status("/main.js", undefined, { host: `example.test:${port}` }), 403);
    assert.equal(await status("/../Cargo.toml"), 404);
    assert.equal(await status("/api/folder/list", "x".repeat(16 * 2 ** 20)), 413);

    const token = new URL(studio.page.url()).searchParams.get("token");
    const handshake = {
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": 13,
      "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
    };
    const socket = (secret, headers) =>
      status("/api/socket", undefined, {
        ...handshake,
        "sec-websocket-protocol": `heightforge, ${secret}`,
        ...headers,
      });
    assert.equal(await socket(token), 101);
    assert.equal(await socket("0".repeat(32)), 401);
    assert.equal(await socket(token, { origin: "http://example.test" }), 403);
  });

  scenario("nothing outside the folder is read or written", {}, async (studio) => {
    const outside = fs.mkdtempSync(`${studio.folder}-outside`);
    const up = `../${path.basename(outside)}`;
    fs.writeFileSync(`${outside}/a.forge.yaml`, RECIPE);
    fs.writeFileSync(`${outside}/a.level.yaml`, LEVEL);
    fs.writeFileSync(`${outside}/a.palette.yaml`, "colors: [ff0000, 00ff00]");
    const links = { out: "", baked: "", "a.forge.yaml": "a.forge.yaml", "new.forge.yaml": "new" };
    for (const [name, target] of Object.entries(links)) {
      fs.symlinkSync(path.join(outside, target), path.join(studio.folder, name));
    }
    studio.write("own.level.yaml", LEVEL);
    studio.write("own.forge.yaml", RECIPE);
    studio.write("outer.level.yaml", `include: [{file: ${up}/a.level.yaml}]`);
    const render = (palette_ref) => ({
      path: "b.forge.yaml",
      map: "color",
      recipe: { palette_ref },
    });
    const paths = [
      `${up}/a.forge.yaml`,
      `${outside}/a.forge.yaml`,
      "out/a.forge.yaml",
      "a.forge.yaml",
    ];
    for (const [route, request] of [
      ...paths.map((path) => ["file/state", { path }]),
      ...paths.map((path) => ["texture/export", { path }]),
      ...[`${up}/b`, `${outside}/b`, "out/deep/b", "new"].map((name) => [
        "file/create",
        { kind: "texture", name, content: {} },
      ]),
      ["texture/export", { path: "own.forge.yaml" }],
      ...[`${up}/a`, "out/a"].map((name) => ["texture/render", render(name)]),
      ["level/bake", { path: "own.level.yaml", options: {} }],
      ["folder/receive", dropped("out/a.level.yaml", "b.png")],
      ["folder/receive", dropped(`${up}/a.level.yaml`, "b.png")],
      [
        "level/write-prefab",
        { path: "out/a.level.yaml", view: "", request: { name: "b", content: {} } },
      ],
      ["level/thumbnail", { path: "own.level.yaml", view: "", request: { model: `${up}/a.glb` } }],
    ]) {
      const { text } = await ask(studio, `/api/${route}`, request);
      assert.match(
        text,
        /leads out of the folder|not a path inside|has to be inside/,
        JSON.stringify(request),
      );
    }
    const climbing = await ask(
      studio,
      "/api/folder/receive",
      dropped("own.level.yaml", `${up}/b.png`),
    );
    assert.match(climbing.text, /no use for this/);
    assert.doesNotMatch((await ask(studio, "/api/folder/list", null)).text, /(a|new)\.forge\.yaml/);
    await studio.open("outer.level.yaml");
    await studio.page.getByRole("alert").getByText("leads out of the folder").waitFor();
    assert.equal(fs.readdirSync(outside).length, 3);
    assert.equal(fs.readFileSync(`${outside}/a.forge.yaml`, "utf8"), RECIPE);
    fs.rmSync(outside, { recursive: true });
  });

  const name = "<img src=x onerror=alert(1)> & #?.forge.yaml";
  const odd = {
    [name]: 'size: 16\nlayer_stack: [{id: "<b>bold</b>", type: speckle}]\n',
    "bad.forge.yaml": "size: 16\nsede: 1\n",
  };
  scenario("names stay text, and errors appear beside their cause", odd, async (studio) => {
    const { page } = studio;
    await studio.open("bad.forge.yaml");
    await page.getByText('bad.forge.yaml:2:1: unknown key "sede"').waitFor();
    await studio.open(name);
    await studio.button("<b>bold</b>").waitFor();
    assert.equal(await page.locator('img[src="x"], .panel b').count(), 0);
    await studio.enter("Opacity", 3);
    await studio.place("layer_stack[0].opacity").getByText("from 0 to 1, got 3").waitFor();
    await studio.enter("Opacity", 0.5);
    assert.equal(await page.getByRole("alert").count(), 0);
    await studio.save();
    assert.match(studio.read(name), /opacity: 0.5/);
  });

  scenario("an empty folder offers the examples", {}, async (studio) => {
    studio.write("textures/daisy.png", "mine");
    await studio.button("Add the examples").click();
    await studio.page.getByTitle("village.level.yaml").waitFor();
    assert.equal(
      studio.read("house.level.yaml"),
      fs.readFileSync("examples/house.level.yaml", "utf8"),
    );
    assert.equal(studio.read("textures/daisy.png"), "mine");
  });
}
