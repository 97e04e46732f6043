// The slider that shows the level as it was at any edit of the list. It changes nothing.

import { coalesced } from "../api.js";
import { h } from "../ui/dom.js";
import { requestDraw } from "../ui/drawing.js";

export class Timeline {
  /** How many of the entries are shown, if not all. */
  count = /** @type {number | undefined} */ (undefined);
  #isAsking = false;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    // Any change to the level brings the view back to the present.
    session.file.addEventListener("change", () => {
      if (!this.#isAsking && !session.file.isPast) this.count = undefined;
    });
  }

  #ask = coalesced(async () => {
    const { file, entries, problems } = this.session;
    this.#isAsking = true;
    const next = entries[this.count ?? entries.length];
    await file.ask("rewind", next?.path ?? null).then(
      () => problems.dismiss(),
      ({ message }) => problems.refuse(new Error(`The level needs a later edit here: ${message}`)),
    );
    await file.run("follow").finally(() => (this.#isAsking = false));
  });

  draw() {
    const { entries, labels } = this.session;
    const oninput = (/** @type {Event} */ { currentTarget }) => {
      const count = /** @type {HTMLInputElement} */ (currentTarget).valueAsNumber;
      this.count = count < entries.length ? count : undefined;
      requestDraw();
      this.#ask();
    };
    const last = this.count === undefined ? undefined : entries[this.count - 1];
    const text =
      this.count === undefined ? "Now" : last ? `After ${labels.get(last.key)?.name}` : "At first";
    const slider = h("input", {
      type: "range",
      max: entries.length,
      value: this.count ?? entries.length,
      "aria-label": "Show up to",
      "aria-valuetext": text,
      title: "Shows the level up to any item of the list",
      oninput,
    });
    return entries.length > 0 && h("div", "timeline", slider, h("small", {}, text));
  }
}
