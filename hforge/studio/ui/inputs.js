// What the user has entered, and the document does not have yet.
//
// A control shows the document's value, except while it has an entry here: from the first key press
// until the server has accepted the value. One that is refused stays, with the reason.

import { requestDraw } from "./drawing.js";

/**
 * @typedef {object} Target Where a control's values go.
 * @property {(value: any, isTyped: boolean) => unknown} set It fails if the value is refused.
 * @property {(read: () => unknown) => import("../gesture.js").Gesture} [slide] Starts a drag.
 * @property {boolean} [isLocal] The value is the page's own, such as a tool's, and not a file's.
 */

/**
 * @typedef {object} Source
 * @property {string} key The same from one drawing to the next.
 * @property {string} label
 * @property {any} stored The document's value, in the form that the control shows.
 * @property {(shown: any) => unknown} [parse] From that form. It throws if it cannot.
 * @property {Target} target
 */

/**
 * @typedef {object} Entry
 * @property {Source} source
 * @property {any} shown
 * @property {"typed" | "sliding" | "sent" | "refused"} state
 * @property {import("../gesture.js").Gesture} [gesture]
 * @property {Promise<void>} [answer] It never fails.
 * @property {string} [error]
 */

/**
 * @typedef {object} Binding All that a control needs.
 * @property {string} label
 * @property {any} shown
 * @property {string} [error]
 * @property {(shown: any) => void} choose Sends a choice at once.
 * @property {(shown: any) => void} type Holds a text until `commit`.
 * @property {(shown: any) => void} slide Sends a value of a drag, which `release` ends.
 * @property {() => void} release
 * @property {(isRetry?: boolean) => void} commit
 * @property {() => void} revert
 */

class Inputs {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Set<string>} */
  #drawn = new Set();

  /**
   * @param {Source} source
   * @returns {Binding}
   */
  bind(source) {
    const { key, label, stored } = source;
    const entry = this.#entries.get(key);
    this.#drawn.add(key);
    if (entry) [entry.shown, entry.source] = [refreshed(entry, stored), source];
    return {
      label,
      shown: entry && !entry.gesture?.isCancelled ? entry.shown : stored,
      error: entry?.error,
      choose: (shown) => this.#send(this.#enter(source, shown), false),
      type: (shown) => void this.#enter(source, shown),
      slide: (shown) => this.#slide(source, shown),
      release: () => this.#release(this.#entries.get(key)),
      commit: (isRetry) => this.#commit(this.#entries.get(key), isRetry),
      revert: () => this.#drop((one) => one.source.key === key),
    };
  }

  /** Sends all that has been typed, and waits for the answer to all that has been sent. */
  async commit() {
    const entries = [...this.#entries.values()];
    for (const entry of entries) this.#finish(entry);
    await Promise.all(entries.map(({ answer }) => answer));
  }

  /** Whether a control shows a value of the file that the document does not have. */
  get isAhead() {
    return [...this.#entries.values()].some(({ source }) => !source.target.isLocal);
  }

  /**
   * The label of a control whose value has been refused, if there is one.
   * @param {boolean} isLocal
   */
  refusedLabel(isLocal) {
    const entries = [...this.#entries.values()].filter(({ state }) => state === "refused");
    return entries.find(({ source }) => Boolean(source.target.isLocal) === isLocal)?.source.label;
  }

  /**
   * Lets those controls show the document again, and says whether there were any.
   * @param {"typed" | "refused"} state
   * @param {boolean} isLocal
   */
  drop(state, isLocal = false) {
    return this.#drop(
      (entry) => entry.state === state && Boolean(entry.source.target.isLocal) === isLocal,
    );
  }

  /**
   * Draws the controls. Gives a message for each refused value whose control is no longer there.
   * @param {() => void} draw
   */
  drawing(draw) {
    this.#drawn.clear();
    draw();
    const gone = [...this.#entries.values()].filter(({ source }) => !this.#drawn.has(source.key));
    for (const entry of gone) this.#finish(entry);
    const refused = gone.filter(({ state }) => state === "refused");
    for (const { source } of refused) this.#entries.delete(source.key);
    return refused.map(({ source, error }) => `${source.label} was not changed: ${error}`);
  }

  /** @param {(entry: Entry) => boolean} isMeant */
  #drop(isMeant) {
    const meant = [...this.#entries.values()].filter(isMeant);
    for (const { source, gesture } of meant) {
      gesture?.cancel();
      this.#entries.delete(source.key);
    }
    requestDraw();
    return meant.length > 0;
  }

  /**
   * @param {Source} source
   * @param {unknown} shown
   */
  #enter(source, shown) {
    /** @type {Entry} */
    const entry = { source, shown, state: "typed" };
    this.#entries.get(source.key)?.gesture?.release();
    this.#entries.set(source.key, entry);
    requestDraw();
    return entry;
  }

  /**
   * @param {Source} source
   * @param {unknown} shown
   */
  #slide(source, shown) {
    const { slide } = source.target;
    if (!slide) return this.#send(this.#enter(source, shown), true);
    const known = this.#entries.get(source.key);
    const entry = known?.state === "sliding" ? known : this.#enter(source, shown);
    [entry.shown, entry.state] = [shown, "sliding"];
    entry.gesture ??= slide(() => valueOf(entry));
    entry.gesture.advance();
    requestDraw();
  }

  /** @param {Entry} entry */
  #finish(entry) {
    this.#release(entry);
    this.#commit(entry);
  }

  /** @param {Entry | undefined} entry */
  #release(entry) {
    if (entry?.state !== "sliding") return;
    entry.gesture?.release();
    entry.answer = this.#await(entry, () => entry.gesture?.done);
  }

  /**
   * It leaves a drag alone, since a box loses the focus only after its slider has begun one.
   * @param {Entry | undefined} entry
   * @param {boolean} isRetry Whether a value that was refused is sent again.
   */
  #commit(entry, isRetry = false) {
    if (entry?.state === "typed" || (isRetry && entry?.state === "refused")) {
      this.#send(entry, true);
    }
  }

  /**
   * @param {Entry} entry
   * @param {boolean} isTyped
   */
  #send(entry, isTyped) {
    entry.answer = this.#await(entry, () => entry.source.target.set(valueOf(entry), isTyped));
  }

  /**
   * @param {Entry} entry
   * @param {() => unknown} work
   */
  async #await(entry, work) {
    entry.state = "sent";
    try {
      await work();
      const { key } = entry.source;
      if (this.#entries.get(key) === entry) this.#entries.delete(key);
    } catch (error) {
      [entry.state, entry.error] = ["refused", /** @type {Error} */ (error).message];
    }
    requestDraw();
  }
}

/**
 * Of several boxes, those that the user has not changed go on following the document.
 * @param {Entry} entry
 * @param {any} stored
 */
function refreshed({ shown, source }, stored) {
  if (![shown, source.stored, stored].every(Array.isArray)) return shown;
  return shown.map((/** @type {string} */ text, /** @type {number} */ index) =>
    text === source.stored[index] ? stored[index] : text,
  );
}

/** @param {Entry} entry */
function valueOf({ source, shown }) {
  return source.parse ? source.parse(shown) : shown;
}

export const inputs = new Inputs();

/**
 * For a choice that is the page's own, and cannot be refused.
 * @param {string} label
 * @param {unknown} stored
 * @param {(value: any) => unknown} set
 */
export function local(label, stored, set) {
  return inputs.bind({ key: `local ${label}`, label, stored, target: { set, isLocal: true } });
}
