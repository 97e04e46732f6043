// The level as the GPU holds it, kept up to date by patches.

import { extent, flat, plus } from "../plane.js";
import { filterSmoothly, floats, Mesh, upload } from "./gl.js";
import { Ground } from "./ground.js";

/**
 * @typedef {object} Item
 * @property {string} group
 * @property {Mesh} mesh
 * @property {boolean} isShared Whether the mesh is a model's.
 * @property {WebGLBuffer} matrices
 * @property {number} copies
 * @property {number[]} origin Of its first copy.
 * @property {number[][]} corners Round its own mesh, in the world.
 */

/**
 * @typedef {object} Material
 * @property {number[]} color
 * @property {number} scale
 * @property {number} cutoff
 * @property {boolean} isGlass
 * @property {boolean} isPixelArt
 * @property {WebGLTexture} texture
 * @property {ImageBitmap} [picture]
 */

/** @type {ImageBitmapOptions} */
const AS_STORED = { colorSpaceConversion: "none", premultiplyAlpha: "none" };

export class Scene {
  /** @type {Map<string, Item>} */
  items = new Map();
  /** @type {Material[]} */
  materials = [];
  /** @type {Mesh[]} */
  #models = [];
  /** @type {Ground | undefined} */
  ground;

  /** @param {import("./gl.js").GL} gl */
  constructor(gl) {
    this.gl = gl;
  }

  /**
   * @param {any} patch
   * @param {ArrayBuffer} bytes
   */
  async patch(patch, bytes) {
    const { gl } = this;
    /** @type {Material[]} They are waited for first, so that no frame shows half a patch. */
    const materials = await Promise.all(
      patch.materials.map((/** @type {unknown} */ keys) => this.#material(keys, bytes)),
    );
    if (patch.isFirst) this.#clear();
    this.materials.push(...materials);
    for (const spans of patch.models) this.#models.push(new Mesh(gl, bytes, spans));
    for (const item of patch.items) this.#replace(item, bytes);
    if (!patch.ground || patch.ground.layout) {
      this.ground?.free();
      this.ground = undefined;
    }
    if (!patch.ground) return;
    const ground = (this.ground ??= new Ground(gl, patch.ground.layout, bytes));
    ground.patch(patch.ground, bytes);
    ground.dress(patch.groundMaterials.map((/** @type {number} */ index) => this.materials[index]));
  }

  #clear() {
    for (const key of this.items.keys()) this.#replace({ key }, new ArrayBuffer(0));
    for (const mesh of this.#models.splice(0)) mesh.free();
    for (const { texture } of this.materials.splice(0)) this.gl.deleteTexture(texture);
  }

  /**
   * The least and the greatest corner of a group's meshes, seen from above, if it has any.
   * @param {string} group
   */
  extentOf(group) {
    const own = [...this.items.values()].filter((item) => item.group === group);
    const corners = own.flatMap((item) => item.corners.map(flat));
    return corners.length ? extent(corners) : undefined;
  }

  /** Points round all that there is. */
  corners() {
    const built = [...this.items.values()].flatMap((item) => item.corners);
    const all = [...built, ...(this.ground?.corners() ?? [])];
    return all.length
      ? all
      : [
          [-10, 0, -10],
          [10, 0, 10],
        ];
  }

  /**
   * @param {any} item
   * @param {ArrayBuffer} bytes
   */
  #replace({ key, group, mesh, model, matrices }, bytes) {
    const { gl } = this;
    const old = this.items.get(key);
    if (old) gl.deleteBuffer(old.matrices);
    if (old && !old.isShared) old.mesh.free();
    if (!matrices) return this.items.delete(key);
    const matrix = floats(bytes, matrices);
    const isBuilt = mesh && group !== "terrain";
    this.items.set(key, {
      group,
      mesh: mesh ? new Mesh(gl, bytes, mesh) : this.#models[model],
      isShared: !mesh,
      matrices: upload(gl, bytes, matrices),
      copies: matrix.length / 16,
      origin: [...matrix.slice(12, 15)],
      corners: isBuilt ? cornersOf(floats(bytes, mesh.positions), matrix) : [],
    });
  }

  /**
   * @param {any} keys
   * @param {ArrayBuffer} bytes
   * @returns {Promise<Material>}
   */
  async #material(keys, bytes) {
    const { gl } = this;
    const file = keys.image && new Blob([new Uint8Array(bytes, keys.image[0], keys.image[1])]);
    // A model's picture that the browser cannot read leaves it plain.
    const picture = await (file && createImageBitmap(file, AS_STORED).catch(() => undefined));
    const white = new ImageData(Uint8ClampedArray.of(255, 255, 255, 255), 1);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, picture ?? white);
    filterSmoothly(gl, gl.TEXTURE_2D);
    if (keys.isPixelArt) gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return { ...keys, texture, picture };
  }
}

/**
 * @param {Float32Array} positions
 * @param {Float32Array} matrix
 */
function cornersOf(positions, matrix) {
  if (!positions.length) return [];
  const [least, most] = [[...positions.slice(0, 3)], [...positions.slice(0, 3)]];
  positions.forEach((value, index) => {
    least[index % 3] = Math.min(least[index % 3], value);
    most[index % 3] = Math.max(most[index % 3], value);
  });
  const column = (/** @type {number} */ index) => [...matrix.slice(4 * index, 4 * index + 3)];
  const all = [least, [most[0], least[1], least[2]], [least[0], most[1], most[2]], most];
  return all.map((local) =>
    local.reduce((world, metres, axis) => plus(world, column(axis), metres), column(3)),
  );
}
