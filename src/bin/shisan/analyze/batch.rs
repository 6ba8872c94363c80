//! The review of many games, each shown as it is done, with a summary for each player.

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use shisan::toolkit::arena::Folder;
use shisan::{
    Stop,
    internals::{Variant, sanitise},
    toolkit::analysis::{Players, Review, annotated_sgf, players_json, review_json},
};

use super::{
    Options,
    games::{Games, NamedGame},
    review::Reviewer,
    text,
};
use crate::{
    print_error::print_error,
    rows::direction,
    source::{mention_assumed_rule, mention_notes},
};

/// What the first look at the games has found.
#[derive(Default)]
struct Survey {
    games: usize,
    moves: usize,
    damaged: usize,
}

pub fn run(games: &Games, options: &Options, stop: &Stop) -> Result<()> {
    let of_matches = games.paths().filter(|it| it.is_dir()).flat_map(Folder::files);
    let files =
        &mut options.book.files_in_use(games.paths()).with(of_matches, "a file of the match");
    let target = options.sgf_target(files)?;
    let survey = survey(games, options)?;
    print_error(direction(options.source.options().rows));
    let reviewer = Reviewer::new(options, survey.moves)?;
    let (mut players, mut sgf, mut all) = (Players::default(), String::new(), Vec::new());
    let mut printed = Ok(());
    let chosen =
        games.under(options.opening_rule).flatten().filter(|game| is_chosen(game, options));
    for (count, NamedGame { path, number, record }) in (1..).zip(chosen) {
        // The file is written even if nobody reads the output to its end.
        if stop.is_set() || (printed.is_err() && target.is_none()) {
            break;
        }
        reviewer.bar.set_prefix(format!("Game {count}/{} ", survey.games));
        let review = reviewer.review(record, stop)?;
        players.add(&review);
        sgf.extend(target.as_ref().map(|_| annotated_sgf(&review)).transpose()?);
        let json = || {
            let mut json = review_json(&review);
            (json["file"], json["game"]) = (path.to_string_lossy().into(), number.into());
            json
        };
        let told = if options.stream {
            format!("{}\n", json())
        } else if options.json {
            all.push(json());
            continue;
        } else {
            told(&format!("{}, game {number}", path.display()), &review)
        };
        printed = printed.and_then(|()| reviewer.bar.suspend(|| write!(io::stdout(), "{told}")));
    }
    drop(reviewer);

    let summary = match options.json || options.stream {
        true => format!("{}\n", summary_json(all, &players, options)),
        false => text::players(&players),
    };
    printed = printed.and_then(|()| write!(io::stdout(), "{summary}"));
    target.filter(|_| !sgf.is_empty()).map(|target| target.write(sgf)).transpose()?;
    let unread = games.unread.len() + survey.damaged;
    ensure!(unread == 0, "files or games that could not be read: {unread}; the rest were reviewed");
    Ok(printed?)
}

/// Says all that is wrong or assumed before the first search, since the last may be hours later.
fn survey(games: &Games, options: &Options) -> Result<Survey> {
    let (mut survey, mut assumed) = (Survey::default(), BTreeSet::new());
    for game in games.under(options.opening_rule) {
        match game {
            Ok(game) if is_chosen(&game, options) => {
                mention_notes(&game.record.notes, Some(game.path));
                assumed.extend(game.record.rule_name.is_none().then_some(game.path));
                survey.games += 1;
                survey.moves += options.moves_to_judge(&game.record)?;
            }
            Ok(_) => {}
            Err(error) => {
                print_error(format_args!("warning: {error:#}"));
                survey.damaged += 1;
            }
        }
    }
    if let Some(first) = assumed.pop_first() {
        mention_assumed_rule(first, Variant::DEFAULT.rule);
    }
    if !assumed.is_empty() {
        print_error(format_args!("Further files that name no rule: {}.", assumed.len()));
    }
    let whose = options.player.as_ref().map_or(String::new(), |name| format!(" of {name}"));
    ensure!(survey.games > 0, "there is no game{whose} to review");
    Ok(survey)
}

fn is_chosen(game: &NamedGame, options: &Options) -> bool {
    options.player.as_ref().is_none_or(|wanted| game.record.has_player(wanted))
}

fn told(name: &str, review: &Review) -> String {
    let remarks = String::from_iter(review.remarks().iter().map(|remark| format!("  {remark}\n")));
    format!("{}: {}\n{remarks}\n", sanitise(name), text::title(review))
}

fn summary_json(games: Vec<Value>, players: &Players, options: &Options) -> Value {
    // Release 0.1 reviewed the first game of a collection, and scripts still find its fields.
    let is_collection = options.more.is_empty() && options.source.folder().is_none();
    let first = games.first().filter(|_| is_collection).cloned();
    let mut json = first.unwrap_or_else(|| json!({ "version": 1 }));
    json["players"] = players_json(players);
    if !options.stream {
        json["games"] = games.into();
    }
    json
}
