//! A terrain as the heights, paint and holes that an engine's own terrain takes.

use hf_grid::{Cell, CellRect, CellSet, HeightSource};
use hf_level::Terrain;

use super::maps::weight_planes;
use crate::heightmap::{Engine, Heights, Setting, Terrain3d};
use crate::names::PlainNames;
use crate::png::{encode_gray8, encode_rgba};
use crate::{Error, Files};

/// The texture IDs that a pixel of Terrain3D's control map has room for.
const TERRAIN3D_TEXTURES: usize = 32;

/// A terrain that is resampled for one engine.
///
/// ```
/// use hf_io::heightmap::Engine;
/// use hf_io::level::{EngineTerrain, LevelFile};
///
/// let file = LevelFile::parse("terrain: {materials: [grass, rock]}".into(), "a.level.yaml")?;
/// let terrain = file.build(&mut file.folder())?.terrain.unwrap();
/// let unity = EngineTerrain::new(Engine::Unity, &terrain, [-10.0, 90.0], None, Default::default())?;
/// assert_eq!(unity.maps()?[0].0, "materials_0.png");
/// # Ok::<(), hf_io::Error>(())
/// ```
#[derive(Debug)]
pub struct EngineTerrain<'a> {
    engine: Engine,
    terrain: &'a Terrain,
    own: Heights,
    fitted: Heights,
    terrain3d: Option<Terrain3d>,
}

impl<'a> EngineTerrain<'a> {
    /// `range` is the metres of a 16-bit 0 and 65,535. If the terrain is a region of a world,
    /// `region_size` is that world's. Fails if the engine cannot hold the ground, or past the limit of
    /// pixels.
    pub fn new(
        engine: Engine,
        terrain: &'a Terrain,
        range: [f32; 2],
        region_size: Option<u32>,
        limits: hf_grid::Limits,
    ) -> Result<Self, Error> {
        let own =
            Heights::of_part_with(&terrain.heights, terrain.samples(), limits)?.with_range(range);
        let layout = || {
            let (grid, whole) = (terrain.heights.grid(), terrain.heights.bounds());
            let [first, last] = [whole.min(), whole.max()].map(|corner| grid.position(corner));
            let extent = [0, 1].map(|axis| last[axis] - first[axis]);
            Terrain3d::new(first, extent, own.spacing(), region_size)
        };
        let terrain3d = (engine == Engine::Terrain3d).then(layout).transpose()?;
        let fitted = terrain3d.map_or_else(|| engine.fit(&own), |layout| layout.fit(&own))?;
        Ok(Self { engine, terrain, own, fitted, terrain3d })
    }

    /// The heights, in a size that the engine takes.
    pub fn heights(&self) -> &Heights {
        &self.fitted
    }

    /// The fields to fill in, as [`Engine::settings`] gives them.
    pub fn settings(&self) -> Vec<(&'static str, Setting)> {
        let of_layout = |layout: Terrain3d| layout.settings(&self.fitted);
        self.terrain3d.map_or_else(|| self.engine.settings(&self.fitted), of_layout)
    }

    /// The files of paint and holes. `holes.png` is there only if the terrain has some.
    ///
    /// | Engine | Files |
    /// |---|---|
    /// | Unreal | `weight_NAME.png` for each material, and `holes.png`, white at each corner of a hole |
    /// | Unity | `materials_N.png` for each four materials, and `holes.png`, black at each quad that is a hole |
    /// | Terrain3D | `control.exr` |
    ///
    /// Fails if Terrain3D would need more than its 32 textures.
    pub fn maps(&self) -> Result<Files, Error> {
        match self.terrain3d {
            Some(layout) => Ok(vec![("control.exr".into(), self.control_map(layout)?)]),
            None if self.engine == Engine::Unity => self.unity_maps(),
            None => self.unreal_maps(),
        }
    }

    /// From the pixels of an image whose corners are the terrain's, to the terrain's samples.
    fn stretched(&self, size: [usize; 2]) -> (CellRect, impl Fn(Cell) -> [f64; 2] + use<>) {
        let step = [0, 1].map(|axis| (self.own.size()[axis] - 1) as f64 / (size[axis] - 1) as f64);
        let pixels = CellRect::new([0, 0], size.map(|count| count as i32 - 1));
        (pixels, move |pixel: Cell| [0, 1].map(|axis| f64::from(pixel[axis]) * step[axis]))
    }

    fn unreal_maps(&self) -> Result<Files, Error> {
        let ((pixels, place), width) = (self.stretched(self.fitted.size()), self.fitted.size()[0]);
        let (mut files, mut names) = (Files::new(), PlainNames::default());
        for (material, weights) in self.terrain.materials.iter().zip(self.paint(pixels, &place)?) {
            let name = format!("weight_{}.png", names.claim(&material.name));
            files.push((name, encode_gray8(width, &weights)?));
        }
        let holes = self.holes(pixels, &place);
        if !holes.is_empty() {
            let is_cut = |corner| quads_round(corner).cells().any(|quad| holes.contains(quad));
            let mask: Vec<_> =
                pixels.cells().map(|corner| 255 * u8::from(is_cut(corner))).collect();
            files.push(("holes.png".into(), encode_gray8(width, &mask)?));
        }
        Ok(files)
    }

    /// Both kinds of map have a side that is a power of two, one less than the heights'.
    fn unity_maps(&self) -> Result<Files, Error> {
        let side = self.fitted.size()[0] - 1;
        let ((pixels, place), mut files) = (self.stretched([side; 2]), Files::new());
        for (index, four) in self.paint(pixels, &place)?.chunks(4).enumerate() {
            let pixel = |at| [0, 1, 2, 3].map(|channel| four.get(channel).map_or(0, |map| map[at]));
            let map: Vec<_> = (0..side * side).map(pixel).collect();
            files.push((format!("materials_{index}.png"), encode_rgba(side, &map)?));
        }
        let (corners, place) = self.stretched(self.fitted.size());
        let holes = self.holes(corners, &place);
        if !holes.is_empty() {
            let mask: Vec<_> =
                pixels.cells().map(|quad| 255 * u8::from(!holes.contains(quad))).collect();
            files.push(("holes.png".into(), encode_gray8(side, &mask)?));
        }
        Ok(files)
    }

    /// Each pixel is the bits of its two strongest materials, their blend and its hole, kept in a float.
    fn control_map(&self, layout: Terrain3d) -> Result<Vec<u8>, Error> {
        let (pixels, place) = (layout.image_of(&self.own), |at| layout.place_in(&self.own, at));
        let paint = self.paint(pixels, &place)?;
        let mut unnumbered = self.terrain.materials.iter().zip(&paint).skip(TERRAIN3D_TEXTURES);
        if let Some((material, _)) =
            unnumbered.find(|(_, map)| map.iter().any(|&weight| weight > 0))
        {
            return Err(Error::new(format!(
                "Terrain3D has {TERRAIN3D_TEXTURES} textures, and {:?} comes later among the terrain's materials",
                material.name
            )));
        }
        let ground = pixels.intersection(layout.ground).unwrap_or(pixels);
        let holes = hole_vertices(&self.holes(ground, &place), ground);
        let control = |(at, vertex): (usize, Cell)| {
            let (mut base, mut overlay) = ((0, 0), (0, 0));
            for (id, weight) in (0u32..).zip(paint.iter().map(|map| u32::from(map[at]))) {
                if weight > base.1 {
                    (base, overlay) = ((id, weight), base);
                } else if weight > overlay.1 {
                    overlay = (id, weight);
                }
            }
            let both = (base.1 + overlay.1).max(1);
            let blend = (overlay.1 * 255 + both / 2) / both;
            let overlay = if blend == 0 { base.0 } else { overlay.0 };
            let is_hole = !ground.contains(vertex) || holes.contains(vertex);
            f32::from_bits(base.0 << 27 | overlay << 22 | blend << 14 | u32::from(is_hole) << 2)
        };
        let map: Vec<_> = pixels.cells().enumerate().map(control).collect();
        crate::exr::encode(pixels.size()[0], &map)
    }

    /// Each material's weights at these pixels. At each pixel they sum to 255.
    fn paint(
        &self,
        pixels: CellRect,
        place: &dyn Fn(Cell) -> [f64; 2],
    ) -> Result<Vec<Vec<u8>>, Error> {
        let own = weight_planes(self.terrain).collect::<Result<Vec<_>, _>>()?;
        let samples = CellRect::new([0, 0], self.own.size().map(|count| count as i32 - 1));
        let mut maps = vec![vec![0u8; pixels.area() as usize]; self.terrain.materials.len()];
        for (at, pixel) in pixels.cells().enumerate().filter(|_| !own.is_empty()) {
            let [x, z] =
                [0, 1].map(|axis| place(pixel)[axis].clamp(0.0, samples.max()[axis].into()));
            let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[dx, dz]| {
                let share = |step, fraction: f64| if step == 0 { 1.0 - fraction } else { fraction };
                let sample = samples.index([x as i32 + dx, z as i32 + dz]);
                (sample, share(dx, x.fract()) * share(dz, z.fract()))
            });
            // Rounding the running sum, and not each weight, loses nothing.
            let (mut sum, mut given) = (0.0, 0);
            for (id, map) in maps.iter_mut().enumerate() {
                let weight = |&(sample, share): &(usize, f64)| {
                    f64::from(own[id / 4][sample][id % 4]) * share
                };
                sum += corners.iter().map(weight).sum::<f64>();
                map[at] = sum.round() as u8 - given;
                given += map[at];
            }
        }
        Ok(maps)
    }

    /// The quads between these corners that are holes. However small a hole is, it gets one.
    fn holes(&self, corners: CellRect, place: &dyn Fn(Cell) -> [f64; 2]) -> CellSet {
        let (ground, samples, mut holes) =
            (self.terrain.uncut(), self.terrain.samples(), CellSet::new());
        if !ground.may_have_holes(samples) {
            return holes;
        }
        for quad in CellRect::new(corners.min(), corners.max().map(|c| c - 1)).cells() {
            let [from, to] = [quad, quad.map(|c| c + 1)].map(place);
            // The terrain's quad under this one's middle, and any whose middle is under this one.
            let middle = [0, 1].map(|axis| from[axis].midpoint(to[axis]).floor() as i32);
            let first = [0, 1].map(|axis| ((from[axis] - 0.5).ceil() as i32).min(middle[axis]));
            let last = [0, 1].map(|axis| ((to[axis] - 0.5).ceil() as i32 - 1).max(middle[axis]));
            let is_hole =
                |own: Cell| ground.is_hole([0, 1].map(|axis| own[axis] + samples.min()[axis]));
            if CellRect::new(first, last).cells().any(is_hole) {
                holes.set(quad, true);
            }
        }
        holes
    }
}

/// By how many of a terrain's quads an engine's holes can be wider than the terrain's own, once it is
/// resampled. Pass it to [`Scene::rim_nodes`](hf_level::Scene::rim_nodes).
pub fn hole_margin(engine: Engine, terrain: &Terrain) -> u32 {
    let [finer, coarser] = [f32::min, f32::max].map(|pick| {
        let [x, z] = terrain.heights.grid().spacing();
        pick(x, z)
    });
    // Resampling moves an edge by up to a quad. Unity's holes are quads, but the others' are corners,
    // which take the quads round them too.
    let engine_quads = if engine == Engine::Unity { 1.0 } else { 2.0 };
    (engine_quads * coarser / finer).ceil() as u32
}

fn quads_round(corner: Cell) -> CellRect {
    CellRect::new(corner.map(|c| c - 1), corner)
}

/// In Terrain3D a hole is a vertex, and takes all the quads round it. So these are the vertices inside
/// the holes, and a corner of each quad that is too narrow a hole to have any.
fn hole_vertices(holes: &CellSet, ground: CellRect) -> CellSet {
    let quads = CellRect::new(ground.min(), ground.max().map(|c| c - 1));
    let is_inside = |corner: &Cell| {
        quads_round(*corner).cells().all(|quad| holes.contains(quad) || !quads.contains(quad))
    };
    let mut vertices = CellSet::new();
    for quad in holes.iter() {
        let corners = CellRect::new(quad, quad.map(|c| c + 1));
        let mut inside = corners.cells().filter(is_inside).peekable();
        let fallback = inside.peek().is_none().then_some(quad);
        inside.chain(fallback).for_each(|vertex| _ = vertices.set(vertex, true));
    }
    vertices
}
