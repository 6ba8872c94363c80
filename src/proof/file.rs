//! Checks a whole file. One of version 2 is read lemma by lemma, and checked on all cores.

use std::{io::Read, sync::Mutex};

use ahash::{AHashMap, AHashSet};
use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::{
    lemma::{self, Lemma},
    tree::{Proof, ProofVersion},
    verify::{ProvedWin, located, verify},
};
use crate::{
    formats::{FileError, builder::NO_MEMORY, decode, sgf},
    game::{CanonicalKey, Point, Position},
};

/// More than the most nodes that a tree can have would take.
const MAX_GAME_MB: usize = 256;
const CHUNK_BYTES: usize = 1 << 16;

/// Checks the contents of a proof file, as `shisan solve --proof` writes it, by the rules alone.
///
/// # Errors
/// If it is damaged or proves nothing. The error then names the defence that escapes.
pub fn verify_proof(bytes: &[u8]) -> Result<ProvedWin, FileError> {
    let text = decode(bytes, None).map_err(FileError::new)?;
    let checked = ProofFile::open(text.as_bytes()).and_then(|file| file.verify(Ok));
    checked.map(|theorem| theorem.win).map_err(FileError::new)
}

/// What a whole file has shown.
pub struct Theorem {
    pub win: ProvedWin,
    /// For version 2: each lemma's position with its winning move, in no order.
    pub lemmas: Vec<(Position, Point)>,
    /// For version 2: the five comes within this many moves of both sides.
    pub plies: Option<u32>,
    /// For version 2 under a rule that allows a pass: whether the defender's passes lose too.
    pub covers_passes: Option<bool>,
}

/// A file whose first game has been read.
pub struct ProofFile<R> {
    first: Proof,
    games: GameSplitter<R>,
}

impl<R: Read + Send> ProofFile<R> {
    /// `text` is UTF-8.
    pub fn open(text: R) -> Result<Self> {
        let mut games = GameSplitter { text, head: Vec::new(), line: 1 };
        let first = Proof::parse(&games.next().transpose()?.unwrap_or_default().1)?;
        if first.version == ProofVersion::Threats {
            let others = games.by_ref().try_fold(0, |count, game| game.map(|_| count + 1))?;
            ensure!(others == 0, "it has {} games instead of one", others + 1);
        }
        Ok(Self { first, games })
    }

    /// Each game passes through `prepare` first. Any other error names a gap.
    pub fn verify(self, prepare: impl Fn(Proof) -> Result<Proof> + Sync) -> Result<Theorem> {
        let first = prepare(self.first)?;
        if first.version == ProofVersion::Threats {
            let win = verify(&first)?;
            return Ok(Theorem { win, lemmas: Vec::new(), plies: None, covers_passes: None });
        }
        let (main, mut ledger) = (lemma::check(&first)?, CheckedLemmas::default());
        let (position, first_move) = (main.position.clone(), main.first);
        ledger.add(1, main);
        let ledger = Mutex::new(ledger);
        self.games.par_bridge().try_for_each(|game| {
            let (line, text) = game?;
            let proof = Proof::parse_from(&text, line)?;
            ensure!(proof.version == ProofVersion::Lemmas, "the game on line {line} is no lemma");
            let lemma = lemma::check(&prepare(proof)?).with_context(|| in_lemma(line))?;
            ledger.lock().expect("adding does not panic").add(line, lemma);
            anyhow::Ok(())
        })?;

        let CheckedLemmas { lemmas, owed, last_stone, defences, misses_pass, .. } =
            ledger.into_inner()?;
        if let Some((line, path)) = owed.into_values().min() {
            return Err(located(&path, "no lemma proves the position").context(in_lemma(line)));
        }
        let is_own = |&&point: &&Point| position.colour_at(point) == Some(position.to_move());
        let moves = last_stone - position.occupied().iter().filter(is_own).count() as u32;
        let is_rule_assumed = first.is_rule_assumed;
        let covers_passes = position.rule().allows_passing().then_some(!misses_pass);
        let win = ProvedWin { position, first: first_move, defences, is_rule_assumed };
        Ok(Theorem { win, lemmas, plies: Some(2 * moves - 1), covers_passes })
    }
}

fn in_lemma(line: u32) -> String {
    format!("in the lemma on line {line}")
}

/// The lemmas that have been checked, in any order.
#[derive(Default)]
struct CheckedLemmas {
    lemmas: Vec<(Position, Point)>,
    proved: AHashSet<CanonicalKey>,
    /// Cited and not yet proved: by the lemma on which line, and after which moves.
    owed: AHashMap<CanonicalKey, (u32, Vec<Option<Point>>)>,
    last_stone: u32,
    defences: u64,
    misses_pass: bool,
}

impl CheckedLemmas {
    fn add(&mut self, line: u32, lemma: Lemma) {
        let (key, _) = CanonicalKey::of(&lemma.position);
        self.proved.insert(key);
        self.owed.remove(&key);
        for (key, path) in lemma.cited.into_iter().filter(|(key, _)| !self.proved.contains(key)) {
            self.owed.entry(key).or_insert((line, path));
        }
        self.last_stone = self.last_stone.max(lemma.last_stone);
        self.defences += lemma.defences;
        self.misses_pass |= !lemma.covers_passes;
        self.lemmas.push((lemma.position, lemma.first));
    }
}

/// Cuts SGF into its games, each with the number of its first line. Every byte goes into one of
/// them, and the parser refuses a piece that is not just one game.
struct GameSplitter<R> {
    text: R,
    /// What has been read and not yet handed out, and the line on which it starts.
    head: Vec<u8>,
    line: u32,
}

impl<R: Read> Iterator for GameSplitter<R> {
    type Item = Result<(u32, String)>;

    fn next(&mut self) -> Option<Self::Item> {
        let length = match self.read_game() {
            Ok(0) => return None,
            Ok(length) => length,
            Err(error) => return Some(Err(error)),
        };
        let (line, game) = (self.line, UTF_8.decode_with_bom_removal(&self.head[..length]).0);
        self.line = line.saturating_add(game.matches('\n').count() as u32);
        let game = game.into_owned();
        self.head.drain(..length);
        Some(Ok((line, game)))
    }
}

impl<R: Read> GameSplitter<R> {
    /// Makes `head` hold a whole game, and gives its length.
    fn read_game(&mut self) -> Result<usize> {
        loop {
            if let Some(length) = sgf::second_game(&self.head) {
                return Ok(length);
            }
            let (length, line) = (self.head.len(), self.line);
            ensure!(length < MAX_GAME_MB << 20, "the game on line {line} is over {MAX_GAME_MB} MB");
            // Doubling keeps the repeated looks linear.
            let more = length.max(CHUNK_BYTES);
            self.head.try_reserve_exact(more).context(NO_MEMORY)?;
            if self.text.by_ref().take(more as u64).read_to_end(&mut self.head)? == 0 {
                return Ok(length);
            }
        }
    }
}
