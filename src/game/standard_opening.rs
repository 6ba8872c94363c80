//! Renju's 26 standard openings, and their names.

use std::{fmt, str::FromStr};

use anyhow::{Context, Result};

use super::{Colour, Game, Point, Rows, Symmetry};

/// The board on which books give them, with rows from the bottom.
const SIZE: u8 = 15;
const CENTRE: Point = Point::new(7, 7);
/// The second stone of a direct opening, and of an indirect one.
const SECOND: [(char, Point); 2] = [('D', Point::new(7, 8)), ('I', Point::new(8, 8))];

/// D1 to D13, then I1 to I13: the third stone, and the names.
const OPENINGS: [[&str; 4]; 26] = [
    ["h10", "寒星", "Kansei", "Cold Star"],
    ["i10", "渓月", "Keigetsu", "Valley Moon"],
    ["j10", "疎星", "Sosei", "Sparse Star"],
    ["i9", "花月", "Kagetsu", "Flower Moon"],
    ["j9", "残月", "Zangetsu", "Waning Moon"],
    ["i8", "雨月", "Ugetsu", "Rain Moon"],
    ["j8", "金星", "Kinsei", "Gold Star"],
    ["h7", "松月", "Shogetsu", "Pine Moon"],
    ["i7", "丘月", "Kyugetsu", "Hill Moon"],
    ["j7", "新月", "Shingetsu", "New Moon"],
    ["h6", "瑞星", "Zuisei", "Lucky Star"],
    ["i6", "山月", "Sangetsu", "Mountain Moon"],
    ["j6", "遊星", "Yusei", "Wandering Star"],
    ["j10", "長星", "Chosei", "Long Star"],
    ["j9", "峡月", "Kyogetsu", "Gorge Moon"],
    ["j8", "恒星", "Kosei", "Fixed Star"],
    ["j7", "水月", "Suigetsu", "Water Moon"],
    ["j6", "流星", "Ryusei", "Shooting Star"],
    ["i8", "雲月", "Ungetsu", "Cloud Moon"],
    ["i7", "浦月", "Hogetsu", "Bay Moon"],
    ["i6", "嵐月", "Rangetsu", "Storm Moon"],
    ["h7", "銀月", "Gingetsu", "Silver Moon"],
    ["h6", "明星", "Myojo", "Bright Star"],
    ["g7", "斜月", "Shagetsu", "Slanting Moon"],
    ["g6", "名月", "Meigetsu", "Famous Moon"],
    ["f6", "彗星", "Suisei", "Comet"],
];
const PER_KIND: usize = OPENINGS.len() / SECOND.len();

/// It prints as `D4 Kagetsu (Flower Moon)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StandardOpening(usize);

impl StandardOpening {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..OPENINGS.len()).map(Self)
    }

    /// The one that a game from an empty board begins with, however it is turned or mirrored.
    pub fn of(game: &Game) -> Option<Self> {
        let (start, moves) = (game.start(), game.moves().first_chunk::<3>()?);
        let is_plain = start.occupied().is_empty()
            && moves.map(|it| it.colour == Colour::Black) == [true, false, true];
        let on_books_board = |point: Point| {
            let centre = start.centre();
            let is_near = point.distance(centre) <= 2;
            is_near
                .then(|| Point::new(point.x + CENTRE.x - centre.x, point.y + CENTRE.y - centre.y))
        };
        let [first, second, third] = moves.map(|it| on_books_board(it.point?));
        let played = [first?, second?, third?];
        let images = Symmetry::ALL.map(|it| played.map(|point| it.apply(point, SIZE)));
        Self::all().find(|opening| is_plain && images.contains(&opening.in_books()))
    }

    /// Its stones around `centre`, so that a board shows them as books do.
    pub fn moves(self, centre: Point, rows: Rows) -> [Point; 3] {
        self.in_books().map(|point| {
            let point = if rows == Rows::Top { Rows::Bottom.turn(point, SIZE) } else { point };
            Point::new(point.x + centre.x - CENTRE.x, point.y + centre.y - CENTRE.y)
        })
    }

    /// As `D4`.
    pub fn number(self) -> String {
        format!("{}{}", SECOND[self.0 / PER_KIND].0, self.0 % PER_KIND + 1)
    }

    /// As `Kagetsu`.
    pub fn name(self) -> &'static str {
        OPENINGS[self.0][2]
    }

    fn in_books(self) -> [Point; 3] {
        [CENTRE, SECOND[self.0 / PER_KIND].1, OPENINGS[self.0][0].parse().expect("a point")]
    }
}

impl fmt::Display for StandardOpening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ({})", self.number(), self.name(), OPENINGS[self.0][3])
    }
}

impl FromStr for StandardOpening {
    type Err = anyhow::Error;

    /// By its number or any of its names, whatever the letter case, spaces and hyphens.
    fn from_str(text: &str) -> Result<Self> {
        let bare = |text: &str| text.to_lowercase().replace([' ', '-'], "");
        let is_meant = |opening: &Self| {
            let number = opening.number();
            OPENINGS[opening.0][1..].iter().chain([&&*number]).any(|name| bare(name) == bare(text))
        };
        Self::all().find(is_meant).with_context(|| {
            let names = Vec::from_iter(Self::all().map(Self::name)).join(", ");
            format!("the openings are D1 to D13 and I1 to I13, or {names}")
        })
    }
}
