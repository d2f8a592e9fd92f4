//! Every P-position of a board, in a file. The format is described in `docs/formats.md`.

mod page;
mod writer;

use std::{fs::File, io, path::Path};

use chomp_rules::{Board, Outcome, Position, Rank, Ranking};
use memmap2::Mmap;

pub(crate) use self::writer::Writer;
use crate::{Ground, Solution, solver::is_tall};

const MAGIC: &[u8; 8] = b"CHOMPTAB";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = MAGIC.len() + 3 * size_of::<u32>();
const FOOTER_BYTES: usize = size_of::<u64>() + size_of::<u32>();

/// Why a file could not be opened as a tablebase.
#[derive(Debug, thiserror::Error)]
pub enum TablebaseError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("it is not a tablebase")]
    Foreign,
    /// It was written in a format that this version does not know.
    #[error("it is a tablebase of format {0}, and this version reads format {VERSION}")]
    UnknownFormat(u32),
    /// It was cut or altered.
    #[error("the tablebase is damaged: it has been cut short or altered")]
    Damaged,
}

/// The P-positions of a board, mapped into memory. [`Solver::save_table`] writes one.
///
/// [`Solver::save_table`]: crate::Solver::save_table
#[derive(Debug)]
pub struct Tablebase {
    bytes: Mmap,
    ranking: Ranking,
    /// Where the list of the pages' starts begins.
    directory: usize,
}

fn page_count(ranking: &Ranking) -> u64 {
    ranking.positions() / page::RANKS + 1
}

#[allow(
    unsafe_code,
    reason = "tables run to gigabytes; `benches/tablebase.rs` times this against reading one"
)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the file must not change while it is mapped. We never write a table in place: a new
    // one is renamed over the old, which leaves existing maps as they are.
    unsafe { Mmap::map(file) }
}

impl Tablebase {
    /// Opens a file and checks all of it. Nothing may write to the file while it is open.
    pub fn open(path: &Path) -> Result<Self, TablebaseError> {
        if !path.metadata()?.is_file() {
            return Err(TablebaseError::Foreign);
        }
        let bytes = map(&File::open(path)?)?;
        let header = bytes.strip_prefix(MAGIC).ok_or(TablebaseError::Foreign)?;
        let &[version, rows, cols, ..] = header.as_chunks().0 else {
            return Err(TablebaseError::Damaged);
        };
        let [version, rows, cols] = [version, rows, cols].map(u32::from_le_bytes);
        if version != VERSION {
            return Err(TablebaseError::UnknownFormat(version));
        }
        Self::checked(bytes, rows, cols).ok_or(TablebaseError::Damaged)
    }

    fn checked(bytes: Mmap, rows: u32, cols: u32) -> Option<Self> {
        let (content, crc) = bytes.split_last_chunk()?;
        if crc32fast::hash(content) != u32::from_le_bytes(*crc) || rows > cols {
            return None;
        }
        let ranking = Ranking::new(&Board::new(rows, cols).ok()?.into()).ok()?;
        let directory_bytes = usize::try_from((page_count(&ranking) + 1) * 8).ok()?;
        let directory = bytes.len().checked_sub(directory_bytes + FOOTER_BYTES)?;
        let table = Self { bytes, ranking, directory };
        let starts = (0..=page_count(&table.ranking) as usize).map(|page| table.page_start(page));
        let is_in_order = [HEADER_BYTES].into_iter().chain(starts).chain([directory]).is_sorted();
        is_in_order.then_some(table)
    }

    fn number_at(&self, offset: usize) -> u64 {
        u64::from_le_bytes(self.bytes[offset..].as_chunks().0[0])
    }

    fn page_start(&self, page: usize) -> usize {
        self.number_at(self.directory + page * size_of::<u64>()) as usize
    }

    /// The board, laid so that it has no more rows than columns.
    pub fn board(&self) -> Board {
        self.ranking.outline().bounds()
    }

    /// The number of P-positions.
    pub fn p_positions(&self) -> u64 {
        self.number_at(self.bytes.len() - FOOTER_BYTES)
    }

    /// Whether the table holds every position of `board`, one way round or the other.
    pub fn covers(&self, board: Board) -> bool {
        self.board().contains_either_way(board)
    }

    /// The outcome of a position, if the table holds it or its transpose.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        let rank =
            self.ranking.rank(position).or_else(|| self.ranking.rank(&position.transposed()))?;
        Some(Outcome::lost_if(self.is_lost(rank)))
    }

    /// The solution of a position that is laid flat.
    pub(crate) fn solve(&self, position: &Position) -> Option<Solution> {
        debug_assert!(!is_tall(position));
        let mut winning = Vec::new();
        let rank = self.ranking.rank(position)?;
        self.ranking
            .each_child(0, rank, |bite, child| winning.extend(self.is_lost(child).then_some(bite)));
        Some(Solution::complete(winning, Ground::Tablebase))
    }

    fn is_lost(&self, rank: Rank) -> bool {
        let page = (rank.0 / page::RANKS) as usize;
        page::contains(
            &self.bytes[self.page_start(page)..self.page_start(page + 1)],
            (rank.0 % page::RANKS) as u16,
        )
    }
}
