//! A partial retrograde analysis, distilled into a network.
//!
//! A table labels the positions that self-play visits, each from its children. The network is
//! fitted to that table, and says where to look next. With no network this is `memory_only`.

mod explore;
mod lines;
mod memory;
mod play;
mod replay;

use chomp_rules::{Encode, Game, Outcome, Positions, State};

use self::{
    lines::Lines,
    memory::{Logits, Memory},
    replay::ReplayBuffer,
};
use super::algorithm::{self, Algorithm, Report, Round, Setup, Size};
use crate::{
    LearnerConfig,
    network::{Body, SURE},
    random::Stream,
    subgame::Subgame,
    trainer::Trainer,
};

const TAG: u32 = 0;

/// The memory alone plays to a position believed lost, or failing that to an unvisited one.
const UNVISITED_LOGIT: f32 = -4.0;
const CHECKED_AT_ONCE: usize = 4096;

pub(super) struct Afterstate<'a, G> {
    config: LearnerConfig,
    game: Subgame<'a, G>,
    memory: Memory,
    /// For a body that learns a line at a time.
    lines: Option<Lines>,
    trainer: Option<Trainer<'a>>,
}

pub(super) fn memory(config: &LearnerConfig, size: Size) -> f64 {
    let (play, [rows, cols]) = (&config.self_play, size.grid);
    let (short, lines) =
        (rows.min(cols), size.states * rows.min(cols) as f64 / (rows + cols) as f64);
    let lines = if config.network.body == Body::Sheets {
        lines * Lines::bytes_each(short) as f64
    } else {
        0.0
    };
    size.states * (crate::subgame::BYTES_A_STATE + Memory::BYTES_A_STATE) as f64
        + 16.0 * play.games as f64 * size.most_moves as f64
        + 20.0 * (play.reviews + play.refutations) as f64
        + lines
}

impl<'a, G: Game + Encode> Afterstate<'a, G> {
    pub fn new(game: &'a G, setup: Setup<'a, '_>) -> Self {
        let config = setup.config.clone();
        let game = Subgame::new(game, config.network.symmetric, setup.syllabus);
        let trainer = setup.trainer().map(|trainer| trainer.over(config.iterations));
        let inside = game.whole.positions().filter(|&at| game.place(game.whole.rank(at)).is_some());
        let has_lines = trainer.is_some() && config.network.body == Body::Sheets;
        let lines = has_lines.then(|| Lines::new(game.whole, inside)).flatten();
        Self { memory: Memory::new(&game), lines, config, game, trainer }
    }

    /// Visits positions, and labels them. Returns how many the network was asked about.
    fn explore(&mut self, rng: &mut Stream) -> usize {
        let (game, memory, config) = (&self.game, &mut self.memory, &self.config.self_play);
        let predict = self.trainer.as_ref().map(|trainer| {
            move |states: &[State]| game.encoded(states, |shown| trainer.outputs(shown))
        });
        let network = predict.as_ref().map(|predict| predict as Logits<'_>);

        memory.begin_iteration();
        let is_late = || self.trainer.as_ref().is_some_and(Trainer::is_late);
        play::play(memory, game, network, config, is_late, rng);
        if network.is_some() && !is_late() {
            memory.predict(explore::reviews(memory, game, config, rng), network);
            for state in explore::surprises(memory, game, config) {
                memory.visit(game, state);
            }
        }
        memory.back_up(game);
        if !is_late() {
            for state in explore::refutations(memory, game, config, rng) {
                memory.visit(game, state);
            }
            memory.back_up(game);
        }
        game.states().filter(|&state| memory.is_fresh(state)).count()
    }

    /// Fits the network to the labels, and returns the mean loss.
    fn fit(&mut self, rng: &mut Stream) -> Option<f32> {
        let (trainer, config) = (self.trainer.as_mut()?, &self.config.training);
        if let Some(lines) = &mut self.lines {
            let (game, memory) = (&self.game, &self.memory);
            let is_lost = |&at: &G::Position| {
                game.place(game.whole.rank(at)).is_some_and(|place| memory.is_lost(place))
            };
            lines.believe(game.whole, game.whole.positions().filter(is_lost));
            return trainer.repeat(config.steps, |trainer| {
                let (bars, targets) = lines.batch(config.batch, rng);
                trainer.step(Positions::Bars(lines.board, &bars), &targets)
            });
        }
        let buffer = ReplayBuffer::new(&self.memory, &self.game);
        trainer.repeat(config.steps, |trainer| {
            let (states, targets) = buffer.batch(config, rng);
            self.game.encoded(&states, |shown| trainer.step(shown, &targets))
        })
    }

    /// What the memory says of each state of the whole game.
    fn beliefs(&self) -> impl Iterator<Item = Option<Outcome>> {
        (0..self.game.whole.state_count())
            .map(|rank| self.memory.outcome(self.game.place(State(rank))?))
    }
}

impl<'a, G: Game + Encode> Algorithm<'a> for Afterstate<'a, G> {
    fn iterate(&mut self, Round { mut rng, .. }: Round<'_>) -> Report {
        let asked = self.explore(&mut rng);
        let loss = self.fit(&mut rng);
        let lost = self.beliefs().filter(|&belief| belief == Some(Outcome::Loss)).count();
        Report {
            loss,
            visited: self.beliefs().flatten().count(),
            believed_lost: Some(lost),
            asked,
            ..Report::default()
        }
    }

    /// The check stops at the first fault, which is usually among the smallest positions.
    fn is_perfect(&self) -> bool {
        let (states, mut looks_lost) = (self.game.state_count(), Vec::new());
        (0..states).step_by(CHECKED_AT_ONCE).all(|first| {
            let block: Vec<_> = (first..states).take(CHECKED_AT_ONCE).map(State).collect();
            match &self.trainer {
                Some(trainer) => {
                    let logits = self.game.encoded(&block, |shown| trainer.outputs(shown));
                    looks_lost.extend(logits.into_iter().map(|logit| logit > 0.0));
                }
                None => looks_lost.extend(block.iter().map(|&state| self.memory.is_lost(state))),
            }
            block.into_iter().all(|state| {
                let children = self.game.children(state);
                looks_lost[state.index()] != children.iter().any(|child| looks_lost[child.index()])
            })
        })
    }

    fn trainer(&self) -> Option<&Trainer<'a>> {
        self.trainer.as_ref()
    }

    fn trainer_mut(&mut self) -> Option<&mut Trainer<'a>> {
        self.trainer.as_mut()
    }

    fn weights(&self) -> Vec<f32> {
        let logit = |belief| match belief {
            Some(Outcome::Loss) => SURE,
            Some(Outcome::Win) => -SURE,
            None => UNVISITED_LOGIT,
        };
        match &self.trainer {
            Some(trainer) => trainer.network.weights(),
            None => self.beliefs().map(logit).collect(),
        }
    }

    fn has_visited(&self, state: State) -> bool {
        self.game.place(state).is_some_and(|place| self.memory.outcome(place).is_some())
    }

    fn save(&self) -> Vec<u8> {
        algorithm::encode(TAG, &self.memory)
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.memory =
            algorithm::decode(TAG, saved).filter(|memory: &Memory| memory.fits(&self.game))?;
        Some(())
    }
}
