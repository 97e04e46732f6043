//! Runs each job beside its peer, prints a table and writes `target/versus.json`.
//!
//! Arguments name the jobs to run. Each job checks that the results agree before it times them.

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

use hf_benches::Outcome;

/// A job's name, the ratio that it should reach, and its code.
type Job = (&'static str, f64, fn() -> Outcome);

const JOBS: &[Job] = &[
    ("floors", 5.0, floors::run),
    ("stamps", 1.2, cells::stamps),
    ("flood", 4.0, cells::flood),
    ("raise", 25.0, sculpt::raise),
    ("smooth", 0.33, sculpt::smooth),
    ("thermal", 10.0, sculpt::thermal),
    ("scatter", 15.0, patterns::scatter),
    ("noise", 1.0, patterns::noise),
    ("shapes", 20.0, shapes::compose),
    ("shape-move", 50.0, shapes::move_one),
    ("terrain-mesh", 4.0, terrain_mesh::run),
    ("simplify", 2.0, simplify::run),
    ("tile", 1.0, tile::run),
    ("edit", 0.67, edit::run),
    ("carve", 8.0, carve::run),
    ("nav", 5.0, nav::whole),
    ("nav-edit", 100.0, nav::edit),
    ("valleys", 5.0, valleys::run),
];

fn main() -> std::io::Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    let mut outcomes = Vec::new();
    println!("| Job | Ours | Peer | Peer's time | Ratio | Target |\n|---|---|---|---|---|---|");
    for &(name, target, run) in JOBS {
        if !wanted.is_empty() && !wanted.iter().any(|job| job == name) {
            continue;
        }
        let outcome = run();
        let ratio = outcome.peer_s / outcome.ours_s;
        println!(
            "| `{name}` | {:.3} ms | {} | {:.3} ms | {ratio:.2} | {target}{} |",
            outcome.ours_s * 1e3,
            outcome.peer,
            outcome.peer_s * 1e3,
            if ratio < target { ", missed" } else { "" },
        );
        outcomes.push(outcome);
    }
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("versus.json");
    std::fs::write(path, serde_json::to_string_pretty(&outcomes)?)
}
