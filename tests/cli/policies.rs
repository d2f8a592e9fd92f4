//! Policy iteration, raw inputs and the `resnet`, with the defaults that follow them.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY, number};

#[test]
fn a_policy_masters_a_bar_or_a_relative_from_its_cells() {
    let chomp = Sandbox::new();
    chomp.write("kite.txt", "a b\na c\nb d\nc d\ne");
    for board in ["6x7", "3x3x3", "nim␣3,5,7", "poset␣kite.txt"] {
        let run = chomp.json(&format!("train {board} --set method=policy_iteration"));
        assert_eq!([&run["perfect"], &run["self_checked"]], [true, true], "{board}");
        assert_eq!([&run["method"], &run["body"]], ["policy_iteration", "mlp"]);
        let config = chomp.read(&format!("{}/config.toml", run["run"].as_str().unwrap()));
        assert!(config.contains("inputs = \"cells\""), "{config}");
    }
    // Three blocks of 64 units, between 42 cells and 43 outputs.
    assert_eq!(chomp.json("eval runs/6x7")["weights"], 43 * 64 + 6 * 65 * 64 + 65 * 43);

    let log = chomp.read("runs/6x7/metrics.jsonl");
    let first: Value = log.lines().next().unwrap().parse().unwrap();
    for key in ["policy_loss", "value_loss", "policy_entropy", "searched"] {
        assert!(number(&first[key]) > 0.0, "{key}");
    }

    // The last two are read as their transposes.
    for position in ["5,2,1", "3,2,1,1", "2,2,2"] {
        let winning = chomp.json(&format!("solve {position}"))["winning_bites"].clone();
        let choice = chomp.json(&format!("move runs/6x7 {position}"));
        let rows: Vec<Vec<f64>> = serde_json::from_value(choice["policy"].clone()).unwrap();
        assert_eq!(json!(Vec::from_iter(rows.iter().map(Vec::len))), choice["position"]);
        assert!(rows[0][0] == 0.0 && (rows.concat().iter().sum::<f64>() - 1.0).abs() < 1e-4);
        let [row_taken, col_taken] = [0, 1].map(|at| number(&choice["bite"][at]) as usize);
        assert!(rows.concat().iter().all(|&chance| chance <= rows[row_taken - 1][col_taken - 1]));
        assert!(
            winning.as_array().unwrap().contains(&choice["bite"]) && number(&choice["value"]) > 0.5
        );
    }
    assert!(number(&chomp.json("move runs/6x7 3,2")["value"]) < 0.5);
    let heaps = chomp.json("move runs/nim-3-5-7 1,2");
    assert_eq!(heaps["policy"].as_array().unwrap().len(), 3);
}

#[test]
fn a_resnet_masters_its_board_and_plays_any_other_by_its_policy() {
    let chomp = Sandbox::new();
    let run = chomp.json("train 4x5 --set network.body=resnet");
    assert_eq!([&run["method"], &run["body"]], ["policy_iteration", "resnet"]);
    assert_eq!([&run["perfect"], &run["self_checked"]], [true, true]);
    assert!(number(&chomp.json("eval runs/4x5 --board 5x6")["accuracy"]) > 0.25);
    for (bar, rows) in [("40x3", 40), ("3x900", 3)] {
        let choice = chomp.json(&format!("move runs/4x5 {bar}"));
        assert_eq!(choice["policy"].as_array().unwrap().len(), rows);
    }
    chomp.refuses("move runs/4x5 300x300", "65536 cells");
    chomp.refuses("train 2x2x2 --set network.body=resnet", "for bars of Chomp");

    let grown = "train runs/4x5/config.toml --set board=5x6 --set start_from=runs/4x5";
    let grown = format!("{grown} --set iterations=1 --set training.muon_rate=1e-9 --out grown");
    chomp.text(&format!("{grown} --set training.adam_rate=1e-9"));
    assert_eq!(chomp.json("eval grown --board 4x5")["accuracy"], 1.0);
}

#[test]
fn every_method_takes_raw_cells_and_a_resnet() {
    let chomp = Sandbox::new();
    for method in ["afterstate", "alphazero", "azal", "td", "policy_iteration"] {
        for (setting, body) in [("inputs=cells", "mlp"), ("body=resnet", "resnet")] {
            let settings = format!("--set method={method} --set network.{setting}");
            let run = chomp.json(&format!("train quick {TINY} --set board=3x4 {settings}"));
            assert_eq!([&run["method"], &run["body"]], [method, body]);
        }
    }
}

#[test]
fn defaults_follow_the_method_and_the_body_and_a_run_keeps_them() {
    let chomp = Sandbox::new();
    let config = |line: &str, run: &str| {
        chomp.text(&format!("train {line} --set iterations=1 --out {run}"));
        let config = chomp.read(&format!("{run}/config.toml"));
        chomp.text(&format!("train {run}/config.toml --out {run}-again"));
        assert_eq!(chomp.read(&format!("{run}-again/config.toml")), config);
        config
    };
    let conv = config("4x5 --set network.body=conv", "conv");
    assert!(conv.contains("method = \"td\"") && conv.contains("width = 32"), "{conv}");
    assert!(config("3x3 --set method=alphazero", "zero").contains("body = \"mlp\""));

    chomp.write("bare.toml", "board = '4x5'\nmethod = 'policy_iteration'");
    let bare = config("bare.toml", "bare");
    assert!(bare.contains("until = \"perfect\"") && !bare.contains("cells"), "{bare}");
    let usual = "--set policy_iteration.games=256 --set policy_iteration.reviews=4000 \
                 --set policy_iteration.buffer=8000 --set until=budget";
    assert!(config(&format!("bare.toml {usual}"), "usual").contains("until = \"budget\""));

    let sweep = chomp.json("sweep 3x4 --set method=[td,policy_iteration]");
    assert_eq!([0, 1].map(|run| &sweep["runs"][run]["score"]["body"]), ["windows", "mlp"]);
}

#[test]
fn a_budget_of_time_cuts_a_long_iteration_short() {
    let chomp = Sandbox::new();
    for (budget, spent) in [("max_seconds", "seconds"), ("max_cpu_seconds", "cpu_seconds")] {
        let line = format!("train 4x5 --set method=policy_iteration --set {budget}=0.5");
        let run = chomp.json(&format!("{line} --set training.steps=1000000"));
        assert!(run["iterations"] == 1 && (0.5..10.0).contains(&number(&run[spent])), "{run}");
    }
    chomp.refuses("train quick --set max_cpu_seconds=0", "above 0");
}

#[test]
fn a_stored_policy_run_scores_the_same_and_goes_on_to_its_end() {
    let chomp = Sandbox::new();
    let stored: Value = chomp.read("policy-v1/score.json").parse().unwrap();
    assert_eq!(chomp.json("eval policy-v1")["wrong_positions"], stored["wrong_positions"]);
    let run = chomp.json("train --resume policy-v1 --set iterations=999");
    assert_eq!([&run["resumed_from"], &run["perfect"]], [&json!(6), &json!(true)]);

    assert_eq!(fs::read(chomp.path("resnet-v4.ckpt")).unwrap()[8], 4);
    assert_eq!(chomp.json("eval resnet-v4.ckpt")["accuracy"], 1.0);
}
