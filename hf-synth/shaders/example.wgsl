// Draws a clipmap, with four slots, an array of materials or the full material. All six pieces go before this.

struct Scene {
    // From metres about the sample `map.least`.
    to_clip: mat4x4f,
    map: HfMap,
    // The way to the sun, and the share of the light that comes from it.
    sun: vec4f,
    line: vec4f,
    slots: array<HfSlot, 4>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var repeating: sampler;
@group(0) @binding(2) var heights: texture_2d<f32>;
@group(0) @binding(3) var holes: texture_2d<f32>;
@group(0) @binding(4) var weights: texture_2d<f32>;
@group(0) @binding(5) var ids: texture_2d<f32>;
@group(0) @binding(6) var looks: texture_2d<f32>;
@group(0) @binding(7) var layers: texture_2d_array<f32>;
@group(0) @binding(8) var a: texture_2d<f32>;
@group(0) @binding(9) var b: texture_2d<f32>;
@group(0) @binding(10) var c: texture_2d<f32>;
@group(0) @binding(11) var d: texture_2d<f32>;
@group(0) @binding(12) var colors: texture_2d_array<f32>;
@group(0) @binding(13) var surfaces: texture_2d_array<f32>;
@group(0) @binding(14) var repeats: texture_2d<f32>;
@group(1) @binding(0) var<uniform> ring: HfRing;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) at: vec2f,
    @location(2) height: f32,
}

@vertex
fn lift(@location(0) position: vec3f) -> Fragment {
    let vertex = hf_clipmap(heights, scene.map, ring, position);
    let clip = scene.to_clip * vec4f(vertex.position, 1.0);
    return Fragment(clip, vertex.normal, vertex.at, vertex.position.y);
}

fn metres(at: vec2f) -> vec2f {
    return (at + vec2f(scene.map.least)) * scene.map.spacing;
}

fn shade(in: Fragment, color: vec4f) -> vec4f {
    let light = mix(1.0, max(dot(normalize(in.normal), scene.sun.xyz), 0.0), scene.sun.w);
    let pixel = vec4f(hf_grid(color.rgb * light, in.at, scene.line, 1.0), 1.0);
    if !hf_is_inside(scene.map, in.at) || hf_is_hole(holes, scene.map, in.at) {
        discard;
    }
    return pixel;
}

@fragment
fn four_slots(in: Fragment) -> @location(0) vec4f {
    let uv2 = (in.at + vec2f(scene.map.first_texel) + 0.5) / vec2f(textureDimensions(weights));
    let bcd = textureSample(weights, repeating, uv2).rgb;
    return shade(in, hf_blend(a, b, c, d, repeating, scene.slots, bcd, metres(in.at)));
}

@fragment
fn many_materials(in: Fragment) -> @location(0) vec4f {
    let uv = metres(in.at);
    return shade(in, hf_material_array(layers, repeating, looks, ids, weights, scene.map, in.at, uv));
}

@fragment
fn full_material(in: Fragment) -> @location(0) vec4f {
    let position = vec3f(metres(in.at).x, in.height, metres(in.at).y);
    let ground = hf_terrain(
        colors, surfaces, repeating, repeats, ids, weights, scene.map, in.at, position, normalize(in.normal));
    return shade(Fragment(in.clip, ground.normal, in.at, in.height), vec4f(ground.color, 1.0));
}
