//! A checkpoint playing.

mod evaluator;
mod policy;
mod tabled;

use std::{borrow::Cow, slice, sync::Arc};

use chomp_context::Context;
use chomp_rules::{
    Board, Encode, Game, Outcome, Outline, Player, PlayerError, Position, Positions, Rankings,
    Rules, Strategy, Written, misfit,
};
use rustc_hash::FxHashMap;

use self::{
    evaluator::{Afterstates, Evaluator, Heads},
    policy::Policy,
};
use crate::{
    Body, Checkpoint, CheckpointError, InvalidSetting, Method, Model, TrainingConfig, Workers,
    network::{External, Network, Padding, Shape, laid_flat},
    search::Prediction,
};

/// Each simulation keeps every move of one more position.
const MOST_MOVES_IN_A_TREE: u64 = 250_000_000;

/// Each move of a position, with its probability.
type Probabilities<M> = Vec<(M, f32)>;

/// A checkpoint that was trained on the game `H`, its *home*. It plays under any rules whose
/// positions its home can read: a smaller relative, or any bar within its body's reach, and all that
/// turned if it is symmetric.
///
/// Only a `resnet`'s policy head has outputs past its board. Elsewhere the value head scores each move.
#[derive(Clone, Debug)]
pub struct NetworkPlayer<H> {
    home: H,
    shape: Shape,
    network: Arc<dyn Network>,
    /// A memory is full of ties, and breaks them as it would on its own board.
    is_memory: bool,
    /// The recording of a policy has only its first choice, and that of a training loop no value.
    ranks_moves: bool,
    has_value: bool,
    policy: Policy,
}

impl<H: Encode> NetworkPlayer<H> {
    /// The player of a checkpoint. Until it is given a search, it takes its top-scoring move.
    pub fn new(
        checkpoint: &Checkpoint,
        home: H,
        workers: &Workers,
    ) -> Result<Self, CheckpointError> {
        let shape = checkpoint.shape(home.dimensions())?;
        let network = shape.architecture.load(&shape, workers.backend(), &checkpoint.weights);
        let (is_memory, policy) = (!checkpoint.has_network(), Policy::greedy(workers.clone()));
        Ok(Self {
            home,
            shape,
            network: network.into(),
            is_memory,
            ranks_moves: !(checkpoint.is_recording() && shape.has_policy()),
            has_value: checkpoint.provenance.method != Method::External,
            policy,
        })
    }

    /// Whether it has a logit for every move, as a search needs.
    pub fn ranks_moves(&self) -> bool {
        self.ranks_moves
    }

    /// Whether its [logits](NetworkPlayer::logits) say who wins.
    pub fn has_value(&self) -> bool {
        self.has_value
    }

    /// Chooses each move by so many simulations of tree search; with 0, by none.
    pub fn with_simulations(self, simulations: u32) -> Result<Self, InvalidSetting> {
        Ok(Self { policy: self.policy.with_simulations(simulations)?, ..self })
    }

    /// The game that the network was trained on.
    pub fn home(&self) -> &H {
        &self.home
    }

    /// Whether it moves by the values of the children alone, with no policy and no search.
    pub fn is_greedy(&self) -> bool {
        !self.shape.has_policy() && self.policy.simulations() == 0
    }

    /// The probability that the network, with no search, gives to each move.
    pub fn policy(&self, written: &H::Written) -> Result<Probabilities<H::Move>, PlayerError> {
        Ok(self.policies(slice::from_ref(written))?.remove(0))
    }

    /// The probability of each move in each of some positions, with no search.
    pub fn policies(
        &self,
        asked: &[H::Written],
    ) -> Result<Vec<Probabilities<H::Move>>, PlayerError> {
        let positions =
            asked.iter().map(|asked| self.read(asked)).collect::<Result<Vec<_>, _>>()?;
        let predictions = self.evaluate(&positions, |evaluator, roots| evaluator.predict(roots));
        let policy = |((asked, position), prediction): (_, Prediction)| {
            let root = self.root(position);
            let step = |step| self.unrooted(asked, position, &root, step);
            self.home.moves(&root).filter_map(step).zip(prediction.priors()).collect()
        };
        Ok(asked.iter().zip(&positions).zip(predictions).map(policy).collect())
    }

    /// Each position's logit for "the player to move here loses".
    pub fn logits<R: Rules<Written = H::Written>>(
        &self,
        rules: &R,
        positions: &[R::Position],
    ) -> Result<Vec<f32>, PlayerError> {
        if let Some((home, outlines)) = self.shape.game.bar.zip(self.outlines(rules, positions)) {
            return Ok(self
                .policy
                .in_jobs(&outlines, 1, |job| self.values(Positions::Outlines(home, job))));
        }
        let twins = positions.iter().map(|at| Ok(self.as_trained(self.read(&rules.write(at))?)));
        let twins = twins.collect::<Result<Vec<_>, PlayerError>>()?;
        Ok(self.policy.in_jobs(&twins, 1, |job| self.values(self.home.encode(job))))
    }

    /// The twins that the network is shown, if the rules hold them as outlines, and it covers them.
    fn outlines<R: Rules>(&self, rules: &R, positions: &[R::Position]) -> Option<Vec<Outline>> {
        let (home, reach, mut twins) =
            (self.shape.game.bar?, self.reach()?, Vec::with_capacity(positions.len()));
        for position in positions {
            let outline = rules.as_outline(position)?;
            let twin = if self.shape.config.symmetric {
                home.twin(outline, outline.transposed())
            } else {
                outline
            };
            reach.contains(twin.bounds()).then(|| twins.push(twin))?;
        }
        Some(twins)
    }

    /// Whether the network can play every position of a bar.
    pub fn covers(&self, bar: Board) -> bool {
        self.reaches(bar) && bar.cells() <= self.shape.architecture.most_cells()
    }

    fn reaches(&self, bar: Board) -> bool {
        let covers = |reach: Board| {
            reach.contains(bar) || self.shape.config.symmetric && reach.contains(bar.transposed())
        };
        self.reach().is_some_and(covers)
    }

    fn reach(&self) -> Option<Board> {
        Some(self.shape.architecture.reach(self.shape.game.bar?))
    }

    fn read(&self, written: &H::Written) -> Result<H::Position, PlayerError> {
        if let Some((bar, reach)) = written.as_bar().zip(self.reach()) {
            let (cells, simulations) = (bar.cells(), self.policy.simulations());
            let most = self.shape.architecture.most_cells();
            if cells > most {
                return Err(PlayerError::unable(format!(
                    "the network takes bars of up to {most} cells, and this has {cells}"
                )));
            }
            if !self.reaches(bar.bounds()) {
                return Err(PlayerError::unable(misfit(reach, bar)));
            }
            if cells * u64::from(simulations) > MOST_MOVES_IN_A_TREE {
                return Err(PlayerError::unable(format!(
                    "{simulations} simulations of {cells} cells are past the limit of {MOST_MOVES_IN_A_TREE} for their product"
                )));
            }
        }
        let uncovered =
            || PlayerError::unable(format!("the network's inputs do not cover {written}"));
        self.home.read(written).ok_or_else(uncovered)
    }

    /// Whether it scores each move of a game by the value of what it leaves. A game that does not
    /// fit is refused for its largest position.
    fn scores_children(&self, game: &impl Game<Written = H::Written>) -> Result<bool, PlayerError> {
        let largest = self.read(&game.write(&game.whole()))?;
        Ok(!self.shape.has_policy() && !self.is_turned(&largest))
    }

    fn as_trained(&self, position: H::Position) -> H::Position {
        if self.shape.config.symmetric { self.home.canonical(&position) } else { position }
    }

    /// Whether a position is played as its twin even by a network with no policy head.
    fn is_turned(&self, position: &H::Position) -> bool {
        self.is_memory && !self.home.fits(position)
    }

    /// The position whose moves are scored: this one, or its twin.
    fn root(&self, position: &H::Position) -> H::Position {
        let twin =
            (self.shape.has_policy() || self.is_memory).then(|| self.as_trained(position.clone()));
        let twin = twin.filter(|twin| self.reads_heads(twin) || self.is_turned(position));
        twin.unwrap_or_else(|| position.clone())
    }

    fn reads_heads(&self, root: &H::Position) -> bool {
        self.shape.has_policy() && (self.shape.config.body == Body::Resnet || self.home.fits(root))
    }

    /// A move from a position's root, as one from the position that was asked about.
    fn unrooted(
        &self,
        asked: &H::Written,
        position: &H::Position,
        root: &H::Position,
        step: H::Move,
    ) -> Option<H::Move> {
        let step = if root == position { step } else { self.home.mirrored(position, step)? };
        asked.same_move(&self.home.write(position), step)
    }

    /// What `read` makes of each position's root, on every thread.
    fn evaluate<T: Send>(
        &self,
        positions: &[H::Position],
        read: impl Fn(&dyn Evaluator<H::Position>, &[H::Position]) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let (rules, network, shape) = (&self.home, &*self.network, &self.shape);
        let heads = Heads { rules, network, shape };
        let afterstates = Afterstates { rules, logits: |children| self.child_values(children) };
        self.policy.in_jobs(positions, most_moves(rules, positions), |job| {
            let roots: Vec<_> = job.iter().map(|position| self.root(position)).collect();
            let read = |alike: &[_]| match self.reads_heads(&alike[0]) {
                true => read(&heads, alike),
                false => read(&afterstates, alike),
            };
            roots
                .chunk_by(|a, b| self.reads_heads(a) == self.reads_heads(b))
                .flat_map(read)
                .collect()
        })
    }

    /// The value head's logits for some positions, as they are.
    fn values(&self, positions: Positions<'_>) -> Vec<f32> {
        let outputs = self.network.outputs(positions, Padding::Full);
        outputs.into_iter().step_by(self.shape.outputs).collect()
    }

    /// Siblings share children, so the network is asked about each once.
    fn child_values(&self, children: Vec<H::Position>) -> Vec<f32> {
        let mut places = FxHashMap::with_capacity_and_hasher(children.len(), Default::default());
        let place = |child| {
            let next = places.len();
            *places.entry(self.as_trained(child)).or_insert(next)
        };
        let order: Vec<_> = children.into_iter().map(place).collect();
        let mut distinct = vec![None; places.len()];
        places.into_iter().for_each(|(child, place)| distinct[place] = Some(child));
        let values = self.values(self.home.encode(&Vec::from_iter(distinct.into_iter().flatten())));
        order.into_iter().map(|place| values[place]).collect()
    }
}

impl NetworkPlayer<Board> {
    /// Plays by the caller's network itself, in place of this recording of it on a part of `home`.
    pub fn of_model(self, model: Arc<dyn Model>, home: Board) -> Self {
        let game = home.dimensions();
        let outputs = 1 + if self.shape.has_policy() { game.moves } else { 0 };
        let shape = Shape { game, outputs, ..self.shape };
        let network = Arc::new(External::new(model, &shape, &TrainingConfig::default()));
        Self { home, shape, network, ranks_moves: true, ..self }
    }

    /// Whether the network plays its number of rows at any width.
    pub fn is_scale_free(&self) -> bool {
        self.shape.config.body == Body::Sheets
    }

    /// Where each sheet of a scale-free network crosses the lines of some positions of few rows:
    /// the length of the first row there, and the chance that the lost position is `within` so many
    /// cells of that.
    pub fn crossings(&self, positions: &[Position], within: f32) -> Vec<Vec<(f32, f32)>> {
        let as_trained = |position| laid_flat(self.home, Cow::Borrowed(position)).into_owned();
        let positions: Vec<_> = positions.iter().map(as_trained).collect();
        self.network.crossings(self.home.encode(&positions), within)
    }
}

impl<H: Encode, R: Rules<Written = H::Written, Move = H::Move>> Player<R> for NetworkPlayer<H> {
    fn choose(
        &self,
        rules: &R,
        positions: &[R::Position],
    ) -> Result<Vec<Option<R::Move>>, PlayerError> {
        let rankings = self.top_k(rules, positions, 1)?.into_iter().flatten();
        Ok(rankings.map(|mut moves| moves.pop()).collect())
    }

    fn expect(
        &self,
        rules: &R,
        positions: &[R::Position],
    ) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let logits = self.has_value.then(|| self.logits(rules, positions)).transpose()?;
        Ok(logits.map(|all| all.into_iter().map(|logit| Outcome::lost_if(logit > 0.0)).collect()))
    }

    fn top_k(
        &self,
        rules: &R,
        asked: &[R::Position],
        k: usize,
    ) -> Result<Rankings<R::Move>, PlayerError> {
        if k > 1 && !self.ranks_moves {
            return Ok(None);
        }
        let asked: Vec<_> = asked.iter().map(|position| rules.write(position)).collect();
        let positions =
            asked.iter().map(|asked| self.read(asked)).collect::<Result<Vec<_>, _>>()?;
        let most_moves = most_moves(&self.home, &positions);
        let rank = |evaluator: &dyn Evaluator<_>, roots: &[_]| {
            self.policy.top_k(evaluator, roots, most_moves, k)
        };
        let moves = |((asked, position), indices): (_, Vec<usize>)| {
            let root = self.root(position);
            let steps = indices.into_iter().filter_map(|index| self.home.moves(&root).nth(index));
            steps.filter_map(|step| self.unrooted(asked, position, &root, step)).collect()
        };
        Ok(Some(
            asked.iter().zip(&positions).zip(self.evaluate(&positions, rank)).map(moves).collect(),
        ))
    }

    fn strategy_in(&self, game: &R, context: &Context) -> Result<Strategy, PlayerError>
    where
        R: Game,
    {
        match self.scores_children(game)? {
            true => tabled::strategy(game, &self.policy, context, |batch| self.logits(game, batch)),
            false => Strategy::ask(self, game, context),
        }
    }

    fn greedy_logits(
        &self,
        game: &R,
        positions: &[R::Position],
    ) -> Result<Option<Vec<f32>>, PlayerError>
    where
        R: Game,
    {
        let is_greedy = self.scores_children(game)? && self.policy.simulations() == 0;
        is_greedy.then(|| self.logits(game, positions)).transpose()
    }
}

fn most_moves<R: Rules>(rules: &R, positions: &[R::Position]) -> usize {
    positions.iter().map(|position| rules.size(position)).max().unwrap_or(0) as usize
}
