use std::{
    ffi::OsString,
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use shisan::{Point, parse_points};
use tempfile::TempDir;

/// Only a hung brain takes this long.
const PATIENCE: Duration = Duration::from_secs(60);
/// A level position, in which no search ends by itself.
pub const QUIET: &str = "e6c8b5f5h7";

/// `SHISAN_BRAIN` names another build to test, and `SHISAN_RUNNER` a program that runs it.
pub fn command() -> Command {
    command_for(program())
}

fn program() -> OsString {
    std::env::var_os("SHISAN_BRAIN").unwrap_or(env!("CARGO_BIN_EXE_pbrain-shisan").into())
}

/// For a copy of the brain in a new folder, which is where it looks for its settings file.
pub fn installed() -> (TempDir, impl Fn() -> Command) {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let copy = folder.path().join("pbrain-copy.exe");
    // A link where possible: running a file that was just written can fail while tests fork.
    fs::hard_link(program(), &copy).or_else(|_| fs::copy(program(), &copy).map(drop)).unwrap();
    (folder, move || command_for(copy.clone().into()))
}

fn command_for(brain: OsString) -> Command {
    let mut words = std::env::var_os("SHISAN_RUNNER").into_iter().chain([brain]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words).env_remove("RUST_LOG").current_dir(std::env::temp_dir());
    command
}

/// A running brain, with standard error merged into standard output as under Piskvork.
pub struct Brain {
    child: Child,
    lines: Receiver<String>,
    /// The MESSAGE and DEBUG lines so far.
    pub chatter: Vec<String>,
}

impl Brain {
    pub fn launch() -> Self {
        Self::launch_from(command())
    }

    pub fn launch_from(mut command: Command) -> Self {
        let (output, input) = std::io::pipe().unwrap();
        command.stdin(Stdio::piped()).stderr(input.try_clone().unwrap()).stdout(input);
        let child = command.spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines, chatter: Vec::new() }
    }

    /// A brain with a board and short searches.
    pub fn ready(size: usize, rule: u8) -> Self {
        let mut brain = Self::launch();
        brain.expect(&format!("START {size}\nINFO rule {rule}\nINFO max_node 2000"), "OK");
        brain
    }

    /// Sends the lines in one write, with CRLF.
    pub fn send(&mut self, lines: &str) {
        self.send_bytes(format!("{lines}\n").replace('\n', "\r\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn reply(&mut self) -> String {
        self.next_reply().expect("the brain has exited")
    }

    pub fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        self.reply()
    }

    #[track_caller]
    pub fn expect(&mut self, lines: &str, reply: &str) {
        assert_eq!(self.ask(lines), reply, "after {lines:?}");
    }

    #[track_caller]
    pub fn ask_move(&mut self, lines: &str) -> Point {
        point(&self.ask(lines))
    }

    /// Waits until the search reports progress, which it does only after its first moments.
    pub fn wait_until_thinking(&mut self) {
        let line = self.lines.recv_timeout(PATIENCE).unwrap();
        assert!(line.starts_with("MESSAGE depth"), "{line}");
    }

    /// The replies up to the brain's exit. Its input stays open unless `close_input` is set.
    pub fn finish(&mut self, close_input: bool) -> (Vec<String>, ExitStatus) {
        self.child.stdin.take_if(|_| close_input);
        (std::iter::from_fn(|| self.next_reply()).collect(), self.child.wait().unwrap())
    }

    #[cfg(target_os = "linux")]
    pub fn peak_bytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        1024 * kilobytes.unwrap().trim().parse::<u64>().unwrap()
    }

    /// Waits until the brain has used a fifth of a second more of processor time, which gives true,
    /// or until it has gone to sleep.
    #[cfg(target_os = "linux")]
    pub fn is_busy(&self) -> bool {
        let look = || {
            let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
            let fields = Vec::from_iter(stat.rsplit_once(") ").unwrap().1.split(' '));
            (fields[0] == "S", fields[11].parse::<u64>().unwrap())
        };
        let ((_, start), mut asleep_for) = (look(), 0);
        while asleep_for < 100 {
            thread::sleep(Duration::from_millis(5));
            match look() {
                (_, ticks) if ticks >= start + 20 => return true,
                (is_asleep, _) => asleep_for = if is_asleep { asleep_for + 1 } else { 0 },
            }
        }
        false
    }

    fn next_reply(&mut self) -> Option<String> {
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) if line.starts_with("MESSAGE ") || line.starts_with("DEBUG ") => {
                    self.chatter.push(line)
                }
                Ok(line) => return Some(line),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => panic!("the brain hangs"),
            }
        }
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[track_caller]
pub fn point(reply: &str) -> Point {
    let parse = || {
        let (x, y) = reply.split_once(',')?;
        Some(Point::new(x.parse().ok()?, y.parse().ok()?))
    };
    parse().unwrap_or_else(|| panic!("{reply:?} is not a move"))
}

pub fn text(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}

/// A `BOARD` block for the moves of a game, with the brain to play.
pub fn board_of(moves: &[Point]) -> String {
    let lines = moves
        .iter()
        .enumerate()
        .map(|(at, &p)| format!("{},{}\n", text(p), 1 + (moves.len() - at) % 2));
    format!("BOARD\n{}DONE", lines.collect::<String>())
}

pub fn board(moves: &str) -> String {
    board_of(&parse_points(moves).unwrap())
}
