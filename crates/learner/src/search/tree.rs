use std::ops::Range;

use super::Prediction;
use crate::SearchConfig;

/// One position's search tree. Its first node is the root.
pub(crate) struct Tree<P> {
    nodes: Vec<Node<P>>,
    edges: Vec<Edge>,
}

struct Node<P> {
    position: P,
    edges: Range<usize>,
    value: f32,
    /// The simulations that went on from here.
    visits: u32,
}

struct Edge {
    prior: f32,
    visits: u32,
    /// The sum of the visits' values, for the player who takes the edge.
    total: f32,
    /// The child's node, once the edge has been visited.
    node: u32,
}

/// A prediction as a tree needs it. Many trees reach one position, and its softmax is taken once.
pub(super) struct Leaf {
    priors: Vec<f32>,
    value: f32,
}

impl From<Prediction> for Leaf {
    fn from(prediction: Prediction) -> Self {
        Self { priors: prediction.priors(), value: prediction.value }
    }
}

pub(super) const BYTES_A_MOVE: usize = size_of::<Edge>();

impl<P> Tree<P> {
    pub(super) fn new(root: P, prediction: &Leaf) -> Self {
        let mut tree = Self { nodes: Vec::new(), edges: Vec::new() };
        tree.expand(root, prediction);
        tree
    }

    fn root_edges(&self) -> &[Edge] {
        &self.edges[self.nodes[0].edges.clone()]
    }

    pub fn root_priors(&mut self) -> impl ExactSizeIterator<Item = &mut f32> {
        self.edges[self.nodes[0].edges.clone()].iter_mut().map(|edge| &mut edge.prior)
    }

    /// The simulations that went through each of the root's moves.
    pub fn visits(&self) -> impl Iterator<Item = u32> {
        self.root_edges().iter().map(|edge| edge.visits)
    }

    /// The root's `most` most visited moves.
    pub fn top_k(&self, most: usize) -> Vec<usize> {
        greatest(self.root_edges().iter().map(|edge| (edge.visits, edge.total, edge.prior)), most)
    }

    /// Simulates until all is done, or until it reaches a leaf that is not `known`, and returns it.
    pub(super) fn grow<'a>(
        &mut self,
        config: &SearchConfig,
        child: impl Fn(&P, usize) -> P,
        known: impl Fn(&P) -> Option<&'a Leaf>,
    ) -> Option<P> {
        let mut path = Vec::new();
        while self.nodes[0].visits < config.simulations && !self.root_edges().is_empty() {
            let mut node = 0;
            while let Some(edge) = self.select(node, config) {
                path.push((node, edge));
                let Edge { visits, node: next, .. } = self.edges[edge];
                if visits > 0 {
                    node = next as usize;
                    continue;
                }
                let leaf = child(&self.nodes[node].position, edge - self.nodes[node].edges.start);
                let Some(prediction) = known(&leaf) else { return Some(leaf) };
                node = self.expand(leaf, prediction);
                self.edges[edge].node = node as u32;
                break;
            }
            let mut value = self.nodes[node].value;
            for (node, edge) in path.drain(..).rev() {
                value = -value;
                self.nodes[node].visits += 1;
                self.edges[edge].visits += 1;
                self.edges[edge].total += value;
            }
        }
        None
    }

    fn select(&self, node: usize, config: &SearchConfig) -> Option<usize> {
        let Node { edges, value, visits, .. } = &self.nodes[node];
        let exploration = config.exploration as f32 * ((visits + 1) as f32).sqrt();
        best(edges.clone(), |edge| {
            let Edge { prior, visits, total, .. } = self.edges[edge];
            // An untried move is taken to be as good as its position.
            let mean = if visits == 0 { *value } else { total / visits as f32 };
            mean + exploration * prior / (visits + 1) as f32
        })
    }

    fn expand(&mut self, position: P, prediction: &Leaf) -> usize {
        let first = self.edges.len();
        let edge = |prior| Edge { prior, visits: 0, total: 0.0, node: 0 };
        self.edges.extend(prediction.priors.iter().copied().map(edge));
        self.nodes.push(Node {
            position,
            edges: first..self.edges.len(),
            value: prediction.value,
            visits: 0,
        });
        self.nodes.len() - 1
    }
}

/// The first of the items with the greatest score.
fn best<T: Copy, S: PartialOrd>(
    items: impl IntoIterator<Item = T>,
    score: impl Fn(T) -> S,
) -> Option<T> {
    let scored = items.into_iter().map(|item| (item, score(item)));
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(item, _)| item)
}

/// Where the `most` greatest scores are, from the greatest. Of equals, the first comes first.
pub(crate) fn greatest<S: PartialOrd>(scores: impl Iterator<Item = S>, most: usize) -> Vec<usize> {
    let mut kept: Vec<(usize, S)> = Vec::new();
    for (index, score) in scores.enumerate() {
        if kept.len() < most || kept.last().is_some_and(|(_, least)| score > *least) {
            let place = kept.iter().position(|(_, other)| score > *other).unwrap_or(kept.len());
            kept.insert(place, (index, score));
            kept.truncate(most);
        }
    }
    kept.into_iter().map(|(index, _)| index).collect()
}
