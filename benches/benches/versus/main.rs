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
    ("floors", 8.0, floors::boxes),
    ("shells", 0.2, floors::shells),
    ("stamps", 1.2, cells::stamps),
    ("flood", 8.0, cells::flood),
    ("raise", 40.0, sculpt::raise),
    ("raise-filtered", 0.33, sculpt::raise_filtered),
    ("smooth", 0.5, sculpt::smooth),
    ("thermal", 20.0, sculpt::thermal),
    ("scatter", 40.0, patterns::scatter),
    ("noise", 1.2, patterns::noise),
    ("shapes", 35.0, shapes::compose),
    ("shape-move", 140.0, shapes::move_one),
    ("terrain-mesh", 5.0, terrain_mesh::run),
    ("simplify", 6.0, simplify::run),
    ("tile", 2.0, tile::run),
    ("edit", 0.8, edit::run),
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
