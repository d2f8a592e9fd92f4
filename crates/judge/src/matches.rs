use chomp_rules::{Checked, Game, Outcome, Player, PlayerError, State};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};

use crate::Judge;

/// The result of two players meeting from the same starts, each start from both sides.
///
/// Every start is thus a win for each player once, and perfect players share the games evenly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Match {
    /// The games played: two for each start.
    pub games: usize,
    /// The games that each player won.
    pub wins: [usize; 2],
    /// The games that each player lost although it held the winning side.
    pub thrown_away: [usize; 2],
}

impl<G: Game> Judge<'_, G> {
    /// The game's usual starts, and up to `random` other positions, half of them lost ones.
    pub fn varied_starts(&self, random: usize, seed: u64) -> Vec<G::Position> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut starts = self.game.starts();
        for (won, count) in [(true, random.div_ceil(2)), (false, random / 2)] {
            let states = (0..self.game.state_count()).map(State);
            let states = states.filter(|&state| (self.truth.outcome(state) == Outcome::Win) == won);
            let drawn = states.sample(&mut rng, count.min(self.game.state_count() as usize));
            starts.extend(drawn.into_iter().map(|state| self.game.unrank(state)));
        }
        starts.sort_unstable();
        starts.dedup();
        starts.retain(|start| self.game.move_count(start) > 0);
        starts
    }

    /// Plays a match. Its games go in step, so that each player is asked in batches.
    pub fn play_match(
        &self,
        players: [&dyn Player<G>; 2],
        starts: &[G::Position],
    ) -> Result<Match, PlayerError> {
        let mut result = Match { games: 2 * starts.len(), ..Match::default() };
        for first in [0, 1] {
            let (mut games, mut to_move) =
                (Vec::from_iter(starts.iter().map(|&at| (at, at))), first);
            while !games.is_empty() {
                let positions = Vec::from_iter(games.iter().map(|&(_, now)| now));
                let mut moves =
                    Checked(self.game, players[to_move]).choose(&positions)?.into_iter();
                games.retain_mut(|(start, now)| {
                    let left = moves.next().flatten().and_then(|step| self.game.after(now, step));
                    if left.is_none() {
                        result.wins[1 - to_move] += 1;
                        result.thrown_away[to_move] +=
                            usize::from(self.is_won(*start) == (to_move == first));
                    }
                    left.map(|left| *now = left).is_some()
                });
                to_move = 1 - to_move;
            }
        }
        Ok(result)
    }
}
