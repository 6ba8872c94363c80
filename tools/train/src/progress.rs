//! The progress bar of a long job.

use indicatif::{ProgressBar, ProgressStyle};

/// It shows only in a terminal.
pub fn bar(unit: &'static str, done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {prefix}, {eta} left");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
    bar.with_prefix(unit).with_position(done)
}
