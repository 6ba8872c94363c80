//! Builds each row of the engine's weights as a sum of shared parameters.
//!
//! Most windows are rare, and each rule has only a part of the games. So a window's row has a term
//! for each of its halves beside its own, and a model's rows have a term common to all models. What
//! has little data then falls back on what has much.

use std::collections::HashMap;

use shisan::internals::{
    View,
    features::{
        self, CONTEXT, FIRST, MODEL_ROWS, MODELS, OUTPUT, POLICY, PROXIMITY, SECOND_BIAS, SHAPES,
        THREATS, WINDOW_ROWS,
    },
};

use crate::rows::{Row, ZERO, add_scaled};

/// How a row of parameters is trained.
#[derive(Clone, Copy)]
pub struct Habit {
    /// It starts at random within this, unless training starts from earlier weights.
    pub spread: f32,
    /// How far it is pulled towards zero in one pass over the data, as a logarithm.
    pub decay: f32,
}

const COMMON: Habit = Habit { spread: 0.0, decay: 0.1 };
const PER_MODEL: Habit = Habit { spread: 0.0, decay: 0.5 };
const RARE: Habit = Habit { spread: 0.0, decay: 1.5 };

/// What a row of parameters stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Half(u8),
    OwnShape(usize),
    OtherShape(usize),
    AnyThreats,
    Threat(usize),
    /// The windows' row, or the row within a model, with this number.
    Window(usize),
    Whole(usize),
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
    pub habits: Vec<Habit>,
}

impl Factors {
    pub fn new() -> Self {
        let mut factors = Self::default();
        let random = |spread| Habit { spread, ..COMMON };
        for high in 0..View::HALVES as u8 {
            for low in 0..=high {
                let row = features::window_row([low, high]);
                factors.link(row, (Term::Window(row), None), 0.5, RARE);
                factors.link(row, (Term::Half(low), None), 1.0, random(0.06));
                factors.link(row, (Term::Half(high), None), 1.0, random(0.06));
            }
        }
        for model in 0..MODELS {
            for row in 0..MODEL_ROWS {
                let mut link = |term, scale, habit: Habit| {
                    let weight = WINDOW_ROWS + model * MODEL_ROWS + row;
                    let own = Habit { spread: 0.0, decay: habit.decay.max(PER_MODEL.decay) };
                    factors.link(weight, (term, None), scale, habit);
                    factors.link(weight, (term, Some(model)), 0.4 * scale, own);
                };
                match row {
                    SHAPES..THREATS => {
                        link(Term::Whole(row), 0.7, random(0.06));
                        link(Term::OwnShape((row - SHAPES) / 16), 1.0, random(0.06));
                        link(Term::OtherShape((row - SHAPES) % 16), 1.0, random(0.06));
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
        factors
    }

    fn link(&mut self, weight: usize, key: (Term, Option<usize>), scale: f32, habit: Habit) {
        let parameter = *self.parameters.entry(key).or_insert_with(|| {
            self.habits.push(habit);
            self.habits.len() - 1
        });
        self.links.push(Link { weight, parameter, scale });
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
    pub fn pull_back(&self, by_weight: &[Row], gradient: &mut [Row]) {
        gradient.fill(ZERO);
        for link in &self.links {
            add_scaled(&mut gradient[link.parameter], link.scale, &by_weight[link.weight]);
        }
    }
}
