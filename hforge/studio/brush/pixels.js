// A brush's pixels as the page holds them.

/** @typedef {{width: number, pixels: number[][]}} Pixels Rows of RGBA. */

export const MAX_SIDE = 64;

/** @param {Pixels} content */
export function sizeOf({ width, pixels }) {
  return [width, pixels.length / width];
}

/**
 * @param {number[]} size
 * @returns {Pixels}
 */
export function blankPixels([width, height]) {
  return { pixels: Array(width * height).fill([0, 0, 0, 0]), width };
}

/** @param {Pixels} content */
export function pixelsImage({ width, pixels }) {
  return new ImageData(Uint8ClampedArray.from(pixels.flat()), width);
}
