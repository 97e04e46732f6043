//! What a scene's meshes, objects and instances are written as.

mod colliders;
mod contents;
mod godot_scatter;
mod layout;
mod lods;
mod models;
mod navigation;
mod unreal;
mod volumes;

use std::collections::BTreeMap;

use hf_grid::InvalidValue;
use hf_level::{Navigation, Node, Scene};
use hf_synth::{Lod, Model, Original};
use serde_json::Value;

use crate::gltf::{Glb, Lods};
use crate::obj::Obj;
use crate::pose::check_scale;
use crate::{Error, Files};
use contents::Contents;
use layout::{Layout, Placed};
use models::{Models, Style};

/// Writes a scene with its [`nodes`](Scene::nodes), under their own names and groups.
///
/// Each object is a node in the group `objects`, with its properties as `extras`. Each instance is a
/// node `SCATTER:ID` in the group `scatter:SCATTER:X,Z` of its chunk, and all of a scatter share their meshes.
/// A user's model goes under that node as it is, and the node's `extras.hf_model` names it.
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
    contents: Contents<'a>,
    scale: f32,
    instancing: bool,
    has_lods: bool,
    is_quantized: bool,
}

impl std::fmt::Debug for Export<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Export").field("nodes", &self.contents.nodes.len()).finish_non_exhaustive()
    }
}

impl<'a> Export<'a> {
    /// All of a scene, in metres. The nodes are those of [`Scene::nodes`] or of a live scene.
    pub fn new(scene: &'a Scene, nodes: impl IntoIterator<Item = &'a Node>) -> Self {
        let contents = Contents::new(scene, nodes.into_iter().collect());
        Self { contents, scale: 1.0, instancing: false, has_lods: false, is_quantized: false }
    }

    /// Writes only what `keep` is true for. It gets a node's group and name, `objects` and an
    /// object's ID, or `scatter` and a scatter's ID.
    pub fn with_selection(mut self, keep: &'a (dyn Fn(&str, &str) -> bool + Sync)) -> Self {
        self.contents.selection = keep;
        self
    }

    /// Sets the files' units in a metre, from 0.0001 to 10,000. It goes into the vertices, so no node
    /// is scaled by it.
    pub fn with_scale(self, units: f32) -> Result<Self, InvalidValue> {
        Ok(Self { scale: check_scale(units)?, ..self })
    }

    /// Writes each chunk of instances as one node `SCATTER:X,Z` in the group `scatter:SCATTER`. A
    /// reader then needs the extension `EXT_mesh_gpu_instancing`. Their colliders are such lists too. For
    /// Godot, they are in [`Self::godot_scatter`] instead.
    pub fn with_instancing(self, instancing: bool) -> Self {
        Self { instancing, ..self }
    }

    /// Gives the nodes of buildings, of our own scattered models and of [simplified](Scene::set_max_error)
    /// terrain far meshes, with `MSFT_lod`. A reader that lacks that extension shows the near ones.
    pub fn with_lods(self, has_lods: bool) -> Self {
        Self { has_lods, ..self }
    }

    /// Makes [`Self::level_glb`] smaller, as [`Glb::with_quantization`] says.
    pub fn with_quantization(self, is_quantized: bool) -> Self {
        Self { is_quantized, ..self }
    }

    /// Writes each piece of a building as a node in the group `building:ID`. Equal pieces share a mesh.
    pub fn with_pieces(mut self, pieces: bool) -> Self {
        self.contents.pieces = pieces;
        self
    }

    /// Keeps the buildings' `COLOR_0` and pivots, which an ordinary viewer would multiply into the colour.
    pub fn with_channels(mut self, channels: bool) -> Self {
        self.contents.channels = channels;
        self
    }

    /// What is seen of the scene, as binary glTF. Like each of these, it fails past 4 GiB.
    pub fn level_glb(&self) -> Result<Vec<u8>, Error> {
        let mut glb = self.blank()?.with_quantization(self.is_quantized);
        self.add_visible(&mut glb)?;
        glb.finish()
    }

    /// The colliders, one node each, grouped under the name of the node that they belong to. Each has
    /// `extras.shape`: `box`, `sphere`, `capsule`, `convex` or `mesh`, and `extras.material`. All boxes are one
    /// cube, scaled. Those of objects and instances are in the group `model_colliders`, and the pieces of
    /// triggers in `volumes`.
    pub fn collision_glb(&self) -> Result<Vec<u8>, Error> {
        let mut glb = self.blank()?;
        colliders::add_plain(&self.contents, self.instancing, &mut glb)?;
        volumes::add_plain(&self.contents, &mut glb)?;
        glb.finish()
    }

    /// What is seen, and a group `colliders` whose nodes Godot turns into static bodies on import.
    /// Those of the group `volumes` become areas.
    /// A name that Godot would take for an import hint, such as `water_wheel`, gets a `-` at its end,
    /// and such an object has its true ID as `extras.hf_id`.
    pub fn godot_glb(&self) -> Result<Vec<u8>, Error> {
        let listed = self.listed_for_godot()?;
        let is_here = |group: &str, name: &str| {
            let is_listed = group == "scatter" && listed.iter().any(|scatter| scatter.id == name);
            !is_listed && (self.contents.selection)(group, name)
        };
        // Godot makes levels of detail of its own as it imports a mesh.
        let rest = self.clone().with_selection(&is_here).with_instancing(false).with_lods(false);
        let mut glb = self.blank()?.for_godot();
        let models = rest.add_visible(&mut glb)?;
        colliders::add_for_godot(&rest.contents, &models, &mut glb)?;
        volumes::add_for_godot(&rest.contents, &mut glb)?;
        glb.finish()
    }

    /// One of the scene's [`navigation`](Scene::navigation) meshes. The group `navmesh` has a node for each
    /// area, and `links` one for each drop and ladder. Their `extras` say what they are.
    pub fn navmesh_glb(&self, navigation: &Navigation) -> Result<Vec<u8>, Error> {
        let mut glb = self.blank()?;
        navigation::add(navigation, &mut glb)?;
        glb.finish()
    }

    /// The same as the text of a `.tscn` scene, with Godot's own navigation regions and links.
    pub fn navmesh_for_godot(&self, navigation: &Navigation) -> String {
        navigation::godot_scene(navigation, self.scale.into())
    }

    /// Only the buildings, at one level of detail.
    pub fn buildings_glb(&self, lod: Lod) -> Result<Vec<u8>, Error> {
        let mut layout = Layout::default();
        layout.add_buildings(&self.contents, lod)?;
        let mut glb = self.blank()?;
        add_layout(layout, &BTreeMap::new(), &mut glb)?;
        glb.finish()
    }

    /// What is seen, as [`Obj`] writes it. Each object and instance is a copy of its model's
    /// mesh, and references are left out. Fails if a mesh is not
    /// valid.
    pub fn obj(&self, stem: &str) -> Result<Files, Error> {
        let mut obj = Obj::new(stem)
            .with_limits(self.contents.scene.limits())
            .with_scale(self.scale)
            .map_err(Error::new)?;
        let layout = Layout::of(&self.contents)?;
        for placed in &layout.placed {
            let mesh = &layout.meshes[placed.mesh];
            let (mesh, materials) = mesh.in_original_materials(self.contents.scene);
            obj.add_posed(&placed.name, &mesh, &materials, placed.pose)?;
        }
        let has_mesh =
            |model: &Model| model.original != Original::Reference && !model.mesh.is_empty();
        for (name, model, pose) in self.contents.copies(has_mesh) {
            obj.add_posed(&name, &model.mesh, &model.materials, pose)?;
        }
        Ok(obj.finish())
    }

    fn blank(&self) -> Result<Glb, Error> {
        Glb::new().for_scene(self.contents.scene).with_scale(self.scale).map_err(Error::new)
    }

    fn add_visible(&self, glb: &mut Glb) -> Result<Models, Error> {
        let Self { instancing, has_lods, .. } = *self;
        let lods = if has_lods { lods::of_nodes(&self.contents, glb)? } else { BTreeMap::new() };
        add_layout(Layout::of(&self.contents)?, &lods, glb)?;
        let mut models = Models::default();
        for object in self.contents.selected_objects() {
            let added = models.add_object(object, glb);
            added.map_err(|error| error.within(format_args!("object {:?}", object.id)))?;
        }
        for scatter in self.contents.selected_scatter() {
            let added = models.add_scatter(scatter, Style { instancing, has_lods }, glb);
            added.map_err(|error| error.within(format_args!("scatter {:?}", scatter.id)))?;
        }
        Ok(models)
    }
}

/// `lods` are by the names of nodes.
fn add_layout(layout: Layout, lods: &BTreeMap<String, Lods>, glb: &mut Glb) -> Result<(), Error> {
    let meshes =
        layout.meshes.into_iter().map(|one| glb.mesh(&one.name, &one.mesh, &one.materials));
    let meshes = meshes.collect::<Result<Vec<_>, _>>()?;
    for Placed { group, name, pose, mesh } in layout.placed {
        let keys = lods.get(&name).map(|own| glb.with_lods(Value::Null, &name, pose, own));
        glb.node_with(&group, &name, pose, Some(meshes[mesh]), keys.unwrap_or_default());
    }
    Ok(())
}
