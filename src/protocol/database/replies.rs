//! A book's contents as `MESSAGE DATABASE` lines.

use std::path::Path;

use anyhow::Result;

use super::request::Query;
use crate::{
    game::Position,
    platform::text::sanitise,
    protocol::{display, output},
    toolkit::book::{Book, Entry, KnownMove, Value},
};

/// The GUI reads no more of a label, and would cut it in the middle of a character.
const MAX_LABEL_BYTES: usize = 6;
/// Marks a move that has no value, which the GUI would otherwise not show.
const BARE_MOVE: &str = "+";
const EXACT: u8 = 3;

/// The two versions of Yixin-Board read the same lines differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gui {
    /// It draws only the last two characters of a tag, and takes `LOAD` and `SAVE` lines for moves.
    Original,
    /// It draws four characters, but redraws any tag that starts with `w` or `l` as a proof.
    Fork,
}

impl Gui {
    /// By its `show_detail`. A script that sends none is answered in full.
    pub fn of(detail: u64) -> Self {
        if (1..display::WIN_RATES).contains(&detail) { Self::Original } else { Self::Fork }
    }
}

pub fn answer(book: &Book, position: &Position, query: Query, gui: Gui) -> Result<()> {
    let entry = book.entry(position)?.unwrap_or_default();
    if let Query::Moves | Query::MovesAndComment = query {
        let moves = book.map_moves(position, |known| known_move(&known, gui))?;
        reply("REFRESH");
        moves.iter().flatten().for_each(|line| reply(line));
        reply("DONE");
    }
    match query {
        Query::Moves => {}
        // The GUI reads on to the closing quote, so line breaks stay as they are.
        Query::Comment | Query::MovesAndComment => {
            let text = entry.comment.replace('\\', r"\\").replace('"', "\\\"").replace('\0', "");
            reply(&format!("TEXT \"{text}\""));
        }
        Query::Value => reply(&match shown(&entry) {
            None => "ONE 0 0 0 0".into(),
            Some(shown) => {
                let is_decided = entry.value().is_some_and(Value::is_decided);
                let result = if is_decided { i32::from(shown.as_bytes()[0]) } else { -1 };
                format!("ONE {result} {} {shown}", numbers(&entry))
            }
        }),
    }
    Ok(())
}

/// `verb` is `LOAD` or `SAVE`.
pub fn file(verb: &str, path: &Path, gui: Gui) {
    let prefix = if gui == Gui::Fork { "DATABASE " } else { "" };
    message(&format!("{prefix}{verb} START {}", path.display()));
    message(&format!("{prefix}{verb} DONE"));
}

pub fn message(text: &str) {
    output::line(format_args!("MESSAGE {}", sanitise(text)));
}

fn known_move(KnownMove { point, label, entry }: &KnownMove, gui: Gui) -> Option<String> {
    let (point, blank) = ((*point)?, Entry::default());
    let tag = entry.as_ref().map(|entry| tag(entry, gui).unwrap_or(BARE_MOVE.into()));
    let tag = tag.map_or(-1, |it| it.bytes().fold(0, |tag, byte| tag << 8 | i32::from(byte)));
    let label = sanitise(label.as_deref().unwrap_or_default()).replace(' ', "_");
    // A label is drawn in place of the tag, and is nobody's proof either.
    let reads_as_result = Value::of_figure(&label).is_some_and(Value::is_decided);
    let label = if reads_as_result { format!("?{label}") } else { label };
    let label = &label[..label.floor_char_boundary(MAX_LABEL_BYTES)];
    let entry = entry.as_ref().unwrap_or(&blank);
    let has_comment = u8::from(!entry.comment.is_empty());
    Some(format!("{} {} {tag} {} {has_comment} {label}", point.x, point.y, numbers(entry)))
}

/// What the board is to show. It says less in a GUI that would cut it, and a claimed result starts
/// with `?`.
fn tag(entry: &Entry, gui: Gui) -> Option<String> {
    let (value, shown) = (entry.value()?, shown(entry)?);
    Some(match shown.strip_suffix('?') {
        Some(result) => format!("?{}", result.to_uppercase()),
        None if gui == Gui::Fork || shown.len() <= 2 => shown,
        None if value.is_decided() => format!("{}*", &shown[..1]),
        None => shown.replace('%', ""),
    })
}

/// At most four characters, for the side that has just moved. A claimed result ends in `?`.
fn shown(entry: &Entry) -> Option<String> {
    let value = entry.value()?.before();
    let is_doubtful = value.is_decided() && entry.rests_on_claim();
    Some(if is_doubtful { format!("{}?", &value.figure()[..1]) } else { value.figure() })
}

/// The score for the side to move, the depth and the bound.
fn numbers(entry: &Entry) -> String {
    match entry.backed_up.as_ref().filter(|_| !entry.rests_on_claim()) {
        Some(finding) => format!("{} {} {EXACT}", finding.value.score(), finding.depth),
        None => format!("{} {} 0", entry.claim.score.unwrap_or(0), entry.claim.depth.unwrap_or(0)),
    }
}

fn reply(text: &str) {
    output::line(format_args!("MESSAGE DATABASE {}", text.trim_end()));
}
