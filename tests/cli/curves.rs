//! The checkpoints that a run keeps, and the learning curve that comes of them.

use std::{fs, process::Stdio};

use chomp_context::Context;
use chomp_learner::Device;
use chomp_runs::Lab;
use chomp_solver::Solver;
use serde_json::Value;

use crate::harness::{Sandbox, TINY, number, signal, wait_until};

fn checkpoints(chomp: &Sandbox, run: &str) -> Vec<u32> {
    let names = chomp.list(&format!("{run}/checkpoints"));
    names.iter().filter_map(|name| name.strip_suffix(".ckpt")?.parse().ok()).collect()
}

/// A run that is training may be in the middle of a line.
fn curve(chomp: &Sandbox, run: &str) -> Vec<Value> {
    let text = fs::read_to_string(chomp.path(run).join("curve.jsonl")).unwrap_or_default();
    text.lines().filter_map(|line| line.parse().ok()).collect()
}

/// The logs for TensorBoard, in which a tag is plain text.
fn tensorboard(chomp: &Sandbox, run: &str) -> String {
    let paths = fs::read_dir(chomp.path(run)).into_iter().flatten().flatten().map(|it| it.path());
    let logs = paths.filter(|path| path.to_string_lossy().contains("tfevents"));
    String::from_utf8_lossy(&Vec::from_iter(logs.flat_map(fs::read).flatten())).into_owned()
}

#[test]
fn a_run_of_any_length_keeps_a_few_checkpoints_and_learns_the_same() {
    let chomp = Sandbox::new();
    let tiny = |iterations| format!("quick {TINY} --set board=4x5 --set iterations={iterations}");
    for (run, config) in [("short", tiny(5)), ("long", tiny(600)), ("fitted", "7x8".to_owned())] {
        let trained = chomp.json(&format!("train {config} --out {run}"));
        let (last, kept) = (number(&trained["iterations"]) as u32, checkpoints(&chomp, run));
        assert!((4..=9).contains(&kept.len()) && kept.last() == Some(&last), "{run}: {kept:?}");
        assert!(2 * kept[0] < last && 2 * kept[kept.len() - 2] >= last, "{run}: {kept:?}");
        assert_eq!(curve(&chomp, run).last().unwrap()["accuracy"], trained["accuracy"]);

        chomp.text(&format!("train {config} --set checkpoint_every=9999 --out bare-{run}"));
        let weights = |run: &str| {
            fs::read(chomp.path(run).join(format!("checkpoints/{last:06}.ckpt"))).unwrap()
        };
        assert_eq!(checkpoints(&chomp, &format!("bare-{run}")), [last]);
        assert!(weights(run) == weights(&format!("bare-{run}")), "{run}");
    }
}

#[test]
fn a_checkpoint_that_was_asked_for_or_was_a_result_is_never_thinned_out() {
    let chomp = Sandbox::new();
    let line = format!("train quick {TINY} --set board=3x4 --set iterations=12");
    chomp.text(&format!("{line} --set checkpoint_every=1 --out asked"));
    chomp.text(&format!("{line} --set iterations=13 --out result"));
    for run in ["asked", "result"] {
        chomp.text(&format!("train --resume {run} --set checkpoint_every=0 --set iterations=600"));
    }
    assert_eq!(checkpoints(&chomp, "asked")[..12], Vec::from_iter(1..=12));
    assert!(checkpoints(&chomp, "result").contains(&13));
}

#[test]
fn resuming_keeps_every_checkpoint_that_was_there() {
    let chomp = Sandbox::new();
    let line = format!("train quick {TINY} --set board=3x4 --set iterations=9000000 --out run");
    let stop_after = |line: &str, last: u32| {
        let mut child = chomp.command(line).stderr(Stdio::null()).spawn().unwrap();
        let kept = || chomp.path("run/checkpoints").exists().then(|| checkpoints(&chomp, "run"));
        wait_until(|| kept().is_some_and(|kept| kept.last() >= Some(&last)));
        signal(&child, "TERM");
        child.wait().unwrap();
        checkpoints(&chomp, "run")
    };
    let before = stop_after(&line, 8);
    let after = stop_after("train --resume run", 8 * before.last().unwrap());
    assert!(after.starts_with(&before), "{before:?} became {after:?}");
}

#[test]
fn a_run_is_scored_as_it_trains_and_a_large_board_on_a_sample() {
    for (board, samples) in [("5x6", ""), ("7x9", "4000")] {
        let chomp = Sandbox::new();
        let endless = "--set iterations=9000000 --set until=budget --set checkpoint_every=10";
        let line = format!("train policy-8x10 {TINY} {endless} --set board={board} --out run");
        let mut child = chomp.command(&line).stderr(Stdio::null()).spawn().unwrap();
        let is_scored = || tensorboard(&chomp, "run").contains("accuracy");
        wait_until(|| is_scored() || child.try_wait().unwrap().is_some());
        child.kill().unwrap();
        child.wait().unwrap();

        let point = curve(&chomp, "run").remove(0);
        let checkpoint = format!("run/checkpoints/{:06}.ckpt", number(&point["iteration"]));
        let flag = if samples.is_empty() { "" } else { "--samples" };
        let scored = chomp.json(&format!("eval {checkpoint} {flag} {samples}"));
        assert_eq!(number(&point["accuracy"]), number(&scored["accuracy"]));
        assert_eq!(point["samples"].as_u64(), samples.parse().ok());
        assert_eq!(point["certified_rectangles"].is_null(), !samples.is_empty());
        assert!(point["visited_share"].is_null());
        assert_eq!(tensorboard(&chomp, "run").contains("sampled_accuracy"), !samples.is_empty());
    }
}

#[test]
fn the_whole_curve_has_exact_scores_unless_the_board_is_slow_to_score() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train td-10x11 {TINY} --set board=9x12 --set iterations=4 --out run"));
    // With so little memory, 9x12 counts as slow.
    for (memory, samples) in [(1_000_000_000, None), (11_000_000, Some(4000))] {
        let solver = Solver::new(Context::default().with_memory(memory));
        let curve = Lab::new(solver, Device::Cpu).unwrap().learning_curve(&chomp.path("run"));
        let curve = curve.unwrap();
        let iterations = Vec::from_iter(curve.iter().map(|point| point.iteration));
        assert_eq!(iterations, checkpoints(&chomp, "run"));
        assert_eq!([curve[0].samples, curve.last().unwrap().samples], [samples, None]);
        let flag = samples.map(|count| format!("--samples {count}")).unwrap_or_default();
        let scored = chomp.json(&format!("eval run/checkpoints/000001.ckpt {flag}"));
        assert!((curve[0].accuracy - number(&scored["accuracy"])).abs() < 1e-12);
    }
}
