use std::{collections::HashMap, fs, process::Stdio};

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY, in_project, signal, wait_until};

fn column<'a>(sweep: &'a Value, key: &str) -> Vec<&'a str> {
    sweep["runs"].as_array().unwrap().iter().map(|run| run[key].as_str().unwrap()).collect()
}

#[test]
fn a_sweep_gives_the_runs_that_train_gives_and_their_means() {
    let chomp = Sandbox::new();
    chomp.write("grid.toml", "seed = [1, 2, 3]\nboard = ['3x4', '4x4']\nscore_checkpoints = true");
    let sweep = chomp.json(&format!("sweep grid.toml {TINY}"));
    assert_eq!(column(&sweep, "status"), ["finished"; 6]);
    assert_eq!(column(&sweep, "run")[4], "runs/grid-sweep/board=4x4,seed=2");

    let accuracy = |seed| {
        let line = format!("train quick.toml {TINY} --set board=4x4 --set seed={seed}");
        chomp.json(&line)["accuracy"].as_f64().unwrap()
    };
    let [a, b, c] = [1, 2, 3].map(accuracy);
    let spread = (((a - b).powi(2) + (b - c).powi(2) + (c - a).powi(2)) / 6.0).sqrt();
    let table = chomp.read("runs/grid-sweep/summary.csv");
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0][..5], ["group", "supervised", "runs", "accuracy_mean", "accuracy_sd"]);
    assert_eq!(rows[2][..3], ["board=4x4", "false", "3"]);
    for (cell, expected) in rows[2][3..].iter().zip([(a + b + c) / 3.0, spread]) {
        assert!(expected > 0.0 && (cell.parse::<f64>().unwrap() - expected).abs() < 1e-6);
    }
    for (file, lines) in [("runs.csv", 7), ("curves.csv", 13)] {
        assert_eq!(chomp.read(&format!("runs/grid-sweep/{file}")).lines().count(), lines);
    }

    assert_eq!(chomp.text(&format!("sweep grid.toml {TINY} --dry-run")), "");
    let more = format!("sweep grid.toml {TINY} --set seed=[1,2,3,4]");
    assert_eq!(chomp.text(&format!("{more} --dry-run")), "board=3x4,seed=4\nboard=4x4,seed=4\n");
    assert_eq!(chomp.json(&more)["runs"][0], sweep["runs"][0]);
    let longer = chomp.json(&format!("{more} --set iterations=3"));
    assert_eq!(
        json!([longer["runs"][0]["score"]["resumed_from"], longer["runs"][0]["was_changed"]]),
        json!([2, true])
    );
    chomp.refuses(&more, "`iterations` from 3 to 2");
    let more = format!("{more} --set iterations=3");
    chomp.refuses(&format!("{more} --set training.batch=7"), "`training.batch` from 32 to 7");
}

#[test]
fn one_failure_does_not_stop_the_rest_and_names_stay_text() {
    let chomp = Sandbox::new();
    chomp.write("mixed.toml", "board = '3x3'\n[variants.'../=1+1']\n[variants.'=1+1']\nmethod = 'azal'\n[variants.0vast]\nboard = '40x40'");
    let output =
        chomp.command(&format!("sweep mixed.toml {TINY} --out out --json")).output().unwrap();
    let sweep: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(column(&sweep, "status"), ["finished", "unfinished", "finished"]);
    assert_eq!(column(&sweep, "run")[0], "out/%2E.%2F=1+1,seed=1");
    assert!(sweep["runs"][1]["error"].as_str().unwrap().contains("too large"));
    assert!(chomp.read("out/summary.csv").contains("\n'=1+1,true,1,"));
}

#[test]
fn a_sweep_recovers_from_a_wrong_config_a_lost_score_and_a_damaged_run() {
    let chomp = Sandbox::new();
    let sweep = |flags| chomp.status(&format!("sweep quick.toml {TINY} --out out {flags}")).0;
    assert_eq!(sweep("--set board=40x40 --set seed=[1,2]"), 1);
    assert_eq!(sweep("--set board=3x3 --set seed=[1,2]"), 0);
    chomp.write("out/seed=1/score.json", "");
    assert_eq!(sweep("--set board=3x3 --set seed=[1,2]"), 0);
    chomp.write("out/seed=1/run.json", "");
    assert_eq!(sweep("--set board=3x3 --set seed=[1,2,3]"), 1);
    assert!(chomp.read("out/summary.csv").contains("all,false,2,"));
}

#[cfg(unix)]
#[test]
fn a_stopped_sweep_saves_its_runs_and_goes_on() {
    let chomp = Sandbox::new();
    let sweep =
        format!("sweep quick.toml {TINY} --set seed=[1,2,3] --set board=4x4 --jobs 2 --out out");
    let mut endless = chomp.command(&format!("{sweep} --set iterations=9999999"));
    let mut child = endless.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| ["out/seed=1", "out/seed=2"].iter().all(|run| chomp.iterations_logged(run) > 0));
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));

    let done = [1, 2, 3].map(|seed| chomp.iterations_logged(&format!("out/seed={seed}")));
    let ended = chomp.json(&format!("{sweep} --set iterations={}", done[0].max(done[1]) + 1));
    let resumed = [0, 1, 2].map(|run| &ended["runs"][run]["score"]["resumed_from"]);
    assert_eq!(json!(resumed), json!([done[0], done[1], 0]));
}

#[test]
fn a_sweep_of_format_1_is_still_summed_up() {
    let chomp = Sandbox::new();
    let sweep = chomp.json("sweep sweep-v1.toml --out sweep-v1");
    assert_eq!(column(&sweep, "status"), ["finished"; 2]);
    assert_eq!(sweep["runs"][0]["score"]["resumed_from"], 0);
}

#[test]
fn every_experiment_expands_to_runs() {
    let (chomp, mut found) = (Sandbox::new(), 0);
    for folder in fs::read_dir(in_project("experiments")).unwrap() {
        if fs::copy(folder.unwrap().path().join("sweep.toml"), chomp.path("sweep.toml")).is_ok() {
            found += 1;
            assert!(chomp.text("sweep sweep.toml --dry-run").contains("seed="));
        }
    }
    assert!(found >= 5);
}

#[test]
fn bad_sweeps_before_any_work() {
    let chomp = Sandbox::new();
    let hundred = format!("{:?}", (1..=100).collect::<Vec<_>>());
    for (text, cause) in [
        ("seed = []", "empty"),
        ("seed = [1, 1]", "twice"),
        ("[network]\nwidth = [8, 0]", "network.width"),
        ("[variants.a]\nspeed = 3", "speed"),
        ("variants = 3", "variants"),
        ("[variants.a.slurm]\ngpus = 1", "variants.a.slurm"),
        ("[slurm]\npartition = \"a\\nrm x\"", "slurm.partition"),
        ("[slurm]\nnodes = 2", "slurm.nodes"),
        (
            &format!("seed = {hundred}\niterations = {hundred}\nboard = ['2x2', '3x3']"),
            "limit of 10000",
        ),
    ] {
        chomp.write("bad.toml", text);
        chomp.refuses("sweep bad.toml", cause);
    }
    chomp.refuses("train quick.toml --set seed=[1,2]", "chomp sweep");
    chomp.refuses("sweep quick.toml --out run-v1", "already exists");
    assert!(!chomp.path("runs").exists());
}

#[test]
fn each_swept_key_has_a_column_and_a_run_that_ignores_it_is_trained_once() {
    let chomp = Sandbox::new();
    let variants = "[variants.deep]\n[variants.fixed]\nnetwork.width = 6\n[variants.flat]\nnetwork.body = 'table'";
    chomp.write("grid.toml", format!("board = ['2x3']\n{variants}"));
    let sweep = chomp.json(&format!("sweep grid.toml {TINY} --set network.width=[4,8] --out out"));
    let mut table = csv::Reader::from_path(chomp.path("out/runs.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    let cells = |name: &str| Vec::from_iter(rows.iter().map(|row| row[name].as_str()));
    assert_eq!(cells("network.width"), ["4", "8", "6", ""]);
    assert_eq!([cells("board"), cells("trained_board")], [["2x3"; 4]; 2]);
    assert_eq!(cells("group")[3], "flat,board=2x3");
    assert_eq!(cells("weights")[1], sweep["runs"][1]["score"]["weights"].to_string());
}

#[test]
fn seeds_that_were_scored_on_different_boards_have_no_mean() {
    let chomp = Sandbox::new();
    let line = format!(
        "sweep td-10x11 {TINY} --set board=20x20 --set td.buffer=999 --set score_checkpoints=true --jobs 1 --out out"
    );
    chomp.json(&format!("{line} --set seed=[1] --memory 6MB"));
    let sweep = chomp.json(&format!("{line} --set seed=[1,2] --memory 12MB"));
    let boards = [0, 1].map(|run| &sweep["runs"][run]["score"]["board"]);
    assert_ne!(boards[0], boards[1]);
    for run in sweep["runs"].as_array().unwrap().iter().map(|run| &run["score"]) {
        let mut groups = sweep["summary"].as_array().unwrap().iter();
        let group = groups.find(|group| group["board"] == run["board"]).unwrap();
        assert_eq!(
            json!([group["finished"], group["measures"][0]["mean"]]),
            json!([1, run["accuracy"]])
        );
        let board = run["board"].as_str().unwrap();
        assert!(chomp.read("out/summary.md").contains(&format!("| {board} |")));
        assert!(chomp.read("out/summary.csv").contains(&format!(",{board}\n")));
        let log = chomp.read(&format!("out/seed={}/train.log", run["seed"]));
        assert!(log.contains(&format!("won positions of {board}.")), "{log}");
    }
    // A run that goes on with more memory has its whole curve scored on the larger box.
    let longer = chomp.json("train --resume out/seed=1 --set iterations=3 --memory 12MB");
    let curve = chomp.read("out/seed=1/curve.jsonl");
    let boards = curve.lines().map(|line| line.parse::<Value>().unwrap()["board"].clone());
    assert_eq!(Vec::from_iter(boards), vec![longer["board"].clone(); 3]);
}
