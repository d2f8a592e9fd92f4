//! Binary decision diagrams of monotone conditions: one more stone never makes them false.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

const CACHED_RESULTS: usize = 1 << 18;

/// The number of a stone. Diagrams ask about stones in this order.
pub type Variable = u32;

/// A condition on the stones. Within one [`Diagrams`], conditions that mean the same are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition(u32);

impl Condition {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1);

    fn is_constant(self) -> bool {
        self <= Self::ALWAYS
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    variable: Variable,
    without: Condition,
    with: Condition,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    /// `decisive` is the constant that settles the result: `NEVER` for "and", `ALWAYS` for "or".
    Join {
        decisive: Condition,
        pair: [Condition; 2],
    },
    OneShortOf(Condition),
}

pub struct Diagrams {
    nodes: Vec<Node>,
    known: FxHashMap<Node, Condition>,
    cache: Vec<Option<(Task, Condition)>>,
}

impl Diagrams {
    pub fn with_capacity(nodes: usize) -> Self {
        let known = FxHashMap::with_capacity_and_hasher(nodes, FxBuildHasher);
        let leaf = |value| Node { variable: Variable::MAX, without: value, with: value };
        let nodes = vec![leaf(Condition::NEVER), leaf(Condition::ALWAYS)];
        Self { nodes, known, cache: vec![None; CACHED_RESULTS] }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_met(&self, mut condition: Condition, has: impl Fn(Variable) -> bool) -> bool {
        while !condition.is_constant() {
            let Node { variable, without, with } = self.top(condition);
            condition = if has(variable) { with } else { without };
        }
        condition == Condition::ALWAYS
    }

    pub fn stone(&mut self, variable: Variable) -> Condition {
        self.node(variable, Condition::NEVER, Condition::ALWAYS)
    }

    pub fn and(&mut self, a: Condition, b: Condition) -> Condition {
        self.join(Condition::NEVER, a, b)
    }

    pub fn or(&mut self, a: Condition, b: Condition) -> Condition {
        self.join(Condition::ALWAYS, a, b)
    }

    /// The goal that one more stone, at most, would meet another.
    pub fn one_short_of(&mut self, goal: Condition) -> Condition {
        if goal.is_constant() {
            return goal;
        }
        self.cached(Task::OneShortOf(goal), |this| {
            let Node { variable, without, with } = this.top(goal);
            let by_another = this.one_short_of(without);
            let (without, with) = (this.or(by_another, with), this.one_short_of(with));
            this.node(variable, without, with)
        })
    }

    /// Brings conditions from other diagrams. A stone that `rename` drops counts as missing.
    pub fn importer(
        &mut self,
        source: &Self,
        rename: impl Fn(Variable) -> Option<Variable>,
    ) -> impl FnMut(Condition) -> Condition {
        let mut done = vec![None; source.node_count()];
        move |condition| self.import(source, condition, &rename, &mut done)
    }

    fn import(
        &mut self,
        source: &Self,
        condition: Condition,
        rename: &impl Fn(Variable) -> Option<Variable>,
        done: &mut [Option<Condition>],
    ) -> Condition {
        if condition.is_constant() {
            return condition;
        }
        if let Some(copy) = done[condition.0 as usize] {
            return copy;
        }
        let node = source.top(condition);
        let without = self.import(source, node.without, rename, done);
        let copy = rename(node.variable).map_or(without, |variable| {
            let with = self.import(source, node.with, rename, done);
            if variable < self.top(without).variable.min(self.top(with).variable) {
                return self.node(variable, without, with);
            }
            let stone = self.stone(variable);
            let with = self.and(stone, with);
            self.or(without, with)
        });
        done[condition.0 as usize] = Some(copy);
        copy
    }

    fn join(&mut self, decisive: Condition, a: Condition, b: Condition) -> Condition {
        let pair @ [a, b] = [a.min(b), a.max(b)];
        if a == b || a == decisive {
            return a;
        }
        if a.is_constant() {
            return b;
        }
        self.cached(Task::Join { decisive, pair }, |this| {
            let tops = pair.map(|condition| this.top(condition));
            let variable = tops[0].variable.min(tops[1].variable);
            let split = |top: Node, whole| match top.variable == variable {
                true => top,
                false => Node { without: whole, with: whole, ..top },
            };
            let (left, right) = (split(tops[0], a), split(tops[1], b));
            let without = this.join(decisive, left.without, right.without);
            let with = this.join(decisive, left.with, right.with);
            // Most results are an operand, which spares the look-up.
            match (Node { variable, without, with }) {
                node if node == tops[0] => a,
                node if node == tops[1] => b,
                _ => this.node(variable, without, with),
            }
        })
    }

    fn cached(&mut self, task: Task, work: impl FnOnce(&mut Self) -> Condition) -> Condition {
        let slot = FxBuildHasher.hash_one(task) as usize % CACHED_RESULTS;
        match self.cache[slot] {
            Some((done, result)) if done == task => result,
            _ => {
                let result = work(self);
                self.cache[slot] = Some((task, result));
                result
            }
        }
    }

    fn top(&self, condition: Condition) -> Node {
        self.nodes[condition.0 as usize]
    }

    fn node(&mut self, variable: Variable, without: Condition, with: Condition) -> Condition {
        if without == with {
            return with;
        }
        *self.known.entry(Node { variable, without, with }).or_insert_with_key(|&node| {
            self.nodes.push(node);
            Condition(self.nodes.len() as u32 - 1)
        })
    }
}
