//! A game in the formats of other programs.

use anyhow::Result;
use shisan::Point;

use super::{Ending, Record, Winner};
use crate::board::Board;

/// Piskvork's format.
pub fn psq(record: &Record, board: Board) -> Result<String> {
    let mut text = format!("Piskvorky {0}x{0}, 0:0, 0\r\n", board.size);
    for (point, ms) in points(record)?.iter().zip(&record.times_ms) {
        text += &format!("{},{},{ms}\r\n", point.x + 1, point.y + 1);
    }
    for name in [&record.black, &record.white] {
        // Piskvork would take a leading number for the start of one more move.
        let numeric =
            name.trim_start().starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
        text += &if numeric { format!("\"{name}\"\r\n") } else { format!("{name}\r\n") };
    }
    Ok(text + "-1\r\n")
}

pub fn sgf(record: &Record, board: Board) -> Result<String> {
    let how = match record.reason {
        Ending::Time => "T",
        ending if ending.is_forfeit() => "F",
        _ => "",
    };
    let result = match record.winner {
        Winner::Black => format!("B+{how}"),
        Winner::White => format!("W+{how}"),
        Winner::Draw => "0".to_owned(),
    };
    let escaped = |text: &str| text.replace('\\', r"\\").replace(']', r"\]");
    let [black, white, detail] =
        [&record.black, &record.white, &record.detail].map(|text| escaped(text));
    let mut text = format!(
        "(;FF[4]GM[4]CA[UTF-8]SZ[{}]RU[{}]GN[{}]PB[{black}]PW[{white}]RE[{result}]GC[{detail}]\n",
        board.size,
        board.rule.number(),
        record.game
    );
    for (point, colour) in points(record)?.iter().zip(["B", "W"].iter().cycle()) {
        text += &format!(";{colour}[{}{}]", char::from(b'a' + point.x), char::from(b'a' + point.y));
    }
    Ok(text + ")\n")
}

fn points(record: &Record) -> Result<Vec<Point>> {
    record.moves.iter().map(|text| Ok(text.parse()?)).collect()
}
