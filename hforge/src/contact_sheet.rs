//! A picture of a kit's pieces, in rows, in the order of their table.

use std::sync::Arc;

use glam::Vec3;
use hf_io::Error;
use hf_level::document::ObjectDef;
use hf_level::{FileError, Level, Resolver};
use hf_synth::{Material, Model, Piece};

const COLUMNS: usize = 11;
/// The metres from each piece to the next in its row, and from row to row.
const PITCH: [f32; 2] = [4.2, 5.8];
/// Lines the rows up with the picture, whose view is from the south-east.
const TURN: f32 = 30.0;

struct Models<'a> {
    pieces: &'a [&'a Piece],
    material: &'a Material,
}

impl Resolver for Models<'_> {
    fn model(&mut self, file: &str) -> Result<Arc<Model>, FileError> {
        let mut model = Model::default();
        model.mesh = self.pieces[file.trim_end_matches('.').parse::<usize>()?].meshes[0].clone();
        // These are data, and no colours.
        model.mesh.colors.clear();
        let points = model.mesh.positions.iter().map(|&point| Vec3::from(point));
        let (low, high) =
            (points.clone().fold(Vec3::MAX, Vec3::min), points.fold(Vec3::MIN, Vec3::max));
        let foot = low.midpoint(high).with_y(low.y);
        model
            .mesh
            .positions
            .iter_mut()
            .for_each(|point| *point = (Vec3::from(*point) - foot).into());
        model.materials = vec![self.material.clone()];
        Ok(Arc::new(model))
    }
}

pub fn png(pieces: &[&Piece], material: &Material) -> Result<Vec<u8>, Error> {
    let (sin, cos) = libm::sincosf(TURN.to_radians());
    let height = |piece: &&Piece| {
        let heights = || piece.meshes[0].positions.iter().map(|point| point[1]);
        heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min)
    };
    // A tall piece would hide the row behind it.
    let gap = |row: &[&Piece]| row.iter().map(height).fold(4.0, f32::max) * PITCH[1] / 4.0;
    let rows: Vec<f32> = pieces
        .chunks(COLUMNS)
        .scan(0.0, |z, row| {
            *z += gap(row);
            Some(*z)
        })
        .collect();
    let object = |index: usize| {
        let [x, z] = [(index % COLUMNS) as f32 * PITCH[0], rows[index / COLUMNS]];
        // Stairs are entered from behind. A name with a dot is asked of the resolver.
        let turn = if pieces[index].id.to_string().starts_with("stairs") { 190.0 } else { 10.0 };
        ObjectDef::new([x * cos + z * sin, z * cos - x * sin])
            .angle(turn)
            .model(format!("{index}."))
    };
    let level = Level::new().objects((0..pieces.len()).map(object).collect::<Vec<_>>());
    let scene = level.build(&mut Models { pieces, material }).map_err(Error::new)?;
    hf_bake::preview_png(&scene, &[], 2000)
}
