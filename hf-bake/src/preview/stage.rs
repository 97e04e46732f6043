//! What there is to draw, in metres from the scene's first node.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{DMat3, DQuat, DVec3, Mat3, Vec2, Vec3};
use hf_grid::{CellRect, HeightSource, Heightfield, Seed, Transform};
use hf_level::{Node, Scattered, Scene};
use hf_synth::{MaterialRange, Mesh, Surface};
use twox_hash::XxHash3_128;

use super::camera::round_step;
use super::coarse::coarsened;
use super::texture::{Look, Looks};
use crate::key::Key;

const SEA: Vec3 = Vec3::new(0.03, 0.12, 0.2);
const SOIL: Vec3 = Vec3::new(0.16, 0.115, 0.08);

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Solid,
    Glass,
    /// What is solid, as the sun sees it.
    Shadow,
}

impl Pass {
    pub fn shows(self, surface: Surface) -> bool {
        matches!(surface, Surface::Ceiling | Surface::Water) == (self == Self::Glass)
    }
}

/// Like a `Cow`, but small, since each instance has one.
pub enum Held<'a> {
    Borrowed(&'a Mesh),
    Owned(Arc<Mesh>),
}

impl std::ops::Deref for Held<'_> {
    type Target = Mesh;

    fn deref(&self) -> &Mesh {
        match self {
            Self::Borrowed(mesh) => mesh,
            Self::Owned(mesh) => mesh,
        }
    }
}

pub struct Object<'a> {
    pub mesh: Held<'a>,
    pub axes: Mat3,
    pub origin: Vec3,
    /// The look of each range. Terrain without materials has none, and is tinted by height.
    pub looks: Arc<[Look]>,
    /// Multiplies their colours.
    pub shade: f32,
    /// The corners of a box round a mesh that many share.
    corners: Option<Arc<[[f32; 3]; 8]>>,
}

impl Object<'_> {
    /// Points of its own space, whose hull holds it.
    pub fn outermost(&self) -> &[[f32; 3]] {
        self.corners.as_ref().map_or(&self.mesh.positions, |corners| &corners[..])
    }

    pub fn has_glass(&self) -> bool {
        self.mesh.ranges.iter().any(|range| Pass::Glass.shows(range.surface))
    }

    /// Its axes, its origin and its shade.
    pub fn placement(&self) -> [f32; 13] {
        let mut numbers = [self.shade; 13];
        self.axes.write_cols_to_slice(&mut numbers[..9]);
        self.origin.write_to_slice(&mut numbers[9..12]);
        numbers
    }

    pub fn point(&self, vertex: u32) -> Vec3 {
        self.axes * Vec3::from(self.mesh.positions[vertex as usize]) + self.origin
    }

    /// Of any length.
    pub fn normal(&self, vertex: u32) -> Vec3 {
        self.axes * Vec3::from(self.mesh.normals[vertex as usize])
    }

    pub fn uv(&self, vertex: u32) -> Vec2 {
        self.mesh.uvs.get(vertex as usize).map_or(Vec2::ZERO, |&uv| uv.into())
    }

    pub fn triangle(&self, index: u32) -> [u32; 3] {
        let corners = &self.mesh.indices[index as usize..][..3];
        [corners[0], corners[1], corners[2]]
    }

    /// The place in the mesh's ranges of the triangle that starts at `index`.
    pub fn range_of(&self, index: u32) -> usize {
        self.mesh.ranges.partition_point(|range| range.indices.end <= index)
    }
}

static MARKER: std::sync::LazyLock<hf_synth::Model> =
    std::sync::LazyLock::new(hf_synth::Model::marker);

pub struct Stage<'a> {
    pub objects: Vec<Object<'a>>,
    /// The least and greatest height of the terrain, rounded outwards.
    pub ground: [f32; 2],
    anchor: DVec3,
    hashes: OnceLock<Vec<u128>>,
}

impl<'a> Stage<'a> {
    /// For a picture that is `width` pixels wide.
    pub fn new(scene: &'a Scene, nodes: &'a [Node], width: u32) -> Self {
        let anchor = nodes
            .first()
            .map_or(DVec3::ZERO, |node| DVec3::from(node.part.transform.origin()).with_y(0.0));
        let object = |mesh, place: Transform, looks| Object {
            mesh,
            axes: Mat3::from_cols_array_2d(&place.axes().map(|axis| axis.map(|v| v as f32))),
            origin: (DVec3::from(place.origin()) - anchor).as_vec3(),
            looks,
            shade: 1.0,
            corners: None,
        };
        let mut looks = Looks::new(&scene.memo);
        let is_terrain = |node: &Node| node.group == "terrain";
        let of_node = |node: &'a Node| {
            let is_bare = is_terrain(node) && node.part.mesh.colors.is_empty();
            let own = node.materials.iter().filter(|_| !is_bare).map(|material| looks.of(material));
            object(Held::Borrowed(&node.part.mesh), node.part.transform, own.collect())
        };
        let mut objects: Vec<_> = nodes.iter().map(of_node).collect();

        for scatter in &scene.scatter {
            let corners = Arc::new(box_round(&scatter.model.mesh));
            let mesh = Arc::new(coarsened(&scatter.model.mesh, unseen_detail(scatter, width)));
            let own: Arc<[_]> = scatter.model.materials.iter().map(|one| looks.of(one)).collect();
            objects.extend(scatter.instances.iter().map(|instance| {
                let matrix = instance.matrix();
                Object {
                    corners: Some(corners.clone()),
                    mesh: Held::Owned(mesh.clone()),
                    axes: Mat3::from_cols_array_2d(
                        &[0, 4, 8].map(|i| [matrix[i], matrix[i + 1], matrix[i + 2]]),
                    ),
                    origin: (Vec3::from(instance.position()).as_dvec3() - anchor).as_vec3(),
                    looks: own.clone(),
                    // Each is a little lighter or darker, so that a wood is not one green mass.
                    shade: 0.75 + 0.5 * Seed::new(instance.id()).unit(),
                }
            }));
        }

        for one in &scene.objects {
            let model = one.model.as_deref().unwrap_or(&MARKER);
            objects.push(Object {
                mesh: Held::Borrowed(&model.mesh),
                axes: DMat3::from_quat(DQuat::from_array(one.rotation.map(f64::from))).as_mat3()
                    * Mat3::from_diagonal(one.scale.into()),
                origin: (Vec3::from(one.position).as_dvec3() - anchor).as_vec3(),
                looks: model.materials.iter().map(|material| looks.of(material)).collect(),
                shade: 1.0,
                corners: None,
            });
        }

        let heights =
            nodes.iter().filter(|node| is_terrain(node)).flat_map(|node| &node.part.mesh.positions);
        let mut ground = heights.fold([f32::MAX, f32::MIN], |[low, high], point| {
            [low.min(point[1]), high.max(point[1])]
        });
        if let Some(terrain) = scene.terrain.as_ref().filter(|_| ground[0] <= ground[1]) {
            let (land, samples) = (&terrain.heights, terrain.samples());
            let width = samples.size()[0] as f32 * land.grid().spacing()[0];
            let step = round_step(width);
            ground = [(ground[0] / step).floor() * step, (ground[1] / step).ceil() * step];
            let bottom = ground[0] - 0.012 * width;
            let (mesh, place) = sides(land, samples, |height| [height, bottom]);
            objects.push(object(Held::Owned(mesh.into()), place, [SOIL.into()].into()));
            if let Some(level) = terrain.sea_level() {
                let (mesh, place) = sides(land, samples, |height| [level.max(height), height]);
                objects.push(object(Held::Owned(mesh.into()), place, [SEA.into()].into()));
            }
        }
        objects.shrink_to_fit();
        Self { objects, ground, anchor, hashes: OnceLock::new() }
    }

    pub fn add_navmesh(&mut self, navigation: &hf_level::Navigation) {
        let mesh = Held::Owned(super::navmesh::plates(navigation, self.anchor).into());
        self.hashes.take();
        let looks = super::navmesh::COLORS.map(Look::from).into();
        self.objects.push(Object {
            mesh,
            axes: Mat3::IDENTITY,
            origin: Vec3::ZERO,
            looks,
            shade: 1.0,
            corners: None,
        });
    }

    /// Adds all that its picture depends on.
    pub fn keyed(&self, key: Key) -> Key {
        key.with_numbers(&self.ground).with(self.hashes())
    }

    /// For each object, a hash of all that shows of it.
    pub fn hashes(&self) -> &[u128] {
        // Instances share their meshes and their looks, which are hashed once.
        let mut shared = BTreeMap::new();
        let hash = |object @ Object { mesh, looks, .. }: &Object| {
            let addresses = (std::ptr::from_ref::<Mesh>(mesh), looks.as_ptr());
            let of_model = shared.entry(addresses).or_insert_with(|| {
                let mut key = Key::new("model");
                mesh.write_hash(&mut key);
                looks.iter().fold(key, |key, look| look.keyed(key)).value()
            });
            let mut bytes = [0; 16 + 4 * 13];
            bytes[..16].copy_from_slice(&of_model.to_le_bytes());
            bytes[16..].copy_from_slice(bytemuck::bytes_of(&object.placement()));
            XxHash3_128::oneshot(&bytes)
        };
        self.hashes.get_or_init(|| self.objects.iter().map(hash).collect())
    }

    /// A map's colours for bare terrain: green lowlands, pale heights and grey cliffs.
    pub fn relief_tint(&self, height: f32, normal: Vec3) -> Vec3 {
        const STOPS: [Vec3; 4] = [
            Vec3::new(0.13, 0.25, 0.08),
            Vec3::new(0.26, 0.33, 0.11),
            Vec3::new(0.40, 0.33, 0.18),
            Vec3::new(0.62, 0.58, 0.52),
        ];
        let [low, high] = self.ground;
        let place = ((height - low) / (high - low).max(40.0)).clamp(0.0, 0.9999) * 3.0;
        let tint = STOPS[place as usize].lerp(STOPS[place as usize + 1], place.fract());
        tint.lerp(Vec3::new(0.27, 0.24, 0.21), ((0.82 - normal.y) * 3.0).clamp(0.0, 0.8))
    }
}

/// A length of a scatter's model that is less than a pixel, in any picture of all its instances.
fn unseen_detail(scatter: &Scattered, width: u32) -> f32 {
    let (mut low, mut high, mut scale) = (Vec3::MAX, Vec3::MIN, 0.0);
    for instance in scatter.instances.iter() {
        let position = Vec3::from(instance.position());
        (low, high, scale) = (low.min(position), high.max(position), instance.scale().max(scale));
    }
    ((high - low).with_y(0.0).max_element() / (width as f32 * scale)).max(1e-4)
}

fn box_round(mesh: &Mesh) -> [[f32; 3]; 8] {
    let points = || mesh.positions.iter().map(|&point| Vec3::from(point));
    let ends = [Vec3::min, Vec3::max].map(|pick| points().reduce(pick).unwrap_or_default());
    std::array::from_fn(|corner| [0, 1, 2].map(|axis| ends[corner >> axis & 1][axis]))
}

/// Whether a surface is a floor, a wall or the like, whose creases are drawn as lines.
pub fn is_built(surface: Surface) -> bool {
    !matches!(surface, Surface::Ground | Surface::Water | Surface::Model(_))
}

/// Upright faces along the terrain's near rims, so that it reads as a block and not as a sheet.
fn sides(
    ground: &Heightfield,
    bounds: CellRect,
    top_and_bottom: impl Fn(f32) -> [f32; 2],
) -> (Mesh, Transform) {
    let (grid, mut mesh) = (ground.grid(), Mesh::default());
    let ([x0, z0], [x1, z1]) = (bounds.min(), bounds.max());
    let [x, z] = grid.position(bounds.min());
    let near_sides = [
        (CellRect::new([x0, z1], [x1, z1]), Vec3::Z),
        (CellRect::new([x1, z0], [x1, z1]), Vec3::X),
    ];
    for (rim, normal) in near_sides {
        let first = mesh.positions.len() as u32;
        for sample in rim.cells() {
            let at = grid.position(sample);
            let ends = top_and_bottom(ground.height(sample))
                .map(|y| [(at[0] - x) as f32, y, (at[1] - z) as f32]);
            mesh.positions.extend(ends);
        }
        let corners = if normal == Vec3::Z { [0, 1, 3, 0, 3, 2] } else { [0, 3, 1, 0, 2, 3] };
        mesh.indices.extend(
            (first..mesh.positions.len() as u32 - 2)
                .step_by(2)
                .flat_map(|i| corners.map(|c| i + c)),
        );
        mesh.normals.resize(mesh.positions.len(), normal.into());
    }
    mesh.ranges
        .push(MaterialRange { surface: Surface::Ground, indices: 0..mesh.indices.len() as u32 });
    (mesh, Transform::IDENTITY.shifted([x, 0.0, z]))
}
