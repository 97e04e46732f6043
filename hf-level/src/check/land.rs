//! Checks the rules of a filter that need a survey of the level.

use hf_brush::Band;
use hf_grid::{HeightSource, InvalidValue};

use crate::document::{Distance, FilterDef};
use crate::ground::{DistanceRule, LandRules, Pick, Sampling};
use crate::problem::Place;
use crate::{Problem, Terrain};

/// A greatest distance from this on stands for no limit.
const ENDLESS: f32 = 1e5;
const MOST_DISTANCES: usize = 16;

/// The band of a key and of its `_fade`.
pub(super) fn band(
    (key, range, fade): (&str, Option<[f32; 2]>, f32),
    place: &Place,
) -> Result<Option<Band>, Problem> {
    place.key(&format!("{key}_fade")).check(Band::new(0.0..=0.0, fade))?;
    range.map(|[least, most]| place.key(key).check(Band::new(least..=most, fade))).transpose()
}

pub(crate) fn land_rules(
    def: &FilterDef,
    terrain: &Terrain,
    place: &Place,
) -> Result<Option<LandRules>, Problem> {
    let Some(def) = def.far_reaching() else { return Ok(None) };
    for (key, range) in [("wetness", def.wetness), ("deposit", def.deposit)] {
        place.key(key).check(InvalidValue::check_all(
            key,
            &range.unwrap_or_default(),
            0.0..=1.0,
            "",
        ))?;
    }
    let bands = [
        band(("flow", def.flow, def.flow_fade), place)?,
        band(("wetness", def.wetness, def.wetness_fade), place)?,
        band(("deposit", def.deposit, def.deposit_fade), place)?,
    ];
    let list = place.key("distance");
    if def.distance.len() > MOST_DISTANCES {
        return Err(list.problem(format!("a filter may have up to {MOST_DISTANCES} distances")));
    }
    let distances = def.distance.iter().enumerate();
    let distances = distances.map(|(index, def)| distance_rule(def, &list.index(index)));
    Ok(Some(LandRules {
        bands,
        distances: distances.collect::<Result<_, _>>()?,
        terrain: Sampling::new(terrain.heights.grid(), terrain.heights.bounds(), Pick::Lowest),
        sea: terrain.sea_level(),
    }))
}

fn distance_rule(def: &Distance, place: &Place) -> Result<DistanceRule, Problem> {
    let Distance { range: [least, most], fade, .. } = *def;
    place.key("range").check(InvalidValue::check("least distance", least, 0.0..=ENDLESS, "m"))?;
    place.key("fade").check(InvalidValue::check("fade", fade, 0.0..=ENDLESS, "m"))?;
    let (most, farthest) = if most < ENDLESS { (most, most) } else { (f32::INFINITY, least) };
    let band = place.key("range").check(Band::new(least..=most, fade))?;
    Ok(DistanceRule { from: def.landmark(), band, reach: farthest + fade + 1.0 })
}
