//! How does a person see training advance?

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

/// A bar on standard error. It draws nothing unless that is a terminal, and clears itself.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:24} {wide_bar} {pos}/{len} {elapsed}");
        Self(ProgressBar::new(0).with_style(style.expect("the template is valid")))
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, steps: usize) {
        self.0.set_position(0);
        self.0.set_length(steps as u64);
        self.0.set_message(stage.to_owned());
    }

    fn step(&self) {
        self.0.inc(1);
    }
}
