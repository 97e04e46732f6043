// A window's view of a level, which can also ask about the scene.

import { call, callQuietly } from "../api.js";
import { OpenFile } from "../file.js";

export class LevelFile extends OpenFile {
  /**
   * @param {string} route
   * @param {unknown} request
   */
  ask(route, request) {
    return call(`level/${route}`, { path: this.path, view: this.view, request });
  }

  /** Lets the server free the scene. It works while the page is closing too. */
  leave() {
    const request = { path: this.path, view: this.view, request: null };
    // A server that has stopped has nothing to free.
    callQuietly("level/leave", request, { keepalive: true }).catch(() => {});
  }
}
