//! `start_from`, `max_seconds`, and scores during a run.

use std::{fs, process::Stdio};

use serde_json::Value;

use crate::harness::{Sandbox, TINY, number, wait_until};

#[test]
fn a_run_begins_with_the_weights_of_a_smaller_board() {
    let chomp = Sandbox::new();
    // The weights stay as they began.
    for (start, frozen) in [
        ("run-v1", "--set training.muon_rate=1e-9 --set training.adam_rate=1e-9"),
        ("td-v1", "--set td.passes=0"),
    ] {
        let line = format!(
            "train {start}/config.toml --set iterations=1 --set board=5x6 {frozen} --set start_from={start}"
        );
        chomp.text(&format!("{line} --out From-{start}"));
        assert_eq!(
            chomp.json(&format!("eval From-{start} --board 3x4"))["accuracy"],
            1.0,
            "{start}"
        );
        chomp.text(&format!("{line} --set start_from=From-{start}"));

        // Once it has a state of its own, the run no longer needs the other.
        fs::remove_dir_all(chomp.path(start)).unwrap();
        chomp.text(&format!("train --resume From-{start} --set iterations=2"));
    }
}

#[test]
fn weights_that_do_not_suit_are_refused_before_a_folder_is_made() {
    let chomp = Sandbox::new();
    for (settings, cause) in [
        ("start_from=nowhere", "no player"),
        ("start_from=td-v1", "cannot start from"),
        ("start_from=run-v1 --set network.width=9", "cannot start from"),
        ("start_from=run-v1 --set board=2x2", "cannot start from"),
        ("start_from=box-v1.ckpt", "and not for 3x4"),
        ("start_from=sweep-v1/azal,seed=1", "solver's labels"),
        ("start_from=sweep-v1/memory,seed=1", "no network"),
        ("max_seconds=0", "above 0"),
        ("max_seconds=nan", "above 0"),
    ] {
        chomp.refuses(&format!("train run-v1/config.toml --set {settings}"), cause);
    }
    assert!(chomp.list("runs").is_empty());
}

#[test]
fn a_budget_of_time_ends_a_run_scored_and_finished() {
    let chomp = Sandbox::new();
    let settings = format!("{TINY} --set board=4x5 --set iterations=9000000 --set max_seconds=0.2");
    let trained = chomp.json(&format!("train td-10x11 {settings} --out run"));
    let done = chomp.iterations_logged("run");
    assert_eq!([&trained["iterations"], &trained["planned_iterations"]], [done, 9_000_000]);
    assert!(number(&trained["seconds"]) >= 0.2);
    assert_eq!(chomp.json("train --resume run")["iterations"], done);
    assert!(number(&chomp.json("train --resume run --set max_seconds=2")["seconds"]) >= 2.0);

    let sweep = format!("sweep quick {settings} --out sweep");
    assert_eq!(chomp.json(&sweep)["runs"][0]["status"], "finished");
    assert_eq!(chomp.text(&format!("{sweep} --dry-run")), "");
}

#[test]
fn checkpoints_are_scored_while_the_run_goes_on_and_the_learner_is_none_the_wiser() {
    let chomp = Sandbox::new();
    let line = format!("train td-10x11 {TINY} --set board=5x6 --set checkpoint_every=2");
    let scored = format!("{line} --set score_checkpoints=true");
    let endless = format!("{scored} --set iterations=9000000 --out endless");
    let mut child = chomp.command(&endless).stderr(Stdio::null()).spawn().unwrap();
    let has = |name: &str, word: &str| {
        String::from_utf8_lossy(&fs::read(chomp.path(name)).unwrap_or_default()).contains(word)
    };
    let is_scored = || {
        let has_scores = |name: &String| has(&format!("endless/{name}"), "certified_rectangles");
        has("endless/curve.jsonl", "accuracy")
            && chomp
                .list("endless")
                .iter()
                .filter(|name| name.starts_with("events"))
                .any(has_scores)
    };
    wait_until(|| is_scored() || child.try_wait().unwrap().is_some());
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success() && is_scored());

    chomp.text(&format!("{line} --set iterations=6 --out plain"));
    let (_, progress) = chomp.status(&format!("{scored} --set iterations=6 --out scored"));
    assert!(progress.contains("accuracy 0.") && progress.contains(" at iteration 4"), "{progress}");
    let weights = |run: &str| fs::read(chomp.path(run).join("checkpoints/000006.ckpt")).unwrap();
    assert!(weights("plain") == weights("scored"));

    let last = chomp.json("train --resume scored --set iterations=8");
    let curve: Vec<Value> = chomp
        .read("scored/curve.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        Vec::from_iter(curve.iter().map(|point| number(&point["iteration"]))),
        [2.0, 4.0, 6.0, 8.0]
    );
    assert_eq!(number(&curve[3]["accuracy"]), number(&last["accuracy"]));
}
