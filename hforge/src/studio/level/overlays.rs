//! What the level knows, for the view to draw over it: a filter's mask, and the navigation mesh.

use std::path::Path;
use std::sync::{Arc, Mutex};

use hf_grid::HeightSource;
use hf_io::{Access, Folder};
use hf_level::nav::Polygon;
use hf_level::{Document, Level, LiveScene, Navigation};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::past::cut_list;
use super::streaming::Window;
use super::{OpenLevel, Viewed};
use crate::studio::Studio;
use crate::studio::files::{Step, lock};
use crate::studio::reply::{Buffers, Failure, Reply, plain};

/// The material that a mask is painted in.
const INK: &str = "the studio's mask";

/// Finds a mask by painting through it in a scene of its own, beside the editing.
#[derive(Clone)]
pub struct Masker(Arc<Mutex<(LiveScene, Folder)>>);

impl Masker {
    pub fn new(base: &Path, access: &Access) -> Self {
        let mut live = LiveScene::unshaded();
        live.set_most_meshed_samples(0);
        Self(Arc::new(Mutex::new((live, Folder::new_with(base, access)))))
    }
}

#[derive(Deserialize)]
pub struct Mask {
    /// The path of the terrain edit whose ground it reads. Without one, it reads the finished ground.
    before: Option<Vec<Step>>,
    /// The keys of a `paint` edit, but for its material.
    keys: Map<String, Value>,
}

impl Mask {
    /// The level's ground, with the mask painted on it last.
    fn painted_on(mut self, level: &Level) -> Result<Level, Failure> {
        let mut json = serde_json::to_value(level)?;
        cut_list(&mut json, &self.before.unwrap_or_default());
        for unread in ["solids", "objects", "scatter", "navigation"] {
            json.as_object_mut().map(|keys| keys.remove(unread));
        }
        json["materials"][INK] = json!({"color": "ffffff"});
        let mut level: Level = serde_json::from_value(json)?;
        let terrain = level.terrain.as_mut();
        let terrain = terrain.ok_or_else(|| Failure::bad_input("the level has no terrain"))?;
        if terrain.materials.is_empty() {
            terrain.materials.push("ground".into());
        }
        terrain.materials.push(INK.into());
        self.keys.insert("material".into(), INK.into());
        terrain.edits.push(serde_json::from_value(json!({"paint": self.keys}))?);
        Ok(level)
    }
}

/// Gives the mask's `weights` from 0 to 255, for the `size` samples from the one at `corner`.
pub fn mask(studio: &Studio, Viewed { path, request, .. }: Viewed<Mask>) -> Reply {
    let (level, window, masker) = studio.files.with_content(&path, |open: &mut OpenLevel| {
        Ok((request.painted_on(open.document.level())?, open.stage().window, open.masker.clone()))
    })?;
    let (live, files) = &mut *lock(&masker.0);
    Window::limit(window, live)?;
    live.update(&Document::with_limits(level, studio.access.limits())?, files)?;
    let Some(terrain) = &live.scene().terrain else { return plain(json!({})) };

    let ink = terrain.materials.iter().position(|material| material.name == INK);
    let (samples, mut buffers) = (terrain.samples(), Buffers::default());
    let mut shares = vec![[0; 4]; samples.area() as usize];
    let ink = Vec::from_iter(ink.map(|index| index as u8));
    terrain.weights.export_rgba(samples, &ink, &mut shares).map_err(Failure::bad_input)?;
    let weights = buffers.add(&Vec::from_iter(shares.into_iter().map(|[share, ..]| share)));
    let corner = terrain.heights.grid().position(samples.min());
    buffers.with(json!({"weights": weights, "size": samples.size(), "corner": corner}))
}

/// What a polygon of the navigation mesh is. The page has a colour for each.
#[derive(Clone, Copy)]
enum Footing {
    OutOfReach,
    Door,
    Cheap,
    Usual,
    Costly,
}

/// Gives the triangles of the level's own agent as `positions`, and the [`Footing`] of each as `kinds`.
pub fn navigation(studio: &Studio, call: Viewed<IgnoredAny>) -> Reply {
    call.answer(studio, |stage, _, _| {
        let (mut positions, mut kinds) = (Vec::new(), Vec::new());
        if let Some(Navigation { mesh, start, .. }) = stage.live.scene().navigation.first() {
            let reach = start.map(|start| mesh.reach(start));
            let footing = |polygon: &Polygon| match polygon.area() {
                _ if reach.as_ref().is_some_and(|all| !all.contains(polygon.id())) => {
                    Footing::OutOfReach
                }
                area if area.door().is_some() => Footing::Door,
                area if area.cost() < 1.0 => Footing::Cheap,
                area if area.cost() > 1.0 => Footing::Costly,
                _ => Footing::Usual,
            };
            let lifted = |[x, y, z]: [f32; 3]| [x, y + mesh.agent().height_error(), z];
            for polygon in mesh.polygons() {
                let corners = Vec::from_iter(polygon.corners().map(lifted));
                for pair in corners[1..].windows(2) {
                    positions.extend([corners[0], pair[0], pair[1]]);
                    kinds.push(footing(&polygon) as u8);
                }
            }
        }
        let mut buffers = Buffers::default();
        let json = json!({"positions": buffers.add(&positions), "kinds": buffers.add(&kinds)});
        buffers.with(json)
    })
}
