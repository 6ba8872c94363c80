//! A child process, with everything that it starts, and the lines that it prints.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::{
    io::{self, BufReader, Write},
    process::{Child, ChildStderr, ChildStdout, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

#[cfg(unix)]
use unix::ProcessGroup;
#[cfg(windows)]
use windows::ProcessGroup;

use super::dialogue::{DialogueWriter, Excerpt, Stream};
use crate::platform::text::read_piece;

/// Beyond this many unread lines the process has to wait, which bounds our memory.
const QUEUE: usize = 1024;
const EXIT_POLL: Duration = Duration::from_millis(1);
/// How much of the end of its standard error is kept.
const ERROR_BYTES: usize = 4096;
/// For what a killed process wrote to arrive. A daemon may hold the pipe open for good.
const DRAIN_TIME: Duration = Duration::from_millis(200);

pub struct OutputLine {
    pub text: String,
    /// False for a piece of an overlong line.
    pub whole: bool,
    pub arrived: Instant,
}

pub enum Received {
    Line(OutputLine),
    Nothing,
    /// The process has exited or closed its output, and all that it printed has been heard.
    End,
}

/// Dropping it kills the process and its descendants.
pub struct Process {
    child: Child,
    group: ProcessGroup,
    lines: Receiver<OutputLine>,
    errors: Excerpt,
    /// Nothing is sent on it. It is closed when standard error is.
    errors_open: Receiver<()>,
    dialogue_writer: DialogueWriter,
}

impl Process {
    pub fn spawn(mut command: Command, dialogue_writer: DialogueWriter) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, group) = ProcessGroup::spawn(command)?;
        let output = child.stdout.take().expect("the output is piped");
        let (sender, lines) = mpsc::sync_channel(QUEUE);
        let stderr = child.stderr.take().expect("the errors are piped");
        let (still_open, errors_open) = mpsc::channel();
        let errors = Excerpt::new(0, ERROR_BYTES);
        let process = Self { child, group, lines, errors, errors_open, dialogue_writer };
        // Never joined: a daemon that inherited the pipe, as Wine's do, can keep it open for long.
        let dialogue_writer = process.dialogue_writer.clone();
        thread::Builder::new().spawn(move || forward_lines(output, &sender, &dialogue_writer))?;
        let (errors, dialogue_writer) = (process.errors.clone(), process.dialogue_writer.clone());
        thread::Builder::new().spawn(move || {
            keep_errors(stderr, &errors, &dialogue_writer);
            drop(still_open);
        })?;
        Ok(process)
    }

    /// A process that no longer reads shows by not answering.
    pub fn send(&mut self, text: &str) {
        self.dialogue_writer.note(Stream::Input, text);
        if let Some(input) = &mut self.child.stdin {
            let _ = input.write_all(text.as_bytes());
        }
    }

    pub fn listen(&mut self, time: Duration) -> Received {
        // Asked first, so that what it printed just before its exit has time to arrive.
        let exited = self.wait_for_exit(Duration::ZERO).is_some();
        match self.lines.recv_timeout(time) {
            Ok(line) => Received::Line(line),
            Err(RecvTimeoutError::Timeout) if !exited => Received::Nothing,
            Err(_) => Received::End,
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

    /// Kills the process, and gives the end of its standard error if it wrote any.
    pub fn last_words(&mut self) -> Option<String> {
        self.group.kill();
        let _ = self.errors_open.recv_timeout(DRAIN_TIME);
        Some(self.errors.to_string().trim_end().to_owned()).filter(|text| !text.is_empty())
    }

    /// What the process and its descendants use now, where the system tells.
    pub fn memory_bytes(&self) -> Option<u64> {
        self.group.memory_bytes()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn forward_lines(
    output: ChildStdout,
    sender: &SyncSender<OutputLine>,
    dialogue_writer: &DialogueWriter,
) {
    let mut output = BufReader::new(output);
    let mut at_line_start = true;
    while let Ok(Some(piece)) = read_piece(&mut output) {
        let arrived = Instant::now();
        dialogue_writer.note(Stream::Output, &piece.text);
        let ended = piece.text.ends_with('\n');
        let whole = std::mem::replace(&mut at_line_start, ended) && ended;
        if sender.send(OutputLine { text: piece.text, whole, arrived }).is_err() {
            break;
        }
    }
}

fn keep_errors(stderr: ChildStderr, errors: &Excerpt, dialogue_writer: &DialogueWriter) {
    let mut stderr = BufReader::new(stderr);
    while let Ok(Some(piece)) = read_piece(&mut stderr) {
        dialogue_writer.note(Stream::Errors, &piece.text);
        errors.add(&piece.text);
    }
}
