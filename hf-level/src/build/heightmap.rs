use std::sync::Arc;

use hf_grid::{CellRect, HeightSource, Heightfield, InvalidValue, ProblemKind, RasterDoubt};
use hf_grid::{Transform, WORLD_LIMIT};

use super::Builder;
use crate::document::{Heightmap, MaterialMap, Voids};
use crate::ground::{Channel, Effect, Image, Metres, Step};
use crate::problem::Place;
use crate::{HeightImage, Problem, Terrain};

const DEFAULT_RANGE: [f32; 2] = [0.0, 100.0];

impl Builder<'_> {
    /// The metres of an image's values. It warns of each doubt that `is_open` accepts.
    pub(super) fn metres_of(
        &mut self,
        image: &dyn HeightImage,
        range: Option<[f32; 2]>,
        is_open: impl Fn(RasterDoubt) -> bool,
        place: &Place,
    ) -> Result<Metres, Problem> {
        let [low, high] =
            range.unwrap_or(if image.full_scale().is_some() { DEFAULT_RANGE } else { [0.0, 1.0] });
        for end in [low, high] {
            place.key("range").check(InvalidValue::check_place("range", end))?;
        }
        let per_unit =
            (f64::from(high) - f64::from(low)) / f64::from(image.full_scale().unwrap_or(1.0));
        if range.is_none() && image.full_scale().is_some() {
            self.warn(
                ProblemKind::Assumed,
                place,
                format!(
                    "the image does not say how high it is; its range is taken as {low} to {high} m"
                ),
            );
        }
        if image.full_scale() == Some(255.0) {
            self.warn(
                ProblemKind::Assumed,
                place,
                format!(
                    "an 8-bit heightmap makes terraces of {per_unit:.3} m; use 16 bits if you can"
                ),
            );
        }
        for doubt in image.doubts().into_iter().filter(|&doubt| is_open(doubt)) {
            self.warn(ProblemKind::Assumed, place, doubt);
        }
        Ok(Metres { zero: low.into(), per_unit })
    }

    pub(super) fn heightmap(
        &mut self,
        terrain: &Terrain,
        edit: &Heightmap,
        place: &Place,
    ) -> Result<Vec<Step>, Problem> {
        let raster = self.files.reading(&edit.file).height_image(&edit.file, &edit.hints());
        let raster = place.key("file").check_file(raster)?;
        let metres = self.metres_of(&*raster, edit.range, |doubt| !edit.settles(doubt), place)?;
        let voids = raster.void_count();
        if voids > 0 && edit.voids.is_none() {
            self.warn(ProblemKind::Assumed,
                place,
                format!(
                    "the samples with no data, {voids} in all, are filled; set `voids` to `fill` or `hole`"
                ),
            );
        }
        let image = Arc::new(placed(raster, metres, edit, &terrain.heights, place)?);
        let cuts = (voids > 0 && edit.voids == Some(Voids::Hole)).then_some(Channel::Holes);
        let step = |channel| {
            let writes = image.samples(&terrain.heights).into_iter().collect();
            let step = Step::pointwise(Effect::Image(Arc::clone(&image)), channel, writes, 8);
            self.spend(place, step.work).map(|()| step)
        };
        [Channel::Heights].into_iter().chain(cuts).map(step).collect()
    }

    pub(super) fn material_map(
        &mut self,
        terrain: &Terrain,
        edit: &MaterialMap,
        place: &Place,
    ) -> Result<Step, Problem> {
        let (mut images, ground) = (Vec::new(), &terrain.heights);
        let frame =
            Heightmap { at: edit.at, angle: edit.angle, size: edit.size, ..Heightmap::default() };
        for (index, map) in edit.maps.iter().enumerate() {
            let (file, list) = (
                place.key("maps").index(index).key("file"),
                place.key("maps").index(index).key("materials"),
            );
            let channels =
                file.check_file(self.files.reading(&map.file).material_map(&map.file))?;
            if map.materials.len() > channels.len() {
                return Err(list.problem(format!(
                    "the image has only {} of these {} channels",
                    channels.len(),
                    map.materials.len()
                )));
            }
            for (index, (raster, name)) in channels.into_iter().zip(&map.materials).enumerate() {
                let Some(name) = name else { continue };
                let shares = Metres {
                    zero: 0.0,
                    per_unit: 1.0 / f64::from(raster.full_scale().unwrap_or(1.0)),
                };
                images.push((
                    terrain.material_id(name, &list.index(index))?,
                    placed(raster, shares, &frame, ground, place)?,
                ));
            }
        }
        let (writes, cost) = (
            images.iter().filter_map(|(_, image)| image.samples(ground)).collect(),
            16 * images.len() as u64,
        );
        let step = Step::pointwise(Effect::Weights(images), Channel::Weights, writes, cost);
        self.spend(place, step.work).map(|()| step)
    }
}

fn placed(
    source: Arc<dyn HeightImage>,
    metres: Metres,
    edit: &Heightmap,
    ground: &Heightfield,
    place: &Place,
) -> Result<Image, Problem> {
    let offset = place.key("offset").check(InvalidValue::check_place("offset", edit.offset))?;
    let pixels = place.key("crop").check(cropped(source.size(), edit.crop))?;
    let spacing = edit.spacing.map(Into::into).or(source.spacing().filter(|_| edit.size.is_none()));
    let [x, z] = [0, 1].map(|axis| span(ground, (edit, spacing), pixels, axis, place));
    let (x, z) = (x?, z?);
    let files_turn = source.doubts().into_iter().find_map(|doubt| match doubt {
        hf_grid::RasterDoubt::Turned(degrees) if edit.is_north_up() => Some(degrees),
        _ => None,
    });
    let angle = files_turn.map_or(edit.angle, |degrees| edit.angle + degrees);
    let turn =
        place.key("angle").check(Transform::turned([0.0; 3], (angle % 360.0).to_radians()))?;
    Ok(Image { source, pixels, metres, offset, middle: [x.0, z.0], size: [x.1, z.1], turn })
}

fn cropped([columns, rows]: [usize; 2], crop: Option<[u32; 4]>) -> Result<CellRect, String> {
    let crop = crop.unwrap_or([0, 0, columns as u32, rows as u32]);
    let [x, z, width, depth] = crop.map(u64::from);
    if width == 0 || depth == 0 || x + width > columns as u64 || z + depth > rows as u64 {
        return Err(format!(
            "[column, row, width, height] = {crop:?} is no part of an image of {columns} by {rows}"
        ));
    }
    Ok(CellRect::new([x as i32, z as i32], [(x + width - 1) as i32, (z + depth - 1) as i32]))
}

/// Along one axis, the middle of what the image covers, and its length.
fn span(
    ground: &Heightfield,
    (edit, spacing): (&Heightmap, Option<[f32; 2]>),
    pixels: CellRect,
    axis: usize,
    place: &Place,
) -> Result<(f64, f64), Problem> {
    let (bounds, grid) = (ground.bounds(), ground.grid());
    let [least, greatest] = [bounds.min(), bounds.max()].map(|sample| grid.position(sample)[axis]);
    let steps = (pixels.size()[axis] - 1) as f64;
    let length = |key, metres| {
        place.key(key).check(InvalidValue::check(key, metres, 0.001..=WORLD_LIMIT, "m"))
    };
    let size = match (edit.size, spacing) {
        (None, None) => edit
            .stretch
            .map_or(Ok(greatest - least), |size| length("stretch", size[axis]).map(f64::from))?,
        (Some(size), None) => length("size", size[axis])?.into(),
        (None, Some(spacing)) => f64::from(length("spacing", spacing[axis])?) * steps.max(1e-9),
        (Some(_), Some(_)) => {
            return Err(place.key("spacing").problem("give `size` or `spacing`, not both"));
        }
    };
    let middle = edit
        .at
        .map(|at| place.key("at").check(InvalidValue::check_place("at", at[axis])))
        .transpose()?;
    Ok((middle.map_or(least.midpoint(greatest), f64::from), size))
}
