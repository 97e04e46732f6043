//! The earthworks of a road that has bridges, tunnels or fords.

use hf_grid::{CellRect, HeightTarget};

use super::{PlacedShape, Span, SpanKind};
use crate::extent::{Extent, wide};
use crate::figure::Kind;
use crate::{Mode, ShapeError};

/// A road that has been placed with [`Shape::place_road`](crate::Shape::place_road).
#[derive(Clone, Debug)]
pub struct Roadway {
    shape: PlacedShape,
    spans: Vec<Span>,
    /// If it has spans, the stretches between them.
    on_ground: Vec<PlacedShape>,
    /// The stretches on bridges, which cut the banks but fill nothing.
    on_bridges: Vec<PlacedShape>,
    rivers: Vec<PlacedShape>,
}

impl From<PlacedShape> for Roadway {
    /// One that crosses nothing, and so is just the shape.
    fn from(shape: PlacedShape) -> Self {
        Self::new(shape, Vec::new(), &[])
    }
}

impl Roadway {
    pub(super) fn new(shape: PlacedShape, spans: Vec<Span>, rivers: &[&PlacedShape]) -> Self {
        let (mut on_ground, mut on_bridges, mut first) = (Vec::new(), Vec::new(), 0);
        for Span { kind, stations, .. } in &spans {
            on_ground.extend(shape.part([first, stations.start], Mode::Set));
            first = stations.end - 1;
            if *kind == SpanKind::Bridge {
                on_bridges.extend(shape.part([stations.start, first], Mode::Carve));
            }
        }
        on_ground.extend(spans.last().and_then(|_| shape.part([first, usize::MAX], Mode::Set)));
        let rivers = rivers.iter().map(|&river| river.clone()).collect();
        Self { shape, spans, on_ground, on_bridges, rivers }
    }

    /// All of the road, on the ground and off it.
    pub fn shape(&self) -> &PlacedShape {
        &self.shape
    }

    /// Its bridges and tunnels, in order.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The stretches that lie on the ground. Paint these, and keep scatter off them.
    pub fn on_ground(&self) -> &[PlacedShape] {
        if self.spans.is_empty() { std::slice::from_ref(&self.shape) } else { &self.on_ground }
    }

    /// For a point on the road or its skirt, the span that it is beside, unless the road is on the ground there.
    pub fn span_nearest(&self, point: impl Into<[f32; 2]>) -> Option<&Span> {
        let (Kind::Path(path), point) = (&self.shape.figure.kind, wide(point.into())) else {
            return None;
        };
        let near = path.chain.near(Extent::around([point]), self.shape.range + path.half_width);
        let distance = |at: usize| {
            let segment = &path.chain.segments[at];
            segment.start.midpoint(segment.end).distance_squared(point)
        };
        let nearest = near.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
        self.spans
            .iter()
            .find(|span| (span.stations.start..span.stations.end - 1).contains(&nearest))
    }

    /// Shapes the ground, and raises none that is under a river's water. Fails as
    /// [`PlacedShape::apply`] does.
    pub fn apply(&self, ground: &mut (impl HeightTarget + ?Sized)) -> Result<(), ShapeError> {
        let mut channels: Vec<(CellRect, Vec<f32>)> = Vec::new();
        if !self.rivers.is_empty() {
            let grid = ground.grid();
            for area in self.shape.areas(ground, 0.0)? {
                if self.rivers.iter().any(|river| river.writes(grid).intersection(area).is_some()) {
                    let mut heights = Vec::new();
                    ground.read(area, &mut heights);
                    channels.push((area, heights));
                }
            }
        }
        for stretch in self.on_bridges.iter().chain(self.on_ground()) {
            stretch.apply(ground)?;
        }
        let mut heights = Vec::new();
        for (area, before) in channels {
            ground.read(area, &mut heights);
            for ((sample, height), old) in area.cells().zip(&mut heights).zip(before) {
                if *height > old {
                    let point = ground.grid().position(sample).map(|v| v as f32);
                    *height = self
                        .rivers
                        .iter()
                        .map(|river| most_fill(river, point, old))
                        .fold(*height, f32::min);
                }
            }
            ground.write(area, &heights)?;
        }
        Ok(())
    }
}

/// How high ground may be raised. That grows from the water's edge up the bank, so that it leaves no step.
fn most_fill(river: &PlacedShape, point: [f32; 2], ground: f32) -> f32 {
    let over = |water: f32| ground + (ground - water).max(0.0) / river.weight_at(point);
    river.water_at(point).map_or(f32::MAX, over)
}

impl PlacedShape {
    /// The stretch of a path between two stations, if that has any length.
    fn part(&self, [first, last]: [usize; 2], mode: Mode) -> Option<Self> {
        let Kind::Path(path) = &self.figure.kind else { return None };
        let last = Some(last.min(path.heights.len() - 1)).filter(|&last| first < last)?;
        let (path, mut part) = (path.part([first, last]), self.clone());
        part.figure.extent = path.chain.extent().grown(path.half_width);
        (part.extent, part.effect.mode) = (part.figure.extent.grown(part.range), mode);
        part.figure.kind = Kind::Path(path);
        Some(part)
    }
}
