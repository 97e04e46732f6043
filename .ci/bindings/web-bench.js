// Times the npm package beside the command, on one thread each. Run `npm pack` in bindings/web first.
//
//   HFORGE=target/release/hforge node .ci/bindings/web-bench.js

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { bake } from "../../bindings/web/index.js";
import { HFORGE } from "../browser/studio.js";

const RUNS = 2;
const names = fs.readdirSync("examples/textures").map((name) => `textures/${name}`);
const files = new Map(names.map((name) => [name, fs.readFileSync(`examples/${name}`)]));

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

function bakeNatively(level) {
  const out = fs.mkdtempSync(path.join(tmpdir(), "hforge-"));
  execFileSync(HFORGE, ["bake", level, "-o", out, "--threads", "1"], { stdio: "ignore" });
  fs.rmSync(out, { recursive: true });
}

const module = fs.readFileSync("bindings/web/heightforge.wasm");
const megabytes = [module, gzipSync(module)].map(({ length }) => (length / 1e6).toFixed(1));
console.log(`The module has ${megabytes[0]} MB, and ${megabytes[1]} MB with gzip.`);
for (const level of ["examples/village.level.yaml", "examples/valley.level.yaml"]) {
  let [web, native] = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    web = Math.min(web, await seconds(() => bake(fs.readFileSync(level), files)));
    native = Math.min(native, await seconds(() => bakeNatively(level)));
  }
  console.log(
    `| ${level} | ${web.toFixed(1)} s | ${native.toFixed(1)} s | ${(web / native).toFixed(1)} |`,
  );
}
