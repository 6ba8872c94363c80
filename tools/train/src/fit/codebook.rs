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
pub const EMBEDDINGS: [Embedding; 3] =
    [Embedding::Channels, Embedding::Sources, Embedding::Queries];
const UNSEEN: u16 = u16::MAX;

/// A pattern's row for each colour, on cache lines of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct ByColour(pub [Row; 2]);

/// Only a small part of a rule's patterns is common, so each is worked out when first met.
pub struct Codebook {
    rule: Rule,
    views: &'static [[View; 2]],
    /// By pattern: its index in the lists below.
    indices: Vec<u16>,
    patterns: Vec<Pattern>,
    /// These two are by embedding.
    pub vectors: [Vec<ByColour>; 3],
    pub gradients: [Vec<ByColour>; 3],
}

impl Codebook {
    pub fn new(rule: Rule) -> Self {
        // Growing would copy them several times in every step.
        let lists = || EMBEDDINGS.map(|_| Vec::with_capacity(views(rule).len()));
        let (indices, patterns) = (vec![UNSEEN; Pattern::LIMIT], Vec::new());
        Self { rule, views: views(rule), indices, patterns, vectors: lists(), gradients: lists() }
    }

    #[inline(always)]
    pub fn index(&mut self, pattern: Pattern, weights: &[Row]) -> usize {
        if self.indices[pattern.number()] == UNSEEN {
            self.add(pattern, weights);
        }
        self.indices[pattern.number()].into()
    }

    #[inline(never)]
    fn add(&mut self, pattern: Pattern, weights: &[Row]) {
        self.indices[pattern.number()] = self.patterns.len() as u16;
        self.patterns.push(pattern);
        for embedding in EMBEDDINGS {
            let mut vectors = ByColour([ZERO; 2]);
            for colour in COLOURS {
                let (rows, is_negated) = self.terms(embedding, pattern, colour);
                let sum = sum_of(rows, weights);
                vectors.0[colour] =
                    if is_negated { negated_where_positive(&sum, sum) } else { sum };
            }
            self.vectors[embedding as usize].push(vectors);
            self.gradients[embedding as usize].push(ByColour([ZERO; 2]));
        }
    }

    /// The two rows of a vector, and whether it is minus their sum's absolute value.
    #[inline(always)]
    fn terms(&self, embedding: Embedding, pattern: Pattern, colour: Colour) -> ([usize; 2], bool) {
        let view = self.views[pattern.number()][colour];
        (embedding.rows(view, features::model(self.rule, colour)), embedding.is_negated(view))
    }

    /// Adds the patterns' gradients to those of the rows that they are made of.
    pub fn backward(&self, weights: &[Row], gradient: &mut [Row]) {
        for embedding in EMBEDDINGS {
            for (&pattern, d_vector) in
                self.patterns.iter().zip(&self.gradients[embedding as usize])
            {
                for colour in COLOURS {
                    let (rows, is_negated) = self.terms(embedding, pattern, colour);
                    let mut d_sum = d_vector.0[colour];
                    if is_negated {
                        d_sum = negated_where_positive(&sum_of(rows, weights), d_sum);
                    }
                    for row in rows {
                        add_scaled(&mut gradient[row], 1.0, &d_sum);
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
