use chomp_rules::{Bite, Board, Outcome, Position, Rank, Ranking};

use crate::{
    Partial, Solver, SolverError, error::ran_to_end, solver::laid_flat, three_rows::ThreeRows,
};

/// The winning first bites of a full bar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    /// The bar.
    pub board: Board,
    /// All of its winning bites, sorted.
    pub winning_bites: Vec<Bite>,
}

impl Solver {
    /// The openings of every rectangle that fits `board`, in the order of [`Board::rectangles`].
    pub fn openings(&self, board: Board) -> Result<Vec<Opening>, SolverError> {
        self.openings_until_interrupted(board)?.whole()
    }

    /// The openings of a board's rectangles. If it is cancelled, it gives those of the narrower ones.
    pub fn openings_until_interrupted(
        &self,
        board: Board,
    ) -> Result<Partial<Opening>, SolverError> {
        let whole = laid_flat(&board.into());
        let beside = board.cells().saturating_mul(BYTES_AN_OPENING);
        let mut lost = Vec::new();
        // Both means go from narrow shapes to wide ones, and are done with all narrower than this.
        let mut width = 0;
        // The recurrence is faster than looking up every bite of three long rows.
        let job = if let Some(table) =
            self.table_for(&whole).filter(|_| !ThreeRows::applies_to(&whole))
        {
            self.job(&whole, 0, beside)?;
            let ranking = self.ranking(&whole)?;
            let candidates = once_bitten(&ranking).filter_map(|rank| ranking.position(rank));
            lost.extend(
                candidates.filter(|position| table.outcome(position) == Some(Outcome::Loss)),
            );
            Ok(())
        } else if ThreeRows::applies_to(&whole) {
            self.recur(&whole, beside, |[first, second, third]| {
                if first == second || second == third || third == 0 {
                    lost.extend(Position::from_rows([first, second, third]));
                }
                width = width.max(ThreeRows::band_of(second));
            })
        } else {
            let mut sieved = whole.bounds();
            let side = sieved.cols();
            if sieved.rows() == side {
                // Only the square itself needs the last row, and it is won by leaving a hook.
                sieved = Board::new(side - 1, side).expect("the side is over three");
                lost.extend(whole.after(Bite::new(2, 2)).into_iter().flatten());
            }
            let ranking = self.ranking(&sieved.into())?;
            let mut candidates = once_bitten(&ranking).peekable();
            self.sieve(&ranking, beside, |stretch| {
                lost.extend(
                    stretch.lost_among(&mut candidates).filter_map(|rank| ranking.position(rank)),
                );
                width = ranking.position(stretch.end()).map_or(side, |next| next.bounds().cols());
            })
        };
        let is_whole = ran_to_end(job)?;
        let is_known =
            |Opening { board, .. }: &Opening| is_whole || board.rows().max(board.cols()) < width;
        let openings = openings_leaving(board, lost).into_iter();
        Ok(Partial(openings.map(|opening| Some(opening).filter(is_known)).collect()))
    }
}

const BYTES_AN_OPENING: u64 = 256;

/// The rising ranks of the shapes that one bite can leave of a rectangle: those with at most
/// two row lengths.
fn once_bitten(ranking: &Ranking) -> impl Iterator<Item = Rank> {
    let with_rows = move |start: u64, first_row: usize, length: u32| {
        (first_row..ranking.rows()).scan(start, move |rank, row| {
            *rank += ranking.offsets(row)[length as usize];
            Some(*rank)
        })
    };
    (1..=ranking.longest(0)).flat_map(move |long| {
        (1..).zip(with_rows(0, 0, long)).flat_map(move |(long_rows, rectangle)| {
            let shorts = 1..long.min(ranking.longest(long_rows) + 1);
            let stepped = shorts.flat_map(move |short| with_rows(rectangle, long_rows, short));
            [rectangle].into_iter().chain(stepped).map(Rank)
        })
    })
}

/// The openings on a board, given its P-positions of one or two corners, either way round.
fn openings_leaving(board: Board, lost: Vec<Position>) -> Vec<Opening> {
    let mut openings: Vec<_> =
        board.rectangles().map(|board| Opening { board, winning_bites: Vec::new() }).collect();
    let mut add = |rows: u32, cols: u32, bite: Bite| {
        if rows <= board.rows() && cols <= board.cols() {
            let index = (rows - 1) as usize * board.cols() as usize + (cols - 1) as usize;
            openings[index].winning_bites.push(bite);
        }
    };
    for position in lost.into_iter().flat_map(|position| [position.transposed(), position]) {
        match *position.corners() {
            [wide, tall] => {
                add(tall.rows(), wide.cols(), Bite::new(wide.rows() + 1, tall.cols() + 1))
            }
            [left] => {
                let (rows, cols) = (left.rows(), left.cols());
                (cols + 1..=board.cols())
                    .for_each(|wider| add(rows, wider, Bite::new(1, cols + 1)));
                (rows + 1..=board.rows())
                    .for_each(|taller| add(taller, cols, Bite::new(rows + 1, 1)));
            }
            _ => unreachable!("one bite leaves at most two corners"),
        }
    }
    for opening in &mut openings {
        opening.winning_bites.sort_unstable();
        opening.winning_bites.dedup();
    }
    openings
}
