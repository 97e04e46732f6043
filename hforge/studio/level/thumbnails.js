// Chooses a model or a material by its picture.

import { chooseCard } from "../ui/dialog.js";
import { context, h, iconButton } from "../ui/dom.js";
import { shortName } from "./materials.js";

/**
 * @param {import("./file.js").LevelFile} file
 * @param {"model" | "material"} kind
 * @param {string[]} names
 * @param {import("../ui/inputs.js").Binding} binding
 */
export function pictureButton(file, kind, names, binding) {
  async function open() {
    const cards = names.map((name) => ({
      value: name,
      label: shortName(name),
      picture: h("div", "picture"),
    }));
    const answer = chooseCard(`Choose a ${kind}`, cards, binding.shown);
    draw(cards);
    const chosen = await answer;
    if (chosen) binding.choose(chosen);
  }

  /**
   * One at a time, so that closing the dialog stops the work.
   * @param {{value: string, picture: HTMLElement}[]} cards
   */
  async function draw(cards) {
    for (const { value, picture } of cards) {
      if (!picture.isConnected) return;
      const problem = (/** @type {Error} */ { message }) =>
        h("p", { className: "problem", title: message }, "No picture");
      picture.append(await thumbnail(file, { [kind]: value }).catch(problem));
    }
  }

  return iconButton("texture", `Pictures for ${binding.label}`, open);
}

/**
 * @param {import("./file.js").LevelFile} file
 * @param {object} subject
 */
async function thumbnail(file, subject) {
  const { png, buffer } = await file.askQuietly("thumbnail", subject);
  const image = await createImageBitmap(new Blob([new Uint8Array(buffer, png[0], png[1])]));
  const canvas = h("canvas", { width: image.width, height: image.height });
  context(canvas).drawImage(image, 0, 0);
  return canvas;
}
