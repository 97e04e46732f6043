// One instance of the WebAssembly, and the packets that it answers with.

/** @import { Bytes, Notice } from "./types.js" */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} hf_argument
 * @property {() => number} hf_call
 * @property {() => number} hf_reply
 * @property {() => number} hf_reply_length
 */

/** An instance has 4 GiB in all. */
const MOST_BYTES = 2 ** 31 - 1;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

export class HeightforgeError extends Error {
  /** @param {Pick<Notice, "kind" | "message"> & Partial<Notice>} notice */
  constructor({ kind, message, file = "", line = 0, column = 0 }) {
    super(message);
    this.name = "HeightforgeError";
    this.kind = kind;
    this.file = file;
    this.line = line;
    this.column = column;
  }
}

export class Instance {
  /** @type {Exports | undefined} */
  #exports;

  static async start() {
    compiled ??= compile().catch((error) => {
      compiled = undefined;
      throw error;
    });
    const imports = { page: { now: () => performance.now() } };
    const instance = new Instance();
    const { exports } = await WebAssembly.instantiate(await compiled, imports);
    instance.#exports = /** @type {Exports} */ (exports);
    return instance;
  }

  close() {
    this.#exports = undefined;
  }

  /**
   * @param {unknown} request
   * @param {Bytes[]} files
   * @returns {any}
   */
  call(request, files = []) {
    const exports = this.#exports;
    if (!exports) throw new HeightforgeError({ kind: "invalid", message: "the level is closed" });
    const all = [...files, JSON.stringify(request)].map(toBytes);
    let isDone;
    try {
      for (const bytes of all) {
        const address = exports.hf_argument(bytes.length) >>> 0;
        new Uint8Array(exports.memory.buffer, address).set(bytes);
      }
      isDone = exports.hf_call();
    } catch (trap) {
      this.close();
      throw new HeightforgeError(noticeOfTrap(exports, trap));
    }
    const reply = readReply(exports);
    if (!isDone) throw new HeightforgeError(reply);
    return reply;
  }
}

async function compile() {
  // The URL is written out, so that a bundler finds the file.
  const url = new URL("./heightforge.wasm", import.meta.url);
  if (url.protocol === "file:") {
    const { process } = /** @type {any} */ (globalThis);
    return WebAssembly.compile(await process.getBuiltinModule("fs/promises").readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @param {Bytes} file */
function toBytes(file) {
  if (typeof file === "string") return new TextEncoder().encode(file);
  const isView = ArrayBuffer.isView(file);
  if (!isView && !(file instanceof ArrayBuffer)) {
    throw new TypeError("a level or a file must be a string, an ArrayBuffer or a typed array");
  } else if (file.byteLength > MOST_BYTES) {
    throw new HeightforgeError({ kind: "limit", message: "a file is past the limit of 2 GiB" });
  }
  return isView
    ? new Uint8Array(file.buffer, file.byteOffset, file.byteLength)
    : new Uint8Array(file);
}

/**
 * Its typed arrays share one buffer of their own, which a worker can transfer.
 * @param {Exports} exports
 */
function readReply({ memory, hf_reply, hf_reply_length }) {
  const start = hf_reply() >>> 0;
  const buffer = memory.buffer.slice(start, start + (hf_reply_length() >>> 0));
  const end = buffer.byteLength - 4;
  const size = new DataView(buffer).getUint32(end, true);
  const json = new TextDecoder().decode(new Uint8Array(buffer, end - size, size));
  return JSON.parse(json, (_, value) => {
    if (value?.$f32) return new Float32Array(buffer, ...value.$f32);
    if (value?.$u32) return new Uint32Array(buffer, ...value.$u32);
    return value?.$u8 ? new Uint8Array(buffer, ...value.$u8) : value;
  });
}

/**
 * A panic leaves a notice. Running out of memory leaves none.
 * @param {Exports} exports
 * @param {unknown} trap
 * @returns {Pick<Notice, "kind" | "message">}
 */
function noticeOfTrap(exports, trap) {
  const left = exports.hf_reply_length() ? readReply(exports) : undefined;
  if (left?.kind === "internal") return left;
  const megabytes = Math.round(exports.memory.buffer.byteLength / 2 ** 20);
  const cause = `it stopped with ${megabytes} MiB in use, and may have run out of memory (${trap})`;
  return { kind: "internal", message: `Heightforge has a fault: ${cause}` };
}
