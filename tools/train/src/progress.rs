//! What a long job shows of itself.

use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use plotters::prelude::*;

use crate::{files, fit::checkpoint::Measurement};

/// It shows only in a terminal.
pub fn bar(unit: &'static str, done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {prefix}, {eta} left");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
    bar.with_prefix(unit).with_position(done)
}

/// Draws the losses as an SVG picture.
pub fn plot_losses(measurements: &[Measurement], path: &Path) -> Result<()> {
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

/// Draws Elo and its interval against hours, from a start at zero.
pub fn plot_elo(points: &[(f64, [f64; 3])], path: &Path) -> Result<()> {
    let points = || [(0.0, [0.0; 3])].into_iter().chain(points.iter().copied());
    let (hours, elos) = (points().map(|point| point.0), || points().flat_map(|point| point.1));
    let range = elos().fold(0.0, f64::min) - 5.0..elos().fold(0.0, f64::max) + 5.0;
    let mut svg = String::new();
    let picture = SVGBackend::with_string(&mut svg, (700, 400)).into_drawing_area();
    picture.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&picture)
        .caption("Elo against the first weights, with 95% intervals", ("sans-serif", 20))
        .margin(20)
        .x_label_area_size(40)
        .y_label_area_size(50)
        .build_cartesian_2d(0.0..1.02 * hours.fold(0.01, f64::max), range)?;
    chart.configure_mesh().max_light_lines(0).x_desc("hours").draw()?;
    chart.draw_series(LineSeries::new(points().map(|(hours, elo)| (hours, elo[1])), BLUE))?;
    let interval = |(hours, [low, _, high]): (f64, [f64; 3])| {
        PathElement::new([(hours, low), (hours, high)], RED)
    };
    chart.draw_series(points().map(interval))?;
    drop(chart);
    drop(picture);
    files::replace(path, svg.as_bytes())
}
