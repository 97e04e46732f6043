// The commands that every editor has. Each counts what is still being typed.

import { Failure } from "./api.js";
import { notify } from "./notice.js";
import { choose } from "./ui/dialog.js";
import { inputs } from "./ui/inputs.js";

/** @typedef {import("./file.js").OpenFile} OpenFile */

/**
 * Takes back the latest thing that the user did: a drag that is under way, a value that was
 * refused, or else a step of the document.
 * @param {OpenFile} file
 */
export function undo(file) {
  if (file.cancelDrag() || inputs.drop("typed", true)) return;
  // A typed text becomes a step first, so that it can be redone.
  const answered = inputs.commit();
  file.run(async () => {
    await answered;
    return !inputs.drop("refused") && { undo: {} };
  });
}

/** @param {OpenFile} file */
export function redo(file) {
  const answered = inputs.commit();
  file.run(async () => {
    await answered;
    inputs.drop("refused");
    return "redo";
  });
}

/**
 * Asks first if the file has an error, or if that would replace another program's work.
 * @param {OpenFile} file
 * @param {() => unknown} [discard] Offered in place of replacing.
 * @returns {Promise<boolean>} Whether the file now says what the controls show.
 */
export async function save(file, discard) {
  const answered = inputs.commit();
  /** @type {string | undefined} */
  let refused;
  let hasError = false;
  try {
    await file.run(async () => {
      await answered;
      refused = inputs.refusedLabel(false);
      hasError = Boolean(file.problem && file.isUnsaved);
      return !refused && !hasError && { save: {} };
    });
    if (refused) {
      notify(`Not saved, since ${refused} has an error. Mend it, or undo it.`);
      /** @type {HTMLElement | null} */ (document.querySelector("[aria-invalid]"))?.focus();
      return false;
    }
    if (hasError) {
      const { place, message } = file.problem ?? {};
      const text = `The file cannot be used until this is mended: ${place ? `${place}: ` : ""}${message}.`;
      if (!(await choose("Save with an error?", text, ["Save anyway"]))) return false;
      await file.run({ save: {} });
    }
  } catch (error) {
    if (!(error instanceof Failure && error.isConflict)) throw error;
    if (!(await replace(file, discard))) return false;
  }
  notify("");
  return true;
}

/**
 * @param {OpenFile} file
 * @param {(() => unknown) | undefined} discard
 */
async function replace(file, discard) {
  // The answer is about the file as it is now, and not as it may be by the time of the answer.
  const { stamp } = file.disk;
  const answers = [...(discard ? ["Discard my changes"] : []), "Replace it"];
  const answer = await choose("Replace the file?", `${file.path} has changed on disk.`, answers);
  if (answer === "Discard my changes") await discard?.();
  if (answer === "Replace it") await file.run({ save: { replace: stamp } });
  return answer === "Replace it";
}
