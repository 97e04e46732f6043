//! The lines that objects and sweeps follow. Where they run does not depend on the ground.

use std::sync::Arc;

use hf_grid::{HeightSource, InvalidValue};
use hf_sdf::{PlacedShape, Shape};
use hf_solid::Course;

use crate::document::{AlongDef, Item, SolidDef, TerrainEdit, is_made};
use crate::extent::{Extent, grown, meet};
use crate::ground::Role;
use crate::parts::Parts;
use crate::problem::{Place, unknown};
use crate::{Level, Problem, Terrain};

/// How far a line stops short of a road that crosses it, in metres.
const JUNCTION_MARGIN: f32 = 0.5;
/// The metres between the points at which roads are looked for, and at which curves are drawn.
const STEP: f64 = 0.25;
/// The longest line, in metres.
const LONGEST: f32 = 200_000.0;

/// One of the terrain's shapes, as if it lay on level ground.
pub(crate) struct ShapeInPlan {
    pub id: String,
    pub outline: PlacedShape,
    pub is_road: bool,
    pub extent: Extent,
}

impl ShapeInPlan {
    /// `None` for one that nothing can follow or has to stop for.
    pub fn of(id: &str, form: &Shape, role: &Role, terrain: &Terrain) -> Option<Self> {
        let is_road = matches!(role, Role::Road { .. });
        let outline = (is_road || !is_made(id)).then(|| form.place(&|_| 0.0))?;
        let extent = grown(
            terrain.extent_of(outline.writes(terrain.heights.grid()).grown(1)),
            JUNCTION_MARGIN.into(),
        );
        Some(Self { id: id.to_owned(), outline, is_road, extent })
    }
}

impl Level {
    /// Whether any of its objects or solids goes along a line.
    pub(crate) fn has_followers(&self) -> bool {
        let is_follower =
            |solid: &SolidDef| matches!(solid, SolidDef::Sweep(def) if def.along.is_some());
        self.objects.iter().any(|object| object.along.is_some())
            || self.solids.iter().any(is_follower)
    }
}

/// An unbroken stretch of a line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stretch {
    pub line: Arc<Course>,
    /// The metres along that at which it starts and ends.
    pub ends: [f64; 2],
}

impl Stretch {
    /// Its own points, with those of the line that lie between its ends.
    pub fn points(&self) -> impl Iterator<Item = [f64; 3]> {
        let [from, to] = self.ends;
        let between =
            self.line.stations().filter(move |&(_, at)| from + 0.01 < at && at < to - 0.01);
        [self.line.point_at(from)]
            .into_iter()
            .chain(between.map(|one| one.0))
            .chain([self.line.point_at(to)])
    }
}

/// What is left of a line between its junctions. It has none if its shape is switched off.
pub(crate) fn stretches(
    def: &AlongDef,
    (shapes, parts): (&[ShapeInPlan], Parts),
    place: &Place,
) -> Result<Vec<Stretch>, Problem> {
    let metres = |key, value, least| {
        place.key(key).check(InvalidValue::check(key, value, least..=LONGEST, "m"))
    };
    let offset = metres("offset", def.offset, -LONGEST)?;
    let from = metres("from", def.from, 0.0)?;
    let to = metres("to", def.to.unwrap_or(LONGEST), from)?;
    let Some(middle) = middle_line(def, (shapes, parts), place)? else { return Ok(Vec::new()) };
    let length = (middle.length() as f32).min(to) - from;
    if length > LONGEST || length <= 0.0 {
        let message = format!(
            "the line is {:.1} m long, and `from` to `to` must take up to {LONGEST} m of it",
            middle.length()
        );
        return Err(place.problem(message));
    }
    let whole =
        Stretch { ends: [from.into(), (f64::from(to)).min(middle.length())], line: middle.into() };
    let is_whole = whole.ends == [0.0, whole.line.length()];
    let part = (!is_whole).then(|| Course::of_curve(whole.points().map(|at| at.map(|v| v as f32))));
    let part = part.flatten().map_or(whole.line, Arc::new);

    let mut stretches = Vec::new();
    for offset in
        [offset, -offset].into_iter().take(1 + usize::from(def.both_sides && offset != 0.0))
    {
        let line = Arc::new(part.beside(offset));
        // A line that is meant to lie on its own road, as cat's eyes do, has no gap for that.
        let is_in_the_way =
            |shape: &&ShapeInPlan| shape.is_road && def.shape.as_ref() != Some(&shape.id);
        let roads: Vec<_> = shapes.iter().filter(is_in_the_way).collect();
        stretches.extend(
            between_roads(&line, &roads)
                .into_iter()
                .map(|ends| Stretch { line: Arc::clone(&line), ends }),
        );
    }
    Ok(stretches)
}

fn middle_line(
    def: &AlongDef,
    (shapes, parts): (&[ShapeInPlan], Parts),
    place: &Place,
) -> Result<Option<Course>, Problem> {
    let level = |[x, z]: [f32; 2]| [x, 0.0, z];
    match (&def.shape, &def.path) {
        (Some(id), None) => match shapes.iter().rfind(|shape| shape.id == *id) {
            Some(ShapeInPlan { outline, .. }) => {
                let middle = outline.centre_line().into_iter().map(|[x, _, z]| [x, z]);
                Ok(Course::of_curve(middle.chain(outline.edge(0.5)).map(level)))
            }
            None if terrain_edit(parts, id).is_some_and(finds_its_way) => {
                let fix = format!(
                    "write it into the level first, with `hforge convert --write-found {id}`"
                );
                Err(place.key("shape").problem(format!(
                    "nothing can go along {id:?} while it finds its own way; {fix}"
                )))
            }
            // It does not reach the terrain, or is switched off.
            None if parts.hides(id) || terrain_edit(parts, id).is_some_and(is_shape) => Ok(None),
            None => {
                let names = shapes.iter().map(|shape| shape.id.as_str());
                Err(place.key("shape").unknown(unknown("shape on the terrain named", id, names)))
            }
        },
        (None, Some(path)) => {
            let line = Course::new(&path.iter().copied().map(level).collect::<Vec<_>>());
            let line = line.and_then(|line| if def.smooth { line.curved(0.5) } else { Ok(line) });
            place.key("path").check(line).map(Some)
        }
        (Some(_), Some(_)) => Err(place.key("path").problem("give `shape` or `path`, not both")),
        (None, None) => Err(place.problem("give a `shape` or a `path` to go along")),
    }
}

fn terrain_edit<'a>(parts: Parts<'a>, id: &str) -> Option<&'a TerrainEdit> {
    fn find<'a>(edits: &'a [TerrainEdit], id: &str) -> Option<&'a TerrainEdit> {
        edits.iter().find_map(|edit| match edit.members() {
            Some((members, _)) => find(members, id),
            None => (edit.name() == id).then_some(edit),
        })
    }
    parts.iter().flat_map(|part| &part.level.terrain).find_map(|terrain| find(&terrain.edits, id))
}

fn is_shape(edit: &TerrainEdit) -> bool {
    use TerrainEdit::{Circle, Polygon, Rect, River, Road};
    matches!(edit, Circle(_) | Rect(_) | Polygon(_) | Road(_) | River(_))
}

fn finds_its_way(edit: &TerrainEdit) -> bool {
    matches!(edit, TerrainEdit::Rivers(_))
        || matches!(edit, TerrainEdit::Road(road) if road.find.is_some() && road.enabled != Some(false))
}

/// The metres at which each stretch that is clear of the roads starts and ends.
fn between_roads(line: &Course, roads: &[&ShapeInPlan]) -> Vec<[f64; 2]> {
    let is_clear = |metres: f64| {
        let [x, _, z] = line.point_at(metres);
        let is_on = |road: &&ShapeInPlan| {
            meet(road.extent, [[x, z]; 2])
                && road.outline.contains([x as f32, z as f32], JUNCTION_MARGIN)
        };
        !roads.iter().any(is_on)
    };
    let steps = if roads.is_empty() { 1 } else { (line.length() / STEP).ceil() as u32 };
    let at = |step: u32| line.length() * f64::from(step) / f64::from(steps);
    let clear: Vec<_> = (0..=steps).filter(|&step| is_clear(at(step))).collect();
    let runs = clear.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() > 1);
    runs.map(|run| [at(run[0]), at(run[run.len() - 1])]).collect()
}
