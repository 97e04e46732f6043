// The view's programs. All that is particular to ground comes from the shaders that hf-synth ships.

import { Program } from "./gl.js";

const MESH_VERTEX = `
uniform mat4 to_clip;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec2 own_uv;
layout(location = 3) in vec4 own_tint;
layout(location = 4) in mat4 to_world;
out vec3 world, normal;
out vec2 uv;
out vec4 tint;

void main() {
  world = (to_world * vec4(position, 1.0)).xyz;
  normal = mat3(to_world) * own_normal;
  uv = own_uv;
  tint = own_tint;
  gl_Position = to_clip * vec4(world, 1.0);
}`;

const RING_VERTEX = `
uniform mat4 to_clip;
uniform highp sampler2D heights;
uniform HfMap map;
uniform HfRing ring;
uniform vec2 corner;
layout(location = 0) in vec3 position;
out vec3 world, normal;

void main() {
  HfVertex vertex = hf_clipmap(heights, map, ring, position);
  world = vertex.position + vec3(corner.x, 0.0, corner.y);
  normal = vertex.normal;
  gl_Position = to_clip * vec4(world, 1.0);
}`;

const LIGHT = `
precision highp float;
uniform highp sampler2DShadow shadows;
uniform mat4 to_shadow;
uniform float shadow_texel, cut_height;
uniform vec3 sun;
uniform vec4 heat;
in vec3 world, normal;
out vec4 pixel;

vec3 lit(vec3 color, vec3 normal) {
  vec3 at = (to_shadow * vec4(world + 2.0 * shadow_texel * (normal + sun), 1.0)).xyz;
  float faded = smoothstep(0.85, 1.0, max(abs(at.x), abs(at.y)));
  float open = max(faded, texture(shadows, 0.5 * at + 0.5));
  vec3 sky = mix(vec3(0.24, 0.22, 0.2), vec3(0.34, 0.39, 0.48), 0.5 + 0.5 * normal.y);
  vec3 light = sky + vec3(0.98, 0.9, 0.76) * max(dot(normal, sun), 0.0) * open;
  return pow(mix(color, heat.rgb, heat.a) * light, vec3(1.0 / 2.2));
}`;

const MESH_FRAGMENT = `
uniform sampler2D image;
uniform vec4 color, within;
uniform float scale, cutoff, opacity;
in vec2 uv;
in vec4 tint;

void main() {
  vec4 own = color * tint * texture(image, uv * scale);
  pixel = vec4(lit(own.rgb, normalize(gl_FrontFacing ? normal : -normal)), own.a * opacity);
  bool is_outside = clamp(world.xz, within.xy, within.zw) != world.xz;
  if (own.a < cutoff || world.y > cut_height || is_outside) discard;
}`;

const MESH_DEPTH = `
precision highp float;
uniform float cut_height;
in vec3 world;

void main() {
  if (world.y > cut_height) discard;
}`;

const PLATE_VERTEX = `
uniform mat4 to_clip;
layout(location = 0) in vec3 position;
layout(location = 3) in vec4 own_tint;
out vec4 tint;
out float height;

void main() {
  tint = own_tint;
  height = position.y;
  gl_Position = to_clip * vec4(position, 1.0);
}`;

const PLATE_FRAGMENT = `
precision highp float;
uniform float cut_height;
in vec4 tint;
in float height;
out vec4 pixel;

void main() {
  pixel = tint;
  if (height > cut_height) discard;
}`;

const ON_GROUND = `
uniform HfMap map;
uniform vec2 corner;
uniform highp sampler2D holes;

vec2 samples_at(vec3 world) {
  return (world.xz - corner) / map.spacing;
}

bool is_missing(vec2 at) {
  return !hf_is_inside(map, at) || hf_is_hole(holes, map, at);
}`;

const GROUND_FRAGMENT = `
uniform mediump sampler2DArray colors, surfaces;
uniform highp sampler2D looks, ids, weights, heights;
uniform float grid_size, grid_opacity, contour_step, contour_opacity, is_coarse;
uniform sampler2D mask;
uniform vec2 mask_corner;
uniform vec3 mask_color, slope_colors[4];
uniform float has_mask, has_slopes;

vec3 through_lens(vec3 color, vec3 up) {
  vec3 grey = vec3(0.35 + 0.5 * dot(color, vec3(0.3, 0.6, 0.1)));
  if (has_slopes > 0.5) {
    return 1.3 * grey * slope_colors[min(3, int(degrees(acos(min(up.y, 1.0))) / 15.0))];
  }
  vec2 texel = (world.xz - mask_corner) / map.spacing + 0.5;
  float weight = textureLod(mask, texel / vec2(textureSize(mask, 0)), 0.0).r;
  return mix(color, mix(0.8 * grey, mask_color, 0.85 * weight), has_mask);
}

void main() {
  vec2 at = samples_at(world);
  vec3 up = normal;
  if (is_coarse > 0.5) {
    // A far ring has few vertices, and the heights have all the detail.
    vec3 relief = hf_relief(heights, map, ivec2(at + 0.5), max(1, int(length(fwidth(at)) / 2.0)));
    up = vec3(-relief.x, 1.0, -relief.z);
  }
  HfSurface ground = hf_terrain(colors, surfaces, looks, ids, weights, map, at, world, normalize(up));
  vec3 color = through_lens(lit(ground.color * ground.occlusion, ground.normal), normalize(up));
  color = hf_grid(color, world.xz / grid_size, vec4(1, 1, 1, grid_opacity), 1.0);
  // Contours avoid round heights, where level ground tends to lie.
  vec2 contours = vec2(world.y / contour_step + 0.37, 0.5);
  pixel = vec4(hf_grid(color, contours, vec4(0, 0, 0, contour_opacity), 1.0), 1.0);
  if (is_missing(at) || world.y > cut_height) discard;
}`;

const GROUND_DEPTH = `
uniform float cut_height;
in vec3 world;

void main() {
  if (is_missing(samples_at(world)) || world.y > cut_height) discard;
}`;

const GRID_VERTEX = `
uniform mat4 to_clip, to_world;
uniform vec2 centre;
uniform float reach;
out vec2 local, offset;

void main() {
  offset = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  local = centre + offset * reach;
  gl_Position = to_clip * to_world * vec4(local.x, 0.01, local.y, 1.0);
}`;

const GRID_FRAGMENT = `
uniform float cell;
in vec2 local, offset;
out vec4 pixel;

void main() {
  vec3 cover = hf_grid(vec3(0.0), local / cell, vec4(1, 1, 1, 0.24), 1.0);
  cover = hf_grid(cover, local / cell / 8.0, vec4(1, 1, 1, 0.18), 1.0);
  pixel = vec4(1, 1, 1, cover.r * smoothstep(0.0, 0.6, 1.0 - length(offset)));
}`;

/**
 * @param {import("./gl.js").GL} gl
 * @param {Record<string, string>} shipped
 */
export function makePrograms(gl, { map, clipmap, terrain, grid }) {
  /** Each is compiled when it is first used. */
  const program = (/** @type {string} */ vertex, /** @type {string} */ fragment) => {
    /** @type {Program | undefined} */
    let made;
    return () => (made ??= new Program(gl, [vertex, fragment]));
  };
  const ring = map + clipmap + RING_VERTEX;
  const ground = map + clipmap + terrain + grid + LIGHT + ON_GROUND + GROUND_FRAGMENT;
  const depth = program(MESH_VERTEX, MESH_DEPTH);
  return {
    color: {
      mesh: program(MESH_VERTEX, LIGHT + MESH_FRAGMENT),
      chunk: program(MESH_VERTEX, ground),
      ring: program(ring, ground),
    },
    depth: { mesh: depth, chunk: depth, ring: program(ring, map + ON_GROUND + GROUND_DEPTH) },
    plates: program(PLATE_VERTEX, PLATE_FRAGMENT),
    grid: program(GRID_VERTEX, grid + GRID_FRAGMENT),
  };
}
