//! Stands in for every file that the levels and recipes name.

use std::sync::Arc;

use hf_forge::{Color, Image, Palette};
use hf_grid::{CellRect, Raster, RasterHints};
use hf_level::{FileError, Level};
use hf_synth::Material;

pub struct MadeUp;

/// From 0 to 255, and alike under no turn or flip.
fn pattern(salt: i32) -> impl Iterator<Item = u8> {
    CellRect::new([0, 0], [11, 11])
        .cells()
        .map(move |[x, z]| (x * x * 3 + z * 17 + x * z * salt) as u8)
}

fn raster(salt: i32) -> Result<Arc<Raster>, FileError> {
    Ok(Arc::new(Raster::new(12, pattern(salt).map(f32::from).collect(), Some(255.0))?))
}

impl hf_level::Resolver for MadeUp {
    fn heightmap(&mut self, _: &str, _: &RasterHints) -> Result<Arc<Raster>, FileError> {
        raster(0)
    }

    fn mask(&mut self, _: &str) -> Result<Arc<Raster>, FileError> {
        raster(1)
    }

    fn material_map(&mut self, _: &str) -> Result<Vec<Arc<Raster>>, FileError> {
        Ok(vec![raster(2)?, raster(3)?])
    }

    /// Meshes do not depend on a texture's pixels, but the terrain is cut only between textures.
    fn preset(&mut self, name: &str) -> Option<Material> {
        let mut material = Material::new(name, [255; 3]);
        material.texture = Some(name.as_bytes().into());
        material.texture_mean = [0, 1, 2].map(|at| f32::from(name.as_bytes()[at] % 32) / 64.0);
        Some(material)
    }

    fn texture(&mut self, file: &str) -> Result<Material, FileError> {
        self.preset(file).ok_or_else(|| "every name is a preset".into())
    }

    fn roughness_with_metal(
        &mut self,
        roughness: Option<&[u8]>,
        metallic: Option<&[u8]>,
    ) -> Result<Arc<[u8]>, FileError> {
        Ok([roughness, metallic].map(Option::unwrap_or_default).concat().into())
    }

    fn with_green_flipped(&mut self, normals: &[u8]) -> Result<Arc<[u8]>, FileError> {
        Ok(normals.into())
    }

    fn level(&mut self, _: &str) -> Result<Arc<Level>, FileError> {
        Ok(Arc::new(serde_json::from_str(include_str!("../v1/hut.level.json"))?))
    }
}

impl hf_forge::Resolver for MadeUp {
    fn image(&mut self, _: &str) -> Result<Arc<Image>, FileError> {
        let pixel = |(a, b): (u8, u8)| [a, b, a ^ b, if b < 40 { 0 } else { 255 }];
        Ok(Arc::new(Image::new(12, pattern(4).zip(pattern(5)).map(pixel).collect())?))
    }

    fn palette(&mut self, name: &str) -> Result<Palette, FileError> {
        Ok(Palette::from_colors(&self.colors(name)?)?)
    }

    fn colors(&mut self, _: &str) -> Result<Vec<Color>, FileError> {
        Ok([[30, 40, 20], [90, 120, 60], [200, 190, 150]].map(Color::from).into())
    }
}
