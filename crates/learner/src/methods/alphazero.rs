//! AlphaZero: a network learns the results of its games, and the choices of its own search.

mod games;
mod history;

use chomp_rules::{Encode, Game, Oracle, Outcome, State};
use rand::{RngExt, seq::IndexedRandom};

use self::{
    games::IN_STEP,
    history::{History, PlayedMove},
};
use super::algorithm::{self, Algorithm, Report, Round, Setup, Size};
use crate::{
    LearnerConfig, Workers,
    network::{SHARD, Target},
    random::{self, Stream},
    search,
    subgame::Subgame,
    trainer::Trainer,
};

const TAG: u32 = 1;

pub(super) struct AlphaZero<'a, G> {
    config: LearnerConfig,
    game: Subgame<'a, G>,
    history: History,
    trainer: Trainer<'a>,
    /// The true outcomes, which make it the supervised baseline.
    labels: Option<&'a dyn Oracle>,
    workers: &'a Workers,
}

pub(super) fn memory(
    config: &LearnerConfig,
    Size { states, most_moves, threads, .. }: Size,
) -> f64 {
    // Games of the usual length, which is well short of the longest.
    let moves = config.self_play.games as f64 * most_moves as f64 / 4.0;
    let kept = config.search.window.min(config.iterations as usize);
    let history = moves * kept as f64 * (48 + most_moves) as f64;
    let trees = threads as f64 * search::memory(&config.search, IN_STEP, most_moves);
    states * (crate::subgame::BYTES_A_STATE + History::BYTES_A_STATE) as f64 + 2.0 * history + trees
}

impl<'a, G: Game + Encode> AlphaZero<'a, G> {
    pub fn new(game: &'a G, setup: Setup<'a, '_>) -> Self {
        let Setup { config, syllabus, workers, .. } = setup;
        let game = Subgame::new(game, config.network.symmetric, syllabus);
        let trainer = setup.trainer().expect("AlphaZero has a network").over(config.iterations);
        let history = History::new(&game);
        Self { config: config.clone(), game, history, trainer, labels: syllabus.labels, workers }
    }

    /// Plays an iteration's games. Returns how many positions were asked about, and how many searched.
    fn self_play(&mut self, rng: &mut Stream) -> (usize, usize) {
        let Self { config, game, trainer, .. } = &*self;
        let (play, seed) = (&config.self_play, rng.random());
        let starts = game.random_starts(play.games, play.random_starts, rng);
        let groups = self.workers.map((0..).zip(starts.chunks(IN_STEP)), |(number, starts)| {
            let rng = &mut random::stream(seed, number);
            games::play(game, trainer, starts, &config.search, rng)
        });
        let asked = groups.iter().map(|(_, asked)| asked).sum();
        let examples: Vec<_> = groups.into_iter().flat_map(|(examples, _)| examples).collect();
        let searched = examples.len();
        self.history.push(examples, self.config.search.window);
        (asked, searched)
    }

    /// Fits the network to the latest games, and returns the mean loss.
    fn fit(&mut self, rng: &mut Stream) -> Option<f32> {
        let Self { config, game, history, trainer, labels, workers } = self;
        let (examples, config) = (history.examples(), &config.training);
        let mut drawn = examples.choose_iter(rng)?;
        let target = |played: &&&PlayedMove| target(game, *labels, config.label_weight, played);
        trainer.repeat(config.steps, |trainer| {
            let batch: Vec<_> = drawn.by_ref().take(config.batch).collect();
            let shard = |shard: &[_]| Vec::from_iter(shard.iter().map(target));
            let targets = workers.map(batch.chunks(SHARD), shard).into_iter().flatten();
            let states: Vec<_> = batch.iter().map(|played| played.state).collect();
            game.encoded(&states, |shown| trainer.step(shown, &Vec::from_iter(targets)))
        })
    }
}

/// The game's result, the search's visits and, with labels, the winning moves.
fn target(
    game: &Subgame<'_, impl Game + Encode>,
    labels: Option<&dyn Oracle>,
    label_weight: f64,
    played: &PlayedMove,
) -> Target {
    let (game, position) = (game.whole, game.member(played.state));
    let all: f32 = played.visits.iter().copied().map(f32::from).sum();
    let (mut visits, mut policy, mut winning) = (played.visits.iter(), Vec::new(), Vec::new());
    for (step, child) in game.options(&position) {
        let is_lost = |truth: &dyn Oracle| truth.outcome(game.rank(child)) == Outcome::Loss;
        winning.extend(labels.is_some_and(is_lost).then_some(policy.len()));
        let share = visits.next().map_or(0.0, |&visits| f32::from(visits) / all);
        policy.push((game.action(step), share));
    }
    // Cross-entropy is linear in its target, so the two policy losses are taken as one.
    for &place in &winning {
        policy[place].1 += label_weight as f32 / winning.len() as f32;
    }
    Target { is_lost: played.is_lost, policy }
}

impl<'a, G: Game + Encode> Algorithm<'a> for AlphaZero<'a, G> {
    fn iterate(&mut self, Round { mut rng, .. }: Round<'_>) -> Report {
        let (asked, searched) = self.self_play(&mut rng);
        let loss = self.fit(&mut rng);
        let visited =
            (0..self.game.whole.state_count()).filter(|&at| self.has_visited(State(at))).count();
        Report { loss, visited, asked, searched: Some(searched), ..Report::default() }
    }

    fn trainer(&self) -> Option<&Trainer<'a>> {
        Some(&self.trainer)
    }

    fn trainer_mut(&mut self) -> Option<&mut Trainer<'a>> {
        Some(&mut self.trainer)
    }

    fn has_visited(&self, state: State) -> bool {
        self.game.place(state).is_some_and(|place| self.history.is_visited(place))
    }

    fn save(&self) -> Vec<u8> {
        algorithm::encode(TAG, &self.history)
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.history =
            algorithm::decode(TAG, saved).filter(|history: &History| history.fits(&self.game))?;
        Some(())
    }
}
