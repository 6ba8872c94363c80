//! One line of play out of a game tree, with what the file says about the game.

use anyhow::{Context, Result, bail, ensure};

use super::{
    GameResult, ReadOptions,
    builder::{TreeBuilder, note},
    header::{GameHeader, read_header},
    name_has, opening_rule_named,
    properties::{self, MAX_MOVES, NATIVE_NAMES, SHOWN, TIME, letter, letters},
    tree::{GameTree, TreeNode, at_line},
};
use crate::{
    game::{Colour, Error, Game, Move, Outcome, Point, Position, Rows, Variant},
    platform::text::quoted,
};

/// What our game files give as SGF's `AP`.
const APPLICATION: &str = "Shisan";
/// c-gomoku-cli's comment on each stone of the opening that it gives. Later moves get their time.
const GIVEN_MARK: &str = "opening move";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedMove {
    pub played: Move,
    pub ms: u64,
    pub comment: String,
}

/// Its stones all fit on the board, but it may go on after the game has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub variant: Variant,
    /// How its points count rows. For [`Rows::Bottom`], they are upside down from the file's.
    pub rows: Rows,
    /// What the file calls the rule, or else its number. `None` if the rule is only assumed.
    pub rule_name: Option<String>,
    /// Names, result, comment and the like, under their SGF keys.
    pub facts: Vec<(String, String)>,
    /// The stones before the first move, and who is then to move.
    pub setup: Vec<(Colour, Point)>,
    pub first: Colour,
    pub moves: Vec<RecordedMove>,
    /// How many moves at the start the players were given, if that is known.
    pub given: Option<usize>,
    /// How many moves the file shows to have led up to a swap or an offer, whatever its rule's name.
    pub negotiated: usize,
    /// After how many moves a link opens, if that is before its last.
    pub shown: Option<usize>,
    /// How many games its file has, and how many lines this game has.
    pub among: [usize; 2],
    /// What the file has that is left out here, for the user.
    pub notes: Vec<String>,
}

impl Record {
    pub fn new(variant: Variant) -> Self {
        let (rows, facts, setup, moves, notes) = Default::default();
        let rule_name = Some(variant.rule.number().to_string());
        Self {
            variant,
            rows,
            rule_name,
            facts,
            setup,
            first: Colour::Black,
            moves,
            given: None,
            negotiated: 0,
            shown: None,
            among: [1, 1],
            notes,
        }
    }

    /// A record without moves, whose stones are set up as in `position`.
    pub fn of_position(position: &Position) -> Self {
        let stone = |point| Some((position.colour_at(point)?, point));
        let setup = position.points().filter_map(stone).collect();
        Self { setup, first: position.to_move(), ..Self::new(Variant::of(position)) }
    }

    /// From a tree of one line.
    pub fn from_tree(tree: &GameTree, options: ReadOptions) -> Result<Self> {
        let mut record = Self::from_nodes(&Vec::from_iter(tree.nodes()), options)?;
        record.among = tree.among;
        Ok(record.with_notes_of(tree))
    }

    pub(crate) fn with_notes_of(mut self, tree: &GameTree) -> Self {
        self.notes.splice(..0, tree.notes.iter().cloned());
        self
    }

    /// With rows from the top, as files have them.
    pub fn upright(&self) -> Self {
        let (mut record, rows, size) = (self.clone(), self.rows, self.variant.size);
        record.setup.iter_mut().for_each(|(_, point)| *point = rows.turn(*point, size));
        record.moves.iter_mut().for_each(|it| it.played = rows.turn_move(it.played, size));
        Self { rows: Rows::Top, ..record }
    }

    /// The same game, for someone who counts rows this way.
    pub fn counted_from(&self, rows: Rows) -> Self {
        // Turning is its own inverse.
        Self { rows, ..Self { rows, ..self.upright() }.upright() }
    }

    pub fn of_game(game: &Game, rows: Rows) -> Self {
        Self { rows, ..Self::from(game) }
    }

    /// Adds what `game`, whose moves these are, tells of its opening.
    pub fn note_opening(&mut self, game: &crate::game::SeatedGame) {
        let Some(opening) = game.opening() else { return };
        self.rule_name = Some(super::rule_name(self.variant.rule, opening));
        self.negotiated = self.negotiated.max(game.moves_of_opening());
        let rejected =
            game.offers().iter().filter(|&it| game.position().occupied().get(4) != Some(it));
        self.note_offers(rejected.map(Point::to_string));
    }

    /// Takes the user's word for the opening rule. A file that names no rule gets the usual one.
    pub fn under(mut self, opening: Option<crate::game::OpeningRule>) -> Self {
        let Some(opening) = opening else { return self };
        if self.rule_name.is_none() {
            self.variant.rule = opening.usual_rule();
        }
        self.rule_name = Some(super::rule_name(self.variant.rule, opening));
        self.negotiated = opening.opening_moves();
        self
    }

    fn note_offers(&mut self, rejected: impl Iterator<Item = String>) {
        let (offers, rows) = (Vec::from_iter(rejected).join(" "), self.rows);
        if !offers.is_empty() {
            let comment = format!("Rejected fifth moves: {offers} (rows from the {rows})");
            self.add_comment_after(self.moves.len().min(5), &comment);
        }
    }

    /// From the nodes of a line, its root first.
    pub fn from_nodes(nodes: &[TreeNode], options: ReadOptions) -> Result<Self> {
        let mut record = Self::from_header(nodes, options)?;
        let (mut position, mut player) = (record.position(0)?, None);
        // Every opening rule with a swap has one after the third move.
        let opening = record.rule_name.as_deref().and_then(opening_rule_named);
        let usual = opening.map_or(3, crate::game::OpeningRule::opening_moves);
        for (index, &node) in nodes.iter().enumerate() {
            let mut read = || {
                // Nearly every node of a database is a move and no more.
                if let Some(played) = node.played.filter(|_| node.properties().next().is_none()) {
                    return record.play(played, 0, &mut position);
                }
                player = properties::player(node)?.or(player);
                record.read_setup(node, &mut position)?;
                // The root's comment is the game's, even beside a move.
                let comments = || node.values("C");
                comments().filter(|_| index == 0).for_each(|it| record.add_comment(it));
                record.read_moves(node, &mut position)?;
                let negotiated = properties::negotiated(node, record.moves.len(), usual);
                record.negotiated = record.negotiated.max(negotiated);
                comments().filter(|_| index > 0).for_each(|it| record.add_comment(it));
                anyhow::Ok(())
            };
            at_line(read(), node.line)?;
        }
        let blacks = record.setup.iter().filter(|(colour, _)| *colour == Colour::Black).count();
        let due = Colour::BOTH[usize::from(2 * blacks > record.setup.len())];
        record.first = record.moves.first().map(|it| it.played.colour).or(player).unwrap_or(due);
        let shown = nodes.first().and_then(|root| root.get(SHOWN)?.parse().ok());
        record.shown = shown.filter(|&count| count < record.moves.len());
        record.read_managers_comments();

        let (rows, size) = (record.rows, record.variant.size);
        let offers = nodes.iter().flat_map(|&node| properties::offers(node, rows, size));
        record.note_offers(offers.take(MAX_MOVES));
        Ok(record)
    }

    /// Only a comment's first line counts, since a review adds its own words below.
    fn read_managers_comments(&mut self) {
        let mut given = 0;
        for (index, played) in self.moves.iter_mut().enumerate() {
            let first = played.comment.lines().next().unwrap_or_default().trim();
            if index == given && first.eq_ignore_ascii_case(GIVEN_MARK) {
                given += 1;
                self.given = Some(given);
            } else if let Some(ms) = first.strip_suffix("ms").and_then(|ms| ms.parse::<u32>().ok())
            {
                (played.ms, self.given) = (ms.into(), Some(given));
            }
        }
    }

    fn read_setup(&mut self, node: TreeNode, position: &mut Position) -> Result<()> {
        let (mut stones, is_start) = (properties::stones(node)?, self.moves.is_empty());
        stones.iter_mut().for_each(|(_, point)| *point = self.rows.turn(*point, self.variant.size));
        ensure!(node.values("AE").all(|it| it.trim().is_empty()), "stones are taken off the board");
        ensure!(is_start || stones.is_empty(), "stones are set up after the first move");
        stones.iter().try_for_each(|&(colour, point)| place(position, point, colour))?;
        self.setup.extend(stones);
        Ok(())
    }

    fn read_moves(&mut self, node: TreeNode, position: &mut Position) -> Result<()> {
        let ms = node.get(TIME).and_then(|ms| ms.parse().ok()).unwrap_or(0);
        for played in
            properties::moves_of(node, self.variant.size).with_context(|| self.next_move())?
        {
            self.play(played, ms, position)?;
        }
        for (key, value) in node.properties().filter(|it| properties::may_hide_stones(it.0, it.1)) {
            let what = || format!("{key} is an unknown key, so {} is left out", quoted(value));
            note(&mut self.notes, node.line, what);
        }
        Ok(())
    }

    /// Adds a move as its file has it.
    fn play(&mut self, played: Move, ms: u64, position: &mut Position) -> Result<()> {
        ensure!(self.moves.len() < MAX_MOVES, "the line has over {MAX_MOVES} moves");
        let played = self.rows.turn_move(played, self.variant.size);
        if let Some(point) = played.point {
            place(position, point, played.colour).with_context(|| self.next_move())?;
        }
        self.push(played, ms);
        Ok(())
    }

    fn next_move(&self) -> String {
        format!("move {}", self.moves.len() + 1)
    }

    /// A game without stones, from what its nodes say about it.
    pub fn from_header(nodes: &[TreeNode], options: ReadOptions) -> Result<Self> {
        let GameHeader { variant, rule_name, facts } = read_header(nodes, options)?;
        Ok(Self { rule_name, facts, rows: options.rows, ..Self::new(variant) })
    }

    /// Opens a game, with a root for all but the moves.
    pub fn start_tree(&self, application: Option<&str>) -> Result<TreeBuilder> {
        let (mut tree, size) = (TreeBuilder::default(), self.variant.size.to_string());
        tree.open()?;
        tree.node(0, None)?;
        let head = [("FF", "4"), ("GM", "4"), ("CA", "UTF-8")].into_iter();
        let head = head.chain(application.map(|name| ("AP", name))).chain([("SZ", &*size)]);
        let rule = self.rule_name.as_deref().map(|name| ("RU", name));
        for (key, value) in head.chain(rule).chain(self.facts.iter().map(|it| (&*it.0, &*it.1))) {
            tree.property(key, value)?;
        }
        for wanted in Colour::BOTH {
            for &(_, point) in self.setup.iter().filter(|(colour, _)| *colour == wanted) {
                tree.property(&format!("A{}", letter(wanted)), &letters(point))?;
            }
        }
        if !self.setup.is_empty() || self.first != Colour::Black {
            tree.property("PL", letter(self.first))?;
        }
        Ok(tree)
    }

    pub fn to_tree(&self) -> Result<GameTree> {
        let record = self.upright();
        let mut tree = record.start_tree(Some(APPLICATION))?;
        for RecordedMove { played, comment, .. } in &record.moves {
            tree.node(0, Some(*played))?;
            if !comment.is_empty() {
                tree.property("C", comment)?;
            }
        }
        tree.finish()
    }

    /// Says in their comments which moves were given, as c-gomoku-cli does, so that a file keeps it.
    pub fn mark_given(&mut self) {
        let given = self.moves.iter_mut().take(self.given.unwrap_or(0));
        given.for_each(|recorded| recorded.comment = GIVEN_MARK.into());
    }

    pub fn push(&mut self, played: Move, ms: u64) {
        self.moves.push(RecordedMove { played, ms, comment: String::new() });
    }

    /// Adds to the last move's comment, or to the game's.
    fn add_comment(&mut self, more: &str) {
        if !more.trim().is_empty() {
            self.add_comment_after(self.moves.len(), more);
        }
    }

    /// Adds to the comment of the move with this number, or for 0 to the game's.
    pub fn add_comment_after(&mut self, count: usize, more: &str) {
        if count == 0 && self.fact("C").is_none() {
            self.facts.push(("C".into(), String::new()));
        }
        let of_game = self.facts.iter_mut().find(|(key, _)| key == "C").map(|(_, text)| text);
        let of_move = self.moves[..count].last_mut().map(|last| &mut last.comment);
        if let Some(comment) = of_move.or(of_game) {
            *comment += if comment.is_empty() { "" } else { "\n" };
            *comment += more;
        }
    }

    pub fn fact(&self, key: &str) -> Option<&str> {
        self.facts.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// Replaces what the file has said of the result.
    pub fn set_result(&mut self, outcome: Option<Outcome>) {
        self.facts.retain(|(key, _)| key != "RE");
        self.facts.extend(outcome.map(|it| ("RE".into(), GameResult::from(it).word().into())));
    }

    /// Whether a player has `part` in a name, in either letter case.
    pub fn has_player(&self, part: &str) -> bool {
        let keys = ["PB", "PW"].into_iter().chain(NATIVE_NAMES);
        keys.filter_map(|key| self.fact(key)).any(|name| name_has(name, part))
    }

    /// The position after `count` moves. It fails for a stone off the board or on another.
    pub fn position(&self, count: usize) -> Result<Position> {
        let mut position = self.variant.empty()?;
        for &(colour, point) in &self.setup {
            place(&mut position, point, colour)?;
        }
        position.set_to_move(self.first);
        for (number, RecordedMove { played, .. }) in (1..).zip(&self.moves[..count]) {
            let placed = played.point.map(|point| place(&mut position, point, played.colour));
            placed.transpose().with_context(|| format!("move {number}"))?;
            position.set_to_move(!played.colour);
        }
        if let Some(next) = self.moves.get(count) {
            position.set_to_move(next.played.colour);
        }
        Ok(position)
    }

    /// The game, up to the five or the foul that ends it. It fails if a five is set up.
    pub fn game(&self) -> Result<Game> {
        let start = self.position(0)?;
        if let Some((colour, point)) = start.five() {
            bail!("{colour} already has five, through {point}");
        }
        let mut game = Game::starting_at(start);
        for recorded in &self.moves {
            match game.push(recorded.played) {
                Err(Error::GameOver) => break,
                verdict => verdict?,
            };
        }
        Ok(game)
    }

    /// For the formats that know only alternating moves from an empty board.
    pub(super) fn alternating_points(&self) -> Result<Vec<Point>> {
        ensure!(self.setup.is_empty(), "only SGF can hold the stones that are set up");
        let turns = Colour::BOTH.into_iter().cycle();
        let each = (1..).zip(&self.moves).zip(turns).map(|((number, recorded), due)| {
            let point = recorded.played.point.filter(|_| recorded.played.colour == due);
            point.with_context(|| {
                format!("move {number} is a pass or out of turn, which only SGF and .lib can hold")
            })
        });
        each.collect()
    }
}

impl From<&Game> for Record {
    fn from(game: &Game) -> Self {
        let mut record = Self::of_position(game.start());
        game.moves().iter().for_each(|&played| record.push(played, 0));
        record
    }
}

fn place(position: &mut Position, point: Point, colour: Colour) -> Result<()> {
    match position.place(point, colour) {
        Err(error @ Error::OffBoard(_)) => bail!("{error}; is the size right?"),
        other => Ok(other?),
    }
}
