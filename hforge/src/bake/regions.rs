//! Bakes a world into `regions/X_Z/`, a few regions at a time.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use hf_grid::Cell;
use hf_io::Error;
use hf_level::{RegionPlan, World};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::Options;
use super::selection::no_match;
use super::stamp::Stamp;
use super::{Watcher, counted, outputs, protect_inputs, totals};
use crate::input::Source;
use crate::report;

/// About the bytes that a sample's meshes and files take together.
const SAMPLE_BYTES: u64 = 310;
/// The same for the preview, for each square of a pixel of its width.
const PREVIEW_BYTES: u64 = 100;
const PREVIEW_WIDTH: u16 = 512;

/// A region, and what its plan came to.
struct Planned<'a> {
    at: Cell,
    plan: RegionPlan<'a>,
    folder: PathBuf,
    hash: String,
    bytes: u64,
}

pub struct Regions<'a> {
    pub world: &'a World,
    pub source: &'a Source,
    pub options: &'a Options,
    pub inputs: &'a [PathBuf],
    pub progress: Watcher<'a>,
}

impl Regions<'_> {
    pub fn bake(&self, output: &Path) -> Result<String, Error> {
        let (only, form, folder) =
            (self.options.regions.region, &self.options.form, output.join("regions"));
        let files = self.source.folder.content_hash()?;
        let plan_all = |wanted: Vec<Cell>| -> Result<Vec<_>, Error> {
            let plans: Vec<_> =
                wanted.into_par_iter().map(|at| self.plan(at, &folder, files)).collect();
            plans.into_iter().collect()
        };
        let all = || self.world.regions().cells().collect();
        let wanted = plan_all(only.map_or_else(all, |at| vec![at]))?;
        let mut range =
            form.height_range.or(self.world.blank_terrain().and_then(|terrain| terrain.range));
        if range.is_none() && form.needs_range() {
            range = Some(match only {
                None => self.measure(&wanted)?,
                Some(_) => {
                    eprintln!(
                        "warning: every region is measured for the 16-bit range; to spare that, give `terrain.range` or --height-range"
                    );
                    self.measure(&plan_all(all())?)?
                }
            });
        }
        let form = format!("{} {form:?} {range:?}", env!("CARGO_PKG_VERSION"));
        let form = format!("{:016x}", hf_grid::Seed::new(0).named(&form).bits());
        let results =
            self.each(&wanted, "Baking regions", |region| self.bake_one(region, &form, range))?;

        let baked = results.iter().filter(|(_, is_new)| *is_new).count();
        let is_idle = |name: &&String| {
            only.is_none() && results.iter().all(|(stamp, _)| stamp.idle.contains(name))
        };
        self.options
            .form
            .select
            .iter()
            .filter(is_idle)
            .for_each(|name| eprintln!("warning: {}", no_match(name)));
        let reports: Vec<_> = results.into_iter().map(|(stamp, _)| stamp.report).collect();
        if only.is_none() {
            self.write_index(&folder, &wanted, &reports, range)?;
        }
        let pointer = self
            .options
            .form
            .engine()
            .map_or("", |_| "\nThe numbers to type in are in each region's report.json");
        Ok(format!(
            "Baked {} to {}, and {} had not changed{}{pointer}",
            counted(baked as u64, "region"),
            folder.display(),
            wanted.len() - baked,
            totals(&reports, &self.options.form)
        ))
    }

    fn plan(&self, at: Cell, regions: &Path, files: u128) -> Result<Planned<'_>, Error> {
        let plan = self.world.plan(at).map_err(|problem| self.source.locate(problem))?;
        let width = u64::from(self.options.form.preview_width.unwrap_or(PREVIEW_WIDTH));
        let output = plan.samples().map_or(0, |samples| samples.area()) * SAMPLE_BYTES
            + width * width * PREVIEW_BYTES;
        let bytes = plan.ground_bytes().max(output);
        let hash = format!("{:032x}{files:032x}", plan.hash());
        Ok(Planned { at, plan, folder: regions.join(format!("{}_{}", at[0], at[1])), hash, bytes })
    }

    /// Works on as many regions at once as there are threads and memory for. A failure stops all.
    fn each<T: Send>(
        &self,
        regions: &[Planned],
        doing: &'static str,
        work: impl Fn(&Planned) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let largest = regions.iter().map(|region| region.bytes).fold(1, u64::max);
        let room = (u64::from(self.options.regions.memory) << 20) / largest;
        let (next, done, has_failed) =
            (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
        let take_next = || {
            let index = next.fetch_add(1, Relaxed);
            let result = work(regions.get(index).filter(|_| !has_failed.load(Relaxed))?);
            has_failed.fetch_or(result.is_err(), Relaxed);
            (self.progress)(doing, (done.fetch_add(1, Relaxed) + 1) as f32 / regions.len() as f32);
            Some((index, result))
        };
        (self.progress)(doing, 0.0);
        let workers = (0..(room as usize).clamp(1, rayon::current_num_threads())).into_par_iter();
        let mut results: Vec<_> =
            workers.with_max_len(1).flat_map_iter(|_| std::iter::from_fn(take_next)).collect();
        results.sort_unstable_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }

    /// The least and the greatest height of all these regions.
    fn measure(&self, regions: &[Planned]) -> Result<[f32; 2], Error> {
        let widen = |[low, high]: [f32; 2], height: &f32| [low.min(*height), high.max(*height)];
        let extremes = self.each(regions, "Measuring heights", |region| {
            let stamp = Stamp::read(&region.folder).filter(|stamp| stamp.scene == region.hash);
            let known = stamp.and_then(|mut stamp| {
                serde_json::from_value(stamp.report["terrain"]["extremes"].take()).ok()
            });
            let evaluate = || {
                let mut heights = Vec::new();
                region
                    .plan
                    .samples()
                    .map(|samples| self.world.read_heights(samples, &mut heights))
                    .transpose()?;
                Ok(heights.iter().fold([f32::MAX, f32::MIN], widen))
            };
            known.map_or_else(evaluate, Ok).map_err(|problem| self.source.locate(problem))
        })?;
        // Adding 0 makes one value of 0 and -0.
        Ok(extremes.as_flattened().iter().fold([f32::MAX, f32::MIN], widen).map(|end| end + 0.0))
    }

    /// Also returns whether it had to be baked.
    fn bake_one(
        &self,
        region: &Planned,
        form: &str,
        range: Option<[f32; 2]>,
    ) -> Result<(Stamp, bool), Error> {
        let is_current = |stamp: &Stamp| {
            stamp.scene == region.hash && stamp.form == form && stamp.has_its_files(&region.folder)
        };
        if let Some(stamp) = Stamp::read(&region.folder).filter(is_current) {
            return Ok((stamp, false));
        }
        let scene = region.plan.build(());
        let mut scene = scene.map_err(|problem| self.source.locate(problem))?;
        let nodes = outputs::mesh(&mut scene, &self.options.form, ())?;
        let context = outputs::Context { range, preview_width: PREVIEW_WIDTH, warnings: 0 };
        let baked = outputs::encode(&scene, &nodes, &self.options.form, context);
        let outputs::Baked { files, report, warnings } =
            baked.map_err(|error| error.in_file(&region.folder))?;
        let idle = self.options.form.idle_names(&scene, &nodes);
        drop((scene, nodes));
        warnings
            .iter()
            .for_each(|warning| eprintln!("warning: {}: {warning}", region.folder.display()));
        protect_inputs(&region.folder, &files, self.inputs)?;
        let sizes = files.iter().map(|(name, bytes)| (name.clone(), bytes.len() as u64)).collect();
        let stamp =
            Stamp { scene: region.hash.clone(), form: form.to_owned(), files: sizes, idle, report };
        stamp.save(&region.folder, &files).map(|()| (stamp, true))
    }

    /// Then deletes the regions that are not in it.
    fn write_index(
        &self,
        folder: &Path,
        regions: &[Planned],
        reports: &[Value],
        range: Option<[f32; 2]>,
    ) -> Result<(), Error> {
        let entry = |(region, report): (&Planned, &Value)| {
            let ([x, z], terrain) = (region.at, &report["terrain"]);
            json!({"x": x, "z": z, "folder": format!("{x}_{z}"), "bounds": terrain["bounds"], "extremes": terrain["extremes"], "triangles": report["triangles"]})
        };
        let mut index = json!({"terrain": self.world.blank_terrain().map(report::terrain_extent)});
        index["terrain"]["range"] = json!(range.map(|range| range.map(report::typed)));
        index["regions"] = regions.iter().zip(reports).map(entry).collect();
        let text = format!("{index:#}\n").into_bytes();
        if !std::fs::read(folder.join("index.json")).is_ok_and(|old| old == text) {
            hf_io::save::all(folder, &[("index.json".into(), text)])?;
        }
        let current: std::collections::BTreeSet<_> =
            regions.iter().map(|region| &region.folder).collect();
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders
            .map(|entry| entry.path())
            .filter(|path| !current.contains(path))
            .for_each(|path| Stamp::delete(&path));
        Ok(())
    }
}
