// Changes the elements that are on the page into the likeness of new ones.

/** The handlers that a kept element takes over from its new likeness. */
const HANDLERS =
  `click change input keydown blur pointerdown pointerup pointercancel dragstart dragend
  dragleave dragover drop`
    .split(/\s+/)
    .map((type) => `on${type}`);

/**
 * Two nodes with the same identity stand for the same thing.
 * @param {Node} node
 */
function identityOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const name = ["data-key", "data-place", "aria-label"].map((key) => node.getAttribute(key));
  return JSON.stringify([node.nodeName, node.getAttribute("type"), name.find(Boolean)]);
}

/**
 * @param {Element} parent
 * @param {ChildNode[]} wanted
 */
export function reconcile(parent, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const identity = identityOf(node);
    if (!spare.get(identity)?.push(node)) spare.set(identity, [node]);
  }
  const nodes = wanted.map((fresh) => {
    const old = spare.get(identityOf(fresh))?.shift();
    if (old) update(old, fresh);
    return old ?? fresh;
  });
  // The leftovers go first, since moving a node past them would cost it the focus.
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {any} old
 * @param {any} fresh Of the same kind.
 */
function update(old, fresh) {
  if (!(old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  // A select's value goes with its options, which are about to be taken.
  const { value, checked } = fresh;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) {
    const text = fresh.getAttribute(name);
    if (old.getAttribute(name) === text) continue;
    // The page's security policy forbids setting a style as an attribute.
    if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = text;
    else old.setAttribute(name, text);
  }
  for (const name of HANDLERS) Reflect.set(old, name, fresh[name]);
  reconcile(old, [...fresh.childNodes]);
  if (!old.matches("input, select, textarea")) return;
  // Setting a value moves the caret, even if it is the same.
  if (Reflect.get(old, "value") !== value) Reflect.set(old, "value", value);
  if (old instanceof HTMLInputElement) old.checked = checked;
}
