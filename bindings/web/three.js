// Shows a level's patches in three.js. three-types.d.ts says how to use it.

/** @import { Item, Patch, Surface } from "./types.js" */

import * as THREE from "three";
import { Materials } from "./three-materials.js";

/** @typedef {{geometry: THREE.BufferGeometry, material: number | null}} Part */

export class LevelView extends THREE.Group {
  /** @type {Map<string, {group: THREE.Group, owned: {dispose(): void}[]}>} */
  #items = new Map();
  /** @type {Part[][]} */
  #models = [];
  #materials;

  constructor(terrainShader = "") {
    super();
    this.#materials = new Materials(terrainShader);
  }

  /** @param {Patch} patch */
  async patch({ isFirst, materials, models, layers, removed, items }) {
    if (isFirst) this.dispose();
    const decoded = Promise.all(materials.map((material) => this.#materials.add(material)));
    for (const model of models) this.#models.push(model.surfaces.map(partOf));
    if (layers) this.#materials.setLayers(layers);
    for (const key of removed) this.#remove(key);
    for (const item of items) this.#replace(item);
    await decoded;
  }

  dispose() {
    for (const key of this.#items.keys()) this.#remove(key);
    for (const { geometry } of this.#models.splice(0).flat()) geometry.dispose();
    this.#materials.dispose();
  }

  /** @param {string} key */
  #remove(key) {
    const old = this.#items.get(key);
    old?.group.removeFromParent();
    for (const part of old?.owned ?? []) part.dispose();
    this.#items.delete(key);
  }

  /** @param {Item} item */
  #replace(item) {
    const { key, matrices, model } = item;
    this.#remove(key);
    const group = new THREE.Group();
    const parts = model === null ? item.surfaces.map(partOf) : this.#models[model];
    /** @type {{dispose(): void}[]} */
    const owned = model === null ? parts.map((part) => part.geometry) : [];
    const isList = item.group === "scatter";
    for (const { geometry, material: index } of parts) {
      const material = this.#materials.of(item, index, geometry, owned);
      const mesh = isList
        ? copies(geometry, material, matrices)
        : new THREE.Mesh(geometry, material);
      if (mesh instanceof THREE.InstancedMesh) owned.push(mesh);
      mesh.castShadow = !material.transparent;
      mesh.receiveShadow = true;
      group.add(mesh);
    }
    if (!isList) group.applyMatrix4(new THREE.Matrix4().fromArray(matrices));
    group.name = item.name;
    group.userData = { key, group: item.group, props: item.props };
    this.#items.set(key, { group, owned });
    this.add(group);
  }
}

/**
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.Material} material
 * @param {Float32Array} matrices
 */
function copies(geometry, material, matrices) {
  const mesh = new THREE.InstancedMesh(geometry, material, matrices.length / 16);
  mesh.instanceMatrix.set(matrices);
  return mesh;
}

/**
 * Its arrays are copied, since each would otherwise keep all of its patch in memory.
 * @param {Surface} surface
 * @returns {Part}
 */
function partOf(surface) {
  const geometry = new THREE.BufferGeometry();
  geometry.setIndex(new THREE.BufferAttribute(surface.indices.slice(), 1));
  const { positions, normals, tangents, uvs, uvs2, colors } = surface;
  const attributes = {
    position: positions,
    normal: normals,
    tangent: tangents,
    uv: uvs,
    uv1: uvs2,
    color: colors,
  };
  for (const [name, values] of Object.entries(attributes).filter(([, own]) => own.length)) {
    const width = (3 * values.length) / positions.length;
    geometry.setAttribute(name, new THREE.BufferAttribute(values.slice(), width, name === "color"));
  }
  return { geometry, material: surface.material };
}
