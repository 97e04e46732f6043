// The fields of `hf_synth::Ring` that have these names. `Ring::uniforms` gives the 32 bytes.
struct HfRing {
    corner: vec2i,
    viewer: vec2f,
    morph: vec2f,
    stride: i32,
}

struct HfVertex {
    // Metres, with x and z from the sample `map.least`. One matrix serves all rings.
    position: vec3f,
    normal: vec3f,
    // Samples from `map.least`, for the fragment stage.
    at: vec2f,
}

// The rise per metre along x, the height, and the rise along z, as a grid of this stride has them.
// A coarse grid averages the samples round each vertex, or ridges would flicker as the viewer moves.
fn hf_relief(heights: texture_2d<f32>, map: HfMap, at: vec2i, stride: i32) -> vec3f {
    let reach = max(stride / 2, 1);
    let side = select(0.0, 0.25, stride > 1);
    var relief = vec3f(0.0);
    for (var i = 0; i < 9; i++) {
        let way = vec2i(i % 3, i / 3) - 1;
        let share = mix(vec2f(1.0 - 2.0 * side), vec2f(side), vec2f(abs(way)));
        let part = vec3f(f32(way.x) * share.y, share.x * share.y, f32(way.y) * share.x);
        relief += part * hf_texel(heights, map, at + way * reach).r;
    }
    let last = map.greatest - map.least;
    let span = clamp(at + reach, vec2i(0), last) - clamp(at - reach, vec2i(0), last);
    let metres = vec2f(max(span, vec2i(1))) * map.spacing;
    return relief / vec3f(metres.x, 1.0, metres.y);
}

// Lifts `position`, of the ring's mesh, onto `heights`: metres in the red of a 32-bit float texture.
fn hf_clipmap(heights: texture_2d<f32>, map: HfMap, ring: HfRing, position: vec3f) -> HfVertex {
    // In whole numbers, two rings give a shared vertex the same bits.
    let vertex = vec2i(position.xz);
    let at = ring.corner - map.least + vertex * ring.stride;
    var relief = hf_relief(heights, map, at, ring.stride);

    let away = abs(position.xz - ring.viewer);
    let morph = saturate((max(away.x, away.y) - ring.morph.x) / (ring.morph.y - ring.morph.x));
    if morph > 0.0 {
        // An odd vertex is halfway along an edge or a diagonal of the next ring's grid.
        let half_edge = (vertex & vec2i(1)) * ring.stride;
        let coarse = 0.5 * (hf_relief(heights, map, at - half_edge, 2 * ring.stride)
            + hf_relief(heights, map, at + half_edge, 2 * ring.stride));
        relief = select(relief + (coarse - relief) * morph, coarse, morph == 1.0);
    }
    let metres = vec2f(at) * map.spacing;
    let normal = normalize(vec3f(-relief.x, 1.0, -relief.z));
    return HfVertex(vec3f(metres.x, relief.y, metres.y), normal, vec2f(at));
}
