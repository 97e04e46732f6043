// Reads a level's patch, which is a packet as `hf_bake::session::Packet` describes it.

import { trailingJson } from "./api.js";

/** @typedef {[number, number]} Span An offset and a length, in the bytes of a reply. */

/**
 * Gives the patch with typed arrays, and with what the studio sends beside it.
 * @param {{packet: Span, ringMeshes: Record<string, Span>[] | null}} reply
 * @param {ArrayBuffer} buffer
 */
export function readPatch({ packet: [start, length], ringMeshes, ...rest }, buffer) {
  const json = trailingJson(buffer, start + length);
  const patch = JSON.parse(json, (_, value) => {
    if (value?.$f32) return new Float32Array(buffer, start + value.$f32[0], value.$f32[1]);
    if (value?.$u32) return new Uint32Array(buffer, start + value.$u32[0], value.$u32[1]);
    return value?.$u8 ? new Uint8Array(buffer, start + value.$u8[0], value.$u8[1]) : value;
  });
  const rings = ringMeshes?.map(({ positions, indices }) => ({
    positions: new Float32Array(buffer, positions[0], positions[1] / 4),
    indices: new Uint32Array(buffer, indices[0], indices[1] / 4),
  }));
  return { ...patch, ...rest, ringMeshes: rings };
}
