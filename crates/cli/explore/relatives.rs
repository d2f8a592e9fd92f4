//! Scenes of boxes, divisors, heaps and posets.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chomp_context::Context;
use chomp_posets::{Element, PosetGame, Relative, Take};
use chomp_rules::{Game, Oracle, Rules, State};
use chomp_runs::{AnyBoard, NamedPlayer};

use super::{
    Explorer, key_of,
    scene::{Refutation, Scene, SceneBite, SceneCell},
};

impl Explorer {
    pub(super) fn relative_scene(
        &self,
        player: &NamedPlayer,
        game: &PosetGame,
        text: Option<&str>,
        context: &Context,
    ) -> Result<Scene> {
        let position =
            text.map_or(Ok(game.write(&game.whole())), |text| game.read_position(text))?;
        let truth = game.outcomes(&self.lab.solver().with_context(context.clone()))?;
        let bite = player.on_relative(game)?.choose(game, &[position.state()])?[0];
        let policy = BTreeMap::from_iter(player.relative_policy(&position)?.into_iter().flatten());
        let name = |take: Take| game.element(take).to_string();
        let written = |state: State| game.write(&state).to_string();
        let mut steps = BTreeMap::new();
        for (take, child) in game.options(&position.state()) {
            let answer = |&reply: &Take| {
                Some(Refutation { bite: name(reply), leaves: written(game.after(&child, reply)?) })
            };
            let answer = game.winning_moves(child, &truth).first().and_then(answer);
            let (share, wins) = (policy.get(&take).copied(), Some(answer.is_none()));
            steps.insert(take, SceneBite { leaves: written(child), share, wins, answer });
        }

        let mut rows = BTreeMap::<_, BTreeMap<_, _>>::new();
        let mut place = |element: Element, height: u32, cell: SceneCell| {
            rows.entry(row_of(&element, height)).or_default().insert(element, cell);
        };
        if let Some(poison) = game.poison() {
            let cell =
                SceneCell { name: poison.to_string(), poison: true, above: Vec::new(), bite: None };
            place(poison, 0, cell);
        }
        // Each element comes after all that are below it.
        let mut heights = BTreeMap::new();
        for (take, above) in uppers(game) {
            let height = heights.get(&take).copied().unwrap_or(1);
            for &upper in &above {
                let known = heights.entry(upper).or_insert(0);
                *known = (height + 1).max(*known);
            }
            let above = above.into_iter().map(name).collect();
            let cell =
                SceneCell { name: name(take), poison: false, above, bite: steps.remove(&take) };
            place(game.element(take).clone(), height, cell);
        }
        let layers = match game.relative() {
            Relative::Box(_) => rows.keys().filter_map(|row| layer_of(row)).collect(),
            _ => Vec::new(),
        };
        let board = AnyBoard::Relative(game.relative().clone());
        let words = board.words();
        Ok(Scene {
            board: board.to_string(),
            board_key: key_of(&board),
            grown_from: None,
            is_bar: false,
            is_grid: matches!(game.relative(), Relative::Nim(_)),
            rules: words.rules,
            notation: words.notation,
            weights: None,
            position: position.to_string(),
            outcome: Some(truth.outcome(position.state())),
            is_over: game.move_count(&position.state()) == 0,
            bite: bite.map(name),
            has_misshapen_scores: player
                .external()
                .is_some_and(|player| player.has_misshapen_scores(&position)),
            rows: rows.into_values().map(|row| row.into_values().collect()).collect(),
            layers,
        })
    }
}

/// Each element, and the others that go when it is taken.
fn uppers(game: &PosetGame) -> Vec<(Take, Vec<Take>)> {
    let whole = game.whole();
    let uppers = |(take, child)| {
        let left: BTreeSet<_> = game.moves(&child).collect();
        (take, game.moves(&whole).filter(|other| *other != take && !left.contains(other)).collect())
    };
    game.options(&whole).map(uppers).collect()
}

/// A flat box has no layers.
fn layer_of(row: &[u32]) -> Option<Vec<u32>> {
    (row.len() > 1).then(|| row[..row.len() - 1].to_vec())
}

/// A row is a heap, a line of a box, or the elements of one height.
fn row_of(element: &Element, height: u32) -> Vec<u32> {
    match element {
        Element::Cell(indices) => indices[..indices.len() - 1].to_vec(),
        _ => vec![height],
    }
}
