//! Play through pipes: one command a line in, plain boards out.

use std::io::{self, BufRead, Read, Write};

use anyhow::Result;

use super::{
    screen::{self, Look},
    session::Session,
};

const MAX_LINE_BYTES: u64 = 4096;

pub fn run(session: &mut Session) -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut shown = String::new();
    while !session.over {
        session.think(true)?;
        let rows = screen::board(session, Look { colour: false, cursor: None });
        let lines = rows
            .iter()
            .map(|row| row.iter().map(|piece| piece.content().as_str()).collect::<String>());
        let lines: Vec<_> = [screen::title(session)]
            .into_iter()
            .chain(lines)
            .map(|line| line.trim_end().to_owned())
            .collect();
        if shown != lines.join("\n") {
            shown = lines.join("\n");
            writeln!(output, "\n{shown}")?;
        }
        session.notes.iter().try_for_each(|note| writeln!(output, "{note}"))?;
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
    loop {
        let mut bytes = Vec::new();
        if input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        } else if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        if !line.is_empty() {
            return Ok(Some(line));
        }
    }
}
