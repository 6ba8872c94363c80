//! Reads the input while the session works, and decides what interrupts a search.

use std::{
    io::{BufRead, BufReader, Read},
    sync::mpsc::SyncSender,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    command::Command,
    database::{self, Edit, PendingComment},
    parser::Parser,
    settings::Setting,
};
use crate::{engine::search::Stop, game::Point, platform::text::read_piece};

/// As much as a pipe holds, so that a script arrives in one piece.
const BUFFER_BYTES: usize = 1 << 16;
/// What follows a move request this closely was written with it, by a script that has not seen
/// the reply. It is then no interruption, and waits its turn.
const MAX_SCRIPT_GAP: Duration = Duration::from_millis(20);

pub struct Request {
    pub command: Result<Command>,
    pub interrupts: Interrupts,
}

/// The flags that the reader may raise while a command waits or runs.
#[derive(Clone, Default)]
pub struct Interrupts {
    pub move_now: Stop,
    /// The manager has said `END` in the middle of a search, and wants no move.
    pub abandon: Stop,
    /// A later command asks for a move, so the manager's clock is running.
    pub move_requested: Stop,
    /// Any later command has come, or the input has ended. It ends pondering.
    pub next_command: Stop,
}

/// Passes commands on until `END`, the end of the input, or the end of the session.
pub fn run(input: impl Read, session: &SyncSender<Request>) {
    let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
    let mut parser = Parser::default();
    let mut interrupts = Interrupts::default();
    // Only time spent waiting for input counts: not waiting for the queue or for a processor.
    let mut since_move_request = Duration::ZERO;
    let mut last_comment = None;
    loop {
        let waiting = (!input.buffer().contains(&b'\n')).then(Instant::now);
        let Ok(Some(line)) = read_piece(&mut input) else { break };
        since_move_request += waiting.map_or(Duration::ZERO, |since| since.elapsed());
        let command = parser.feed(&line.text, !line.is_cut);
        if line.is_cut && !parser.is_in_comment() && input.skip_until(b'\n').is_err() {
            break;
        }
        let Some(command) = command else { continue };
        if revises(&mut last_comment, &command) {
            continue;
        }

        let late = since_move_request > MAX_SCRIPT_GAP;
        let is_end = matches!(command, Ok(Command::End));
        match &command {
            Ok(Command::Stop) => std::mem::take(&mut interrupts.move_now).stop(),
            Ok(Command::Info(_, Ok(Setting::TurnTime(Duration::ZERO)))) if late => {
                std::mem::take(&mut interrupts.move_now).stop()
            }
            Ok(Command::End) if late => {
                interrupts.abandon.stop();
                interrupts.move_now.stop();
            }
            Ok(command) if command.asks_for_move() => {
                since_move_request = Duration::ZERO;
                std::mem::take(&mut interrupts.move_requested).stop();
            }
            _ => {}
        }
        std::mem::take(&mut interrupts.next_command).stop();
        let request = Request { command, interrupts: interrupts.clone() };
        if session.send(request).is_err() || is_end {
            return;
        }
    }
    interrupts.next_command.stop();
    if let Some(command) = parser.finish() {
        // The session may be gone, and then there is nobody to tell.
        let _ = session.send(Request { command, interrupts });
    }
}

/// Puts a comment in place of the one just before, if that is on the same position and still waits.
fn revises(last: &mut Option<(PendingComment, Vec<Point>)>, command: &Result<Command>) -> bool {
    let Ok(Command::Database(_, database::DatabaseRequest::Edit(Edit::Comment(draft)), moves)) =
        command
    else {
        *last = None;
        return false;
    };
    let is_revision = last.as_ref().is_some_and(|last| last.1 == *moves && last.0.revise(draft));
    if !is_revision {
        *last = Some((draft.clone(), moves.clone()));
    }
    is_revision
}
