//! The files of one scene: a whole level, or a region of one.

use hf_io::Error;
use hf_io::heightmap::{Engine, Format, Heights};
use hf_io::level::{
    EngineTerrain, Export, TerrainMaterial, hole_margin, material_maps, shapes_json,
};
use hf_io::save::Output;
use hf_level::{Node, Progress, Scene, Terrain};
use hf_synth::Lod;
use serde_json::{Value, json};

use crate::bake::Run;
use crate::key::Key;
use crate::observer::cancelled;
use crate::options::{Form, Kind};
use crate::preview::{self, Stage};
use crate::{engines, report, threads};

pub struct Baked {
    pub files: Vec<Output>,
    pub report: Value,
    pub warnings: Vec<String>,
}

/// The nodes, if any file that is wanted needs them.
pub fn mesh(scene: &mut Scene, form: &Form, progress: impl Progress) -> Result<Vec<Node>, Error> {
    let needs_nodes = [Kind::Level, Kind::Collision, Kind::Obj, Kind::Preview, Kind::Report];
    if !needs_nodes.into_iter().any(|kind| form.wants(kind)) && form.select.is_empty() {
        return Ok(Vec::new());
    }
    scene.set_max_error(form.max_error(scene)).map_err(Error::new)?;
    let mut nodes = scene.nodes_watched(progress).ok_or_else(cancelled)?;
    scene.stand_instances_on(&nodes);
    if let Some((engine, terrain)) = form.engine().zip(scene.terrain.as_ref()) {
        nodes.extend(scene.rim_nodes(hole_margin(engine, terrain)));
    }
    Ok(nodes)
}

/// What a scene is part of.
#[derive(Clone, Copy)]
pub struct Context {
    /// The least and the greatest height of the whole level, for a region.
    pub range: Option<[f32; 2]>,
    /// The quads along its side, for a region.
    pub region_size: Option<u32>,
    /// Unless the options give another.
    pub preview_width: u32,
    /// How many there have been.
    pub warnings: usize,
}

pub fn encode(
    run: &Run,
    scene: &Scene,
    nodes: &[Node],
    context @ Context { preview_width, warnings, .. }: Context,
) -> Result<Baked, Error> {
    let form = &run.options.form;
    let shown: Vec<_> = nodes.iter().filter(|node| form.shows(&node.group, &node.name)).collect();
    let report = report::of_scene(scene, &shown, |group, id| form.selects(group, id));
    let mut baked = Baked { files: Vec::new(), report, warnings: Vec::new() };
    if form.draws_navmesh && scene.navigation.is_empty() && context.region_size.is_none() {
        baked
            .warnings
            .push("the preview has no navigation mesh to draw; add `navigation: {}`".to_owned());
    }
    let draw = || {
        form.wants(Kind::Preview).then(|| {
            let width = form.preview_width.unwrap_or(preview_width);
            let mut stage = Stage::new(scene, nodes, width);
            scene
                .navigation
                .first()
                .filter(|_| form.draws_navmesh)
                .inspect(|own| stage.add_navmesh(own));
            run.cached(
                || stage.keyed(Key::new("preview").with(width)),
                || preview::png(&stage, width as usize, &scene.memo),
                |_| true,
            )
        })
    };
    // On one thread, what needs much memory and leaves little comes first.
    let ((picture, maps), meshes) = threads::join(
        || threads::join(draw, || baked.add_maps(run, scene, nodes, context)),
        || meshes(scene, nodes, form),
    );
    maps?;
    let picture = picture.transpose()?.map(|png| ("preview.png".to_owned(), png));
    baked.files.splice(..0, meshes?.into_iter().chain(Kind::Preview.of(picture)));
    if form.wants(Kind::Report) {
        baked.report["warnings"] = (warnings + baked.warnings.len()).into();
        baked.report["files"] =
            baked.files.iter().map(|file| file.name.as_str()).chain(["report.json"]).collect();
        let text = format!("{:#}\n", baked.report);
        baked.add(Kind::Report, "report.json", text.into_bytes());
    }
    Ok(baked)
}

fn meshes(scene: &Scene, nodes: &[Node], form: &Form) -> Result<Vec<Output>, Error> {
    let (shows, selects) = (
        |group: &str, name: &str| form.shows(group, name),
        |group: &str, name: &str| form.selects(group, name),
    );
    // Instances that an engine gets as a table still need their colliders.
    let collides = |group: &str, name: &str| {
        shows(group, name) || (group == "scatter" && selects(group, name))
    };
    let is_crowded = form.is_crowded(scene);
    let export = Export::new(scene, nodes).with_selection(&shows).with_lods(!form.omits_lods);
    let export = export.with_instancing(form.instancing.unwrap_or(is_crowded));
    // A reader that can take the lists can take this too, so it shuts no more of them out.
    let export = export.with_quantization(is_crowded && form.target.is_none());
    let export = export.with_pieces(form.pieces).with_channels(form.channels);
    let export = export.with_scale(form.scale.unwrap_or(1.0)).map_err(Error::new)?;
    let level = || if form.is_for_godot() { export.godot_glb() } else { export.level_glb() };
    let (level, collision) = threads::join(
        || form.wants(Kind::Level).then(level).transpose(),
        || {
            form.wants(Kind::Collision)
                .then(|| {
                    export
                        .clone()
                        .with_selection(&collides)
                        .with_instancing(is_crowded)
                        .collision_glb()
                })
                .transpose()
        },
    );
    let mut files = Kind::Level.of(level?.map(|glb| ("level.glb".into(), glb)));
    if form.wants(Kind::Level) && form.is_for_godot() {
        files.extend(Kind::Level.of(export.godot_scatter()?));
    }
    files.extend(Kind::Collision.of(collision?.map(|glb| ("collision.glb".into(), glb))));
    for navigation in scene.navigation.iter().filter(|_| form.wants(Kind::Navmesh)) {
        let stem = format!(
            "navmesh{}{}",
            if navigation.agent.is_empty() { "" } else { "_" },
            navigation.agent
        );
        files.extend(Kind::Navmesh.of([match form.is_for_godot() {
            true => (stem + ".tscn", export.navmesh_for_godot(navigation).into_bytes()),
            false => (stem + ".glb", export.navmesh_glb(navigation)?),
        }]));
    }
    for lod in [Lod::Middle, Lod::Far]
        .into_iter()
        .filter(|_| form.wants(Kind::Lods) && !scene.buildings.is_empty())
    {
        let name = format!("buildings.lod{}.glb", lod as u8);
        files.extend(Kind::Lods.of([(name, export.buildings_glb(lod)?)]));
    }
    if form.wants(Kind::Obj) {
        files.extend(Kind::Obj.of(export.obj("level")?));
    }
    if form.wants(Kind::Instances) {
        files.extend(Kind::Instances.of(export.with_selection(&selects).unreal_instances()?));
    }
    Ok(files)
}

impl Baked {
    fn add(&mut self, kind: Kind, name: &str, bytes: Vec<u8>) {
        self.files.extend(kind.of([(name.to_owned(), bytes)]));
    }

    fn add_maps(
        &mut self,
        run: &Run,
        scene: &Scene,
        nodes: &[Node],
        context: Context,
    ) -> Result<(), Error> {
        let form = &run.options.form;
        if let Some(terrain) = &scene.terrain {
            self.add_terrain(run, terrain, context)?;
            if form.wants(Kind::Shapes) {
                self.add_shapes(terrain)?;
            }
            if form.wants(Kind::Shading) {
                self.add_shading(terrain, form)?;
            }
        }
        let is_blended =
            |node: &&Node| node.part.blend.iter().any(|&pixel| pixel != [0, 0, 0, 255]);
        for (index, node) in
            nodes.iter().filter(is_blended).filter(|_| form.wants(Kind::Materials)).enumerate()
        {
            // Layer names are the user's text, and stay out of file names.
            let (name, pixels) = (format!("blend_{index}.png"), &node.part.blend);
            self.report["blend_images"][&node.name] = name.as_str().into();
            self.add(
                Kind::Materials,
                &name,
                hf_io::png::encode_rgba(pixels.len().isqrt(), pixels)?,
            );
        }
        Ok(())
    }

    fn add_terrain(&mut self, run: &Run, terrain: &Terrain, context: Context) -> Result<(), Error> {
        let form = &run.options.form;
        let heights =
            Heights::of_part_with(&terrain.heights, terrain.samples(), run.access.limits())?;
        let extremes = heights.range();
        let range = form.height_range.or(terrain.range).or(context.range).unwrap_or(extremes);
        let heights = heights.with_range(range);
        self.report["terrain"]["extremes"] = json!(extremes.map(report::typed));
        if form.needs_range() {
            heights.check_range()?;
        }
        let fit = |engine| {
            EngineTerrain::new(engine, terrain, range, context.region_size, run.access.limits())
        };
        let fitted = form.engine().map(fit).transpose()?;
        if let Some((engine, fitted)) = form.engine().zip(fitted.as_ref()) {
            self.warnings.extend(engines::warnings(engine, heights.size(), fitted.heights()));
            self.report["terrain"]["import"] = engines::settings(fitted.settings());
        }
        if form.wants(Kind::Height) {
            self.add_heights(run, fitted.as_ref().map_or(&heights, EngineTerrain::heights))?;
        }
        if form.wants(Kind::Materials) {
            self.add_materials(terrain, form, fitted.as_ref())?;
        }
        Ok(())
    }

    fn add_heights(&mut self, run: &Run, heights: &Heights) -> Result<(), Error> {
        let form = &run.options.form;
        if form.needs_range() {
            self.report["terrain"]["range"] = json!(heights.range().map(report::typed));
        }
        let (png, exr) = (("height.png", Format::Png16), ("height.exr", Format::Exr32));
        let wanted: &[_] = match form.engine() {
            None => &[exr, png],
            Some(Engine::Unity) => &[("height.raw", Format::Raw16)],
            Some(Engine::Terrain3d) => &[exr],
            Some(_) => &[png],
        };
        for &(name, encoding) in wanted {
            let key = || {
                Key::new(name)
                    .with(heights.size())
                    .with_numbers(&heights.range())
                    .with_numbers(heights.values())
            };
            // An EXR that is not compressed is made as quickly as it is read back.
            let is_compressed = |file: &[u8]| file.len() < size_of_val(heights.values());
            self.add(
                Kind::Height,
                name,
                run.cached(key, || heights.encode(encoding), is_compressed)?,
            );
        }
        Ok(())
    }

    fn add_materials(
        &mut self,
        terrain: &Terrain,
        form: &Form,
        fitted: Option<&EngineTerrain>,
    ) -> Result<(), Error> {
        let numbered = |(index, map)| (format!("materials_{index}.png"), map);
        let maps = match fitted {
            Some(fitted) => fitted.maps()?,
            None => material_maps(terrain)?.into_iter().enumerate().map(numbered).collect(),
        };
        let materials_in_a_map = match form.engine() {
            Some(Engine::Unreal) => 1,
            Some(Engine::Terrain3d) => usize::MAX,
            _ => 4,
        };
        for ((name, _), held) in maps.iter().zip(terrain.materials.chunks(materials_in_a_map)) {
            self.report["terrain"]["material_maps"][name] =
                held.iter().map(|one| one.name.as_str()).collect();
        }
        self.files.extend(Kind::Materials.of(maps));
        Ok(())
    }

    fn add_shading(&mut self, terrain: &Terrain, form: &Form) -> Result<(), Error> {
        if let Some(material) = TerrainMaterial::new(terrain, form.scale.unwrap_or(1.0))? {
            let files = if form.is_for_godot() { material.godot_files() } else { material.files() };
            self.files.extend(Kind::Shading.of(files));
        }
        Ok(())
    }

    fn add_shapes(&mut self, terrain: &Terrain) -> Result<(), Error> {
        self.files.extend(
            Kind::Shapes.of(shapes_json(terrain)?.map(|lines| ("shapes.json".into(), lines))),
        );
        if let Some(runoff) = &terrain.runoff {
            let ([width, height], [column, row]) = (runoff.samples.size(), runoff.samples.min());
            self.report["terrain"]["runoff"] =
                json!({"column": column, "row": row, "width": width, "height": height});
            self.add(Kind::Shapes, "flow.exr", hf_io::exr::encode(width, &runoff.flow)?);
            self.add(Kind::Shapes, "deposit.exr", hf_io::exr::encode(width, &runoff.deposit)?);
        }
        Ok(())
    }
}
