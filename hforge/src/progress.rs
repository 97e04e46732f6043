use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Shows a bar on standard error, if that is a terminal, until it is dropped.
pub fn bar(doing: &'static str) -> impl FnMut(f32) -> ControlFlow<()> {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("a valid template");
    let bar = ProgressBar::new(1000)
        .with_style(style)
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear);
    move |done| {
        bar.set_position((done * 1000.0) as u64);
        ControlFlow::Continue(())
    }
}
