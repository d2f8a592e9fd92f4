//! What chooses moves.

use std::{error::Error, ops::Range};

use chomp_context::{Context, Interrupted};

use crate::{Game, Outcome, Rules, Strategy};

/// Why a player made no move.
#[derive(Debug, thiserror::Error)]
pub enum PlayerError {
    /// The position is beyond the player: too large for its inputs, say.
    #[error(transparent)]
    Unable(Box<dyn Error + Send + Sync>),
    /// The player chose a move that the rules do not allow.
    #[error("the player chose {chosen}, which is no move from {position}")]
    Illegal {
        /// Where it was to move.
        position: String,
        /// What it chose.
        chosen: String,
    },
    /// The player gave so many answers of some kind, for so many positions.
    #[error("the player gave {0} {1} for {2} positions")]
    Miscounted(usize, &'static str, usize),
    /// The player's move is not the one that its logits give.
    #[error("the player does not move from {0} as its logits say")]
    NotGreedy(String),
    /// The questions were cancelled.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl PlayerError {
    /// The error of a player that cannot move, for some cause of its own.
    pub fn unable(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Unable(cause.into())
    }
}

/// For each position, some moves in a player's order of preference, if it ranks its moves.
pub type Rankings<M> = Option<Vec<Vec<M>>>;

/// Anything that chooses moves. It must choose the same one whenever it meets a position.
pub trait Player<R: Rules>: Sync {
    /// A move from each position, or `None` where there is none to make.
    fn choose(
        &self,
        rules: &R,
        positions: &[R::Position],
    ) -> Result<Vec<Option<R::Move>>, PlayerError>;

    /// The outcome that the player expects of each position, if it has an opinion.
    fn expect(&self, _: &R, _: &[R::Position]) -> Result<Option<Vec<Outcome>>, PlayerError> {
        Ok(None)
    }

    /// Its best `k` moves from each position. The first is the one that it chooses.
    fn top_k(&self, _: &R, _: &[R::Position], _k: usize) -> Result<Rankings<R::Move>, PlayerError> {
        Ok(None)
    }

    /// Each position's logit for "the player to move here loses", if it is *greedy* in this game:
    /// it ranks its moves by the logits that they leave, of equals the first, and it expects a loss
    /// just where the logit is positive. A judge then need not ask about every move.
    fn greedy_logits(&self, _: &R, _: &[R::Position]) -> Result<Option<Vec<f32>>, PlayerError>
    where
        R: Game,
    {
        Ok(None)
    }

    /// If it may lose a position by choosing no move there: in how many it has done so.
    fn forfeits(&self) -> Option<u64> {
        None
    }

    /// Whether it must be asked about one batch after another, as a program behind a pipe must.
    fn is_sequential(&self) -> bool {
        false
    }

    /// Its choice in every position of a game. Override it only to give the same answer faster.
    fn strategy_in(&self, game: &R, context: &Context) -> Result<Strategy, PlayerError>
    where
        R: Game,
    {
        Strategy::ask(self, game, context)
    }

    /// [`Player::strategy_in`] the default context.
    fn strategy(&self, game: &R) -> Result<Strategy, PlayerError>
    where
        R: Game,
    {
        self.strategy_in(game, &Context::default())
    }
}

/// Asks a player, and takes no answer on trust: each position must get one, and it must be legal.
#[derive(Debug)]
pub struct Checked<'a, R, P: ?Sized>(pub &'a R, pub &'a P);

impl<R: Rules, P: Player<R> + ?Sized> Checked<'_, R, P> {
    /// [`Player::choose`]. A move is missing only where there is none, or the player forfeits.
    pub fn choose(&self, positions: &[R::Position]) -> Result<Vec<Option<R::Move>>, PlayerError> {
        let moves = counted(self.1.choose(self.0, positions)?, "moves", positions)?;
        let may_forfeit = self.1.forfeits().is_some();
        for (position, &step) in positions.iter().zip(&moves) {
            check_move(self.0, position, step, may_forfeit)?;
        }
        Ok(moves)
    }

    /// [`Player::expect`].
    pub fn expect(&self, positions: &[R::Position]) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let outcomes = self.1.expect(self.0, positions)?;
        outcomes.map(|outcomes| counted(outcomes, "expected outcomes", positions)).transpose()
    }

    /// [`Player::top_k`]. Only the first move of each ranking need be legal.
    pub fn top_k(
        &self,
        positions: &[R::Position],
        k: usize,
    ) -> Result<Rankings<R::Move>, PlayerError> {
        let Some(rankings) = self.1.top_k(self.0, positions, k)? else { return Ok(None) };
        let may_forfeit = self.1.forfeits().is_some();
        for (position, moves) in positions.iter().zip(&rankings) {
            check_move(self.0, position, moves.first().copied(), may_forfeit)?;
        }
        counted(rankings, "rankings", positions).map(Some)
    }
}

pub(crate) fn counted<T, P>(
    answers: Vec<T>,
    kind: &'static str,
    positions: &[P],
) -> Result<Vec<T>, PlayerError> {
    match answers.len() == positions.len() {
        true => Ok(answers),
        false => Err(PlayerError::Miscounted(answers.len(), kind, positions.len())),
    }
}

pub(crate) fn check_move<R: Rules>(
    rules: &R,
    position: &R::Position,
    step: Option<R::Move>,
    may_forfeit: bool,
) -> Result<(), PlayerError> {
    let chosen = match step {
        Some(step) if rules.after(position, step).is_none() => format!("{step}"),
        None if !may_forfeit && rules.move_count(position) > 0 => "nothing".to_owned(),
        _ => return Ok(()),
    };
    Err(PlayerError::Illegal { position: rules.write(position).to_string(), chosen })
}

/// Does a task on `count` positions, a batch at a time, and merges the batches' results in order.
/// The batches are shared among the threads, unless the work `is_sequential`.
pub fn in_batches<T: Send, E: From<PlayerError>>(
    context: &Context,
    (name, count): (&str, u64),
    is_sequential: bool,
    work: impl Fn(Range<u64>) -> Result<T, PlayerError> + Sync,
    mut merge: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    /// Progress is reported, and results are held, for so many batches a thread.
    const ROUND: u64 = 16;
    const BATCH: u64 = Strategy::BATCH as u64;
    // A lone batch stays on this thread, where a slow player can share it out for itself.
    let is_shared = !is_sequential && count > BATCH;
    let round = if is_shared { BATCH * ROUND * context.threads().get() as u64 } else { BATCH };
    let task = context.task(name, count);
    for start in (0..count).step_by(round as usize) {
        task.report(start);
        let firsts = (start..count.min(start + round)).step_by(BATCH as usize);
        let batch = |first| {
            context.check_cancelled()?;
            work(first..count.min(first + BATCH))
        };
        let results = if is_shared { context.map(firsts, batch) } else { vec![batch(start)] };
        results.into_iter().try_for_each(|result| merge(result?))?;
    }
    Ok(())
}
