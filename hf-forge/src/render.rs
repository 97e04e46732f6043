//! Draws each tile of a plan.

use std::ops::ControlFlow;

use crate::paint::light::Light;
use crate::paint::stack::Stack;
use crate::paint::surface::Surface;
use crate::paint::{Tiling, each};
use crate::plan::Plan;
use crate::{Problem, Progress, Recipe, Resolver, Texture, Tile};

impl Recipe {
    /// Checks the recipe, reads the files that it names, and draws its tiles. Fails at a key that is
    /// out of range, at a file that cannot be read, or past a limit.
    pub fn render(&self, files: &mut impl Resolver) -> Result<Texture, Problem> {
        self.render_watched(files, ())
    }

    /// Like [`Self::render`], and reports its progress. Cancelling gives an error.
    pub fn render_watched(
        &self,
        files: &mut impl Resolver,
        mut progress: impl Progress,
    ) -> Result<Texture, Problem> {
        self.draw(&Plan::new(self, files)?, &mut |done| progress.report(done))
    }

    pub(crate) fn draw(
        &self,
        plan: &Plan,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Texture, Problem> {
        let (mut tiles, rounds) = (Vec::new(), self.variants * plan.frames);
        for round in 0..rounds {
            let tiling =
                Tiling { variant: round / plan.frames, frame: round % plan.frames, ..plan.tiling };
            let terrains = [Some(&plan.terrain), plan.set.as_ref().map(|set| &set.1)];
            let stacks = terrains.into_iter().flatten().map(|terrain| Stack::new(tiling, terrain));
            let (stacks, mut surfaces) = (stacks.collect::<Result<Vec<_>, _>>()?, Vec::new());
            for (index, stack) in stacks.iter().enumerate() {
                let whole = |part: f32| {
                    (round as f32 + (index as f32 + part) / stacks.len() as f32) / rounds as f32
                };
                let Some(surface) = stack.paint(&mut |part| progress(whole(part))) else {
                    return Err(Problem::new("it was cancelled"));
                };
                surfaces.push(surface);
            }
            let Some((set, _)) = &plan.set else {
                tiles.extend(surfaces.pop().map(|surface| self.finish(plan, tiling, surface)));
                continue;
            };
            let (pair, wangs) = ([&surfaces[0], &surfaces[1]], set.kind.tiles());
            let (pushes, mut made) =
                (set.pushes(tiling, plan.terrain.seed, pair), vec![None; wangs.len()]);
            each(
                wangs.into_iter().enumerate().zip(&mut made).collect(),
                |(): &mut (), (which, made)| {
                    let tile = self.finish(plan, tiling, set.tile(tiling, which, pair, &pushes));
                    *made = Some(Tile { wang: Some(which.1), ..tile });
                },
            );
            tiles.extend(made.into_iter().flatten());
        }
        let set =
            plan.set.as_ref().map(|(set, ground)| (set.kind, [ground.name, plan.terrain.name]));
        let fps = self.motif.as_ref().filter(|_| plan.frames > 1).map(|motif| motif.fps);
        Ok(Texture { tiles, set, frames: plan.frames, variants: self.variants, fps })
    }

    fn finish(&self, plan: &Plan, tiling: Tiling, mut surface: Surface) -> Tile {
        Light { relief: self.relief, light: self.light, shadow: self.shadow }
            .paint(tiling, &mut surface);
        if let Some(snapper) = &plan.snapper {
            snapper.apply(tiling, &mut surface.colors);
        }
        Tile {
            surface,
            relief: self.relief,
            is_pixel: tiling.is_pixel,
            wang: None,
            variant: tiling.variant,
            frame: tiling.frame,
        }
    }
}
