//! TD learning and the `windows` body, which are tied to no one board.

use serde_json::json;

use crate::harness::{Sandbox, TINY, number};

const SMALL: &str = "--set iterations=60 --set td.games=500 --set td.reviews=500";

#[test]
fn td_masters_small_boards_with_either_kind_of_target_and_nothing_without_training() {
    let chomp = Sandbox::new();
    for targets in ["one_step", "backward"] {
        let line = format!("train td-10x11 {SMALL} --set board=6x7 --set td.targets={targets}");
        let trained = chomp.json(&line);
        assert_eq!(
            [&trained["accuracy"], &trained["certified_positions"]],
            [1.0, 1.0],
            "{targets}"
        );
        assert_eq!(trained.get("visited_share"), Some(&json!(null)));
        assert!(number(&chomp.json(&format!("{line} --set td.passes=0"))["accuracy"]) < 0.5);
    }
}

#[test]
fn the_main_job_certifies_every_rectangle() {
    let rectangles = &Sandbox::new().json("train td-10x11")["rectangles"];
    assert_eq!([&rectangles["certified"], &rectangles["total"]], [109, 109]);
}

#[test]
fn a_table_takes_the_place_of_a_network_on_its_own_board_alone() {
    let chomp = Sandbox::new();
    let line = format!("train td-10x11 {SMALL} --set network.body=table");
    for (board, run) in [("6x7", "bar"), ("2x40", "long"), ("2x2x3", "box")] {
        assert_eq!(chomp.json(&format!("{line} --set board={board} --out {run}"))["accuracy"], 1.0);
    }
    assert_eq!(chomp.json("eval bar --board 7x6")["accuracy"], 1.0);
    chomp.text("export bar");
    chomp.refuses("move bar 7x7", "6 rows and 7 columns");
    chomp.refuses(&format!("{line} --set board=7x7 --set start_from=bar"), "says nothing of 7x7");
    chomp.refuses(&format!("{line} --set board=20x20"), "this board has too many");
    chomp.refuses("train alphazero --set network.body=table", "no policy head");
}

#[test]
fn a_table_of_format_3_still_opens() {
    assert_eq!(Sandbox::new().json("eval table-v3.ckpt")["certified_positions"], 1.0);
}

#[test]
fn td_learns_the_relatives_with_an_mlp() {
    let chomp = Sandbox::new();
    chomp.write(
        "nim.toml",
        "board = 'nim 2,3,4'\nmethod = 'td'\nnetwork = {width = 32, blocks = 1}",
    );
    assert_eq!(chomp.json(&format!("train nim.toml {SMALL}"))["accuracy"], 1.0);
    chomp.refuses("train nim.toml --set network.body=windows", "for bars of Chomp");
    chomp.refuses("train td-10x11 --set board=2x33", "up to 32x32");
}

#[test]
fn every_method_takes_the_windows_body() {
    let chomp = Sandbox::new();
    for method in ["afterstate", "alphazero", "azal"] {
        let line = format!(
            "train quick --out {method} --set method={method} --set board=3x4 --set network.body=windows \
             --set iterations=10 --set self_play.games=128 --set training.batch=128"
        );
        assert!(number(&chomp.json(&line)["accuracy"]) > 0.9, "{method}");
        assert_eq!(chomp.json(&format!("eval {method} --board 5x6"))["rectangles"]["total"], 29);
    }
}

#[test]
fn a_stored_windows_network_plays_as_it_did_and_on_any_bar_to_32x32() {
    let chomp = Sandbox::new();
    assert_eq!(chomp.json("eval td-v1")["certified_positions"], 1.0);
    assert_eq!(chomp.json("eval td-v1 --board 7x8")["wrong_positions"], 5512);
    for line in ["move td-v1 32x32", "move td-v1 32,1^31 --simulations 9", "export td-v1"] {
        chomp.text(line);
    }
    chomp.refuses("move td-v1 33x1", "32 rows and 32 columns");
}

#[test]
fn a_symmetric_network_takes_its_board_turned() {
    let chomp = Sandbox::new();
    for (player, board) in [("run-v1", "4x3"), ("pretrained", "11x4")] {
        let score = chomp.json(&format!("eval {player} --board {board}"));
        assert_eq!(
            number(&score["rectangles"]["certified"]),
            number(&score["rectangles"]["total"])
        );
    }
    assert_eq!(chomp.json("move run-v1 4x3")["bite"], json!([3, 2]));
    for method in ["memory_only", "alphazero"] {
        let line = format!("train quick {TINY} --set method={method} --set board=2x4");
        chomp.text(&format!("{line} --out {method}"));
        let bite = chomp.json(&format!("move {method} 2x4"))["bite"].clone();
        assert_eq!(chomp.json(&format!("move {method} 4x2"))["bite"], json!([bite[1], bite[0]]));
        chomp.text(&format!("{line} --set network.symmetric=false --out plain-{method}"));
        chomp.refuses(&format!("move plain-{method} 4x2"), "2 rows and 4 columns");
    }
}

#[test]
fn a_board_too_large_to_score_is_trained_and_scored_on_a_box_that_is_named() {
    let chomp = Sandbox::new();
    let line = format!("train td-10x11 {TINY} --set board=24x24 --set td.buffer=9999 --memory 8MB");
    let trained = chomp.json(&format!("{line} --out big --set score_checkpoints=true"));
    let inner = trained["board"].as_str().unwrap();
    assert!(trained["trained_board"] == "24x24" && inner != "24x24");
    assert!(chomp.read("big/curve.jsonl").contains(&format!(r#""board":"{inner}""#)));
    assert!(
        chomp
            .status(&line.replacen("train", "sweep", 1))
            .1
            .contains(&format!("its scores are of {inner}"))
    );
    assert!(chomp.text(&line).contains("24x24 is too large to score in full"));
    assert_eq!(
        chomp.json("eval big --memory 8MB")["wrong_positions"],
        number(&trained["wrong_positions"])
    );
}
