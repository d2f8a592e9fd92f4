use chomp_rules::{Checked, Game, Oracle, Outcome, Player, PlayerError, State};
use fixedbitset::FixedBitSet;

/// Where a player wins against every defence. It is built from the smallest states up.
#[derive(Debug)]
pub(crate) struct Certificate {
    /// The won states from which the player, moving first, beats every defence, and the lost
    /// states whose children are all such.
    holds: FixedBitSet,
    /// How many of them are won.
    covered: u64,
}

impl Certificate {
    pub fn new(game: &impl Game) -> Self {
        Self { holds: FixedBitSet::with_capacity(game.state_count() as usize), covered: 0 }
    }

    /// Takes in a lost state, after every smaller one.
    pub fn add_lost<G: Game>(&mut self, game: &G, state: State, position: G::Position) {
        let gap = game.find_option(position, |_, defence| !self.holds[defence.index()]);
        self.holds.set(state.index(), gap.is_none());
    }

    /// Takes in a state from which the player moves to a lost one, after every smaller state.
    #[inline]
    pub fn add_won(&mut self, state: State, reply: State) {
        let is_covered = self.holds[reply.index()];
        self.holds.set(state.index(), is_covered);
        self.covered += u64::from(is_covered);
    }
}

/// What is certified: what a certificate covers or, for a player that never errs, by induction,
/// every won state.
pub(crate) struct Certified<'a> {
    pub certificate: Option<Certificate>,
    pub truth: &'a dyn Oracle,
}

impl Certified<'_> {
    pub fn covers(&self, state: State) -> bool {
        self.truth.outcome(state) == Outcome::Win
            && self.certificate.as_ref().is_none_or(|it| it.holds[state.index()])
    }

    /// How many of the `won` states it covers.
    pub fn count(&self, won: u64) -> u64 {
        self.certificate.as_ref().map_or(won, |it| it.covered)
    }

    /// The positions of a game that beats the player, from a start that is not covered.
    pub fn losing_line<G: Game>(
        &self,
        player: &Checked<'_, G, dyn Player<G> + '_>,
        start: G::Position,
    ) -> Result<Vec<G::Position>, PlayerError> {
        let (game, mut line) = (player.0, vec![start]);
        while let Some(step) = player.choose(&line[line.len() - 1..])?[0]
            && let Some(reply) = game.after(&line[line.len() - 1], step)
        {
            let defences = game.children(&reply).filter(|&child| !self.covers(game.rank(child)));
            // The smallest makes for a short line.
            let defence = defences.min_by_key(|child| game.size(child));
            line.extend([reply, defence.expect("an uncertified move has a defence")]);
        }
        Ok(line)
    }
}
