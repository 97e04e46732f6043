// Calls to the server, which does all the computing.

export const token = new URLSearchParams(location.search).get("token");
let unanswered = 0;

/** A refusal by the server, with the keys that lead to its cause. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {string} place
   * @param {number} status
   */
  constructor(message, place = "", status = 0) {
    super(message);
    this.place = place;
    this.isConflict = status === 409;
  }
}

/**
 * Gives the reply's JSON, with `buffer` holding the bytes that its spans refer to.
 * @param {string} route
 * @param {unknown} request
 * @returns {Promise<any>}
 */
export function call(route, request = null) {
  return whileBusy(callQuietly(route, request));
}

/**
 * Marks the page as waiting until some work is done.
 * @template T
 * @param {Promise<T>} work
 */
export async function whileBusy(work) {
  document.body.ariaBusy = String(++unanswered > 0);
  try {
    return await work;
  } finally {
    document.body.ariaBusy = String(--unanswered > 0);
  }
}

/**
 * A call that the user is not waiting for.
 * @param {string} route
 * @param {unknown} request
 * @param {RequestInit} settings
 * @returns {Promise<any>}
 */
export async function callQuietly(route, request, settings = {}) {
  const response = await fetch(`/api/${route}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(request),
    ...settings,
  }).catch(() => Promise.reject(noAnswer()));
  if (!response.ok) {
    const { message, place } = await response.json();
    throw new Failure(message, place, response.status);
  }
  return unpack(await response.arrayBuffer());
}

export function noAnswer() {
  return new Failure(
    "The server does not answer. Start `hforge studio` again, and open the address that it prints: the changes made so far are kept.",
  );
}

/**
 * Replies and packets are some bytes, their JSON, and the JSON's length.
 * @param {ArrayBuffer} buffer
 * @param {number} end The offset after that length.
 */
export function trailingJson(buffer, end) {
  const jsonEnd = end - 4;
  const length = new DataView(buffer).getUint32(jsonEnd, true);
  return new TextDecoder().decode(new Uint8Array(buffer, jsonEnd - length, length));
}

/** @param {ArrayBuffer} buffer */
export function unpack(buffer) {
  const json = trailingJson(buffer, buffer.byteLength);
  return Object.defineProperty(JSON.parse(json), "buffer", { value: buffer });
}

/**
 * Sends a file with a request, in the same form.
 * @param {string} route
 * @param {Blob} file
 * @param {unknown} request
 */
export function upload(route, file, request) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const body = new Blob([file, json, Uint32Array.of(json.length)]);
  return whileBusy(callQuietly(route, null, { body }));
}

/**
 * @param {{buffer: ArrayBuffer}} reply
 * @param {{size: [number, number], pixels: [number, number]}} image
 */
export function imageOf(reply, { size, pixels }) {
  return new ImageData(new Uint8ClampedArray(reply.buffer, ...pixels), ...size);
}

/**
 * Runs `work` once at a time. Calls that come meanwhile make it run once more, so that a drag never
 * builds a backlog.
 * @param {() => Promise<void>} work
 */
export function coalesced(work) {
  /** @type {Promise<void> | undefined} */
  let running;
  let isWanted = false;
  async function repeat() {
    while (isWanted) {
      isWanted = false;
      await work();
    }
  }
  return () => {
    isWanted = true;
    return (running ??= repeat().finally(() => (running = undefined)));
  };
}
