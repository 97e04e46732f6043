// A level's materials in three.js.

/** @import { Item, Layers, Material, Paint } from "./types.js" */

import * as THREE from "three";

/** @typedef {{dispose(): void}[]} Owned What is to be freed along with an item. */

const UNIFORMS = `
uniform mediump sampler2DArray hfColors, hfSurfaces;
uniform highp sampler2D hfLooks, hfIds, hfWeights;
uniform vec2 hfCorner, hfSpacing;`;

const VARYINGS = `
varying vec3 hfPosition, hfNormal;
varying mat3 hfToView;`;

// A chunk of terrain is never turned, so its own axes are the level's.
const VERTEX = `
hfPosition = position + hfOrigin;
hfNormal = normal;
hfToView = normalMatrix;`;

const SURFACE = `
HfMap hfMap = HfMap(ivec2(0), textureSize(hfIds, 0) - 1, ivec2(0), hfSpacing);
HfSurface hfGround = hf_terrain(hfColors, hfSurfaces, hfLooks, hfIds, hfWeights, hfMap,
  (hfPosition.xz - hfCorner) / hfSpacing, hfPosition, normalize(hfNormal));
diffuseColor.rgb = hfGround.color;
roughnessFactor = hfGround.roughness;
normal = normalize(hfToView * hfGround.normal);`;

const REPEATING = {
  wrapS: THREE.RepeatWrapping,
  wrapT: THREE.RepeatWrapping,
  magFilter: THREE.LinearFilter,
  minFilter: THREE.LinearMipmapLinearFilter,
  generateMipmaps: true,
  anisotropy: 8,
};

export class Materials {
  /** @type {THREE.MeshStandardMaterial[]} */
  #all = [];
  /** @type {THREE.Texture[]} */
  #textures = [];
  /** @type {Record<string, THREE.IUniform<THREE.Texture | null>>} All chunks share these. */
  #layers = { hfColors: { value: null }, hfSurfaces: { value: null }, hfLooks: { value: null } };
  #terrainShader;

  /** @param {string} terrainShader */
  constructor(terrainShader) {
    this.#terrainShader = terrainShader;
  }

  /**
   * It can be used at once. The promise is kept once its images are there.
   * @param {Material} keys
   */
  async add(keys) {
    /** @type {Promise<unknown>[]} */
    const decoding = [];
    /** @type {(file: Uint8Array<ArrayBuffer> | null, colorSpace?: string) => THREE.Texture | null} */
    const textureOf = (file, colorSpace = THREE.NoColorSpace) => {
      if (!file) return null;
      const texture = Object.assign(new THREE.Texture(), REPEATING, { colorSpace, flipY: false });
      if (keys.isPixelArt) Object.assign(texture, { magFilter: THREE.NearestFilter });
      texture.repeat.setScalar(keys.textureScale);
      const image = createImageBitmap(new Blob([file]), {
        premultiplyAlpha: "none",
        colorSpaceConversion: "none",
      });
      decoding.push(image.then((image) => Object.assign(texture, { image, needsUpdate: true })));
      this.#textures.push(texture);
      return texture;
    };
    const [red, green, blue, opacity] = keys.color;
    const roughnessMap = textureOf(keys.roughnessMap);
    this.#all.push(
      new THREE.MeshStandardMaterial({
        name: keys.name,
        color: new THREE.Color(red, green, blue),
        opacity,
        roughness: keys.roughness,
        metalness: keys.metallic,
        map: textureOf(keys.texture, THREE.SRGBColorSpace),
        normalMap: textureOf(keys.normalMap),
        roughnessMap,
        metalnessMap: roughnessMap,
        aoMap: textureOf(keys.occlusionMap),
        transparent: keys.alpha === "blend",
        depthWrite: keys.alpha !== "blend",
        alphaTest: keys.cutoff,
        side: keys.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
      }),
    );
    await Promise.all(decoding);
  }

  /** @param {Layers} layers */
  setLayers({ side, colors, surfaces, looks }) {
    const count = looks.length / 4;
    /** @type {(pixels: Uint8Array, colorSpace: string) => THREE.Texture} */
    const array = (pixels, colorSpace) =>
      Object.assign(new THREE.DataArrayTexture(pixels.slice(), side, side, count), REPEATING, {
        colorSpace,
      });
    const textures = {
      hfColors: array(colors, THREE.SRGBColorSpace),
      hfSurfaces: array(surfaces, THREE.NoColorSpace),
      hfLooks: new THREE.DataTexture(looks.slice(), count, 1, THREE.RGBAFormat, THREE.FloatType),
    };
    for (const [name, texture] of Object.entries(textures)) {
      this.#layers[name].value?.dispose();
      this.#layers[name].value = Object.assign(texture, { needsUpdate: true });
    }
  }

  /**
   * The material of one of an item's surfaces.
   * @param {Item} item
   * @param {number | null} index
   * @param {THREE.BufferGeometry} geometry
   * @param {Owned} owned
   */
  of({ paint, occlusion, matrices }, index, geometry, owned) {
    const material = index === null ? new THREE.MeshStandardMaterial() : this.#all[index].clone();
    owned.push(material);
    material.vertexColors = geometry.hasAttribute("color");
    // Without tangents, three.js takes a normal map's green to run as V does.
    material.normalScale.y = geometry.hasAttribute("tangent") ? 1 : -1;
    if (paint) this.#shade(material, paint, [...matrices.subarray(12, 15)], owned);
    if (occlusion) {
      const { side, pixels } = occlusion;
      const texture = new THREE.DataTexture(pixels.slice(), side, side, THREE.RedFormat);
      const filters = { magFilter: THREE.LinearFilter, minFilter: THREE.LinearFilter };
      owned.push(
        (material.aoMap = Object.assign(texture, filters, { channel: 1, needsUpdate: true })),
      );
    }
    return material;
  }

  dispose() {
    for (const own of [...this.#all.splice(0), ...this.#textures.splice(0)]) own.dispose();
    for (const { value } of Object.values(this.#layers)) value?.dispose();
  }

  /**
   * @param {THREE.Material} material
   * @param {Paint} paint
   * @param {number[]} origin
   * @param {Owned} owned
   */
  #shade(material, { size, corner, spacing, ids, weights }, origin, owned) {
    if (!this.#terrainShader) throw new Error("pass level.terrainShader() to the LevelView");
    const [hfIds, hfWeights] = [ids, weights].map((pixels) => {
      const value = Object.assign(new THREE.DataTexture(pixels.slice(), ...size), {
        needsUpdate: true,
      });
      owned.push(value);
      return { value };
    });
    const place = {
      hfCorner: { value: corner },
      hfSpacing: { value: spacing },
      hfOrigin: { value: origin },
    };
    /** @type {(source: string, chunk: string, code: string) => string} */
    const after = (source, chunk, code) =>
      source.replace(`#include <${chunk}>`, (include) => `${include}\n${code}`);
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.#layers, place, { hfIds, hfWeights });
      const vertex = after(shader.vertexShader, "common", `uniform vec3 hfOrigin;${VARYINGS}`);
      shader.vertexShader = after(vertex, "project_vertex", VERTEX);
      const declared = after(
        shader.fragmentShader,
        "common",
        this.#terrainShader + VARYINGS + UNIFORMS,
      );
      const shaded = after(declared, "normal_fragment_maps", SURFACE);
      shader.fragmentShader = after(
        shaded,
        "aomap_fragment",
        "reflectedLight.indirectDiffuse *= hfGround.occlusion;",
      );
    };
  }
}
