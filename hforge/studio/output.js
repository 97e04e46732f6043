// The button that saves a file, and then writes what is made from it.

import { call, callQuietly } from "./api.js";
import { save } from "./commands.js";
import { notify } from "./notice.js";
import { button, h } from "./ui/dom.js";
import { requestDraw } from "./ui/drawing.js";

const POLL_MILLISECONDS = 150;

/**
 * Gives a function that draws it.
 * @param {import("./file.js").OpenFile} file
 * @param {{label: string, title: string, route: string, progressRoute?: string}} job
 */
export function outputButton(file, { label, title, route, progressRoute }) {
  let isRunning = false;
  /** @type {number | undefined} */
  let done;

  async function poll() {
    while (isRunning && progressRoute) {
      done = (await callQuietly(progressRoute, null)).done;
      requestDraw();
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  }

  async function run() {
    if (!(await save(file))) return;
    [isRunning, done] = [true, undefined];
    requestDraw();
    try {
      const [{ summary }] = await Promise.all([
        call(route, { path: file.path }).finally(() => (isRunning = false)),
        poll(),
      ]);
      notify(summary);
    } finally {
      requestDraw();
    }
  }

  return () => [
    isRunning && h("progress", { max: 1, value: done, "aria-label": label }),
    button(label, run, { icon: "bake", title, disabled: isRunning }),
  ];
}
