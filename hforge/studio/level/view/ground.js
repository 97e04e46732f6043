// The terrain's textures, in the form that the shipped shaders read.

import { context, h } from "../../ui/dom.js";
import { minus } from "../plane.js";
import { filterSmoothly, floats, Mesh, plainTexture } from "./gl.js";

/** Every material's picture is stretched to this, to share one array. */
const LAYER_SIDE = 512;
const BARE = { color: [0.25, 0.3, 0.14, 1], scale: 1, picture: undefined, isPixelArt: false };

export class Ground {
  /** @type {any[]} The uniforms of each ring of the clipmap, if it has one. */
  rings = [];
  #heights = [Infinity, -Infinity];
  /** @type {unknown[] | undefined} */
  #materials;

  /**
   * @param {import("./gl.js").GL} gl
   * @param {any} layout
   * @param {ArrayBuffer} bytes
   */
  constructor(gl, { least, greatest, spacing, corner, ringMeshes }, bytes) {
    const size = minus(greatest, least).map((quads) => quads + 1);
    const most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (Math.max(...size) > most) {
      throw new Error(
        `This browser can show a terrain of ${most} samples a side, not ${Math.max(...size)}.`,
      );
    }
    this.gl = gl;
    this.least = least;
    /** @type {number[]} */
    this.spacing = spacing;
    /** @type {number[][]} Its least and its greatest corner, in metres. */
    this.extent = [corner, size.map((side, axis) => corner[axis] + (side - 1) * spacing[axis])];
    /** @type {Mesh[]} */
    this.ringMeshes = ringMeshes.map((/** @type {unknown} */ spans) => new Mesh(gl, bytes, spans));
    /** @type {Record<string, WebGLTexture>} */
    this.textures = {
      heights: plainTexture(gl, gl.R32F, size),
      holes: plainTexture(gl, gl.R8, size),
      ids: plainTexture(gl, gl.RGBA8, size),
      weights: plainTexture(gl, gl.RGBA8, size),
    };
    this.map = { "map.least": least, "map.greatest": greatest, "map.spacing": spacing, corner };
  }

  /**
   * @param {any} patch
   * @param {ArrayBuffer} bytes
   */
  patch({ heights, weights }, bytes) {
    const { gl, textures } = this;
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    /** @type {(name: string, area: any, format: number, data: Uint8Array | Float32Array) => void} */
    const write = (name, { least, size: [width, depth] }, format, data) => {
      const [x, z] = minus(least, this.least);
      const type = data instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE;
      gl.bindTexture(gl.TEXTURE_2D, textures[name]);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, x, z, width, depth, format, type, data);
    };
    const raw = (/** @type {import("./gl.js").Span} */ span) => new Uint8Array(bytes, ...span);
    for (const area of heights) {
      const metres = floats(bytes, area.images[0]);
      write("heights", area, gl.RED, metres);
      write("holes", area, gl.RED, raw(area.images[1]));
      // A few samples are enough to aim the camera by.
      for (let index = 0; index < metres.length; index += 61) {
        const [low, high] = this.#heights;
        this.#heights = [Math.min(low, metres[index]), Math.max(high, metres[index])];
      }
    }
    for (const area of weights) {
      write("ids", area, gl.RGBA, raw(area.images[0]));
      write("weights", area, gl.RGBA, raw(area.images[1]));
    }
  }

  /** @param {import("./scene.js").Material[]} materials */
  dress(materials) {
    const { gl, textures } = this;
    const isSame = this.#materials?.length === materials.length;
    if (isSame && materials.every((material, id) => material === this.#materials?.[id])) return;
    this.#materials = materials;
    const looks = materials.length ? materials : [BARE];
    const pictured = looks.filter(({ picture }) => picture);
    for (const name of ["looks", "layers"]) gl.deleteTexture(textures[name] ?? null);

    textures.looks = plainTexture(gl, gl.RGBA32F, [looks.length, 2]);
    const mappings = looks.flatMap((look) => [look.scale, pictured.indexOf(look), 0, 0]);
    const rows = Float32Array.from([...looks.flatMap(({ color }) => color), ...mappings]);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, looks.length, 2, gl.RGBA, gl.FLOAT, rows);

    const [array, side] = [gl.TEXTURE_2D_ARRAY, LAYER_SIDE];
    gl.bindTexture(array, (textures.layers = gl.createTexture()));
    gl.texStorage3D(array, Math.log2(side) + 1, gl.SRGB8_ALPHA8, side, side, pictured.length || 1);
    pictured.forEach(({ picture, isPixelArt }, layer) => {
      const canvas = h("canvas", { width: side, height: side });
      context(canvas).imageSmoothingEnabled = !isPixelArt;
      if (picture) context(canvas).drawImage(picture, 0, 0, side, side);
      gl.texSubImage3D(array, 0, 0, 0, layer, side, side, 1, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
    });
    filterSmoothly(gl, array);
  }

  corners() {
    return this.extent.map(([x, z], end) => [x, this.#heights[end], z]);
  }

  /** @param {number[]} point */
  nearest(point) {
    const [least, most] = this.extent;
    return point.map((metres, axis) => Math.min(most[axis], Math.max(least[axis], metres)));
  }

  free() {
    for (const texture of Object.values(this.textures)) this.gl.deleteTexture(texture);
    for (const mesh of this.ringMeshes) mesh.free();
  }
}
