use serde_json::json;

use crate::harness::{Sandbox, in_project, number};

#[test]
fn a_run_of_format_1_still_opens_and_plays_perfectly() {
    let chomp = Sandbox::new();
    for player in ["run-v1", "run-v1/checkpoints/000020.ckpt"] {
        let score = chomp.json(&format!("eval {player}"));
        assert_eq!(
            json!([score["board"], score["accuracy"], score["certified_positions"]]),
            json!(["3x4", 1.0, 1.0])
        );
        let choice = chomp.json(&format!("move {player} 3x4"));
        assert_eq!(json!([choice["position"], choice["bite"]]), json!([[4, 4, 4], [2, 3]]));
    }
    assert_eq!(chomp.json("eval run-v1 --board 2x3")["rectangles"]["certified"], 5);
}

#[test]
fn what_eval_says_of_a_weak_player_is_borne_out_by_the_other_commands() {
    let chomp = Sandbox::new();
    let score = chomp.json("eval random --board 4x5 --seed 2");
    assert!(number(&score["certified_positions"]) < number(&score["accuracy"]));
    assert_eq!(score["mistakes"].as_array().unwrap().len(), 5);
    for mistake in score["mistakes"].as_array().unwrap() {
        let position = &mistake["position"];
        assert_eq!(
            chomp.json(&format!("move random {position} --seed 2"))["bite"],
            mistake["bite"]
        );
        assert_eq!(
            chomp.json(&format!("solve {position}"))["winning_bites"],
            mistake["winning_bites"]
        );
    }
    let rows = score["beaten_by"]["position"].as_array().unwrap();
    let bites: Vec<_> =
        score["beaten_by"]["bites"].as_array().unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(
        chomp.json(&format!("replay {}x{} {}", rows.len(), rows[0], bites.join(" ")))["loser"],
        "first"
    );
    assert!(chomp.text("eval random --board 4x5").contains("it loses this game"));
}

#[test]
fn compare_scores_each_player_and_plays_each_pair() {
    let chomp = Sandbox::new();
    let comparison = chomp.json("compare run-v1 exact random");
    assert_eq!(comparison["players"][2], chomp.json("eval random --board 3x4"));
    let [draw, rout, _] = &comparison["matches"].as_array().unwrap()[..] else {
        panic!("three pairs")
    };
    assert_eq!(draw["players"], json!(["run-v1", "exact"]));
    assert_eq!(number(&draw["wins"][0]), number(&draw["wins"][1]));
    assert!(number(&rout["wins"][0]) > number(&rout["wins"][1]));
    assert!(chomp.text("compare exact random --board 1x1").contains("0 : 0"));
}

#[test]
fn the_pretrained_network_is_certified_on_every_rectangle_of_10x11() {
    let score = Sandbox::new().json("eval pretrained");
    assert_eq!(json!([score["board"], score["supervised"]]), json!(["10x11", false]));
    assert_eq!([&score["rectangles"]["total"], &score["rectangles"]["certified"]], [109, 109]);
    assert!(number(&score["accuracy"]) >= 0.999);
    assert_eq!(score["p_positions"]["recall"]["total"], 5324);
    assert!(in_project("crates/lab/pretrained/10x11.ckpt").metadata().unwrap().len() < 1_000_000);
}

#[test]
fn a_board_too_large_to_walk_is_sampled_with_intervals() {
    let chomp = Sandbox::new();
    let exact = chomp.json("eval exact --board 16x16 --memory 200MB");
    assert_eq!(
        json!([exact["samples"], exact["accuracy"], exact["certified_positions"]]),
        json!([10_000, 1.0, null])
    );
    assert_eq!(exact["rectangles"]["opening_correct"], 255);
    assert!((0.999..1.0).contains(&exact["accuracy_interval"][0].as_f64().unwrap()));
    assert!(chomp.text("eval random --board 5x5 --samples 50").contains("95% interval"));
}

#[test]
fn a_walk_that_would_fit_the_memory_but_take_hours_is_not_begun() {
    let chomp = Sandbox::new();
    for more in ["--board 3x1500", "--board 15x15 --each rows.csv"] {
        assert_eq!(chomp.json(&format!("eval random {more} --memory 4GB"))["samples"], 10_000);
    }
    chomp.refuses("compare exact random --board 17x17 --memory 20GB", "of memory");
    chomp.refuses("eval pretrained --board 25x25", "cover 10 rows and 11 columns");
}

#[test]
fn search_and_supervision_are_marked_wherever_they_appear() {
    let chomp = Sandbox::new();
    for line in ["move run-v1 3x4", "eval run-v1", "compare run-v1 exact"] {
        assert!(!chomp.text(line).contains("search"), "{line}");
        assert!(chomp.text(&format!("{line} --simulations 20")).contains("search"), "{line}");
    }
    assert_eq!(chomp.json("move run-v1 3x4 --simulations 20")["simulations"], 20);
    for line in [
        "move RUN 2x2",
        "eval RUN",
        "compare RUN exact",
        "train --resume RUN",
        "sweep sweep-v1.toml --out sweep-v1",
    ] {
        assert!(
            chomp.text(&line.replace("RUN", "sweep-v1/azal,seed=1")).contains("(supervised)"),
            "{line}"
        );
    }
    assert_eq!(chomp.json("eval sweep-v1/azal,seed=1")["supervised"], true);
}
