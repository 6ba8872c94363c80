//! What a brain says about its search, read from its `MESSAGE` lines.
//!
//! The protocol sets no form for them. These are understood, and others as far as they use the
//! same words:
//!
//! ```text
//! depth 9-14 ev -35 n 52000 n/ms 900 tm 57 pv h8 i9                 Shisan, and Rapfi's "ucilike"
//! Speed 800K | Depth 9-14 | Eval +M7 | Node 52K | Time 57ms         Rapfi, before "Bestline H8 I9"
//! depth 1-14 ev 56.2 n 3381 n/s 932 tm 3627 pv Xh7 Oi8              AlphaGomoku and Embryo
//! ```

use crate::{
    game::{Point, Symmetry, Variant, written},
    toolkit::arena::{ReportedScore, SearchInfo},
};

const MAX_LINE_MOVES: usize = 30;

/// The messages before one move. The latest value of each kind stands.
#[derive(Clone, Default)]
pub struct Messages {
    info: SearchInfo,
    /// In the brain's own coordinates.
    line: Vec<(i64, i64)>,
}

impl Messages {
    pub fn hear(&mut self, line: &str) {
        let line = line.to_ascii_lowercase();
        let Some(message) = line.strip_prefix("message ") else { return };
        let words = message.split([' ', '\t', '|', ':', '=', '[', ']']);
        let words =
            Vec::from_iter(words.map(|it| it.trim_matches(',')).filter(|it| !it.is_empty()));
        let is_aside = |pair: &[&str]| {
            matches!(pair[0], "pondering" | "realtime") || pair[0] == "multipv" && pair[1] != "1"
        };
        if words.windows(2).any(is_aside) {
            return;
        }
        for (at, pair) in words.windows(2).enumerate() {
            match (pair[0], pair[1]) {
                ("ev" | "eval", value) => self.info.evaluation = evaluation(value),
                ("depth", value) => {
                    self.info.depth = value.split(['-', '/']).next().and_then(|it| it.parse().ok());
                }
                ("n" | "node" | "nodes", value) => self.info.nodes = count(value),
                ("pv" | "bestline", _) => self.hear_line(&words[at + 1..]),
                // Rapfi's line for an iteration ends in moves that have no word before them.
                ("time", _) => self.hear_line(&words[at + 2..]),
                _ => {}
            }
        }
    }

    fn hear_line(&mut self, words: &[&str]) {
        let line = words.iter().map_while(|word| coordinates(word)).take(MAX_LINE_MOVES);
        let line = Vec::from_iter(line);
        if !line.is_empty() {
            self.line = line;
        }
    }

    pub fn evaluation(&self) -> Option<ReportedScore> {
        self.info.evaluation
    }
}

/// As `-35`, `+m7` or `-m6`; or AlphaGomoku's `56.2`, `w7`, `l6` and, for a draw, `d20`.
fn evaluation(word: &str) -> Option<ReportedScore> {
    let plies = |prefixes: &[&str]| {
        let digits = prefixes.iter().find_map(|prefix| word.strip_prefix(prefix))?;
        Some(i32::from(digits.parse::<u16>().ok()?.max(1)))
    };
    let percent = || word.parse::<f64>().ok().filter(|share| (0.0..=100.0).contains(share));
    (word.parse().ok().map(ReportedScore::Score))
        .or_else(|| Some(ReportedScore::Mate(plies(&["+m", "m", "w"])?)))
        .or_else(|| Some(ReportedScore::Mate(-plies(&["-m", "l"])?)))
        .or_else(|| plies(&["d"]).map(|_| ReportedScore::WinRate(0.5)))
        .or_else(|| Some(ReportedScore::WinRate((percent()? * 10.0).round() / 1000.0)))
}

/// As `52000`, `52k` or `1.5m`.
fn count(word: &str) -> Option<u64> {
    let units = [("k", 1e3), ("m", 1e6), ("g", 1e9), ("", 1.0)];
    let (number, unit) =
        units.iter().find_map(|(end, unit)| Some((word.strip_suffix(end)?, unit)))?;
    let count = number.parse::<f64>().ok()? * unit;
    (0.0..1e18).contains(&count).then_some(count.round() as u64)
}

/// As `7,7`, `h8`, or `xh8` with the stone's sign in front.
fn coordinates(word: &str) -> Option<(i64, i64)> {
    let number = |digits: &str| digits.parse::<u8>().ok().map(i64::from);
    if let Some((x, y)) = word.split_once(',') {
        return Some((number(x)?, number(y)?));
    }
    let (letters, digits) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
    match letters.as_bytes() {
        [letter @ b'a'..=b'z'] | [b'x' | b'o', letter @ b'a'..=b'z'] => {
            Some(((letter - b'a').into(), number(digits)?))
        }
        _ => None,
    }
}

/// How a brain's messages name the points: from 0 or from 1, and from which corner.
#[derive(Clone, Copy)]
pub struct Coordinates {
    variant: Variant,
    origin: (i64, i64),
    symmetry: Symmetry,
}

impl Coordinates {
    /// The one in which most of a brain's lines start with the move that it then played. One move
    /// would not tell, since it may lie on an axis.
    pub fn fitting(variant: Variant, moves: &[(Point, &Messages)]) -> Self {
        let frames = Symmetry::ALL.into_iter().flat_map(|symmetry| {
            [(0, 1), (0, 0), (1, 1)].map(|origin| Self { variant, origin, symmetry })
        });
        let misses = |frame: &Self| {
            moves.iter().filter(|(played, said)| frame.line(said).next() != Some(*played)).count()
        };
        frames.min_by_key(misses).expect("there are frames")
    }

    fn line(self, messages: &Messages) -> impl Iterator<Item = Point> {
        messages.line.iter().map_while(move |(x, y)| {
            let point = self.variant.point(x - self.origin.0, y - self.origin.1)?;
            Some(self.symmetry.apply(point, self.variant.size))
        })
    }

    /// `None` if the messages told nothing. A line for another move is left out.
    pub fn search_info(self, played: Point, messages: &Messages) -> Option<SearchInfo> {
        let line = Vec::from_iter(self.line(messages));
        let line = (line.first() == Some(&played)).then(|| written(&line));
        Some(SearchInfo { line, ..messages.info.clone() }).filter(|it| *it != SearchInfo::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is stored for each move of one brain, given the messages before it.
    fn stored(moves: &[(&str, &str)]) -> Vec<String> {
        let heard = Vec::from_iter(moves.iter().map(|(played, text)| {
            let mut messages = Messages::default();
            text.lines().for_each(|line| messages.hear(line));
            (played.parse().unwrap(), messages)
        }));
        let heard = Vec::from_iter(heard.iter().map(|(played, said)| (*played, said)));
        let frame = Coordinates::fitting(Variant::DEFAULT, &heard);
        let json = |&(played, said): &_| {
            let info = frame.search_info(played, said);
            let json = serde_json::to_string(&info).unwrap();
            assert_eq!(serde_json::from_str::<Option<SearchInfo>>(&json).unwrap(), info);
            json.replace('"', "")
        };
        heard.iter().map(json).collect()
    }

    #[test]
    fn each_dialect_is_read() {
        for (text, expected) in [
            (
                "MESSAGE depth 2-2 ev 9 n 50 n/ms 9 tm 1 pv a1\n\
                MESSAGE depth 9-14 ev -35 n 52000 n/ms 900 tm 57 pv e3 f5\n\
                MESSAGE depth 9-14 multipv 2 ev -90 n 52000 pv b2",
                "{score:-35,depth:9,nodes:52000,line:e3f5}",
            ),
            (
                "MESSAGE Speed 800K | Depth 9-14 | Eval +M7 | Node 52K | Time 57ms\n\
                MESSAGE Bestline E3 F5",
                "{mate:7,depth:9,nodes:52000,line:e3f5}",
            ),
            (
                "MESSAGE Depth 5-5 | Eval -M4 | Time 0ms | E3 F5\n\
                MESSAGE [Pondering] Depth 7-9 | Eval 3 | Time 2s | H8",
                "{mate:-4,depth:5,line:e3f5}",
            ),
            (
                "MESSAGE Speed: 432 | Depth: 12-27 | Eval: 586 | Node: 1.5M | Time: 236 ms\n\
                MESSAGE Bestline: [5,3][6,5]",
                "{score:586,depth:12,nodes:1500000,line:e3f5}",
            ),
            (
                "MESSAGE depth 1-14 ev 56.2 winrate 50.0 drawrate 12.4 n 3381 n/s 932 pv Xe2 Of4",
                "{win_rate:0.562,depth:1,nodes:3381,line:e3f5}",
            ),
            ("MESSAGE ev L6 winrate 0.0", "{mate:-6}"),
            ("MESSAGE depth 3 pv h1 i2", "{depth:3}"),
            ("MESSAGE ev nan n -1 depth é pv é9\nDEBUG depth 4\nMESSAGE good luck", "null"),
        ] {
            assert_eq!(stored(&[("e3", text)]), [expected], "{text}");
        }
    }

    #[test]
    fn rows_from_the_bottom_are_turned_even_for_a_move_on_the_middle_row() {
        let moves = [("h8", "MESSAGE pv H8 I9"), ("e3", "MESSAGE pv E13 F11 Z40 A1")];
        assert_eq!(stored(&moves), ["{line:h8i7}", "{line:e3f5}"]);
    }
}
