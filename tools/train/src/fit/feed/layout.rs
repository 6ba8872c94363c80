//! All that the GPU programs must know of the network and of a frame, so that it is written once.

use anyhow::Result;
use serde_json::{Map, Value, json};
use shisan::{
    Colour,
    internals::{
        Pattern, RULES, View, Weights,
        features::*,
        gnn::{
            self,
            features::{
                FACTS, GAPS, INPUT_CEILING, MESSAGE_CEILING, MESSAGE_DIVISOR, POOL_DIVISOR,
                WEIGHT_STEPS,
            },
            graph::{MAX_VERTICES, SPANS},
        },
        views,
    },
};

use super::{frame::*, graphs::*};
use crate::fit::{
    codebook::{COLOURS, TABLES},
    factors::Factors,
    losses::{MAX_SEARCHED, SWING_TAIL, SWING_WEIGHT},
    rows,
};

/// Each constant under its own name.
macro_rules! named {
    ($($name:ident),* $(,)?) => { [$((stringify!($name).to_owned(), json!($name))),*] };
}

pub fn describe(start: &Weights) -> Result<Value> {
    let factors = Factors::new(&(0..ROWS).step_by(MODEL_ROWS).collect());
    let links = factors.links.iter().map(|link| (link.weight, link.parameter, link.scale));
    let file = rows::to_weights(&rows::from_weights(start))?.file().to_vec();
    let (header, body) = file.split_at(file.len() - ROWS * size_of::<[i16; WIDTH]>());
    Ok(json!({
        "constants": constants(),
        "sides": SIDES,
        "header": header,
        "gnn_header": gnn::file::HEADER,
        "start": Vec::from_iter(body.as_chunks().0.iter().copied().map(i16::from_le_bytes)),
        "links": Vec::from_iter(links),
        "habits": Vec::from_iter(factors.habits.iter().map(|habit| [habit.spread, habit.decay])),
        "vectors": vectors(),
        "shapes": RULES.map(|rule| {
            let shapes = |views: &[View; 2]| views[Colour::Black].shapes.map(|shape| shape as u8);
            Vec::from_iter(views(rule).iter().map(shapes))
        }),
    }))
}

fn constants() -> Map<String, Value> {
    const PATTERNS: usize = Pattern::LIMIT;
    let query_table = ("QUERY_TABLE".to_owned(), json!(Table::Queries.shapes_row(0)));
    let numbers = named! {
        WIDTH, ONE, CEILING, LINE_CEILING, PIVOT_CEILING, ACCUMULATOR_DIVISOR, REGION_STEPS,
        REGION_DIVISOR, FORCING_DIVISOR, THREATS, FIRST, SECOND, SECOND_BIAS, OUTPUT, CONTEXT, POLICY,
        PROXIMITY, LINE_CONTEXT, LINE_POLICY, REGION, REGION_BIAS, REGION_FIRST, SWINGS, SWING_BIAS,
        PIVOTS, PIVOT_FIRST, DEFENCE_FIRST, MODEL_ROWS, PATTERNS, MAX_SEARCHED, SWING_TAIL,
        SWING_WEIGHT, UNIT, GOOD_MOVES_AT, TILES_AT, PIVOTS_AT, CELLS_AT, NEW_PIVOT, CELL_WORDS,
        PROXIMITY_BITS, WINDOWS, LINE_TABLES, MAX_VERTICES, SPANS, VERTICES_AT, VERTEX_WORDS, EDGES_AT, GRAPH_WORDS, VERTEX_BITS, FACTS, GAPS, INPUT_CEILING, MESSAGE_CEILING, MESSAGE_DIVISOR, POOL_DIVISOR, WEIGHT_STEPS,
    };
    let fields = (0..).zip(FIELDS).map(|(at, name)| (format!("FIELD_{name}"), json!(at)));
    let flags = (0..).zip(FLAGS).map(|(bit, name)| (format!("FLAG_{name}"), json!(1 << bit)));
    let proximity = ("PROXIMITY_SHIFT".to_owned(), json!(FLAGS.len()));
    numbers.into_iter().chain(fields).chain(flags).chain([proximity, query_table]).collect()
}

/// For each vector: its place in a codebook by rule, pattern, table and colour, the two rows that it
/// adds up, and 1 if it is minus their sum's absolute value.
fn vectors() -> Vec<[usize; 4]> {
    let mut vectors = Vec::new();
    for (number, rule) in RULES.into_iter().enumerate() {
        for (pattern, views) in (number * Pattern::LIMIT..).zip(views(rule)) {
            let kinds = TABLES.into_iter().flat_map(|table| COLOURS.map(|colour| (table, colour)));
            for (place, (table, colour)) in (pattern * TABLES.len() * COLOURS.len()..).zip(kinds) {
                let [window, shapes] = table.rows(views[colour], model(rule, colour));
                vectors.push([place, window, shapes, table.is_negated(views[colour]).into()]);
            }
        }
    }
    vectors
}
