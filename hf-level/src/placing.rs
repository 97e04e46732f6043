//! Where an include puts a level, and how that moves the things that many keys hold.

use hf_grid::Transform;

use crate::Problem;
use crate::document::{
    AlongDef, AreaDef, Distance, Elevation, Heightmap, IncludeDef, Item, ReachMut, RotationDef,
};
use crate::problem::Place;

#[derive(Clone)]
pub(crate) struct Placing {
    pub prefix: String,
    pub frame: Transform,
    /// What is added to fixed heights.
    pub y: f32,
    /// If they count from the ground instead: how far above it, and where.
    pub over_ground: Option<(f32, [f32; 2])>,
    pub angle: f32,
    /// Those of the included level's own terrain, if it gives any.
    pub bounds: Option<[f32; 4]>,
}

impl Placing {
    pub fn new(def: &IncludeDef, place: &Place) -> Result<Self, Problem> {
        let angle = def.angle % 360.0;
        let frame = Transform::turned([def.at[0], 0.0, def.at[1]], angle.to_radians());
        let y = crate::check::check_elevation(def.y, place)?;
        let over_ground = y.datum(def.at).map(|datum| (y.metres(), datum));
        Ok(Self {
            prefix: format!("{}/", def.name()),
            frame: place.check(frame)?,
            y: if over_ground.is_some() { 0.0 } else { y.metres() },
            over_ground,
            angle,
            bounds: None,
        })
    }

    pub fn point(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        let [x, _, z] = self.frame.to_world([x, 0.0, z]);
        [x as f32, z as f32]
    }

    pub fn pose(&self, at: &mut [f32; 2], angle: &mut f32) {
        (*at, *angle) = (self.point(*at), *angle + self.angle);
    }

    pub fn lift<'a>(&self, heights: impl IntoIterator<Item = &'a mut f32>) {
        heights.into_iter().for_each(|height| *height += self.y);
    }

    pub fn elevation(&self, y: &mut Elevation) {
        match (&mut *y, self.over_ground) {
            (Elevation::Ground(over), _) => over.at = over.at.map(|at| self.point(at)),
            (Elevation::Fixed(own), Some((above, datum))) => {
                *y = Elevation::ground_at(*own + above, datum)
            }
            (Elevation::Fixed(own), None) => *own += self.y,
        }
    }

    pub fn along(&self, along: &mut AlongDef) {
        along.shape.iter_mut().for_each(|name| name.insert_str(0, &self.prefix));
        along.path.iter_mut().flatten().for_each(|point| *point = self.point(*point));
    }

    pub fn corners(&self, [x0, z0, x1, z1]: [f32; 4]) -> [[f32; 2]; 4] {
        [[x0, z0], [x1, z0], [x1, z1], [x0, z1]].map(|corner| self.point(corner))
    }

    pub fn heightmap(&self, image: &mut Heightmap) {
        if let Some([x0, z0, x1, z1]) = self.bounds {
            image.at.get_or_insert([x0.midpoint(x1), z0.midpoint(z1)]);
            image.stretch.get_or_insert([x1 - x0, z1 - z0]);
        }
        image.at = image.at.map(|at| self.point(at));
        // The include's turn must not pass for an `angle` of the edit's own.
        if self.angle != 0.0 && image.is_north_up() {
            image.north_up = Some(true);
        }
        (image.angle, image.offset) = (image.angle + self.angle, image.offset + self.y);
    }

    /// What acts everywhere keeps to its own level's bounds, if that gives any.
    pub fn reach(
        &self,
        ReachMut { path, brush, area, heights, facing, distance }: ReachMut,
        bounds: Option<[f32; 4]>,
    ) {
        self.lift(heights.iter_mut().flatten());
        if let Some([from, to]) = facing.as_mut().filter(|_| self.angle != 0.0) {
            let turn = (*from + self.angle).rem_euclid(360.0) - 360.0 - *from;
            (*from, *to) = (*from + turn, *to + turn);
        }
        distance
            .iter_mut()
            .filter_map(Distance::id_mut)
            .for_each(|id| id.insert_str(0, &self.prefix));
        path.iter_mut().flatten().for_each(|point| point.at = self.point(point.at));
        if let Some(brush) = brush.as_mut().filter(|brush| brush.rotation != RotationDef::Follow) {
            brush.angle += self.angle;
        }
        if path.is_none() && area.is_none() {
            *area = bounds.map(AreaDef::Bounds);
        }
        area.iter_mut().for_each(|area| self.area(area));
    }

    pub fn area(&self, area: &mut AreaDef) {
        match area {
            AreaDef::Bounds(bounds) if self.angle % 90.0 == 0.0 => {
                let [[x0, z0], _, [x1, z1], _] = self.corners(*bounds);
                *bounds = [x0.min(x1), z0.min(z1), x0.max(x1), z0.max(z1)];
            }
            AreaDef::Bounds(bounds) => *area = AreaDef::Polygon(self.corners(*bounds).into()),
            AreaDef::Circle { at, .. } => *at = self.point(*at),
            AreaDef::Polygon(corners) => corners.iter_mut().for_each(|at| *at = self.point(*at)),
            AreaDef::Mask { bounds, angle, .. } => {
                let middle = [0, 1].map(|axis| bounds[axis].midpoint(bounds[axis + 2]));
                let moved = self.point(middle);
                *bounds = [0, 1, 2, 3].map(|i| bounds[i] + (moved[i % 2] - middle[i % 2]));
                *angle += self.angle;
            }
        }
    }
}
