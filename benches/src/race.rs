use std::hint::black_box;
use std::time::{Duration, Instant};

const LEAST_TURNS: u32 = 5;
const LEAST_TIME: Duration = Duration::from_secs(2);

/// One row of `target/versus.json`.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Outcome {
    /// The job's name.
    pub job: &'static str,
    /// Our least time, in seconds.
    pub ours_s: f64,
    /// What we ran beside.
    pub peer: &'static str,
    /// The peer's least time, in seconds.
    pub peer_s: f64,
}

/// Times `work`, but not the dropping of its result.
pub fn time<R>(work: impl FnOnce() -> R) -> Duration {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed()
}

/// Times `work` on a copy of `input`, but not the copying.
pub fn time_on_copy<T: Clone, R>(input: &T, work: impl FnOnce(&mut T) -> R) -> Duration {
    let mut copy = input.clone();
    time(|| work(&mut copy))
}

/// Runs both sides in turns, and keeps the least time of each.
///
/// Each side sets itself up and then returns what [`time`] gave for its work.
pub fn race(
    job: &'static str,
    mut ours: impl FnMut() -> Duration,
    peer: &'static str,
    mut theirs: impl FnMut() -> Duration,
) -> Outcome {
    let (mut our_best, mut their_best) = (Duration::MAX, Duration::MAX);
    let (start, mut turns) = (Instant::now(), 0);
    while turns < LEAST_TURNS || start.elapsed() < LEAST_TIME {
        our_best = our_best.min(ours());
        their_best = their_best.min(theirs());
        turns += 1;
    }
    Outcome { job, ours_s: our_best.as_secs_f64(), peer, peer_s: their_best.as_secs_f64() }
}
