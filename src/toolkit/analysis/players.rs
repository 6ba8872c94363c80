//! What reviews say of each player, over any number of games.

use std::collections::HashMap;

use super::{Remark, Review};
use crate::game::Colour;

/// In the order in which they first appear.
#[derive(Default)]
pub struct Players {
    all: Vec<Player>,
    places: HashMap<String, usize>,
}

#[derive(Default)]
pub struct Player {
    /// Those whom a file does not name go by their colour.
    pub name: String,
    pub games: usize,
    /// The moves that were judged and have no excuse. All figures below are of these.
    pub moves: usize,
    /// How many were the search's own choice.
    pub best_moves: usize,
    cost: f64,
    remarks: [usize; Remark::ALL.len()],
}

impl Players {
    pub fn of(review: &Review) -> Self {
        let mut players = Self::default();
        players.add(review);
        players
    }

    pub fn add(&mut self, review: &Review) {
        let places = Colour::BOTH.map(|colour| {
            self.place(review.player(colour).map_or_else(|| colour.to_string(), str::to_owned))
        });
        self.all[places[0]].games += 1;
        self.all[places[1]].games += usize::from(places[1] != places[0]);
        for (_, played, judgement) in review.judged().filter(|(.., it)| it.excuse.is_none()) {
            let player = &mut self.all[places[played.colour]];
            player.moves += 1;
            player.best_moves += usize::from(played.point == Some(judgement.best.best));
            player.cost += judgement.cost();
            judgement.remark.iter().for_each(|&remark| player.remarks[remark as usize] += 1);
        }
    }

    pub fn all(&self) -> &[Player] {
        &self.all
    }

    fn place(&mut self, name: String) -> usize {
        *self.places.entry(name).or_insert_with_key(|name| {
            self.all.push(Player { name: name.clone(), ..Player::default() });
            self.all.len() - 1
        })
    }
}

impl Player {
    /// The win rate that a move has lost on average.
    pub fn mean_cost(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.cost / self.moves as f64)
    }

    pub fn count(&self, remark: Remark) -> usize {
        self.remarks[remark as usize]
    }
}
