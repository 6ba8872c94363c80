//! The commands, and how their text is read.

use anyhow::{Context, Result, bail, ensure};

use super::settings::Setting;
use crate::game::{MAX_SIZE, Point};

/// The most of a user's text that an error repeats.
const MAX_QUOTED: usize = 24;

/// Whose stone a `BOARD` line describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Brain,
    Opponent,
    Nobody,
}

pub type Stones = Vec<(Point, Owner)>;

#[derive(Debug)]
pub enum Command {
    Start {
        width: usize,
        height: usize,
    },
    Restart,
    Begin,
    Turn(Point),
    Board(Stones),
    /// `yxboard`: like `BOARD`, but it asks for no move.
    SetUp(Stones),
    Swap2(Vec<Point>),
    Play(Point),
    Takeback(Point),
    ShowForbidden,
    /// `yxshowinfo`, by which Yixin-Board makes itself known.
    ShowInfo,
    ClearHash,
    /// `yxnbest`: report on this many moves, then play the best.
    Analyse(usize),
    /// So many moves, which bring the score close to this one.
    Balance(usize, i32),
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    UnblockAll,
    /// A question to a database that we do not have. It gets no reply.
    Query,
    /// `INFO` with a key that we know. A bad value is reported later.
    Info(&'static str, Result<Setting>),
    About,
    Stop,
    End,
    Unknown(String),
}

impl Command {
    pub fn asks_for_move(&self) -> bool {
        matches!(
            self,
            Self::Begin
                | Self::Turn(_)
                | Self::Board(_)
                | Self::Swap2(_)
                | Self::Analyse(_)
                | Self::Balance(..)
        )
    }
}

/// Turns lines into commands. A command that takes a block of lines comes out at its `DONE`.
#[derive(Default)]
pub struct Parser {
    block: Option<Block>,
}

struct Block {
    lines: usize,
    /// The command so far. The first error stands, and the rest of the block is skipped.
    command: Result<Command>,
}

impl Parser {
    /// `whole` is false if `line` is only the start of an overlong line.
    pub fn feed(&mut self, line: &str, whole: bool) -> Option<Result<Command>> {
        let line = line.trim();
        let (word, rest) = split_word(line);
        let word = word.to_ascii_uppercase();
        match (word.as_str(), &mut self.block) {
            ("", _) if whole => None,
            ("END", _) => Some(Ok(Command::End)),
            // INFO never gets a reply, however long. A folder may well be.
            ("INFO", _) => {
                Setting::parse(rest, whole).map(|(key, value)| Ok(Command::Info(key, value)))
            }
            ("DONE", Some(_)) => self.block.take().map(|block| block.command),
            (_, Some(block)) => {
                block.add(line, whole);
                None
            }
            _ if !whole => Some(Err(anyhow::anyhow!("the line is too long"))),
            ("BOARD", None) => self.open(Command::Board(Vec::new()), rest),
            ("YXBOARD", None) => self.open(Command::SetUp(Vec::new()), rest),
            ("SWAP2BOARD", None) => self.open(Command::Swap2(Vec::new()), rest),
            ("YXBLOCK", None) => self.open(Command::Block(Vec::new()), rest),
            ("YXBLOCKUNDO", None) => self.open(Command::Unblock(Vec::new()), rest),
            (word, None) if word.starts_with("YXQUERYDATABASE") => self.open(Command::Query, rest),
            (word, None) => Some(single_line(word, rest)),
        }
    }

    /// What to say if the input ends here.
    pub fn finish(self) -> Option<Result<Command>> {
        self.block.map(|_| bail!("the input ended before DONE"))
    }

    fn open(&mut self, command: Command, rest: &str) -> Option<Result<Command>> {
        self.block = Some(Block { lines: 0, command: nothing_more(rest).map(|()| command) });
        None
    }
}

impl Block {
    fn add(&mut self, line: &str, whole: bool) {
        let Ok(command) = &mut self.command else { return };
        self.lines += 1;
        let mut add = || {
            ensure!(whole, "the line is too long");
            ensure!(self.lines <= MAX_SIZE * MAX_SIZE, "more stones than any board has points");
            match command {
                Command::Board(stones) | Command::SetUp(stones) => stones.push(stone(line)?),
                Command::Swap2(points) | Command::Block(points) | Command::Unblock(points) => {
                    points.push(point(line)?)
                }
                Command::Query => {}
                _ => unreachable!("only these commands open a block"),
            }
            Ok(())
        };
        if let Err(error) = add() {
            self.command = Err(error.context(format!("board line {}", self.lines)));
        }
    }
}

fn single_line(word: &str, rest: &str) -> Result<Command> {
    let bare = |command| nothing_more(rest).map(|()| command);
    match word {
        // The first Yixin-Board gives both sides.
        "START" => match numbers(&rest.replacen(' ', ",", 1), "") {
            Ok([width, height]) => Ok(Command::Start { width, height }),
            Err(_) => numbers(rest, "a board size")
                .map(|[size]| Command::Start { width: size, height: size }),
        },
        "RECTSTART" => {
            numbers(rest, "width,height").map(|[width, height]| Command::Start { width, height })
        }
        "RESTART" => bare(Command::Restart),
        "BEGIN" => bare(Command::Begin),
        "TURN" => point(rest).map(Command::Turn),
        "PLAY" => point(rest).map(Command::Play),
        "TAKEBACK" => point(rest).map(Command::Takeback),
        "YXSHOWFORBID" => bare(Command::ShowForbidden),
        "YXSHOWINFO" => bare(Command::ShowInfo),
        "YXHASHCLEAR" => bare(Command::ClearHash),
        "YXBLOCKRESET" => bare(Command::UnblockAll),
        "YXNBEST" => numbers(rest, "a number of moves").map(|[count]| Command::Analyse(count)),
        "YXBALANCEONE" => numbers(rest, "a score").map(|[score]| Command::Balance(1, score)),
        "YXBALANCETWO" => numbers(rest, "a score").map(|[score]| Command::Balance(2, score)),
        "ABOUT" => bare(Command::About),
        "STOP" | "YXSTOP" => Ok(Command::Stop),
        _ => Ok(Command::Unknown(quote(word))),
    }
}

fn nothing_more(rest: &str) -> Result<()> {
    ensure!(rest.is_empty(), "unexpected {} after the command", quote(rest));
    Ok(())
}

fn point(text: &str) -> Result<Point> {
    let [x, y] = numbers(text, "x,y")?;
    on_some_board(x, y)
}

fn stone(text: &str) -> Result<(Point, Owner)> {
    let [x, y, field] = numbers(text, "x,y,field")?;
    let owner = match field {
        1 => Owner::Brain,
        2 => Owner::Opponent,
        3 => Owner::Nobody,
        _ => bail!("field {field} is not 1, 2 or 3"),
    };
    Ok((on_some_board(x, y)?, owner))
}

fn on_some_board(x: i64, y: i64) -> Result<Point> {
    let point = x.try_into().ok().zip(y.try_into().ok()).map(|(x, y)| Point::new(x, y));
    point.with_context(|| format!("point {x},{y} is off the board"))
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str, form: &str) -> Result<[T; N]> {
    let parsed: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    parsed
        .and_then(|all| all.try_into().ok())
        .with_context(|| format!("expected {form}, got {}", quote(text)))
}

pub fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// A user's text, made short and harmless enough for a reply line.
pub fn quote(text: &str) -> String {
    let plain = |c: char| if c.is_ascii_graphic() || c == ' ' { c } else { '?' };
    let start: String = text.chars().take(MAX_QUOTED).map(plain).collect();
    let cut = if text.chars().nth(MAX_QUOTED).is_some() { "..." } else { "" };
    format!("'{start}{cut}'")
}
