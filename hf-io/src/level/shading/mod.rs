//! The terrain's full material: its images, and hf-synth's shader in the form that each engine takes.

mod layers;

pub use layers::TerrainLayers;

use hf_grid::{HeightSource, Limit};
use hf_level::Terrain;
use hf_synth::shaders::{MAP, TERRAIN};
use serde_json::{Value, json};

use crate::{Error, Files, png};

/// A material that blends a terrain's paint at each pixel, for the meshes of `level.glb`.
#[derive(Clone, Debug)]
pub struct TerrainMaterial {
    /// The two images of the paint, and then the two arrays.
    images: [(&'static str, Vec<u8>); 4],
    settings: Settings,
}

#[derive(Clone, Debug, serde::Serialize)]
struct Settings {
    /// The first sample's x and z, in metres.
    corner: [f64; 2],
    spacing: [f32; 2],
    samples: [usize; 2],
    /// The units of `level.glb` in a metre.
    scale: f32,
    looks: Vec<[f32; 4]>,
}

impl TerrainMaterial {
    /// For meshes that were written with `scale` units to a metre. `None` if the terrain has no materials.
    /// Fails past the most pixels that an image can have, or if a material's image is not valid.
    pub fn new(terrain: &Terrain, scale: f32) -> Result<Option<Self>, Error> {
        if terrain.materials.is_empty() {
            return Ok(None);
        }
        let (samples, grid) = (terrain.samples(), terrain.heights.grid());
        samples.check(Limit::Pixels.ceiling()).map_err(Error::new)?;
        let [mut ids, mut weights] = [(); 2].map(|()| vec![[0; 4]; samples.area() as usize]);
        terrain.weights.export_strongest(samples, &mut ids, &mut weights).map_err(Error::new)?;
        let TerrainLayers { side, colors, surfaces, looks } =
            TerrainLayers::new(&terrain.materials)?;

        let images = [
            ("terrain_ids.png", png::encode_rgba(samples.size()[0], &ids)?),
            ("terrain_weights.png", png::encode_rgba(samples.size()[0], &weights)?),
            ("terrain_colors.png", png::encode_rgba(side, &colors)?),
            ("terrain_surfaces.png", png::encode_rgba(side, &surfaces)?),
        ];
        let (corner, spacing) = (grid.position(samples.min()), grid.spacing());
        Ok(Some(Self {
            images,
            settings: Settings { corner, spacing, samples: samples.size(), scale, looks },
        }))
    }

    /// The images, `terrain_material.js`, which applies them in three.js, and `terrain_material.json`, which
    /// has the settings for a shader of your own.
    pub fn files(self) -> Files {
        let shader = Value::from([MAP.glsl, TERRAIN.glsl].concat());
        let module = include_str!("three.js")
            .replace(r#""$SHADER""#, &shader.to_string())
            .replace(r#"JSON.parse("$SETTINGS")"#, &json!(self.settings).to_string());
        let settings = format!("{}\n", json!(self.settings));
        self.with([
            ("terrain_material.js".to_owned(), module),
            ("terrain_material.json".to_owned(), settings),
        ])
    }

    /// The images with their import settings, `terrain.gdshader`, and `level.tscn`, which is `level.glb`
    /// with the material on its ground.
    pub fn godot_files(self) -> Files {
        let mut texts = vec![
            ("terrain.gdshader".to_owned(), Self::godot_shader()),
            ("level.tscn".to_owned(), self.godot_scene()),
        ];
        for (index, (name, _)) in self.images.iter().enumerate() {
            let import = if index < 2 {
                EXACT_IMPORT.to_owned()
            } else {
                array_import(self.settings.looks.len())
            };
            texts.push((format!("{name}.import"), import));
        }
        self.with(texts)
    }

    /// The text of `terrain.gdshader`, which is the same for every terrain.
    pub fn godot_shader() -> String {
        // Godot's language is GLSL, but for this.
        let lines = MAP.glsl.lines().chain(TERRAIN.glsl.lines());
        let shared =
            Vec::from_iter(lines.filter(|line| !line.starts_with("precision "))).join("\n");
        format!("shader_type spatial;\n{shared}\n\n{}", include_str!("godot.gdshader"))
    }

    fn godot_scene(&self) -> String {
        let Settings { corner: [x, z], spacing: [dx, dz], scale, ref looks, .. } = self.settings;
        let looks = Vec::from_iter(looks.as_flattened().iter().map(f32::to_string)).join(", ");
        let script = include_str!("godot.gd").replace('\\', "\\\\").replace('"', "\\\"");
        format!(
            r#"[gd_scene format=3]

[ext_resource type="PackedScene" path="level.glb" id="level"]
[ext_resource type="Shader" path="terrain.gdshader" id="shader"]
[ext_resource type="Texture2D" path="terrain_ids.png" id="ids"]
[ext_resource type="Texture2D" path="terrain_weights.png" id="weights"]
[ext_resource type="CompressedTexture2DArray" path="terrain_colors.png" id="colors"]
[ext_resource type="CompressedTexture2DArray" path="terrain_surfaces.png" id="surfaces"]

[sub_resource type="GDScript" id="script"]
script/source = "{script}"

[sub_resource type="ShaderMaterial" id="material"]
shader = ExtResource("shader")
shader_parameter/ids = ExtResource("ids")
shader_parameter/weights = ExtResource("weights")
shader_parameter/colors = ExtResource("colors")
shader_parameter/surfaces = ExtResource("surfaces")
shader_parameter/corner = Vector2({x}, {z})
shader_parameter/spacing = Vector2({dx}, {dz})
shader_parameter/units_per_metre = {scale:?}

[node name="level" instance=ExtResource("level")]

[node name="terrain_material" type="Node" parent="."]
script = SubResource("script")
material = SubResource("material")
looks = PackedFloat32Array({looks})
"#
        )
    }

    fn with(self, texts: impl IntoIterator<Item = (String, String)>) -> Files {
        let images = self.images.into_iter().map(|(name, bytes)| (name.to_owned(), bytes));
        images.chain(texts.into_iter().map(|(name, text)| (name, text.into_bytes()))).collect()
    }
}

/// Godot would otherwise compress an image once it is used in 3D, and change its transparent pixels.
const EXACT_IMPORT: &str = r#"[remap]

importer="texture"

[params]

compress/mode=0
mipmaps/generate=false
process/fix_alpha_border=false
detect_3d/compress_to=0
"#;

fn array_import(layers: usize) -> String {
    format!(
        r#"[remap]

importer="2d_array_texture"

[params]

compress/mode=0
mipmaps/generate=true
slices/horizontal=1
slices/vertical={layers}
"#
    )
}
