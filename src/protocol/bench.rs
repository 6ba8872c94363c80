//! A fixed piece of work. On one thread its node count is a signature of the search and the
//! weights: a change that is meant only to be faster must leave it alone.

use std::{fmt, time::Duration};

use anyhow::Result;

use super::output;
use crate::{
    engine::api::{Engine, Limits},
    game::{Position, Rule, parse_points},
    platform::Cpu,
};

const DEPTH: u32 = 14;

/// Level openings and middle games from self-play.
const POSITIONS: [(Rule, usize, &str); 12] = [
    (Rule::ExactFive, 15, "f5e4c4d5f4f7g3f3c6d6d7e8h5e6g5i5e7h6g2g4f6d8g8g7f8c7e5h2j4"),
    (Rule::ExactFive, 15, "h14f10g14f9i14f14j14k14i13i12j13j12h12h13"),
    (Rule::ExactFive, 15, "l6m5o4l5o3n5"),
    (Rule::Freestyle, 15, "f13c10f12e9c13g12f9f11e10g11g10f10d8e8e11g13d11"),
    (Rule::Freestyle, 15, "g10h9l10g9i9h8h10f10i7j8i8i10h7f7g8f9f8j9j7k7k8h5l11l9k11m9"),
    (Rule::Freestyle, 15, "l2j4k5h4k2"),
    (Rule::Freestyle, 20, "a6b7d6e9"),
    (Rule::Freestyle, 20, "e4f3a6d6f4f6g6d4d3f5g5g4e6e3g7h5"),
    (
        Rule::Freestyle,
        20,
        "l20o19n17m19m16q17l15o18p18n19p19p16o17q16p17n16n15o16r16l17o15m15k16j17k17k14",
    ),
    (Rule::Renju, 15, "c3c2i5h4d3"),
    (Rule::Renju, 15, "e14g12g13d10g10g14h12i11f11e12f10i10h11d11f13f12"),
    (Rule::Renju, 15, "j6h8k12k10j12i12j11j10i10h9l11h11h10j13g10i11k11g13h12i13h13m11l10k14l15m9"),
];

pub fn run(threads: usize) -> Result<()> {
    bench(threads, |line| output::line(line))
}

/// Passes each line of the result to `print`.
pub fn bench(threads: usize, mut print: impl FnMut(fmt::Arguments)) -> Result<()> {
    let mut engine = Engine::new();
    engine.set_threads(threads);
    engine.set_memory_limit(Some(64 << 20));
    let limits = Limits { depth: Some(DEPTH), ..Limits::default() };
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for (rule, size, moves) in POSITIONS {
        let mut position = Position::new(rule, size)?;
        position.play_all(&parse_points(moves)?)?;
        engine.clear();
        let report = engine.search(&position, &limits)?;
        print(format_args!(
            "{rule:?} {size} {moves}: {} after {} nodes",
            report.best, report.nodes
        ));
        nodes += report.nodes;
        time += report.elapsed;
    }
    print(format_args!("instructions: {}", Cpu::chosen().name()));
    print(format_args!("nodes: {nodes}"));
    print(format_args!("nodes/s: {:.0}", nodes as f64 / time.as_secs_f64()));
    Ok(())
}
