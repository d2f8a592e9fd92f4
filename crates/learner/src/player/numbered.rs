use chomp_rules::{Game, Numbered, Outcome, Player, PlayerError, State, Strategy};

use super::{
    evaluator::{Afterstates, Evaluator, Heads, as_seen, expected, values},
    policy::Policy,
};
use crate::{
    Checkpoint, CheckpointError, InvalidSetting, Workers, checkpoint::Extent, network::Network,
};

/// A checkpoint playing its own game. Unless it is given a search, it takes its top-scoring move.
#[derive(Debug)]
pub struct NetworkPlayer<'a, G> {
    game: G,
    model: Model,
    symmetric: bool,
    policy: Policy<'a>,
}

#[derive(Debug)]
enum Model {
    /// A logit for every state.
    Table(Vec<f32>),
    Values(Box<dyn Network>),
    Heads(Box<dyn Network>),
}

impl<'a, G: Game> NetworkPlayer<'a, G> {
    /// The player of a checkpoint, given the game that it was trained on.
    pub fn new(
        checkpoint: Checkpoint,
        game: G,
        workers: &'a Workers,
    ) -> Result<Self, CheckpointError> {
        let symmetric = checkpoint.provenance.network.symmetric;
        let model = match checkpoint.network(Extent::of(&game), workers)? {
            None => Model::Table(checkpoint.weights),
            Some(network) if checkpoint.provenance.method.has_policy() => Model::Heads(network),
            Some(network) => Model::Values(network),
        };
        Ok(Self { game, model, symmetric, policy: Policy::greedy(workers) })
    }

    /// Chooses each move by so many simulations of tree search; with 0, by none.
    pub fn with_simulations(self, simulations: u32) -> Result<Self, InvalidSetting> {
        Ok(Self { policy: self.policy.with_simulations(simulations)?, ..self })
    }

    /// The probability that the network, with no search, gives to each move.
    pub fn policy(&self, position: &G::Position) -> Result<Vec<(G::Move, f32)>, PlayerError> {
        let (state, evaluator) = (self.state(position)?, self.evaluator());
        let prediction = evaluator.predict(&[state]).remove(0);
        let step = |&child| self.game.move_between(state, evaluator.own_child(state, child)?);
        Ok(prediction.children.iter().filter_map(step).zip(prediction.priors()).collect())
    }

    fn evaluator(&self) -> Box<dyn Evaluator<State> + '_> {
        let (game, symmetric) = (&self.game, self.symmetric);
        let seen = move |states: &[State]| as_seen(&Numbered(game), symmetric, states);
        match &self.model {
            Model::Table(table) => Box::new(Afterstates {
                rules: Numbered(game),
                logits: move |states: &[State]| {
                    seen(states).iter().map(|own| table[own.index()]).collect()
                },
            }),
            Model::Values(network) => Box::new(Afterstates {
                rules: Numbered(game),
                logits: move |states: &[State]| values(&**network, &Numbered(game), &seen(states)),
            }),
            Model::Heads(network) => Box::new(Heads { game, network: &**network, symmetric }),
        }
    }

    fn state(&self, position: &G::Position) -> Result<State, PlayerError> {
        self.game
            .state(position)
            .ok_or_else(|| PlayerError::Unable(self.game.misfit(position).into()))
    }

    fn states(&self, positions: &[G::Position]) -> Result<Vec<State>, PlayerError> {
        positions.iter().map(|position| self.state(position)).collect()
    }

    fn logits(&self, states: &[State]) -> Vec<f32> {
        let evaluator = self.evaluator();
        self.policy.in_jobs(states.iter().copied(), |job| evaluator.logits(job))
    }

    fn replies(&self, evaluator: &dyn Evaluator<State>, states: &[State]) -> Vec<Option<State>> {
        let moves = self.game.move_count();
        self.policy
            .in_jobs(states.iter().copied(), |job| self.policy.replies(evaluator, job, moves))
    }
}

impl<G: Game> Player<G> for NetworkPlayer<'_, G> {
    fn choose(&self, positions: &[G::Position]) -> Result<Vec<Option<G::Move>>, PlayerError> {
        let states = self.states(positions)?;
        let replies = self.replies(&*self.evaluator(), &states);
        let step = |(state, reply): (_, Option<State>)| self.game.move_between(state, reply?);
        Ok(states.into_iter().zip(replies).map(step).collect())
    }

    fn expect(&self, positions: &[G::Position]) -> Result<Option<Vec<Outcome>>, PlayerError> {
        Ok(Some(self.logits(&self.states(positions)?).into_iter().map(expected).collect()))
    }

    fn strategy(&self, game: &G) -> Result<Strategy, PlayerError> {
        // From the largest, so that a game which does not fit is refused for that one.
        let own = game.states().rev().map(|state| self.state(&game.position(state)));
        let mut own = own.collect::<Result<Vec<_>, _>>()?;
        own.reverse();
        let mut places = vec![0; own.iter().max().map_or(0, |last| last.index() + 1)];
        (0..).zip(&own).for_each(|(place, state)| places[state.index()] = place);
        let place = |state: State| State(places[state.index()]);

        // Every child is among the states, so each is asked about once.
        let table = self.logits(&own);
        let logits =
            |states: &[State]| states.iter().map(|&own| table[place(own).index()]).collect();
        let replies = match self.model {
            Model::Heads(_) => self.replies(&*self.evaluator(), &own),
            _ => self.replies(&Afterstates { rules: Numbered(&self.game), logits }, &own),
        };
        let replies: Vec<_> = replies.into_iter().map(|reply| reply.map(place)).collect();
        Ok(Strategy::from(replies).expecting(Some(table.into_iter().map(expected).collect())))
    }
}
