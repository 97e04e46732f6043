// Blends the terrain's paint at each pixel, in three.js. Keep it beside the images that were baked with it.
//
//     import { shadeTerrain } from "./terrain_material.js";
//     await shadeTerrain(gltf.scene);

import * as THREE from "three";

const SHADER = "$SHADER";
/** @type {{corner: number[], spacing: number[], samples: number[], scale: number, looks: number[][]}} */
const SETTINGS = JSON.parse("$SETTINGS");

const BOTH_STAGES = `
uniform mat4 hfLevelToWorld;
varying vec3 hfPosition;`;

const POSITION = `
hfPosition = (inverse(hfLevelToWorld) * modelMatrix * vec4(transformed, 1.0)).xyz / ${SETTINGS.scale.toExponential()};`;

const UNIFORMS = `
uniform mediump sampler2DArray hfColors, hfSurfaces;
uniform highp sampler2D hfLooks, hfIds, hfWeights;
uniform vec2 hfCorner, hfSpacing;`;

const SURFACE = `
mat3 hfToView = mat3(viewMatrix * hfLevelToWorld);
HfMap hfMap = HfMap(ivec2(0), textureSize(hfIds, 0) - 1, ivec2(0), hfSpacing);
vec2 hfAt = (hfPosition.xz - hfCorner) / hfSpacing;
HfSurface hfGround = hf_terrain(
  hfColors, hfSurfaces, hfLooks, hfIds, hfWeights, hfMap, hfAt, hfPosition, normalize(normal * hfToView));
diffuseColor.rgb = hfGround.color;
roughnessFactor = hfGround.roughness;
normal = normalize(hfToView * hfGround.normal);`;

const OCCLUSION = `
reflectedLight.indirectDiffuse *= hfGround.occlusion;`;

/**
 * Gives every mesh of a level's terrain the material. Lights, shadows and fog work as they did.
 * @param {THREE.Object3D} level The scene of `level.glb`.
 */
export async function shadeTerrain(level) {
  const uniforms = { ...(await loadUniforms()), hfLevelToWorld: { value: level.matrixWorld } };
  /** @type {Map<THREE.Texture | null, THREE.Material>} By the occlusion that was baked for a mesh. */
  const materials = new Map();
  level.getObjectByName("terrain")?.traverse((mesh) => {
    if (!(mesh instanceof THREE.Mesh)) return;
    const aoMap = mesh.material.aoMap?.channel === 1 ? mesh.material.aoMap : null;
    if (!materials.has(aoMap)) materials.set(aoMap, makeMaterial(uniforms, aoMap));
    mesh.material = materials.get(aoMap);
  });
}

/**
 * @param {Record<string, THREE.IUniform>} uniforms
 * @param {THREE.Texture | null} aoMap
 */
function makeMaterial(uniforms, aoMap) {
  const material = new THREE.MeshStandardMaterial({ name: "terrain", aoMap });
  /** @type {(source: string, chunk: string, code: string) => string} */
  const after = (source, chunk, code) =>
    source.replace(`#include <${chunk}>`, (include) => `${include}\n${code}`);
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    const vertex = after(shader.vertexShader, "common", BOTH_STAGES);
    shader.vertexShader = after(vertex, "project_vertex", POSITION);
    const declared = after(shader.fragmentShader, "common", SHADER + BOTH_STAGES + UNIFORMS);
    const shaded = after(declared, "normal_fragment_maps", SURFACE);
    shader.fragmentShader = after(shaded, "aomap_fragment", OCCLUSION);
  };
  return material;
}

async function loadUniforms() {
  // These URLs are written out, so that a bundler finds the files.
  const [ids, weights, colors, surfaces] = await Promise.all([
    loadPixels(new URL("./terrain_ids.png", import.meta.url)),
    loadPixels(new URL("./terrain_weights.png", import.meta.url)),
    loadPixels(new URL("./terrain_colors.png", import.meta.url)),
    loadPixels(new URL("./terrain_surfaces.png", import.meta.url)),
  ]);
  const { looks, corner, spacing } = SETTINGS;
  const table = new THREE.DataTexture(Float32Array.from(looks.flat()), looks.length, 1);
  return {
    hfIds: { value: uploaded(new THREE.Texture(ids), { generateMipmaps: false, flipY: false }) },
    hfWeights: {
      value: uploaded(new THREE.Texture(weights), { generateMipmaps: false, flipY: false }),
    },
    hfLooks: { value: uploaded(table, { type: THREE.FloatType }) },
    hfColors: { value: layersOf(colors, THREE.SRGBColorSpace) },
    hfSurfaces: { value: layersOf(surfaces, THREE.NoColorSpace) },
    hfCorner: { value: corner },
    hfSpacing: { value: spacing },
  };
}

/**
 * Their alpha is data, which the browser must not multiply in.
 * @param {URL} url
 */
async function loadPixels(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status} ${response.statusText}`);
  const file = await response.blob();
  return createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
}

/**
 * @param {ImageBitmap} column Square layers, one under the other.
 * @param {string} colorSpace
 */
function layersOf(column, colorSpace) {
  const { width, height } = column;
  // WebGL takes such an image wherever it takes an array's bytes.
  const pixels = /** @type {any} */ (column);
  return uploaded(new THREE.DataArrayTexture(pixels, width, width, height / width), {
    colorSpace,
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 8,
  });
}

/**
 * @param {THREE.Texture} texture
 * @param {object} settings
 */
function uploaded(texture, settings) {
  const unfiltered = { magFilter: THREE.NearestFilter, minFilter: THREE.NearestFilter };
  return Object.assign(texture, unfiltered, settings, { needsUpdate: true });
}
