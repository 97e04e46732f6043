//! Bakes a world into `regions/X_Z/`, a few regions at a time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use hf_grid::Cell;
use hf_io::Error;
use hf_io::heightmap::{Heights, check_range};
use hf_io::save::{Output, OutputFolder};
use hf_level::{RegionPlan, World};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::Options;
use super::selection::no_match;
use super::stamp::Stamp;
use super::{Watcher, counted, leftovers, outputs, totals};
use crate::input::Source;
use crate::{output, report};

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
    /// The quads along a region's side.
    pub side: u32,
    pub source: &'a Source,
    pub options: &'a Options,
    pub inputs: &'a [PathBuf],
    pub progress: Watcher<'a>,
}

impl Regions<'_> {
    pub fn bake(&self, root: &Path) -> Result<String, Error> {
        let (only, form, folder) =
            (self.options.regions.region, &self.options.form, root.join(leftovers::REGIONS));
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
        // Jobs of one region each run side by side, but not beside a bake of them all.
        let _shared = only.map(|_| OutputFolder::share(root, output::waiting(root))).transpose()?;
        let whole = only.is_none().then(|| output::open(root, self.inputs)).transpose()?;
        let is_cut = AtomicBool::new(false);
        let results = self
            .each(&wanted, "Baking regions", |region| self.bake_one(region, &form, range, &is_cut));
        if let Some(range) = range.filter(|_| is_cut.load(Relaxed)) {
            // The range to name is one that holds every region.
            let refusal = check_range(self.measure(&plan_all(all())?)?, range);
            refusal.map_err(|error| error.in_file(&self.options.input.path))?;
        }
        let results = results?;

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
        if let Some(mut whole) = whole {
            let form = &self.options.form;
            self.write_index(&folder, &wanted, &reports, range)?;
            let current: BTreeSet<_> = wanted.iter().map(|region| &*region.folder).collect();
            leftovers::clear_regions(root, self.inputs, form, |path| !current.contains(path))?;
            output::replace(&mut whole, &[], |kind| form.replaces(kind))?;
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

    /// Also returns whether it had to be baked. Sets `is_cut` if it fails for heights beyond the range.
    fn bake_one(
        &self,
        region: &Planned,
        form: &str,
        range: Option<[f32; 2]>,
        is_cut: &AtomicBool,
    ) -> Result<(Stamp, bool), Error> {
        let is_current = |stamp: &Stamp| {
            stamp.scene == region.hash && stamp.form == form && stamp.has_its_files(&region.folder)
        };
        if let Some(stamp) = Stamp::read(&region.folder).filter(is_current) {
            // Opening it clears away what a bake that was killed has left.
            return output::open(&region.folder, &[]).map(|_| (stamp, false));
        }
        let scene = region.plan.build(());
        let mut scene = scene.map_err(|problem| self.source.locate(problem))?;
        let limited = range.filter(|_| self.options.form.needs_range());
        if let Some((terrain, range)) = scene.terrain.as_ref().zip(limited) {
            let heights = Heights::of_part(&terrain.heights, terrain.samples())?;
            check_range(heights.extremes(), range).inspect_err(|_| is_cut.store(true, Relaxed))?;
        }
        let nodes = outputs::mesh(&mut scene, &self.options.form, ())?;
        let context = outputs::Context {
            range,
            region_size: Some(self.side),
            preview_width: PREVIEW_WIDTH,
            warnings: 0,
        };
        let baked = outputs::encode(&scene, &nodes, &self.options.form, context);
        let outputs::Baked { files, report, warnings } =
            baked.map_err(|error| error.in_file(&region.folder))?;
        let idle = self.options.form.idle_names(&scene, &nodes);
        drop((scene, nodes));
        warnings
            .iter()
            .for_each(|warning| eprintln!("warning: {}: {warning}", region.folder.display()));
        let sizes = files.iter().map(|file| (file.name.clone(), file.bytes.len() as u64)).collect();
        let stamp =
            Stamp { scene: region.hash.clone(), form: form.to_owned(), files: sizes, idle, report };
        stamp.save(&region.folder, files, self.inputs, &self.options.form).map(|()| (stamp, true))
    }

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
        let index = Output::all(leftovers::INDEX, [("index.json".into(), text)]);
        let mut regions = output::open(folder, self.inputs)?.with_same_skipped(true);
        regions.replace(&index, |_| false).map(drop)
    }
}
