//! A child process, with everything that it starts, and the lines that it prints.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::{
    io::{self, BufReader, Write},
    process::{Child, ChildStdout, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

#[cfg(unix)]
use unix::Family;
#[cfg(windows)]
use windows::Family;

use crate::text::read_piece;

/// Beyond this many unread lines the process has to wait, which bounds our memory.
const QUEUE: usize = 1024;
const EXIT_POLL: Duration = Duration::from_millis(1);

pub struct OutputLine {
    pub text: String,
    /// False for a piece of an overlong line.
    pub whole: bool,
    pub arrived: Instant,
}

pub enum Heard {
    Line(OutputLine),
    Nothing,
    /// The process has exited or closed its output, and all that it printed has been heard.
    End,
}

/// Dropping it kills the process and its descendants.
pub struct Process {
    child: Child,
    family: Family,
    lines: Receiver<OutputLine>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, family) = Family::spawn(command)?;
        let output = child.stdout.take().expect("the output is piped");
        let (sender, lines) = mpsc::sync_channel(QUEUE);
        let process = Self { child, family, lines };
        // Never joined: a daemon that inherited the pipe, as Wine's do, can keep it open for long.
        thread::Builder::new().spawn(move || forward_lines(output, &sender))?;
        Ok(process)
    }

    /// A process that no longer reads shows by not answering.
    pub fn send(&mut self, text: &str) {
        if let Some(input) = &mut self.child.stdin {
            let _ = input.write_all(text.as_bytes());
        }
    }

    pub fn listen(&mut self, time: Duration) -> Heard {
        // Asked first, so that what it printed just before its exit has time to arrive.
        let exited = self.wait_for_exit(Duration::ZERO).is_some();
        match self.lines.recv_timeout(time) {
            Ok(line) => Heard::Line(line),
            Err(RecvTimeoutError::Timeout) if !exited => Heard::Nothing,
            Err(_) => Heard::End,
        }
    }

    pub fn wait_for_exit(&mut self, time: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + time;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(EXIT_POLL),
                status => return status.ok().flatten(),
            }
        }
    }

    /// What the process and its descendants use now, where the system tells.
    pub fn memory_bytes(&self) -> Option<u64> {
        self.family.memory_bytes()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.family.kill();
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn forward_lines(output: ChildStdout, sender: &SyncSender<OutputLine>) {
    let mut output = BufReader::new(output);
    let mut at_line_start = true;
    while let Ok(Some(piece)) = read_piece(&mut output) {
        let ended = piece.text.ends_with('\n');
        let whole = std::mem::replace(&mut at_line_start, ended) && ended;
        if sender.send(OutputLine { text: piece.text, whole, arrived: Instant::now() }).is_err() {
            break;
        }
    }
}
