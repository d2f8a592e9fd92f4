use std::fs;

use chomp_runs::RunConfig;
use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY, in_project, number};

#[test]
fn a_run_learns_and_leaves_a_folder_that_eval_agrees_with() {
    let chomp = Sandbox::new();
    let trained = chomp.json("train quick.toml --out mine --set board=6x7 --set iterations=20");
    assert_eq!(
        json!([trained["run"], trained["supervised"], trained["resumed_from"]]),
        json!(["mine", false, null])
    );
    assert!(trained["accuracy"].as_f64().unwrap() >= 0.995, "{trained}");
    assert!(trained["rectangles"]["certified"].as_u64().unwrap() >= 39, "{trained}");
    for (key, value) in chomp.json("eval mine").as_object().unwrap() {
        assert_eq!(&trained[key], value, "{key}");
    }
    assert_eq!(serde_json::from_str::<Value>(&chomp.read("mine/score.json")).unwrap(), trained);
    assert_eq!(chomp.iterations_logged("mine"), 20);
}

#[test]
fn a_network_that_has_mastered_a_small_board_stays_perfect() {
    let chomp = Sandbox::new();
    let scored = "--set checkpoint_every=1 --set score_checkpoints=true";
    chomp.text(&format!("train quick --out run --set board=6x7 --set iterations=14 {scored}"));
    let late = |file: &str, key: &str| {
        let value = |line| number(&serde_json::from_str::<Value>(line).unwrap()[key]);
        Vec::from_iter(chomp.read(file).lines().skip(4).map(value))
    };
    assert_eq!(late("run/curve.jsonl", "accuracy"), [1.0; 10]);
    assert!(late("run/metrics.jsonl", "loss").iter().all(|&loss| loss < 0.01));
}

#[test]
fn every_config_runs_when_shrunk_even_on_the_thinnest_boards() {
    let chomp = Sandbox::new();
    for config in fs::read_dir(in_project("configs")).unwrap() {
        fs::copy(config.unwrap().path(), chomp.path("config.toml")).unwrap();
        let has_slots = chomp.read("config.toml").contains("\nslots");
        let slots = if has_slots { "--set network.slots=99" } else { "" };
        for (board, rectangles) in [("3x2", 5), ("1x1", 0), ("1x5", 4), ("5x1", 4)] {
            let trained =
                chomp.json(&format!("train config.toml {TINY} --set board={board} {slots}"));
            assert_eq!(trained["rectangles"]["total"], rectangles);
        }
    }
}

#[test]
fn a_runs_own_config_repeats_it_and_nothing_is_overwritten() {
    let chomp = Sandbox::new();
    let train = format!("train quick.toml {TINY} --set board=3x3");
    let weights = |run: &str| fs::read(chomp.path(run).join("checkpoints/000002.ckpt")).unwrap();
    assert_eq!(chomp.json(&train)["run"], "runs/quick");
    let first = weights("runs/quick");
    assert_eq!(chomp.json(&format!("{train} --set seed=2"))["run"], "runs/quick-2");
    chomp.refuses(&format!("{train} --set seed=3 --out runs/quick"), "already exists");
    chomp.refuses(&format!("{train} --out quick.toml"), "already exists");
    assert_eq!(weights("runs/quick"), first);

    fs::create_dir(chomp.path("exact")).unwrap();
    assert!(
        number(&chomp.json("train runs/quick/config.toml --out exact --threads 1")["accuracy"])
            < 1.0
    );
    assert_eq!(weights("exact"), first);
}

#[test]
fn a_run_reports_how_it_does_where_it_has_not_been() {
    let chomp = Sandbox::new();
    let line = "train quick.toml --set method=memory_only --set board=4x5 --set train_within=2x5";
    let trained = chomp.json(line);
    // 2x5 has 20 positions, and 4x2 adds the 9 of three or four rows. The memory knows them all.
    assert_eq!(trained["visited_share"], 29.0 / 125.0);
    assert_eq!(number(&trained["unvisited_accuracy"]), number(&trained["outside_accuracy"]));
    assert!(number(&trained["outside_accuracy"]) < number(&trained["accuracy"]));
    let [right, outside] =
        ["2x5", "4x2"].map(|board| chomp.json(&format!("eval runs/quick --board {board}")));
    assert_eq!([&right["accuracy"], &outside["accuracy"]], [1.0, 1.0]);
    chomp.refuses(&format!("{line} --set train_within=5x2"), "train_within");
}

#[test]
fn the_quick_config_states_the_defaults() {
    let quick = RunConfig::read(&include_str!("../../configs/quick.toml").into(), &[]).unwrap();
    assert_eq!(quick, RunConfig::default());
}

#[test]
fn the_manual_gives_every_key_with_its_default() {
    let rows = include_str!("../../docs/config.md").split_once("## Keys").unwrap().1.lines();
    let rows = rows.filter(|row| row.starts_with("| `"));
    let cells =
        rows.map(|row| Vec::from_iter(row.split('|').map(|cell| cell.trim_matches([' ', '`']))));
    let rows = cells.filter(|cells| cells[2] != "None");
    let settings: Vec<_> = rows.map(|cells| format!("{}={}", cells[1], cells[2])).collect();
    assert_eq!(
        RunConfig::read(&settings.join("\n").as_str().into(), &[]).unwrap(),
        RunConfig::default()
    );

    // Some keys are written only where they are set.
    let unusual = [
        "td.games=1",
        "policy_iteration.games=1",
        "network.inputs=cells",
        "until=perfect",
        "training.averaged=true",
        "network.window=3",
        "network.slots=1",
        "training.adagrad_rate=1",
        "network.sheets.count=1",
    ];
    let config = RunConfig::read(&unusual.join("\n").as_str().into(), &[]).unwrap();
    let defaults = serde_json::to_value(config).unwrap();
    fn keys(value: &serde_json::Value) -> usize {
        value
            .as_object()
            .map_or(usize::from(!value.is_null()), |section| section.values().map(keys).sum())
    }
    assert_eq!(settings.len(), keys(&defaults));
}
