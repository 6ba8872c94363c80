//! The vectors of the patterns that one batch meets, and their gradients.

use shisan::{
    Colour, Rule,
    internals::{Pattern, features, views},
};

use crate::rows::{Row, ZERO, add_scaled};

pub const COLOURS: [Colour; 2] = [Colour::Black, Colour::White];
const UNSEEN: u16 = u16::MAX;

/// Only a small part of a rule's patterns is common, so each is worked out when first met.
pub struct Codebook {
    rule: Rule,
    /// By pattern: its place in the three lists below.
    places: Vec<u16>,
    patterns: Vec<Pattern>,
    /// By colour.
    pub vectors: Vec<[Row; 2]>,
    pub slopes: Vec<[Row; 2]>,
}

impl Codebook {
    pub fn new(rule: Rule) -> Self {
        let places = vec![UNSEEN; Pattern::LIMIT];
        Self { rule, places, patterns: Vec::new(), vectors: Vec::new(), slopes: Vec::new() }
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
        self.vectors.push(COLOURS.map(|colour| {
            let ([window, shapes], signs) = self.terms(pattern, colour, weights);
            std::array::from_fn(|at| signs[at] * (weights[window][at] + weights[shapes][at]))
        }));
        self.slopes.push([ZERO; 2]);
    }

    /// The two rows of a vector, and the sign that each channel of their sum takes.
    fn terms(&self, pattern: Pattern, colour: Colour, weights: &[Row]) -> ([usize; 2], Row) {
        let view = views(self.rule)[pattern.number()][colour];
        let [window, shapes] = features::of_view(view, features::model(self.rule, colour));
        let flips = |at: usize| view.bare && weights[window][at] + weights[shapes][at] > 0.0;
        ([window, shapes], std::array::from_fn(|at| if flips(at) { -1.0 } else { 1.0 }))
    }

    /// Adds the patterns' gradients to those of the rows that they are made of.
    pub fn pull_back(self, weights: &[Row], gradient: &mut [Row]) {
        for (&pattern, slopes) in self.patterns.iter().zip(&self.slopes) {
            for colour in COLOURS {
                let (rows, signs) = self.terms(pattern, colour, weights);
                let slope = std::array::from_fn(|at| signs[at] * slopes[colour][at]);
                rows.into_iter().for_each(|row| add_scaled(&mut gradient[row], 1.0, &slope));
            }
        }
    }
}
