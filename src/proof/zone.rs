//! Relevance zones: where more stones of the defender might spoil a win that has been proved.
//!
//! A win that holds whatever is added outside its zone answers all defences there at once. Zones are
//! worked out from the leaves up, by the rules alone, so a file cannot claim one.

use super::{points::Points, referee::Referee};
use crate::game::{Colour, Direction, Point, Row, Rule, Verdict};

/// The win still holds if the defender gets one or two more stones, of which none is in `inner` and
/// at most one in `outer`. `outer` includes `inner`.
#[derive(Clone, Copy, Default)]
pub struct Zone {
    inner: Points,
    outer: Points,
}

impl Zone {
    /// Of a win about which nothing more is known.
    pub const EVERYWHERE: Self = Self { inner: Points::ALL, outer: Points::ALL };

    /// Of winning at once on `five`. This holds for any number of stones outside `outer`.
    pub fn of_five(referee: &mut Referee, five: Point) -> Self {
        let (attacker, position) = (referee.attacker, referee.position());
        let (rule, mut zone) = (position.rule(), Self::default());
        zone.add(five);
        if !rule.allows_boxing_in() {
            return zone;
        }
        let mut rows = Direction::ALL.into_iter().map(|line| position.row(five, attacker, line));
        let (row, ends) = rows.find(|&(row, _)| rule.wins(attacker, row)).expect("it wins");
        if !rule.wins(attacker, Row { boxed_in: true, ..row }) {
            let is_half_boxed = ends.iter().any(|&end| position.colour_at(end).is_some());
            for end in ends.into_iter().filter(|&end| position.require_empty(end).is_ok()) {
                if is_half_boxed { zone.add(end) } else { zone.outer.insert(end) }
            }
        }
        zone
    }

    /// From the win after the attacker's legal move on `point` to the win before it.
    pub fn before_attack(mut self, referee: &mut Referee, point: Point) -> Self {
        self.add(point);
        // White's stones take fours and threes away. But one that makes another point legal may
        // turn a false three into a true one.
        let position = referee.position();
        if position.looks_like_double_three(point) {
            position.grounds_of_foul(point).into_iter().for_each(|ground| self.add(ground));
        }
        self
    }

    /// Where a single stone might spoil the win.
    #[cfg(feature = "book")]
    pub fn inner(&self) -> Points {
        self.inner
    }

    fn add(&mut self, point: Point) {
        self.inner.insert(point);
        self.outer.insert(point);
    }
}

/// The defender's turn: the moves that have no answer yet, and the zone of the answers so far.
pub struct Replies {
    open: Points,
    zone: Zone,
    /// The attacker has a five to make, which answers every move that does not stop it.
    pub faces_four: bool,
    /// Whether a pass loses too, with the extra stones that the turn's zone allows.
    pub answers_pass: bool,
}

/// How the defender gets away.
pub enum Escape {
    FullBoard,
    Five(Point),
    Unanswered(Point),
}

impl Escape {
    pub fn told(self, defender: Colour) -> String {
        match self {
            Self::FullBoard => "the board is full, and the game is drawn".into(),
            Self::Five(point) => format!("{defender}'s {point} escapes: it makes five"),
            Self::Unanswered(point) => format!("{defender}'s {point} escapes: it is not listed"),
        }
    }
}

impl Replies {
    /// After the attacker's `stone`.
    pub fn new(referee: &mut Referee, stone: Point) -> Result<Self, Escape> {
        let (attacker, stones) = (referee.attacker, referee.stones());
        let room = Points::board(referee.position().size()) & !Points(stones.rows(attacker));
        let own = Points(stones.rows(!attacker));
        let (open, [twos, threes, fours]) = (room & !own, Points::rows_of_five(&room, &own));
        if open == Points::default() {
            return Err(Escape::FullBoard);
        }
        // Where four stones and a gap do not win, more stones do not either.
        let wins = |&gap: &Point| referee.judge(gap, !attacker) == Some(Verdict::Wins);
        if let Some(five) = (fours & open).iter().find(wins) {
            return Err(Escape::Five(five));
        }
        let fives = referee.fives(stone, attacker);
        let zone = Zone { inner: threes, outer: twos };
        let faces_four = !fives.is_empty();
        let mut replies = Self { open, zone, faces_four, answers_pass: faces_four };
        for five in fives {
            let Zone { inner, outer } = Zone::of_five(referee, five);
            if replies.narrow_to(inner) {
                replies.zone.inner |= outer;
                replies.zone.outer |= outer;
            }
        }
        Ok(replies)
    }

    /// Some may be forbidden.
    pub fn open(&self) -> Points {
        self.open
    }

    /// Takes in the win that follows `reply`.
    pub fn answer(&mut self, reply: Point, win: &Zone) {
        self.open.remove(reply);
        self.zone.inner |= win.inner;
        self.zone.outer |= win.outer;
    }

    /// Lets the win after a pass answer all moves outside its zone. Says whether there were any.
    pub fn cover(&mut self, win: &Zone) -> bool {
        let covers = self.narrow_to(win.inner);
        if covers {
            // The reply is itself one of the two stones that the win can bear.
            self.zone.inner |= win.outer;
            self.zone.outer = Points::ALL;
            self.answers_pass = true;
        }
        covers
    }

    /// The zone of the whole turn, unless a legal move is still open.
    pub fn close(mut self, referee: &mut Referee) -> Result<Zone, Escape> {
        for point in self.open.iter() {
            let Some(Verdict::Forbidden(_)) = referee.judge(point, !referee.attacker) else {
                return Err(Escape::Unanswered(point));
            };
            referee.position().grounds_of_foul(point).into_iter().for_each(|it| self.zone.add(it));
        }
        Ok(self.zone)
    }

    fn narrow_to(&mut self, points: Points) -> bool {
        let before = self.open;
        self.open = before & points;
        self.open != before
    }
}

/// Whether a stone never harms its owner. Then the win after any defence may cover others as the win
/// after a pass does: the attacker plays as if that stone were there too.
pub fn stones_never_harm(rule: Rule) -> bool {
    matches!(rule, Rule::Freestyle | Rule::Caro)
}
