//! The scale-free body, the scores of a player's first few bites, and laws.

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY, number};

const SMALL: &str = "--set board=3x40 --set iterations=15 --set network.sheets.horizon=16";

#[test]
fn three_rows_of_40_teach_it_three_rows_of_400_and_where_to_open() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train long-3x200 {SMALL} --out run"));
    let [network, classic] = ["run", "classic"]
        .map(|player| chomp.json(&format!("eval {player} --board 3x400 --samples 500")));
    assert!(number(&network["hard_accuracy"]) > 0.08 && number(&classic["hard_accuracy"]) < 0.02);
    assert!(number(&network["hard_top_5"]) > 0.3);

    // Friedman and Landsberg's shares.
    let found = chomp.json("discover run --board 3x8 --draw pictures");
    let laws = found["laws"].as_array().unwrap();
    assert_eq!(laws.iter().map(|law| &law["row"]).collect::<Vec<_>>(), [2, 3]);
    for (law, published) in laws.iter().zip([2.0 - 2.0_f64.sqrt(), 0.5_f64.sqrt()]) {
        assert!((number(&law["share"]) - published).abs() < 0.03, "{law}");
        assert!((number(&law["solver_share"]) - published).abs() < 0.005, "{law}");
        assert_eq!(number(&law["error"]), number(&law["share"]) - number(&law["solver_share"]));
    }
    let is_good =
        |plane: &Value| number(&plane["solver_share"]) > 0.15 && number(&plane["error"]) < 3.0;
    assert!(found["planes"].as_array().unwrap().iter().any(is_good));
    assert_eq!(chomp.list("pictures"), ["openings.svg", "planes.svg"]);
    chomp.refuses("discover run --board 3x8 --draw pictures", "already exists");
    assert!(chomp.text("discover run --board 3x8").contains("measured, and not proved"));
    chomp.text("report run");
    assert!(chomp.read("run/report.html").contains("<h2 id=\"laws\">"));
    for plot in ["openings", "planes"] {
        let drawn = chomp.read(&format!("pictures/{plot}.svg"));
        assert!(chomp.read(&format!("run/report.{plot}.svg")).starts_with(drawn.trim_end()));
    }
}

#[test]
fn it_plays_its_rows_at_any_width_either_way_round_and_no_more_rows() {
    let chomp = Sandbox::new();
    for (board, run) in [("3x12", "wide"), ("12x3", "tall")] {
        chomp.text(&format!("train long-3x200 {TINY} --set board={board} --out {run}"));
        let bite = chomp.json(&format!("move {run} 90000,5000,77"))["bite"].clone();
        assert_eq!(
            chomp.json(&format!("move {run} 3^77,2^4923,1^85000"))["bite"],
            json!([bite[1], bite[0]])
        );
        chomp.refuses(&format!("move {run} 4x4"), "4 rows and 4 columns do not fit");
        assert_eq!(chomp.json(&format!("discover {run} --board 3x3"))["laws_checked_on"], "3x120");
    }
    for line in [
        "compare wide classic --board 3x50",
        "certify tall --board 3x100",
        "export wide",
        "move wide@9 3x900",
    ] {
        chomp.text(line);
    }
    chomp.refuses("move wide@50000 3x2000", "past the limit");
    chomp.text(&format!("train long-3x200 {TINY} --set board=3x20 --set start_from=wide"));
}

#[test]
fn laws_are_read_even_from_the_thinnest_boards() {
    let chomp = Sandbox::new();
    for board in ["1x1", "1x5", "2x2", "5x2", "4x4"] {
        chomp.text(&format!("train long-4x100 {TINY} --set board={board} --out {board}"));
        assert!(
            chomp.json(&format!("discover {board} --draw {board}/laws"))["laws_checked_on"]
                .is_string()
        );
    }
}

#[test]
fn what_it_cannot_learn_is_refused_with_the_cause() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train long-3x200 {TINY} --set board=3x9 --out run"));
    for (setting, cause) in [
        ("method=td", "afterstate"),
        ("board=2x2x2", "for bars of Chomp"),
        ("network.sheets.count=0", "network.sheets.count"),
        ("network.sheets.planes=3", "network.sheets.planes"),
        ("board=4x9 --set start_from=run", "another number of rows"),
    ] {
        chomp.refuses(&format!("train long-3x200 {TINY} --set board=3x9 --set {setting}"), cause);
    }
}

#[test]
fn a_stored_network_of_sheets_plays_as_it_did() {
    let score = Sandbox::new().json("eval sheets-v3.ckpt --board 3x60");
    // Another processor may round a near tie the other way.
    assert!((number(&score["wrong_positions"]) - 17148.0).abs() < 40.0);
}

#[test]
fn other_players_have_no_laws_and_only_networks_rank_their_bites() {
    let chomp = Sandbox::new();
    assert_eq!(chomp.json("discover td-v1")["laws"], json!([]));
    chomp.refuses("discover classic --draw pictures", "`sheets`");
    for line in
        ["eval classic --board 4x5", "eval exact --board 4x5 --samples 9", "eval box-v1.ckpt"]
    {
        assert_eq!(chomp.json(line).get("hard_top_5"), Some(&Value::Null), "{line}");
    }
    // No position of 4x5 has more than twenty bites.
    let swept = format!("sweep quick {TINY} --set board=4x5 --out sweep");
    assert!(chomp.text(&swept).contains("hard top 20"));
    assert!(chomp.read("sweep/runs.csv").contains(",1,0,4x5,"));
    chomp.text("report sweep --no-rules");
    assert!(chomp.read("sweep/report.html").contains(r#"title="Hard top 20">1.0000"#));
}
