use chomp_rules::{Game, Strategy};

/// Where a strategy wins against every defence. It is found by walking them all, with no solver.
#[derive(Debug)]
pub(crate) struct Certificate<'a, G> {
    game: &'a G,
    strategy: &'a Strategy,
    /// For each state, whether the strategy wins when it is to move there.
    wins_to_move: Vec<bool>,
}

impl<'a, G: Game> Certificate<'a, G> {
    pub fn new(game: &'a G, strategy: &'a Strategy) -> Self {
        let count = game.state_count() as usize;
        let (mut wins_to_move, mut wins_waiting) = (Vec::with_capacity(count), vec![None; count]);
        for position in game.positions() {
            // The defences matter only where the strategy moves to, and a good one has few such states.
            let wins = strategy.reply(game, position).is_some_and(|reply| {
                let is_won = |defence| wins_to_move[game.rank(defence).index()];
                let known = &mut wins_waiting[game.rank(reply).index()];
                *known.get_or_insert_with(|| game.children(&reply).all(is_won))
            });
            wins_to_move.push(wins);
        }
        Self { game, strategy, wins_to_move }
    }

    /// Whether the strategy, moving first from a position, beats every defence.
    pub fn covers(&self, position: G::Position) -> bool {
        self.wins_to_move[self.game.rank(position).index()]
    }

    /// The number of positions that it covers.
    pub fn count(&self) -> u64 {
        self.wins_to_move.iter().filter(|&&wins| wins).count() as u64
    }

    /// The positions of a game that beats the strategy, from a start that is not covered.
    pub fn losing_line(&self, start: G::Position) -> Vec<G::Position> {
        let mut line = vec![start];
        while let Some(reply) = self.strategy.reply(self.game, line[line.len() - 1]) {
            let defences = self.game.children(&reply).filter(|&child| !self.covers(child));
            // The smallest makes for a short line.
            let defence = defences.min_by_key(|child| self.game.size(child));
            line.extend([reply, defence.expect("an uncertified move has a defence")]);
        }
        line
    }
}
