//! The styles that need no file. The folder `styles` has each as one, for users to start from.

use super::{
    Across, Around, Door, Face, Form, Host, Openings, Part, Roofing, Row, Style, Surfaces, Texture,
    Up, Version, Walls, Window,
};
use crate::Lod;

type Maker = fn() -> Style;

pub(super) const BUILT_IN: [(&str, Maker); 3] =
    [("greybox", greybox), ("steampunk", steampunk), ("timber", timber)];

fn row(name: &str, color: &str, courses: u32) -> (String, Row) {
    (name.into(), Row { color: color.into(), courses, texture: None })
}

fn textured(name: &str, color: &str, courses: u32, texture: Texture) -> (String, Row) {
    (name.into(), Row { color: color.into(), courses, texture: Some(texture) })
}

/// Bare walls in flat greys, for blocking out a level. Every measurement is the default.
fn greybox() -> Style {
    let palette = [
        row("wall", "#b9bcc0", 0),
        row("inside", "#dcdee0", 0),
        row("floor", "#8d9298", 3),
        row("base", "#7d8288", 0),
        row("roof", "#666d76", 0),
        row("marker", "#e08a3c", 0),
        row("dark", "#2c3036", 0),
    ];
    let surfaces = Surfaces {
        core: Some("wall".into()),
        lining: Some("inside".into()),
        floor: Some("floor".into()),
        footing: Some("base".into()),
        roof: Some("roof".into()),
        eaves: Some("base".into()),
        shadow: Some("dark".into()),
        ..Surfaces::default()
    };
    let openings = Openings {
        window: Window { width: 1.2, sill: 1.1, height: 1.8, at: vec![0.0] },
        upper_window: Window { width: 1.2, sill: 0.9, height: 1.4, at: vec![0.0] },
        ..Openings::default()
    };
    let parts = vec![
        Part {
            around: Some(Around::Doors),
            up: Up::Top,
            v: [0.0, 0.1],
            ..Part::new("door marker", "marker", [0.0, 0.03])
        },
        Part {
            on: vec![Host::Course],
            v: [-0.1, 0.05],
            ..Part::new("storey line", "base", [0.0, 0.03])
        },
    ];
    Style {
        version: Some(Version),
        palette: palette.into(),
        surfaces,
        openings,
        parts,
        ..Style::default()
    }
}

/// Brick between iron pilasters, with pipes in front and slate on top.
fn steampunk() -> Style {
    let palette = [
        textured("brick", "#9c5038", 20, Texture::Brick),
        textured("plaster", "#cfc2a6", 0, Texture::Plaster),
        textured("timber", "#7a5536", 15, Texture::Boards),
        textured("stone", "#a39c8e", 0, Texture::Masonry),
        row("dark", "#33363a", 0),
        row("iron", "#575d63", 0),
        row("copper", "#d08a4a", 0),
        textured("slate", "#4c6a6c", 16, Texture::Slates),
        row("soot", "#1d1c1e", 0),
    ];
    let surfaces = Surfaces {
        core: Some("brick".into()),
        lining: Some("plaster".into()),
        floor: Some("timber".into()),
        footing: Some("stone".into()),
        roof: Some("slate".into()),
        eaves: Some("dark".into()),
        chimney: Some("brick".into()),
        shadow: Some("soot".into()),
        ..Surfaces::default()
    };
    let openings = Openings {
        door: Door { width: 2.5, height: 3.75 },
        upper_door: Door { width: 2.5, height: 2.5 },
        window: Window { width: 1.2, sill: 1.1, height: 1.8, at: vec![-0.75] },
        windows: Window { width: 1.2, sill: 1.1, height: 1.8, at: vec![-0.75, 0.75] },
        upper_window: Window { width: 1.2, sill: 0.9, height: 1.4, at: vec![-0.75, 0.75] },
        ..Openings::default()
    };
    let parts = vec![
        Part {
            around: Some(Around::Windows),
            up: Up::Bottom,
            v: [-0.12, 0.0],
            until: Lod::Near,
            ..Part::new("sill", "stone", [0.0, 0.08])
        },
        Part {
            around: Some(Around::Openings),
            up: Up::Top,
            v: [0.0, 0.2],
            ..Part::new("lintel", "iron", [0.0, 0.04])
        },
        Part {
            on: vec![Host::Ground],
            up: Up::Bottom,
            v: [0.0, 0.45],
            chamfer: 0.04,
            ..Part::new("plinth", "stone", [0.0, 0.12])
        },
        Part {
            face: Face::Inside,
            up: Up::Bottom,
            v: [0.0, 0.15],
            until: Lod::Near,
            ..Part::new("skirting", "timber", [0.0, 0.02])
        },
        Part {
            on: vec![Host::Ground, Host::Upper, Host::Gable],
            across: Across::Bays,
            u: [-0.12, 0.12],
            shape: Form::IBeam,
            ..Part::new("pilaster", "dark", [0.0, 0.18])
        },
        Part {
            on: vec![Host::Ground],
            up: Up::Bottom,
            v: [3.32, 3.48],
            shape: Form::Pipe,
            ..Part::new("ground pipe", "copper", [0.2, 0.36])
        },
        Part {
            on: vec![Host::Ground],
            across: Across::Bays,
            up: Up::Bottom,
            u: [-0.05, 0.05],
            v: [3.29, 3.51],
            until: Lod::Near,
            ..Part::new("ground bracket", "dark", [0.18, 0.39])
        },
        Part {
            on: vec![Host::Upper],
            up: Up::Bottom,
            v: [2.69, 2.81],
            shape: Form::Pipe,
            ..Part::new("upper pipe", "copper", [0.2, 0.32])
        },
        Part {
            on: vec![Host::Upper],
            across: Across::Bays,
            up: Up::Bottom,
            u: [-0.05, 0.05],
            v: [2.66, 2.84],
            until: Lod::Near,
            ..Part::new("upper bracket", "dark", [0.18, 0.35])
        },
        Part {
            on: vec![Host::Course],
            v: [-0.14, 0.08],
            chamfer: 0.05,
            ..Part::new("string course", "stone", [0.0, 0.21])
        },
        Part {
            on: vec![Host::Footing],
            chamfer: 0.02,
            ..Part::new("footing", "stone", [0.0, 0.2])
        },
        Part {
            on: vec![Host::Parapet],
            up: Up::Top,
            v: [-0.12, 0.0],
            ..Part::new("coping", "stone", [-0.35, 0.08])
        },
    ];
    let walls = Walls {
        thickness: 0.3,
        lining: 0.02,
        ground_height: 4.0,
        upper_height: 3.0,
        slab: 0.15,
        bays: 2,
        ..Walls::default()
    };
    let roof = Roofing { pitch: 32.0, overhang: 0.45, ..Roofing::default() };
    Style {
        version: Some(Version),
        palette: palette.into(),
        surfaces,
        openings,
        parts,
        walls,
        roof,
        ..Style::default()
    }
}

/// A dark frame over limewash, on a stone base, under steep clay tiles.
fn timber() -> Style {
    let palette = [
        textured("limewash", "#efe3c8", 0, Texture::Plaster),
        textured("plaster", "#e6dcc6", 0, Texture::Plaster),
        textured("oak", "#54392a", 0, Texture::Timber),
        textured("boards", "#a27a4e", 15, Texture::Boards),
        textured("stone", "#9a958a", 12, Texture::Masonry),
        textured("tiles", "#b4573a", 14, Texture::Tiles),
        textured("shutters", "#4f7058", 0, Texture::Boards),
        row("glass", "#3a4f62", 0),
    ];
    let surfaces = Surfaces {
        core: Some("limewash".into()),
        lining: Some("plaster".into()),
        floor: Some("boards".into()),
        footing: Some("stone".into()),
        roof: Some("tiles".into()),
        eaves: Some("oak".into()),
        chimney: Some("stone".into()),
        shadow: Some("glass".into()),
        door: Some("shutters".into()),
        frame: Some("plaster".into()),
    };
    let openings = Openings {
        door: Door { width: 2.4, height: 2.6 },
        upper_door: Door { width: 2.4, height: 2.4 },
        window: Window { width: 1.2, sill: 1.2, height: 1.3, at: vec![0.0] },
        windows: Window { width: 0.9, sill: 1.2, height: 1.3, at: vec![-0.6, 0.6] },
        upper_window: Window { width: 1.2, sill: 1.0, height: 1.3, at: vec![0.0] },
        ..Openings::default()
    };
    let parts = vec![
        Part { around: Some(Around::Windows), ..Part::new("pane", "glass", [-0.12, -0.1]) },
        Part {
            on: vec![Host::Ground, Host::Upper, Host::Gable],
            across: Across::Bays,
            u: [-0.11, 0.11],
            ..Part::new("post", "oak", [0.0, 0.05])
        },
        Part { up: Up::Top, v: [-0.24, 0.0], ..Part::new("plate", "oak", [0.0, 0.05]) },
        Part {
            on: vec![Host::Upper],
            up: Up::Bottom,
            v: [0.86, 1.0],
            ..Part::new("rail", "oak", [0.0, 0.05])
        },
        Part {
            on: vec![Host::Upper],
            across: Across::Centre,
            up: Up::Bottom,
            u: [-1.39, -0.5],
            v: [0.0, 0.86],
            shape: Form::Falling,
            ..Part::new("left brace", "oak", [0.0, 0.04])
        },
        Part {
            on: vec![Host::Upper],
            across: Across::Centre,
            up: Up::Bottom,
            u: [0.5, 1.39],
            v: [0.0, 0.86],
            shape: Form::Rising,
            ..Part::new("right brace", "oak", [0.0, 0.04])
        },
        Part {
            on: vec![Host::Gable],
            up: Up::Bottom,
            v: [1.3, 1.46],
            ..Part::new("collar", "oak", [0.0, 0.05])
        },
        Part {
            around: Some(Around::Openings),
            across: Across::Sides,
            u: [0.0, 0.1],
            until: Lod::Near,
            ..Part::new("jamb", "oak", [0.0, 0.05])
        },
        Part {
            around: Some(Around::Openings),
            up: Up::Top,
            u: [-0.1, 0.1],
            v: [0.0, 0.14],
            ..Part::new("lintel", "oak", [0.0, 0.05])
        },
        Part {
            on: vec![Host::Ground],
            around: Some(Around::Windows),
            up: Up::Bottom,
            u: [-0.1, 0.1],
            v: [-0.1, 0.0],
            ..Part::new("sill", "oak", [0.0, 0.1])
        },
        Part {
            on: vec![Host::Upper],
            around: Some(Around::Windows),
            across: Across::Sides,
            u: [0.1, 0.56],
            v: [0.04, 0.0],
            ..Part::new("shutter", "shutters", [0.0, 0.07])
        },
        Part {
            on: vec![Host::Ground],
            up: Up::Bottom,
            v: [0.0, 0.75],
            chamfer: 0.04,
            ..Part::new("base", "stone", [0.0, 0.08])
        },
        Part {
            face: Face::Inside,
            up: Up::Bottom,
            v: [0.0, 0.15],
            until: Lod::Near,
            ..Part::new("skirting", "oak", [0.0, 0.02])
        },
        Part {
            on: vec![Host::Course],
            v: [-0.14, 0.12],
            chamfer: 0.04,
            ..Part::new("bressummer", "oak", [0.0, 0.13])
        },
        Part { on: vec![Host::Footing], ..Part::new("footing", "stone", [0.0, 0.12]) },
        Part {
            on: vec![Host::Parapet],
            up: Up::Top,
            v: [-0.12, 0.0],
            ..Part::new("coping", "oak", [-0.35, 0.05])
        },
    ];
    let walls = Walls { ground_height: 3.4, upper_height: 3.0, bays: 1, ..Walls::default() };
    let roof = Roofing { pitch: 42.0, overhang: 0.55, ..Roofing::default() };
    Style {
        version: Some(Version),
        palette: palette.into(),
        surfaces,
        openings,
        parts,
        walls,
        roof,
        ..Style::default()
    }
}
