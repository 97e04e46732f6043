//! A scatter of several models, as one scatter for each that has a part of the same pattern.

use hf_grid::InvalidValue;

use crate::Problem;
use crate::document::{Item, ScatterDef, short_name};
use crate::problem::Place;

const MOST_MODELS: usize = 64;

pub(super) struct MixPart {
    /// With one model, and an ID of its own.
    pub def: ScatterDef,
    /// Of the pattern, between 0 and 1.
    pub range: [f32; 2],
    /// Where its model is named.
    pub place: Place,
}

impl ScatterDef {
    /// The IDs under which its instances are: its own, or with `models` one for each of those.
    pub(crate) fn part_ids(&self) -> Vec<String> {
        let each =
            self.models.iter().map(|one| format!("{}:{}", self.name(), short_name(&one.model)));
        each.chain(self.models.is_empty().then(|| self.name().to_owned())).collect()
    }

    pub(super) fn mix_parts(&self, place: &Place) -> Result<Vec<MixPart>, Problem> {
        let list = place.key("models");
        match (self.model.is_empty(), self.models.len()) {
            (false, 0) => {
                return Ok(vec![MixPart {
                    def: self.clone(),
                    range: [0.0, 1.0],
                    place: place.key("model"),
                }]);
            }
            (true, 0) => return Err(place.problem("a scatter needs a `model`, or `models`")),
            (false, _) => return Err(list.problem("give `model` or `models`, not both")),
            (true, 1..=MOST_MODELS) if self.id.is_some() => {}
            (true, 1..=MOST_MODELS) => {
                return Err(list.problem("a scatter of several models needs an `id`"));
            }
            (true, _) => {
                return Err(list.problem(format!("a scatter may mix up to {MOST_MODELS} models")));
            }
        }
        let (ids, mut ends) = (self.part_ids(), vec![0.0]);
        for (index, one) in self.models.iter().enumerate() {
            let weight = InvalidValue::check("weight", one.weight.unwrap_or(1.0), 0.0..=1e6, "");
            ends.push(ends[index] + list.index(index).key("weight").check(weight)?);
            if ids[..index].contains(&ids[index]) {
                return Err(list
                    .index(index)
                    .problem("an earlier model of this mix has the same name"));
            }
        }
        let total = ends[ids.len()];
        if total == 0.0 {
            return Err(list.problem("some model needs a `weight` above 0"));
        }
        let part = |(index, id): (usize, String)| MixPart {
            def: Self {
                id: Some(id),
                model: self.models[index].model.clone(),
                models: Vec::new(),
                ..self.clone()
            },
            range: [ends[index] / total, ends[index + 1] / total],
            place: list.index(index).key("model"),
        };
        Ok(ids.into_iter().enumerate().map(part).collect())
    }
}
