// What to light at one point of the ground.
struct HfSurface {
    vec3 color;
    vec3 normal;
    float roughness;
    float occlusion;
};

// A point of a material's images, and how far that moves from one pixel to the next.
struct HfPlace {
    vec2 uv;
    vec2 across;
    vec2 down;
};

// A texel of both arrays: colour and height, and then the normal's x and y, roughness and occlusion.
struct HfTexel {
    vec4 color;
    vec4 surface;
};

// Smooth noise from 0 to 1, with a feature in each unit.
float hf_noise(vec2 at) {
    vec2 corner = mod(floor(at), 289.0);
    vec4 xs = corner.x + vec4(0.0, 1.0, 0.0, 1.0);
    vec4 ys = corner.y + vec4(0.0, 0.0, 1.0, 1.0);
    vec4 mixed = fract(mod(xs, 289.0) * 0.1379 + mod(ys, 289.0) * 0.7193) * 61.0 + 3.0;
    vec4 values = fract(mixed * mixed * 0.37);
    vec2 t = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(values.x, values.y, t.x), mix(values.z, values.w, t.x), t.y);
}

// Where two textures meet, the higher shows: stones stand out of sand, and grass grows in their joints.
float hf_prominence(float height) {
    return exp2(9.0 * height);
}

HfTexel hf_read(mediump sampler2DArray colors, mediump sampler2DArray surfaces, int id, HfPlace place, vec2 shift) {
    vec3 at = vec3(place.uv + shift, float(id));
    return HfTexel(textureGrad(colors, at, place.across, place.down), textureGrad(surfaces, at, place.across, place.down));
}

// Hides the repeat. Each band of a slow noise reads the images with a shift of its own.
HfTexel hf_shuffled(mediump sampler2DArray colors, mediump sampler2DArray surfaces, int id, HfPlace place, float shuffle) {
    float band = shuffle * (0.5 + 6.0 * hf_noise(place.uv * 0.31));
    vec2 shift = vec2(0.381966, 0.754878);
    HfTexel own = hf_read(colors, surfaces, id, place, floor(band) * shift);
    float onwards = smoothstep(0.6, 1.0, fract(band));
    if (onwards > 0.0) {
        HfTexel next = hf_read(colors, surfaces, id, place, (floor(band) + 1.0) * shift);
        float theirs = onwards * hf_prominence(next.color.a);
        float share = theirs / (theirs + (1.0 - onwards) * hf_prominence(own.color.a));
        own = HfTexel(mix(own.color, next.color, share), mix(own.surface, next.surface, share));
    }
    return own;
}

// The ground at `at`, in samples from `map.least`. `position` is in the level's metres, and `normal` is a
// unit vector in the same space, as the result's is.
//
// `ids` and `weights` are the two images of `MaterialWeights::export_strongest`, as RGBA8.
// `colors` (sRGB) and `surfaces` have a layer for each ID, as `HfTexel` says, and repeat.
// `looks` is an RGBA32F texture with a column for each ID. Red is its repeats in a metre. Green is 1
// to hide the repeat, or 0 for pixel art.
HfSurface hf_terrain(
    mediump sampler2DArray colors,
    mediump sampler2DArray surfaces,
    highp sampler2D looks,
    highp sampler2D ids,
    highp sampler2D weights,
    HfMap map,
    vec2 at,
    vec3 position,
    vec3 normal
) {
    // IDs cannot be filtered, so gather those of the four samples round about.
    ivec4 id[4];
    vec4 weight[4];
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(floor(at)) + ivec2(i & 1, i >> 1);
        vec2 nearness = 1.0 - abs(at - vec2(corner));
        id[i] = ivec4(hf_texel(ids, map, corner) * 255.0 + 0.5);
        weight[i] = hf_texel(weights, map, corner) * nearness.x * nearness.y;
    }
    // The shares of the views along x, y and z. Gentle ground needs only the one from above.
    vec3 views = max(abs(normal) - 0.55, 0.0);
    views /= views.x + views.y + views.z;
    vec3 across = dFdx(position);
    vec3 down = dFdy(position);

    HfSurface sum = HfSurface(vec3(0.0), vec3(0.0), 0.0, 0.0);
    float total = 0.0;
    for (int i = 0; i < 16; i++) {
        if (weight[i >> 2][i & 3] <= 0.0) {
            continue;
        }
        // Each material is read once, with all its weight.
        int material = id[i >> 2][i & 3];
        float paint = 0.0;
        for (int j = 0; j < 4; j++) {
            vec4 same = vec4(equal(id[j], ivec4(material)));
            paint += dot(weight[j], same);
            weight[j] *= 1.0 - same;
        }
        vec4 look = texelFetch(looks, ivec2(material, 0), 0);
        float mottling = 1.0 + look.g * 0.24 * (hf_noise(position.xz * look.r * 0.11) - 0.5);
        for (int axis = 0; axis < 3; axis++) {
            if (views[axis] <= 0.0) {
                continue;
            }
            // Where an image's right and its top lie in the level.
            vec3 right = axis == 0 ? vec3(0.0, 0.0, -sign(normal.x)) : vec3(sign(normal[axis]), 0.0, 0.0);
            vec3 top = axis == 1 ? vec3(0.0, 0.0, -1.0) : vec3(0.0, 1.0, 0.0);
            HfPlace place = HfPlace(
                look.r * vec2(dot(position, right), -dot(position, top)),
                look.r * vec2(dot(across, right), -dot(across, top)),
                look.r * vec2(dot(down, right), -dot(down, top)));
            HfTexel texel = hf_shuffled(colors, surfaces, material, place, look.g);
            vec2 lean = 2.0 * texel.surface.xy - 1.0;
            float share = paint * views[axis] * hf_prominence(texel.color.a);
            sum.color += share * mottling * texel.color.rgb;
            sum.normal += share * (lean.x * right + lean.y * top);
            sum.roughness += share * texel.surface.z;
            sum.occlusion += share * texel.surface.w;
            total += share;
        }
    }
    total = max(total, 1e-6);
    return HfSurface(sum.color / total, normalize(normal + sum.normal / total), sum.roughness / total, sum.occlusion / total);
}
