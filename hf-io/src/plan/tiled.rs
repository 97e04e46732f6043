//! Tiled's maps. Only the cells are read, so their tile sets need not be there.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use hf_grid::{CellRect, FloorPlan, Limit, Limits};
use roxmltree::Node;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::blocks::{Budget, add_block, json};
use crate::text::{error_at_element, excerpt};
use crate::{Error, ErrorKind};

/// The rest of a tile's number is its flips and turns.
const TILE_ID: u32 = 0x0fff_ffff;

/// A map, a group, a layer or a chunk, under the keys of the JSON form.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    #[serde(rename = "type")]
    kind: String,
    name: String,
    orientation: String,
    tilewidth: f64,
    tileheight: f64,
    /// The pixels by which an oblique map moves each row along x, and each column along y.
    skewx: f64,
    skewy: f64,
    visible: Option<bool>,
    /// In pixels on the screen.
    offsetx: f64,
    offsety: f64,
    x: i32,
    y: i32,
    width: u32,
    height: u32,
    compression: String,
    data: Option<Data>,
    chunks: Vec<Part>,
    layers: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of tile numbers, or Base64")]
enum Data {
    Numbers(Vec<u32>),
    Base64(String),
}

/// What a layer takes from the groups that it is in.
#[derive(Default)]
struct Inherited {
    /// With a `/` after each name.
    path: String,
    offset: [f64; 2],
    is_hidden: bool,
}

/// Whether a `.json` file is a map of Tiled's, and not some other document.
pub fn is_tiled_json(bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        layers: Option<IgnoredAny>,
        tilewidth: Option<IgnoredAny>,
    }
    json::<Keys>(bytes).is_ok_and(|keys| keys.layers.is_some() && keys.tilewidth.is_some())
}

pub(super) fn decode_json(bytes: &[u8], limits: Limits) -> Result<Vec<FloorPlan>, Error> {
    plans(&json(bytes)?, limits)
}

fn plans(map: &Part, limits: Limits) -> Result<Vec<FloorPlan>, Error> {
    // An isometric or an oblique map is the same square grid, drawn at a slant.
    if !matches!(&*map.orientation, "" | "orthogonal" | "isometric" | "oblique") {
        return Err(Error::new(format!("a {} map is no grid of squares", map.orientation)));
    }
    let mut plans = Vec::new();
    read_layers(map, map, &Inherited::default(), &mut Budget::new(limits), &mut plans)?;
    let mut storey = 0;
    for plan in &mut plans {
        plan.storey = storey;
        storey += i32::from(!plan.is_hidden);
    }
    Ok(plans)
}

fn read_layers(
    map: &Part,
    group: &Part,
    outer: &Inherited,
    budget: &mut Budget,
    plans: &mut Vec<FloorPlan>,
) -> Result<(), Error> {
    for layer in &group.layers {
        let name = format!("{}{}", outer.path, layer.name);
        let own = Inherited {
            path: format!("{name}/"),
            offset: [outer.offset[0] + layer.offsetx, outer.offset[1] + layer.offsety],
            is_hidden: outer.is_hidden || layer.visible == Some(false),
        };
        read_layers(map, layer, &own, budget, plans)?;
        if layer.kind == "tilelayer" {
            budget.check_layers(plans)?;
            let plan = in_cells(map, own.offset)
                .and_then(|offset| tile_layer(layer, &name, offset, budget));
            let mut plan = plan.map_err(|error| error.within(format_args!("layer {name:?}")))?;
            plan.is_hidden = own.is_hidden;
            plans.push(plan);
        }
    }
    Ok(())
}

/// The columns and rows that so many pixels on the screen come to.
fn in_cells(map: &Part, [x, y]: [f64; 2]) -> Result<[f64; 2], Error> {
    let (width, height) = (map.tilewidth, map.tileheight);
    let cells = match &*map.orientation {
        _ if [x, y] == [0.0; 2] => [0.0; 2],
        "isometric" => [y / height + x / width, y / height - x / width],
        "oblique" => {
            let area = width * height - map.skewx * map.skewy;
            [(x * height - y * map.skewx) / area, (y * width - x * map.skewy) / area]
        }
        _ => [x / width, y / height],
    };
    let no_size = || {
        Error::new(format!(
            "an offset of {x}, {y} has no meaning with tiles of {width} by {height}"
        ))
    };
    cells.iter().all(|count| count.is_finite()).then_some(cells).ok_or_else(no_size)
}

fn tile_layer(
    layer: &Part,
    name: &str,
    offset: [f64; 2],
    budget: &mut Budget,
) -> Result<FloorPlan, Error> {
    let (whole, mut plan) = (offset.map(f64::round), None);
    for block in [layer].into_iter().chain(&layer.chunks) {
        let Some(data) = &block.data else { continue };
        let corner =
            [block.x.saturating_add(whole[0] as i32), block.y.saturating_add(whole[1] as i32)];
        let cells = budget.block(corner, [block.width, block.height])?;
        let mut tiles = match data {
            Data::Numbers(numbers) => numbers.clone(),
            Data::Base64(text) => unpack(text, &layer.compression, cells.area())?,
        };
        tiles.iter_mut().for_each(|tile| *tile &= TILE_ID);
        add_block(&mut plan, name, cells, &tiles)?;
    }
    let mut plan = plan.unwrap_or_else(|| FloorPlan::new(name, CellRect::from([0, 0])));
    plan.grid.shift = [0, 1].map(|axis| (offset[axis] - whole[axis]) as f32);
    Ok(plan)
}

fn unpack(text: &str, compression: &str, count: u64) -> Result<Vec<u32>, Error> {
    let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
    let packed = &packed.map_err(|error| Error::new(format!("not Base64: {error}")))?[..];
    let damaged = |error: &dyn std::fmt::Display| {
        Error::new(format!("its {compression} data is damaged: {error}"))
    };
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| damaged(&error))?,
        ),
        other => return Err(Error::new(format!("unknown compression {other:?}"))),
    };
    // One tile too many is enough to show that the length is wrong.
    let mut bytes = Vec::new();
    reader.take(count * 4 + 4).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile)).collect())
}

pub(super) fn decode_xml(bytes: &[u8], limits: Limits) -> Result<Vec<FloorPlan>, Error> {
    match crate::text::xml(&crate::text::decode(bytes)?)?.root_element() {
        map if map.has_tag_name("map") => plans(&part(map, None, 0, limits)?, limits),
        other => Err(error_at_element(other, "expected <map>")),
    }
}

/// A missing one is 0.
fn whole_number<T: std::str::FromStr + Default>(
    node: Node,
    text: Option<&str>,
) -> Result<T, Error> {
    let wrong =
        |text| error_at_element(node, format!("expected a whole number, got {}", excerpt(text)));
    text.map_or(Ok(T::default()), |text| text.trim().parse().map_err(|_| wrong(text.trim())))
}

/// A missing one is 0.
fn pixels(node: Node, key: &str) -> Result<f64, Error> {
    let wrong =
        |text| error_at_element(node, format!("`{key}` must be a number, got {}", excerpt(text)));
    node.attribute(key).map_or(Ok(0.0), |text| text.trim().parse().map_err(|_| wrong(text)))
}

/// `encoding` is that of the `<data>` that a chunk is in.
fn part(node: Node, encoding: Option<&str>, depth: usize, limits: Limits) -> Result<Part, Error> {
    if limits.is_passed(Limit::Nesting, depth) {
        let cause = format!("groups nest past the limit of {}", limits.describe(Limit::Nesting));
        return Err(error_at_element(node, cause).with_kind(ErrorKind::Limit(Limit::Nesting)));
    }
    let text = |node: Node, key| node.attribute(key).unwrap_or_default().to_owned();
    let mut part = Part {
        name: text(node, "name"),
        orientation: text(node, "orientation"),
        tilewidth: pixels(node, "tilewidth")?,
        tileheight: pixels(node, "tileheight")?,
        skewx: pixels(node, "skewx")?,
        skewy: pixels(node, "skewy")?,
        visible: node.attribute("visible").map(|shown| !matches!(shown.trim(), "0" | "false")),
        offsetx: pixels(node, "offsetx")?,
        offsety: pixels(node, "offsety")?,
        ..Part::default()
    };
    let inner =
        node.children().filter(|child| child.has_tag_name("layer") || child.has_tag_name("group"));
    part.layers =
        inner.map(|child| self::part(child, None, depth + 1, limits)).collect::<Result<_, _>>()?;
    let data = node.children().find(|child| child.has_tag_name("data"));
    let Some(holder) = data.or(node.has_tag_name("chunk").then_some(node)) else { return Ok(part) };

    (part.kind, part.compression) = ("tilelayer".into(), text(holder, "compression"));
    (part.x, part.y) =
        (whole_number(node, node.attribute("x"))?, whole_number(node, node.attribute("y"))?);
    (part.width, part.height) = (
        whole_number(node, node.attribute("width"))?,
        whole_number(node, node.attribute("height"))?,
    );
    let (encoding, content) =
        (holder.attribute("encoding").or(encoding), holder.text().unwrap_or_default().trim());
    let chunks = holder.children().filter(|child| child.has_tag_name("chunk"));
    part.chunks = chunks
        .map(|chunk| self::part(chunk, encoding, depth + 1, limits))
        .collect::<Result<_, _>>()?;
    let tiles = holder.children().filter(|child| child.has_tag_name("tile"));
    let numbers: Result<Vec<u32>, _> = match encoding {
        None => tiles.map(|tile| whole_number(tile, tile.attribute("gid"))).collect(),
        Some("csv") => {
            content.split_terminator(',').map(|text| whole_number(holder, Some(text))).collect()
        }
        Some("base64") => {
            return Ok(Part {
                data: (!content.is_empty()).then(|| Data::Base64(content.into())),
                ..part
            });
        }
        Some(other) => Err(error_at_element(holder, format!("unknown encoding {other:?}"))),
    };
    Ok(Part { data: Some(numbers?).filter(|all| !all.is_empty()).map(Data::Numbers), ..part })
}
