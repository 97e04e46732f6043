use std::ops::ControlFlow;
use std::path::Path;

use hf_bake::{Observer, Stage};
use hf_io::Error;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints warnings to standard error, and shows a bar there if it is a terminal, until it is dropped.
pub struct Terminal(ProgressBar);

impl Terminal {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("a valid template");
        Self(ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear))
    }

    fn show(&self, doing: &str, done: f32) -> ControlFlow<()> {
        if self.0.message() != doing {
            self.0.set_message(doing.to_owned());
        }
        self.0.set_position((done * 1000.0) as u64);
        ControlFlow::Continue(())
    }
}

/// A bar for one job that a library reports on.
pub fn watcher(doing: &'static str) -> impl FnMut(f32) -> ControlFlow<()> {
    let terminal = Terminal::new();
    move |done| terminal.show(doing, done)
}

impl Observer for Terminal {
    fn progress(&self, stage: Stage, done: f32) -> ControlFlow<()> {
        self.show(&stage.to_string(), done)
    }

    fn warning(&self, warning: &Error) {
        self.0.suspend(|| eprintln!("warning: {warning}"));
    }

    fn waiting(&self, folder: &Path) {
        self.0.suspend(|| crate::output::say_waiting(folder));
    }
}
