uniform sampler2DArray colors : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray surfaces : filter_linear_mipmap_anisotropic, repeat_enable;
uniform highp sampler2D looks : filter_nearest;
uniform highp sampler2D ids : filter_nearest;
uniform highp sampler2D weights : filter_nearest;
// What was baked for the mesh, by its second UVs.
uniform sampler2D occlusion : hint_default_white, filter_linear, repeat_disable;
// The first sample, and the metres between samples.
uniform vec2 corner;
uniform vec2 spacing;
uniform float units_per_metre = 1.0;
// Where the mesh is in the level, so that the level itself can be moved.
uniform vec3 mesh_origin;

varying vec3 level_position;
varying vec3 level_normal;

void vertex() {
    level_position = (VERTEX + mesh_origin) / units_per_metre;
    level_normal = NORMAL;
}

void fragment() {
    HfMap map = HfMap(ivec2(0), textureSize(ids, 0) - ivec2(1), ivec2(0), spacing);
    vec2 at = (level_position.xz - corner) / spacing;
    HfSurface ground = hf_terrain(colors, surfaces, looks, ids, weights, map, at, level_position, normalize(level_normal));
    ALBEDO = ground.color;
    NORMAL = normalize((VIEW_MATRIX * MODEL_MATRIX * vec4(ground.normal, 0.0)).xyz);
    ROUGHNESS = ground.roughness;
    AO = ground.occlusion * texture(occlusion, UV2).r;
}
