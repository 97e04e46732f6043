// What to light at one point of the ground.
struct HfSurface {
    color: vec3f,
    normal: vec3f,
    roughness: f32,
    occlusion: f32,
}

// A point of a material's images, and how far that moves from one pixel to the next.
struct HfPlace {
    uv: vec2f,
    across: vec2f,
    down: vec2f,
}

// A texel of both arrays: colour and height, and then the normal's x and y, roughness and occlusion.
struct HfTexel {
    color: vec4f,
    surface: vec4f,
}

// Smooth noise from 0 to 1, with a feature in each unit.
fn hf_noise(at: vec2f) -> f32 {
    let corner = floor(at) - 289.0 * floor(at / 289.0);
    let xs = corner.x + vec4f(0.0, 1.0, 0.0, 1.0);
    let ys = corner.y + vec4f(0.0, 0.0, 1.0, 1.0);
    let mixed = fract((xs % 289.0) * 0.1379 + (ys % 289.0) * 0.7193) * 61.0 + 3.0;
    let values = fract(mixed * mixed * 0.37);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    return mix(mix(values.x, values.y, t.x), mix(values.z, values.w, t.x), t.y);
}

// Where two textures meet, the higher shows: stones stand out of sand, and grass grows in their joints.
fn hf_prominence(height: f32) -> f32 {
    return exp2(9.0 * height);
}

fn hf_read(
    colors: texture_2d_array<f32>,
    surfaces: texture_2d_array<f32>,
    repeating: sampler,
    id: i32,
    place: HfPlace,
    shift: vec2f,
) -> HfTexel {
    return HfTexel(
        textureSampleGrad(colors, repeating, place.uv + shift, id, place.across, place.down),
        textureSampleGrad(surfaces, repeating, place.uv + shift, id, place.across, place.down),
    );
}

// Hides the repeat. Each band of a slow noise reads the images with a shift of its own.
fn hf_shuffled(
    colors: texture_2d_array<f32>,
    surfaces: texture_2d_array<f32>,
    repeating: sampler,
    id: i32,
    place: HfPlace,
    shuffle: f32,
) -> HfTexel {
    let band = shuffle * (0.5 + 6.0 * hf_noise(place.uv * 0.31));
    let shift = vec2f(0.381966, 0.754878);
    var own = hf_read(colors, surfaces, repeating, id, place, floor(band) * shift);
    let onwards = smoothstep(0.6, 1.0, fract(band));
    if onwards > 0.0 {
        let next = hf_read(colors, surfaces, repeating, id, place, (floor(band) + 1.0) * shift);
        let theirs = onwards * hf_prominence(next.color.a);
        let share = theirs / (theirs + (1.0 - onwards) * hf_prominence(own.color.a));
        own = HfTexel(mix(own.color, next.color, share), mix(own.surface, next.surface, share));
    }
    return own;
}

// The ground at `at`, in samples from `map.least`. `position` is in the level's metres, and `normal` is a
// unit vector in the same space, as the result's is.
//
// `ids` and `weights` are the two images of `MaterialWeights::export_strongest`, as 8-bit unorm.
// `colors` (sRGB) and `surfaces` have a layer for each ID, as `HfTexel` says.
// `looks` is a 32-bit float RGBA texture with a column for each ID. Red is its repeats in a metre. Green
// is 1 to hide the repeat, or 0 for pixel art.
fn hf_terrain(
    colors: texture_2d_array<f32>,
    surfaces: texture_2d_array<f32>,
    repeating: sampler,
    looks: texture_2d<f32>,
    ids: texture_2d<f32>,
    weights: texture_2d<f32>,
    map: HfMap,
    at: vec2f,
    position: vec3f,
    normal: vec3f,
) -> HfSurface {
    // IDs cannot be filtered, so gather those of the four samples round about.
    var id: array<vec4i, 4>;
    var weight: array<vec4f, 4>;
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(floor(at)) + vec2i(i & 1, i >> 1);
        let nearness = 1.0 - abs(at - vec2f(corner));
        id[i] = vec4i(hf_texel(ids, map, corner) * 255.0 + 0.5);
        weight[i] = hf_texel(weights, map, corner) * nearness.x * nearness.y;
    }
    // The shares of the views along x, y and z. Gentle ground needs only the one from above.
    var views = max(abs(normal) - 0.55, vec3f(0.0));
    views /= views.x + views.y + views.z;
    let across = dpdx(position);
    let down = dpdy(position);

    var sum = HfSurface(vec3f(0.0), vec3f(0.0), 0.0, 0.0);
    var total = 0.0;
    for (var i = 0; i < 16; i++) {
        if weight[i >> 2][i & 3] <= 0.0 {
            continue;
        }
        // Each material is read once, with all its weight.
        let material = id[i >> 2][i & 3];
        var paint = 0.0;
        for (var j = 0; j < 4; j++) {
            let same = vec4f(id[j] == vec4i(material));
            paint += dot(weight[j], same);
            weight[j] *= 1.0 - same;
        }
        let look = textureLoad(looks, vec2i(material, 0), 0);
        let mottling = 1.0 + look.g * 0.24 * (hf_noise(position.xz * look.r * 0.11) - 0.5);
        for (var axis = 0; axis < 3; axis++) {
            if views[axis] <= 0.0 {
                continue;
            }
            // Where an image's right and its top lie in the level.
            let right = select(vec3f(sign(normal[axis]), 0.0, 0.0), vec3f(0.0, 0.0, -sign(normal.x)), axis == 0);
            let top = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, -1.0), axis == 1);
            let place = HfPlace(
                look.r * vec2f(dot(position, right), -dot(position, top)),
                look.r * vec2f(dot(across, right), -dot(across, top)),
                look.r * vec2f(dot(down, right), -dot(down, top)),
            );
            let texel = hf_shuffled(colors, surfaces, repeating, material, place, look.g);
            let lean = 2.0 * texel.surface.xy - 1.0;
            let share = paint * views[axis] * hf_prominence(texel.color.a);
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
