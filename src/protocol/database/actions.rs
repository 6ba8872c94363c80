//! What each task does to a book.

use std::{path::Path, sync::mpsc::SendError, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};

use super::{
    Edit,
    memory::Shares,
    replies::{self, message},
    request::{Filter, Query},
    task::{Task, Work},
};
use crate::{
    engine::api::Fact,
    formats::{self, ReadOptions, builder::NO_MEMORY, rapfi},
    game::{Position, Symmetry},
    protocol::display,
    toolkit::{
        book::{Access, Book, Claim, Conflict, SearchResult, Value},
        files::{FilesInUse, Output},
    },
};

/// Only for the moments in which another process makes, recovers or closes the book.
const PATIENCE: Duration = Duration::from_secs(2);

/// What is to be said once a change is on the disk.
#[derive(Default)]
pub struct Reply {
    messages: Vec<String>,
    query: Option<Query>,
}

/// Yixin-Board gives the row first.
pub fn open(path: &Path, may_create: bool) -> Result<Book> {
    Ok(Book::open(path, Access { may_create, patience: PATIENCE })?.seen(Symmetry::TRANSPOSED))
}

/// Returns false, having done nothing, if it would have to wait for another process.
pub fn carry_out(book: &Book, task: &Task) -> Result<bool> {
    book.limit_entries(task.shares.for_entry())?;
    match &task.work {
        Work::Open { .. } | Work::OpenToPlay(_) | Work::Close => {}
        Work::Consult(position, session) => {
            match book.consult(position, |it| Ok(session.send(it)?)) {
                // The search has begun without the rest.
                Err(error) if error.is::<SendError<Fact>>() => {}
                done => done?,
            }
        }
        Work::Save => book.checkpoint().map(|()| replies::file("SAVE", book.path(), task.gui))?,
        Work::Query(position, query) => replies::answer(book, position, *query, task.gui)?,
        Work::Export(position, path) => export(book, position, path, task.shares.for_transfer())?,
        Work::Edit(position, _) | Work::Search { position, .. } => {
            let Some(reply) = book.try_write(|| change(book, task))? else { return Ok(false) };
            reply.messages.iter().for_each(|text| message(text));
            reply
                .query
                .map(|query| replies::answer(book, position, query, task.gui))
                .transpose()?;
        }
    }
    Ok(true)
}

pub fn change(book: &Book, task: &Task) -> Result<Reply> {
    match &task.work {
        Work::Edit(position, edit) => {
            return apply(book, position, edit, task.shares);
        }
        Work::Search { position, lines, lost, is_whole } => {
            book.add_moves(position, lines, lost)?;
            is_whole.then(|| book.add_search(position, &lines[..1])).transpose()?;
        }
        _ => {}
    }
    Ok(Reply::default())
}

fn apply(book: &Book, position: &Position, edit: &Edit, shares: Shares) -> Result<Reply> {
    let (Reply { mut messages, mut query }, mut conflicts) = (Reply::default(), 0);
    let tell = |conflict: Conflict| {
        conflicts += 1;
        message(&conflict.to_string());
    };
    match edit {
        &Edit::Claim { result, score, depth } => {
            book.set_claim(position, |claim, finding| amend(claim, finding, result, score, depth))?;
            query = Some(Query::Value);
        }
        Edit::Comment(draft) => {
            draft.take().map_or(Ok(()), |it| book.set_comment(position, &it))?
        }
        Edit::Label(point, label) => book.set_label(position, *point, label)?,
        Edit::Forget => book.forget(position)?,
        &Edit::Prune(filter, is_recursive) => {
            let left = book.prune(position, |value| passes(filter, value), is_recursive)?;
            let names = left.into_iter().flatten().map(|it| display::name(it, position.size()));
            let names = Vec::from_iter(names).join(" ");
            let told = format!("other lines reach the positions after {names}, so those stay");
            messages.extend((!names.is_empty()).then_some(told));
            query = Some(Query::Moves);
        }
        Edit::Import(path) => messages = import(book, position, path, shares, tell)?,
        Edit::Merge(path) => match open(path, false) {
            Err(_) if rapfi::is_database(path) => {
                messages = import(book, position, path, shares, tell)?
            }
            other => {
                let other = other?;
                other.limit_entries(shares.for_entry())?;
                let count = book.merge(&other, false, || {}, tell)?;
                messages.push(format!("{count} positions are merged"));
            }
        },
    }
    messages.extend((conflicts > 0).then(|| format!("conflicts: {conflicts}")));
    Ok(Reply { messages, query })
}

/// Takes in a database of Rapfi's, or a game file under the rule of `position`. Gives the messages.
fn import(
    book: &Book,
    position: &Position,
    path: &Path,
    shares: Shares,
    tell: impl FnMut(Conflict),
) -> Result<Vec<String>> {
    let imported = if rapfi::is_database(path) {
        let mut database = rapfi::open(path, None)?;
        ensure!(Book::bytes_to_import(&database) <= shares.for_transfer(), NO_MEMORY);
        book.import_database(&mut database, || {}, tell)
    } else {
        let options = ReadOptions { rule: Some(position.rule()), ..ReadOptions::default() };
        let tree = formats::read_tree_within(path, options, shares.for_transfer())?;
        book.import(&tree, options, || {}, tell)
    };
    let imported = imported.with_context(|| format!("{} was not imported", path.display()))?;
    Ok([imported.notes(), vec![format!("{} {}", path.display(), imported.verdict())]].concat())
}

/// All that follows the empty board, as a library unless the name asks for SGF.
fn export(book: &Book, position: &Position, path: &Path, room: usize) -> Result<()> {
    let format = Output::of(path).filter(|it| it.holds_trees()).unwrap_or(Output::Lib);
    let target =
        FilesInUse::default().with_book(Some(book.path())).target(path, format.tree_kind(), false);
    // The brain has no such flag.
    let target = target.map_err(|it| {
        anyhow!(
            format!("{it:#}").replace("--force replaces it", "delete it, or choose another name")
        )
    })?;
    let (tree, count) = book.export(&position.cleared(), |bytes| {
        ensure!(bytes <= room, "the book is too large to export within max_memory");
        Ok(())
    })?;
    let (bytes, notes) = format.write_tree(&tree, ReadOptions::default(), None)?;
    target.write(bytes)?;
    notes.iter().for_each(|note| message(note));
    message(&format!("{count} positions are written to {}", path.display()));
    Ok(())
}

fn amend(
    claim: &mut Claim,
    finding: Option<&SearchResult>,
    result: Option<char>,
    score: Option<i32>,
    depth: Option<i32>,
) {
    // The letter is for the side that has just moved.
    claim.result = result.map_or(claim.result, |letter| match letter {
        'w' => Some(Value::Loss(None)),
        'l' => Some(Value::Win(None)),
        'd' => Some(Value::Draw),
        _ => None,
    });
    claim.mark = claim.mark.filter(|_| result.is_none());
    if score.is_some() {
        claim.bound = rapfi::Bound::Exact;
        // So that it is shown, until a search goes deeper.
        (claim.score, claim.depth) = (score, claim.depth.max(finding.map(|it| it.depth)));
    }
    claim.depth = depth.map(|depth| depth.max(0).unsigned_abs()).or(claim.depth);
}

fn passes(filter: Filter, value: Option<Value>) -> bool {
    let decided = value.filter(|it| matches!(it, Value::Win(_) | Value::Loss(_)));
    match filter {
        Filter::All => true,
        Filter::Wins => matches!(value, Some(Value::Win(_))),
        Filter::Losses => matches!(value, Some(Value::Loss(_))),
        Filter::Decided => decided.is_some(),
        Filter::Undecided => decided.is_none(),
        Filter::DecidedWithoutDistance => decided.is_some_and(|it| it.plies().is_none()),
        Filter::DecidedWithin(most) => decided.and_then(Value::plies).is_some_and(|it| it <= most),
    }
}
