// The level's warnings, by the items that they are about.

import { callQuietly, coalesced } from "../api.js";
import { requestDraw } from "../ui/drawing.js";
import { isWithin, placeOf } from "../ui/problems.js";

/** They take a whole build, so they wait for a pause in the editing. */
const PAUSE_MILLISECONDS = 400;

export class Warnings {
  /** @type {Map<string, string[]>} By the keys of entries, and under "" for the level as a whole. */
  byEntry = new Map();
  #timer = 0;

  /**
   * @param {import("./session.js").Session} session
   * @param {AbortSignal} signal
   */
  constructor(session, signal) {
    this.session = session;
    session.file.addEventListener("change", () => this.#schedule(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  #schedule() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#fetch, PAUSE_MILLISECONDS);
  }

  #fetch = coalesced(async () => {
    const { file, entries } = this.session;
    const { revision } = file;
    if (file.problem) return;
    // The notice under the top bar tells of a server that has gone.
    const reply = await callQuietly("level/warnings", { path: file.path }).catch(() => ({}));
    if (!reply.warnings || revision !== file.revision) return;
    const places = entries.map((entry) => placeOf(entry.path));
    this.byEntry = new Map();
    for (const { file: included, place, message } of reply.warnings) {
      const entry = included
        ? entries.find(({ list, body }) => list === "include" && body.file === included)
        : entries[places.findLastIndex((own) => isWithin(place, own))];
      const cause = [included, (included || !entry) && place].filter(Boolean);
      const key = entry?.key ?? "";
      this.byEntry.set(key, [...(this.byEntry.get(key) ?? []), [...cause, message].join(": ")]);
    }
    requestDraw();
  });
}
