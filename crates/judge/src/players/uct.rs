//! UCT that also backs up proven wins and losses, as MCTS-Solver does. A node lists no moves, so
//! its size is not its position's.

use chomp_rules::{Outcome, Rules};
use rand::{Rng, RngExt};

/// The weight of UCB1's bonus, for rewards of 0 and 1.
const EXPLORATION: f32 = std::f32::consts::SQRT_2;

/// Whether the player to move knows how to win from a position without a search.
type KnownWin<'a, P> = &'a dyn Fn(&P) -> bool;

fn after<R: Rules>(rules: &R, position: &R::Position, index: u64) -> R::Position {
    rules.after(position, rules.nth_move(position, index)).expect("it is one of its moves")
}

struct UctNode<P> {
    position: P,
    /// Its outcome, once the tree proves it.
    proven: Option<Outcome>,
    moves: u64,
    /// The move of the first child. Each later child has the next, in a circle.
    first_move: u64,
    children: Vec<usize>,
    visits: u32,
    /// The visits won by the player who moved here.
    wins: u32,
}

impl<P> UctNode<P> {
    fn new(
        game: &impl Rules<Position = P>,
        is_known_win: KnownWin<'_, P>,
        position: P,
        rng: &mut impl Rng,
    ) -> Self {
        let moves = game.move_count(&position);
        let proven = match moves {
            0 => Some(Outcome::Loss),
            _ => is_known_win(&position).then_some(Outcome::Win),
        };
        let first_move = rng.random_range(0..moves.max(1));
        Self { position, proven, moves, first_move, children: Vec::new(), visits: 0, wins: 0 }
    }

    fn move_of(&self, child: usize) -> u64 {
        (self.first_move + child as u64) % self.moves
    }

    fn upper_bound(&self, log_of_parent: f32) -> f32 {
        let visits = self.visits as f32;
        self.wins as f32 / visits + EXPLORATION * (log_of_parent / visits).sqrt()
    }
}

/// The index of a sorted move that is proven to win, or else of the most visited that is not proven to lose.
pub(super) fn search<G: Rules>(
    game: &G,
    is_known_win: KnownWin<'_, G::Position>,
    root: &G::Position,
    simulations: u32,
    rng: &mut impl Rng,
) -> Option<u64> {
    let (mut nodes, mut path) =
        (vec![UctNode::new(game, is_known_win, root.clone(), rng)], Vec::new());
    for _ in 0..simulations.max(1) {
        if nodes[0].proven.is_some() {
            break;
        }
        let mut parent = 0;
        path.push(parent);
        while let Some(child) = select(&nodes, parent) {
            parent = child;
            path.push(parent);
        }
        let (node, leaf) = (&nodes[parent], nodes.len());
        let position = after(game, &node.position, node.move_of(node.children.len()));
        let mut is_won = playout(game, is_known_win, position.clone(), rng);
        nodes[parent].children.push(leaf);
        nodes.push(UctNode::new(game, is_known_win, position, rng));
        path.push(leaf);
        for node in path.drain(..).rev() {
            is_won = !is_won;
            nodes[node].visits += 1;
            nodes[node].wins += u32::from(is_won);
            nodes[node].proven = nodes[node].proven.or_else(|| proof(&nodes, node));
        }
    }
    let merit = |node: &UctNode<_>| {
        (node.proven == Some(Outcome::Loss), node.proven.is_none(), node.visits, node.wins)
    };
    let children = nodes[0].children.iter().enumerate();
    let (best, _) = children.max_by_key(|&(_, &child)| merit(&nodes[child]))?;
    Some(nodes[0].move_of(best))
}

/// The unproven child to go on to, unless a move is still untried.
fn select<P>(nodes: &[UctNode<P>], parent: usize) -> Option<usize> {
    let UctNode { children, moves, visits, .. } = &nodes[parent];
    if (children.len() as u64) < *moves {
        return None;
    }
    let log = (*visits as f32).ln();
    let open = children.iter().filter(|&&child| nodes[child].proven.is_none());
    let bounds = open.map(|&child| (child, nodes[child].upper_bound(log)));
    bounds.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(child, _)| child)
}

/// What a node's children prove.
fn proof<P>(nodes: &[UctNode<P>], parent: usize) -> Option<Outcome> {
    let UctNode { children, moves, .. } = &nodes[parent];
    let mut outcomes = children.iter().map(|&child| nodes[child].proven);
    if outcomes.clone().any(|outcome| outcome == Some(Outcome::Loss)) {
        return Some(Outcome::Win);
    }
    (children.len() as u64 == *moves && outcomes.all(|outcome| outcome.is_some()))
        .then_some(Outcome::Loss)
}

/// Whether the player to move wins a game of random moves.
fn playout<G: Rules>(
    game: &G,
    is_known_win: KnownWin<'_, G::Position>,
    mut position: G::Position,
    rng: &mut impl Rng,
) -> bool {
    let mut is_first_to_move = true;
    while !is_known_win(&position) {
        match game.move_count(&position) {
            0 => return !is_first_to_move,
            moves => position = after(game, &position, rng.random_range(0..moves)),
        }
        is_first_to_move = !is_first_to_move;
    }
    is_first_to_move
}
