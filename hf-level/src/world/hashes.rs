//! A hash of each item of a world, which covers its keys and the files that it read.

use std::hash::{BuildHasher, RandomState};

use hf_grid::HeightSource;
use rustc_hash::FxHashMap;

use crate::cutting::{CheckedSolid, Form};
use crate::document::TerrainDef;
use crate::document::is_file_name;
use crate::evaluator::{Dependencies, OpId, Peak, Program};
use crate::hash::{Key, content_hash};
use crate::parts::Parts;
use crate::standing::CheckedObject;
use crate::{Level, Object, Resolver, Scene};

pub(super) struct Hashes {
    /// Of what bears on every region.
    pub settings: u128,
    pub navigation: u128,
    /// With a long probe, the hash covers all that this depends on, and the peak is its own.
    ops: FxHashMap<OpId, (u128, Peak)>,
    /// The same for the levels of found water.
    pub found_water: (u128, Peak),
    /// These are in the program's order.
    pub buildings: Vec<u128>,
    pub solids: Vec<u128>,
    pub objects: Vec<u128>,
    pub scatters: Vec<u128>,
}

impl Hashes {
    pub fn new(level: &Level, program: &Program, scene: &Scene, files: &mut dyn Resolver) -> Self {
        let parts = Parts { own: level, included: &program.included };
        let mut hashes = Self {
            settings: with_files(of_settings(parts), &program.material_files, files),
            navigation: content_hash(&level.navigation),
            ops: FxHashMap::default(),
            found_water: Default::default(),
            buildings: Vec::new(),
            objects: program.objects.iter().map(|object| of_object(object, files)).collect(),
            solids: scene.solids.iter().map(|solid| of_solid(solid, files)).collect(),
            scatters: Vec::new(),
        };
        for (blueprint, _) in &program.blueprints {
            hashes.buildings.push(with_files(
                content_hash(&blueprint.def),
                &blueprint.files,
                files,
            ));
        }
        for checked in &program.scatters {
            let clearings: Vec<_> =
                checked.clearings.iter().map(|clearing| &clearing.def).collect();
            hashes.scatters.push(with_files(
                content_hash(&(&checked.def, &checked.item, checked.part, clearings)),
                &checked.files,
                files,
            ));
        }
        let Some(bounds) = scene.terrain.as_ref().map(|all| all.heights.bounds()) else {
            return hashes;
        };
        for (op, entry) in program.graph.iter() {
            let own = with_files(content_hash(&(&entry.id, &entry.source)), &entry.files, files);
            hashes.ops.insert(op, (own, Peak::default()));
        }
        // A filter may measure from a later shape.
        for (op, _) in program.graph.iter() {
            if let Some(needs) = program.graph.long_probe_dependencies(bounds, op) {
                hashes.ops.insert(op, hashes.of_ground(&needs));
            }
        }
        if let Some(needs) = program.graph.found_water_dependencies(bounds) {
            hashes.found_water = hashes.of_ground(&needs);
        }
        hashes
    }

    /// The hash of some ground, and the most memory that it or any of its long probes takes.
    pub fn of_ground(&self, needs: &Dependencies) -> (u128, Peak) {
        let (mut key, mut peak) = (Key::default(), needs.peak);
        for (hash, own_peak) in needs.ops.iter().map(|op| self.ops[op]) {
            key.add(hash);
            peak = peak.max(own_peak);
        }
        (key.finish(), peak)
    }
}

pub(super) fn with_files(hash: u128, names: &[String], files: &mut dyn Resolver) -> u128 {
    let mut key = Key::default();
    key.add(hash);
    // A file with no fingerprint may have changed, so it must not hash as it did before.
    let unlike_any = || RandomState::new().hash_one(()).into();
    names.iter().for_each(|name| key.add(files.fingerprint(name).unwrap_or_else(unlike_any)));
    key.finish()
}

/// A sweep's lines may come from the terrain's shapes, which its own keys only name.
fn of_solid(solid: &CheckedSolid, files: &mut dyn Resolver) -> u128 {
    let lines = if let Form::Sweep { lines, .. } = &solid.form { &lines[..] } else { &[] };
    let lines: Vec<Vec<_>> = lines.iter().map(|line| line.stations().collect()).collect();
    with_files(content_hash(&(&solid.def, lines)), &solid.files, files)
}

fn of_object(checked: &CheckedObject, files: &mut dyn Resolver) -> u128 {
    let Object { id, model, position, rotation, scale, volume, fit, props } = &checked.object;
    let model = model.as_ref().map(|model| model.name.clone());
    let hash = content_hash(&(
        id,
        &model,
        position,
        rotation,
        scale,
        format!("{volume:?}"),
        fit,
        props,
        &checked.support,
        &checked.row,
    ));
    with_files(hash, model.filter(|name| is_file_name(name)).as_slice(), files)
}

/// One more copy of an included level changes nothing here.
fn of_settings(parts: Parts) -> u128 {
    let (mut key, mut seen) = (Key::default(), rustc_hash::FxHashSet::default());
    let mut terrains = parts.iter().filter_map(|part| part.level.terrain.as_ref());
    if let Some(TerrainDef { bounds, spacing, base, sea_level, range, materials, edits: _ }) =
        terrains.next()
    {
        key.add(content_hash(&(bounds, spacing, base, sea_level, range, materials)));
    }
    for part in parts.iter() {
        let listed = part.level.terrain.as_ref().map_or(&[][..], |def| &def.materials);
        let hash = content_hash(&(&part.level.materials, listed));
        if !(listed.is_empty() && part.level.materials.is_empty()) && seen.insert(hash) {
            key.add(hash);
        }
    }
    key.finish()
}
