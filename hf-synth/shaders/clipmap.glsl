// The fields of `hf_synth::Ring` that have these names.
struct HfRing {
    ivec2 corner;
    vec2 viewer;
    vec2 morph;
    int stride;
};

struct HfVertex {
    // Metres, with x and z from the sample `map.least`. One matrix serves all rings.
    vec3 position;
    vec3 normal;
    // Samples from `map.least`, for the fragment stage.
    vec2 at;
};

// The rise per metre along x, the height, and the rise along z, as a grid of this stride has them.
// A coarse grid averages the samples round each vertex, or ridges would flicker as the viewer moves.
vec3 hf_relief(highp sampler2D heights, HfMap map, ivec2 at, int stride) {
    int reach = max(stride / 2, 1);
    float side = stride > 1 ? 0.25 : 0.0;
    vec3 relief = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 way = ivec2(i % 3, i / 3) - 1;
        vec2 share = mix(vec2(1.0 - 2.0 * side), vec2(side), vec2(abs(way)));
        vec3 part = vec3(float(way.x) * share.y, share.x * share.y, float(way.y) * share.x);
        relief += part * hf_texel(heights, map, at + way * reach).r;
    }
    ivec2 last = map.greatest - map.least;
    ivec2 span = clamp(at + reach, ivec2(0), last) - clamp(at - reach, ivec2(0), last);
    vec2 metres = vec2(max(span, 1)) * map.spacing;
    return relief / vec3(metres.x, 1.0, metres.y);
}

// Lifts `position`, of the ring's mesh, onto `heights`: metres in the red of an R32F texture.
HfVertex hf_clipmap(highp sampler2D heights, HfMap map, HfRing ring, vec3 position) {
    // In whole numbers, two rings give a shared vertex the same bits.
    ivec2 vertex = ivec2(position.xz);
    ivec2 at = ring.corner - map.least + vertex * ring.stride;
    vec3 relief = hf_relief(heights, map, at, ring.stride);

    vec2 away = abs(position.xz - ring.viewer);
    float morph = clamp((max(away.x, away.y) - ring.morph.x) / (ring.morph.y - ring.morph.x), 0.0, 1.0);
    if (morph > 0.0) {
        // An odd vertex is halfway along an edge or a diagonal of the next ring's grid.
        ivec2 half_edge = (vertex & 1) * ring.stride;
        vec3 coarse = 0.5 * (hf_relief(heights, map, at - half_edge, 2 * ring.stride)
            + hf_relief(heights, map, at + half_edge, 2 * ring.stride));
        relief = morph == 1.0 ? coarse : relief + (coarse - relief) * morph;
    }
    vec2 metres = vec2(at) * map.spacing;
    vec3 normal = normalize(vec3(-relief.x, 1.0, -relief.z));
    return HfVertex(vec3(metres.x, relief.y, metres.y), normal, vec2(at));
}
