//! What a long job shows of itself.

use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use plotters::prelude::*;

use crate::{checkpoint::Measurement, files};

/// It shows only in a terminal.
pub fn bar(unit: &'static str, done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {prefix}, {eta} left");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
    bar.with_prefix(unit).with_position(done)
}

/// Draws the losses as an SVG picture.
pub fn plot(measurements: &[Measurement], path: &Path) -> Result<()> {
    let mut svg = String::new();
    let picture = SVGBackend::with_string(&mut svg, (1000, 400)).into_drawing_area();
    picture.fill(&WHITE)?;
    let last_step = measurements.last().map_or(1.0, |last| last[0]);
    for ((column, title), area) in
        (1..).zip(["Value loss", "Move loss"]).zip(picture.split_evenly((1, 2)))
    {
        let losses = || measurements.iter().flat_map(|row| [row[column], row[column + 2]]);
        let range = losses().fold(f32::MAX, f32::min) - 1e-3..losses().fold(0.0, f32::max) + 1e-3;
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 20))
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(50)
            .build_cartesian_2d(0.0..last_step, range)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).x_desc("step").x_label_formatter(&|x| format!("{x:.0}")).draw()?;
        for (column, name, colour) in [(column, "training", BLUE), (column + 2, "held out", RED)] {
            let points = measurements.iter().map(|row| (row[0], row[column]));
            let sample = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour);
            chart.draw_series(LineSeries::new(points, colour))?.label(name).legend(sample);
        }
        chart.configure_series_labels().position(SeriesLabelPosition::UpperRight).draw()?;
    }
    drop(picture);
    files::replace(path, svg.as_bytes())
}
