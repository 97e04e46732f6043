// The panels keep no values of their own. Whenever anything changes, all of them are drawn again from
// the document, and `fill` touches only the elements that differ.

let draw = () => {};
let isRequested = false;

/** @param {() => void} drawAll */
export function drawWith(drawAll) {
  draw = drawAll;
}

/** The drawing comes once the current event has been handled, and so never in the midst of one. */
export function requestDraw() {
  if (isRequested) return;
  isRequested = true;
  queueMicrotask(() => {
    isRequested = false;
    draw();
  });
}
