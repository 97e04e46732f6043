//! Builds a level whole.

use crate::evaluator::{Evaluation, Program, View};
use crate::{Level, Problem, Progress, Resolver, Scene};

impl Level {
    /// Applies every edit: the terrain's, then pads, floors, connectors, buildings, objects and scatter.
    ///
    /// Fails at a value that is out of range, a name that is unknown or a file that cannot be read.
    pub fn build(&self, files: &mut impl Resolver) -> Result<Scene, Problem> {
        self.build_watched(files, ())
    }

    /// Like [`Self::build`], and reports its progress. Cancelling gives an error at the edit in hand.
    pub fn build_watched(
        &self,
        files: &mut impl Resolver,
        mut progress: impl Progress,
    ) -> Result<Scene, Problem> {
        let progress = &mut |done| progress.report(done);
        let mut evaluation = Evaluation::once(Scene::default(), View::Everything);
        let program = Program::check(self, files, &mut evaluation, progress)?;
        evaluation.finish(&program, progress)?;
        evaluation.report(&program);
        Ok(evaluation.scene)
    }
}
