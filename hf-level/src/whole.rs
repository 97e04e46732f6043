//! Builds a level whole.

use crate::evaluator::{Evaluation, Program, View};
use crate::extent::EVERYWHERE;
use crate::navigation::{Navigator, Places};
use crate::parts::Parts;
use crate::{Level, Problem, Progress, Resolver, Scene};

impl Level {
    /// Applies every edit: the terrain's, then pads, floors, connectors, buildings, objects and scatter.
    /// Then it builds the navigation, and warns of what cannot be reached.
    ///
    /// Fails at a value that is out of range, a name that is unknown, a file that cannot be read, or a start
    /// at which the agent cannot stand.
    pub fn build(&self, files: &mut impl Resolver) -> Result<Scene, Problem> {
        self.build_watched(files, ())
    }

    /// Like [`Self::build`], and reports its progress. Cancelling gives an error at the edit in hand.
    pub fn build_watched(
        &self,
        files: &mut impl Resolver,
        mut progress: impl Progress,
    ) -> Result<Scene, Problem> {
        let share = if self.navigation.is_some() { 0.7 } else { 1.0 };
        let first_part = &mut |done: f32| progress.report(share * done);
        let mut evaluation = Evaluation::once(Scene::default(), View::Everything);
        let program = Program::check(self, files, &mut evaluation, first_part)?;
        evaluation.finish(&program, first_part)?;
        evaluation.report(&program);
        let (mut scene, rest) = (evaluation.scene, &mut |done: f32| {
            progress.report(1.0 - (1.0 - share) * (1.0 - done))
        });
        if let Some(navigator) = Navigator::build(&program, &mut scene, EVERYWHERE, rest)? {
            let places = Places::new(Parts { own: self, included: &program.included });
            scene.warnings.extend(navigator.verdict(&program, &scene, &places)?);
        }
        Ok(scene)
    }
}
