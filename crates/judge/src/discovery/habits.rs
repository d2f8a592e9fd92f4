//! What a player does, read from its choices alone.

use chomp_rules::{Bite, Chomp, Game, Position, Rules, State, Strategy};

use super::family::Conjecture;

pub(super) struct Habits<'a> {
    pub game: &'a Chomp,
    strategy: &'a Strategy,
    /// Whether the player steers into each state.
    is_target: Vec<bool>,
}

impl<'a> Habits<'a> {
    /// A player has to move somewhere even when it is lost, so being chosen is not enough. A *target*
    /// is chosen more often than not, or else the player, in games against itself, has a winning
    /// answer to every bite from it.
    pub fn new(game: &'a Chomp, strategy: &'a Strategy) -> Self {
        let count = game.state_count() as usize;
        let (mut offered, mut taken) = (vec![0_u32; count], vec![0_u32; count]);
        let (mut wins_to_move, mut answers_all) = (Vec::<bool>::new(), Vec::new());
        for state in game.positions() {
            let mut has_answers = true;
            for child in game.children(&state) {
                offered[child.index()] += 1;
                has_answers &= wins_to_move[child.index()];
            }
            let reply = strategy.reply(game, state).inspect(|reply| taken[reply.index()] += 1);
            wins_to_move.push(reply.is_some_and(|reply| !wins_to_move[reply.index()]));
            answers_all.push(has_answers);
        }
        let is_target = |s: usize| taken[s] > 0 && (answers_all[s] || 2 * taken[s] > offered[s]);
        Self { game, strategy, is_target: (0..count).map(is_target).collect() }
    }

    /// The states of a position and of its transpose, where they fit the board.
    pub fn states(&self, position: &Position) -> impl Iterator<Item = State> + use<> {
        [self.game.read(position), self.game.read(&position.transposed())].into_iter().flatten()
    }

    pub fn fits(&self, position: &Position) -> bool {
        self.game.board().contains_either_way(position.bounds())
    }

    pub fn members(&self, family: &Conjecture) -> Vec<Position> {
        family.members(|member| self.fits(member))
    }

    pub fn targets(&self) -> impl Iterator<Item = Position> {
        let targets = self.game.positions().filter(|state| self.is_target[state.index()]);
        targets.map(|state| self.game.write(&state))
    }

    /// Whether the player steers into every member that fits, one way round or the other.
    pub fn follows(&self, family: &Conjecture) -> bool {
        family.all(&mut |member| {
            self.fits(&member)
                .then(|| self.states(&member).any(|state| self.is_target[state.index()]))
        })
    }

    /// The player's bite in a position, or in its transpose if only that fits.
    pub fn bite(&self, position: &Position) -> Option<Bite> {
        let upright =
            |position: &Position| self.strategy.chosen(self.game, self.game.read(position)?);
        upright(position).or_else(|| upright(&position.transposed()).map(Bite::transposed))
    }
}
