// A small level for tests of the tools, and ways to check what they made.

import assert from "node:assert/strict";
import { choose, projection, stroke } from "./level-view.js";

export const LEVEL = "a.level.json";
export const TURF = {
  turf: { color: "6c9448" },
  clay: { color: "a05030" },
  sand: { color: "d0c090" },
};

/** A small, plain level with these keys. */
export function level({ terrain, ...rest } = {}) {
  const ground = { bounds: [-32, -32, 32, 32], materials: ["turf"], ...terrain };
  return { [LEVEL]: JSON.stringify({ materials: TURF, terrain: ground, ...rest }) };
}

export const room = (from, to) => [{ rect: { from, to } }];
export const tools = (studio) => studio.page.locator(".panel").first();

export function assertNear(found, wanted, metres = 0.5) {
  const off = Math.hypot(...wanted.map((value, axis) => value - found[axis]));
  assert.ok(off <= metres, `${JSON.stringify(found)} is not at ${JSON.stringify(wanted)}`);
}

/** Gives a function that drags a tool through points of the world. Its `pixelOf` says where one shows. */
export async function drawer(studio) {
  const pixelOf = await projection(studio);
  const draw = async (tool, points, keys) => {
    await choose(studio, tool);
    await stroke(studio, points.map(pixelOf), keys);
  };
  return Object.assign(draw, { pixelOf });
}

/** Where the baked level has its scattered models, as `[x, z]`. */
export async function instances(studio) {
  await studio.save();
  studio.hforge("bake", LEVEL, "--only", "level", "--no-lods", "-o", "out");
  const glb = studio.read("out/level.glb", null);
  const { nodes } = JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)));
  const placed = nodes.filter(({ name }) => /[0-9a-f]{16}$/.test(name));
  return placed.map(({ translation: [x, , z] }) => [x, z]);
}

/** Presses a button, and waits for what it does. */
export async function press(studio, name, within) {
  await studio.button(name, within).click();
  await studio.settled();
}

export async function pickOption(studio, label, value, within) {
  await studio.control(label, within).selectOption(value);
  await studio.settled();
}

/** Answers the dialog that asks for a name. */
export async function giveName(studio, name) {
  await studio.control("Name").fill(name);
  await studio.page.keyboard.press("Enter");
  await studio.page.locator("dialog").waitFor({ state: "detached" });
  await studio.settled();
}

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}
