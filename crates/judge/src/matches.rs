use chomp_rules::{Game, Strategy};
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
            let states = self.game.positions().filter(|&state| self.is_won(state) == won);
            starts.extend(states.sample(&mut rng, count.min(self.game.state_count() as usize)));
        }
        starts.sort_unstable();
        starts.dedup();
        starts.retain(|start| self.game.move_count(start) > 0);
        starts
    }

    /// Plays a match between two strategies.
    pub fn play_match(&self, players: [&Strategy; 2], starts: &[G::Position]) -> Match {
        let mut result = Match::default();
        for &start in starts {
            for first in [0, 1] {
                let (mut state, mut to_move) = (start, first);
                while let Some(reply) = players[to_move].reply(self.game, state) {
                    (state, to_move) = (reply, 1 - to_move);
                }
                let loser = to_move;
                result.games += 1;
                result.wins[1 - loser] += 1;
                result.thrown_away[loser] += usize::from(self.is_won(start) == (loser == first));
            }
        }
        result
    }
}
