import { button, h } from "./dom.js";

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} children
 * @param {HTMLElement[]} buttons
 */
function open(title, children, buttons, way = "Cancel") {
  const cancel = button(way, () => dialog.close());
  const footer = h("footer", {}, cancel, buttons);
  const form = h("form", { method: "dialog" }, h("h2", {}, title), children, footer);
  const dialog = h("dialog", {}, form);
  document.body.append(dialog);
  dialog.showModal();
  /** @type {Promise<string>} */
  const answer = new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
  return { dialog, form, answer };
}

/**
 * Gives the label of the button that was pressed, or "" for none.
 * @param {string} title
 * @param {string} text
 * @param {string[]} labels
 */
export function choose(title, text, labels) {
  const buttons = labels.map((value) => h("button", { value }, value));
  return open(title, [h("p", {}, text)], buttons).answer;
}

/**
 * Gives the value of the card that was pressed, or "" for none.
 * @param {string} title
 * @param {{value: string, label: string, note?: string, picture?: HTMLElement}[]} cards
 * @param {string} current
 */
export function chooseCard(title, cards, current) {
  const buttons = cards.map(({ value, label, note, picture }) => {
    const settings = {
      value,
      className: "card",
      autofocus: value === current,
      "aria-label": label,
      title: value,
    };
    return h("button", settings, picture, h("b", {}, label), note && h("small", {}, note));
  });
  const { dialog, answer } = open(title, [h("div", "cards", buttons)], []);
  dialog.classList.add("broad");
  return answer;
}

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} children
 */
export function tell(title, children) {
  open(title, children, [], "Close").dialog.classList.add("broad");
}

/**
 * Asks for a name, and stays open with the error if `accept` throws one.
 * @param {{title: string, verb: string, value?: string, label?: string}} texts
 * @param {(name: string) => unknown} accept
 * @param {import("./dom.js").Child[]} extra
 */
export function askName({ title, verb, value = "", label = "Name" }, accept, extra = []) {
  const input = h("input", { value, required: true, spellcheck: false, autofocus: true });
  const problem = h("p", "problem");
  const row = h("label", "field", h("span", {}, label), input);
  const submit = h("button", "primary", verb);
  const { dialog, form, answer } = open(title, [row, ...extra, problem], [submit]);
  input.select();
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await accept(input.value.trim());
      dialog.close();
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  };
  return answer;
}
