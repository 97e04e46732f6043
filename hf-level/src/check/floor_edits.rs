use hf_brush::{CellBrush, CellStroke, CleanUp, Ink};
use hf_grid::{Cell, CellRect, Edge, InvalidValue, Layer, Opening, ProblemKind};

use super::Checker;
use crate::Problem;
use crate::document::Named;
use crate::document::{BrushShape, FloorDef, FloorEdit, FloorSnapshot};
use crate::problem::Place;
use crate::snapshot::{DAMAGED, copy_cells, restore_cells};

/// Cells that take 4 bytes or a call each cost this many times what a bit does.
const SLOW_CELL: u64 = 512;

/// The edits of a layer that are switched on, with its groups opened.
pub(crate) fn flat_floor_edits<'a>(
    edits: &'a [FloorEdit],
    owner: &Place,
) -> Vec<(&'a FloorEdit, Place)> {
    let (list, mut flat_edits) = (owner.key("edits"), Vec::new());
    for (index, edit) in edits.iter().enumerate().filter(|(_, edit)| edit.is_enabled()) {
        match (edit, edit.place(&list, index)) {
            (FloorEdit::Group(group), place) => {
                flat_edits.extend(flat_floor_edits(&group.edits, &place))
            }
            line => flat_edits.push(line),
        }
    }
    flat_edits
}

/// Calls `each` on the edits of [`flat_floor_edits`], without working out their places.
pub(crate) fn each_floor_edit<'a>(edits: &'a [FloorEdit], each: &mut impl FnMut(&'a FloorEdit)) {
    for edit in edits.iter().filter(|edit| edit.is_enabled()) {
        match edit {
            FloorEdit::Group(group) => each_floor_edit(&group.edits, each),
            edit => each(edit),
        }
    }
}

/// The names of a layer's materials by ID: its own, and then those of its edits as they first come.
pub(crate) fn materials_of(def: &FloorDef) -> Vec<&str> {
    let mut names = vec![def.material.as_deref().unwrap_or("floor")];
    each_floor_edit(&def.edits, &mut |edit| {
        for name in edit.materials() {
            if names.len() < 256 && !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
    });
    names
}

/// Applies one layer's edits.
pub(crate) struct Painter<'a> {
    pub layer: &'a mut Layer,
    materials: &'a [&'a str],
    /// Only these cells have to come out right.
    pub window: CellRect,
    /// Whether a wall or an opening has any effect is known only once the floor is finished.
    edge_edits: Vec<(Place, [Cell; 2], EdgeEdit)>,
}

#[derive(Clone, Copy)]
enum EdgeEdit {
    Wall,
    Opening(Opening),
}

impl<'a> Painter<'a> {
    pub fn new(layer: &'a mut Layer, materials: &'a [&'a str], window: Option<CellRect>) -> Self {
        Self { layer, materials, window: window.unwrap_or(CellRect::WORLD), edge_edits: Vec::new() }
    }

    pub fn apply(
        &mut self,
        checker: &mut Checker,
        edit: &FloorEdit,
        place: &Place,
    ) -> Result<bool, Problem> {
        match edit {
            FloorEdit::Rect(rect) => {
                let ink = self.ink(checker, rect.erase, &rect.material, place)?;
                let cells = checked_rect(rect.from, rect.to, place)?;
                checker.spend(place, cells.area() * cost(ink))?;
                let Some(cells) = cells.intersection(self.window) else { return Ok(false) };
                place.check(hf_brush::paint_rect(self.layer, cells, ink))
            }
            FloorEdit::Line(line) => {
                let ink = self.ink(checker, line.erase, &line.material, place)?;
                checker.spend(place, path_length(&[line.from, line.to]) * SLOW_CELL * 16)?;
                place.check(hf_brush::paint_line(self.layer, line.from, line.to, ink))
            }
            FloorEdit::Brush(drag) => {
                let ink = self.ink(checker, drag.erase, &drag.material, place)?;
                let (stroke, changed) =
                    self.drag(checker, &drag.path, (drag.shape, drag.radius), ink, place)?;
                Ok(changed | (drag.clean_up && CleanUp::default().apply(self.layer, &stroke)))
            }
            FloorEdit::Blend(blend) => {
                let weight =
                    InvalidValue::check("weight", blend.weight.unwrap_or(1.0), 0.0..=1.0, "");
                let weight = (place.key("weight").check(weight)? * 255.0).round() as u8;

                if self.layer.heightmap().is_none() {
                    checker.warn(
                        ProblemKind::NoEffect,
                        place,
                        "blend weights show only on a layer with a `heightmap`",
                    );
                }
                let ink = Ink::Blend { slot: blend.slot, weight, material: None };
                Ok(self.drag(checker, &blend.path, (blend.shape, blend.radius), ink, place)?.1)
            }
            FloorEdit::Bucket(bucket) => {
                let ink = self.ink(checker, bucket.erase, &bucket.material, place)?;
                let within = bucket
                    .within
                    .map(|[a, b]| checked_rect(a, b, &place.key("within")))
                    .transpose()?;
                let reach = within.map_or(self.layer.cells().len(), |rect| rect.area());
                checker.spend(place, reach * cost(ink))?;
                place.check(hf_brush::bucket(self.layer, bucket.at, within, ink))
            }
            FloorEdit::Plan(plan) => {
                let ink = self.ink(checker, plan.erase, &plan.material, place)?;
                let drawing = checker.drawing(plan, place)?;
                let cells = checked_rect(drawing.corners[0], drawing.corners[1], &place.key("at"))?;
                checker.spend(place, cells.area() * 64)?;
                let cells = drawing.cells(cells.intersection(self.window), plan);
                Ok(ink.apply(self.layer, &cells))
            }
            FloorEdit::Wall(wall) => {
                let line = (!wall.erase).then_some(EdgeEdit::Wall);
                self.edges(checker, [wall.from, wall.to], line, place, |layer, edge| {
                    Ok(layer.set_partition(edge, !wall.erase))
                })
            }
            FloorEdit::Opening(gap) => {
                let opening = Opening::new(gap.sill, gap.height)
                    .map_err(|e| place.key(e.name()).problem(e))?;
                let (layer, ends) = (&*self.layer, [gap.from, gap.to]);
                if gap.erase {
                    return self.edges(checker, ends, None, place, |layer, edge| {
                        Ok(layer.set_opening(edge, None))
                    });
                }
                let replaces = |edge| {
                    layer.edge(edge).openings().any(|old| old != opening && old.overlaps(&opening))
                };
                if Edge::line(gap.from, gap.to).into_iter().flatten().any(replaces) {
                    let message = "this replaces an earlier opening, since the two overlap";
                    checker.warn(ProblemKind::Misplaced, place, message);
                }
                self.edges(checker, ends, Some(EdgeEdit::Opening(opening)), place, |layer, edge| {
                    layer.add_opening(edge, opening)
                })
            }
            FloorEdit::Snapshot(snapshot) => self.restore(checker, snapshot, place),
            FloorEdit::Group(_) => Ok(false),
            FloorEdit::WallHeight(walls) => {
                let cells = checked_rect(walls.from, walls.to, place)?;
                checker.spend(place, cells.area() * SLOW_CELL)?;
                let (layer, mut changed) = (&mut *self.layer, false);
                for cell in cells.intersection(self.window).iter().flat_map(CellRect::cells) {
                    if layer.cells().contains(cell) {
                        changed |= place
                            .key("height")
                            .check(layer.set_wall_height(cell, Some(walls.height)))?;
                    }
                }
                Ok(changed)
            }
        }
    }

    fn restore(
        &mut self,
        checker: &mut Checker,
        def: &FloorSnapshot,
        place: &Place,
    ) -> Result<bool, Problem> {
        checker.spend(place, def.tiles.len() as u64 * 4096 * 16)?;
        let ids = def
            .materials
            .iter()
            .map(|name| self.material_id(checker, name, &place.key("materials")));
        let ids = [Ok(0)].into_iter().chain(ids).collect::<Result<Vec<_>, _>>()?;
        let mut then = Layer::new("");
        for (index, text) in def.tiles.iter().enumerate() {
            let restored = restore_cells(&mut then, text, self.window, &ids);
            restored.ok_or_else(|| place.key("tiles").index(index).problem(DAMAGED))?;
        }
        Ok(copy_cells(&then, self.layer, self.window))
    }

    fn ink(
        &self,
        checker: &Checker,
        erase: bool,
        material: &Option<String>,
        place: &Place,
    ) -> Result<Ink, Problem> {
        match (erase, material) {
            (false, None) => Ok(Ink::Fill),
            (true, None) => Ok(Ink::Erase),
            (true, Some(_)) => {
                Err(place.key("material").problem("an edit that erases takes no material"))
            }
            (false, Some(name)) => {
                self.material_id(checker, name, &place.key("material")).map(Ink::Material)
            }
        }
    }

    pub fn material_id(&self, checker: &Checker, name: &str, place: &Place) -> Result<u8, Problem> {
        checker.scene.palette.check(name, place)?;
        let id = self.materials.iter().position(|&known| known == name);
        id.map(|id| id as u8).ok_or_else(|| place.problem("a layer can have at most 256 materials"))
    }

    fn drag(
        &mut self,
        checker: &mut Checker,
        path: &[Cell],
        (shape, radius): (Option<BrushShape>, Option<u32>),
        ink: Ink,
        place: &Place,
    ) -> Result<(CellStroke, bool), Problem> {
        let brush = CellBrush::new(shape.unwrap_or(BrushShape::Square), radius.unwrap_or(1));
        let brush = place.key("radius").check(brush)?;
        let per_stamp = brush.footprint([0, 0]).area() * cost(ink).min(16) + SLOW_CELL * 16;
        checker.spend(place, path_length(path).saturating_mul(per_stamp))?;
        let (mut stroke, mut changed) = (CellStroke::new(brush.clone(), ink), false);
        for (index, &cell) in path.iter().enumerate() {
            // Each leg is painted alone, so those that miss the window can be left out.
            let (last, next) =
                (path[index.saturating_sub(1)], *path.get(index + 1).unwrap_or(&cell));
            let legs = [last, next]
                .into_iter()
                .fold(brush.footprint(cell), |all, end| all.union(brush.footprint(end)));
            if legs.intersection(self.window).is_none()
                && CellRect::WORLD.contains(cell)
                && self.window != CellRect::WORLD
            {
                if !stroke.path().is_empty() {
                    stroke = CellStroke::new(brush.clone(), ink);
                }
                continue;
            }
            let moved = stroke.move_to(self.layer, cell, 0.0);
            changed |= moved.map_err(|error| place.key("path").index(index).problem(error))?;
        }
        Ok((stroke, changed))
    }

    fn edges(
        &mut self,
        checker: &mut Checker,
        ends: [Cell; 2],
        line: Option<EdgeEdit>,
        place: &Place,
        set: impl Fn(&mut Layer, Edge) -> Result<bool, InvalidValue>,
    ) -> Result<bool, Problem> {
        let mut edges = place.check(Edge::line(ends[0], ends[1]))?;
        checker.spend(place, path_length(&ends) * SLOW_CELL * 16)?;
        let changed = edges.try_fold(false, |any, edge| set(self.layer, edge).map(|one| one | any));
        let changed = place.check(changed)?;
        self.edge_edits.extend(line.filter(|_| changed).map(|line| (place.clone(), ends, line)));
        Ok(changed)
    }

    /// Warns of partitions that are not needed, and of openings that find too little wall.
    pub fn warn_of_idle_walls(self, checker: &mut Checker) {
        let layer = &*self.layer;
        for (place, [from, to], line) in self.edge_edits {
            let edges: Vec<_> = Edge::line(from, to).into_iter().flatten().collect();
            let why_idle = match line {
                EdgeEdit::Wall if edges.iter().all(|&edge| is_on_outline(layer, edge)) => {
                    "the floor's outline has a wall here already"
                }
                EdgeEdit::Wall => continue,
                EdgeEdit::Opening(opening) => {
                    let tops: Vec<_> =
                        edges.iter().filter_map(|&edge| wall_top(layer, edge)).collect();
                    let found =
                        tops.iter().filter(|&&top| layer.slab() + opening.sill() < top).count();
                    if (1..edges.len()).contains(&found) {
                        let metres =
                            |count| (count as f64 * layer.grid().pitch() * 1e4).round() / 1e4;
                        let [found, asked] = [found, edges.len()].map(metres);
                        let message = format!(
                            "it is {asked} m wide, but finds a wall to open along only {found} m of that"
                        );
                        checker.warn(ProblemKind::Misplaced, &place, message);
                    }
                    match (found, tops.len()) {
                        (0, 0) => {
                            "no wall stands on this grid line; the far side of cell n is line n + 1"
                        }
                        (0, _) => "the wall does not reach its sill",
                        _ => continue,
                    }
                }
            };
            checker.warn(
                ProblemKind::NoEffect,
                &place,
                format!("this edit changes nothing: {why_idle}"),
            );
        }
    }
}

fn is_on_outline(layer: &Layer, edge: Edge) -> bool {
    matches!(edge.cells().map(|cell| layer.cells().contains(cell)), [a, b] if a != b)
}

/// The height of the wall on an edge, if one stands there.
fn wall_top(layer: &Layer, edge: Edge) -> Option<f32> {
    let is_outer = is_on_outline(layer, edge);
    let owners = edge.cells().into_iter().filter(|&cell| !is_outer || layer.cells().contains(cell));
    let tops =
        owners.map(|cell| layer.wall_height(cell).unwrap_or(layer.structure().wall_height()));
    tops.reduce(f32::max).filter(|_| is_outer || layer.edge(edge).partition)
}

fn cost(ink: Ink) -> u64 {
    if matches!(ink, Ink::Fill | Ink::Erase) { 16 } else { SLOW_CELL }
}

fn checked_rect(from: Cell, to: Cell, place: &Place) -> Result<CellRect, Problem> {
    if let Some(&far) = [from, to].iter().find(|&&cell| !CellRect::WORLD.contains(cell)) {
        return Err(place.problem(hf_grid::GridError::FarCell(far)));
    }
    let rect = CellRect::new(from, to);
    place.check(rect.check(Layer::MAX_EDIT_CELLS)).map(|()| rect)
}

/// The cells that a path passes.
fn path_length(path: &[Cell]) -> u64 {
    let steps =
        |pair: &[Cell]| pair[0][0].abs_diff(pair[1][0]).max(pair[0][1].abs_diff(pair[1][1]));
    path.windows(2).map(|pair| u64::from(steps(pair)) + 1).sum::<u64>().max(1)
}
