//! Play through pipes: one command a line in, plain boards out.

use std::io::{self, BufRead, Write};

use anyhow::Result;
use shisan::internals::{read_line, sanitise};

use super::{
    screen::{self, Look},
    session::PlaySession,
};

pub fn run(session: &mut PlaySession) -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut shown = String::new();
    while !session.over {
        while session.think(true)? {}
        let rows = screen::board(session, Look { colour: false, cursor: None });
        let lines = rows
            .iter()
            .map(|row| row.iter().map(|piece| piece.content().as_str()).collect::<String>());
        let title = [
            Some(screen::title(session)),
            screen::opening_rule(session),
            screen::opening_name(session),
        ];
        let lines: Vec<_> = [Vec::from_iter(title.into_iter().flatten()).join(", ")]
            .into_iter()
            .chain(lines)
            .map(|line| line.trim_end().to_owned())
            .collect();
        if shown != lines.join("\n") {
            shown = lines.join("\n");
            writeln!(output, "\n{shown}")?;
        }
        session.notes.iter().try_for_each(|note| writeln!(output, "{}", sanitise(note)))?;
        writeln!(output, "{}", session.status())?;
        match next_line(&mut input)? {
            Some(line) => session.enter(&line),
            None => break,
        }
    }
    Ok(())
}

/// The next line that is not blank. The rest of an overlong one is skipped.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    while let Some(line) = read_line(input)? {
        if !line.text.trim().is_empty() {
            return Ok(Some(line.text));
        }
    }
    Ok(None)
}
