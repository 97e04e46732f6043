use allocation_counter::measure;
use hf_benches::{EditedLevel, race, time};
use hf_level::NoFiles;

use crate::report;

pub fn run() {
    let [few, many] = [1, 3].map(EditedLevel::level);
    let build = |level: &hf_level::Level| time(|| level.build(&mut NoFiles));
    let times = race("many", || build(&many), "few", || build(&few));
    report("Time to build 9,000 edits over that for 1,000", times.ours_s / times.peer_s, 10.8);
    let [few, many] = [few, many].map(|level| measure(|| _ = level.build(&mut NoFiles)).bytes_max);
    report("Peak memory of 9,000 edits over that of 1,000", many as f64 / few as f64, 10.8);

    // Unlike the later ones that `edit` times, a first change has to put tiles together from patches.
    let mut levels = [1, 4].map(EditedLevel::new);
    let mut totals = [0.0; 2];
    for stroke in 0..40 {
        for (level, total) in levels.iter_mut().zip(&mut totals) {
            *total += time(|| level.move_stroke(stroke, 3.0)).as_secs_f64();
        }
    }
    report(
        "A stroke's first change among 16,000 edits, times that among 1,000",
        totals[1] / totals[0],
        1.5,
    );
    report(
        "The cache of 16,000 edits, MiB",
        levels[1].live.cache_bytes() as f64 / f64::from(1 << 20),
        256.0,
    );
}
