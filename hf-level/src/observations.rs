//! What shows only once a level has been evaluated, in a form that regions can add up.

use std::collections::{BTreeMap, BTreeSet};

use hf_brush::Volume;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fact {
    ChangesGround,
    /// Some of a shape's water is above the ground.
    WaterShows,
    /// Some of it is under the ground, as its edge should be.
    WaterIsCovered,
    /// It has sunk by this many centimetres, so as not to run out at this place in whole metres.
    WaterSpills(u32, [i32; 2]),
    /// A found road passes this many decimetres over or under its stop at this place.
    RoadMissesStop(i32, [i32; 2]),
    BuildingHasNoGround,
    BuildingOverlaps(String),
    ObjectHasNoGround,
    SolidHasNoGround,
    SolidShows,
    PlacesInstances,
    ErasesInstance(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
struct Notes {
    facts: BTreeSet<Fact>,
    /// What it cut and filled, in [`volume_unit`]s.
    volume: [u64; 2],
}

/// What a scene shows of its level's items: which edits changed the ground and how much earth they
/// moved, which scatters placed anything, and so on.
///
/// One region cannot tell that an edit changes nothing anywhere. So keep each region's observations,
/// in any format of serde's, [`merge`](Self::merge) them, and pass them to
/// [`World::report`](crate::World::report). They name items by ID, and so stay good for as long as the
/// region's hash does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Observations(BTreeMap<String, Notes>);

impl Observations {
    /// Adds those of another region. The order does not matter.
    pub fn merge(&mut self, other: &Self) {
        for (id, notes) in &other.0 {
            self.notes_mut(id).facts.extend(notes.facts.iter().cloned());
            self.add_volume(id, notes.volume);
        }
    }

    pub(crate) fn note(&mut self, fact: Fact, id: &str) {
        self.notes_mut(id).facts.insert(fact);
    }

    pub(crate) fn add_volume(&mut self, id: &str, volume: [u64; 2]) {
        let sum = &mut self.notes_mut(id).volume;
        *sum = [0, 1].map(|i| sum[i].saturating_add(volume[i]));
    }

    pub(crate) fn facts(&self, id: &str) -> impl Iterator<Item = &Fact> {
        self.0.get(id).into_iter().flat_map(|notes| &notes.facts)
    }

    /// Those of all that an edit has found, whose IDs are its own, a dot and more.
    pub(crate) fn facts_of_found(&self, id: &str) -> impl Iterator<Item = &Fact> {
        self.0.range(format!("{id}.")..format!("{id}/")).flat_map(|(_, notes)| &notes.facts)
    }

    pub(crate) fn has(&self, fact: &Fact, id: &str) -> bool {
        self.0.get(id).is_some_and(|notes| notes.facts.contains(fact))
    }

    pub(crate) fn volume(&self, id: &str) -> [u64; 2] {
        self.0.get(id).map_or([0; 2], |notes| notes.volume)
    }

    fn notes_mut(&mut self, id: &str) -> &mut Notes {
        self.0.entry(id.to_owned()).or_default()
    }
}

/// The cubic metres in which earth is counted: about a 65,536th of a metre over one quad. It is a
/// power of two, so that the volumes of regions add up exactly as `f64` too.
pub(crate) fn volume_unit(quad_area: f64) -> f64 {
    libm::scalbn(1.0, libm::ilogb(quad_area) - 16)
}

pub(crate) fn volume_of(units: [u64; 2], quad_area: f64) -> Volume {
    let mut volume = Volume::default();
    [volume.cut, volume.fill] = units.map(|count| count as f64 * volume_unit(quad_area));
    volume
}
