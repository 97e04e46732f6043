//! A streamed level against a plain layer, with storage that fails and programs that stop.

use hf_grid::*;
use hf_io::Error;
use hf_io::hflevel::*;
use proptest::prelude::*;

/// Fails one call, or all from that one on. A write that fails may have happened.
#[derive(Clone, Default)]
struct Flaky {
    files: MemoryStorage,
    calls_left: Option<u32>,
    recovers: bool,
    writes_anyway: bool,
}

impl Flaky {
    fn call<T>(
        &mut self,
        work: impl FnOnce(&mut MemoryStorage) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.calls_left != Some(0) {
            self.calls_left = self.calls_left.map(|calls| calls - 1);
            return work(&mut self.files);
        }
        if std::mem::take(&mut self.writes_anyway) {
            work(&mut self.files)?;
        }
        self.calls_left.take_if(|_| self.recovers);
        Err(Error::new("the disk has gone"))
    }
}

impl Storage for Flaky {
    fn read(&mut self, file: StoredFile) -> Result<Option<Vec<u8>>, Error> {
        self.call(|files| files.read(file))
    }

    fn write(&mut self, file: StoredFile, bytes: Vec<u8>) -> Result<(), Error> {
        self.call(|files| files.write(file, bytes))
    }

    fn delete(&mut self, region: Cell) -> Result<(), Error> {
        self.call(|files| files.delete(region))
    }

    fn regions(&mut self) -> Result<Vec<Cell>, Error> {
        self.call(MemoryStorage::regions)
    }
}

/// The edits fall on the cells where four regions meet.
fn area() -> CellRect {
    CellRect::new([-8, -8], [7, 7])
}

type Seen = Vec<(Option<(CellPaint, Option<f32>)>, f32, bool)>;

fn seen(layer: &Layer) -> Seen {
    let floor = |at| layer.cells().contains(at).then(|| (layer.paint(at), layer.wall_height(at)));
    let partition = |corner| layer.edge(Edge { corner, along: Axis::X }).partition;
    area().cells().map(|at| (floor(at), layer.ground(at), partition(at))).collect()
}

/// What a plain reader finds, given every file that is there.
fn stored(mut files: MemoryStorage) -> Layer {
    let mut level = HfLevel::decode(&files.read(StoredFile::Index).unwrap().unwrap()).unwrap();
    for region in files.regions().unwrap() {
        level.add_region(&files.read(StoredFile::Region(region)).unwrap().unwrap()).unwrap();
    }
    level.layers.iter().next().unwrap().1.clone()
}

fn level_of(layer: Layer) -> (HfLevel, LayerId) {
    let mut layers = LayerStack::new();
    let id = layers.add(layer).unwrap();
    let mut level = HfLevel::new(layers);
    level.set_region_size(Some(64)).unwrap();
    (level, id)
}

fn ground() -> Layer {
    let mut layer = Layer::new("ground");
    layer.set_heightmap(Some(Heightfield::flat(2.5).unwrap()));
    layer
}

/// `plain` tells which cells have a floor to paint.
fn edit(layer: &mut Layer, plain: &Layer, kind: u8, cells: CellRect) {
    for cell in cells.cells() {
        let is_filled = plain.cells().contains(cell);
        match kind {
            0 | 1 => _ = layer.fill(cell, true),
            2 => _ = layer.fill(cell, false),
            3 | 4 if is_filled => {
                _ = layer.set_paint(cell, CellPaint { material: kind - 3, blend: [0; 3] })
            }
            5 | 6 if is_filled => _ = layer.set_wall_height(cell, (kind == 5).then_some(1.5)),
            7 | 8 => {
                _ = layer.edit_heightmap(|map| map.set(cell, if kind == 7 { 2.5 } else { 9.0 }))
            }
            9 => _ = layer.set_partition(Edge { corner: cells.min(), along: Axis::X }, true),
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn the_storage_always_holds_the_level_as_it_was_at_one_moment(
        steps in prop::collection::vec((0..10u8, [[-8..8, -8..8], [-8..8, -8..8]], 0..7u8, 0..24u32, any::<[bool; 2]>()), 16),
    ) {
        let ((level, id), mut plain) = (level_of(ground()), ground());
        let mut world = RegionManager::create(level, Flaky::default()).unwrap().with_radius(0);
        let mut saved = seen(&plain);
        for (kind, [a, b], action, calls, [recovers, writes_anyway]) in steps {
            let before = plain.clone();
            for layer in [&mut plain, &mut world.layers_mut()[id]] {
                edit(layer, &before, kind, CellRect::new(a, b));
            }
            let files = world.storage_mut().files.clone();
            *world.storage_mut() = Flaky { files, calls_left: (calls < 12).then_some(calls), recovers, writes_anyway };
            let mut is_saved = false;
            match action {
                0 | 1 => _ = world.move_to(a),
                2 => _ = world.move_to([900, 0]),
                3..=5 => is_saved = world.save().is_ok(),
                _ => {}
            }
            let files = world.storage_mut().files.clone();
            let now = seen(&stored(files.clone()));
            prop_assert!(now == seen(&plain) || (now == saved && !is_saved));
            saved = now;
            if action == 5 {
                plain = stored(files.clone());
                world = RegionManager::open(Flaky { files, ..Flaky::default() }).unwrap().with_radius(0);
            }
        }
        world.storage_mut().calls_left = None;
        world.load_area(area()).unwrap();
        prop_assert!(seen(&world.layers()[id]) == seen(&plain));
        world.save().unwrap();
        prop_assert!(seen(&stored(world.storage_mut().files.clone())) == seen(&plain));
    }
}

#[test]
fn a_whole_level_that_is_interrupted_is_old_or_new() {
    let (mut old, mut new) = (ground(), ground());
    old.fill_rect(CellRect::new([-3, -3], [3, -1]), true).unwrap();
    new.fill_rect(CellRect::new([1, -3], [3, 3]), true).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.hflevel");
    level_of(old).0.save(&path, Dialect::Exact).unwrap();

    // One of the new regions cannot be written, after an old one has been replaced.
    let blocked = folder.path().join("a.hfregions/region_0_0.hfr");
    std::fs::create_dir(&blocked).unwrap();
    let (level, id) = level_of(new.clone());
    assert!(level.save(&path, Dialect::Exact).is_err());
    std::fs::remove_dir(&blocked).unwrap();
    let read = HfLevel::read(&path).unwrap();
    assert!(read.warnings.is_empty() && seen(&read.layers[id]) == seen(&new));

    RegionManager::open(DirectoryStorage::new(&path)).unwrap().save().unwrap();
    assert!(blocked.is_file() && seen(&HfLevel::read(&path).unwrap().layers[id]) == seen(&new));
}
