//! The GNN's weights, and what they make of a graph.

use std::{array::from_fn, sync::Arc};

use once_cell::sync::Lazy;

use super::{
    Inputs,
    features::*,
    file,
    graph::{Graph, MAX_EDGES, MAX_VERTICES},
    layer::{Layer, activate, input},
};
use crate::{
    nnue::features::{ONE, WIDTH},
    platform::simd::{Half, Simd, Vector},
};

/// A layer takes this many vertices at once.
const GROUP: usize = 4;
/// As a power of two it spares bounds checks.
const ROOM: usize = MAX_VERTICES.next_power_of_two();

pub struct Network {
    rows: Box<[Vector; LAST]>,
    rounds: Vec<Round>,
    last: Layer,
    of_mean: Layer,
    of_strongest: Layer,
    second: Layer,
}

struct Round {
    offer: Layer,
    keep: Layer,
    hear: Layer,
    out: Layer,
    pool: Layer,
    bias: Vector,
}

/// Room for the work on one graph.
pub struct Scratch {
    /// These four are by vertex.
    states: [Vector; ROOM],
    inputs: [Half; ROOM],
    offers: [Vector; ROOM],
    heard: [Vector; ROOM],
    edge_biases: [Vector; MAX_EDGES],
}

impl Scratch {
    pub const EMPTY: Self = Self {
        states: [Vector::ZERO; _],
        inputs: [Half::ZERO; _],
        offers: [Vector::ZERO; _],
        heard: [Vector::ZERO; _],
        edge_biases: [Vector::ZERO; _],
    };
}

/// What is to be added to the NNUE's logits, in parts of [`ONE`].
pub struct Corrections {
    /// The value, the fall and the rise.
    pub forecast: [i32; 3],
    /// By vertex.
    pub moves: [i32; MAX_VERTICES],
}

impl Network {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: Lazy<Arc<Network>> = Lazy::new(|| {
            Arc::new(Network::new(&file::read(file::BUILT_IN).expect("a test checks this file")))
        });
        BUILT_IN.clone()
    }

    /// From the rows of a whole [`file`].
    pub fn new(rows: &[[i16; WIDTH]]) -> Self {
        let round = |rows: &[[i16; WIDTH]]| {
            let [offer, keep, hear, out, pool] =
                [OFFER, KEEP, HEAR, OUT, POOL].map(|first| Layer::new(&rows[first..]));
            Round { offer, keep, hear, out, pool, bias: Vector(rows[ROUND_BIAS]) }
        };
        let [last, of_mean, of_strongest, second] =
            [LAST, OF_MEAN, OF_STRONGEST, SECOND].map(|first| Layer::new(&rows[first..]));
        let rounds = rows[ROUNDS..].chunks(ROUND_ROWS).map(round).collect();
        Self {
            rows: Box::new(from_fn(|row| Vector(rows[row]))),
            rounds,
            last,
            of_mean,
            of_strongest,
            second,
        }
    }

    #[inline(always)]
    pub(super) fn correct<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        inputs: &Inputs,
    ) -> Corrections {
        let Inputs { graph, gaps, facts, .. } = inputs;
        let zero = simd.load(&Vector::ZERO);
        let common = self.sum(simd, fact_rows(FACT_ROWS, *facts), zero);
        for ((state, vertex), &gap) in scratch.states.iter_mut().zip(&graph.vertices).zip(gaps) {
            *state = simd.store(self.sum(simd, vertex_rows(vertex, gap), common));
        }
        for (bias, edge) in scratch.edge_biases.iter_mut().zip(graph.edges()) {
            *bias = simd.store(self.sum(simd, edge_rows(edge), zero));
        }
        let mut strongest = Vector::ZERO;
        for round in &self.rounds {
            strongest = round.pass_messages(simd, scratch, graph, &strongest);
        }
        self.conclude(simd, scratch, graph.vertices.len(), *facts)
    }

    #[inline(always)]
    fn sum<S: Simd>(
        &self,
        simd: S,
        rows: impl IntoIterator<Item = usize>,
        mut sum: S::Shorts,
    ) -> S::Shorts {
        for row in rows {
            sum = simd.add(sum, simd.load(&self.rows[row]));
        }
        sum
    }

    #[inline(always)]
    fn conclude<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        count: usize,
        facts: u64,
    ) -> Corrections {
        let Self { last, of_mean, of_strongest, second, .. } = self;
        let Scratch { states, inputs, offers: hidden, .. } = scratch;
        for vertex in 0..count {
            inputs[vertex] = input(simd, &states[vertex], 1);
            hidden[vertex] = self.rows[LAST_BIAS];
        }
        let inputs = &inputs.as_chunks::<GROUP>().0[..count.div_ceil(GROUP)];
        for (inputs, hidden) in inputs.iter().zip(hidden.as_chunks_mut().0) {
            last.apply(simd, inputs, hidden);
        }
        let mut corrections = Corrections { forecast: [0; _], moves: [0; _] };
        let [mut mean, mut strongest] = [simd.load(&Vector::ZERO); 2];
        for (correction, hidden) in corrections.moves.iter_mut().zip(&hidden[..count]) {
            let units = activate(simd, hidden);
            *correction = self.output(simd, units, 3);
            mean = simd.add(mean, simd.divide(units, POOL_DIVISOR));
            strongest = larger(simd, strongest, units);
        }

        let mut first = [simd.store(self.sum(
            simd,
            fact_rows(FACT_ROWS + FACTS, facts),
            simd.load(&Vector::ZERO),
        ))];
        of_mean.apply(simd, &[input(simd, &simd.store(mean), 1)], &mut first);
        of_strongest.apply(simd, &[input(simd, &simd.store(strongest), 1)], &mut first);
        let mut sums = [self.rows[SECOND_BIAS]];
        second.apply(simd, &[input(simd, &first[0], 1)], &mut sums);
        for (number, correction) in corrections.forecast.iter_mut().enumerate() {
            *correction = self.output(simd, activate(simd, &sums[0]), number);
        }
        corrections
    }

    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, units: S::Shorts, number: usize) -> i32 {
        simd.total(simd.multiply_pairs(units, simd.load(&self.rows[OUTPUTS + number]))) / ONE
    }
}

impl Round {
    /// Each vertex makes an offer to its neighbours, and takes in what it hears from them. It also
    /// hears each hidden unit's `strongest` in the round before. Returns those of this round.
    #[inline(always)]
    fn pass_messages<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        graph: &Graph,
        strongest: &Vector,
    ) -> Vector {
        let Self { offer, keep, hear, out, pool, .. } = self;
        let (Scratch { states, inputs, offers, heard, edge_biases }, count) =
            (scratch, graph.vertices.len());
        for vertex in 0..count {
            inputs[vertex] = input(simd, &states[vertex], 1);
            (offers[vertex], heard[vertex]) = (Vector::ZERO, Vector::ZERO);
        }
        let groups = count.div_ceil(GROUP);
        let inputs = &inputs.as_chunks::<GROUP>().0[..groups];
        for (inputs, offers) in inputs.iter().zip(offers.as_chunks_mut().0) {
            offer.apply(simd, inputs, offers);
        }
        for (edge, bias) in graph.edges().iter().zip(edge_biases) {
            let message =
                simd.add(simd.load(&offers[usize::from(edge.from) % ROOM]), simd.load(bias));
            let sum = &mut heard[usize::from(edge.to) % ROOM];
            *sum = simd.store(simd.add(simd.load(sum), simd.clip(message, MESSAGE_CEILING)));
        }

        let mut bias = [self.bias];
        pool.apply(simd, &[input(simd, strongest, 1)], &mut bias);
        let (mut strongest, mut bytes) = (simd.load(&Vector::ZERO), [Half::ZERO; GROUP]);
        for (group, (inputs, states)) in inputs.iter().zip(states.as_chunks_mut().0).enumerate() {
            let mut hidden = [bias[0]; GROUP];
            for (bytes, heard) in bytes.iter_mut().zip(&heard[group * GROUP..]) {
                *bytes = input(simd, heard, MESSAGE_DIVISOR);
            }
            keep.apply(simd, inputs, &mut hidden);
            hear.apply(simd, &bytes, &mut hidden);
            for at in 0..GROUP {
                bytes[at] = input(simd, &hidden[at], 1);
                // What fills up the last group is stale.
                if group * GROUP + at < count {
                    strongest = larger(simd, strongest, activate(simd, &hidden[at]));
                }
            }
            out.apply(simd, &bytes, states);
        }
        simd.store(strongest)
    }
}

/// Of numbers that are not negative.
#[inline(always)]
fn larger<S: Simd>(simd: S, a: S::Shorts, b: S::Shorts) -> S::Shorts {
    simd.add(a, simd.clip(simd.subtract(b, a), i16::MAX))
}
