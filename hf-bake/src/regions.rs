//! Bakes a world into `regions/X_Z/`, a few regions at a time.
//!
//! Over earlier output, regions are first written to a hidden folder, and are moved in once all have
//! succeeded. A bake that is killed finds them there, and goes on where it was.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use hf_grid::Cell;
use hf_io::heightmap::{Heights, check_range};
use hf_io::save::{Output, OutputFolder};
use hf_io::{Error, Folder, UsedFiles};
use hf_level::{Earthwork, Observations, RegionPlan, Report, World};
use serde_json::json;

use crate::bake::Run;
use crate::key::Key;
use crate::leftovers::{self, INDEX, REGIONS, STAGED};
use crate::observer::{Observer, Stage, cancelled};
use crate::selection::no_match;
use crate::stamp::{self, Stamp};
use crate::summary::{Summary, totals};
use crate::{outputs, report, threads};

/// About the bytes that a sample's meshes and files take together.
const SAMPLE_BYTES: u64 = 310;
/// The same for the preview, for each square of a pixel of its width.
const PREVIEW_BYTES: u64 = 100;
const PREVIEW_WIDTH: u32 = 512;

/// A region, and what its plan came to.
struct Planned<'a> {
    at: Cell,
    plan: RegionPlan<'a>,
    folder: PathBuf,
    staged: PathBuf,
    hash: String,
    bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Unchanged,
    Written,
    Staged,
}

struct Regions<'a> {
    run: &'a Run<'a>,
    world: &'a World,
    /// The quads along a region's side.
    side: u32,
    inputs: &'a UsedFiles,
    /// The folder `regions`.
    folder: PathBuf,
    /// Whether that is on the disk, where an earlier bake may have left its stamps.
    is_on_disk: bool,
    /// Whether a region has had heights beyond the 16-bit range.
    is_cut: AtomicBool,
}

pub fn bake(
    run: &Run,
    world: &World,
    side: u32,
    files: &Folder,
    root: &Path,
) -> Result<Summary, Error> {
    let inputs = files.files();
    let folder = root.join(REGIONS);
    let regions =
        Regions { run, world, side, inputs, folder, is_on_disk: true, is_cut: false.into() };
    let (only, form) = (run.options.region, &run.options.form);
    let (wanted, range) = regions.prepare()?;

    // Jobs of one region each run side by side, but not beside a bake of them all.
    let _shared =
        only.map(|_| OutputFolder::share(root, &run.access, || run.waiting(root))).transpose()?;
    let whole = only.is_none().then(|| run.open(root, inputs)).transpose()?;
    // One region is replaced whole anyway, and where there is nothing yet, nothing can be spoiled.
    let stages = whole
        .as_ref()
        .is_some_and(|root| root.kinds().next().is_some() || OutputFolder::exists(&regions.folder));
    let results = regions.bake_all(&wanted, range, stages);
    if whole.is_some() {
        leftovers::clear_staged(run, &regions.folder);
    }
    let (stamps, outcomes): (Vec<_>, Vec<_>) = results?.into_iter().unzip();

    let index = regions.conclude(&wanted, &stamps, range);
    let reports: Vec<_> = stamps.into_iter().map(|stamp| stamp.report).collect();
    if let Some(mut whole) = whole {
        run.open(&regions.folder, inputs)?.replace(index.as_slice(), |_| false)?;
        let current: BTreeSet<_> = wanted.iter().map(|region| &*region.folder).collect();
        leftovers::clear_regions(run, root, inputs, |path| !current.contains(path))?;
        run.tell(whole.replace(&[], |kind| form.replaces(kind))?);
    }
    let pointer =
        form.engine().map_or("", |_| "\nThe numbers to type in are in each region's report.json");
    let unchanged = outcomes.iter().filter(|&&outcome| outcome == Outcome::Unchanged).count();
    Ok(Summary {
        folder: regions.folder,
        is_in_regions: true,
        written: outcomes.len() - unchanged,
        unchanged,
        details: totals(&reports, form) + pointer,
        ..Summary::default()
    })
}

/// The same files, with their folders in their names, and with no stamps.
pub fn in_memory(
    run: &Run,
    world: &World,
    side: u32,
    files: &Folder,
) -> Result<Vec<Output>, Error> {
    let (inputs, folder) = (files.files(), REGIONS.into());
    let regions =
        Regions { run, world, side, inputs, folder, is_on_disk: false, is_cut: false.into() };
    let (wanted, range) = regions.prepare()?;
    let baked = regions.each(&wanted, Stage::Regions, |region| regions.bake_one(region, "", range));
    regions.check_cut(range)?;
    let (stamps, outputs): (Vec<_>, Vec<_>) = baked?.into_iter().unzip();
    let mut all = Vec::new();
    for (Planned { at: [x, z], .. }, outputs) in wanted.iter().zip(outputs) {
        let own = outputs.into_iter().filter(|file| file.kind != stamp::KIND);
        all.extend(own.map(|file| Output { name: format!("{x}_{z}/{}", file.name), ..file }));
    }
    all.extend(regions.conclude(&wanted, &stamps, range));
    all.iter_mut().for_each(|file| file.name = format!("{REGIONS}/{}", file.name));
    Ok(all)
}

impl<'a> Regions<'a> {
    /// Gives the regions to bake, and the range of heights that they share.
    fn prepare(&self) -> Result<(Vec<Planned<'a>>, Option<[f32; 2]>), Error> {
        let Self { run, world, .. } = self;
        let wanted = self.plan(run.options.region)?;
        self.survey(&wanted)?;
        let range = self.range(&wanted)?;
        if run.options.region.is_none() && run.options.form.wants(crate::Kind::Navmesh) {
            let unreached = world.check_play().map_err(|problem| run.source.locate(problem))?;
            run.source.locate_all(&unreached).iter().for_each(|warning| run.warning(warning));
        }
        Ok((wanted, range))
    }

    /// Tells the warnings. If all regions were baked, it gives their index.
    fn conclude(
        &self,
        wanted: &[Planned],
        stamps: &[Stamp],
        range: Option<[f32; 2]>,
    ) -> Option<Output> {
        let Self { run, world, .. } = self;
        let is_all = run.options.region.is_none();
        let is_idle =
            |name: &&String| is_all && stamps.iter().all(|stamp| stamp.idle.contains(name));
        let idle = run.options.form.select.iter().filter(is_idle);
        idle.for_each(|name| run.warning(&Error::new(no_match(name))));
        self.warn(stamps);
        is_all.then(|| {
            let mut seen = Observations::default();
            stamps.iter().for_each(|stamp| seen.merge(&stamp.observations));
            let Report { mut warnings, earthworks, .. } = world.report(&seen);
            // Those that need no region were told before the bake.
            warnings.retain(|warning| !world.warnings().contains(warning));
            run.source.locate_all(&warnings).iter().for_each(|warning| run.warning(warning));
            self.index(wanted, stamps, range, &earthworks)
        })
    }

    /// What an earlier bake of the same scene has left.
    fn stamp_of(&self, region: &Planned) -> Option<Stamp> {
        let stamp = self.is_on_disk.then(|| Stamp::read(&region.folder, &self.run.access))?;
        stamp.filter(|stamp| stamp.scene == region.hash)
    }

    /// Fails if a region has had heights beyond the range, and names one that holds every region.
    fn check_cut(&self, range: Option<[f32; 2]>) -> Result<(), Error> {
        let Some(range) = range.filter(|_| self.is_cut.load(Relaxed)) else { return Ok(()) };
        let refusal = check_range(self.measure(&self.plan(None)?)?, range);
        refusal.map_err(|error| error.in_file(self.run.source.path()))
    }

    /// This region, or all.
    fn plan(&self, only: Option<Cell>) -> Result<Vec<Planned<'a>>, Error> {
        let width = u64::from(self.run.options.form.preview_width.unwrap_or(PREVIEW_WIDTH));
        let plan = |at: Cell| {
            let plan = self.world.plan(at).map_err(|problem| self.run.source.locate(problem))?;
            let output = plan.samples().map_or(0, |samples| samples.area()) * SAMPLE_BYTES
                + width * width * PREVIEW_BYTES;
            let (bytes, name) = (plan.ground_bytes().max(output), format!("{}_{}", at[0], at[1]));
            let hash = format!("{:032x}", Key::new("region").with(plan.hash()).value());
            let (folder, staged) = (self.folder.join(&name), self.folder.join(STAGED).join(name));
            Ok(Planned { at, plan, folder, staged, hash, bytes })
        };
        let wanted = only.map_or_else(|| self.world.regions().cells().collect(), |at| vec![at]);
        threads::map(wanted, plan).into_iter().collect()
    }

    /// Does what all regions share before they run side by side, unless none has changed.
    fn survey(&self, wanted: &[Planned]) -> Result<(), Error> {
        if wanted.iter().all(|region| self.stamp_of(region).is_some()) {
            return Ok(());
        }
        let surveyed = self.world.survey(|done| self.run.progress(Stage::Surveying, done));
        surveyed.map_err(|problem| self.run.source.locate(problem))
    }

    /// The metres of a 16-bit 0 and 65,535, which all regions share.
    fn range(&self, wanted: &[Planned]) -> Result<Option<[f32; 2]>, Error> {
        let form = &self.run.options.form;
        let given =
            form.height_range.or(self.world.blank_terrain().and_then(|terrain| terrain.range));
        if given.is_some() || !form.needs_range() {
            return Ok(given);
        } else if self.run.options.region.is_none() {
            return self.measure(wanted).map(Some);
        }
        let advice = "every region is measured for the 16-bit range; to spare that, give `terrain.range` or --height-range";
        self.run.warning(&Error::new(advice));
        self.measure(&self.plan(None)?).map(Some)
    }

    /// Works on as many regions at once as there are threads and memory for. A failure stops all.
    fn each<T: Send>(
        &self,
        regions: &[Planned],
        stage: Stage,
        work: impl Fn(&Planned) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let room =
            self.run.options.memory() / regions.iter().map(|region| region.bytes).fold(1, u64::max);
        let (next, done, has_failed) =
            (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
        let report = |done: usize| {
            self.run
                .progress(stage, done as f32 / regions.len() as f32)
                .continue_value()
                .ok_or_else(cancelled)
        };
        let take_next = || {
            let index = next.fetch_add(1, Relaxed);
            let result = work(regions.get(index).filter(|_| !has_failed.load(Relaxed))?);
            let result =
                result.and_then(|value| report(done.fetch_add(1, Relaxed) + 1).map(|()| value));
            has_failed.fetch_or(result.is_err(), Relaxed);
            Some((index, result))
        };
        report(0)?;
        let workers = vec![(); (room as usize).clamp(1, threads::count())];
        let results = threads::map(workers, |()| Vec::from_iter(std::iter::from_fn(take_next)));
        let mut results: Vec<_> = results.into_iter().flatten().collect();
        results.sort_unstable_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }

    /// The least and the greatest height of all these regions.
    fn measure(&self, regions: &[Planned]) -> Result<[f32; 2], Error> {
        let widen = |[low, high]: [f32; 2], height: &f32| [low.min(*height), high.max(*height)];
        let extremes = self.each(regions, Stage::Measuring, |region| {
            let known = self.stamp_of(region).and_then(|mut stamp| {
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
            known.map_or_else(evaluate, Ok).map_err(|problem| self.run.source.locate(problem))
        })?;
        // Adding 0 makes one value of 0 and -0.
        Ok(extremes.as_flattened().iter().fold([f32::MAX, f32::MIN], widen).map(|end| end + 0.0))
    }

    fn bake_all(
        &self,
        wanted: &[Planned],
        range: Option<[f32; 2]>,
        stages: bool,
    ) -> Result<Vec<(Stamp, Outcome)>, Error> {
        let form = &self.run.options.form;
        let settings =
            format!("{:032x}", Key::new("form").with(format!("{form:?} {range:?}")).value());
        let results = self.each(wanted, Stage::Regions, |region| {
            let is_current = |folder: &Path| {
                let stamp = Stamp::read(folder, &self.run.access)
                    .filter(|stamp| stamp.scene == region.hash && stamp.form == settings);
                stamp.filter(|stamp| stamp.has_its_files(folder))
            };
            if let Some(stamp) = is_current(&region.folder) {
                // Opening it clears away what a bake that was killed has left.
                return self
                    .run
                    .open(&region.folder, &UsedFiles::default())
                    .map(|_| (stamp, Outcome::Unchanged));
            } else if let Some(stamp) = is_current(&region.staged).filter(|_| stages) {
                return Ok((stamp, Outcome::Staged));
            }
            let (stamp, files) = self.bake_one(region, &settings, range)?;
            let mut folder =
                self.run.open(if stages { &region.staged } else { &region.folder }, self.inputs)?;
            let is_replaced = |kind: &str| stages || form.replaces(kind);
            self.run.tell(folder.replace_sealed(&files, stamp::NAME, is_replaced)?);
            Ok((stamp, if stages { Outcome::Staged } else { Outcome::Written }))
        });
        self.check_cut(range)?;
        let results = results?;
        let staged = wanted.iter().zip(&results).filter(|(_, result)| result.1 == Outcome::Staged);
        self.move_in(&staged.map(|(region, _)| region).collect::<Vec<_>>()).map(|()| results)
    }

    fn bake_one(
        &self,
        region: &Planned,
        settings: &str,
        range: Option<[f32; 2]>,
    ) -> Result<(Stamp, Vec<Output>), Error> {
        let form = &self.run.options.form;
        let mut scene = region.plan.build(()).map_err(|problem| self.run.source.locate(problem))?;
        if let Some((terrain, range)) =
            scene.terrain.as_ref().zip(range.filter(|_| form.needs_range()))
        {
            let heights = Heights::of_part_with(
                &terrain.heights,
                terrain.samples(),
                self.run.access.limits(),
            )?;
            check_range(heights.extremes(), range)
                .inspect_err(|_| self.is_cut.store(true, Relaxed))?;
        }
        let nodes = outputs::mesh(&mut scene, form, ())?;
        let context = outputs::Context {
            range,
            region_size: Some(self.side),
            preview_width: PREVIEW_WIDTH,
            warnings: 0,
        };
        let baked = outputs::encode(self.run, &scene, &nodes, context);
        let outputs::Baked { mut files, report, warnings } =
            baked.map_err(|error| error.in_file(&region.folder))?;
        let stamp = Stamp {
            scene: region.hash.clone(),
            form: settings.to_owned(),
            files: files.iter().map(|file| (file.name.clone(), file.bytes.len() as u64)).collect(),
            idle: form.idle_names(&scene, &nodes),
            warnings,
            observations: scene.observations,
            report,
        };
        files.push(stamp.to_output()?);
        Ok((stamp, files))
    }

    /// Checks every region before it changes the first.
    fn move_in(&self, regions: &[&Planned]) -> Result<(), Error> {
        let staged = |region: &Planned| self.run.open(&region.staged, &UsedFiles::default());
        for region in regions.iter().filter(|region| region.folder.exists()) {
            self.run.open(&region.folder, self.inputs)?.check_room_for(&staged(region)?)?;
        }
        for region in regions {
            let mut folder = self.run.open(&region.folder, self.inputs)?;
            let is_replaced = |kind: &str| self.run.options.form.replaces(kind);
            self.run.tell(folder.take_from(staged(region)?, stamp::NAME, is_replaced)?);
        }
        Ok(())
    }

    /// Each is told once, however many regions have it.
    fn warn(&self, stamps: &[Stamp]) {
        let warnings: BTreeSet<_> = stamps.iter().flat_map(|stamp| &stamp.warnings).collect();
        warnings.into_iter().for_each(|warning| self.run.warning(&self.run.blame(warning)));
    }

    fn index(
        &self,
        regions: &[Planned],
        stamps: &[Stamp],
        range: Option<[f32; 2]>,
        earthworks: &[Earthwork],
    ) -> Output {
        let entry = |(region, Stamp { report, .. }): (&Planned, &Stamp)| {
            let ([x, z], terrain) = (region.at, &report["terrain"]);
            json!({"x": x, "z": z, "folder": format!("{x}_{z}"), "bounds": terrain["bounds"], "extremes": terrain["extremes"], "triangles": report["triangles"]})
        };
        let mut index = json!({"terrain": self.world.blank_terrain().map(report::terrain_extent)});
        index["terrain"]["range"] = json!(range.map(|range| range.map(report::typed)));
        index["earthworks"] = report::of_earthworks(earthworks);
        index["regions"] = regions.iter().zip(stamps).map(entry).collect();
        let bytes = format!("{index:#}\n").into_bytes();
        Output { kind: INDEX.into(), name: "index.json".into(), bytes }
    }
}
