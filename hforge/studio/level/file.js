// A window's view of a level, which can also ask about the scene.

import { callQuietly, coalesced, whileBusy } from "../api.js";
import { OpenFile } from "../file.js";
import { callAtOnce } from "../socket.js";

export class LevelFile extends OpenFile {
  /** Whether the scene is a draft, or has parts still to come. */
  isBehind = false;
  /** Whether the view shows an earlier state of the level. */
  isPast = false;
  #hasLeft = false;

  /**
   * @param {string} path
   * @param {(patch: any) => Promise<void>} onPatch
   */
  constructor(path, onPatch) {
    super(path, (patch) => {
      [this.isBehind, this.isPast] = [patch.isBehind, patch.isPast];
      return onPatch(patch);
    });
    this.addEventListener("change", () => this.isBehind && !this.problem && this.catchUp());
  }

  /** The server works a slice at a time, so that the user's own commands get their turns in between. */
  catchUp = coalesced(async () => {
    if (!this.#hasLeft) await this.ask("settle", null);
    if (!this.#hasLeft) await this.run("follow");
  });

  /** @type {(route: string, request: unknown) => Promise<any>} */
  ask(route, request) {
    return whileBusy(this.askQuietly(route, request));
  }

  /** @type {(route: string, request: unknown) => Promise<any>} For what the user is not waiting for. */
  askQuietly(route, request) {
    return callQuietly(`level/${route}`, { path: this.path, view: this.view, request });
  }

  /** @type {(route: "probe" | "walk", request: unknown) => Promise<any>} For each move of a drag or a walk. */
  askAtOnce(route, request) {
    return callAtOnce(`level/${route}`, { path: this.path, view: this.view, request });
  }

  /** Lets the server free the scene. It works while the page is closing too. */
  leave() {
    this.#hasLeft = true;
    const request = { path: this.path, view: this.view, request: null };
    // A server that has stopped has nothing to free.
    callQuietly("level/leave", request, { keepalive: true }).catch(() => {});
  }
}
