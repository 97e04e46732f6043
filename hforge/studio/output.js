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
 * @param {object} job
 * @param {string} job.label
 * @param {string} job.title
 * @param {string} job.route
 * @param {string} [job.progressRoute]
 * @param {() => Promise<object | undefined>} [job.ask] Gives more keys for the request, or nothing to stop.
 * @param {(reply: any) => void} [job.report]
 */
export function outputButton(file, { label, title, route, progressRoute, ask, report }) {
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
    const keys = (await save(file)) && (ask ? await ask() : {});
    if (!keys) return;
    [isRunning, done] = [true, undefined];
    requestDraw();
    try {
      const [reply] = await Promise.all([
        call(route, { path: file.path, ...keys }).finally(() => (isRunning = false)),
        poll(),
      ]);
      if (report) report(reply);
      else notify(reply.summary);
    } finally {
      requestDraw();
    }
  }

  return () => [
    isRunning && h("progress", { max: 1, value: done, "aria-label": label }),
    button(label, run, { icon: "bake", title, disabled: isRunning }),
  ];
}
