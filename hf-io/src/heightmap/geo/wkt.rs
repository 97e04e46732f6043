//! Coordinate systems in well-known text: OGC's versions 1 and 2, and ESRI's dialect.
//!
//! Libraries that read this text go on to project with it, and so refuse a projection that they lack.
//! We need a few figures from any system, so we take them from the text's tree.

use super::{Axes, Cylinder, CylinderKind, Ellipsoid, System};
use crate::Error;
use crate::text::{error_at_word, excerpt};

/// No real system nests a quarter as deep.
const MAX_DEPTH: usize = 32;

const GEOGRAPHIC: &[&str] = &["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
const PLANAR: &[&str] =
    &["PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
const VERTICAL: &[&str] = &["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const UNIT: &[&str] = &["UNIT", "LENGTHUNIT", "ANGLEUNIT"];

/// `KEYWORD[value, ..., CHILD[...], ...]`
#[derive(Default)]
struct Node<'a> {
    keyword: &'a str,
    values: Vec<&'a str>,
    children: Vec<Node<'a>>,
}

/// Reads a system that has horizontal axes.
pub(crate) fn system(text: &str) -> Result<System, Error> {
    let root = parse(text)?;
    let no_figure = |node: &Node, what: &str| {
        error_at_word(text, node.keyword, format!("this {} has no {what}", node.keyword))
    };
    let Some(node) = root.find(&[PLANAR, GEOGRAPHIC].concat()) else {
        return Err(
            Error::new("expected a geographic or a projected coordinate system").at_position(1, 1)
        );
    };
    let unit = node.unit().ok_or_else(|| no_figure(node, "unit"))?;
    let (axes, parameters) = if node.is(GEOGRAPHIC) {
        let ellipsoid = node.ellipsoid().ok_or_else(|| no_figure(node, "ellipsoid"))?;
        (Axes::Angles { radians: unit, ellipsoid }, Vec::new())
    } else {
        let figures = node.parameters().filter_map(|parameter| parameter.number(1));
        (Axes::Lengths { metres: unit, cylinder: cylinder(node, unit) }, figures.collect())
    };
    Ok(System { axes, vertical_unit: vertical_unit_in(&root), parameters })
}

/// The metres of a unit of height in a vertical system, or in one with three axes.
#[cfg(feature = "tiff")]
pub(crate) fn vertical_unit(text: &str) -> Option<f64> {
    vertical_unit_in(&parse(text).ok()?)
}

fn vertical_unit_in(root: &Node) -> Option<f64> {
    let points =
        |axis: &Node, way: &str| axis.values.get(1).is_some_and(|to| to.eq_ignore_ascii_case(way));
    let Some(node) = root.find(VERTICAL) else {
        let node = root.find(&[PLANAR, GEOGRAPHIC].concat())?;
        return node.all(&["AXIS"]).find(|axis| points(axis, "up"))?.unit();
    };
    let is_depth = node.all(&["AXIS"]).any(|axis| points(axis, "down"))
        || node.parameter(&["direction"]).and_then(|direction| direction.number(1)) == Some(-1.0);
    node.unit().map(|metres| if is_depth { -metres } else { metres })
}

/// `None` unless the projection is a cylinder round the equator.
fn cylinder(node: &Node, metres: f64) -> Option<Cylinder> {
    let method = node.find(&["PROJECTION", "METHOD"])?.name();
    let is = |starts: &[&str]| starts.iter().any(|start| method.starts_with(start));
    // Old texts call Web Mercator a plain Mercator, and put it right in an extension.
    let is_web = is(&["mercatorauxiliarysphere", "popularvisualisationpseudomercator"])
        || node
            .all(&["EXTENSION"])
            .flat_map(|more| &more.values)
            .any(|text| text.contains("+b=6378137"));
    let kind = if is_web || is(&["mercator"]) {
        CylinderKind::Mercator
    } else if is(&["equirectangular", "equidistantcylindrical", "platecarree"]) {
        CylinderKind::Equidistant
    } else if is(&["cylindricalequalarea", "lambertcylindricalequalarea", "behrmann"]) {
        CylinderKind::EqualArea
    } else {
        return None;
    };
    let mut ellipsoid = node.ellipsoid()?;
    if is_web || method.contains("spherical") {
        ellipsoid.flattening = 0.0;
    }
    // Version 2 gives each parameter a unit. Version 1 has the system's own.
    let radians = node.child(GEOGRAPHIC).and_then(Node::unit).unwrap_or(1f64.to_radians());
    let figure = |names: &[&str], default_unit: f64| {
        let parameter = node.parameter(names)?;
        Some(parameter.number(1)? * parameter.unit().unwrap_or(default_unit))
    };
    let usual_parallel = if is(&["behrmann"]) { 30f64.to_radians() } else { 0.0 };
    Some(Cylinder {
        kind,
        ellipsoid,
        standard_parallel: figure(&["standardparallel1", "latitudeof1ststandardparallel"], radians)
            .unwrap_or(usual_parallel),
        scale_factor: figure(&["scalefactor", "scalefactoratnaturalorigin"], 1.0).unwrap_or(1.0),
        false_northing: figure(&["falsenorthing"], metres).unwrap_or(0.0),
        origin_latitude: figure(&["latitudeoforigin", "latitudeofnaturalorigin"], radians)
            .unwrap_or(0.0),
    })
}

impl Node<'_> {
    fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(self.keyword))
    }

    fn all(&self, keywords: &[&str]) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.is(keywords))
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The first at any depth, but for the system that a datum's shift leads to.
    fn find(&self, keywords: &[&str]) -> Option<&Self> {
        let mut children = self.children.iter().filter(|child| !child.is(&["TARGETCRS"]));
        children
            .find_map(|child| if child.is(keywords) { Some(child) } else { child.find(keywords) })
    }

    /// Its letters and digits in lower case, which is what the dialects agree on.
    fn name(&self) -> String {
        let letters = self.values.first().into_iter().flat_map(|name| name.chars());
        letters.filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok()
    }

    /// In metres or radians. Version 2 may give it on each axis.
    fn unit(&self) -> Option<f64> {
        let unit = self.child(UNIT).or_else(|| self.child(&["AXIS"])?.child(UNIT))?;
        unit.number(1).filter(|&size| size > 0.0)
    }

    fn ellipsoid(&self) -> Option<Ellipsoid> {
        let node = self.find(&["SPHEROID", "ELLIPSOID"])?;
        Some(Ellipsoid::new(node.number(1)? * node.unit().unwrap_or(1.0), node.number(2)?))
    }

    fn parameters(&self) -> impl Iterator<Item = &Self> {
        self.child(&["CONVERSION"]).unwrap_or(self).all(&["PARAMETER"])
    }

    fn parameter(&self, names: &[&str]) -> Option<&Self> {
        self.parameters().find(|parameter| names.contains(&&*parameter.name()))
    }
}

/// Gives a node that holds all at the top of the text, since ESRI puts a vertical system after the other.
fn parse(text: &str) -> Result<Node<'_>, Error> {
    let is_separator = |c: char| c == ',' || c.is_whitespace() || c.is_control();
    let (mut node, mut parents, mut rest) = (Node::default(), Vec::new(), text);
    loop {
        rest = rest.trim_start_matches(is_separator);
        let fault =
            |message: &str| error_at_word(text, rest, format!("{message}, got {}", excerpt(rest)));
        if rest.is_empty() {
            let cut = || {
                error_at_word(text, node.keyword, "this is cut short: its bracket is never closed")
            };
            return if parents.is_empty() { Ok(node) } else { Err(cut()) };
        } else if let Some(after) = rest.strip_prefix([']', ')']) {
            let parent = parents.pop().ok_or_else(|| fault("expected the end of the text"))?;
            let child = std::mem::replace(&mut node, parent);
            node.children.push(child);
            rest = after;
        } else if let Some(quoted) = rest.strip_prefix('"') {
            let (value, after) =
                quoted.split_once('"').ok_or_else(|| fault("expected a closing quote"))?;
            // Two quotes in a row stand for one, so what follows them is still the same name.
            if !text[..text.len() - rest.len()].ends_with('"') {
                node.values.push(value);
            }
            rest = after;
        } else {
            let end = rest.find(|c| is_separator(c) || "[]()\"".contains(c)).unwrap_or(rest.len());
            let (word, after) = rest.split_at(end);
            match after.trim_start().strip_prefix(['[', '(']) {
                Some(_) if parents.len() >= MAX_DEPTH => {
                    return Err(fault(&format!("expected no more nesting than {MAX_DEPTH}")));
                }
                Some(inside) => {
                    parents.push(std::mem::replace(
                        &mut node,
                        Node { keyword: word, ..Node::default() },
                    ));
                    rest = inside;
                }
                None => {
                    node.values.push(word);
                    rest = after;
                }
            }
        }
    }
}
