//! Writes a database as Rapfi would, since it finds a position in only one of its eight images.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    io::{self, Write},
};

use lz4_flex::frame::{BlockSize, FrameEncoder, FrameInfo};

use super::{
    BOUNDS, CHARSET, CHARSET_KEY, LABEL_RADIX, LABELS_END, LABELS_START, NO_MARK, NUMBER_BYTES,
    RULES, Stored,
};
use crate::game::{Colour, Point, Position, Symmetry};

/// Indexes into [`Symmetry::ALL`], in the order in which Rapfi tries them.
const IMAGES: [usize; 8] = [0, 5, 3, 6, 2, 1, 4, 7];
const MAX_DEPTH: u16 = i16::MAX as u16 >> 2;
const MAX_TEXT_BYTES: usize = u16::MAX as usize - NUMBER_BYTES;

#[derive(Default)]
pub struct Writer {
    /// Keys and values.
    records: Vec<[Box<[u8]>; 2]>,
    of_other_rules: u64,
    out_of_turn: u64,
    cut_short: u64,
}

impl Writer {
    /// The image of `position` that a database has. In a symmetrical position, [`Self::add`] cannot
    /// tell which way round the labels were, so they come back in their places only from this one.
    pub fn upright(position: &Position) -> Position {
        least_image(position).image(position)
    }

    /// What a database cannot hold is left out, and is in the [notes](Self::notes).
    pub fn add(&mut self, stored: &Stored) {
        let Stored { position, mark, score, bound, depth, .. } = stored;
        let Some(rule) = RULES.iter().position(|&rule| rule == position.rule()) else {
            return self.of_other_rules += 1;
        };
        let image = least_image(position);
        let [black, white] = stones(position, image);
        // The format has a pass, but Rapfi reads it back as a stone in the corner.
        if black.len() != white.len() + usize::from(position.to_move() == Colour::White) {
            return self.out_of_turn += 1;
        }
        let head = [rule as u8, position.size(), position.size()];
        let key = [&head, black.as_flattened(), white.as_flattened()].concat();

        let mark = mark.filter(char::is_ascii_graphic).map_or(NO_MARK, |mark| mark as u8);
        let bound = BOUNDS.iter().position(|it| it == bound).expect("all are listed");
        let depth = MAX_DEPTH.min(*depth) << 2 | bound as u16;
        let text = text(stored, image);
        self.cut_short += u64::from(text.len() > MAX_TEXT_BYTES);
        let text = &text.as_bytes()[..text.floor_char_boundary(MAX_TEXT_BYTES)];
        let value = [&[mark][..], &score.to_le_bytes(), &depth.to_le_bytes(), text].concat();
        self.records.push([key.into(), value.into()]);
    }

    pub fn count(&self) -> u64 {
        self.records.len() as u64
    }

    /// What the user should know that the file lacks.
    pub fn notes(&self) -> Vec<String> {
        let notes = [
            (self.of_other_rules, "A .db cannot hold Caro. Positions left out"),
            (self.out_of_turn, "Rapfi misreads a move out of turn or a pass. Positions left out"),
            (self.cut_short, "A .db holds 65,530 bytes of text a position. Comments cut short"),
        ];
        notes
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, what)| format!("{what}: {count}."))
            .collect()
    }

    /// Rapfi reads a file that is not packed as well, and Yixin only such a one.
    pub fn write(mut self, file: &mut dyn Write, is_packed: bool) -> io::Result<()> {
        let charset = [&[0; NUMBER_BYTES], CHARSET].concat();
        self.records.push([CHARSET_KEY.into(), charset.into()]);
        self.records.sort_unstable_by(|[one, _], [other, _]| order(one).cmp(&order(other)));
        if !is_packed {
            return self.write_records(file);
        }
        let frame = FrameInfo::new().block_size(BlockSize::Max64KB).content_checksum(true);
        let mut packer = FrameEncoder::with_frame_info(frame, file);
        self.write_records(&mut packer)?;
        Ok(packer.try_finish()?)
    }

    fn write_records(&self, file: &mut dyn Write) -> io::Result<()> {
        let count = u32::try_from(self.records.len()).map_err(io::Error::other)?;
        file.write_all(&count.to_le_bytes())?;
        self.records.iter().flatten().try_for_each(|part| {
            file.write_all(&(part.len() as u16).to_le_bytes())?;
            file.write_all(part)
        })
    }
}

/// By the rule and the board, then by the number of stones.
fn order(key: &[u8]) -> impl Ord {
    (&key[..CHARSET_KEY.len()], key.len(), key)
}

fn least_image(position: &Position) -> Symmetry {
    Symmetry::ALL.into_iter().min_by_key(|&image| stones(position, image)).expect("eight")
}

fn stones(position: &Position, image: Symmetry) -> [Vec<[u8; 2]>; 2] {
    Colour::BOTH.map(|colour| {
        let own = position.occupied().iter().filter(|&&it| position.colour_at(it) == Some(colour));
        let turned = own.map(|&point| image.apply(point, position.size()));
        let mut stones = Vec::from_iter(turned.map(|Point { x, y }| [x, y]));
        stones.sort_unstable();
        stones
    })
}

fn text(Stored { position, labels, comment, .. }: &Stored, image: Symmetry) -> String {
    if labels.is_empty() && !comment.starts_with(LABELS_START) {
        return comment.clone();
    }
    let position = image.image(position);
    let turned = labels.iter().map(|(&point, label)| (image.apply(point, position.size()), label));
    let mut placed = BTreeMap::from_iter(turned.clone());
    for (point, label) in turned {
        // Of two labels on moves that mirror each other, Rapfi shows one. Both are kept.
        if let Entry::Vacant(place) = placed.entry(label_place(&position, point)) {
            place.insert(label);
            placed.remove(&point);
        }
    }
    let lines = placed.into_iter().map(|(Point { x, y }, label)| {
        let digits = [x, y].into_iter().flat_map(|at| char::from_digit(at.into(), LABEL_RADIX));
        let label = label.chars().map(|it| if it.is_control() { ' ' } else { it });
        String::from_iter(digits.map(|digit| digit.to_ascii_uppercase()).chain(label))
    });
    let labels = format!("{LABELS_START}{}", Vec::from_iter(lines).join("\n"));
    if comment.is_empty() { labels } else { format!("{labels}{LABELS_END}{comment}") }
}

/// In a symmetrical position, Rapfi looks for a move's label on an image of its point. It goes
/// through the symmetries once, and takes each that brings the point nearer to the top left.
fn label_place(position: &Position, point: Point) -> Point {
    let (symmetries, size) = (Symmetry::of(position), position.size());
    let looked_at = |point: Point| {
        let tried = IMAGES.into_iter().map(|index| Symmetry::ALL[index]);
        tried.filter(|it| symmetries.contains(it)).fold(point, |point, symmetry| {
            std::cmp::min_by_key(point, symmetry.apply(point, size), |it| (it.y, it.x))
        })
    };
    let is_seen = symmetries.iter().any(|it| looked_at(it.apply(point, size)) == point);
    if is_seen { point } else { looked_at(point) }
}
