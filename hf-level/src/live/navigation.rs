//! Tells the navigator what a live scene's other stages have changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use hf_grid::{Cell, CellRect};
use hf_synth::Model;

use super::meshes::Meshes;
use crate::cutting::Cut;
use crate::evaluator::{Delta, Evaluation, Log, Program, View};
use crate::extent::{EVERYWHERE, grown};
use crate::navigation::{Navigator, Places, Source, halo};
use crate::parts::Parts;
use crate::scene::TERRAIN_CHUNK;
use crate::{Level, Problem, Scene};

#[derive(Default)]
pub(super) struct LiveNavigation {
    navigator: Option<Navigator>,
    /// Whether the other stages may have changed anything since it last heard.
    pub is_behind: bool,
    /// What the logs do not tell: the terrain's chunks and materials, its cuts, and each scatter's model.
    ground: Option<(CellRect, Vec<String>)>,
    cuts: BTreeMap<Cell, Arc<Cut>>,
    models: BTreeMap<String, Arc<Model>>,
    log: Log<(String, Cell)>,
}

impl LiveNavigation {
    pub fn is_done(&self) -> bool {
        !self.is_behind && self.navigator.as_ref().is_none_or(Navigator::is_done)
    }

    pub fn take_changes(&mut self) -> Delta<(String, Cell)> {
        self.log.take()
    }

    /// Does one piece of work, once all other stages are done.
    pub fn advance(
        &mut self,
        program: &Program,
        evaluation: &mut Evaluation,
        meshes: &Meshes,
    ) -> Result<(), Problem> {
        if self.is_behind {
            self.follow(program, evaluation, meshes)?;
            self.hear(evaluation, meshes);
            self.is_behind = false;
        }
        let Some(navigator) = &mut self.navigator else { return Ok(()) };
        navigator.advance(&mut evaluation.scene, &meshes.nodes, &mut self.log)
    }

    fn follow(
        &mut self,
        program: &Program,
        evaluation: &mut Evaluation,
        meshes: &Meshes,
    ) -> Result<(), Problem> {
        let (view, scene, wanted) =
            (evaluation.view(), &mut evaluation.scene, program.navigation.as_ref());
        if self
            .navigator
            .take_if(|old| wanted.is_none_or(|new| !new.meshes_alike(&old.settings)))
            .is_some()
        {
            for old in std::mem::take(&mut scene.navigation) {
                old.mesh
                    .tiles()
                    .for_each(|tile| self.log.note((old.agent.clone(), tile), true, false));
            }
        }
        let Some(settings) = wanted else { return Ok(()) };
        let within = match view {
            View::Window(extent) => grown(extent, -halo(settings, program, scene)),
            View::Everything | View::Region(..) => EVERYWHERE,
        };
        let navigator = self.navigator.get_or_insert_with(|| {
            let mut navigator = Navigator::new(settings);
            navigator.outdate_all(scene, &meshes.nodes);
            navigator
        });
        navigator.follow(settings, within, scene)
    }

    /// Reads the logs, which has to be done before the caller takes them.
    pub fn hear(&mut self, evaluation: &Evaluation, meshes: &Meshes) {
        let Some(Navigator { stale, .. }) = &mut self.navigator else { return };
        let Evaluation { scene, changes, .. } = evaluation;
        stale.insert(Source::Doors);
        stale.extend(meshes.changed_nodes().cloned().map(Source::Node));
        stale.extend(changes.objects.keys().cloned().map(Source::Object));
        stale.extend(
            changes.instances.keys().map(|(id, chunk)| Source::Instances(id.clone(), *chunk)),
        );
        // A sample is a corner of four quads.
        let quads = meshes
            .changed_samples()
            .map(|samples| CellRect::new(samples.grown(1).min(), samples.max()));
        stale.extend(
            quads.flat_map(|quads| quads.chunks(TERRAIN_CHUNK).cells()).map(Source::Ground),
        );

        let ground = scene.terrain.as_ref().and_then(|terrain| {
            Some((
                terrain.chunks()?,
                terrain.materials.iter().map(|one| one.name.clone()).collect(),
            ))
        });
        let old = std::mem::replace(&mut self.ground, ground);
        if old != self.ground {
            let both = || old.iter().chain(&self.ground);
            let is_alike = old.as_ref().map(|old| &old.1) == self.ground.as_ref().map(|new| &new.1);
            let stays =
                |&chunk: &Cell| is_alike && both().all(|(chunks, _)| chunks.contains(chunk));
            stale.extend(
                both()
                    .flat_map(|(chunks, _)| chunks.cells())
                    .filter(|at| !stays(at))
                    .map(Source::Ground),
            );
        }
        let old = std::mem::replace(&mut self.cuts, scene.cuts.clone());
        let address =
            |cuts: &BTreeMap<Cell, Arc<Cut>>, tile: &Cell| cuts.get(tile).map(Arc::as_ptr);
        let recut = old
            .keys()
            .chain(self.cuts.keys())
            .filter(|&tile| address(&old, tile) != address(&self.cuts, tile));
        stale.extend(recut.copied().map(Source::Ground));

        let models = scene.scatter.iter().map(|one| (one.id.clone(), one.model.clone())).collect();
        let old = std::mem::replace(&mut self.models, models);
        for one in scene
            .scatter
            .iter()
            .filter(|one| old.get(&one.id).is_none_or(|old| !Arc::ptr_eq(old, &one.model)))
        {
            stale.extend(
                one.instances.chunks().map(|(chunk, _)| Source::Instances(one.id.clone(), chunk)),
            );
        }
    }

    /// What cannot be reached. A view cannot tell, since the way may lead outside it.
    pub fn verdict(
        &self,
        level: &Level,
        program: &Program,
        scene: &Scene,
        view: View,
    ) -> Result<Vec<Problem>, Problem> {
        let Some(navigator) = self.navigator.as_ref().filter(|_| view == View::Everything) else {
            return Ok(Vec::new());
        };
        navigator.verdict(
            program,
            scene,
            &Places::new(Parts { own: level, included: &program.included }),
        )
    }
}
