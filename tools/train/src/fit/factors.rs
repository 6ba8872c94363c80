//! Builds each row of the engine's weights as a sum of shared parameters.
//!
//! This is known as factorisation. Most windows are rare, and each rule has only a part of the games. So
//! a window's row has a term for each of its halves beside its own, and a model's rows have a term common
//! to all models. What has little data then falls back on what has much.
//!
//! A checkpoint lists the parameters in the order in which they are first linked here, so new terms
//! go last.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use shisan::internals::{
    View,
    features::{
        self, CLASSES, CONTEXT, EFFECTS, Embedding, FIRST, LINE_CONTEXT, LINE_POLICY, MODEL_ROWS,
        MODELS, OUTPUT, PIVOT_FIRST, PIVOTS, POLICY, PROXIMITY, REGION, REGION_BIAS, REGION_FIRST,
        SECOND_BIAS, SHAPE_ROWS, SHAPES, THREATS, UNCERTAINTY_BIAS, WINDOWS,
    },
};

use super::rows::{Row, ZERO, add_scaled};

/// How a row of parameters is trained.
#[derive(Clone, Copy)]
pub struct Regularisation {
    /// It starts at random within this of zero, unless the fit's starting weights have its part.
    pub init_range: f32,
    /// How far it is pulled towards zero in one pass over the data, as a logarithm.
    pub decay: f32,
}

const COMMON: Regularisation = Regularisation { init_range: 0.0, decay: 0.1 };
const PER_MODEL: Regularisation = Regularisation { init_range: 0.0, decay: 0.5 };
const RARE: Regularisation = Regularisation { init_range: 0.0, decay: 1.5 };
/// How fast a model's own term learns, beside the common one.
const OWN_SCALE: f32 = 0.4;

fn random(init_range: f32) -> Regularisation {
    Regularisation { init_range, ..COMMON }
}

/// What a row of parameters stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Half(Embedding, u8),
    OwnShape(Embedding, usize),
    OtherShape(Embedding, usize),
    AnyThreats,
    Threat(usize),
    /// The row with this number within a model.
    Whole(usize),
    /// Shared by the rows of one block of the pivots that agree in one part of their index. It holds the
    /// block's first row, that part's value, and which part it is.
    PivotPart(usize, usize, u8),
}

/// One parameter row's part in one weight row. Adam's steps are of one size, so `scale` also says
/// how fast that part learns.
struct Link {
    weight: usize,
    parameter: usize,
    scale: f32,
}

#[derive(Default)]
pub struct Factors {
    links: Vec<Link>,
    /// By term, and by model unless it is common to all.
    parameters: HashMap<(Term, Option<usize>), usize>,
    pub regularisations: Vec<Regularisation>,
}

impl Factors {
    /// Only the models that start at the rows in `models` are built. The others would drift with the
    /// common terms, and have no games to hold them in place.
    pub fn new(models: &HashSet<usize>) -> Self {
        let mut factors = Self::default();
        factors.link_windows(Embedding::Channels, |_| None, 1.0, random(0.06));
        factors.link_heads();
        factors.link_windows(Embedding::Channels, Some, OWN_SCALE, PER_MODEL);
        factors.link_lines();
        factors.link_regions_and_uncertainties();
        (0..MODELS).for_each(|model| factors.link_pivots_and_defences(model));
        factors.links.retain(|link| models.contains(&(link.weight / MODEL_ROWS * MODEL_ROWS)));
        factors
    }

    /// `owner` says whose terms a model's windows get: its own, or those common to all.
    fn link_windows(
        &mut self,
        embedding: Embedding,
        owner: fn(usize) -> Option<usize>,
        scale: f32,
        of_half: Regularisation,
    ) {
        for model in 0..MODELS {
            for (low, high) in (0..View::HALVES as u8).flat_map(|h| (0..=h).map(move |l| (l, h))) {
                let row = embedding.window_row([low, high]);
                let weight = model * MODEL_ROWS + row;
                self.link(weight, (Term::Whole(row), owner(model)), 0.5 * scale, RARE);
                self.link(weight, (Term::Half(embedding, low), owner(model)), scale, of_half);
                self.link(weight, (Term::Half(embedding, high), owner(model)), scale, of_half);
            }
        }
    }

    fn link_heads(&mut self) {
        for model in 0..MODELS {
            for row in 0..WINDOWS {
                let mut link = |term, scale, regularisation| {
                    self.link_twice(model, row, term, scale, regularisation)
                };
                match row {
                    SHAPES..THREATS => {
                        self.link_shapes(Embedding::Channels, model, row - SHAPES, 0.06)
                    }
                    THREATS..FIRST => {
                        link(Term::Whole(row), 0.7, PER_MODEL);
                        link(Term::AnyThreats, 1.0, COMMON);
                        let held = (0..9).filter(|bit| (row - THREATS) >> bit & 1 == 1);
                        held.for_each(|bit| link(Term::Threat(bit), 1.0, COMMON));
                    }
                    FIRST..SECOND_BIAS | OUTPUT => link(Term::Whole(row), 0.7, random(0.25)),
                    SECOND_BIAS => link(Term::Whole(row), 1.0, COMMON),
                    CONTEXT..POLICY => link(Term::Whole(row), 1.5, COMMON),
                    POLICY..PROXIMITY => link(Term::Whole(row), 3.0, random(0.1)),
                    PROXIMITY.. => link(Term::Whole(row), 3.0, COMMON),
                }
            }
        }
    }

    /// The queries start at zero, so that new line sums change nothing until they have learnt.
    fn link_lines(&mut self) {
        for (embedding, init_range) in [(Embedding::Sources, 0.1), (Embedding::Queries, 0.0)] {
            self.link_windows(embedding, |_| None, 1.0, random(0.3 * init_range));
            self.link_windows(embedding, Some, OWN_SCALE, PER_MODEL);
            for model in 0..MODELS {
                (0..SHAPE_ROWS)
                    .for_each(|shapes| self.link_shapes(embedding, model, shapes, init_range));
            }
        }
        for model in 0..MODELS {
            for row in LINE_CONTEXT..LINE_POLICY {
                self.link_twice(model, row, Term::Whole(row), 1.0, COMMON);
            }
            self.link_twice(model, LINE_POLICY, Term::Whole(LINE_POLICY), 3.0, random(0.2));
        }
    }

    /// The first layer's rows start at zero, so that new regions change nothing until they have learnt.
    fn link_regions_and_uncertainties(&mut self) {
        for model in 0..MODELS {
            for row in REGION..PIVOTS {
                let (scale, regularisation) = match row {
                    ..REGION_BIAS => (0.25, random(0.2)),
                    REGION_BIAS => (1.0, COMMON),
                    REGION_FIRST..UNCERTAINTY_BIAS => (0.7, COMMON),
                    UNCERTAINTY_BIAS.. => (1.0, COMMON),
                };
                self.link_twice(model, row, Term::Whole(row), scale, regularisation);
            }
        }
    }

    /// As with the regions, the first layer's rows start at zero.
    fn link_pivots_and_defences(&mut self, model: usize) {
        let mut link = |row: usize, first: usize, parts: &[usize]| {
            self.link_twice(model, PIVOTS + row, Term::Whole(PIVOTS + row), 1.0, PER_MODEL);
            for (kind, &part) in (0..).zip(parts) {
                let term = Term::PivotPart(first, part, kind);
                self.link_twice(model, PIVOTS + row, term, 1.0, random(0.1));
            }
        };
        for side in 0..2 {
            for is_along in [false, true] {
                let first = features::pivot_shapes_row(side, is_along, 0);
                for shapes in 0..SHAPE_ROWS {
                    link(first + shapes, first, &[shapes / 16, shapes % 16]);
                }
            }
            for first in (0..EFFECTS).map(|effect| features::partner_row(side, effect, 0)) {
                for [own, other] in (0..CLASSES * CLASSES).map(|n| [n / CLASSES, n % CLASSES]) {
                    for is_defence in [false, true] {
                        let mark = features::mark([own, other], is_defence);
                        link(first + mark, first, &[own, other, is_defence.into()]);
                    }
                }
            }
        }
        for row in PIVOT_FIRST..MODEL_ROWS {
            self.link_twice(model, row, Term::Whole(row), 1.0, COMMON);
        }
    }

    fn link_shapes(&mut self, embedding: Embedding, model: usize, shapes: usize, init_range: f32) {
        let row = embedding.shapes_row(shapes);
        self.link_twice(model, row, Term::Whole(row), 0.7, random(init_range));
        let (own, other) = (shapes / 16, shapes % 16);
        for term in [Term::OwnShape(embedding, own), Term::OtherShape(embedding, other)] {
            self.link_twice(model, row, term, 1.0, random(init_range));
        }
    }

    /// Gives a row a term that is common to all models, and the same term of the model's own.
    fn link_twice(
        &mut self,
        model: usize,
        row: usize,
        term: Term,
        scale: f32,
        regularisation: Regularisation,
    ) {
        let own =
            Regularisation { init_range: 0.0, decay: regularisation.decay.max(PER_MODEL.decay) };
        self.link(model * MODEL_ROWS + row, (term, None), scale, regularisation);
        self.link(model * MODEL_ROWS + row, (term, Some(model)), OWN_SCALE * scale, own);
    }

    fn link(
        &mut self,
        weight: usize,
        key: (Term, Option<usize>),
        scale: f32,
        regularisation: Regularisation,
    ) {
        let parameter = *self.parameters.entry(key).or_insert_with(|| {
            self.regularisations.push(regularisation);
            self.regularisations.len() - 1
        });
        self.links.push(Link { weight, parameter, scale });
    }

    /// The rows from `first_random` on are random, and those before it zero.
    pub fn initial_parameters(&self, first_random: usize) -> Vec<Row> {
        let (mut rng, mut parameters) = (Rng::with_seed(0), vec![ZERO; self.regularisations.len()]);
        for (row, regularisation) in
            parameters.iter_mut().zip(&self.regularisations).skip(first_random)
        {
            *row = ZERO.map(|_| regularisation.init_range * (2.0 * rng.f32() - 1.0));
        }
        parameters
    }

    /// Adds the parameters' part to `weights`.
    #[inline(always)]
    pub fn expand(&self, parameters: &[Row], weights: &mut [Row]) {
        for link in &self.links {
            add_scaled(&mut weights[link.weight], link.scale, &parameters[link.parameter]);
        }
    }

    /// The gradient with respect to the parameters, from that with respect to the weights.
    #[inline(always)]
    pub fn backward(&self, d_weight: &[Row], gradient: &mut [Row]) {
        gradient.fill(ZERO);
        for link in &self.links {
            add_scaled(&mut gradient[link.parameter], link.scale, &d_weight[link.weight]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::legacy::PARAMETER_ROWS;

    #[test]
    fn the_parameters_of_the_first_release_come_first() {
        let factors = Factors::new(&(0..MODELS).map(|model| model * MODEL_ROWS).collect());
        let is_old = |link: &Link| link.weight % MODEL_ROWS < features::LINE_TABLES;
        assert!(factors.links.iter().all(|link| is_old(link) == (link.parameter < PARAMETER_ROWS)));
    }
}
