use std::hint::select_unpredictable;

use super::{
    Cell,
    cell::{PADDING, STRIDE},
};
use crate::{game::MAX_SIZE, platform::bit_places};

/// A set of cells, one bit each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellSet {
    rows: [u32; STRIDE],
    /// One bit for each row that is not empty. Most sets are tiny, and this finds their cells.
    filled_rows: u32,
}

impl CellSet {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.filled_rows == 0
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.rows[cell.row()] >> cell.column() & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.rows[cell.row()] |= 1 << cell.column();
        self.filled_rows |= 1 << cell.row();
    }

    #[inline]
    pub fn toggle(&mut self, cell: Cell) {
        let (row, bit) = (&mut self.rows[cell.row()], 1 << cell.column());
        let is_alone = *row & !bit == 0;
        *row ^= bit;
        self.filled_rows ^= u32::from(is_alone) << cell.row();
    }

    #[inline]
    pub fn first(&self) -> Option<Cell> {
        self.iter().next()
    }

    #[inline]
    pub fn iter(&self) -> Cells<'_> {
        let rows_left = self.filled_rows;
        Cells { set: self, rows_left, columns_left: self.lowest(rows_left) }
    }

    /// The first of the rows that have a bit in `rows`, or any row if none has.
    #[inline(always)]
    fn lowest(&self, rows: u32) -> u32 {
        self.rows[rows.trailing_zeros() as usize % STRIDE]
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        let mut rows = self.rows;
        for (row, other) in rows.iter_mut().zip(other.rows) {
            *row |= other;
        }
        Self { rows, filled_rows: self.filled_rows | other.filled_rows }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self::from_rows(std::array::from_fn(|row| self.rows[row] & other.rows[row]))
    }

    pub fn without(&self, other: &Self) -> Self {
        Self::from_rows(std::array::from_fn(|row| self.rows[row] & !other.rows[row]))
    }

    /// The cells of `self` within two steps of one of `stones`, or three along a line.
    #[inline(always)]
    pub fn near(&self, stones: &Self) -> Self {
        let spread = |row: u32, steps: u32| row << steps | row >> steps;
        let within_two = stones.rows.map(|row| row | spread(row, 1) | spread(row, 2));
        let three_off = stones.rows.map(|row| row | spread(row, 3));
        let mut rows = [0; STRIDE];
        for y in 3..STRIDE - 3 {
            let square = within_two[y - 2..=y + 2].iter().fold(0, |all, row| all | row);
            let star = three_off[y - 3] | three_off[y] | three_off[y + 3];
            rows[y] = self.rows[y] & (square | star);
        }
        Self::from_rows(rows)
    }

    #[inline(always)]
    fn from_rows(rows: [u32; STRIDE]) -> Self {
        let filled = rows.iter().enumerate().map(|(y, &row)| u32::from(row != 0) << y);
        Self { filled_rows: filled.sum(), rows }
    }
}

impl Extend<Cell> for CellSet {
    #[inline]
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}

impl FromIterator<Cell> for CellSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        set.extend(cells);
        set
    }
}

impl<'a> IntoIterator for &'a CellSet {
    type Item = Cell;
    type IntoIter = Cells<'a>;

    #[inline]
    fn into_iter(self) -> Cells<'a> {
        self.iter()
    }
}

/// The cells of a large set in an array. They are found eight at a time, which is quicker than
/// stepping through the set.
pub struct CellList([Cell; Self::ROOM]);

impl CellList {
    /// More than any board has cells, even with the eight that are written at once.
    pub const ROOM: usize = (MAX_SIZE * MAX_SIZE + 8).next_power_of_two();
    pub const EMPTY: Self = Self([Cell::NOWHERE; _]);

    /// The cells of `set`, which must all be on a board, row by row.
    #[inline(always)]
    pub fn fill(&mut self, set: &CellSet) -> &mut [Cell] {
        let (mut rows_left, mut len) = (set.filled_rows, 0);
        while rows_left != 0 {
            let y = rows_left.trailing_zeros() as usize;
            rows_left &= rows_left - 1;
            for part in 0..MAX_SIZE.div_ceil(8) {
                let x = usize::from(PADDING) + 8 * part;
                let (places, count) = bit_places((set.rows[y] >> x) as u8);
                let first = (y * STRIDE + x) as u16;
                let cells = places.map(|place| Cell::from_index(usize::from(first + place)));
                self.0[len..][..8].copy_from_slice(&cells);
                len += count;
            }
        }
        &mut self.0[..len]
    }
}

/// The cells of a set, row by row.
pub struct Cells<'a> {
    set: &'a CellSet,
    /// The lowest is the present row.
    rows_left: u32,
    columns_left: u32,
}

impl Iterator for Cells<'_> {
    type Item = Cell;

    /// The end of a row cannot be predicted, so every step fetches the next row, in case it is needed.
    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        let Self { set, rows_left, columns_left } = *self;
        if rows_left == 0 {
            return None;
        }
        let (later_rows, later_columns) =
            (rows_left & (rows_left - 1), columns_left & columns_left.wrapping_sub(1));
        let is_last = later_columns == 0;
        self.rows_left = select_unpredictable(is_last, later_rows, rows_left);
        self.columns_left = select_unpredictable(is_last, set.lowest(later_rows), later_columns);
        let [y, x] = [rows_left.trailing_zeros(), columns_left.trailing_zeros()];
        Some(Cell::from_index(y as usize * STRIDE + x as usize))
    }
}
