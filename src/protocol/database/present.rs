//! Carries out the database commands on a book, and keeps the brain's searches there.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, anyhow, ensure};

use super::{
    DatabaseRequest, Edit, Switches, replies,
    request::{Filter, Query},
};
use crate::{
    engine::api::Analysis,
    formats::{self, ReadOptions},
    game::{Position, Symmetry},
    platform::text::sanitise,
    protocol::output,
    toolkit::book::{Access, Book, Claim, SearchResult, Value},
};

/// A move request may be waiting behind an edit.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Database {
    /// The settings file's book. It is opened at the first database command, so never in a match.
    configured: Option<PathBuf>,
    book: Option<Book>,
}

impl Database {
    pub const REFUSAL: &str = "does nothing until a book is open: use dbset";

    pub fn new(configured: Option<PathBuf>) -> Self {
        Self { configured, book: None }
    }

    /// Returns false if it declines an edit for want of a book.
    pub fn serve(
        &mut self,
        request: DatabaseRequest,
        position: Result<Position>,
        switches: Switches,
    ) -> Result<bool> {
        // Errors quote paths, and other people's files.
        self.carry_out(request, position, switches)
            .map_err(|it| anyhow!(sanitise(&format!("{it:#}"))))
    }

    /// `is_whole` says that no move was blocked. A failure is only mentioned, since the move is out.
    pub fn remember(
        &self,
        position: &Position,
        analysis: &Analysis,
        is_whole: bool,
        switches: Switches,
    ) {
        let is_wanted = !switches.is_unused && !switches.is_read_only;
        let Some(book) = self.book.as_ref().filter(|_| is_wanted && position.five().is_none())
        else {
            return;
        };
        let kept = book.add_moves(position, &analysis.lines, &analysis.lost).and_then(|()| {
            if is_whole { book.add_search(position, &analysis.lines[..1]) } else { Ok(()) }
        });
        if let Err(error) = kept {
            message(&format!("the search was not kept: {error:#}"));
        }
    }

    fn carry_out(
        &mut self,
        request: DatabaseRequest,
        position: Result<Position>,
        switches: Switches,
    ) -> Result<bool> {
        let configured = self.configured.take();
        if let Some(path) = if let DatabaseRequest::Open(path) = &request {
            Some(path)
        } else {
            configured.as_ref()
        } {
            self.book = Some(open(path, !switches.is_read_only)?);
            replies::file("LOAD", path);
        }
        match (request, &self.book) {
            (DatabaseRequest::Edit(_), None) => return Ok(false),
            (DatabaseRequest::Open(_), _) | (_, None) => {}
            (DatabaseRequest::Save, Some(book)) => {
                book.checkpoint().map(|()| replies::file("SAVE", book.path()))?
            }
            (DatabaseRequest::Query(query), Some(book)) => {
                replies::answer(book, &position?, query)?
            }
            (DatabaseRequest::Edit(edit), Some(book)) => {
                ensure!(!switches.is_read_only, "the database is set to read-only");
                apply(book, &position?, edit)?;
            }
        }
        Ok(true)
    }
}

/// Yixin-Board gives the row first.
fn open(path: &Path, may_create: bool) -> Result<Book> {
    Ok(Book::open(path, Access { may_create, patience: PATIENCE })?.seen(Symmetry::TRANSPOSED))
}

fn apply(book: &Book, position: &Position, edit: Edit) -> Result<()> {
    match edit {
        Edit::Claim { result, score, depth } => {
            book.set_claim(position, |claim, finding| amend(claim, finding, result, score, depth))?;
            replies::answer(book, position, Query::Value)
        }
        Edit::Comment(draft) => draft.take().map_or(Ok(()), |it| book.set_comment(position, &it)),
        Edit::Label(point, label) => book.set_label(position, point, &label),
        Edit::Forget => book.forget(position),
        Edit::Prune(filter, is_recursive) => {
            book.prune(position, |value| passes(filter, value), is_recursive)?;
            replies::answer(book, position, Query::Moves)
        }
        Edit::Import(path) => {
            let options = ReadOptions { rule: Some(position.rule()), ..ReadOptions::default() };
            let notes = book.import(&formats::read_tree(&path, options)?, options, || {})?;
            notes.iter().for_each(|note| message(note));
            message(&format!("{} is imported", path.display()));
            Ok(())
        }
        Edit::Merge(path) => {
            let count = book.merge(&open(&path, false)?, false, || {})?;
            message(&format!("{count} positions are merged"));
            Ok(())
        }
    }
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
    if score.is_some() {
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

fn message(text: &str) {
    output::line(format_args!("MESSAGE {}", sanitise(text)));
}
