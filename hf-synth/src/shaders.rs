//! Shader functions for drawing ground, in WGSL and GLSL ES 3.0.
//!
//! They declare no uniforms, bindings or entry points: each takes its textures and settings as
//! arguments. Put the pieces that you need before your own code, and in GLSL after `#version 300 es`.
//! Both languages have the same names. WGSL also takes a `sampler` where a texture is filtered.
//! Colours are linear. The crate's `shaders/example.*` are whole shaders that are made of them.
//!
//! ```
//! use hf_synth::shaders::{CLIPMAP, MAP};
//!
//! let own = "
//!     uniform highp sampler2D heights;
//!     uniform HfMap map;
//!     uniform HfRing ring;
//!     uniform mat4 to_clip;
//!     in vec3 position;
//!     void main() {
//!         gl_Position = to_clip * vec4(hf_clipmap(heights, map, ring, position).position, 1.0);
//!     }";
//! let vertex_shader = ["#version 300 es\n", MAP.glsl, CLIPMAP.glsl, own].concat();
//! assert!(vertex_shader.contains("HfVertex hf_clipmap("));
//! ```

/// The same functions in two languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// WGSL, for wgpu and WebGPU.
    pub wgsl: &'static str,
    /// GLSL ES 3.0, for WebGL2 and OpenGL ES. It has no `#version` line.
    pub glsl: &'static str,
}

/// Documents a piece with its own WGSL, whose comments describe each field and argument.
macro_rules! source {
    ($(#[$doc:meta])* $name:ident = $file:literal) => {
        $(#[$doc])*
        #[doc = concat!("\n```wgsl\n", include_str!(concat!("../shaders/", $file, ".wgsl")), "```")]
        pub const $name: Source = Source {
            wgsl: include_str!(concat!("../shaders/", $file, ".wgsl")),
            glsl: include_str!(concat!("../shaders/", $file, ".glsl")),
        };
    };
}

source! {
    /// Finds samples in textures, and tells ground from holes. For any stage.
    MAP = "map"
}
source! {
    /// Lifts and morphs the vertices of a [`crate::Clipmap`]. It needs [`MAP`] before it.
    CLIPMAP = "clipmap"
}
source! {
    /// Blends four slots, each with a texture, a tint and a UV scale. For the fragment stage.
    BLEND = "blend"
}
source! {
    /// Blends up to 256 materials from a texture array. For the fragment stage, after [`MAP`].
    MATERIAL_ARRAY = "material_array"
}
source! {
    /// The full terrain material: it blends by height, projects onto cliffs from the side, reads normal and
    /// roughness maps, and hides the repeat. For the fragment stage, after [`MAP`].
    TERRAIN = "terrain"
}
source! {
    /// Draws the lines between cells. For the fragment stage.
    GRID = "grid"
}
