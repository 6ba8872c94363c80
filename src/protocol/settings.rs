//! What `INFO` lines have set. Settings last until they are set again.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};

use super::{
    database::Switches,
    words::{quote, split_word},
};
use crate::{
    engine::api::{DEFAULT_LIMIT, Level, Limits, limit_for_hash_size},
    game::Rule,
    platform::fresh_seed,
};

/// The turn limit when no limit of any kind is given.
const DEFAULT_TURN_TIME: Duration = Duration::from_secs(5);
/// The `time_left` that managers send for "no limit".
const ENDLESS_MS: i64 = i32::MAX as i64;
/// The turn limit that Yixin-Board sends for "unlimited time", which is its default.
const YIXIN_ENDLESS: Duration = Duration::from_secs(2000);
/// A greater difference between the manager's clock and ours is a new setting, or a rare stall.
const MAX_LAG: Duration = Duration::from_millis(10);
/// The bit of `INFO rule` for a continuous game, which needs nothing but dead stones in `BOARD`.
const CONTINUOUS: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    TurnTime(Duration),
    MatchTime(Option<Duration>),
    TimeLeft(Option<Duration>),
    Increment(Duration),
    MaxMemory(Option<u64>),
    AgainstPerson(bool),
    Rule(Rule),
    /// Continuous Freestyle to Gomocup, but Renju to Yixin-Board.
    RuleTwo,
    HashSize(Option<u64>),
    Detail(u64),
    Threads(usize),
    Level(u8),
    Pondering(bool),
    MaxDepth(Option<u32>),
    MaxNodes(Option<u64>),
    Seed(Option<u64>),
    UseDatabase(bool),
    ReadOnlyDatabase(bool),
}

type ParseValue = fn(i64) -> Result<Setting>;

const KEYS: [(&str, ParseValue); 17] = [
    ("timeout_turn", |ms| Ok(Setting::TurnTime(duration(ms)))),
    ("timeout_match", |ms| Ok(Setting::MatchTime(zero_is_none(ms)?.map(Duration::from_millis)))),
    ("time_left", |ms| Ok(Setting::TimeLeft((ms < ENDLESS_MS).then(|| duration(ms))))),
    ("time_increment", |ms| Ok(Setting::Increment(duration(ms)))),
    ("max_memory", |bytes| Ok(Setting::MaxMemory(zero_is_none(bytes)?))),
    ("game_type", |kind| Ok(Setting::AgainstPerson(zero_is_none(kind)?.is_none()))),
    ("rule", |number| {
        Ok(if number == 2 { Setting::RuleTwo } else { Setting::Rule(rule(number)?) })
    }),
    ("hash_size", |kb| Ok(Setting::HashSize(zero_is_none(kb)?.map(|kb| kb.saturating_mul(1024))))),
    ("show_detail", |level| Ok(Setting::Detail(zero_is_none(level)?.unwrap_or(0)))),
    ("level", |level| Ok(Setting::Level(checked_level(level)?))),
    ("thread_num", |count| Ok(Setting::Threads(zero_is_none(count)?.unwrap_or(0).try_into()?))),
    ("max_depth", |plies| {
        Ok(Setting::MaxDepth(optional_limit(plies)?.map(u32::try_from).transpose()?))
    }),
    ("max_node", |nodes| Ok(Setting::MaxNodes(optional_limit(nodes)?))),
    ("seed", |seed| Ok(Setting::Seed(zero_is_none(seed)?))),
    ("pondering", |on| Ok(Setting::Pondering(on != 0))),
    ("usedatabase", |on| Ok(Setting::UseDatabase(on != 0))),
    ("database_readonly", |on| Ok(Setting::ReadOnlyDatabase(on != 0))),
];

impl Setting {
    /// Reads what follows `INFO`, which may be cut short. `None` if the key is not ours.
    pub fn parse(text: &str, whole: bool) -> Option<(&'static str, Result<Self>)> {
        let (key, value) = split_word(text);
        let &(key, read) = KEYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(key))?;
        let number = value.parse().ok().filter(|_| whole).context("not a whole number in range");
        Some((key, number.and_then(read).with_context(|| format!("INFO {key} {}", quote(value)))))
    }
}

fn duration(ms: i64) -> Duration {
    Duration::from_millis(ms.max(0).unsigned_abs())
}

fn zero_is_none(number: i64) -> Result<Option<u64>> {
    ensure!(number >= 0, "must not be negative");
    Ok((number > 0).then_some(number.unsigned_abs()))
}

/// Yixin-Board says -1 for "no limit".
fn optional_limit(number: i64) -> Result<Option<u64>> {
    zero_is_none(if number == -1 { 0 } else { number })
}

fn checked_level(number: i64) -> Result<u8> {
    let level = u8::try_from(number).ok().filter(|&level| Level::new(level).is_ok());
    level.context("must be from 1 to 10")
}

fn rule(number: i64) -> Result<Rule> {
    let plain = u8::try_from(number & !CONTINUOUS).ok();
    plain.and_then(Rule::from_loose_number).context("unsupported rule")
}

/// A time that the manager gave, if it is limited, and what our moves have taken of it.
#[derive(Clone, Copy, Default)]
struct Clock {
    given: Option<Duration>,
    spent: Duration,
    gained: Duration,
    /// It was given before this game began, so a new `timeout_match` replaces it.
    before_start: bool,
}

impl Clock {
    fn left(self) -> Option<Duration> {
        self.given.map(|given| given.saturating_add(self.gained).saturating_sub(self.spent))
    }
}

#[derive(Default)]
pub struct Settings {
    pub level: Option<u8>,
    pub against_person: bool,
    pub in_yixin_board: bool,
    pub ponders: bool,
    /// How much of a running search Yixin-Board wants to see.
    pub detail: u64,
    /// For the choice among openings that are about as good.
    pub seed: Option<u64>,
    /// The book that the settings file names.
    pub book: Option<PathBuf>,
    pub database: Switches,
    rule: Rule,
    rule_two: bool,
    max_memory: Option<u64>,
    hash_size: Option<u64>,
    turn_time: Option<Duration>,
    match_clock: Clock,
    /// The `time_left` last given, which overrides our own reckoning of the match clock.
    time_left: Option<Clock>,
    increment: Duration,
    /// A running mean of what the manager charges for a move beyond our own count.
    lag: Duration,
    threads: Option<usize>,
    max_depth: Option<u32>,
    max_nodes: Option<u64>,
    /// Bad values that were neither reported nor corrected yet, at most one for each key.
    complaints: Vec<(&'static str, anyhow::Error)>,
}

impl Settings {
    pub fn apply(&mut self, key: &'static str, value: Result<Setting>) {
        self.complaints.retain(|&(other, _)| other != key);
        match value {
            Err(error) => self.complaints.push((key, error)),
            Ok(Setting::TurnTime(time)) => self.turn_time = Some(time),
            Ok(Setting::MatchTime(time)) => {
                self.match_clock.given = time;
                self.time_left.take_if(|left| left.before_start);
            }
            Ok(Setting::TimeLeft(given)) => {
                let ours =
                    self.time_left.filter(|clock| !clock.spent.is_zero()).and_then(Clock::left);
                if let Some((ours, theirs)) = ours.zip(given) {
                    self.lag = (7 * self.lag + ours.saturating_sub(theirs).min(MAX_LAG)) / 8;
                }
                self.time_left = Some(Clock { given, ..Clock::default() })
            }
            Ok(Setting::Increment(time)) => self.increment = time,
            Ok(Setting::MaxMemory(bytes)) => self.max_memory = bytes,
            Ok(Setting::AgainstPerson(person)) => self.against_person = person,
            Ok(Setting::Rule(rule)) => (self.rule, self.rule_two) = (rule, false),
            Ok(Setting::RuleTwo) => (self.rule, self.rule_two) = (Rule::Freestyle, true),
            Ok(Setting::HashSize(bytes)) => self.hash_size = bytes,
            Ok(Setting::Detail(level)) => self.detail = level,
            Ok(Setting::Level(level)) => self.level = Some(level),
            Ok(Setting::Pondering(on)) => self.ponders = on,
            Ok(Setting::Threads(threads)) => self.threads = Some(threads),
            Ok(Setting::MaxDepth(plies)) => self.max_depth = plies,
            Ok(Setting::MaxNodes(nodes)) => self.max_nodes = nodes,
            Ok(Setting::Seed(seed)) => self.seed = seed,
            Ok(Setting::UseDatabase(on)) => self.database.is_unused = !on,
            Ok(Setting::ReadOnlyDatabase(on)) => self.database.is_read_only = on,
        }
    }

    /// Fails once for the bad values since the last move request.
    pub fn take_complaints(&mut self) -> Result<()> {
        let causes: Vec<_> =
            self.complaints.drain(..).map(|(_, error)| format!("{error:#}")).collect();
        ensure!(causes.is_empty(), causes.join("; "));
        Ok(())
    }

    pub fn rule(&self) -> Rule {
        if self.rule_two && self.in_yixin_board { Rule::Renju } else { self.rule }
    }

    pub fn memory_limit(&self) -> Option<u64> {
        self.max_memory.into_iter().chain(self.hash_size.map(limit_for_hash_size)).min()
    }

    /// For the whole process. A `hash_size` alone limits only the table.
    pub fn process_limit(&self) -> Option<u64> {
        self.max_memory.or(self.hash_size.is_none().then_some(DEFAULT_LIMIT as u64))
    }

    /// The lower levels misjudge on purpose, so they neither learn from a book nor add to it.
    pub fn uses_book(&self) -> bool {
        !self.database.is_unused && self.level.is_none_or(|level| level == *Level::RANGE.end())
    }

    /// 0 means one for each core.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or(usize::from(!self.against_person))
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits {
            turn_time: self.turn_time,
            time_left: self.time_left.unwrap_or(self.match_clock).left(),
            depth: self.max_depth,
            nodes: self.max_nodes,
            ..Limits::default()
        };
        if limits == Limits::default() {
            limits.turn_time = Some(DEFAULT_TURN_TIME);
        }
        Limits { increment: self.increment, lag: self.lag, ..limits }
    }

    /// The limits and the seed for a step of Yixin-Board's openings. The GUI's "unlimited time" will
    /// not do: a step shares its time out beforehand, so `yxstop` finds most candidates unseen. Its
    /// other levels all limit the nodes, which would make every game open alike.
    pub fn for_yixin_step(&self) -> (Limits, Option<u64>) {
        let (mut limits, in_gui) = (self.limits(), self.in_yixin_board);
        if in_gui && limits.nodes.is_none() && limits.turn_time == Some(YIXIN_ENDLESS) {
            limits.turn_time = Some(DEFAULT_TURN_TIME);
        }
        (limits, self.seed.or(in_gui.then(fresh_seed)))
    }

    /// Keeps the match clock running for a manager that does not send `time_left`.
    pub fn charge(&mut self, time: Duration) {
        let increment = self.increment;
        for clock in self.clocks() {
            clock.spent += time;
            clock.gained = clock.gained.saturating_add(increment);
        }
    }

    pub fn start_game(&mut self) {
        self.clocks().for_each(|clock| {
            *clock = Clock { given: clock.given, before_start: true, ..Clock::default() }
        });
    }

    fn clocks(&mut self) -> impl Iterator<Item = &mut Clock> {
        self.time_left.iter_mut().chain([&mut self.match_clock])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(lines: &[&str]) -> Settings {
        let mut settings = Settings::default();
        for (key, value) in lines.iter().filter_map(|line| Setting::parse(line, true)) {
            settings.apply(key, value);
        }
        settings
    }

    #[test]
    fn five_seconds_apply_only_when_nothing_else_limits_the_search() {
        let turn_time = |lines: &[&str]| after(lines).limits().turn_time;
        for unlimited in ["time_left 2147483647", "timeout_match 0", "max_node -1", "max_depth 0"] {
            assert_eq!(turn_time(&[unlimited]), Some(Duration::from_secs(5)), "{unlimited}");
        }
        for limit in ["time_left 900000", "timeout_match 900000", "max_node 1", "MAX_DEPTH 9"] {
            assert_eq!(turn_time(&[limit]), None, "{limit}");
        }
    }

    #[test]
    fn yixin_boards_unlimited_time_is_five_seconds_for_an_opening_step() {
        let seconds = |lines: &[&str]| {
            let settings = Settings { in_yixin_board: true, ..after(lines) };
            [settings.for_yixin_step().0, settings.limits()]
                .map(|it| it.turn_time.unwrap().as_secs())
        };
        assert_eq!(seconds(&["timeout_turn 2000000", "max_node -1"]), [5, 2000]);
        assert_eq!(seconds(&["timeout_turn 2000000", "max_node 100000"]), [2000, 2000]);
        assert_eq!(seconds(&["timeout_turn 60000"]), [60, 60]);
    }

    #[test]
    fn the_match_clock_runs_on_without_time_left_and_restarts_with_the_game() {
        let mut settings = after(&["timeout_match 9000"]);
        settings.charge(Duration::from_secs(2));
        assert_eq!(settings.limits().time_left, Some(Duration::from_secs(7)));
        settings.start_game();
        assert_eq!(settings.limits().time_left, Some(Duration::from_secs(9)));
    }

    #[test]
    fn our_own_clock_gains_the_increment() {
        let mut settings = after(&["timeout_match 9000", "time_increment 500"]);
        settings.charge(Duration::from_secs(2));
        assert_eq!(settings.limits().time_left, Some(Duration::from_millis(7500)));
    }

    #[test]
    fn the_fastgame_clock_lasts_a_full_board_of_the_hardest_moves_under_a_slow_manager() {
        for lag in [0, 1, 4, 8].map(Duration::from_millis) {
            let (mut settings, mut left) =
                (after(&["timeout_turn 5000"]), Duration::from_secs(120));
            for empty_points in (1..=400).rev().step_by(2) {
                settings.apply("time_left", Ok(Setting::TimeLeft(Some(left))));
                let budget = settings.limits().budget(std::time::Instant::now(), empty_points);
                // A search with no time at all still takes a little.
                let taken = budget.max_time.unwrap() + Duration::from_micros(500);
                settings.charge(taken);
                left = left.checked_sub(taken + lag).expect("time is left");
            }
            assert!(left < Duration::from_secs(1), "{left:?} went unused");
        }
    }

    #[test]
    fn time_left_counts_whether_it_comes_before_or_after_timeout_match() {
        for lines in [["time_left -5", "timeout_match 9000"], ["timeout_match 9000", "time_left 0"]]
        {
            assert_eq!(after(&lines).limits().time_left, Some(Duration::ZERO));
        }
    }

    #[test]
    fn a_new_games_timeout_match_replaces_the_last_games_time_left() {
        let mut settings = after(&["time_left 0"]);
        settings.start_game();
        assert_eq!(settings.limits().time_left, Some(Duration::ZERO));
        settings.apply("timeout_match", Ok(Setting::MatchTime(None)));
        assert_eq!(settings.limits().time_left, None);
    }

    #[test]
    fn all_cores_are_for_a_person_unless_thread_num_says_otherwise() {
        assert_eq!(after(&[]).threads(), 1);
        assert_eq!(after(&["game_type 3"]).threads(), 1);
        assert_eq!(after(&["game_type 0"]).threads(), 0);
        assert_eq!(after(&["thread_num 1", "game_type 0"]).threads(), 1);
    }
}
