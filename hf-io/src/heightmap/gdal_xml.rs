//! The XML in which GDAL keeps what a format has no field for.

use roxmltree::Node;

use super::geo::{Transform, prj};
use super::metadata::{Metadata, number};
use crate::Error;
use crate::text::{error_at_element, excerpt, xml};

/// Reads an `.aux.xml` file.
pub(super) fn sidecar(text: &str) -> Result<Metadata, Error> {
    let document = xml(text)?;
    let root = document.root_element();
    let is_first_band =
        |node: &Node| node.has_tag_name("PAMRasterBand") && node.attribute("band") == Some("1");
    let band = root.children().find(is_first_band);
    let of_band = |name| band.and_then(|band| child(band, name));
    // ArcGIS has a place of its own for the system.
    let arcgis = || root.descendants().find(|node| node.has_tag_name("SpatialReference"));
    let system = child(root, "SRS").or_else(|| child(arcgis()?, "WKT")).map(|node| {
        let relocated = |error: Error| error_at_element(node, error.without_position().to_string());
        prj::system(content(node)).map_err(relocated)
    });
    Ok(Metadata {
        nodata: of_band("NoDataValue").map(figure).transpose()?.map(|value| value as f32),
        scale: of_band("Scale").map(figure).transpose()?,
        offset: of_band("Offset").map(figure).transpose()?,
        unit: of_band("UnitType").map(|node| content(node).to_owned()),
        transform: child(root, "GeoTransform").map(transform).transpose()?,
        system: system.transpose()?.flatten(),
    })
}

/// Reads a TIFF's tag `GDAL_METADATA`. The list has a value for each band: a pixel with all of them
/// has no data.
#[cfg(feature = "tiff")]
pub(super) fn tiff_tag(text: &str) -> Result<(Metadata, Vec<f32>), Error> {
    let document = xml(text)?;
    let items = || document.root_element().children().filter(|node| node.has_tag_name("Item"));
    let of_band = |role: &str| {
        items().find(|item| {
            item.attribute("sample") == Some("0")
                && item.attribute("role").is_some_and(|own| own.eq_ignore_ascii_case(role))
        })
    };
    let metadata = Metadata {
        scale: of_band("scale").map(figure).transpose()?,
        offset: of_band("offset").map(figure).transpose()?,
        unit: of_band("unittype").map(|node| content(node).to_owned()),
        ..Metadata::default()
    };
    let colour = items().find(|item| item.attribute("name") == Some("NODATA_VALUES"));
    let colour = colour.map_or("", content).split_whitespace().filter_map(number);
    Ok((metadata, colour.map(|value| value as f32).collect()))
}

fn child<'a, 'text>(node: Node<'a, 'text>, name: &str) -> Option<Node<'a, 'text>> {
    node.children().find(|child| child.has_tag_name(name) && !content(*child).is_empty())
}

fn content<'a>(node: Node<'a, '_>) -> &'a str {
    node.text().unwrap_or_default().trim()
}

fn figure(node: Node) -> Result<f64, Error> {
    let text = content(node);
    number(text)
        .ok_or_else(|| error_at_element(node, format!("expected a number, got {}", excerpt(text))))
}

fn transform(node: Node) -> Result<Transform, Error> {
    let figures: Option<Vec<_>> =
        content(node).split(',').map(|word| number(word.trim())).collect();
    match figures.as_deref() {
        Some(&[x, xx, xy, y, yx, yy]) => {
            Ok(Transform { corner: [x, y], column_step: [xx, yx], row_step: [xy, yy] })
        }
        _ => Err(error_at_element(node, "expected six numbers with commas between them")),
    }
}
