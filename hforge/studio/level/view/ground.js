// The terrain's textures, in the form that the shipped shaders read.

import { minus } from "../plane.js";
import { filterSmoothly, Mesh, plainTexture } from "./gl.js";

export class Ground {
  /** @type {any[]} The uniforms of each ring of the clipmap, if it has one. */
  rings = [];
  #heights = [Infinity, -Infinity];

  /**
   * @param {import("./gl.js").GL} gl
   * @param {any} layout
   * @param {unknown[]} ringMeshes
   */
  constructor(gl, { least, size, spacing, corner }, ringMeshes) {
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
    /** @type {number[][]} The least and the greatest corner of the part in view, in metres. */
    this.shown = [corner, [0, 1].map((axis) => corner[axis] + (size[axis] - 1) * spacing[axis])];
    /** Those of all of it. */
    this.extent = this.shown;
    /** @type {Mesh[]} */
    this.ringMeshes = ringMeshes.map((surface) => new Mesh(gl, surface));
    /** @type {Record<string, WebGLTexture>} */
    this.textures = {
      heights: plainTexture(gl, gl.R32F, size),
      holes: plainTexture(gl, gl.R8, size),
      ids: plainTexture(gl, gl.RGBA8, size),
      weights: plainTexture(gl, gl.RGBA8, size),
    };
    this.map = {
      "map.least": [0, 0],
      "map.greatest": minus(size, [1, 1]),
      "map.spacing": spacing,
      corner,
    };
  }

  /** @param {any} patch */
  patch({ heights, paint }) {
    const { gl, textures } = this;
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    /** @type {(name: string, area: any, format: number, data: Uint8Array | Float32Array) => void} */
    const write = (name, { least, size: [width, depth] }, format, data) => {
      const [x, z] = minus(least, this.least);
      const type = data instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE;
      gl.bindTexture(gl.TEXTURE_2D, textures[name]);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, x, z, width, depth, format, type, data);
    };
    for (const area of heights) {
      const { metres, holes } = area;
      write("heights", area, gl.RED, metres);
      write("holes", area, gl.RED, holes);
      // A few samples are enough to aim the camera by.
      for (let index = 0; index < metres.length; index += 61) {
        const [low, high] = this.#heights;
        this.#heights = [Math.min(low, metres[index]), Math.max(high, metres[index])];
      }
    }
    for (const area of paint) {
      write("ids", area, gl.RGBA, area.ids);
      write("weights", area, gl.RGBA, area.weights);
    }
  }

  /** @param {any} layers */
  dress({ side, looks, ...arrays }) {
    const { gl, textures } = this;
    for (const name of ["looks", "colors", "surfaces"]) gl.deleteTexture(textures[name] ?? null);
    const count = looks.length / 4;
    textures.looks = plainTexture(gl, gl.RGBA32F, [count, 1]);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, count, 1, gl.RGBA, gl.FLOAT, looks);

    const array = gl.TEXTURE_2D_ARRAY;
    for (const [name, format] of Object.entries({ colors: gl.SRGB8_ALPHA8, surfaces: gl.RGBA8 })) {
      const pixels = arrays[name];
      gl.bindTexture(array, (textures[name] = gl.createTexture()));
      gl.texStorage3D(array, Math.log2(side) + 1, format, side, side, count);
      gl.texSubImage3D(array, 0, 0, 0, 0, side, side, count, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      filterSmoothly(gl, array);
    }
  }

  corners() {
    const heights = this.#heights.every(Number.isFinite) ? this.#heights : [0, 0];
    return this.shown.map(([x, z], end) => [x, heights[end], z]);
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
