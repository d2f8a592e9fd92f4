//! On two rows, a position is lost just when the first is one longer than the second.

use chomp_rules::{Outline, Outlines, Rules};

use super::*;
use crate::{Body, Device, NetworkConfig, network::Shape, random};

fn outline(text: &str) -> Outline {
    Outline::of(&text.parse().unwrap()).unwrap()
}

/// The target of each position that is asked about or that a probe adds, as text, from a buffer in
/// which these positions look lost and those look won.
fn targets(config: TdConfig, lost: &[&str], won: &[&str], asked: &[&str]) -> Vec<String> {
    let board = "2x9".parse().unwrap();
    let game = Outlines::new(board).unwrap();
    let rules = &Domain::new(&game, false, Default::default());
    let workers = &Workers::new(std::num::NonZeroUsize::MIN, Device::Cpu).unwrap();
    let table = NetworkConfig { body: Body::Table, ..Default::default() };
    let shape = Shape::new(table, game.dimensions(), false).unwrap();
    let network = &*shape.build(workers.backend(), &mut random::stream(0, 0));

    let (mut buffer, mut lost_set) = (Buffer::default(), LostSet::new(rules, 1_000));
    let entry = |text, logit, probed| {
        let position = outline(text);
        (position.cells(), Entry { logit, probed, ..Entry::new(position) })
    };
    buffer.absorb(lost.iter().map(|text| entry(text, 1.0, ALL)), workers);
    buffer.absorb(won.iter().map(|text| entry(text, -1.0, 0)), workers);
    let changed = lost_set.update(rules, &mut buffer, workers);
    let found = rules.unheld(&buffer, asked.iter().map(|text| outline(text)));
    Backup { rules, config: &config, network, workers }.targets(
        &mut buffer,
        &lost_set,
        changed,
        found,
    );

    let is_shown = |entry: &&Entry<Outline>| {
        let text = &&*entry.position.to_string();
        asked.contains(text) || !(lost.contains(text) || won.contains(text))
    };
    let text = |entry: &Entry<Outline>| match (entry.position, entry.label, entry.is_lost()) {
        (position, Label::Won, false) => format!("{position} won"),
        (position, Label::Lost, true) => format!("{position} lost"),
        (position, Label::Waiting, true) => format!("{position} stays lost"),
        (position, Label::Waiting, false) => format!("{position} stays won"),
        (position, ..) => panic!("the target of {position} is against its label"),
    };
    buffer.entries().filter(is_shown).map(text).collect()
}

fn unprobed(targets: Targets) -> TdConfig {
    TdConfig { targets, probe: false, ..TdConfig::default() }
}

#[test]
fn a_position_is_won_just_when_a_child_looks_lost() {
    let found = targets(unprobed(Targets::OneStep), &["1", "2,1"], &[], &["2,2", "3,2", "9,1"]);
    assert_eq!(found, ["2,2 won", "3,2 lost", "9,1 won"]);
}

#[test]
fn a_child_outside_the_buffer_counts_as_won_like_one_that_looks_won() {
    for won in [&[][..], &["2,1"]] {
        assert_eq!(targets(unprobed(Targets::OneStep), &["1"], won, &["2,2"]), ["2,2 lost"]);
    }
}

#[test]
fn a_target_that_rests_on_a_contradiction_is_put_off() {
    // 3,2 and its child 3,1 cannot both be lost, and 4,2 can move to the first alone.
    let lost = ["3,2", "3,1"];
    let asked = ["3,2", "4,2"];
    assert_eq!(
        targets(unprobed(Targets::OneStep), &lost, &[], &asked),
        ["3,2 won", "4,2 stays won"]
    );
    let lost = ["4,2", "3,2", "3,1"];
    assert_eq!(targets(unprobed(Targets::OneStep), &lost, &[], &["4,2"]), ["4,2 stays lost"]);
}

#[test]
fn the_probe_follows_unanswered_replies_down_to_a_position_that_is_really_lost() {
    let found = targets(TdConfig::default(), &["1"], &[], &["3,2"]);
    assert_eq!(found, ["2,1 lost", "3,1 stays won", "3,2 stays won"]);
}

#[test]
fn one_step_sees_only_the_frozen_network_and_backward_sees_its_own_targets() {
    let asked = ["1", "2", "2,1", "2,2"];
    let found = targets(unprobed(Targets::OneStep), &[], &[], &asked);
    assert_eq!(found, ["1 lost", "2 lost", "2,1 lost", "2,2 lost"]);
    let found = targets(unprobed(Targets::Backward), &[], &[], &asked);
    assert_eq!(found, ["1 lost", "2 won", "2,1 lost", "2,2 won"]);
}

#[test]
fn a_positive_logit_counts_only_once_the_probe_has_passed() {
    let entry = Entry { logit: 9.0, probed: 3, ..Entry::new(outline("3,1")) };
    assert!(!entry.looks_lost() && Entry { probed: ALL, ..entry }.looks_lost());
}

#[test]
fn the_marks_on_parents_agree_with_a_look_at_the_children_as_members_come_and_go() {
    use rand::RngExt;

    let (game, rng) = (Outlines::new("5x6".parse().unwrap()).unwrap(), &mut random::stream(1, 0));
    let rules = &Domain::new(&game, true, Default::default());
    let mut lost_set = LostSet::new(rules, 1_000);
    let pool = Vec::from_iter((0..30).map(|_| rules.draw(0..=30, rng)));
    for _ in 0..300 {
        let predicted = [Predicted::Won, Predicted::Inconsistent, Predicted::Lost];
        lost_set.set(rules, pool[rng.random_range(0..30)], predicted[rng.random_range(0..3)]);
        let is_answered =
            |at| rules.children(&at).any(|it| lost_set.predicted(rules, it) == Predicted::Lost);
        for position in game.positions() {
            assert_eq!(lost_set.has_answer(rules, position), is_answered(position));
        }
        for &position in &pool {
            let wanted = game.children(&position).enumerate().skip(2).find(|it| !is_answered(it.1));
            assert_eq!(lost_set.unanswered_reply(rules, position, 2), wanted);
        }
    }
}
