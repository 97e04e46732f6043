// Calls to the server, which does all the computing.

const token = new URLSearchParams(location.search).get("token");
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
  }).catch(() => {
    throw new Failure(
      "The server does not answer. Start `hforge studio` again, and open the address that it prints: the changes made so far are kept.",
    );
  });
  if (!response.ok) {
    const { message, place } = await response.json();
    throw new Failure(message, place, response.status);
  }
  const buffer = await response.arrayBuffer();
  const end = buffer.byteLength - 4;
  const length = new DataView(buffer).getUint32(end, true);
  const json = new TextDecoder().decode(new Uint8Array(buffer, end - length, length));
  return Object.defineProperty(JSON.parse(json), "buffer", { value: buffer });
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
