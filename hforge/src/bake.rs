use std::io::Write;
use std::path::{Path, PathBuf};

use hf_io::Error;
use hf_io::heightmap::{Encoding, Heights};
use hf_io::level::{
    BuildingOutput, buildings_glb, collision_glb, level_glb_with, material_maps, shapes_json,
};
use hf_level::{Node, Scene};
use hf_synth::Lod;

use serde_json::{Value, json};

use crate::input::Input;
use crate::{preview, progress, report, watch};

type Files = Vec<(String, Vec<u8>)>;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    input: Input,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many threads to use. The output is the same [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The width of preview.png, in pixels
    #[arg(long, value_name = "PIXELS", default_value_t = 1600, value_parser = clap::value_parser!(u16).range(64..=4096))]
    preview_width: u16,
    /// Write buildings as instances of their pieces, and not as one merged mesh each
    #[arg(long)]
    pieces: bool,
    /// Give buildings their data channels: COLOR_0, and the pivots in TEXCOORD_4 and 5
    #[arg(long)]
    channels: bool,
    /// Bake again whenever a file that the level uses is saved, until interrupted
    #[arg(long)]
    watch: bool,
}

pub fn run(options: &Options) -> Result<String, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0).into());
    pool.build_global().map_err(Error::new)?;
    let mut written = Vec::new();
    if !options.watch {
        return bake(options, &mut Vec::new(), &mut written);
    }
    options.input.kind()?;
    watch::repeat(|| {
        let mut inputs = Vec::new();
        match bake(options, &mut inputs, &mut written) {
            // Nobody may be reading.
            Ok(summary) => _ = writeln!(std::io::stdout(), "{summary}. Waiting for a save."),
            Err(error) => eprintln!("error: {error}\nThe output is as it was. Waiting for a save."),
        }
        inputs
    })
}

/// `written` names the outputs of the last bake, and then those of this one.
fn bake(
    options: &Options,
    inputs: &mut Vec<PathBuf>,
    written: &mut Vec<String>,
) -> Result<String, Error> {
    let mut opened = options.input.open(inputs)?;

    let nodes = opened.scene.nodes_watched(progress::bar("Meshing")).unwrap_or_default();
    let mut report = report::of_scene(&opened.scene, &nodes);
    let mut files = encode(&opened.scene, &nodes, options, &mut report)
        .map_err(|error| error.in_file(&options.input.path))?;

    report["warnings"] = opened.warnings.len().into();
    report["files"] = files.iter().map(|(name, _)| name.as_str()).chain(["report.json"]).collect();
    files.push(("report.json".into(), format!("{report:#}\n").into_bytes()));
    protect_inputs(&options.output, &files, inputs)?;
    let names: Vec<_> = files.iter().map(|(name, _)| name.clone()).collect();
    if options.watch {
        // An engine imports again whatever has a new date.
        files.retain(|(name, bytes)| {
            !std::fs::read(options.output.join(name)).is_ok_and(|old| old == *bytes)
        });
    }
    hf_io::save::all(&options.output, &files)?;
    for name in std::mem::replace(written, names).iter().filter(|name| !written.contains(name)) {
        // It may be gone already.
        _ = std::fs::remove_file(options.output.join(name));
    }
    Ok(format!(
        "Wrote {} file{} to {}: {} triangles in {} nodes, {} colliders and {} instances",
        files.len(),
        if files.len() == 1 { "" } else { "s" },
        options.output.display(),
        report["triangles"],
        report["nodes"],
        report["colliders"],
        opened.scene.scatter.iter().map(|scatter| scatter.instances.len()).sum::<usize>(),
    ))
}

fn encode(
    scene: &Scene,
    nodes: &[Node],
    options: &Options,
    report: &mut Value,
) -> Result<Files, Error> {
    let preview_width = options.preview_width.into();
    let buildings =
        BuildingOutput::default().with_pieces(options.pieces).with_channels(options.channels);
    let mut levels_of_detail = Files::new();
    for lod in [Lod::Middle, Lod::Far].into_iter().filter(|_| !scene.buildings.is_empty()) {
        let name = format!("buildings.lod{}.glb", lod as u8);
        levels_of_detail.push((name, buildings_glb(scene, lod, buildings)?));
    }
    let ((level, collision), (picture, maps)) = rayon::join(
        || rayon::join(|| level_glb_with(scene, nodes, buildings), || collision_glb(nodes)),
        || rayon::join(|| preview::png(scene, nodes, preview_width), || maps(scene, nodes, report)),
    );
    let main = [("level.glb", level?), ("collision.glb", collision?), ("preview.png", picture?)];
    Ok(main
        .into_iter()
        .map(|(name, bytes)| (name.to_owned(), bytes))
        .chain(levels_of_detail)
        .chain(maps?)
        .collect())
}

/// The terrain's maps, and the blend image of each heightmap floor that has any blend.
fn maps(scene: &Scene, nodes: &[Node], report: &mut Value) -> Result<Files, Error> {
    let mut files = Files::new();
    if let Some(terrain) = &scene.terrain {
        let heights = Heights::of(&terrain.heights)?;
        report["terrain"]["range"] = json!(heights.range().map(report::typed));
        for (name, encoding) in [("height.exr", Encoding::Exr32), ("height.png", Encoding::Png16)] {
            files.push((name.into(), heights.encode(encoding)?));
        }
        for (index, (map, four)) in
            material_maps(terrain)?.into_iter().zip(terrain.materials.chunks(4)).enumerate()
        {
            let name = format!("materials_{index}.png");
            report["terrain"]["material_maps"][&name] =
                four.iter().map(|material| material.name.as_str()).collect();
            files.push((name, map));
        }
        files.extend(shapes_json(terrain)?.map(|lines| ("shapes.json".into(), lines)));
        if let Some(runoff) = &terrain.runoff {
            let ([width, height], [column, row]) = (runoff.samples.size(), runoff.samples.min());
            report["terrain"]["runoff"] =
                json!({"column": column, "row": row, "width": width, "height": height});
            files.push(("flow.exr".into(), hf_io::exr::encode(width, &runoff.flow)?));
            files.push(("deposit.exr".into(), hf_io::exr::encode(width, &runoff.deposit)?));
        }
    }
    let blended =
        nodes.iter().filter(|node| node.part.blend.iter().any(|&pixel| pixel != [0, 0, 0, 255]));
    for (index, node) in blended.enumerate() {
        // Layer names are the user's text, and stay out of file names.
        let name = format!("blend_{index}.png");
        report["blend_images"][&node.name] = name.as_str().into();
        files.push((
            name,
            hf_io::png::encode_rgba(node.part.blend.len().isqrt(), &node.part.blend)?,
        ));
    }
    Ok(files)
}

pub fn protect_inputs(folder: &Path, outputs: &Files, inputs: &[PathBuf]) -> Result<(), Error> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let is_input = |path: &PathBuf| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
    match outputs.iter().map(|(name, _)| folder.join(name)).find(is_input) {
        Some(path) => Err(Error::new(
            "the command reads this file, and would overwrite it; choose another folder",
        )
        .in_file(path)),
        None => Ok(()),
    }
}
