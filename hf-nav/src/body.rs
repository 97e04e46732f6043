use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3Swizzles};
use hf_grid::{Cell, CellRect, HeightSource, InvalidValue, WORLD_LIMIT};

use crate::alike::meshes_are_alike;
use crate::ground::Ground;
use crate::{Area, Extent, NavError, Shape};

/// Something in the world that a navigation mesh is made from: ground, a solid, water or a door.
#[derive(Clone, Debug, PartialEq)]
pub struct Body(pub(crate) Substance);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Substance {
    Ground(Arc<Ground>),
    Placed(Shape, DAffine3, Role),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Role {
    Solid(Area),
    Water { shallow: Area, deep: Area },
    Door(Arc<str>),
}

impl Body {
    /// Copies some quads of a heightfield, where its grid puts them and less its holes. Fails at a
    /// height that is not within 10,000 km, or past 8,193² samples.
    pub fn ground(
        source: &(impl HeightSource + ?Sized),
        quads: CellRect,
    ) -> Result<Self, NavError> {
        Ok(Self(Substance::Ground(Arc::new(Ground::read(source, quads)?))))
    }

    /// Like [`Self::ground`], with the index of one of `areas` for each sample. An index past the
    /// last stands for the last.
    pub fn painted_ground(
        source: &(impl HeightSource + ?Sized),
        quads: CellRect,
        areas: &[Area],
        area_of: impl Fn(Cell) -> u8,
    ) -> Result<Self, NavError> {
        let mut ground = Ground::read(source, quads)?;
        if let Some(last) = areas.len().checked_sub(1) {
            let last = last.min(255) as u8;
            ground.paint = ground.samples.cells().map(|at| area_of(at).min(last)).collect();
            ground.areas = areas[..=last.into()].to_vec();
        }
        Ok(Self(Substance::Ground(Arc::new(ground))))
    }

    /// A shape that is in the way, and whose top is `area` where it is level enough.
    pub fn solid(shape: Shape, area: Area) -> Self {
        Self(Substance::Placed(shape, DAffine3::IDENTITY, Role::Solid(area)))
    }

    /// Water, whose surface is the top of a shape. The floor under it is `shallow` up to half the
    /// agent's height and `deep` up to all of it. Nobody walks in water that is over their head.
    pub fn water(surface: Shape, shallow: Area, deep: Area) -> Self {
        Self(Substance::Placed(surface, DAffine3::IDENTITY, Role::Water { shallow, deep }))
    }

    /// Marks the floor inside a box or a convex shape as a door, which gets polygons of its own.
    pub fn door(shape: Shape, name: impl Into<Arc<str>>) -> Self {
        Self(Substance::Placed(shape, DAffine3::IDENTITY, Role::Door(name.into())))
    }

    /// Puts a shape's origin at a point, and its X, Y and Z along `axes`, which may also scale or
    /// mirror it. Ground stays where its grid is. Fails at a number past 10,000 km.
    pub fn placed(mut self, origin: [f64; 3], axes: [[f64; 3]; 3]) -> Result<Self, NavError> {
        for &value in origin.iter().chain(axes.as_flattened()) {
            InvalidValue::check_place("a body's place", value as f32)?;
        }
        if let Substance::Placed(_, place, _) = &mut self.0 {
            let matrix3 = DMat3::from_cols_array_2d(&axes);
            *place = DAffine3 { matrix3, translation: origin.into() };
        }
        Ok(self)
    }

    pub(crate) fn extent(&self) -> Extent {
        let extent = match &self.0 {
            Substance::Ground(ground) => ground.extent(),
            Substance::Placed(shape, place, _) => extent_of_box(shape.0.bounds, place),
        };
        let limit = glam::DVec2::splat(WORLD_LIMIT.into());
        extent.map(|corner| corner.clamp(-limit, limit))
    }

    /// Whether replacing one by the other changes nothing in an extent, whose cells are this wide.
    pub(crate) fn is_alike_in(&self, other: &Self, extent: Extent, cell: f64) -> bool {
        match (&self.0, &other.0) {
            (Substance::Ground(old), Substance::Ground(new)) => old.is_alike_in(new, extent),
            (Substance::Placed(old, place, role), Substance::Placed(new, new_place, new_role)) => {
                // A face on a cell's side may count for the cell behind it.
                let near = [extent[0] - cell, extent[1] + cell];
                (place, role) == (new_place, new_role)
                    && (meshes_are_alike([&old.0, &new.0], place, role, near) || old == new)
            }
            _ => false,
        }
    }
}

pub(crate) fn extent_of_box([min, max]: [DVec3; 2], place: &DAffine3) -> Extent {
    let middle = place.transform_point3(min.midpoint(max));
    let half = place.matrix3.abs() * (max - min) / 2.0;
    [(middle - half).xz(), (middle + half).xz()]
}
