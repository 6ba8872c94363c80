//! `shisan solve --deep`: is there a win, with quiet moves too? See `docs/deep.md`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use serde_json::{Value, json};
use shisan::{
    Point, Position, Stop,
    internals::{Rows, move_name, written},
    toolkit::{
        deep::{self, DeepAnswer, DeepQuestion, DeepSolution, Progress, Remainder},
        files::Target,
    },
};

use super::{Options, spinner};
use crate::{diagram::diagram, print_error::print_error, verify};

const SHOWN_REPLIES: usize = 5;

pub fn run(
    options: &Options,
    position: &Position,
    target: Option<Target>,
    stop: &Stop,
) -> Result<()> {
    let (limits, rows) = (&options.limits, options.source.options().rows);
    let (book, mut question) = (options.book.open(rows)?, limits.question(false));
    question.first = options.first;
    let task = DeepQuestion {
        position,
        question: &question,
        threads: limits.threads,
        memory: limits.memory(),
        book: book.as_ref(),
        proof: target.as_ref().map(|_| rows),
        share: &|reply| options.shard.is_none_or(|shard| shard.has_round(reply)),
    };
    let bar = spinner()?;
    let outcome = deep::solve(&task, stop, |it| bar.set_message(counts(it) + "; Ctrl-C stops"));
    bar.finish_and_clear();
    let outcome = outcome?;

    // The proof is written even if nobody reads the output to its end.
    let printed = match options.json {
        true => writeln!(io::stdout(), "{}", json(position, options.first, &outcome, rows)),
        false => write!(io::stdout(), "{}", text(position, options.first, &outcome, rows)),
    };
    match (&target, &outcome.proof) {
        (Some(target), Some(proof)) => target.write_with(|file| proof.write_to(file))?,
        (Some(target), None) => {
            print_error(format_args!(
                "{} was not written, since no win was found.",
                target.path().display()
            ));
            ensure!(!options.verify, "there is no proof to verify");
        }
        (None, _) => {}
    }
    printed?;
    if let Some(target) = target.filter(|_| options.verify) {
        let verdict = verify::verdict(&verify::check(target.path(), None, rows, stop)?);
        if options.json { print_error(verdict) } else { writeln!(io::stdout(), "{verdict}")? }
    }
    Ok(())
}

fn counts(Progress { proved, open, nodes, .. }: Progress) -> String {
    let [proved, open, nodes] = [proved, open, nodes].map(HumanCount);
    format!("Lemmas: {proved} proved, {open} open; {nodes} positions")
}

fn text(position: &Position, first: Option<Point>, outcome: &DeepSolution, rows: Rows) -> String {
    let (us, rule, size) = (position.to_move(), position.rule(), position.size());
    let (line, verdict) = match (&outcome.verdict, first) {
        (DeepAnswer::Win { line, plies }, _) => {
            let within = plies.map_or(String::new(), |plies| format!(" within {plies} plies"));
            (&line[..], format!("{us} wins{within}: {}", written(line)))
        }
        (DeepAnswer::ShareWon, _) => (&[][..], "All replies of this share lose.".into()),
        (DeepAnswer::NoWin, Some(first)) => (&[][..], format!("{first} does not win.")),
        (DeepAnswer::NoWin, None) => (&[][..], format!("{us} has no win.")),
        (DeepAnswer::Unknown, _) => (&[][..], "No answer within the limits.".into()),
    };
    let (board, counts) = (diagram(position, line, rows), counts(outcome.progress));
    let seconds = outcome.progress.elapsed.as_secs_f64();
    let left = outcome.remainder.as_ref().map(left).unwrap_or_default();
    format!(
        "{rule} {size}x{size}, {us} to move. X is Black.\n\n{board}\n{verdict}\n{left}{counts} in {seconds:.1} s\n"
    )
}

fn left(Remainder { first, replies }: &Remainder) -> String {
    let shown = replies.iter().take(SHOWN_REPLIES);
    let shown =
        shown.map(|&(reply, lemmas)| format!("{} ({})", move_name(reply), HumanCount(lemmas)));
    let more = replies.len().saturating_sub(SHOWN_REPLIES);
    let listed = Vec::from_iter(shown.chain((more > 0).then(|| format!("and {more} more"))));
    format!("Open replies to {first}, with a guess of their lemmas: {}\n", listed.join(", "))
}

fn json(position: &Position, first: Option<Point>, outcome: &DeepSolution, rows: Rows) -> Value {
    let (result, line, plies) = match &outcome.verdict {
        DeepAnswer::Win { line, plies } => ("win", &line[..], *plies),
        DeepAnswer::ShareWon => ("share", &[][..], None),
        DeepAnswer::NoWin => ("none", &[][..], None),
        DeepAnswer::Unknown => ("unknown", &[][..], None),
    };
    let Progress { proved, open, nodes, elapsed } = outcome.progress;
    let left = outcome.remainder.as_ref().map(|Remainder { first, replies }| {
        let reply = |&(reply, lemmas)| json!({"reply": move_name(reply), "lemmas": lemmas});
        json!({"move": first.to_string(), "replies": Vec::from_iter(replies.iter().map(reply))})
    });
    json!({
        "version": 1,
        "result": result,
        "kind": (result == "win").then_some("deep"),
        "rule": position.rule(),
        "rows": rows,
        "to_move": position.to_move(),
        "line": Vec::from_iter(line.iter().map(Point::to_string)),
        "plies": plies,
        "move": first.map(|point| point.to_string()),
        "proved_lemmas": proved,
        "open_lemmas": open,
        "left": left,
        "nodes": nodes,
        "time_ms": elapsed.as_micros() as f64 / 1000.0,
    })
}
