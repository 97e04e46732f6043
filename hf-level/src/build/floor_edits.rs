use hf_brush::{CellBrush, CellStroke, CleanUp, Ink, Shape};
use hf_grid::{Cell, CellRect, CellSet, Edge, InvalidValue, Layer, LayerId, Opening};
use hf_synth::Surface;

use super::Builder;
use crate::Problem;
use crate::document::{BrushShape, FloorEdit, Plan};
use crate::problem::Place;

/// Cells that take 4 bytes or a call each cost this many times what a bit does.
const SLOW_CELL: u64 = 512;

/// Applies one layer's edits.
pub(super) struct Painter {
    id: LayerId,
    /// Whether a wall or an opening has any effect is known only once the floor is finished.
    lines: Vec<(Place, [Cell; 2], Line)>,
}

#[derive(Clone, Copy)]
enum Line {
    Wall,
    Opening,
}

impl Painter {
    pub fn new(id: LayerId) -> Self {
        Self { id, lines: Vec::new() }
    }

    pub fn apply(
        &mut self,
        builder: &mut Builder,
        edit: &FloorEdit,
        place: &Place,
    ) -> Result<bool, Problem> {
        match edit {
            FloorEdit::Rect(rect) => {
                let ink = self.ink(builder, rect.erase, &rect.material, place)?;
                let cells = checked_rect(rect.from, rect.to, place)?;
                builder.spend(place, cells.area() * cost(ink))?;
                place.check(hf_brush::paint_rect(self.layer(builder), cells, ink))
            }
            FloorEdit::Line(line) => {
                let ink = self.ink(builder, line.erase, &line.material, place)?;
                builder.spend(place, path_length(&[line.from, line.to]) * SLOW_CELL * 16)?;
                place.check(hf_brush::paint_line(self.layer(builder), line.from, line.to, ink))
            }
            FloorEdit::Brush(drag) => {
                let ink = self.ink(builder, drag.erase, &drag.material, place)?;
                let (stroke, changed) =
                    self.drag(builder, &drag.path, (drag.shape, drag.radius), ink, place)?;
                Ok(changed
                    | (drag.clean_up && CleanUp::default().apply(self.layer(builder), &stroke)))
            }
            FloorEdit::Blend(blend) => {
                let weight =
                    InvalidValue::check("weight", blend.weight.unwrap_or(1.0), 0.0..=1.0, "");
                let weight = (place.key("weight").check(weight)? * 255.0).round() as u8;

                if self.layer(builder).heightmap().is_none() {
                    builder.warn(place, "blend weights show only on a layer with a `heightmap`");
                }
                let ink = Ink::Blend { slot: blend.slot.into(), weight, material: None };
                Ok(self.drag(builder, &blend.path, (blend.shape, blend.radius), ink, place)?.1)
            }
            FloorEdit::Bucket(bucket) => {
                let ink = self.ink(builder, bucket.erase, &bucket.material, place)?;
                let within = bucket
                    .within
                    .map(|[a, b]| checked_rect(a, b, &place.key("within")))
                    .transpose()?;
                let reach = within.map_or(self.layer(builder).cells().len(), |rect| rect.area());
                builder.spend(place, reach * cost(ink))?;
                place.check(hf_brush::bucket(self.layer(builder), bucket.at, within, ink))
            }
            FloorEdit::Plan(plan) => {
                let ink = self.ink(builder, plan.erase, &plan.material, place)?;
                let cells = plan_cells(builder, plan, place)?;
                Ok(ink.apply(self.layer(builder), &cells))
            }
            FloorEdit::Wall(wall) => {
                let line = (!wall.erase).then_some(Line::Wall);
                self.edges(builder, [wall.from, wall.to], line, place, |layer, edge| {
                    layer.set_partition(edge, !wall.erase)
                })
            }
            FloorEdit::Opening(gap) => {
                let opening = Opening::new(gap.sill, gap.height)
                    .map_err(|e| place.key(e.name()).problem(e))?;
                let (opening, line) = (!gap.erase).then_some((opening, Line::Opening)).unzip();
                let layer = self.layer(builder);
                let replaces = |edge| {
                    layer.edge(edge).opening.zip(opening).is_some_and(|(old, new)| old != new)
                };
                if Edge::line(gap.from, gap.to).into_iter().flatten().any(replaces) {
                    builder.warn(
                        place,
                        "this replaces an earlier opening, since a piece of wall has only one",
                    );
                }
                self.edges(builder, [gap.from, gap.to], line, place, |layer, edge| {
                    layer.set_opening(edge, opening)
                })
            }
            FloorEdit::WallHeight(walls) => {
                let cells = checked_rect(walls.from, walls.to, place)?;
                builder.spend(place, cells.area() * SLOW_CELL)?;
                let (layer, mut changed) = (self.layer(builder), false);
                for cell in cells.cells() {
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

    fn layer<'a>(&self, builder: &'a mut Builder) -> &'a mut Layer {
        &mut builder.scene.layers[self.id]
    }

    /// Gives each material that the layer uses the next free ID.
    fn ink(
        &self,
        builder: &mut Builder,
        erase: bool,
        material: &Option<String>,
        place: &Place,
    ) -> Result<Ink, Problem> {
        let (place, scene) = (place.key("material"), &mut builder.scene);
        let material = match (erase, material) {
            (false, None) => return Ok(Ink::Fill),
            (true, None) => return Ok(Ink::Erase),
            (true, Some(_)) => return Err(place.problem("an edit that erases takes no material")),
            (false, Some(name)) => scene.palette.get(name, &place)?,
        };
        let look = |id| scene.looks.get(&(self.id, Surface::Floor(id)));
        let fits = |&id: &u8| {
            look(id).map_or(id > 0 || material.name == "floor", |known| *known == material)
        };
        let id = (0..=u8::MAX)
            .find(fits)
            .ok_or_else(|| place.problem("a layer can have at most 256 materials"))?;
        scene.looks.insert((self.id, Surface::Floor(id)), material);
        Ok(Ink::Material(id))
    }

    fn drag(
        &self,
        builder: &mut Builder,
        path: &[Cell],
        (shape, radius): (Option<BrushShape>, Option<u32>),
        ink: Ink,
        place: &Place,
    ) -> Result<(CellStroke, bool), Problem> {
        let brush = CellBrush::new(shape.map_or(Shape::Square, Shape::from), radius.unwrap_or(1));
        let brush = place.key("radius").check(brush)?;
        let per_stamp = brush.footprint([0, 0]).area() * cost(ink).min(16) + SLOW_CELL * 16;
        builder.spend(place, path_length(path).saturating_mul(per_stamp))?;
        let (mut stroke, mut changed) = (CellStroke::new(brush, ink), false);
        for (index, &cell) in path.iter().enumerate() {
            let moved = stroke.move_to(self.layer(builder), cell, 0.0);
            changed |= moved.map_err(|error| place.key("path").index(index).problem(error))?;
        }
        Ok((stroke, changed))
    }

    fn edges(
        &mut self,
        builder: &mut Builder,
        ends: [Cell; 2],
        line: Option<Line>,
        place: &Place,
        set: impl Fn(&mut Layer, Edge) -> bool,
    ) -> Result<bool, Problem> {
        let edges = place.check(Edge::line(ends[0], ends[1]))?;
        builder.spend(place, path_length(&ends) * SLOW_CELL * 16)?;
        let changed = edges.fold(false, |any, edge| set(self.layer(builder), edge) | any);
        self.lines.extend(line.filter(|_| changed).map(|line| (place.clone(), ends, line)));
        Ok(changed)
    }

    pub fn warn_of_idle_walls(self, builder: &mut Builder) {
        for (place, [from, to], line) in self.lines {
            let layer = &builder.scene.layers[self.id];
            let on_outline = |edge: Edge| matches!(edge.cells().map(|c| layer.cells().contains(c)), [a, b] if a != b);
            let is_too_high = |edge: Edge| {
                let own_heights = edge.cells().map(|cell| layer.wall_height(cell).unwrap_or(0.0));
                let top = own_heights.into_iter().fold(layer.structure().wall_height(), f32::max);
                layer.edge(edge).opening.is_some_and(|opening| layer.slab() + opening.sill() >= top)
            };
            let mut edges = Edge::line(from, to).into_iter().flatten();
            let warning = match line {
                Line::Wall => edges.all(on_outline).then_some("this edit changes nothing: the floor's outline has a wall here already"),
                Line::Opening if edges.clone().all(is_too_high) => Some("this edit changes nothing: the wall does not reach its sill"),
Line::Opening => edges.all(|edge| !on_outline(edge) && !layer.edge(edge).partition).then_some(
                    "this edit changes nothing: no wall stands on this grid line; the far side of cell n is line n + 1",
                ),
            };
            warning.into_iter().for_each(|message| builder.warn(&place, message));
        }
    }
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

fn plan_cells(builder: &mut Builder, plan: &Plan, place: &Place) -> Result<CellSet, Problem> {
    let mut cells = CellSet::new();
    let cell = |pixel: Cell| [0, 1].map(|axis| plan.at[axis].saturating_add(pixel[axis]));
    let mut last = [0, 0];
    match (&plan.file, &plan.rows) {
        (Some(file), None) => {
            let image = place.key("file").check(builder.files.plan(file))?;
            builder.spend(place, image.pixels().area() * 64)?;
            let middle = image.full_scale().unwrap_or(1.0) / 2.0;
            let pixels = image.pixels().cells().zip(image.values());
            cells = pixels
                .filter(|&(_, &value)| (value < middle) != plan.invert)
                .map(|(pixel, _)| cell(pixel))
                .collect();
            last = image.pixels().max();
        }
        (None, Some(rows)) => {
            for (z, row) in (0..).zip(rows.lines()) {
                for (x, mark) in (0..).zip(row.trim_end().chars()) {
                    if !matches!(mark, '#' | '.' | ' ') {
                        return Err(place.key("rows").problem(format!(
                            "row {} has {mark:?} in column {}; use # for floor and . for none",
                            z + 1,
                            x + 1
                        )));
                    }
                    cells.set(cell([x, z]), mark == if plan.invert { '.' } else { '#' });
                    last = [last[0].max(x), z];
                }
            }
        }
        _ => return Err(place.problem("a plan takes either `file` or `rows`")),
    }
    checked_rect(plan.at, cell(last), &place.key("at")).map(|_| cells)
}
