// Shows the errors that are not a control's own beside their causes.

import { h } from "./dom.js";
import { requestDraw } from "./drawing.js";

/** @typedef {(string | number)[]} Path */
/** @typedef {{message: string, place: string}} Problem */

/**
 * A path as the server's errors spell it, such as `layer_stack[2].params`.
 * @param {Path} path
 */
export function placeOf(path) {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
  return steps.join("").replace(/^\./, "");
}

/**
 * Whether a place is another, or lies in it.
 * @param {string} place
 * @param {string} outer
 */
export function isWithin(place, outer) {
  return place.startsWith(outer) && /^($|[.[])/.test(place.slice(outer.length));
}

/** One editor's errors: the document's, and the reason why the last command was refused. */
export class Problems {
  /** Holds an error that no control on show is the cause of. */
  banner = h("div", "banner");
  /** @type {(Problem & {revision: number}) | undefined} */
  #refusal;
  /** @type {HTMLElement[]} */
  #messages = [];

  /** @param {import("../file.js").OpenFile} file */
  constructor(file) {
    this.file = file;
  }

  /**
   * It shows until the document next changes.
   * @param {unknown} error
   * @param {string} place
   */
  refuse(error, place = "") {
    const { message } = /** @type {Error} */ (error);
    this.#refusal = { message, place, revision: this.file.revision };
    requestDraw();
  }

  dismiss() {
    this.#refusal = undefined;
  }

  /**
   * @param {Element} scope
   * @param {() => void} drawControls
   */
  draw(scope, drawControls) {
    const known = this.#messages.map((message) => message.textContent);
    for (const message of this.#messages) message.remove();
    drawControls();
    if (this.#refusal?.revision !== this.file.revision) this.dismiss();
    const problems = [this.file.problem, this.#refusal].filter((problem) => !!problem);
    this.#messages = problems.map((problem) => this.#attach(problem, scope));
    const fresh = this.#messages.find((message) => !known.includes(message.textContent));
    fresh?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Problem} problem
   * @param {Element} scope
   */
  #attach({ message, place }, scope) {
    const own = (/** @type {Element} */ element) => element.getAttribute("data-place") ?? "";
    const [holder] = [...scope.querySelectorAll("[data-place]")]
      .filter((element) => isWithin(place, own(element)))
      .sort((a, b) => own(b).length - own(a).length);
    const cause = holder || place.startsWith("tool") ? "" : place;
    const element = h("p", { className: "problem", role: "alert", "data-cause": cause }, message);
    (holder ?? this.banner).append(element);
    for (let group = element.closest("details"); group;) {
      group.open = true;
      group = group.parentElement?.closest("details") ?? null;
    }
    return element;
  }
}
