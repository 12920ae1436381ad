//! A progress bar on a terminal, which appears only when the work is long.

use std::io::{IsTerminal, stderr};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::analysis::Watcher;

const PATIENCE: Duration = Duration::from_millis(400);

pub struct Progress {
    /// `None` when nobody would see it.
    started: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn start() -> Self {
        Self {
            started: stderr().is_terminal().then(Instant::now),
            bar: OnceLock::new(),
        }
    }
}

impl Watcher for Progress {
    fn finished(&self, jobs: usize, of: usize) {
        if self.started.is_none_or(|at| at.elapsed() < PATIENCE) {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("Reading {wide_bar} {pos}/{len} files");
            ProgressBar::no_length()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_length(of as u64);
        bar.set_position(jobs as u64);
    }
}
