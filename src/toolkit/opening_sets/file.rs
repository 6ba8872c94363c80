//! Reads a file of openings, one a line, in Piskvork's offset notation, as `h8i9` or as links.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::{
    formats::{self, Encoding, ReadOptions, link::is_link, read_text},
    game::{Point, Rows, Variant, Verdict, parse_points},
    platform::text::quoted,
};

pub fn read(
    path: &Path,
    variant: Variant,
    rows: Rows,
    encoding: Option<Encoding>,
) -> Result<Vec<Vec<Point>>> {
    let openings = read_text(path, encoding).and_then(|text| parse_with(&text, variant, rows));
    openings.with_context(|| format!("cannot read openings from {}", path.display()))
}

pub fn parse(text: &str, variant: Variant) -> Result<Vec<Vec<Point>>> {
    parse_with(text, variant, Rows::Top)
}

/// `rows` is for the lines with letters. The result counts from the top.
fn parse_with(text: &str, variant: Variant, rows: Rows) -> Result<Vec<Vec<Point>>> {
    let mut openings = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let moves = match is_link(line) {
            true => parse_link(line, variant),
            false => parse_line(line.split('#').next().unwrap_or_default(), variant, rows),
        };
        let moves = moves.with_context(|| format!("line {}", index + 1))?;
        if !moves.is_empty() {
            openings.push(moves);
        }
    }
    ensure!(!openings.is_empty(), "there is no opening in it");
    Ok(openings)
}

fn parse_line(line: &str, variant: Variant, rows: Rows) -> Result<Vec<Point>> {
    let line = line.replace([',', ';'], " ");
    let lettered = line.trim_start().starts_with(char::is_alphabetic);
    let moves = if lettered { parse_points(&line)? } else { parse_offsets(&line, variant)? };
    let mut position = variant.empty()?;
    for (number, &point) in (1..).zip(&moves) {
        match position.play(point).with_context(|| format!("move {number} ({point})"))? {
            Verdict::Legal => {}
            Verdict::Forbidden(foul) => bail!("move {number} ({point}) is forbidden: {foul}"),
            _ => bail!("move {number} ({point}) ends the game"),
        }
    }
    let rows = if lettered { rows } else { Rows::Top };
    Ok(moves.into_iter().map(|point| rows.turn(point, variant.size)).collect())
}

fn parse_link(link: &str, variant: Variant) -> Result<Vec<Point>> {
    let options = ReadOptions { size: Some(variant.size), ..ReadOptions::default() };
    let moves = formats::write(&formats::parse_link(link, options)?, formats::Format::Text)?;
    parse_line(&moves, variant, Rows::Top)
}

fn parse_offsets(line: &str, variant: Variant) -> Result<Vec<Point>> {
    let number = |word: &str| {
        word.parse::<i32>().ok().with_context(|| format!("{} is not an offset", quoted(word)))
    };
    let numbers = line.split_whitespace().map(number).collect::<Result<Vec<_>>>()?;
    let (pairs, odd) = numbers.as_chunks();
    ensure!(odd.is_empty(), "offsets come in pairs, but there are {} numbers", numbers.len());
    let centre = i64::from(variant.centre().x);
    let point = |&[dx, dy]: &[i32; 2]| {
        let point = variant.point(centre + i64::from(dx), centre + i64::from(dy));
        point.with_context(|| format!("offset {dx},{dy} is off a board of size {}", variant.size))
    };
    pairs.iter().map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, written};

    fn read_bytes(bytes: &[u8]) -> Result<Vec<String>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, bytes)?;
        let openings = read(file.path(), Variant { rule: Rule::Renju, size: 15 }, Rows::Top, None)?;
        Ok(openings.iter().map(|moves| written(moves)).collect())
    }

    #[test]
    fn both_notations_are_read_as_people_save_them() {
        let text = "\u{feff}# mine\r\n 0,0, 1,-1 ,\r\n\r\n  H8 i7\t\rh8,I7 # again\n\u{1a}";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            assert_eq!(read_bytes(bytes).unwrap(), ["h8i7"; 3]);
        }
    }

    #[test]
    fn rows_from_the_bottom_leave_offsets_as_they_are() {
        let openings = parse_with("h8i9\n0,0, 1,-1", Variant::DEFAULT, Rows::Bottom).unwrap();
        assert_eq!(Vec::from_iter(openings.iter().map(|moves| written(moves))), ["h8i7"; 2]);
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause() {
        for (line, cause) in [
            ("0,0, 1", "offsets come in pairs, but there are 3 numbers"),
            ("0,0, 8,0", "offset 8,0 is off a board of size 15"),
            ("0,x", "\"x\" is not an offset"),
            ("h8h8", "move 2 (h8): h8 is occupied"),
            ("h8h", "\"h\" is not a point such as h8"),
            ("f8a1g8o1h6a15h7o15h8", "move 9 (h8) is forbidden: double three"),
            ("a1h8a2h9a3h10a4h11a5", "move 9 (a5) ends the game"),
        ] {
            let error =
                format!("{:#}", read_bytes(format!("h8\r\n\r\n{line}").as_bytes()).unwrap_err());
            assert!(error.ends_with(&format!("line 3: {cause}")), "{error}");
        }
    }
}
