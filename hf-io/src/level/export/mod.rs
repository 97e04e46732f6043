//! What a scene's meshes, objects and instances are written as.

mod colliders;
mod layout;
mod unreal;

use hf_grid::InvalidValue;
use hf_level::{Node, Scattered, Scene};
use hf_synth::Lod;
use serde_json::{Value, json};

use crate::gltf::Glb;
use crate::obj::Obj;
use crate::pose::{Pose, check_scale};
use crate::{Error, Files};
use layout::Layout;

type Selection<'a> = &'a (dyn Fn(&str, &str) -> bool + Sync);

/// Writes a scene with its [`nodes`](Scene::nodes), under their own names and groups.
///
/// Each object is a node in the group `objects`, with its properties as `extras`. Each instance is a
/// node `SCATTER:ID` in the group `scatter:SCATTER:X,Z` of its chunk, and all of a scatter share a mesh.
///
/// ```
/// use hf_io::level::{Export, LevelFile};
///
/// let text = "terrain: {}\nfloors: [{id: yard, edits: [{rect: {from: [0, 0], to: [5, 3]}}]}]";
/// let file = LevelFile::parse(text.into(), "a.level.yaml")?;
/// let scene = file.build(&mut file.folder())?;
/// let nodes = scene.nodes();
///
/// let all = Export::new(&scene, &nodes);
/// let yard = all.clone().with_selection(&|group, _name| group == "floor:yard").with_scale(100.0)?;
/// assert!(yard.level_glb()?.len() < all.level_glb()?.len() / 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Export<'a> {
    scene: &'a Scene,
    nodes: Vec<&'a Node>,
    selection: Selection<'a>,
    scale: f32,
    instancing: bool,
    pieces: bool,
    channels: bool,
}

impl std::fmt::Debug for Export<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Export").field("nodes", &self.nodes.len()).finish_non_exhaustive()
    }
}

impl<'a> Export<'a> {
    /// All of a scene, in metres. The nodes are those of [`Scene::nodes`] or of a live scene.
    pub fn new(scene: &'a Scene, nodes: impl IntoIterator<Item = &'a Node>) -> Self {
        let nodes = nodes.into_iter().collect();
        let (instancing, pieces, channels) = Default::default();
        Self { scene, nodes, selection: &|_, _| true, scale: 1.0, instancing, pieces, channels }
    }

    /// Writes only what `keep` is true for. It gets a node's group and name, `objects` and an
    /// object's ID, or `scatter` and a scatter's ID.
    pub fn with_selection(self, keep: &'a (dyn Fn(&str, &str) -> bool + Sync)) -> Self {
        Self { selection: keep, ..self }
    }

    /// Sets the files' units in a metre, from 0.0001 to 10,000. It goes into the vertices, so no node
    /// is scaled by it.
    pub fn with_scale(self, units: f32) -> Result<Self, InvalidValue> {
        Ok(Self { scale: check_scale(units)?, ..self })
    }

    /// Writes each chunk of instances as one node `SCATTER:X,Z` in the group `scatter:SCATTER`. A
    /// reader then needs the extension `EXT_mesh_gpu_instancing`.
    pub fn with_instancing(self, instancing: bool) -> Self {
        Self { instancing, ..self }
    }

    /// Writes each piece of a building as a node in the group `building:ID`. Equal pieces share a mesh.
    pub fn with_pieces(self, pieces: bool) -> Self {
        Self { pieces, ..self }
    }

    /// Keeps the buildings' `COLOR_0` and pivots, which an ordinary viewer would multiply into the colour.
    pub fn with_channels(self, channels: bool) -> Self {
        Self { channels, ..self }
    }

    /// What is seen of the scene, as binary glTF. Like each of these, it fails past 4 GiB.
    pub fn level_glb(&self) -> Result<Vec<u8>, Error> {
        self.visible()?.finish()
    }

    /// The colliders, one node each, grouped under the name of the node that they belong to. Each has
    /// `extras.shape`: `box`, `convex` or `mesh`. All boxes are one cube, scaled.
    pub fn collision_glb(&self) -> Result<Vec<u8>, Error> {
        let mut glb = self.blank()?;
        colliders::add_plain(self.selected_nodes(), &mut glb)?;
        glb.finish()
    }

    /// What is seen, and a group `colliders` whose nodes Godot turns into static bodies on import.
    pub fn godot_glb(&self) -> Result<Vec<u8>, Error> {
        let mut glb = self.visible()?;
        colliders::add_for_godot(self.selected_nodes(), &mut glb)?;
        glb.finish()
    }

    /// Only the buildings, at one level of detail.
    pub fn buildings_glb(&self, lod: Lod) -> Result<Vec<u8>, Error> {
        let mut layout = Layout::default();
        layout.add_buildings(self, lod)?;
        self.glb_of(layout)?.finish()
    }

    /// What is seen, as [`Obj`] writes it. Each instance is a copy of its mesh. Fails if a mesh is not
    /// valid.
    pub fn obj(&self, stem: &str) -> Result<Files, Error> {
        let mut obj = Obj::new(stem).with_scale(self.scale).map_err(Error::new)?;
        let layout = Layout::of(self)?;
        for (placed, mesh) in
            layout.placed.iter().filter_map(|one| Some((one, &layout.meshes[one.mesh?])))
        {
            obj.add_posed(&placed.name, &mesh.mesh, &mesh.materials, placed.pose)?;
        }
        for Scattered { id, model, instances, .. } in self.selected_scatter() {
            for one in instances.iter() {
                obj.add_posed(
                    &instance_name(id, one.id()),
                    &model.mesh,
                    &model.materials,
                    Pose::new(one.position(), one.rotation(), one.scale()),
                )?;
            }
        }
        Ok(obj.finish())
    }

    fn blank(&self) -> Result<Glb, Error> {
        Glb::new().with_scale(self.scale).map_err(Error::new)
    }

    fn selected_nodes(&self) -> impl Iterator<Item = &'a Node> {
        self.nodes.iter().copied().filter(|node| (self.selection)(&node.group, &node.name))
    }

    fn selected_scatter(&self) -> impl Iterator<Item = &'a Scattered> {
        self.scene
            .scatter
            .iter()
            .filter(|one| !one.instances.is_empty() && (self.selection)("scatter", &one.id))
    }

    fn glb_of(&self, layout: Layout) -> Result<Glb, Error> {
        let mut glb = self.blank()?;
        let meshes =
            layout.meshes.into_iter().map(|one| glb.mesh(&one.name, &one.mesh, &one.materials));
        let meshes = meshes.collect::<Result<Vec<_>, _>>()?;
        for placed in layout.placed {
            let keys = placed.props.map_or(Value::Null, |props| json!({"extras": props}));
            glb.node_with(
                &placed.group,
                &placed.name,
                placed.pose,
                placed.mesh.map(|at| meshes[at]),
                keys,
            );
        }
        Ok(glb)
    }

    fn visible(&self) -> Result<Glb, Error> {
        let mut glb = self.glb_of(Layout::of(self)?)?;
        for Scattered { id, model, instances, .. } in self.selected_scatter() {
            let mesh = glb.mesh(id, &model.mesh, &model.materials)?;
            for ([x, z], instances) in instances.chunks() {
                let poses = instances
                    .iter()
                    .map(|one| Pose::new(one.position(), one.rotation(), one.scale()));
                if self.instancing {
                    glb.instanced(
                        &format!("scatter:{id}"),
                        &format!("{id}:{x},{z}"),
                        &poses.collect::<Vec<_>>(),
                        mesh,
                    );
                    continue;
                }
                let group = format!("scatter:{id}:{x},{z}");
                for (one, pose) in instances.iter().zip(poses) {
                    glb.node_with(
                        &group,
                        &instance_name(id, one.id()),
                        pose,
                        Some(mesh),
                        Value::Null,
                    );
                }
            }
        }
        Ok(glb)
    }
}

fn instance_name(scatter: &str, id: u64) -> String {
    format!("{scatter}:{id:016x}")
}
