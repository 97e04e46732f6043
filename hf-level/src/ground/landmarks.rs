//! What an operation is to a filter that measures distances.

use hf_sdf::PlacedShape;

use super::{Finding, Op, Role, SampleSet, Survey, Task};
use crate::document::Landmark;

/// What is found under an ID has that, a dot and a name of its own.
fn is_named(id: &str, name: &str) -> bool {
    id.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Op {
    pub fn survey(&self) -> Option<&Survey> {
        self.probe.as_ref()?.survey()
    }

    /// That of its shape, or of the shapes that it finds.
    pub fn role(&self) -> &Role {
        let shape = self.probe.as_ref().and_then(|probe| probe.shape());
        match self.survey().and_then(|survey| survey.task.as_ref()) {
            Some((Task::Road(search), _)) => &search.role,
            Some((Task::Rivers(_), _)) => &Role::River,
            Some((Task::Start(_) | Task::Valleys(..), _)) | None => {
                shape.map_or(&Role::Plain, |shape| &shape.role)
            }
        }
    }

    /// Whether its shapes, placed or still to be found, may bear on some samples.
    pub fn reaches(&self, samples: &SampleSet) -> bool {
        self.probe
            .as_ref()
            .and_then(|probe| probe.shape())
            .is_some_and(|shape| shape.reaches(samples))
            || self.survey().and_then(Survey::presence).is_some_and(|all| all.meets(samples))
    }

    /// Whether it has outlines of this kind, if `id` is its own.
    pub fn is(&self, id: &str, landmark: &Landmark) -> bool {
        let shape = self.probe.as_ref().and_then(|probe| probe.shape());
        let task = self.survey().and_then(|survey| survey.task.as_ref()).map(|task| &task.0);
        let [finds_rivers, finds_road] =
            [matches!(task, Some(Task::Rivers(_))), matches!(task, Some(Task::Road(_)))];
        match landmark {
            Landmark::Water => finds_rivers || shape.is_some_and(|shape| shape.form.has_water()),
            Landmark::Roads => matches!(self.role(), Role::Road { .. }),
            Landmark::Buildings => self.walls.is_some(),
            Landmark::Named(name) => {
                is_named(id, name)
                    && (finds_rivers || finds_road || shape.is_some() || self.walls.is_some())
            }
        }
    }

    /// Its outlines of this kind. Only those that are found need the finding.
    pub fn outlines(
        &self,
        id: &str,
        finding: Option<&Finding>,
        landmark: &Landmark,
    ) -> Vec<PlacedShape> {
        if !self.is(id, landmark) {
            return Vec::new();
        }
        // Where a shape lies does not depend on the ground that it is placed on.
        match self
            .walls
            .as_ref()
            .or(self.probe.as_ref().and_then(|probe| Some(&probe.shape()?.form)))
        {
            Some(form) => vec![form.place(&|_| 0.0)],
            None => finding
                .into_iter()
                .flat_map(Finding::shapes)
                .map(|one| one.placed.clone())
                .collect(),
        }
    }
}
