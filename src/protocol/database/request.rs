//! Yixin-Board's database commands, apart from the moves that follow them.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    game::Point,
    protocol::words::{numbers, point, quote, split_word},
};

#[derive(Debug)]
pub enum DatabaseRequest {
    Open(PathBuf),
    Save,
    Query(Query),
    Edit(Edit),
    Export(PathBuf),
}

#[derive(Clone, Copy, Debug)]
pub enum Query {
    Moves,
    Comment,
    MovesAndComment,
    Value,
}

#[derive(Debug)]
pub enum Edit {
    /// Those that are given. A result is `w`, `l` or `d`, or else none.
    Claim {
        result: Option<char>,
        score: Option<i32>,
        depth: Option<i32>,
    },
    Comment(PendingComment),
    Label(Point, String),
    Forget,
    /// With whether it is recursive.
    Prune(Filter, bool),
    Import(PathBuf),
    Merge(PathBuf),
}

/// Which moves to delete, by their result for the side that makes them.
#[derive(Clone, Copy, Debug)]
pub enum Filter {
    All,
    Wins,
    Losses,
    Decided,
    Undecided,
    DecidedWithoutDistance,
    DecidedWithin(u32),
}

/// A comment that a later one can replace while it waits. The GUI sends the whole text at every
/// keystroke, also during a search, and a full queue would keep `yxstop` from being read.
#[derive(Clone, Debug)]
pub struct PendingComment(Arc<Mutex<Option<String>>>);

impl DatabaseRequest {
    /// `text` is the rest of the line, the path or the comment. `None` if it is not supported.
    pub fn parse(name: &str, text: &str) -> Option<Result<Self>> {
        let edit = |edit: Result<Edit>| edit.map(Self::Edit);
        Some(match name {
            "yxsetdatabase" => path(text).map(Self::Open),
            "yxsavedatabase" => Ok(Self::Save),
            "yxquerydatabaseall" => Ok(Self::Query(Query::Moves)),
            "yxquerydatabasetext" => Ok(Self::Query(Query::Comment)),
            "yxquerydatabaseallt" => Ok(Self::Query(Query::MovesAndComment)),
            "yxquerydatabaseone" => Ok(Self::Query(Query::Value)),
            "yxedittvddatabase" => edit(claim(text)),
            "yxedittextdatabase" => edit(Ok(Edit::Comment(PendingComment::new(text)))),
            "yxeditlabeldatabase" => {
                let (at, label) = split_word(text);
                edit(point(at).map(|at| Edit::Label(at, label.into())))
            }
            "yxdeletedatabaseone" => edit(Ok(Edit::Forget)),
            "yxdeletedatabaseall" => edit(prune(text)),
            "yxlibtodb" => edit(path(text).map(Edit::Import)),
            "yxdbtolib" => path(text).map(Self::Export),
            "yxdbmerge" => edit(path(text).map(Edit::Merge)),
            _ => return None,
        })
    }
}

impl PendingComment {
    fn new(text: &str) -> Self {
        Self(Arc::new(Mutex::new(Some(text.replace("\r\n", "\n")))))
    }

    pub fn take(&self) -> Option<String> {
        self.0.lock().ok()?.take()
    }

    pub fn bytes(&self) -> usize {
        self.0.lock().ok().and_then(|text| text.as_ref().map(String::len)).unwrap_or(0)
    }

    /// Gives this the text of `later`, unless it is too late for that.
    pub fn revise(&self, later: &Self) -> bool {
        let Ok(mut text) = self.0.lock() else { return false };
        let is_waiting = text.is_some();
        if is_waiting {
            *text = later.take();
        }
        is_waiting
    }
}

fn path(text: &str) -> Result<PathBuf> {
    ensure!(!text.is_empty(), "the path is missing");
    Ok(text.into())
}

fn claim(text: &str) -> Result<Edit> {
    let words = Vec::from_iter(text.split_whitespace()).join(",");
    let [mask, result, score, depth]: [i32; 4] = numbers(&words, "mask result value depth")?;
    let result = u8::try_from(result).map_or(' ', |code| char::from(code).to_ascii_lowercase());
    let chosen = |bit: i32| mask & bit != 0;
    Ok(Edit::Claim {
        result: chosen(1).then_some(result),
        score: chosen(2).then_some(score),
        depth: chosen(4).then_some(depth),
    })
}

fn prune(text: &str) -> Result<Edit> {
    let lowered = text.to_ascii_lowercase();
    let rest = lowered.replacen("recursive", "", 1);
    let filter = match split_word(rest.trim()) {
        ("", "") => Filter::All,
        ("w", "") => Filter::Wins,
        ("l", "") => Filter::Losses,
        ("wl", "") => Filter::Decided,
        ("nonwl", "") => Filter::Undecided,
        ("wlnostep", "") => Filter::DecidedWithoutDistance,
        ("wlinstep", plies) => {
            Filter::DecidedWithin(plies.parse().context("wlinstep takes a number")?)
        }
        _ => bail!("{} is not a filter", quote(text)),
    };
    Ok(Edit::Prune(filter, rest != lowered))
}
