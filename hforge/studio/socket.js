// The calls of a drag, over a WebSocket. A browser takes several milliseconds longer over each `fetch`.

import { callQuietly, Failure, noAnswer, token, unpack } from "./api.js";

/** @type {WebSocket | undefined} */
let socket;
/** @type {{resolve(buffer: ArrayBuffer): void, reject(error: Error): void}[]} The server answers in turn. */
let waiting = [];

export function connect() {
  if (socket) return;
  socket = new WebSocket(`ws://${location.host}/api/socket`, ["heightforge", String(token)]);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => waiting.shift()?.resolve(data);
  socket.onclose = () => {
    for (const { reject } of waiting) reject(noAnswer());
    [socket, waiting] = [undefined, []];
  };
}

/**
 * Like `callQuietly`, for the few routes that the socket serves.
 * @param {string} route
 * @param {unknown} request
 */
export async function callAtOnce(route, request) {
  connect();
  if (socket?.readyState !== WebSocket.OPEN) return callQuietly(route, request);
  socket.send(JSON.stringify({ route, request }));
  const reply = unpack(await new Promise((resolve, reject) => waiting.push({ resolve, reject })));
  const { failure } = reply;
  if (failure) throw new Failure(failure.message, failure.place, failure.status);
  return reply;
}
