// What the GPU holds of an overlay: a mask for the ground, or plates that float over it.

import { Mesh, plainTexture } from "./gl.js";

/**
 * @typedef {object} Lens Colours are from 0 to 255.
 * @property {number[][]} [slopes] One colour for each 15°.
 * @property {{weights: Uint8Array, size: number[], corner: number[], color: number[]}} [mask]
 * @property {{positions: Float32Array, colors: Uint8Array}} [plates] Separate triangles.
 * @property {boolean} [isHeatShown] Whether each part is coloured by its number of triangles.
 */

const NO_MASK = { weights: new Uint8Array(1), size: [1, 1], corner: [0, 0], color: [0, 0, 0] };
/** The powers of ten of the triangles at which a part is green, and red. */
const [COOL, HOT] = [2, 4.5];

export class LensBuffers {
  /**
   * @param {import("./gl.js").GL} gl
   * @param {Lens} lens
   */
  constructor(gl, { slopes, mask = NO_MASK, plates, isHeatShown }) {
    this.gl = gl;
    this.isHeatShown = isHeatShown;
    const [width, depth] = mask.size;
    const texture = plainTexture(gl, gl.R8, mask.size);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, depth, gl.RED, gl.UNSIGNED_BYTE, mask.weights);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.LINEAR);
    }
    const shares = (/** @type {number[]} */ color) => color.map((channel) => channel / 255);
    this.uniforms = {
      mask: texture,
      mask_corner: mask.corner,
      mask_color: shares(mask.color),
      has_mask: Number(mask !== NO_MASK),
      has_slopes: Number(Boolean(slopes)),
      "slope_colors[0]": shares(slopes?.flat() ?? Array(12).fill(0)),
    };
    const indices = plates && new Uint32Array(plates.positions.length / 3).map((_, at) => at);
    this.plates = plates && new Mesh(gl, { ...plates, indices });
  }

  /**
   * The colour that a part takes, and how much of it.
   * @param {import("./scene.js").Item} item
   */
  heatOf({ triangles }) {
    if (!this.isHeatShown) return [0, 0, 0, 0];
    const heat = Math.min(1, Math.max(0, (Math.log10(triangles) - COOL) / (HOT - COOL)));
    return [Math.min(1, 2 * heat), Math.min(1, 2 - 2 * heat), 0.05, 0.7];
  }

  free() {
    this.gl.deleteTexture(this.uniforms.mask);
    this.plates?.free();
  }
}
