//! Keeps the instances up to date, a square of chunks at a time.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use hf_brush::Instances;
use hf_grid::{Cell, CellRect, Limit};

use super::update::Log;
use crate::build::sowing::{CHUNK, Extent, Soil, Sowing, chunks_in, chunks_near, extent_of_chunks};
use crate::document::ScatterDef;
use crate::editing::{Item, added_points};
use crate::{Problem, Scattered, Scene};

/// A scatter, and what is left to do of it.
struct Plot {
    sowing: Sowing,
    /// Chunks along one side of a square, so that a sparse scatter has few to go through.
    side: u32,
    /// The chunks in which it can have instances.
    reach: Option<CellRect>,
    stale: BTreeSet<Cell>,
}

impl Plot {
    fn new(sowing: Sowing, scene: &Scene) -> Self {
        let density = f64::from(sowing.def.density.unwrap_or(0.01));
        let pitch =
            if let Soil::Layer(id) = sowing.soil { scene.layers[id].grid().pitch() } else { 1.0 };
        let per_square_metre = density / (pitch * pitch);
        let reach = sowing.extent(scene).map(|extent| chunks_near(extent, 1.0));
        let widest = reach.map_or(0, |reach| reach.size()[0].max(reach.size()[1])) as u32;
        let side = (((16.0 / per_square_metre).sqrt() / CHUNK) as u32).max(widest / 512).max(1);
        Self { sowing, side, reach, stale: BTreeSet::new() }
    }

    fn touch(&mut self, chunks: CellRect) {
        let inside = self.reach.and_then(|reach| reach.intersection(chunks));
        self.stale.extend(inside.iter().flat_map(|chunks| chunks.chunks(self.side).cells()));
    }

    /// Takes over from the same scatter as it was, and goes again through what the difference reaches.
    fn succeed(&mut self, old: Self, instances: &Instances) {
        old.stale.iter().for_each(|&square| self.touch(CellRect::of_chunk(square, old.side)));
        let (def, was) = (&self.sowing.def, &old.sowing.def);
        let erased = &self.sowing.erased;
        let same_erasures = ScatterDef { erase: def.erase.clone(), ..was.clone() };
        let is_alike = self.sowing.filter == old.sowing.filter
            && erased.is_superset(&old.sowing.erased)
            && matches!(old.sowing.soil, Soil::Hidden) == matches!(self.sowing.soil, Soil::Hidden);
        let Some(added) = added_points(&same_erasures, def).filter(|_| is_alike) else {
            return self.touch(CellRect::WORLD);
        };
        let mut touched = Vec::new();
        for [these, those] in [[&self.sowing, &old.sowing], [&old.sowing, &self.sowing]] {
            for clearing in &these.clearings {
                if those.clearings.iter().all(|other| other.def != clearing.def) {
                    touched.push(clearing.extent.map_or(CellRect::WORLD, |e| chunks_near(e, 1.0)));
                }
            }
        }
        if *erased != old.sowing.erased {
            let hit = instances
                .chunks()
                .filter(|(_, list)| list.iter().any(|one| erased.contains(&one.id())));
            touched.extend(hit.map(|(chunk, _)| CellRect::from(chunk)));
        }
        let tail = def.path.iter().flatten().rev().take(added + 1).filter(|_| added > 0);
        // A square brush that is turned reaches past its radius.
        let radius =
            1.5 * f64::from(def.brush.as_ref().and_then(|brush| brush.radius).unwrap_or(8.0));
        let around = tail.map(|point| chunks_near([point.at.map(f64::from); 2], radius + 1.0));
        touched.extend(around.reduce(|a, b| a.union(b)));
        touched.into_iter().for_each(|chunks| self.touch(chunks));
    }
}

#[derive(Default)]
pub(super) struct Scatters {
    /// In the order of the scene's.
    plots: Vec<Plot>,
    count: usize,
    is_void: bool,
}

type News = Log<(String, Cell)>;

impl Scatters {
    pub fn follow(&mut self, sowings: Vec<Sowing>, scene: &mut Scene, news: &mut News) {
        let mut old: Vec<_> = std::mem::take(&mut self.plots)
            .into_iter()
            .zip(std::mem::take(&mut scene.scatter))
            .collect();
        let mut emptied = Vec::new();
        for sowing in sowings {
            let (id, model) = (sowing.def.name().to_owned(), sowing.model.clone());
            let (mut plot, mut instances) = (Plot::new(sowing, scene), Instances::default());
            match old
                .iter()
                .position(|(_, scattered)| scattered.id == id)
                .map(|at| old.swap_remove(at))
            {
                Some((was, scattered)) => {
                    instances = scattered.instances;
                    if !std::sync::Arc::ptr_eq(&scattered.model, &model) && scattered.model != model
                    {
                        instances
                            .chunks()
                            .for_each(|(chunk, _)| news.note((id.clone(), chunk), true, true));
                    }
                    let has_shrunk = was
                        .reach
                        .is_some_and(|was| plot.reach.is_none_or(|now| now.union(was) != now));
                    let outside = instances.chunks().map(|(chunk, _)| chunk).take(if has_shrunk {
                        usize::MAX
                    } else {
                        0
                    });
                    let outside = outside
                        .filter(|&chunk| plot.reach.is_none_or(|reach| !reach.contains(chunk)));
                    emptied.extend(outside.map(|chunk| (self.plots.len(), chunk)));
                    plot.succeed(was, &instances);
                }
                None => plot.touch(CellRect::WORLD),
            }
            self.plots.push(plot);
            scene.scatter.push(Scattered { id, model, instances });
        }
        if std::mem::take(&mut self.is_void) {
            self.plots.iter_mut().for_each(|plot| plot.touch(CellRect::WORLD));
        }
        for (at, chunk) in emptied {
            self.replace(&mut scene.scatter[at], chunk, &[], news);
        }
        for (_, mut gone) in old {
            for chunk in chunks_in(&gone.instances, CellRect::WORLD) {
                self.replace(&mut gone, chunk, &[], news);
            }
        }
    }

    /// Marks the instances that stand near a change, of the ground or else of the floors.
    pub fn touch(&mut self, extent: Extent, is_ground: bool) {
        for plot in &mut self.plots {
            if !is_ground {
                // Clearance counts along a layer's axes, which may be turned.
                plot.touch(chunks_near(extent, 1.5 * f64::from(plot.sowing.clearance) + 1.0));
            } else if let Soil::Terrain(..) = plot.sowing.soil {
                plot.touch(chunks_near(extent, 1.0));
            }
        }
    }

    /// Makes the next [`Self::follow`] do everything again.
    pub fn forget(&mut self) {
        self.is_void = true;
    }

    pub fn is_done(&self) -> bool {
        self.plots.iter().all(|plot| plot.stale.is_empty())
    }

    /// Does one square of the first scatter that has any left, since later ones may avoid it.
    pub fn advance(&mut self, scene: &mut Scene, news: &mut News) -> Result<(), Problem> {
        let next = |(at, plot): (usize, &Plot)| Some((at, *plot.stale.first()?));
        let Some((at, square)) = self.plots.iter().enumerate().find_map(next) else {
            return Ok(());
        };
        let (plot, old) = (&self.plots[at], &scene.scatter[at].instances);
        let chunks = CellRect::of_chunk(square, plot.side);
        let new = plot
            .sowing
            .sow(scene, Some(chunks), &mut |_| (), &mut |_| ControlFlow::Continue(()))?;
        let held = chunks_in(old, chunks);
        let count = self.count + new.len()
            - held.iter().map(|&chunk| old.chunk(chunk).len()).sum::<usize>();
        // What is still to be done may be about to lose its instances.
        if scene.limits.is_passed(Limit::Instances, count / 2) {
            return Err(plot.sowing.place.problem(format!(
                "{count} instances are past the limit of {}",
                scene.limits.describe(Limit::Instances)
            )));
        }
        for chunk in held.into_iter().chain(new.chunks().map(|(chunk, _)| chunk)) {
            self.replace(&mut scene.scatter[at], chunk, new.chunk(chunk), news);
        }
        self.plots[at].stale.remove(&square);
        Ok(())
    }

    fn replace(
        &mut self,
        scatter: &mut Scattered,
        chunk: Cell,
        new: &[hf_brush::Instance],
        news: &mut News,
    ) {
        let old = scatter.instances.chunk(chunk);
        if old == new {
            return;
        }
        news.note((scatter.id.clone(), chunk), !old.is_empty(), !new.is_empty());
        self.count = self.count + new.len() - old.len();
        scatter.instances.clear_chunk(chunk);
        scatter.instances.extend(new.iter().copied());
        for plot in &mut self.plots {
            let avoided = plot.sowing.def.avoid.iter().filter(|avoid| avoid.scatter == scatter.id);
            for distance in avoided.map(|avoid| avoid.distance).reduce(f32::max).into_iter() {
                plot.touch(chunks_near(extent_of_chunks(chunk.into()), distance.into()));
            }
        }
    }
}
