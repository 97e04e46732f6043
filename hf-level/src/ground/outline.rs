use hf_brush::{Area, Brush, Mask, Stamp};
use hf_grid::{HeightSource, InvalidValue};

/// What an [`Area`] borrows.
pub(crate) enum Outline {
    Plain(Area<'static>),
    Polygon(Vec<[f32; 2]>),
    Masked([[f32; 2]; 2], Box<dyn Mask>),
    Stroke(Brush, Vec<Stamp>),
}

impl Outline {
    pub fn area(&self) -> Result<Area<'_>, InvalidValue> {
        match self {
            Self::Plain(area) => Ok(*area),
            Self::Polygon(corners) => Area::polygon(corners),
            Self::Masked([a, b], mask) => Area::masked(*a, *b, &**mask),
            Self::Stroke(brush, stamps) => Ok(Area::stroke(brush, stamps)),
        }
    }

    /// About how many weights a tool works out, if the rectangle round the outline has `samples`.
    pub fn weights(&self, samples: u64, ground: &impl HeightSource) -> u64 {
        let Self::Stroke(brush, stamps) = self else { return samples };
        let [width, depth] = ground.grid().spacing().map(|step| 2.0 * brush.radius() / step + 16.0);
        samples.min((width * depth) as u64).max(256) * stamps.len() as u64
    }
}
