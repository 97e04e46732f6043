//! Checks the level's objects, and lays out their rows.

use std::sync::Arc;

use hf_grid::{InvalidValue, Limit, ProblemKind};
use hf_synth::Model;
use rustc_hash::FxHashMap;

use super::along::{ShapeInPlan, Stretch, stretches};
use super::{Blueprint, Checker, check_elevation};
use crate::document::{AlongDef, Elevation, Item, Named, Names, ObjectDef};
use crate::parts::Parts;
use crate::problem::Place;
use crate::standing::{CheckedObject, Foot, InRow, Support, floor_height, turn};
use crate::{Object, Problem};

/// The cosine of the gentlest bend at which a row starts afresh, so that nothing cuts the corner.
const CORNER: f64 = 0.87;

impl Checker<'_> {
    pub fn objects(
        &mut self,
        (shapes, parts): (&[ShapeInPlan], Parts),
        houses: &[(Arc<Blueprint>, Place)],
    ) -> Result<Vec<CheckedObject>, Problem> {
        let (mut names, mut objects, mut feet) =
            (Names::default(), Vec::new(), FxHashMap::default());
        for (def, place, _) in parts.items("objects", |level| &level.objects) {
            names.claim(def, || place.clone())?;
            if !def.is_enabled() {
                continue;
            }
            let (object, place) = (self.object(def, &place)?, Arc::new(place));
            let model = def.model.as_deref().zip(object.model.as_deref());
            let foot = model.and_then(|(name, model)| {
                feet.entry(name).or_insert_with(|| Foot::of(model)).as_ref()
            });
            let copies = match (def.at, &def.along) {
                (Some(_), None) => vec![(object, None)],
                (None, Some(along)) => {
                    let stretches = stretches(along, (shapes, parts), &place.key("along"))?;
                    self.row(&object, along, &stretches, objects.len(), &place.key("along"))?
                }
                (Some(_), Some(_)) => {
                    return Err(place.key("at").problem("give `at` or `along`, not both"));
                }
                (None, None) => {
                    return Err(
                        place.problem("an object needs an `at`, or something to go `along`")
                    );
                }
            };
            for (mut object, row) in copies {
                // It is hidden along with its layer.
                if let Some(support) = self.support(def, &mut object, (houses, parts), &place)? {
                    objects.push(CheckedObject::new(
                        object,
                        support,
                        row,
                        foot,
                        Arc::clone(&place),
                    ));
                }
            }
        }
        Ok(objects)
    }

    /// At a height of 0.
    fn object(&mut self, def: &ObjectDef, place: &Place) -> Result<Object, Problem> {
        let check = |key, value| place.key(key).check(InvalidValue::check_place(key, value));
        let [x, z] = def.at.unwrap_or_default();
        let angles =
            [check("angle", def.angle)?, check("pitch", def.pitch)?, check("roll", def.roll)?];
        let scale: [f32; 3] = def.scale.map_or([1.0; 3], Into::into);
        place.key("scale").check(InvalidValue::check_all("scale", &scale, 0.001..=1e4, ""))?;
        let model =
            def.model.as_ref().map(|name| self.model(name, def.collider, &place.key("model")));
        let volume =
            def.volume.as_ref().map(|keys| super::volumes::pieces(keys, &place.key("volume")));
        Ok(Object {
            id: def.name().to_owned(),
            model: model.transpose()?,
            position: [check("at", x)?, 0.0, check("at", z)?],
            rotation: turn(angles.map(|angle| f64::from(angle % 360.0).to_radians())),
            scale,
            volume: volume.transpose()?.unwrap_or_default(),
            fit: def.collider,
            props: def.props.clone(),
        })
    }

    /// Gives the object what is known of its height. `None` if what it stands on is switched off.
    fn support(
        &mut self,
        def: &ObjectDef,
        object: &mut Object,
        (houses, parts): (&[(Arc<Blueprint>, Place)], Parts),
        place: &Place,
    ) -> Result<Option<Support>, Problem> {
        let at = [object.position[0], object.position[2]];
        let storey = def.storey.unwrap_or(0) as usize;
        let mut houses = houses.iter().map(|(house, _)| house);
        let is_layer = |name: &str| {
            parts.items("floors", |level| &level.floors).any(|one| one.0.name() == name)
        };
        let is_house = |name: &str| {
            parts.items("buildings", |level| &level.buildings).any(|one| one.0.name() == name)
        };
        let support = match (def.y, def.layer.as_deref()) {
            (Some(_), _) if def.layer.is_some() || def.storey.is_some() => {
                let other = if def.layer.is_some() { "layer" } else { "storey" };
                return Err(place.key("y").problem(format!("give `y` or `{other}`, not both")));
            }
            (Some(y), _) => {
                object.position[1] = check_elevation(y, place)?.metres();
                match y {
                    Elevation::Fixed(_) => Support::Nothing,
                    Elevation::Ground(over) => Support::Terrain(over.at),
                }
            }
            (None, Some(name)) if is_house(name) && (def.storey.is_some() || !is_layer(name)) => {
                let Some(house) = houses.find(|house| house.def.name() == name) else {
                    return Ok(None);
                };
                if !house.has_floor_at(at, storey) {
                    return Err(place.problem(format!(
                        "storey {storey} of building {name:?} has no floor at {at:?}"
                    )));
                }
                Support::House(name.to_owned(), storey)
            }
            (None, Some(name)) => {
                let Some(id) = self.layer_named(name, parts, &place.key("layer"))? else {
                    return Ok(None);
                };
                if def.storey.is_some() {
                    return Err(place
                        .key("storey")
                        .problem(format!("{name:?} is a layer, and only a building has storeys")));
                }
                let (height, is_filled) = floor_height(&self.scene.layers[id], at);
                if !is_filled {
                    self.warn(
                        ProblemKind::Misplaced,
                        place,
                        format!("layer {name:?} has no floor under it"),
                    );
                }
                object.position[1] = height;
                Support::Nothing
            }
            (None, None) => match houses.find(|house| house.has_floor_at(at, storey)) {
                Some(house) => Support::House(house.def.name().to_owned(), storey),
                None if def.storey.is_some() => {
                    let message = format!(
                        "no building has a storey {storey} at {at:?}, so it stands on the ground"
                    );
                    self.warn(ProblemKind::Misplaced, &place.key("storey"), message);
                    Support::Surface
                }
                None => Support::Surface,
            },
        };
        Ok(Some(support))
    }

    /// Copies of an object along some stretches. `earlier` counts the level's objects so far.
    fn row(
        &mut self,
        object: &Object,
        def: &AlongDef,
        stretches: &[Stretch],
        earlier: usize,
        place: &Place,
    ) -> Result<Vec<(Object, Option<InRow>)>, Problem> {
        let [first, last] =
            object.model.as_deref().map_or([0.0; 2], |model| ends_of(model, object));
        let every = match def.every {
            Some(every) => {
                place.key("every").check(InvalidValue::check("every", every, 0.01..=1e5, "m"))?
            }
            None if last - first >= 0.01 => last - first,
            None => {
                return Err(place.problem(
                    "give `every`, since it has no model with a length to lay end to end",
                ));
            }
        };
        let (every, fits) = (f64::from(every), def.every.is_none());
        let runs: Vec<_> = stretches.iter().flat_map(between_corners).collect();
        let count_on = |run: &Stretch| {
            let count = (run.ends[1] - run.ends[0]) / every;
            if fits { count.round() } else { (count + 1e-3).floor() }
        };
        let count = earlier + runs.iter().map(count_on).sum::<f64>() as usize;
        let subject = format_args!(
            "with this row there are {count} objects, each of which counts as 8 instances, and so"
        );
        place.check_limit(
            (self.scene.limits, Limit::Instances),
            count.saturating_mul(8),
            subject,
        )?;
        if count == earlier && !stretches.is_empty() {
            self.warn(ProblemKind::NoEffect, place, "the line is too short for one object");
        }

        let mut copies = Vec::new();
        for run in &runs {
            let pitch = if fits { (run.ends[1] - run.ends[0]) / count_on(run) } else { every };
            for index in 0..count_on(run) as u32 {
                let point = |share: f64| {
                    let [x, _, z] =
                        run.line.point_at(run.ends[0] + (f64::from(index) + share) * pitch);
                    [x as f32, z as f32]
                };
                // What is shorter than its share of the line stands on that, and not on the chord.
                let half = (f64::from(last - first).max(0.5) / pitch).min(1.0) / 2.0;
                let ends = if fits { [0.0, 1.0] } else { [0.5 - half, 0.5 + half] }.map(point);
                let [x, z] = [0, 1].map(|axis| ends[0][axis].midpoint(ends[1][axis]));
                let id = format!("{}:{}", object.id, copies.len());
                let row = InRow {
                    ends,
                    fit: fits.then_some([first, last]),
                    is_upright: def.upright,
                    shape: def.shape.clone(),
                };
                copies.push((Object { id, position: [x, 0.0, z], ..object.clone() }, Some(row)));
            }
        }
        Ok(copies)
    }
}

/// The least and the greatest x of an object's model, once that is scaled and turned.
fn ends_of(model: &Model, object: &Object) -> [f32; 2] {
    let xs = || model.envelope().iter().map(|&point| object.offset_of(point)[0] as f32);
    [xs().reduce(f32::min), xs().reduce(f32::max)].map(Option::unwrap_or_default)
}

fn between_corners(stretch: &Stretch) -> Vec<Stretch> {
    let stations: Vec<_> =
        stretch.line.stations().map(|([x, _, z], at)| (glam::DVec2::new(x, z), at)).collect();
    let is_corner = |three: &&[(glam::DVec2, f64)]| {
        let [before, after] = [0, 1].map(|at| (three[at + 1].0 - three[at].0).normalize_or_zero());
        stretch.ends[0] < three[1].1 && three[1].1 < stretch.ends[1] && before.dot(after) < CORNER
    };
    let corners = stations.windows(3).filter(is_corner).map(|three| three[1].1);
    let stops: Vec<_> =
        [stretch.ends[0]].into_iter().chain(corners).chain([stretch.ends[1]]).collect();
    stops.windows(2).map(|pair| Stretch { ends: [pair[0], pair[1]], ..stretch.clone() }).collect()
}
