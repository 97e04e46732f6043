//! Bakes how much of the light from all round reaches each place on a mesh.
//!
//! No rays are traced against triangles, so the cost follows area and there is no noise.
//!
//! 1. `charts` lays the mesh out flat, with no overlaps.
//! 2. `voxels` marks the cubes that any triangle passes through, and floods the others with daylight.
//! 3. `light` gives a point the daylight in front of it, less what the voxels near it hide.
//! 4. `texels` asks that for each texel of each chart, and smooths the answers.
//!
//! `ground` does the same job for terrain, from a map of the heights of what stands on it.

mod charts;
mod ground;
mod light;
mod raster;
mod texels;
mod voxels;

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3};
use hf_grid::Transform;

pub use ground::GroundShade;

use crate::Mesh;
use voxels::Voxels;

/// A square grey image, in which 255 is open to all the sky. Clones share their pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct OcclusionMap {
    side: usize,
    pixels: Arc<[u8]>,
}

impl std::fmt::Debug for OcclusionMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("OcclusionMap").field("side", &self.side).finish_non_exhaustive()
    }
}

impl OcclusionMap {
    /// `None` unless the pixels make a square.
    pub(crate) fn of_square(pixels: Vec<u8>) -> Option<Self> {
        let side = pixels.len().isqrt();
        (side > 0 && side * side == pixels.len()).then(|| Self { side, pixels: pixels.into() })
    }

    /// The pixels along each side.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Row by row, from a V of 0. They are linear, not sRGB.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The share of the light at a second UV, from 0 to 1, as a GPU filters it.
    pub fn sample(&self, uv: impl Into<[f32; 2]>) -> f32 {
        let (side, last) = (self.side as f32, self.side - 1);
        let [x, y] = uv.into().map(|share| (share * side - 0.5).clamp(0.0, side - 1.0));
        let (column, row) = (x as usize, y as usize);
        let along = |row: usize| {
            let pixel = |column: usize| f32::from(self.pixels[row * self.side + column]);
            pixel(column) + (pixel(last.min(column + 1)) - pixel(column)) * x.fract()
        };
        (along(row) + (along(last.min(row + 1)) - along(row)) * y.fract()) / 255.0
    }
}

impl Mesh {
    /// Makes the second UVs a lightmap layout, and bakes [`Self::occlusion`] for it. Corners are darker,
    /// and so is whatever has a roof over it, down to 40% at 4 m from daylight.
    ///
    /// The mesh stands at `place`, and is shaded by itself and by the `others`. Pass those that come
    /// within 5 m, and any above it. A vertex that lies on a seam of the layout is doubled, and the
    /// triangles keep their order. A mesh with a vertex that is not finite, or an index that is out of
    /// range, is left as it is.
    ///
    /// ```
    /// use hf_grid::{CellRect, Layer};
    /// use hf_synth::{Mesh, Mesher};
    ///
    /// let (mut yard, mut mesh) = (Layer::new("yard"), Mesh::default());
    /// yard.fill_rect(CellRect::new([0, 0], [5, 5]), true)?;
    /// let place = Mesher::new().shell(&yard, [0, 0], &mut mesh);
    /// mesh.bake_occlusion(&place, []);
    ///
    /// let is_floor_corner = |&at: &usize| mesh.positions[at] == [0.0, 0.2, 0.0] && mesh.normals[at][1] == 1.0;
    /// let corner = (0..mesh.positions.len()).find(is_floor_corner).unwrap();
    /// assert!(mesh.occlusion.as_ref().unwrap().sample(mesh.uvs2[corner]) < 0.7);
    /// # Ok::<(), hf_grid::GridError>(())
    /// ```
    pub fn bake_occlusion<'a>(
        &mut self,
        place: &Transform,
        others: impl IntoIterator<Item = (Transform, &'a Mesh)>,
    ) {
        let is_in_range = self.indices.iter().all(|&index| (index as usize) < self.positions.len());
        let is_finite = self.positions.as_flattened().iter().all(|part| part.is_finite());
        if self.triangle_count() == 0 || !is_in_range || !is_finite {
            return;
        }
        let mut occluders = Vec::new();
        for (theirs, other) in others {
            occluders.extend(triangles_in(place, &theirs, other));
        }
        let voxels = Voxels::new(self, &occluders);
        let layout = charts::lay_out(self);
        let pixels = texels::shade(self, &layout, &voxels);
        self.occlusion = Some(OcclusionMap { side: layout.side, pixels: pixels.into() });
    }
}

#[cfg(feature = "kit")]
impl Mesh {
    /// Gives all of it one share of the light, for something that is shown in many places.
    pub(crate) fn shaded_evenly(mut self, light: u8) -> Self {
        let side = charts::lay_out(&mut self).side;
        Self {
            occlusion: Some(OcclusionMap { side, pixels: vec![light; side * side].into() }),
            ..self
        }
    }
}

/// The triangles of a mesh that stands at `theirs`, in the space of `place`.
fn triangles_in<'a>(
    place: &Transform,
    theirs: &Transform,
    mesh: &'a Mesh,
) -> impl Iterator<Item = [Vec3; 3]> + use<'a> {
    let axes = |transform: &Transform| DMat3::from_cols_array_2d(&transform.axes());
    let turn = axes(place).transpose() * axes(theirs);
    let shift = DVec3::from(place.to_local(theirs.origin()));
    let moved = move |point: [f32; 3]| (turn * Vec3::from(point).as_dvec3() + shift).as_vec3();
    let triangles = mesh.triangles().map(move |corners| corners.map(moved));
    triangles.filter(|corners| corners.iter().all(|corner| corner.is_finite()))
}
