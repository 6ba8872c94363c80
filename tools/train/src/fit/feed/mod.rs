//! Serves the GPU programs of `tools/distil`, so that they need to know nothing of the rules.

mod frame;
mod graphs;
mod layout;
mod trees;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use fastrand::Rng;
use frame::Frames;
use shisan::internals::Symmetry;

use super::targets::{self, Origin};
use crate::{
    files,
    games::{Player, store},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// As JSON: the network's dimensions, its parameters and the fields of a frame
    Layout {
        /// Weights to start from, instead of the built-in ones
        #[arg(long)]
        from: Option<PathBuf>,
    },
    /// Frames with targets, from one pass over a file. Each game is turned or mirrored at random
    Games {
        file: PathBuf,
        #[arg(long)]
        seed: u64,
        /// The chances that a played position, a root move and a tree position are taken
        #[arg(long, num_args = 3, default_values_t = [1.0; 3])]
        shares: Vec<f32>,
        /// End each frame with its graph, as the frames of trees do
        #[arg(long)]
        graphs: bool,
    },
    /// Frames without targets and without end, from the trees of new games
    Trees {
        #[arg(long)]
        seed: u64,
        /// Weights to play with, instead of the built-in ones
        #[arg(long)]
        weights: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        let mut out = io::stdout().lock();
        match self {
            Self::Layout { from } => {
                let layout = layout::describe(&*files::weights(from.as_deref())?)?;
                Ok(out.write_all(layout.to_string().as_bytes())?)
            }
            Self::Games { file, seed, shares, graphs } => {
                games(&file, &shares, seed, Frames::new(out, graphs))
            }
            Self::Trees { seed, weights } => {
                let player = Player::new(weights.as_deref(), trees::NODES)?;
                let (mut frames, mut rng) = (Frames::new(out, true), Rng::with_seed(seed));
                loop {
                    trees::play(&player, &mut rng, |board, targets| frames.add(board, targets))?;
                    frames.send_full()?;
                }
            }
        }
    }
}

fn games(file: &Path, shares: &[f32], seed: u64, mut frames: Frames<impl Write>) -> Result<()> {
    let mut rng = Rng::with_seed(seed);
    store::for_each(file, |game| {
        let game = game.image(Symmetry::ALL[rng.usize(..Symmetry::ALL.len())]);
        let wanted = |origin| origin != Origin::Bounded && rng.f32() < shares[origin as usize];
        targets::for_each(&game, wanted, |board, targets| frames.add(board, targets))?;
        frames.send_full()
    })?;
    frames.finish()
}
