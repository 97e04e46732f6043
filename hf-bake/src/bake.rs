//! Decides whether a level is baked whole or in regions, and holds what both need.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use hf_grid::Cell;
use hf_io::save::{Output, OutputFolder, Replaced};
use hf_io::{Access, Cache, Error, Folder, UsedFiles};
use hf_level::World;

use crate::key::Key;
use crate::observer::{Observer, Stage};
use crate::{Options, Source, Summary, regions, whole};

/// The most samples that are baked whole unless a size of region is given.
pub(crate) const WHOLE_SAMPLES: usize = 2049 * 2049;
const REGION_SIZE: u32 = 1024;

/// Bakes a level file or an `.hflevel` into a folder. Fails, with earlier output as it was, if the
/// level is not valid or a file cannot be read or written.
pub fn bake(
    level: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &Options,
) -> Result<Summary, Error> {
    let mut folder = Folder::new(level.as_ref().parent().unwrap_or(Path::new("")));
    let source = Source::read(level, &mut folder)?;
    Bake::new(&source, options).to_folder(&mut folder, output)
}

/// One bake of a source. Each of its methods takes the folder from which the level's files are read.
/// That folder's [`Access`] gives the limits, and says where the output may go.
///
/// ```
/// use hf_bake::{Bake, Kind, Options, Source};
/// use hf_level::document::{Level, TerrainDef};
///
/// let source = Source::of_level(Level::new().terrain(TerrainDef::new()), "plain");
/// let options = Options::default().with_only([Kind::Height]);
/// let files = Bake::new(&source, &options).files(&mut hf_io::Folder::new("."))?;
/// assert_eq!(Vec::from_iter(files.iter().map(|file| &file.name)), ["height.exr", "height.png"]);
/// # Ok::<(), hf_io::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Bake<'a> {
    pub(crate) source: &'a Source,
    options: &'a Options,
    observer: &'a dyn Observer,
}

impl std::fmt::Debug for Bake<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bake").field("source", self.source).finish_non_exhaustive()
    }
}

impl<'a> Bake<'a> {
    /// Does nothing yet.
    pub fn new(source: &'a Source, options: &'a Options) -> Self {
        Self { source, options, observer: &() }
    }

    /// Tells `observer` how it goes.
    pub fn with_observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Writes the files into `output`, or into `regions/X_Z/` there. Fails as [`bake`] does.
    pub fn to_folder(
        &self,
        files: &mut Folder,
        output: impl AsRef<Path>,
    ) -> Result<Summary, Error> {
        let run = self.start(files)?;
        let summary = match (self.world(files, &run)?, self.options.region) {
            (Some(world), _) => {
                regions::bake(&run, &world, self.region_size(), files, output.as_ref())
            }
            (None, None | Some([0, 0])) => whole::bake(&run, files, output.as_ref()),
            (None, Some(region)) => Err(run.no_such_region(region)),
        }?;
        run.cache.iter().for_each(Cache::trim);
        Ok(Summary {
            warnings: run.warnings(),
            inputs: files.used().map(Path::to_owned).collect(),
            ..summary
        })
    }

    /// The files of the whole level, in memory. Fails if the level is not valid, or is too large to
    /// build whole.
    pub fn files(&self, files: &mut Folder) -> Result<Vec<Output>, Error> {
        whole::encode(&self.start(files)?, files).map(|baked| baked.files)
    }

    /// What [`Self::to_folder`] would write, but for its own records. A region's files have their folder in
    /// their names.
    pub(crate) fn in_memory(&self, files: &mut Folder) -> Result<Vec<Output>, Error> {
        let run = self.start(files)?;
        match (self.world(files, &run)?, self.options.region) {
            (Some(world), _) => regions::in_memory(&run, &world, self.region_size(), files),
            (None, None | Some([0, 0])) => whole::encode(&run, files).map(|baked| baked.files),
            (None, Some(region)) => Err(run.no_such_region(region)),
        }
    }

    /// The indices of each region that [`Self::to_folder`] bakes. A level that is baked whole is `[0, 0]`.
    pub fn regions(&self, files: &mut Folder) -> Result<Vec<Cell>, Error> {
        let run = self.start(files)?;
        let world = self.world(files, &run)?;
        Ok(world.map_or(vec![[0, 0]], |world| world.regions().cells().collect()))
    }

    pub(crate) fn start(&self, files: &mut Folder) -> Result<Run<'a>, Error> {
        let cache =
            self.options.cache.as_ref().map(|folder| Cache::new(folder, Key::new("cache").value()));
        files.set_cache(cache.clone());
        let Self { source, options, observer } = *self;
        Ok(Run {
            source,
            options,
            observer,
            access: files.access().clone().on_disk(),
            cache,
            warnings: Mutex::default(),
        })
    }

    fn region_size(&self) -> u32 {
        self.options.region_size.unwrap_or(REGION_SIZE)
    }

    /// `None` if the level is baked whole.
    pub(crate) fn world(&self, files: &mut Folder, run: &Run) -> Result<Option<World>, Error> {
        let Some(level) = self.source.level() else { return Ok(None) };
        let (locate, side) = (|problem| self.source.locate(problem), self.region_size());
        let has_regions =
            level.terrain_size(files).map_err(locate)?.is_some_and(|[width, depth]| {
                let is_large = self.options.region_size.is_some() || width * depth > WHOLE_SAMPLES;
                is_large && width.max(depth) > side as usize + 1
            });
        if !has_regions {
            return Ok(None);
        }
        files.preload(level);
        let world = World::new(level, files).map_err(locate)?;
        self.source.warn(world.warnings(), run);
        Ok(Some(
            world
                .with_region_size(side)
                .map_err(Error::new)?
                .with_memory_budget(self.options.memory()),
        ))
    }
}

/// A bake that is under way. As an observer, it keeps the warnings that it passes on.
pub(crate) struct Run<'a> {
    pub source: &'a Source,
    pub options: &'a Options,
    observer: &'a dyn Observer,
    /// That of the output.
    pub access: Access,
    pub cache: Option<Cache>,
    warnings: Mutex<Vec<String>>,
}

impl Observer for Run<'_> {
    fn progress(&self, stage: Stage, done: f32) -> ControlFlow<()> {
        self.observer.progress(stage, done)
    }

    fn warning(&self, warning: &Error) {
        self.warnings.lock().into_iter().for_each(|mut all| all.push(warning.to_string()));
        self.observer.warning(warning);
    }

    fn waiting(&self, folder: &Path) {
        self.observer.waiting(folder);
    }
}

impl Run<'_> {
    /// Those so far.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().map(|all| all.clone()).unwrap_or_default()
    }

    /// An error or a warning about the level as a whole.
    pub fn blame(&self, cause: impl Into<String>) -> Error {
        Error::new(cause.into()).in_file(self.source.path())
    }

    fn no_such_region(&self, [x, z]: Cell) -> Error {
        self.blame(format!("there is no region {x},{z}; the level is all in 0,0"))
    }

    /// Waits until no other bake is writing there.
    pub fn open(&self, folder: &Path, inputs: &UsedFiles) -> Result<OutputFolder, Error> {
        Ok(OutputFolder::open(folder, &self.access, || self.waiting(folder))?
            .with_inputs(inputs.paths()))
    }

    /// Warns of the stale files that were kept.
    pub fn tell(&self, replaced: Replaced) -> usize {
        replaced.warnings.iter().for_each(|warning| self.warning(warning));
        replaced.written
    }

    /// The bytes that `make` gave when it was last called with this key, if the cache has them.
    pub fn cached(
        &self,
        key: impl FnOnce() -> Key,
        make: impl FnOnce() -> Result<Vec<u8>, Error>,
        is_worth_keeping: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Vec<u8>, Error> {
        let Some((cache, key)) = self.cache.as_ref().map(|cache| (cache, key().value())) else {
            return make();
        };
        if let Some(known) = cache.get(key) {
            return Ok(known);
        }
        let bytes = make()?;
        if is_worth_keeping(&bytes) {
            cache.put(key, &bytes);
        }
        Ok(bytes)
    }
}
