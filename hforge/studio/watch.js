// Keeps a window up to date with what other windows and other programs do.

import { callQuietly } from "./api.js";
import { folder } from "./folder.js";
import { requestDraw } from "./ui/drawing.js";

/** Asking, and not holding a connection open, since a browser allows a server only six. */
const POLL_MILLISECONDS = 500;

/** Why the server cannot be reached, while that is so. */
export const connection = { error: "" };

/**
 * @param {() => import("./file.js").OpenFile | undefined} shown
 * @param {() => unknown} reopen For when the server no longer has the file open.
 */
export async function watch(shown, reopen) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    if (document.hidden) continue;
    const before = JSON.stringify([connection, folder.unsaved]);
    connection.error = await catchUp(shown, reopen).then(
      () => "",
      (error) => error.message,
    );
    if (before !== JSON.stringify([connection, folder.unsaved])) requestDraw();
  }
}

/**
 * @param {() => import("./file.js").OpenFile | undefined} shown
 * @param {() => unknown} reopen
 */
async function catchUp(shown, reopen) {
  const file = shown();
  const seen = file?.revision;
  const { revision, unsaved } = await callQuietly("file/status", file?.path ?? null);
  // A command of this window's own has overtaken the answer, or will bring a newer one.
  if (file !== shown() || file?.isWaiting || file?.revision !== seen) return;
  folder.unsaved = unsaved;
  if (file && revision === null) reopen();
  else if (file && revision !== seen) await file.run("follow");
}
