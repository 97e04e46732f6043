//! Tiled's `.tsx`, in the form that it has had since version 1.5.

use hf_forge::{SetKind, Texture};

/// Describes a texture's atlas, which lies at the path `image` from the tile set.
///
/// A set gets a Wang set of two colours, and an animation gets its frames.
///
/// ```
/// let road = hf_io::forge::RecipeFile::parse("{mode: road, size: 16}".into(), "")?;
/// let xml = hf_io::forge::tile_set(&road.render(&mut hf_forge::NoFiles)?, "Road", "road.png");
/// assert!(xml.contains(r#"<wangtile tileid="5" wangid="2,0,1,0,2,0,1,0"/>"#));
/// # Ok::<(), hf_io::Error>(())
/// ```
pub fn tile_set(texture: &Texture, name: &str, image: &str) -> String {
    let (size, [columns, rows], count) =
        (texture.tile_size(), texture.grid(), texture.tiles().len());
    let (name, image, width, height) = (escape(name), escape(image), columns * size, rows * size);
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        format!(
            r#"<tileset version="1.10" name="{name}" tilewidth="{size}" tileheight="{size}" tilecount="{count}" columns="{columns}">"#
        ),
        format!(r#" <image source="{image}" width="{width}" height="{height}"/>"#),
    ];
    if let Some(duration) = texture.fps().map(|fps| (1000.0 / fps).round()) {
        for first in (0..count).step_by(columns) {
            let frame = |id| format!(r#"   <frame tileid="{id}" duration="{duration}"/>"#);
            lines.extend([format!(r#" <tile id="{first}">"#), "  <animation>".into()]);
            lines.extend((first..first + columns).map(frame));
            lines.extend(["  </animation>".into(), " </tile>".into()]);
        }
    }
    if let Some((kind, terrains)) = texture.set_kind().zip(texture.terrain_names()) {
        wang_set(texture, kind, &name, terrains, &mut lines);
    }
    lines.push("</tileset>\n".into());
    lines.join("\n")
}

fn wang_set(
    texture: &Texture,
    kind: SetKind,
    name: &str,
    terrains: [&str; 2],
    lines: &mut Vec<String>,
) {
    let (kind_name, counts) = match kind {
        SetKind::Edge => ("edge", [true, false]),
        SetKind::Corner => ("corner", [false, true]),
        _ => ("mixed", [true, true]),
    };
    if kind == SetKind::Mixed {
        // A lone patch has the Wang data of bare ground, so the terrain brush must not pick it.
        let lone = (1..texture.tiles().len()).step_by(48);
        lines.extend(lone.map(|id| format!(r#" <tile id="{id}" probability="0"/>"#)));
    }
    lines.extend([
        " <wangsets>".into(),
        format!(r#"  <wangset name="{name}" type="{kind_name}" tile="-1">"#),
    ]);
    // The colours are those of the editor's overlay, so they only have to be told apart.
    for (terrain, color) in terrains.into_iter().zip(["#3a8fd9", "#e8962e"]) {
        lines.push(format!(
            r#"   <wangcolor name="{terrain}" color="{color}" tile="-1" probability="1"/>"#
        ));
    }
    for (id, wang) in texture.tiles().iter().filter_map(|tile| tile.wang()).enumerate() {
        let color = |i: usize| if counts[i % 2] { ["1", "2"][usize::from(wang[i])] } else { "0" };
        let colors = std::array::from_fn::<_, 8, _>(color).join(",");
        lines.push(format!(r#"   <wangtile tileid="{id}" wangid="{colors}"/>"#));
    }
    lines.extend(["  </wangset>".into(), " </wangsets>".into()]);
}

/// For an attribute's value. XML cannot hold most control characters in any form.
fn escape(text: &str) -> String {
    let escaped = |character: char| match character {
        '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(character)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        plain => plain.to_string(),
    };
    text.chars().map(escaped).collect()
}
