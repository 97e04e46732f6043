//! Files that are read by window, keys that cover files, and results that are stored.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use hf_grid::{Cell, CellRect, HeightSource, RasterHints};
use hf_level::{FileError, HeightImage, Level, LiveScene, Resolver, ResultStore, World};
use serde_json::{Value, json};

use crate::{OneImage, document};

#[derive(Default)]
struct Memory(Mutex<BTreeMap<u128, Vec<u8>>>);

impl ResultStore for Memory {
    fn get(&self, key: u128) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(&key).cloned()
    }

    fn put(&self, key: u128, bytes: &[u8]) {
        self.0.lock().unwrap().insert(key, bytes.to_vec());
    }
}

/// An image of 16,385² pixels that is held nowhere. It notes each window that is read.
#[derive(Default)]
struct Slope(Mutex<Vec<CellRect>>);

impl HeightImage for Slope {
    fn size(&self) -> [usize; 2] {
        [16_385; 2]
    }

    fn read(&self, pixels: CellRect, out: &mut Vec<f32>) -> Result<(), FileError> {
        self.0.lock().unwrap().push(pixels);
        *out = pixels.cells().map(|[x, z]| (x + 2 * z) as f32).collect();
        Ok(())
    }

    fn full_scale(&self) -> Option<f32> {
        None
    }
}

#[derive(Clone, Default)]
struct Disk {
    store: Arc<Memory>,
    slope: Arc<Slope>,
    /// The file whose fingerprint differs from all the others'.
    changed: &'static str,
}

impl Resolver for Disk {
    fn height_image(
        &mut self,
        _: &str,
        _: &RasterHints,
    ) -> Result<Arc<dyn HeightImage>, FileError> {
        Ok(self.slope.clone())
    }

    fn mask_image(&mut self, file: &str) -> Result<Arc<dyn HeightImage>, FileError> {
        if file == "slope" { Ok(self.slope.clone()) } else { OneImage.mask_image(file) }
    }

    fn material_images(&mut self, _: &str) -> Result<Vec<Arc<dyn HeightImage>>, FileError> {
        Ok(vec![self.slope.clone()])
    }

    fn fingerprint(&mut self, file: &str) -> Option<u128> {
        Some((file == self.changed).into())
    }

    fn store(&self) -> Option<Arc<dyn ResultStore>> {
        Some(self.store.clone())
    }
}

fn level(value: Value) -> Level {
    serde_json::from_value(value).unwrap()
}

#[test]
fn a_region_reads_only_its_window_of_a_heightmap() {
    let terrain = json!({"bounds": [0, 0, 16384, 16384], "edits": [{"heightmap": {"file": "a"}}]});
    let mut disk = Disk::default();
    let world = World::new(&level(json!({"terrain": terrain})), &mut disk).unwrap();
    let scene = world.with_region_size(128).unwrap().plan([10, 20]).unwrap().build(()).unwrap();
    assert_eq!(scene.terrain.unwrap().heights.height([1300, 2600]), 6500.0);
    let read = disk.slope.0.lock().unwrap().iter().copied().reduce(|a, b| a.union(b)).unwrap();
    assert!(read.contains([1280, 2560]) && read.area() < 140 * 140, "{read:?}");
}

#[test]
fn a_region_reads_only_its_window_of_masks_and_material_maps() {
    let mask = |angle: f32| json!({"mask": {"file": "slope", "bounds": [0, 0, 16384, 16384], "angle": angle}});
    let edits = |edit| json!({"terrain": {"bounds": [0, 0, 16384, 16384], "materials": ["grass", "rock"], "edits": [edit]}});
    let scatter =
        |scatter| json!({"terrain": {"bounds": [0, 0, 16384, 16384]}, "scatter": [scatter]});
    for value in [
        edits(json!({"raise": {"by": 1, "area": mask(0.0)}})),
        edits(json!({"raise": {"by": 1, "area": mask(30.0)}})),
        edits(json!({"material_map": {"maps": [{"file": "a", "materials": ["rock"]}]}})),
        scatter(json!({"model": "pine", "area": mask(0.0)})),
        scatter(json!({"model": "pine", "exclude": [mask(0.0)]})),
    ] {
        let mut disk = Disk::default();
        let world = World::new(&level(value.clone()), &mut disk).unwrap();
        world.with_region_size(128).unwrap().plan([60, 70]).unwrap().build(()).unwrap();
        let read = disk.slope.0.lock().unwrap().iter().copied().reduce(|a, b| a.union(b)).unwrap();
        assert!((128 * 128..300 * 300).contains(&read.area()), "{read:?} for {value}");
    }
}

#[test]
fn a_shrunken_heightmap_is_read_in_small_windows() {
    let terrain = json!({"bounds": [0, 0, 8, 8], "edits": [{"heightmap": {"file": "a"}}]});
    let mut disk = Disk::default();
    let terrain = level(json!({"terrain": terrain})).build(&mut disk).unwrap().terrain.unwrap();
    assert_eq!(terrain.heights.height([3, 8]), 3.0 * 2048.0 + 2.0 * 16384.0);
    assert!(disk.slope.0.lock().unwrap().iter().all(|window| window.area() <= 1 << 18));
}

#[test]
fn a_file_changes_the_hashes_of_the_regions_that_read_it_and_no_others() {
    let masked = |file, x: i32| json!({"mask": {"file": file, "bounds": [x, 10, x + 20, 30]}});
    let level = level(json!({
        "terrain": {"bounds": [0, 0, 256, 64], "edits": [
            {"raise": {"by": 1, "area": masked("hill", 20)}},
            {"raise": {"by": 1, "area": masked("hill", 150)}},
        ]},
        "scatter": [{"model": "pine", "area": masked("wood", 210)}],
    }));
    let hashes = |changed| -> Vec<(Cell, u128)> {
        let world = World::new(&level, &mut Disk { changed, ..Disk::default() }).unwrap();
        let world = world.with_region_size(64).unwrap();
        world.regions().cells().map(|at| (at, world.plan(at).unwrap().hash())).collect()
    };
    let differing = |file| -> Vec<i32> {
        let pairs = hashes("").into_iter().zip(hashes(file));
        pairs.filter(|(a, b)| a != b).map(|(a, _)| a.0[0]).collect()
    };
    assert_eq!((differing("hill"), differing("wood")), (vec![0, 2], vec![3]));
}

#[test]
fn a_file_with_no_fingerprint_counts_as_changed() {
    struct MasksAlone;
    impl Resolver for MasksAlone {
        fn mask_image(&mut self, file: &str) -> Result<Arc<dyn HeightImage>, FileError> {
            OneImage.mask_image(file)
        }
    }
    let area = json!({"mask": {"file": "hill", "bounds": [20, 10, 40, 30]}});
    let edits = json!([{"raise": {"by": 1, "area": area}}]);
    let level = level(json!({"terrain": {"bounds": [0, 0, 192, 64], "edits": edits}}));
    let [first, second] = [(); 2]
        .map(|()| World::new(&level, &mut MasksAlone).unwrap().with_region_size(64).unwrap());
    let stays = |at| first.plan(at).unwrap().hash() == second.plan(at).unwrap().hash();
    assert_eq!([[0, 0], [1, 0], [2, 0]].map(stays), [false, true, true]);
}

#[test]
fn a_stored_erosion_is_not_run_again_unless_its_ground_differs_or_it_is_damaged() {
    let with = |before: f32, after: f32| {
        let bump = |by| json!({"raise": {"by": by, "path": [[0, 0]]}});
        let edits = json!([bump(before), {"hydraulic": {"iterations": 9}}, bump(after)]);
        document(json!({"terrain": {"bounds": [-40, -40, 40, 40], "edits": edits}}))
    };
    let mut disk = Disk::default();
    let mut is_eroded = |before, after| {
        let (document, mut live) = (with(before, after), LiveScene::new());
        let ours = live.report(&document, &mut disk).unwrap().terrain.clone().unwrap();
        let fresh = document.level().build(&mut OneImage).unwrap().terrain.unwrap();
        assert!(ours.heights == fresh.heights && ours.runoff == fresh.runoff);
        assert_eq!(ours.earthworks, fresh.earthworks);
        (live.samples_evaluated() >= 81 * 81, Arc::clone(&disk.store))
    };
    assert_eq!(
        [is_eroded(9.0, 1.0).0, is_eroded(9.0, 2.0).0, is_eroded(8.0, 1.0).0],
        [true, false, true]
    );
    is_eroded(9.0, 1.0).1.0.lock().unwrap().values_mut().for_each(|bytes| bytes[99] ^= 1);
    assert_eq!([is_eroded(9.0, 1.0).0, is_eroded(9.0, 1.0).0], [true, false]);
}

#[test]
fn stored_valleys_are_used_again_unless_their_ground_differs_or_they_are_damaged() {
    let mut disk = Disk::default();
    let store = Arc::clone(&disk.store);
    let mut stored_after = |before: f32, after: f32| {
        let bump = |by| json!({"raise": {"by": by, "path": [[0, 0]], "brush": {"radius": 30}}});
        let edits = json!([bump(before), {"valleys": {}}, bump(after)]);
        let document = document(json!({"terrain": {"bounds": [-32, -32, 32, 32], "edits": edits}}));
        let [ours, fresh] =
            [document.level().build(&mut disk), document.level().build(&mut OneImage)];
        assert!(ours.unwrap().terrain.unwrap().heights == fresh.unwrap().terrain.unwrap().heights);
        // A result that is carved again is put back in a new buffer.
        Vec::from_iter(store.0.lock().unwrap().values().map(|bytes| bytes.as_ptr()))
    };
    let first = stored_after(9.0, 1.0);
    assert!(first.len() == 1 && stored_after(9.0, 2.0) == first);
    store.0.lock().unwrap().values_mut().for_each(|bytes| bytes[99] ^= 1);
    assert!(stored_after(9.0, 1.0) != first && stored_after(8.0, 1.0).len() == 2);
}
