//! No path leads from the learner to a solver.

#[test]
fn of_our_crates_it_uses_only_the_rules_and_the_context() {
    let words = include_str!("../../Cargo.toml").split(|c: char| !c.is_alphabetic() && c != '-');
    let ours: Vec<_> = words.filter(|word| word.starts_with("chomp")).collect();
    assert_eq!(ours, ["chomp-learner", "chomp-context", "chomp-rules"]);
}
