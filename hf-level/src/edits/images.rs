//! Heights and materials from images.

use std::sync::Arc;

use hf_grid::{
    CellRect, HeightSource, Heightfield, InvalidValue, ProblemKind, Transform, WORLD_LIMIT,
};

use super::kind::{Context, Kind};
use crate::document::{self, Voids};
use crate::ground::{Channel, Effect, Image, Metres, Op, Step};
use crate::placing::Placing;
use crate::problem::Place;
use crate::{HeightImage, Problem};

pub(super) struct Heightmap;
pub(super) struct MaterialMap;

impl Kind for Heightmap {
    type Keys = document::Heightmap;

    fn check(edit: &Self::Keys, context: &mut Context) -> Result<Op, Problem> {
        let Context { checker, terrain, place, .. } = context;
        let raster = checker.files.reading(&edit.file).height_image(&edit.file, &edit.hints());
        let raster = place.key("file").check_file(raster)?;
        let metres =
            checker.metres_of(&*raster, edit.range, |doubt| !edit.settles(doubt), place)?;
        let voids = raster.void_count();
        if voids > 0 && edit.voids.is_none() {
            checker.warn(ProblemKind::Assumed,
                place,
                format!(
                    "the samples with no data, {voids} in all, are filled; set `voids` to `fill` or `hole`"
                ),
            );
        }
        let image = Arc::new(placed(raster, metres, edit, &terrain.heights, place)?);
        let cuts = (voids > 0 && edit.voids == Some(Voids::Hole)).then_some(Channel::Holes);
        let writes = image.samples(&terrain.heights);
        let step = |channel| {
            Step::pointwise(
                Effect::Image(Arc::clone(&image)),
                channel,
                writes.into_iter().collect(),
                8,
            )
        };
        context.op([Channel::Heights].into_iter().chain(cuts).map(step))
    }

    fn relocate(edit: &mut Self::Keys, to: &Placing, _: &Place) -> Result<(), Problem> {
        to.heightmap(edit);
        Ok(())
    }

    fn file_names(edit: &mut Self::Keys) -> Vec<&mut String> {
        vec![&mut edit.file]
    }
}

impl Kind for MaterialMap {
    type Keys = document::MaterialMap;

    fn check(edit: &Self::Keys, context: &mut Context) -> Result<Op, Problem> {
        let Context { checker, terrain, place, .. } = context;
        let (mut images, ground) = (Vec::new(), &terrain.heights);
        let frame = frame_of(edit);
        for (index, map) in edit.maps.iter().enumerate() {
            let (file, list) = (
                place.key("maps").index(index).key("file"),
                place.key("maps").index(index).key("materials"),
            );
            let channels =
                file.check_file(checker.files.reading(&map.file).material_images(&map.file))?;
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
        context.op([Step::pointwise(Effect::Weights(images), Channel::Weights, writes, cost)])
    }

    fn relocate(edit: &mut Self::Keys, to: &Placing, _: &Place) -> Result<(), Problem> {
        let mut frame = frame_of(edit);
        to.heightmap(&mut frame);
        (edit.at, edit.angle, edit.size) = (frame.at, frame.angle, frame.size.or(frame.stretch));
        Ok(())
    }

    fn file_names(edit: &mut Self::Keys) -> Vec<&mut String> {
        edit.maps.iter_mut().map(|map| &mut map.file).collect()
    }
}

/// A heightmap that lies where the maps do.
fn frame_of(maps: &document::MaterialMap) -> document::Heightmap {
    document::Heightmap {
        at: maps.at,
        angle: maps.angle,
        size: maps.size,
        resample: maps.resample,
        ..Default::default()
    }
}

fn placed(
    source: Arc<dyn HeightImage>,
    metres: Metres,
    edit: &document::Heightmap,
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
    Ok(Image {
        source,
        pixels,
        metres,
        offset,
        middle: [x.0, z.0],
        size: [x.1, z.1],
        turn,
        resample: edit.resample,
    })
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
    (edit, spacing): (&document::Heightmap, Option<[f32; 2]>),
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
