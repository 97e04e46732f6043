// Builds heightforge.wasm. It needs Rust with the target wasm32-unknown-unknown.
// HEIGHTFORGE_PROFILE=dev builds it sooner, to run slower.

import { spawnSync } from "node:child_process";
import fs from "node:fs";

const profile = process.env.HEIGHTFORGE_PROFILE ?? "web";
// The stack is as large as a main thread's elsewhere, so the same levels fit.
const flags = "-C target-feature=+simd128 -C link-arg=-zstack-size=8388608";
const command = "build --locked -p heightforge-web --target wasm32-unknown-unknown";
const { stdout, status, error } = spawnSync(
  "cargo",
  [...command.split(" "), "--profile", profile, "--message-format", "json-render-diagnostics"],
  {
    cwd: import.meta.dirname,
    env: { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: flags },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 1 << 26,
  },
);
if (status !== 0) {
  console.error(error ? `Cargo could not be run: ${error.message}` : "Cargo has failed.");
  process.exit(1);
}
/** @type {string[]} */
const built = stdout
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? []);
const [module] = built.filter((file) => file.endsWith("heightforge_web.wasm"));

fs.copyFileSync(module, new URL("heightforge.wasm", import.meta.url));
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  fs.copyFileSync(new URL(`../../${name}`, import.meta.url), new URL(name, import.meta.url));
}
