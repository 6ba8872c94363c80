//! How the commands' text is read.

use anyhow::{Result, anyhow, bail, ensure};

use super::{
    command::{Command, Owner, YixinStep},
    database::DatabaseRequest,
    settings::Setting,
    words::{numbers, on_some_board, point, quote, split_word},
};
use crate::{
    engine::search::Job,
    game::{Action, MAX_SIZE, Point},
};

/// Yixin-Board sends no longer comment. Without a bound, a lost quote would swallow the session.
const MAX_COMMENT_CHARS: usize = 1 << 16;

/// What follows the first line of a command.
#[derive(Clone, Copy)]
enum Sequel {
    Nothing,
    /// Lines up to `done`.
    Points,
    /// One line, which may say anything.
    Path,
    /// Quoted text with line breaks. The points start right after its closing quote.
    Comment,
}

/// Those that [`DatabaseRequest`] does not know are read whole, and not carried out.
const DATABASE_AND_UNSUPPORTED: [(&str, Sequel); 30] = [
    ("yxforbid", Sequel::Nothing),
    ("yxdraw", Sequel::Nothing),
    ("yxresign", Sequel::Nothing),
    ("yxshowhashusage", Sequel::Nothing),
    ("yxprintfeature", Sequel::Nothing),
    ("yxsavedatabase", Sequel::Nothing),
    ("yxdbcheck", Sequel::Nothing),
    ("yxdbfix", Sequel::Nothing),
    ("yxquerydatabaseall", Sequel::Points),
    ("yxquerydatabaseallt", Sequel::Points),
    ("yxquerydatabaseone", Sequel::Points),
    ("yxquerydatabasetext", Sequel::Points),
    ("yxedittextdatabase", Sequel::Comment),
    ("yxedittvddatabase", Sequel::Points),
    ("yxeditlabeldatabase", Sequel::Points),
    ("yxdeletedatabaseone", Sequel::Points),
    ("yxdeletedatabaseall", Sequel::Points),
    ("yxsetbestmovedatabase", Sequel::Points),
    ("yxclearbestmovedatabase", Sequel::Points),
    ("yxsetdatabase", Sequel::Path),
    ("yxlibtodb", Sequel::Path),
    ("yxdbtolib", Sequel::Path),
    ("yxdbmerge", Sequel::Path),
    ("yxdbsplit", Sequel::Path),
    ("yxdbtotxt", Sequel::Path),
    ("yxdbtotxtall", Sequel::Path),
    ("yxtxttodb", Sequel::Path),
    ("yxdbtopos", Sequel::Path),
    ("yxhashdump", Sequel::Path),
    ("yxhashload", Sequel::Path),
];

/// Turns lines into commands. A command of several lines comes out at its last.
#[derive(Default)]
pub struct Parser {
    block: Option<Block>,
    /// The user's own text comes first. No line of it is a command, whatever it says.
    comment: Option<Comment>,
    awaits_path: Option<&'static str>,
}

struct Block {
    lines: usize,
    /// The command so far. The first error stands, and the rest of the block is skipped.
    command: Result<Command>,
}

#[derive(Default)]
struct Comment {
    command: &'static str,
    text: String,
    chars: usize,
    quotes: u8,
    is_escaped: bool,
    /// What follows the closing quote on its line.
    after: String,
}

impl Parser {
    /// `whole` is false if the line goes on after `line`.
    pub fn feed(&mut self, line: &str, whole: bool) -> Option<Result<Command>> {
        if let Some(name) = self.awaits_path.take() {
            let too_long = || Err(anyhow!("the line is too long"));
            return Some(if whole { named(name, line.trim()) } else { too_long() });
        } else if let Some(comment) = self.comment.take() {
            return self.read_comment(comment, line, whole);
        }
        let (word, rest) = split_word(line.trim());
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
                block.add(line.trim(), whole);
                None
            }
            (word, None) => self.first_line(word, split_word(line.trim_start()).1, whole),
        }
    }

    /// Whether the rest of an overlong line has to be fed too. Any other is to be skipped.
    pub fn is_in_comment(&self) -> bool {
        self.comment.is_some()
    }

    /// What to say if the input ends here.
    pub fn finish(self) -> Option<Result<Command>> {
        (self.block.is_some() || self.comment.is_some())
            .then(|| bail!("the input ended before DONE"))
    }

    /// `text` is what follows `word`, with the line's end, which may belong to a comment.
    fn first_line(&mut self, word: &str, text: &str, whole: bool) -> Option<Result<Command>> {
        let (mut names, rest) = (DATABASE_AND_UNSUPPORTED.into_iter(), text.trim_end());
        let command = match names.find(|(name, _)| name.eq_ignore_ascii_case(word)) {
            Some((name, Sequel::Nothing)) => return Some(named(name, rest)),
            Some((name, Sequel::Path)) => {
                self.awaits_path = Some(name);
                return None;
            }
            Some((command, Sequel::Comment)) if text.starts_with('"') => {
                return self.read_comment(Comment { command, ..Comment::default() }, text, whole);
            }
            Some((_, Sequel::Comment)) => Err(anyhow!("the comment is not in quotes")),
            Some((name, Sequel::Points)) => named(name, rest),
            None if !whole => return Some(Err(anyhow!("the line is too long"))),
            None => match block_opened_by(word, rest) {
                Some(command) => command,
                None => return Some(single_line(word, rest)),
            },
        };
        self.block = Some(Block { lines: 0, command });
        None
    }

    fn read_comment(
        &mut self,
        mut comment: Comment,
        text: &str,
        whole: bool,
    ) -> Option<Result<Command>> {
        for c in text.chars() {
            comment.chars += 1;
            match c {
                _ if comment.quotes == 2 => comment.after.push(c),
                _ if std::mem::take(&mut comment.is_escaped) => comment.text.push(c),
                '\\' => comment.is_escaped = true,
                '"' => comment.quotes += 1,
                _ => comment.text.push(c),
            }
        }
        if comment.quotes == 2 && whole {
            self.block = Some(Block { lines: 0, command: named(comment.command, &comment.text) });
            return self.feed(&comment.after, whole);
        } else if comment.chars > MAX_COMMENT_CHARS {
            return Some(Err(anyhow!("a comment may have {MAX_COMMENT_CHARS} characters")));
        }
        self.comment = Some(comment);
        None
    }
}

impl Block {
    fn add(&mut self, line: &str, whole: bool) {
        let Ok(command) = &mut self.command else { return };
        self.lines += 1;
        let mut add = || {
            ensure!(whole, "the line is too long");
            // A pass may come between any two stones, and an opening has fewer steps than that.
            let lines_per_point = if matches!(command, Command::Opening(..)) { 3 } else { 1 };
            let most = lines_per_point * MAX_SIZE * MAX_SIZE;
            ensure!(self.lines <= most, "more stones than any board has points");
            match command {
                Command::Board(stones) | Command::SetUp(stones) => stones.push(stone(line)?),
                Command::Swap2(points)
                | Command::Yixin(_, points)
                | Command::Database(_, _, points)
                | Command::Block(points)
                | Command::Unblock(points)
                | Command::BlockPath(points)
                | Command::UnblockPath(points) => points.push(point(line)?),
                Command::Opening(_, actions) => actions.push(match Action::by_word(line) {
                    Some(action) => action,
                    None => Action::Point(point(line)?),
                }),
                Command::Unsupported(_) => {}
                _ => unreachable!("only these commands open a block"),
            }
            Ok(())
        };
        if let Err(error) = add() {
            self.command = Err(error.context(format!("board line {}", self.lines)));
        }
    }
}

fn named(name: &'static str, text: &str) -> Result<Command> {
    let Some(request) = DatabaseRequest::parse(name, text) else {
        return Ok(Command::Unsupported(name));
    };
    Ok(Command::Database(name, request?, Vec::new()))
}

/// The command with no points yet, if it is one that lines up to `DONE` follow.
fn block_opened_by(word: &str, rest: &str) -> Option<Result<Command>> {
    let opening = |step| Command::Yixin(step, Vec::new());
    let offers = |step: fn(usize) -> YixinStep| {
        Some(numbers(rest, "a number of offers").map(|[count]| opening(step(count))))
    };
    let command = match word {
        "BOARD" => Command::Board(Vec::new()),
        "YXBOARD" => Command::SetUp(Vec::new()),
        "SWAP2BOARD" => Command::Swap2(Vec::new()),
        "OPENING" => return Some(rest.parse().map(|rule| Command::Opening(rule, Vec::new()))),
        "YXBLOCK" => Command::Block(Vec::new()),
        "YXBLOCKUNDO" => Command::Unblock(Vec::new()),
        "YXBLOCKPATH" => Command::BlockPath(Vec::new()),
        "YXBLOCKPATHUNDO" => Command::UnblockPath(Vec::new()),
        "YXSOOSORVSTEP2" => opening(YixinStep::SoosorvFirstChoice),
        "YXSOOSORVSTEP3" => opening(YixinStep::SoosorvFourth),
        "YXSOOSORVSTEP4" => return offers(YixinStep::SoosorvSecondChoice),
        "YXSOOSORVSTEP5" => return offers(YixinStep::SoosorvOffer),
        "YXSOOSORVSTEP6" => opening(YixinStep::SoosorvKeep),
        _ if word.starts_with("YXQUERYDATABASE") => Command::Unsupported("that query"),
        _ => return None,
    };
    Some(nothing_more(rest).map(|()| command))
}

fn single_line(word: &str, rest: &str) -> Result<Command> {
    let bare = |command| nothing_more(rest).map(|()| command);
    match word {
        "START" => match numbers(&rest.replacen(' ', ",", 1), "") {
            Ok([width, height]) => Ok(Command::StartSides(width, height)),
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
        "YXBLOCKPATHRESET" => bare(Command::UnblockAllPaths),
        "YXSEARCHDEFEND" => bare(Command::Analyse(Job::EveryMove)),
        "YXSWAP2STEP1" => bare(Command::Yixin(YixinStep::Swap2Open, Vec::new())),
        "YXSWAP2STEP2" => bare(Command::Yixin(YixinStep::Swap2FirstChoice, Vec::new())),
        "YXSWAP2STEP3" => bare(Command::Yixin(YixinStep::Swap2SecondChoice, Vec::new())),
        "YXSOOSORVSTEP1" => bare(Command::Yixin(YixinStep::SoosorvOpen, Vec::new())),
        "YXNBEST" => numbers(rest, "a number of moves")
            .map(|[count]: [usize; 1]| Command::Analyse(Job::Analyse { lines: count.max(1) })),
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
