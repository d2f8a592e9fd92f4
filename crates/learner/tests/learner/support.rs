//! Small configs, and the truth by brute force.

use std::num::NonZeroUsize;

use chomp_learner::{
    Body, Checkpoint, Device, Inputs, Learner, LearnerConfig, Method, NetworkPlayer, Syllabus,
    Until, Workers,
};
use chomp_rules::{Board, Chomp, Game, GameId, Oracle, Outcome, Player, Rules, State};

pub const METHODS: [Method; 6] = [
    Method::Afterstate,
    Method::MemoryOnly,
    Method::Alphazero,
    Method::Azal,
    Method::Td,
    Method::PolicyIteration,
];

/// Each method with an MLP, and each other body with some method.
pub fn every_kind(iterations: u32) -> impl Iterator<Item = LearnerConfig> {
    let others = [
        (Method::Alphazero, Body::Conv),
        (Method::PolicyIteration, Body::Resnet),
        (Method::Td, Body::Resnet),
        (Method::Td, Body::Windows),
        (Method::Afterstate, Body::Windows),
        (Method::Td, Body::Tuples),
        (Method::Td, Body::Table),
        (Method::Afterstate, Body::Table),
        (Method::Afterstate, Body::Sheets),
    ];
    METHODS.map(|method| (method, Body::Mlp)).into_iter().chain(others).map(
        move |(method, body)| {
            let mut config = small(method, iterations);
            config.network.body = body;
            config.network.width =
                if matches!(body, Body::Conv | Body::Resnet) { 16 } else { config.network.width };
            config
        },
    )
}

pub fn workers(threads: usize) -> Workers {
    Workers::new(NonZeroUsize::new(threads).unwrap(), Device::Cpu).unwrap()
}

pub fn chomp(board: &str) -> Chomp {
    Chomp::new(board.parse().unwrap()).unwrap()
}

pub struct BruteForce(Vec<Outcome>, GameId);

impl BruteForce {
    pub fn of(game: &Chomp) -> Self {
        let mut outcomes = Vec::new();
        for state in game.positions() {
            let wins = game.children(&state).any(|child| outcomes[child.index()] == Outcome::Loss);
            outcomes.push(if wins { Outcome::Win } else { Outcome::Loss });
        }
        Self(outcomes, GameId::of(game))
    }

    pub fn mistakes(&self, game: &Chomp, player: &NetworkPlayer<Board>) -> usize {
        let strategy = player.strategy(game).unwrap();
        let is_won = |state| self.outcome(state) == Outcome::Win;
        game.positions()
            .filter(|&state| is_won(state) && is_won(strategy.reply(game, state).unwrap()))
            .count()
    }

    pub fn syllabus(&self, method: Method) -> Syllabus<'_> {
        Syllabus { within: None, labels: method.is_supervised().then_some(self) }
    }
}

impl Oracle for BruteForce {
    fn outcome(&self, state: State) -> Outcome {
        self.0[state.index()]
    }

    fn game(&self) -> &GameId {
        &self.1
    }
}

pub fn small(method: Method, iterations: u32) -> LearnerConfig {
    let mut config = LearnerConfig::default();
    (config.method, config.iterations) = (method, iterations);
    (config.network.width, config.network.blocks) = (32, 2);
    (config.self_play.games, config.self_play.reviews) = (200, 500);
    (config.training.batch, config.training.steps) = (300, 20);
    (config.td.games, config.td.reviews, config.td.curriculum) = (500, 500, 0.3);
    config.search.simulations = 50;
    let policy = &mut config.policy_iteration;
    (policy.games, policy.reviews, policy.buffer) = (64, 600, 1000);
    if method == Method::PolicyIteration {
        (config.network.inputs, config.training.muon_rate) = (Inputs::Cells, 0.01);
    }
    config
}

pub fn train(board: &str, config: &LearnerConfig, threads: usize) -> Checkpoint {
    let (game, workers) = (chomp(board), workers(threads));
    let truth = BruteForce::of(&game);
    let mut learner = Learner::new(&game, config, truth.syllabus(config.method), &workers).unwrap();
    while learner.iterate().unwrap().is_some() {}
    learner.checkpoint(board.to_owned())
}

pub fn player_of(checkpoint: Checkpoint, workers: &Workers) -> NetworkPlayer<Board> {
    NetworkPlayer::new(&checkpoint, checkpoint.provenance().board.parse().unwrap(), workers)
        .unwrap()
}

pub fn until_perfect(method: Method, body: Body, seed: u64) -> LearnerConfig {
    let mut config = small(method, 500);
    (config.until, config.network.body, config.seed) = (Until::Perfect, body, seed);
    (config.training.averaged, config.training.batch) = (true, 4096);
    config
}

pub fn policy_until_perfect(seed: u64) -> LearnerConfig {
    let mut config = small(Method::PolicyIteration, 400);
    (config.until, config.seed, config.network.width) = (Until::Perfect, seed, 64);
    (config.training.batch, config.training.cooldown_share) = (128, 0.0);
    config
}
