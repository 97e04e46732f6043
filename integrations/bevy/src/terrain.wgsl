// Lights the ground that `hf_terrain` gives. That function follows this text.

#import bevy_pbr::{
    mesh_functions::{get_local_from_world, mesh_normal_local_to_world},
    pbr_fragment::pbr_input_from_standard_material,
}

#ifdef PREPASS_PIPELINE
#import bevy_pbr::{
    prepass_io::{FragmentOutput, VertexOutput},
    pbr_deferred_functions::deferred_output,
}
#else
#import bevy_pbr::{
    forward_io::{FragmentOutput, VertexOutput},
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
}
#endif

struct Chunk {
    grid: vec4f,
    origin: vec3f,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> chunk: Chunk;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var layer_colors: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var layer_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var layer_surfaces: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(104) var layer_looks: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(105) var paint_ids: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(106) var paint_weights: texture_2d<f32>;

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    let to_mesh = get_local_from_world(in.instance_index);
    let in_level = (to_mesh * vec4f(in.world_position.xyz, 1.0)).xyz + chunk.origin;
    let facing = normalize((to_mesh * vec4f(in.world_normal, 0.0)).xyz);
    let map = HfMap(vec2i(0), vec2i(textureDimensions(paint_ids)) - 1, vec2i(0), chunk.grid.zw);
    let at = (in_level.xz - chunk.grid.xy) / chunk.grid.zw;
    let ground = hf_terrain(
        layer_colors, layer_surfaces, layer_sampler, layer_looks, paint_ids, paint_weights, map, at, in_level, facing,
    );

    var surface = pbr_input_from_standard_material(in, is_front);
    surface.material.base_color = vec4f(ground.color, 1.0);
    surface.material.perceptual_roughness = ground.roughness;
    surface.diffuse_occlusion *= ground.occlusion;
    surface.N = mesh_normal_local_to_world(ground.normal, in.instance_index);
#ifdef PREPASS_PIPELINE
    return deferred_output(in, surface);
#else
    var out: FragmentOutput;
    out.color = main_pass_post_lighting_processing(surface, apply_pbr_lighting(surface));
    return out;
#endif
}

