//! The level's `navigation`, checked.

use std::collections::BTreeMap;

use hf_grid::{InvalidValue, ProblemKind};
use hf_nav::{Agent, Area};

use crate::Problem;
use crate::check::Checker;
use crate::document::{AgentDef, Item, NavigationDef};
use crate::extent::{EVERYWHERE, Extent};
use crate::parts::Parts;
use crate::problem::{Place, unknown};

const MOST_AGENTS: usize = 16;
const MOST_LADDERS: usize = 4096;
/// A material with one of these words in its name is a road.
const ROADS: [&str; 7] = ["road", "trail", "path", "street", "lane", "cobbles", "paving"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    /// The level's own comes first, with an empty name.
    pub agents: Vec<(String, Agent)>,
    pub bounds: Extent,
    /// Those that differ from the defaults.
    areas: BTreeMap<String, Area>,
    pub ladders: Vec<[[f32; 3]; 2]>,
    pub start: Option<String>,
    pub ignore: Vec<String>,
}

impl Settings {
    pub fn place() -> Place {
        Place::root("navigation")
    }

    /// An included level's `navigation` has no say.
    pub fn check(checker: &mut Checker, parts: Parts) -> Result<Option<Self>, Problem> {
        let (Some(def), place) = (&parts.own.navigation, Self::place()) else { return Ok(None) };
        for (key, count, most) in [
            ("agents", def.agents.len(), MOST_AGENTS),
            ("ladders", def.ladders.len(), MOST_LADDERS),
        ] {
            if count > most {
                return Err(place
                    .key(key)
                    .problem(format!("{count} {key} are past the limit of {most}")));
            }
        }
        let mut agents = vec![(String::new(), agent(&def.agent(), &place)?)];
        for (name, other) in &def.agents {
            let place = place.key("agents").key(name);
            let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
            if !(1..=64).contains(&name.len()) || !name.chars().all(is_plain) {
                return Err(place.problem(
                    "an agent's name goes into a file's, so use up to 64 of a to z, 0 to 9 and _",
                ));
            }
            agents.push((name.clone(), agent(other, &place)?));
        }
        let mut ladders = Vec::new();
        for (index, ladder) in def.ladders.iter().enumerate() {
            for &metres in ladder.from.iter().chain(&ladder.to) {
                place
                    .key("ladders")
                    .index(index)
                    .check(InvalidValue::check_place("an end", metres))?;
            }
            ladders.push([ladder.from, ladder.to]);
        }
        check_ids(def, parts, checker)?;
        Ok(Some(Self {
            agents,
            bounds: def.bounds.map_or(Ok(EVERYWHERE), bounds)?,
            areas: areas(def, checker)?,
            ladders,
            start: def.start.clone(),
            ignore: def.ignore.clone(),
        }))
    }

    pub fn area(&self, material: &str) -> Area {
        let cost = match material {
            "shallow_water" => 3.0,
            "deep_water" => 10.0,
            _ if material.split(['_', '-']).any(|word| ROADS.contains(&word)) => 0.5,
            _ => 1.0,
        };
        let by_default = || Area::new(material).with_cost(cost).unwrap_or_default();
        self.areas.get(material).cloned().unwrap_or_else(by_default)
    }

    /// Whether the two give the same meshes, but for their ladders.
    pub fn meshes_alike(&self, other: &Self) -> bool {
        (&self.agents, self.bounds, &self.areas) == (&other.agents, other.bounds, &other.areas)
    }
}

fn agent(def: &AgentDef, place: &Place) -> Result<Agent, Problem> {
    let person = Agent::default();
    let sized = Agent::new(def.radius.unwrap_or(person.radius()), person.height());
    let agent = place.key("radius").check(sized)?;
    let agent =
        place.set("height", agent, def.height, |thin, tall| Agent::new(thin.radius(), tall))?;
    let agent = place.set("climb", agent, def.climb, Agent::with_climb)?;
    let agent = place.set("slope", agent, def.slope.map(f32::to_radians), Agent::with_slope)?;
    let agent = place.set("drop", agent, def.drop, Agent::with_drop)?;
    place.set("cell", agent, def.cell, Agent::with_cell)
}

fn bounds(all @ [min_x, min_z, max_x, max_z]: [f32; 4]) -> Result<Extent, Problem> {
    let place = Settings::place().key("bounds");
    all.into_iter().try_for_each(|metres| {
        place.check(InvalidValue::check_place("a bound", metres)).map(drop)
    })?;
    match min_x < max_x && min_z < max_z {
        true => Ok([[min_x, min_z], [max_x, max_z]].map(|corner| corner.map(f64::from))),
        false => Err(place.problem("give the least x and z, and then a greater x and z")),
    }
}

fn areas(def: &NavigationDef, checker: &mut Checker) -> Result<BTreeMap<String, Area>, Problem> {
    let (place, mut areas) = (Settings::place(), BTreeMap::new());
    let mut add = |area: Area, place: Place| {
        // The materials of models and of buildings' styles are not the level's, so this is no error.
        if let Err(problem) = checker.scene.palette.check(area.material(), &place) {
            checker.warn(ProblemKind::UnknownName, &place, problem.message);
        }
        areas.insert(area.material().to_owned(), area);
    };
    for (name, &cost) in &def.costs {
        let place = place.key("costs").key(name);
        add(place.check(Area::new(&**name).with_cost(cost))?, place);
    }
    for (index, name) in def.avoid.iter().enumerate() {
        add(Area::new(&**name).forbidden(), place.key("avoid").index(index));
    }
    Ok(areas)
}

fn check_ids(def: &NavigationDef, parts: Parts, checker: &mut Checker) -> Result<(), Problem> {
    let levels = || parts.iter().map(|part| part.level);
    let objects = || levels().flat_map(|level| &level.objects).map(Item::name);
    let place = Settings::place();
    if let Some(start) = def.start.as_deref().filter(|&start| !objects().any(|id| id == start)) {
        return Err(place.key("start").unknown(unknown("object", start, objects())));
    }
    let all = || {
        let floors = levels().flat_map(|level| &level.floors).map(Item::name);
        floors.chain(levels().flat_map(|level| &level.buildings).map(Item::name)).chain(objects())
    };
    for (index, id) in
        def.ignore.iter().enumerate().filter(|(_, id)| !all().any(|known| known == *id))
    {
        let message = unknown("floor, building or object", id, all());
        checker.warn(ProblemKind::UnknownName, &place.key("ignore").index(index), message);
    }
    Ok(())
}
