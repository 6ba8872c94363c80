//! The vectors of the patterns that one batch meets, and their gradients.

use shisan::{
    Colour, Rule,
    internals::{
        Pattern, View,
        features::{self, Embedding},
        views,
    },
};

use super::rows::{Row, ZERO, add_scaled};

pub const COLOURS: [Colour; 2] = [Colour::Black, Colour::White];
pub const TABLES: [Embedding; 3] = [Embedding::Channels, Embedding::Sources, Embedding::Queries];
const UNSEEN: u16 = u16::MAX;

/// A pattern's row for each colour, on cache lines of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Pair(pub [Row; 2]);

/// Only a small part of a rule's patterns is common, so each is worked out when first met.
pub struct Codebook {
    rule: Rule,
    views: &'static [[View; 2]],
    /// By pattern: its place in the lists below.
    places: Vec<u16>,
    patterns: Vec<Pattern>,
    /// These two are by table.
    pub vectors: [Vec<Pair>; 3],
    pub gradients: [Vec<Pair>; 3],
}

impl Codebook {
    pub fn new(rule: Rule) -> Self {
        // Growing would copy them several times in every step.
        let lists = || TABLES.map(|_| Vec::with_capacity(views(rule).len()));
        let (places, patterns) = (vec![UNSEEN; Pattern::LIMIT], Vec::new());
        Self { rule, views: views(rule), places, patterns, vectors: lists(), gradients: lists() }
    }

    #[inline(always)]
    pub fn place(&mut self, pattern: Pattern, weights: &[Row]) -> usize {
        if self.places[pattern.number()] == UNSEEN {
            self.add(pattern, weights);
        }
        self.places[pattern.number()].into()
    }

    #[inline(never)]
    fn add(&mut self, pattern: Pattern, weights: &[Row]) {
        self.places[pattern.number()] = self.patterns.len() as u16;
        self.patterns.push(pattern);
        for table in TABLES {
            let mut vectors = Pair([ZERO; 2]);
            for colour in COLOURS {
                let (rows, is_negated) = self.terms(table, pattern, colour);
                let sum = sum_of(rows, weights);
                vectors.0[colour] =
                    if is_negated { negated_where_positive(&sum, sum) } else { sum };
            }
            self.vectors[table as usize].push(vectors);
            self.gradients[table as usize].push(Pair([ZERO; 2]));
        }
    }

    /// The two rows of a vector, and whether it is minus their sum's absolute value.
    #[inline(always)]
    fn terms(&self, table: Embedding, pattern: Pattern, colour: Colour) -> ([usize; 2], bool) {
        let view = self.views[pattern.number()][colour];
        (table.rows(view, features::model(self.rule, colour)), table.is_negated(view))
    }

    /// Adds the patterns' gradients to those of the rows that they are made of.
    pub fn backward(&self, weights: &[Row], gradient: &mut [Row]) {
        for table in TABLES {
            for (&pattern, by_vector) in self.patterns.iter().zip(&self.gradients[table as usize]) {
                for colour in COLOURS {
                    let (rows, is_negated) = self.terms(table, pattern, colour);
                    let mut by_sum = by_vector.0[colour];
                    if is_negated {
                        by_sum = negated_where_positive(&sum_of(rows, weights), by_sum);
                    }
                    for row in rows {
                        add_scaled(&mut gradient[row], 1.0, &by_sum);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn sum_of([window, shapes]: [usize; 2], weights: &[Row]) -> Row {
    let mut sum = weights[window];
    add_scaled(&mut sum, 1.0, &weights[shapes]);
    sum
}

fn negated_where_positive(signs: &Row, row: Row) -> Row {
    std::array::from_fn(|at| if signs[at] > 0.0 { -row[at] } else { row[at] })
}
