//! Runs each job beside its peer, prints a table and writes `target/versus.json`.
//!
//! Arguments name the jobs to run. Before it is timed, each job checks its result against the peer's, as
//! far as the two do the same work.

mod carve;
mod cells;
mod edit;
mod floors;
mod nav;
mod patterns;
mod sculpt;
mod shapes;
mod simplify;
mod terrain_mesh;
mod tile;
mod valleys;

use std::hint::black_box;

use hf_benches::{Outcome, time};

struct Job {
    name: &'static str,
    /// The ratio that it should reach.
    target: f64,
    run: fn() -> Outcome,
    /// The memory that it cannot help reading or writing, if that is plain to see.
    memory: Option<Memory>,
}

#[derive(Clone, Copy)]
struct Memory {
    bytes: usize,
    passes: usize,
}

const fn job(name: &'static str, target: f64, run: fn() -> Outcome) -> Job {
    Job { name, target, run, memory: None }
}

impl Job {
    const fn over(self, bytes: usize, passes: usize) -> Self {
        Self { memory: Some(Memory { bytes, passes }), ..self }
    }
}

/// The bytes of the heights under a stamp of radius 128, and of 1,025² heights.
const STAMP: usize = 51_472 * 4;
const HILLS: usize = 1025 * 1025 * 4;
/// The bytes of the vertices and the indices of 64² quads.
const CHUNK_MESH: usize = 65 * 65 * 40 + 64 * 64 * 24;

const JOBS: &[Job] = &[
    job("floors", 8.0, floors::boxes).over(1024 * 1024 / 8, 1),
    // The mean mesh of each chunk that has cells.
    job("shells", 0.2, floors::shells).over(12_500, 931),
    // Two words in each row of a disc.
    job("stamps", 1.2, cells::stamps).over(63 * 16, 10_000),
    job("flood", 8.0, cells::flood).over(4096 * 4096 / 8, 1),
    job("raise", 40.0, sculpt::raise).over(STAMP, 1),
    job("raise-filtered", 0.33, sculpt::raise_filtered).over(STAMP, 2),
    job("smooth", 0.5, sculpt::smooth).over(STAMP, 2),
    job("thermal", 20.0, sculpt::thermal).over(HILLS, 50),
    job("scatter", 40.0, patterns::scatter).over(1_000_000 * size_of::<hf_brush::Instance>(), 1),
    job("noise", 1.2, patterns::noise).over(128 * 128 * 4, 256),
    job("shapes", 35.0, shapes::compose).over(2048 * 2048 * 8, 1),
    job("shape-move", 140.0, shapes::move_one),
    job("terrain-mesh", 5.0, terrain_mesh::run).over(CHUNK_MESH, 256),
    job("simplify", 6.0, simplify::run).over(HILLS, 1),
    job("tile", 2.0, tile::run).over(1024 * 1024 * 4, 7),
    job("edit", 0.8, edit::run),
    job("carve", 8.0, carve::run).over(CHUNK_MESH, 1),
    job("nav", 5.0, nav::whole),
    job("nav-edit", 100.0, nav::edit),
    job("valleys", 5.0, valleys::run).over(HILLS, 20),
];

/// The milliseconds in which that memory is merely copied.
fn bare_pass(Memory { bytes, passes }: Memory) -> f64 {
    let (from, mut to) = (vec![1u8; bytes], vec![0; bytes]);
    let mut copy = || (0..passes).for_each(|_| black_box(&mut to).copy_from_slice(&from));
    (0..9).map(|_| time(&mut copy)).min().unwrap_or_default().as_secs_f64() * 1e3
}

fn main() -> std::io::Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    let mut outcomes = Vec::new();
    println!("| Job | Ours | Bare pass | Peer | Peer's time | Ratio | Target |");
    println!("|---|---|---|---|---|---|---|");
    for &Job { name, target, run, memory } in JOBS {
        if !wanted.is_empty() && !wanted.iter().any(|job| job == name) {
            continue;
        }
        let outcome = run();
        let ratio = outcome.peer_s / outcome.ours_s;
        println!(
            "| `{name}` | {:.3} ms | {} | {} | {:.3} ms | {ratio:.2} | {target}{} |",
            outcome.ours_s * 1e3,
            memory.map_or(String::new(), |memory| format!("{:.3} ms", bare_pass(memory))),
            outcome.peer,
            outcome.peer_s * 1e3,
            if ratio < target { ", missed" } else { "" },
        );
        outcomes.push(outcome);
    }
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("versus.json");
    std::fs::write(path, serde_json::to_string_pretty(&outcomes)?)
}
