use std::{
    array, fmt, iter,
    ops::{Range, RangeInclusive},
};

use rand::{Rng, RngExt};

use crate::{
    Bite, Board, Dimensions, Encode, Game, Outline, Position, Positions, Rules, State,
    bars::{self, rules_of_a_bar},
};

/// Chomp on a board of up to 32x32, whose positions are [`Outline`]s. It holds nothing for each position.
#[derive(Clone)]
pub struct Outlines {
    board: Board,
    /// The part of the board whose positions are numbered.
    inner: Board,
    /// The number of shapes with at most so many rows and columns, and exactly so many cells.
    shapes: Vec<u64>,
    /// For each number of cells, the shapes inside `inner` that have fewer.
    fewer: Vec<u64>,
    /// What a row adds to a position's number, by its length and then by its own number.
    offsets: Vec<[u64; ROWS]>,
}

/// Rows are counted from 1.
const ROWS: usize = Outline::SIDE as usize + 1;

impl Outlines {
    /// The rules for the positions that fit `board`, if they all have an [`Outline`].
    pub fn new(board: Board) -> Option<Self> {
        Outline::covers(board).then(|| Self::counted(board, board))
    }

    /// Numbers only the positions inside a smaller board, and begins every game there.
    pub fn within(self, inner: Board) -> Self {
        Self::counted(self.board, self.board.overlap(inner))
    }

    fn counted(board: Board, inner: Board) -> Self {
        let most = inner.cells() as u32;
        let offset = |length, row| match inner.rows.checked_sub(row as u32) {
            Some(below) if row > 0 => choices(length + below, below + 1),
            _ => 0,
        };
        let offsets = (0..=inner.cols).map(|length| array::from_fn(|row| offset(length, row)));
        let mut bar =
            Self { board, inner, shapes: Vec::new(), fewer: vec![0], offsets: offsets.collect() };
        for rows in 0..=inner.rows {
            for cols in 0..=inner.cols {
                for cells in 0..=most {
                    let count = match rows.min(cols) {
                        0 => u64::from(cells == 0),
                        _ => {
                            bar.with_full_row(rows, cols, cells) + bar.shapes(rows, cols - 1, cells)
                        }
                    };
                    bar.shapes.push(count);
                }
            }
        }
        for cells in 0..=most {
            bar.fewer.push(bar.fewer[cells as usize] + bar.shapes(inner.rows, inner.cols, cells));
        }
        bar
    }

    #[inline]
    fn shapes(&self, rows: u32, cols: u32, cells: u32) -> u64 {
        let frame = rows * (self.inner.cols + 1) + cols;
        self.shapes[(frame * (self.inner.rows * self.inner.cols + 1) + cells) as usize]
    }

    /// The number of [`Outlines::shapes`] whose first row has all `cols` cells.
    #[inline]
    fn with_full_row(&self, rows: u32, cols: u32, cells: u32) -> u64 {
        cells.checked_sub(cols).map_or(0, |rest| self.shapes(rows - 1, cols, rest))
    }

    #[inline]
    fn offsets(&self, length: u32) -> &[u64; ROWS] {
        &self.offsets[length as usize]
    }

    /// Visits each way to lengthen some equal rows of a position, the first of them at least.
    fn each_extension(
        &self,
        Range { start: row, end }: Range<usize>,
        (length, longest): (u32, u32),
        rank: u64,
        visit: &mut impl FnMut(State),
    ) {
        for longer in length + 1..longest + 1 {
            let rank = rank + self.offsets(longer)[row] - self.offsets(length)[row];
            visit(State(rank));
            if row + 1 < end {
                self.each_extension(row + 1..end, (length, longer), rank, visit);
            }
        }
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The steps across `inner`, as the low bits of a number.
    fn path(&self, outline: Outline) -> u64 {
        outline.0 >> (Outline::SIDE - self.inner.rows)
    }

    fn outline(&self, path: u64) -> Outline {
        Outline(path << (Outline::SIDE - self.inner.rows) | Outline::NO_CELLS >> self.inner.rows)
    }
}

impl Rules for Outlines {
    type Position = Outline;

    rules_of_a_bar!();

    fn moves(&self, outline: &Outline) -> impl Iterator<Item = Bite> {
        bars::bites(outline.rows_upwards())
    }

    #[inline]
    fn children(&self, outline: &Outline) -> impl Iterator<Item = Outline> {
        outline.children()
    }

    #[inline]
    fn after(&self, outline: &Outline, bite: Bite) -> Option<Outline> {
        outline.after(bite)
    }

    #[inline]
    fn as_outline(&self, &outline: &Outline) -> Option<Outline> {
        Some(outline)
    }

    fn of_outline(&self, outline: Outline) -> Option<Outline> {
        self.fits(&outline).then_some(outline)
    }

    #[inline]
    fn size(&self, outline: &Outline) -> u64 {
        outline.cells().into()
    }

    /// Every rectangle, from the lone poison up.
    fn starts(&self) -> Vec<Outline> {
        self.inner.rectangles().filter_map(|rectangle| Outline::of(&rectangle.into())).collect()
    }

    #[inline]
    fn canonical(&self, &outline: &Outline) -> Outline {
        self.board.twin(outline, outline.transposed())
    }

    fn write(&self, &outline: &Outline) -> Position {
        outline.into()
    }

    fn read(&self, position: &Position) -> Option<Outline> {
        Outline::of(position).filter(|outline| self.fits(outline))
    }

    #[inline]
    fn nth_move(&self, outline: &Outline, index: u64) -> Bite {
        bars::nth_bite(outline.rows(), index)
    }
}

impl Encode for Outlines {
    fn dimensions(&self) -> Dimensions {
        self.board.dimensions()
    }

    fn encode<'a>(&'a self, outlines: &'a [Outline]) -> Positions<'a> {
        Positions::Outlines(self.board, outlines)
    }

    fn fits(&self, outline: &Outline) -> bool {
        self.board.contains(outline.bounds())
    }
}

/// A path across the board is a choice of the steps that go up. The first choice has no cells.
impl Game for Outlines {
    fn state_count(&self) -> u64 {
        choices(self.inner.rows + self.inner.cols, self.inner.rows) - 1
    }

    #[inline]
    fn rank(&self, outline: Outline) -> State {
        let offsets =
            outline.rows_upwards().map(|(row, length)| self.offsets(length)[row as usize]);
        State(offsets.sum::<u64>() - 1)
    }

    #[inline]
    fn each_option(&self, outline: Outline, mut visit: impl FnMut(Bite, State)) {
        self.find_option(outline, |bite, child| {
            visit(bite, child);
            false
        });
    }

    #[inline]
    fn find_option(
        &self,
        outline: Outline,
        mut test: impl FnMut(Bite, State) -> bool,
    ) -> Option<Bite> {
        let (mut own, mut rank) = ([0; ROWS], u64::MAX);
        for (row, length) in outline.rows_upwards() {
            own[row as usize] = self.offsets(length)[row as usize];
            rank = rank.wrapping_add(own[row as usize]);
        }
        for (col, height) in iter::zip(1.., outline.transposed().rows()) {
            let (kept, mut child) = (self.offsets(col - 1), rank);
            for row in (1 + u32::from(col == 1)..height.min(Outline::SIDE) + 1).rev() {
                child -= own[row as usize] - kept[row as usize];
                if test(Bite { row, col }, State(child)) {
                    return Some(Bite { row, col });
                }
            }
        }
        None
    }

    /// A bite took any shape out of the box beside a run of equal rows.
    fn each_parent(&self, outline: Outline, mut visit: impl FnMut(Bite, State)) -> Option<()> {
        let rows = outline.rows().chain(iter::repeat(0)).take(self.inner.rows as usize);
        let (rank, mut row, mut above) = (self.rank(outline).0, 1, self.inner.cols);
        for run in Vec::from_iter(rows).chunk_by(|a, b| a == b) {
            let (bite, rows) = (Bite::new(row as u32, run[0] + 1), row..row + run.len());
            self.each_extension(rows, (run[0], above), rank, &mut |parent| visit(bite, parent));
            (row, above) = (row + run.len(), run[0]);
        }
        Some(())
    }

    fn unrank(&self, state: State) -> Outline {
        let (mut rank, mut ups, mut path) = (state.0 + 1, self.inner.rows, 0);
        for step in (0..self.inner.rows + self.inner.cols).rev() {
            if ups > 0 && choices(step, ups) <= rank {
                rank -= choices(step, ups);
                (ups, path) = (ups - 1, path | 1 << step);
            }
        }
        self.outline(path)
    }

    #[inline]
    fn contains(&self, outline: Outline) -> bool {
        self.inner.contains(outline.bounds())
    }

    fn range(&self, numbers: Range<u64>) -> impl Iterator<Item = Outline> {
        // Gosper's trick gives the next number with as many bits set.
        let next = |&path: &u64| {
            let carried = path.checked_add(path & path.wrapping_neg())?;
            Some(carried | ((path ^ carried) >> 2) >> path.trailing_zeros())
        };
        let paths = iter::successors(Some(self.path(self.unrank(State(numbers.start)))), next);
        paths.take((numbers.end - numbers.start) as usize).map(|path| self.outline(path))
    }

    /// Each position with one of the sizes is as likely as any other.
    fn draw(&self, sizes: RangeInclusive<u64>, rng: &mut impl Rng) -> Outline {
        let most = (*sizes.end()).clamp(1, self.inner.cells()) as usize;
        let least = (*sizes.start() as usize).clamp(1, most);
        let mut rank = rng.random_range(self.fewer[least]..self.fewer[most + 1]);
        let size = least + self.fewer[least + 1..=most].partition_point(|&fewer| fewer <= rank);
        rank -= self.fewer[size];

        // From the end of the first row, step by step: a row ends here, or else further left.
        let (Board { mut rows, mut cols }, mut cells) = (self.inner, size as u32);
        let (mut steps, mut step) = (0, 1 << (Outline::SIDE + cols - 1));
        while cells > 0 {
            let ending_here = self.with_full_row(rows, cols, cells);
            let ends = rank < ending_here;
            steps |= step * u64::from(ends);
            rank -= ending_here * u64::from(!ends);
            cells -= cols * u32::from(ends);
            (rows, cols) = (rows - u32::from(ends), cols - u32::from(!ends));
            step >>= 1;
        }
        Outline(steps | (Outline::NO_CELLS >> (self.inner.rows - rows)))
    }
}

impl fmt::Debug for Outlines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outlines").field("board", &self.board).field("inner", &self.inner).finish()
    }
}

/// The binomial coefficient.
fn choices(among: u32, chosen: u32) -> u64 {
    /// Pascal's triangle, which for 64 steps still fits.
    static TRIANGLE: [[u64; 33]; 65] = {
        let (mut triangle, mut cell) = ([[0; 33]; 65], 0);
        while cell < 33 * 65 {
            let (among, chosen) = (cell / 33, cell % 33);
            triangle[among][chosen] = match (among, chosen) {
                (_, 0) => 1,
                (0, _) => 0,
                _ => triangle[among - 1][chosen - 1] + triangle[among - 1][chosen],
            };
            cell += 1;
        }
        triangle
    };
    TRIANGLE[among as usize][chosen as usize]
}
