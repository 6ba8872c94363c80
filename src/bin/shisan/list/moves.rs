//! The table of `shisan list` that has a row for each move of a position.

use std::{
    cmp::Reverse,
    io::{self, Write},
};

use serde_json::{Value, json};
use shisan::{
    internals::sanitise,
    toolkit::files::{
        browse::{Branch, Branches},
        explorer::{ExploredMove, ListedGame},
    },
};

use super::{View, name};
use crate::print_error::print_error;

const SHOWN_COMMENT: usize = 60;

/// The explorer's columns are added only if the file `has_players` or results to fill them.
pub fn write(
    output: &mut impl Write,
    view: View,
    Branches { mut all, turned, .. }: Branches<ExploredMove>,
    has_players: bool,
    damaged: &[&ListedGame],
) -> io::Result<()> {
    if turned > 0 {
        print_error(format_args!(
            "Lines that reach the position turned, mirrored or in another order: {turned}. \
            Their moves are turned to yours, but not the points in their comments."
        ));
    }
    if has_players {
        all.sort_by_key(|explored| Reverse(explored.games.len()));
    }
    if view.is_json {
        let damage = |game: &&ListedGame| json!({ "game": game.number, "error": game.damage.as_ref().map(|it| format!("{it:#}")) });
        let json = json!({
            "version": 1,
            "rows": view.read.rows,
            "moves": Vec::from_iter(all.iter().map(json)),
            "damaged": Vec::from_iter(damaged.iter().map(damage)),
        });
        return writeln!(output, "{json}");
    }
    let more = if has_players { "\tgames\tscore\tlatest" } else { "" };
    writeln!(output, "move\tlines\tlabel\tcomment{more}")?;
    for explored @ ExploredMove { branch, .. } in &all {
        let comment = sanitise(&String::from_iter(comment(branch).chars().take(SHOWN_COMMENT)));
        let label = sanitise(branch.label.unwrap_or_default());
        let more = if has_players { explorers_columns(explored) } else { String::new() };
        writeln!(output, "{}\t{}\t{label}\t{comment}{more}", next(branch), branch.lines)?;
    }
    Ok(())
}

fn explorers_columns(explored: &ExploredMove) -> String {
    let score = explored.results.score().map_or("-".into(), |it| format!("{:.1}%", 100.0 * it));
    let latest = explored.latest().into_iter().map(|game| {
        let [black, white] = [game.black, game.white].map(|name| sanitise(name.unwrap_or("?")));
        format!("{black} - {white}{}", game.year().map_or(String::new(), |it| format!(" {it}")))
    });
    format!("\t{}\t{score}\t{}", explored.games.len(), Vec::from_iter(latest).join("; "))
}

fn json(explored @ ExploredMove { branch, games, results }: &ExploredMove) -> Value {
    json!({
        "move": next(branch),
        "lines": branch.lines,
        "label": branch.label,
        "comment": comment(branch),
        "games": games.len(),
        "wins": results.wins,
        "draws": results.draws,
        "losses": results.losses,
        "score": results.score().map(|score| (score * 1000.0).round() / 1000.0),
        "latest": explored.latest(),
    })
}

fn next(branch: &Branch) -> String {
    branch.next.map_or("end".into(), name)
}

fn comment<'a>(branch: &Branch<'a>) -> &'a str {
    branch.node.get("C").unwrap_or_default().trim()
}
