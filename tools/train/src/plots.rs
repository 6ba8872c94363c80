//! The pictures of a fit's losses and of a run's strength.

use std::{ops::Range, path::Path};

use anyhow::Result;
use plotters::{
    coord::{Shift, types::RangedCoordf64},
    prelude::*,
};

use crate::{files, fit::checkpoint::Measurement};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Draws the value's and the policy's losses against the step.
pub fn losses(measurements: &[Measurement], path: &Path) -> Result<()> {
    let rows = Vec::from_iter(measurements.iter().map(|row| row.map(f64::from)));
    let last_step = rows.last().map_or(1.0, |last| last[0]);
    write_svg(path, 1000, |picture| {
        for ((column, title), area) in
            (1..).zip(["Value loss", "Policy loss"]).zip(picture.split_evenly((1, 2)))
        {
            let losses = || rows.iter().flat_map(|row| [row[column], row[column + 2]]);
            let range =
                losses().fold(f64::MAX, f64::min) - 1e-3..losses().fold(0.0, f64::max) + 1e-3;
            let mut chart = chart(&area, title, last_step, range)?;
            let mut mesh = chart.configure_mesh();
            mesh.max_light_lines(0)
                .x_desc("step")
                .x_label_formatter(&|x| format!("{x:.0}"))
                .draw()?;
            for (column, name, colour) in
                [(column, "training", BLUE), (column + 2, "held out", RED)]
            {
                let points = rows.iter().map(|row| (row[0], row[column]));
                let legend = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour);
                chart.draw_series(LineSeries::new(points, colour))?.label(name).legend(legend);
            }
            chart.configure_series_labels().position(SeriesLabelPosition::UpperRight).draw()?;
        }
        Ok(())
    })
}

/// Draws Elo and its interval against hours, from a start at zero.
pub fn elo(points: &[(f64, [f64; 3])], path: &Path) -> Result<()> {
    let points = || [(0.0, [0.0; 3])].into_iter().chain(points.iter().copied());
    let last_hour = points().map(|point| point.0).fold(0.01, f64::max);
    let elos = || points().flat_map(|point| point.1);
    write_svg(path, 700, |picture| {
        let range = elos().fold(0.0, f64::min) - 5.0..elos().fold(0.0, f64::max) + 5.0;
        let title = "Elo against the first weights, with 95% intervals";
        let mut chart = chart(picture, title, 1.02 * last_hour, range)?;
        chart.configure_mesh().max_light_lines(0).x_desc("hours").draw()?;
        chart.draw_series(LineSeries::new(points().map(|(hours, elo)| (hours, elo[1])), BLUE))?;
        let interval = |(hours, [low, _, high]): (f64, [f64; 3])| {
            PathElement::new([(hours, low), (hours, high)], RED)
        };
        chart.draw_series(points().map(interval))?;
        Ok(())
    })
}

fn write_svg(path: &Path, width: u32, draw: impl FnOnce(&Area) -> Result<()>) -> Result<()> {
    let mut svg = String::new();
    let picture = SVGBackend::with_string(&mut svg, (width, 400)).into_drawing_area();
    picture.fill(&WHITE)?;
    draw(&picture)?;
    drop(picture);
    files::replace(path, svg.as_bytes())
}

fn chart<'a, 'b: 'a>(
    area: &'a Area<'b>,
    title: &str,
    last_x: f64,
    y: Range<f64>,
) -> Result<Chart<'a, 'b>> {
    let mut builder = ChartBuilder::on(area);
    builder
        .caption(title, ("sans-serif", 20))
        .margin(20)
        .x_label_area_size(40)
        .y_label_area_size(50);
    Ok(builder.build_cartesian_2d(0.0..last_x, y)?)
}
