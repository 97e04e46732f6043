// A window's view of one file. The server owns the document, its history and its unsaved work. This
// sends it commands, one at a time and in the order in which the user gave them, and holds the state
// that came back last.

import { call, Failure, whileBusy } from "./api.js";
import { readPatch } from "./patch.js";
import { folder } from "./folder.js";
import { Gesture } from "./gesture.js";
import { callAtOnce } from "./socket.js";

/**
 * @typedef {object} Manner
 * @property {string} [typedAt] The place of a key whose value is refused if it is wrong.
 * @property {boolean} [isCounted] It finds its place by counting, so it is refused if another window
 *   has changed the file meanwhile.
 */

/** @typedef {(edit: unknown, manner?: Manner) => Promise<void>} Send */

/** Sends `change` when there is a new state. */
export class OpenFile extends EventTarget {
  /** @type {any} The document, as it was after the last whole step. */
  content = {};
  /** @type {Record<string, any>} A recipe's, by the places of their owners. */
  palettes = {};
  /** @type {{message: string, place: string} | null} Why it cannot be evaluated as it is. */
  problem = null;
  isUnsaved = false;
  steps = [0, 0];
  /** @type {{is: "same" | "changed" | "deleted", stamp?: string, why?: string}} */
  disk = { is: "same" };
  /** @type {string | null} */
  journalError = null;
  /** @type {string | null} */
  recoveryNote = null;
  revision = 0;
  view = crypto.randomUUID();
  /** @type {Gesture | undefined} */
  #latestDrag;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;

  /**
   * @param {string} path
   * @param {(patch: any) => Promise<void>} [onPatch] For a level, whose view
   *   follows a drag by patches, and whose state is too large to fetch for each move.
   */
  constructor(path, onPatch) {
    super();
    this.path = path;
    this.onPatch = onPatch;
  }

  async open() {
    await this.run("refresh");
    return this;
  }

  /** Whether anything has yet to reach the server. */
  get isWaiting() {
    return this.#waiting > 0;
  }

  /**
   * @param {unknown} command A function is called when its turn has come, so it sees what all
   *   earlier commands have done. It may give nothing to send.
   */
  run(command) {
    return whileBusy(
      this.#inTurn(async () => {
        const made = typeof command === "function" ? await command() : command;
        if (made) await this.#send(made, true);
      }),
    );
  }

  /**
   * One step to undo.
   * @param {unknown} edit It may be a function, as for `run`.
   * @param {Manner} manner
   */
  edit(edit, manner = {}) {
    return this.run(() => {
      const made = typeof edit === "function" ? edit() : edit;
      return made && this.#editCommand(made, manner);
    });
  }

  /**
   * A drag, which is one step to undo. Later commands wait until it has been released.
   * @param {(send: Send) => Promise<void>} advance Sends what the drag has come to. It is called at
   *   the start, and again after the gesture's `advance`.
   * @param {boolean} isAllOrNothing Whether it is taken back if any of it fails, or it leaves an error.
   */
  drag(advance, isAllOrNothing = false) {
    const gesture = new Gesture();
    this.#latestDrag?.release();
    this.#latestDrag = gesture;
    /** @type {Send} */
    const send = (edit, manner = {}) =>
      this.#send(this.#editCommand(edit, manner, gesture.id), !this.onPatch);
    gesture.done = this.#inTurn(async () => {
      const wasSound = !this.problem;
      /** @type {unknown} That of its last move. */
      let failure;
      while (!(failure && isAllOrNothing) && (await gesture.next())) {
        failure = await whileBusy(advance(send)).catch((error) => error);
      }
      await this.#send("follow", true);
      if (isAllOrNothing && wasSound && this.problem) {
        failure ??= new Failure(this.problem.message, this.problem.place);
      }
      if (gesture.isCancelled || (failure && isAllOrNothing)) {
        await this.#send({ undo: { gesture: gesture.id } }, true);
      }
      if (failure && !gesture.isCancelled) throw failure;
    });
    return gesture;
  }

  /** Takes back a drag that is under way, and says whether there was one. */
  cancelDrag() {
    return this.#latestDrag?.cancel() ?? false;
  }

  /**
   * Where a control sends its values.
   * @param {(value: any) => unknown} editOf
   * @param {string} place
   * @param {Manner} manner
   * @returns {import("./ui/inputs.js").Target}
   */
  target(editOf, place, manner = {}) {
    const strictly = { ...manner, typedAt: place };
    return {
      set: (value, isTyped) => this.edit(() => editOf(value), isTyped ? strictly : manner),
      slide: (read) => this.drag((send) => send(editOf(read()), strictly)),
    };
  }

  /**
   * @param {unknown} edit
   * @param {Manner} manner
   * @param {string} [gesture]
   */
  #editCommand(edit, { typedAt, isCounted }, gesture) {
    return { edit: { edit, gesture, typedAt, onlyAt: isCounted ? this.revision : undefined } };
  }

  /**
   * @param {unknown} command
   * @param {boolean} wantsState
   */
  async #send(command, wantsState) {
    const { path, view } = this;
    const reply = await (wantsState ? call : callAtOnce)("file/run", {
      path,
      view,
      command,
      wantsState,
    });
    if (reply.patch) await this.onPatch?.(readPatch(reply.patch, reply.buffer));
    if (reply.patch?.hasMore) await this.#send("follow", wantsState);
    else if (reply.state) this.#adopt(reply.state, reply.revision);
    const { refusal } = reply;
    if (refusal) throw new Failure(refusal.message, refusal.place, refusal.status);
  }

  /**
   * @param {object} state
   * @param {number} revision
   */
  #adopt(state, revision) {
    Object.assign(this, state, { revision });
    const others = folder.unsaved.filter((path) => path !== this.path);
    folder.unsaved = (this.isUnsaved ? [...others, this.path] : others).sort();
    this.dispatchEvent(new Event("change"));
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    this.#waiting++;
    const done = this.#queue.then(work).finally(() => this.#waiting--);
    this.#queue = done.catch(() => {});
    // The queue has just handled `done`, so a caller that ignores a failure needs a promise of its own.
    return done.then();
  }
}
