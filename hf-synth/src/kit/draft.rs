//! A piece as convex solids, before their union is meshed.

use std::ops::RangeInclusive;

use super::Lod;
use super::style::Paint;
use crate::Surface;
use crate::solid::{Bounds, Frame, Label, Pieces, Plane};

pub(crate) const EVERY_LOD: RangeInclusive<Lod> = Lod::Near..=Lod::Far;
pub(crate) const CLOSE: RangeInclusive<Lod> = Lod::Near..=Lod::Middle;
pub(crate) const FAR: RangeInclusive<Lod> = Lod::Far..=Lod::Far;

/// What is left of a box inside some planes.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub bounds: Bounds,
    pub cuts: Vec<Plane>,
}

impl Solid {
    /// The ends of each span may come in either order.
    pub fn new(x: [f64; 2], y: [f64; 2], z: [f64; 2]) -> Self {
        let bounds = Bounds::of_points([0, 1].map(|end| [x[end], y[end], z[end]].into()));
        Self { bounds, cuts: Vec::new() }
    }

    /// Removes what is past `point` in the direction `normal`.
    pub fn cut(mut self, point: [f64; 3], normal: [f64; 3]) -> Self {
        self.cuts.push(Plane::through(point, normal));
        self
    }
}

/// What a solid is. Faces merge only under equal tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag {
    pub paint: Paint,
    /// Where two solids share a face, the higher layer shows.
    pub layer: u32,
    /// What breaks off with it.
    pub group: u32,
}

impl From<Tag> for Label {
    fn from(Tag { paint, layer, group }: Tag) -> Self {
        let paint = i32::from_le_bytes([paint.sides, paint.top, 0, 0]);
        Self { own: true, surface: Surface::Model(0), rank: layer, chunk: [paint, group as i32] }
    }
}

impl From<Label> for Tag {
    fn from(label: Label) -> Self {
        let [sides, top, ..] = label.chunk[0].to_le_bytes();
        Self { paint: Paint { sides, top }, layer: label.rank, group: label.chunk[1] as u32 }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub lods: [Pieces; 3],
    pub collision: Pieces,
    /// The mitres, which clip every solid that is added.
    pub joins: Vec<Plane>,
    pub groups: u32,
    /// Whether it shows its outside face, and not its top.
    pub is_upright: bool,
}

impl Draft {
    /// Starts a break group.
    pub fn group(&mut self, paint: Paint, layer: u32) -> Tag {
        self.groups += 1;
        Tag { paint, layer, group: self.groups - 1 }
    }

    pub fn add(&mut self, lods: RangeInclusive<Lod>, solid: &Solid, tag: Tag) {
        let cuts = [&solid.cuts[..], &self.joins].concat();
        for lod in Lod::ALL.into_iter().filter(|lod| lods.contains(lod)) {
            self.lods[lod as usize].add(solid.bounds, &cuts, &Frame::IDENTITY, tag.into());
        }
    }

    /// Adds a collider, which no mitre clips.
    pub fn collide(&mut self, solid: &Solid) {
        let tag = Tag { paint: Paint { sides: 0, top: 0 }, layer: 0, group: 0 };
        self.collision.add(solid.bounds, &solid.cuts, &Frame::IDENTITY, tag.into());
    }

    /// Adds a solid that is the same at every level of detail, and to collide with.
    pub fn add_plain(&mut self, solid: &Solid, tag: Tag) {
        self.add(EVERY_LOD, solid, tag);
        self.collide(solid);
    }
}
