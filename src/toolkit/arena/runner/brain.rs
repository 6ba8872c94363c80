//! The manager's side of the protocol for one brain in one game, with its clocks and its memory.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};

use super::{
    Arena,
    clock::MatchClock,
    dialogue::{Dialogue, DialogueWriter},
    messages::Messages,
    process::{Process, Received},
    reply::{BrainReply, ReplyPart},
};
use crate::{
    platform::text::sanitise,
    toolkit::arena::{Ending, Entrant},
};

/// From launch to `OK`. It is on no clock.
const START_TIME: Duration = Duration::from_secs(10);
/// A brain that never answers `START` gets this many launches, for each game and before the match.
pub const MAX_LAUNCHES: usize = 4;
/// After an `ERROR`, which may be a mere remark.
const SECOND_CHANCE: Duration = Duration::from_secs(2);
/// From `END` to the kill, as under the judge.
const END_TIME: Duration = Duration::from_millis(500);
/// How often a wait looks out for a halt, an exit and runaway memory.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// If we did not run for this long, as after Ctrl-Z, our clocks say nothing about the brain.
const SUSPENDED: Duration = Duration::from_millis(700);
/// More output than this before one reply is a flood.
const MAX_LINES: usize = 100_000;
const MAX_BYTES: usize = 8 << 20;
const MAX_QUOTED: usize = 100;
/// Of the standard error of a brain that cannot start.
const QUOTED_LINES: usize = 4;

/// Why a brain gave no usable reply.
pub enum Failure {
    /// The words follow the brain's name.
    Forfeit(Ending, String),
    /// The match is ending or was suspended, and the game does not count.
    Void,
}

pub struct Brain<'a> {
    arena: &'a Arena<'a>,
    pub entrant: &'a Entrant,
    process: Process,
    clock: MatchClock,
    /// Since the last request.
    messages: Messages,
    /// Whether it knows the position up to the opponent's last move.
    pub has_board: bool,
    /// Whether it has answered `START`, even with a refusal.
    pub is_launched: bool,
    last_reply: Instant,
    pub slowest: Duration,
    pub memory_bytes: Option<u64>,
}

/// Fails for a command that cannot be run, exits at once or refuses the board. Any other fault
/// is left to cost it games.
pub fn check_that_it_starts(arena: &Arena, index: usize) -> Result<()> {
    let mut launches = 1..;
    let (mut brain, started) = loop {
        let mut brain = Brain::launch(arena, index, None)?;
        let started = brain.start();
        let has_died =
            matches!(started, Err(Failure::Forfeit(Ending::Crash, _))) && !brain.is_launched;
        if !has_died || launches.next() == Some(MAX_LAUNCHES) {
            break (brain, started);
        }
    };
    match started {
        Err(Failure::Forfeit(Ending::Crash, what)) => {
            let words = brain.last_words().map(|text| {
                let lines = Vec::from_iter(text.lines().map(str::trim));
                format!(
                    ", and wrote: {}",
                    lines[lines.len().saturating_sub(QUOTED_LINES)..].join(" | ")
                )
            });
            bail!(
                "cannot start {:?}: it {what}{}",
                brain.entrant.command,
                words.unwrap_or_default()
            )
        }
        _ => finish([&mut brain]),
    }
    Ok(())
}

/// Says `END` to all, then gives them a moment to exit by themselves.
pub fn finish<const N: usize>(mut brains: [&mut Brain; N]) {
    let deadline = Instant::now() + END_TIME;
    brains.iter_mut().for_each(|brain| brain.process.send("END\r\n"));
    for brain in brains {
        brain.process.wait_for_exit(deadline.saturating_duration_since(Instant::now()));
    }
}

impl<'a> Brain<'a> {
    pub fn launch(arena: &'a Arena<'a>, index: usize, dialogue: Option<Dialogue>) -> Result<Self> {
        let entrant = &arena.plan().brains[index];
        let dialogue_writer = DialogueWriter { dialogue, name: entrant.name.clone() };
        let process = Process::spawn(arena.commands[index].command(), dialogue_writer);
        Ok(Self {
            arena,
            entrant,
            process: process.with_context(|| format!("cannot start {:?}", entrant.command))?,
            clock: MatchClock::new(arena.plan(), entrant.time_odds),
            messages: Messages::default(),
            has_board: false,
            is_launched: false,
            last_reply: Instant::now(),
            slowest: Duration::ZERO,
            memory_bytes: None,
        })
    }

    pub fn start(&mut self) -> Result<(), Failure> {
        let plan = self.arena.plan();
        let answer = |line: &str| match line.to_ascii_uppercase() {
            word if word == "OK" => Some(Ok(())),
            word => word.starts_with("ERROR").then(|| Err(quoted(line))),
        };
        let (answer, _) =
            self.ask(&format!("START {}\r\n", plan.variant.size), START_TIME, answer)?;
        self.is_launched = true;
        if let Err(line) = answer {
            let is_ok = |line: &str| line.eq_ignore_ascii_case("OK").then_some(());
            self.ask("", SECOND_CHANCE, is_ok).map_err(|failure| match failure {
                Failure::Forfeit(..) => {
                    Failure::Forfeit(Ending::Crash, format!("refused the board with {line}"))
                }
                void => void,
            })?;
        }
        Ok(())
    }

    /// Sends the `INFO` lines. `folder` is where the brain may keep files from game to game.
    pub fn configure(&mut self, folder: &Path, game: u64) {
        let (plan, clock) = (self.arena.plan(), &self.clock);
        let numbers = [
            ("timeout_turn", Some(clock.turn.as_millis())),
            ("timeout_match", Some(clock.left.unwrap_or_default().as_millis())),
            ("time_increment", (plan.increment_ms > 0).then_some(clock.increment.as_millis())),
            ("max_memory", Some(u128::from(plan.memory_mb.unwrap_or(0)) << 20)),
            ("game_type", Some(2)),
            // Without it, a brain with a limit on nodes would open every game alike.
            ("seed", plan.opening_rule.map(|_| game.into())),
            ("rule", Some(plan.variant.rule.number().into())),
        ];
        let own = self.entrant.info.iter().map(|(key, value)| (key.as_str(), value.clone()));
        let common = (numbers.into_iter())
            .filter_map(|(key, number)| Some((key, number?.to_string())))
            .chain([("folder", sanitise(&folder.to_string_lossy()))])
            .filter(|(key, _)| own.clone().all(|(other, _)| !other.eq_ignore_ascii_case(key)));
        let lines = common.chain(own.clone()).map(|(key, value)| format!("INFO {key} {value}\r\n"));
        self.process.send(&String::from_iter(lines));
    }

    /// Sends a request for a decision, and waits for a line with which `read` has it all.
    pub fn ask_on_the_clock(
        &mut self,
        request: &str,
        read: impl FnMut(&str) -> Option<Vec<ReplyPart>>,
    ) -> Result<BrainReply, Failure> {
        std::thread::sleep(self.arena.rest.saturating_sub(self.last_reply.elapsed()));
        let request = format!("INFO time_left {}\r\n{request}", self.clock.left_ms());
        let (parts, time) = self.ask(&request, self.clock.allowed(), read)?;
        self.last_reply = Instant::now();
        self.clock.charge(time);
        self.slowest = self.slowest.max(time);
        self.check_memory()?;
        Ok(BrainReply { parts, time, messages: std::mem::take(&mut self.messages) })
    }

    /// Sends `request` and waits for a line that `read` accepts. Other lines are skipped.
    fn ask<T>(
        &mut self,
        request: &str,
        allowed: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<(T, Duration), Failure> {
        let forfeit = |ending, what| Err(Failure::Forfeit(ending, what));
        let asked = Instant::now();
        self.process.send(request);
        self.messages = Messages::default();
        let (mut lines, mut bytes, mut stray, mut awake) = (0, 0, None, asked);
        while !self.arena.halted() {
            let wait = allowed.saturating_sub(asked.elapsed());
            match self.process.listen(wait.min(POLL_INTERVAL)) {
                _ if std::mem::replace(&mut awake, Instant::now()).elapsed() > SUSPENDED => break,
                Received::Line(line) if line.arrived <= asked + allowed => {
                    (lines, bytes) = (lines + 1, bytes + line.text.len());
                    let text = line.text.trim();
                    if let Some(reply) = read(text).filter(|_| line.whole) {
                        return Ok((reply, line.arrived.saturating_duration_since(asked)));
                    } else if lines > MAX_LINES || bytes > MAX_BYTES {
                        return forfeit(
                            Ending::Flood,
                            format!("printed {lines} lines and {bytes} bytes without a reply"),
                        );
                    } else if !is_chatter(text) {
                        stray = Some(quoted(text));
                    } else if line.arrived >= asked {
                        self.messages.hear(text);
                    }
                }
                Received::Nothing if !wait.is_zero() => self.check_memory()?,
                Received::Line(_) | Received::Nothing => {
                    let late = format!("gave no reply in {} ms", allowed.as_millis());
                    return match stray {
                        Some(line) => forfeit(Ending::Nonsense, format!("{late}, only {line}")),
                        None => forfeit(Ending::Time, late),
                    };
                }
                // A signal for the whole match may have reached the brain first.
                Received::End => match self.process.wait_for_exit(POLL_INTERVAL) {
                    _ if self.arena.halted() => {}
                    Some(status) => return forfeit(Ending::Crash, format!("ended ({status})")),
                    None => return forfeit(Ending::Crash, "closed its output".into()),
                },
            }
        }
        Err(Failure::Void)
    }

    /// Ends the brain, and gives the end of its standard error.
    pub fn last_words(&mut self) -> Option<String> {
        self.process.last_words()
    }

    fn check_memory(&mut self) -> Result<(), Failure> {
        self.memory_bytes = self.memory_bytes.max(self.process.memory_bytes());
        match (self.memory_bytes.map(|bytes| bytes.div_ceil(1 << 20)), self.arena.plan().memory_mb)
        {
            (Some(used), Some(limit)) if used > limit => {
                Err(Failure::Forfeit(Ending::Memory, format!("used {used} MB of {limit}")))
            }
            _ => Ok(()),
        }
    }
}

/// Lines that are no sign of trouble. Old brains answer `UNKNOWN` to `INFO` keys.
fn is_chatter(line: &str) -> bool {
    let word = line.split_whitespace().next().map(str::to_ascii_uppercase);
    matches!(word.as_deref(), None | Some("MESSAGE" | "DEBUG" | "UNKNOWN"))
}

/// Short, and with control characters escaped, so that it is safe on a terminal.
fn quoted(line: &str) -> String {
    format!("{:?}", line.chars().take(MAX_QUOTED).collect::<String>())
}
