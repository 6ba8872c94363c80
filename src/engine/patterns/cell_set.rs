use super::{Cell, cell::STRIDE};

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
        let row = &mut self.rows[cell.row()];
        *row ^= 1 << cell.column();
        self.filled_rows &= !(1 << cell.row());
        self.filled_rows |= u32::from(*row != 0) << cell.row();
    }

    #[inline]
    pub fn first(&self) -> Option<Cell> {
        self.iter().next()
    }

    #[inline]
    pub fn iter(&self) -> Cells<'_> {
        Cells { set: self, rows_left: self.filled_rows, row: 0, columns_left: 0 }
    }

    /// Takes out the first cell. Unlike [`Self::iter`], it has no branch for the end of a row.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Cell> {
        if self.is_empty() {
            return None;
        }
        let y = self.filled_rows.trailing_zeros() as usize % STRIDE;
        let row = self.rows[y];
        self.rows[y] = row & (row - 1);
        self.filled_rows &= self.filled_rows - u32::from(self.rows[y] == 0);
        Some(Cell::from_index(y * STRIDE + row.trailing_zeros() as usize))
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

/// The cells of a set, row by row.
pub struct Cells<'a> {
    set: &'a CellSet,
    rows_left: u32,
    row: usize,
    columns_left: u32,
}

impl Iterator for Cells<'_> {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        if self.columns_left == 0 {
            if self.rows_left == 0 {
                return None;
            }
            self.row = self.rows_left.trailing_zeros() as usize;
            self.rows_left &= self.rows_left - 1;
            self.columns_left = self.set.rows[self.row];
        }
        let column = self.columns_left.trailing_zeros() as usize;
        self.columns_left &= self.columns_left - 1;
        Some(Cell::from_index(self.row * STRIDE + column))
    }
}
