//! Builds each of the engine's weights as a sum of shared parameters.
//!
//! Most combinations are rare, and each rule has only a part of the games. So a combination's
//! weight is the sum of terms for its single shapes, its pairs of shapes and itself, and each term
//! has a part common to all models and a part of its own. What has little data then falls back on
//! what has much.

use std::collections::HashMap;

use shisan::{
    Colour, Rule,
    internals::{Combination, MODEL_COUNT, Shape, Shapes, features, model_index},
};

/// What a parameter stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    table: usize,
    /// `None` for the part common to all models.
    model: Option<usize>,
    part: Vec<usize>,
}

/// One parameter's part in one weight.
struct Link {
    weight: u32,
    parameter: u32,
    scale: f32,
}

#[derive(Default)]
pub struct Factors {
    links: Vec<Link>,
    parameters: HashMap<Key, u32>,
}

impl Factors {
    pub const WEIGHTS: usize = MODEL_COUNT * features::COUNT;

    pub fn new() -> Self {
        let mut factors = Self::default();
        let renju = [Colour::Black, Colour::White].map(|mover| model_index(Rule::Renju, mover));
        for model in 0..MODEL_COUNT {
            let opponent = renju.iter().position(|&m| m == model).map_or(model, |at| renju[1 - at]);
            for shapes in sorted_shapes() {
                factors.add_combination(model, opponent, shapes);
            }
            for threats in 0..features::POLICY - features::THREAT_VALUE {
                let bits = (0..9).filter(|bit| threats >> bit & 1 == 1).map(|bit| (vec![bit], 0.3));
                let parts: Vec<_> = bits.chain([(vec![], 0.3), (vec![threats, 0], 0.15)]).collect();
                factors.link(
                    model,
                    features::THREAT_VALUE + threats,
                    (features::THREAT_VALUE, model),
                    &parts,
                    1.0,
                );
            }
            for block in [features::POLICY, features::POLICY + features::POLICY_BLOCK] {
                for feature in block + features::PROXIMITY..block + features::POLICY_BLOCK {
                    factors.link(model, feature, (feature, model), &[(vec![], 0.5)], 1.0);
                }
            }
        }
        factors
    }

    fn add_combination(&mut self, model: usize, opponent: usize, shapes: [Shape; 4]) {
        let number = Combination::new(Shapes::from_fn(|d| shapes[d as usize]), false).number();
        // An occupied cell has this number too, and must add nothing to the value.
        if number != 0 {
            // A value is what the shapes are worth to their owner, plus what having the move adds.
            // Cells far from any stone get no such part, or it would grow with the board.
            let parts = parts(shapes, [0.01, 0.015, 0.025]);
            let (own, other) = (features::OWN_VALUE + number, features::OTHER_VALUE + number);
            self.link(model, own, (features::OWN_VALUE, model), &parts, 1.0);
            self.link(model, other, (features::OWN_VALUE, opponent), &parts, -1.0);
            if shapes[3] > Shape::OpenOne {
                self.link(model, own, (features::OTHER_VALUE, model), &parts, 0.6);
                self.link(model, other, (features::OTHER_VALUE, opponent), &parts, 0.6);
            }
        }
        let parts = parts(shapes, [0.5, 0.25, 0.2]);
        for block in [features::POLICY, features::POLICY + features::POLICY_BLOCK] {
            for table in [block + features::ATTACK, block + features::DEFENCE] {
                self.link(model, table + number, (table, model), &parts, 1.0);
            }
        }
    }

    /// Adds `parts` of the parameters of a table and model to one weight. A part's scale is how
    /// large it is expected to be, since all parameters are pulled towards zero alike.
    fn link(
        &mut self,
        model: usize,
        feature: usize,
        (table, owner): (usize, usize),
        parts: &[(Vec<usize>, f32)],
        factor: f32,
    ) {
        for (part, scale) in parts {
            for (owner, share) in [(None, 1.0), (Some(owner), 0.5)] {
                let next = self.parameters.len() as u32;
                let key = Key { table, model: owner, part: part.clone() };
                self.links.push(Link {
                    weight: (model * features::COUNT + feature) as u32,
                    parameter: *self.parameters.entry(key).or_insert(next),
                    scale: factor * share * scale,
                });
            }
        }
    }

    pub fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    pub fn weights(&self, parameters: &[f32]) -> Vec<f32> {
        let mut weights = vec![0.0; Self::WEIGHTS];
        for link in &self.links {
            weights[link.weight as usize] += link.scale * parameters[link.parameter as usize];
        }
        weights
    }

    /// The gradient with respect to the parameters, from that with respect to the weights.
    pub fn pull_back(&self, by_weight: &[f32]) -> Vec<f32> {
        let mut gradient = vec![0.0; self.parameter_count()];
        for link in &self.links {
            gradient[link.parameter as usize] += link.scale * by_weight[link.weight as usize];
        }
        gradient
    }
}

/// Every multiset of four shapes, weakest shape first.
fn sorted_shapes() -> impl Iterator<Item = [Shape; 4]> {
    let all = (0..1 << 16).map(|bits| [0, 4, 8, 12].map(|shift| Shape::from_bits(bits >> shift)));
    all.filter(|shapes| shapes.is_sorted())
}

/// The single shapes, the pairs and the whole, each with the scale of its kind.
fn parts(shapes: [Shape; 4], [single, pair, whole]: [f32; 3]) -> Vec<(Vec<usize>, f32)> {
    let shapes = shapes.map(|shape| shape as usize);
    let mut parts = vec![(shapes.to_vec(), whole)];
    for (at, &first) in shapes.iter().enumerate() {
        parts.push((vec![first], single));
        parts.extend(shapes[at + 1..].iter().map(|&second| (vec![first, second], pair)));
    }
    parts
}
