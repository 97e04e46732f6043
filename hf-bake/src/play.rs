//! Checks that a level can be played, and bakes nothing.

use hf_io::{Error, Folder};
use hf_level::ProblemKind;

use crate::Bake;

impl Bake<'_> {
    /// Each room, object and volume that cannot be reached from the level's start, with its place in the
    /// file and the likely cause. A bake gives the same as warnings.
    ///
    /// Fails if the level is not valid, has no `navigation` with a `start`, has a start at which the agent
    /// cannot stand, or is too large to check.
    pub fn check_play(&self, files: &mut Folder) -> Result<Vec<Error>, Error> {
        let (run, source) = (self.start(files)?, self.source);
        let has_start = |level: &&hf_level::Level| {
            level.navigation.as_ref().is_some_and(|keys| keys.start.is_some())
        };
        let Some(level) = source.level().filter(has_start) else {
            // A level that is not valid says that first.
            let invalid = source.level().and_then(|level| hf_level::World::new(level, files).err());
            if let Some(problem) = invalid {
                return Err(source.locate(problem));
            }
            return Err(run.blame(
                "it does not say where play starts; add an object such as `{id: spawn, at: [0, 0]}`, and `navigation: {start: spawn}`",
            ));
        };
        let problems = match self.world(files, &run)? {
            Some(world) => world.check_play(),
            None => {
                files.preload(level);
                level.build(files).map(|scene| scene.warnings)
            }
        };
        let mut problems = problems.map_err(|problem| source.locate(problem))?;
        if let Some(at) = problems.iter().position(|problem| problem.kind == ProblemKind::Unchecked)
        {
            return Err(source.locate(problems.remove(at)));
        }
        let (unreached, others): (Vec<_>, Vec<_>) =
            problems.into_iter().partition(|problem| problem.kind == ProblemKind::Unreachable);
        source.warn(&others, &run);
        Ok(source.locate_all(&unreached))
    }
}
