use hf_grid::{InvalidValue, Layer, ProblemKind, quad_height};

use super::Checker;
use crate::document::{Item, Named, Names};
use crate::parts::Parts;
use crate::problem::Place;
use crate::{Object, Problem};

impl Checker<'_> {
    /// Those that follow the terrain are at a height of 0 so far.
    pub fn objects(&mut self, parts: Parts) -> Result<Vec<(Object, Place)>, Problem> {
        let (mut names, mut objects) = (Names::default(), Vec::new());
        for (def, place, _) in parts.items("objects", |level| &level.objects) {
            names.claim(def, || place.clone())?;
            if !def.is_enabled() {
                continue;
            }
            let check = |key, value| place.key(key).check(InvalidValue::check_place(key, value));
            let (at, angle) =
                ([check("at", def.at[0])?, check("at", def.at[1])?], check("angle", def.angle)?);
            let scale = InvalidValue::check("scale", def.scale.unwrap_or(1.0), 0.001..=1e4, "");
            let scale = place.key("scale").check(scale)?;
            let height = match (def.y, &def.layer) {
                (Some(_), Some(_)) => {
                    return Err(place.key("y").problem("give `y` or `layer`, not both"));
                }
                (Some(y), None) => Some(check("y", y)?),
                (None, None) => None,
                (None, Some(name)) => {
                    // It is hidden along with its layer.
                    let Some(id) = self.layer_named(name, parts, &place.key("layer"))? else {
                        continue;
                    };
                    let (height, is_filled) = floor_height(&self.scene.layers[id], at);
                    if !is_filled {
                        self.warn(
                            ProblemKind::Misplaced,
                            &place,
                            format!("layer {name:?} has no floor under it"),
                        );
                    }
                    Some(height)
                }
            };
            let model = def.model.as_ref().map(|name| self.model(name, &place.key("model")));
            let (sin, cos) = libm::sincos(f64::from(angle % 360.0).to_radians() / 2.0);
            let object = Object {
                id: def.name().to_owned(),
                model: model.transpose()?,
                position: [at[0], height.unwrap_or(0.0), at[1]],
                rotation: [0.0, sin as f32, 0.0, cos as f32],
                scale,
                props: def.props.clone(),
                follows_terrain: def.y.is_none() && def.layer.is_none(),
            };
            objects.push((object, place));
        }
        Ok(objects)
    }
}

/// The height of what one walks on at a point, and whether the cell there is filled.
fn floor_height(layer: &Layer, [x, z]: [f32; 2]) -> (f32, bool) {
    let (grid, cell) = (layer.grid(), layer.grid().cell_at([x, 0.0, z]));
    let corner = grid.corner(cell);
    let [u, _, v] = corner.to_local([x.into(), 0.0, z.into()]).map(|v| (v / grid.pitch()) as f32);
    let ground =
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| layer.ground([cell[0] + x, cell[1] + z]));
    let above = quad_height(ground, [u, v]) + layer.slab();
    ((corner.origin()[1] + f64::from(above)) as f32, layer.cells().contains(cell))
}
