// The level as the GPU holds it, kept up to date by patches.

import { extent, flat, plus } from "../plane.js";
import { filterSmoothly, Mesh, upload } from "./gl.js";
import { Ground } from "./ground.js";

/**
 * @typedef {object} Item
 * @property {string} group
 * @property {Mesh[]} meshes
 * @property {boolean} isShared Whether those are a model's.
 * @property {WebGLBuffer} matrices
 * @property {number} copies
 * @property {number} triangles Of all its copies.
 * @property {number[]} origin Of its first copy.
 * @property {number[][]} corners Round its own meshes, in the world.
 */

/**
 * @typedef {object} Material
 * @property {number[]} color
 * @property {number} scale
 * @property {number} cutoff
 * @property {boolean} isGlass
 * @property {WebGLTexture} texture
 */

/** @type {ImageBitmapOptions} */
const AS_STORED = { colorSpaceConversion: "none", premultiplyAlpha: "none" };

export class Scene {
  /** @type {Map<string, Item>} */
  items = new Map();
  /** @type {Material[]} */
  materials = [];
  /** @type {Mesh[][]} */
  #models = [];
  /** @type {Ground | undefined} */
  ground;
  /** @type {unknown} The terrain's materials, which outlast a change of its layout. */
  #layers;

  /** @param {import("./gl.js").GL} gl */
  constructor(gl) {
    this.gl = gl;
  }

  /** @param {any} patch */
  async patch(patch) {
    /** @type {Material[]} They are waited for first, so that no frame shows half a patch. */
    const materials = await Promise.all(
      patch.materials.map((/** @type {unknown} */ keys) => this.#material(keys)),
    );
    if (patch.isFirst) this.#clear();
    this.materials.push(...materials);
    for (const model of patch.models) this.#models.push(this.#meshes(model.surfaces));
    for (const key of patch.removed) this.#remove(key);
    for (const item of patch.items) this.#replace(item);
    if (!patch.ground || patch.ground.layout) {
      this.ground?.free();
      this.ground = undefined;
    }
    this.#layers = patch.layers ?? this.#layers;
    if (!patch.ground) return;
    const ground = (this.ground ??= new Ground(this.gl, patch.ground.layout, patch.ringMeshes));
    if (patch.layers || patch.ground.layout) ground.dress(this.#layers);
    ground.extent = patch.extent;
    ground.patch(patch.ground);
  }

  #clear() {
    for (const key of this.items.keys()) this.#remove(key);
    for (const mesh of this.#models.splice(0).flat()) mesh.free();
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

  /** By the first word of each group, such as `scatter` or `floor`. */
  triangleCounts() {
    /** @type {Map<string, number>} */
    const counts = new Map();
    const { rings = [], ringMeshes = [] } = this.ground ?? {};
    const ofRings = rings.map(({ mesh }) => ({
      group: "terrain",
      triangles: ringMeshes[mesh].count / 3,
    }));
    for (const { group, triangles } of [...this.items.values(), ...ofRings]) {
      const [name] = group.split(":");
      counts.set(name, (counts.get(name) ?? 0) + triangles);
    }
    return counts;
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

  /** @param {unknown[]} surfaces */
  #meshes(surfaces) {
    return surfaces.map((surface) => new Mesh(this.gl, surface));
  }

  /** @param {string} key */
  #remove(key) {
    const old = this.items.get(key);
    if (!old) return;
    this.gl.deleteBuffer(old.matrices);
    if (!old.isShared) for (const mesh of old.meshes) mesh.free();
    this.items.delete(key);
  }

  /** @param {any} item */
  #replace({ key, group, surfaces, model, matrices }) {
    this.#remove(key);
    /** @type {{positions: Float32Array}[]} */
    const built = group === "terrain" || group === "water" ? [] : surfaces;
    const [meshes, copies] = [
      model === null ? this.#meshes(surfaces) : this.#models[model],
      matrices.length / 16,
    ];
    this.items.set(key, {
      group,
      meshes,
      triangles: (copies * meshes.reduce((sum, { count }) => sum + count, 0)) / 3,
      isShared: model !== null,
      matrices: upload(this.gl, matrices),
      copies,
      origin: [...matrices.slice(12, 15)],
      corners: built.flatMap(({ positions }) => cornersOf(positions, matrices)),
    });
  }

  /**
   * @param {any} keys
   * @returns {Promise<Material>}
   */
  async #material(keys) {
    const { gl } = this;
    const file = keys.texture && new Blob([keys.texture]);
    // A model's picture that the browser cannot read leaves it plain.
    const picture = await (file && createImageBitmap(file, AS_STORED).catch(() => undefined));
    const white = new ImageData(Uint8ClampedArray.of(255, 255, 255, 255), 1);
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, picture ?? white);
    filterSmoothly(gl, gl.TEXTURE_2D);
    if (keys.isPixelArt) gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    const { color, textureScale: scale, cutoff, alpha } = keys;
    return { color, scale, cutoff, isGlass: alpha === "blend", texture };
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
