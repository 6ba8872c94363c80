//! A child process, with everything that it starts, and the lines that it prints.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod family;

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, ChildStdout, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use family::Family;
pub use family::on_interrupt;

/// A longer line comes in pieces.
const MAX_LINE_BYTES: u64 = 4096;
/// Beyond this many unread lines the process has to wait, which bounds our memory.
const QUEUE: usize = 1024;
const EXIT_POLL: Duration = Duration::from_millis(1);

pub struct Line {
    pub text: String,
    /// False for a piece of an overlong line.
    pub whole: bool,
    pub arrived: Instant,
}

pub enum Heard {
    Line(Line),
    Nothing,
    /// The process has exited or closed its output, and all that it printed has been heard.
    End,
}

/// Dropping it kills the process and its descendants.
pub struct Process {
    child: Child,
    family: Family,
    lines: Receiver<Line>,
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

fn forward_lines(output: ChildStdout, sender: &SyncSender<Line>) {
    let mut output = BufReader::new(output);
    let mut bytes = Vec::new();
    let mut at_line_start = true;
    while output
        .by_ref()
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut bytes)
        .is_ok_and(|read| read > 0)
    {
        let ended = bytes.ends_with(b"\n");
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if sender
            .send(Line { text, whole: at_line_start && ended, arrived: Instant::now() })
            .is_err()
        {
            break;
        }
        at_line_start = ended;
        bytes.clear();
    }
}
