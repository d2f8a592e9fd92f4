#![cfg(unix)]

use std::{
    env, fs,
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::Value;

use crate::harness::{Sandbox, TINY, number, reseal, signal, wait_until};

/// What a run has learned and logged, without the times.
fn outcome(chomp: &Sandbox, run: &str) -> (Vec<(String, Vec<u8>)>, Vec<Value>) {
    let checkpoint = |name: String| {
        let bytes = fs::read(chomp.path(&format!("{run}/checkpoints/{name}"))).unwrap();
        (name, bytes)
    };
    let untimed = |line| {
        let mut metrics: Value = serde_json::from_str(line).unwrap();
        metrics
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !key.contains("seconds") && key != "unix_time");
        metrics
    };
    (
        chomp.list(&format!("{run}/checkpoints")).into_iter().map(checkpoint).collect(),
        chomp.read(&format!("{run}/metrics.jsonl")).lines().map(untimed).collect(),
    )
}

fn train(method: &str, iterations: u32, run: &str) -> String {
    let has_steps = !method.starts_with("td") && method != "memory_only";
    let steps = if has_steps { "--set training.steps=20" } else { "" };
    format!(
        "train quick.toml {TINY} --set board=6x7 {steps} --set save_seconds=0 \
         --set checkpoint_every=10 --set method={method} --set iterations={iterations} --out {run}"
    )
}

fn start(chomp: &Sandbox, line: &str) -> Child {
    chomp.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// `CHOMP_KILLS=50` makes it the long version.
#[test]
fn a_run_that_is_killed_again_and_again_ends_like_one_left_alone() {
    let kills: u32 = env::var("CHOMP_KILLS").map_or(6, |kills| kills.parse().unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for method in
        ["afterstate", "memory_only", "alphazero", "azal", "td", "td --set network.body=windows"]
    {
        let (chomp, iterations) = (Sandbox::new(), 20 * kills);
        chomp.text(&train(method, iterations, "alone"));
        let is_saving = || chomp.list("killed/states").iter().any(|name| name.ends_with("partial"));
        let (mut line, mut killed, mut while_saving) = (train(method, iterations, "killed"), 0, 0);
        for kill in 0..kills {
            let mut child = start(&chomp, &line);
            let goal = 10 * kill as usize + rng.random_range(1..10);
            let mut has_ended = || child.try_wait().unwrap().is_some();
            wait_until(|| chomp.iterations_logged("killed") >= goal || has_ended());
            match kill % 2 {
                0 => thread::sleep(Duration::from_micros(rng.random_range(0..5_000))),
                _ => while !is_saving() && !has_ended() {},
            }
            child.kill().unwrap();
            killed += u32::from(child.wait().unwrap().code().is_none());
            while_saving += u32::from(is_saving());
            line = "train --resume killed".to_owned();
        }
        println!("{method}: {killed} kills, {while_saving} of them with a state half written");
        assert!(killed > 0);
        fs::rename(chomp.path("killed"), chomp.path("moved")).unwrap();
        assert!(number(&chomp.json("train --resume moved --threads 1")["resumed_from"]) > 0.0);
        assert!(outcome(&chomp, "moved") == outcome(&chomp, "alone"), "{method}");
        assert_eq!(chomp.list("moved/states").len(), 2);
    }
}

#[test]
fn signals_save_the_run_and_a_second_trainer_is_kept_out() {
    let chomp = Sandbox::new();
    let mut line =
        train("afterstate", 1_000_000, "run").replace("save_seconds=0", "save_seconds=9999");
    for signals in [&["INT"][..], &["TERM"], &["INT", "INT", "TERM"]] {
        let (before, mut child) = (chomp.iterations_logged("run"), start(&chomp, &line));
        wait_until(|| chomp.iterations_logged("run") > before);
        chomp.refuses("train --resume run", "another process");
        signals.iter().for_each(|name| signal(&child, name));
        assert_eq!(crate::harness::shell_status(child.wait().unwrap()), Some(130));
        let done = chomp.iterations_logged("run");
        assert_eq!(chomp.list("run/states").last(), Some(&format!("{done:06}.state")));
        assert_eq!(chomp.list("run/checkpoints").last(), Some(&format!("{done:06}.ckpt")));
        line = "train --resume run".to_owned();
    }
}

#[test]
fn a_damaged_state_falls_back_to_the_one_before_and_says_so() {
    let chomp = Sandbox::new();
    chomp.text(&train("afterstate", 10, "run"));
    let whole = outcome(&chomp, "run");
    let state = fs::read(chomp.path("run/states/000010.state")).unwrap();
    let mut altered = state.clone();
    altered[state.len() / 2] ^= 1;
    for damaged in [&state[..state.len() / 2], &altered, &[]] {
        chomp.write("run/states/000010.state", damaged);
        chomp.write("run/checkpoints/000010.ckpt", damaged);
        let (status, messages) = chomp.status("train --resume run");
        assert!(status == 0 && messages.contains("000010.state\" is damaged"), "{messages}");
        assert!(messages.contains("after iteration 9") && outcome(&chomp, "run") == whole);
    }
    let metrics = chomp.read("run/metrics.jsonl");
    chomp.write("run/metrics.jsonl", format!("{{cut\n{metrics}"));
    chomp.text("train --resume run");
    assert_eq!(chomp.iterations_logged("run"), 10);

    fs::remove_file(chomp.path("run/score.json")).unwrap();
    fs::remove_dir_all(chomp.path("run/states")).unwrap();
    chomp.refuses("train --resume run", "no sound state");
    assert!(outcome(&chomp, "run") == whole);
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_stops_the_run_and_spoils_nothing() {
    let chomp = Sandbox::new();
    chomp.text(&train("alphazero", 12, "alone"));
    // AlphaZero's state grows with its first games, so one of the early saves passes this limit.
    let last = fs::metadata(chomp.path("alone/states/000012.state")).unwrap().len();
    let limit = format!("trap '' XFSZ; ulimit -f {}", (last - 2_000) / 512);
    let output = chomp.after(&limit, &train("alphazero", 12, "full"));
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && messages.contains("cannot write"), "{messages}");
    assert!(chomp.list("full/states").iter().all(|name| name.ends_with(".state")));
    assert!(number(&chomp.json("train --resume full")["resumed_from"]) > 0.0);
    assert!(outcome(&chomp, "full") == outcome(&chomp, "alone"));
}

#[test]
fn a_finished_run_is_extended_and_an_impossible_change_is_refused_by_name() {
    let chomp = Sandbox::new();
    // With no cooldown, the rates do not depend on the length of the run.
    let steady =
        |iterations, run| train("afterstate", iterations, run) + " --set training.cooldown_share=0";
    chomp.text(&steady(20, "long"));
    chomp.text(&steady(10, "short"));
    for (change, key) in [
        ("network.width=9", "`network.width` from 8 to 9"),
        ("board=7x7", "`board`"),
        ("method=alphazero", "`method`"),
        ("seed=2", "`seed`"),
        ("training.batch=9", "no iterations are left"),
        ("start_from=long", "`start_from`"),
        ("network.slots=9", "`network.slots`"),
        ("train_within=3x3", "`train_within`"),
        ("iterations=9", "`iterations` is 9, but 10 are done"),
    ] {
        chomp.refuses(&format!("train --resume short --set {change}"), key);
    }
    let extended = chomp.json("train --resume short --set iterations=20");
    assert_eq!([&extended["resumed_from"], &extended["iterations"]], [10, 20]);
    assert!(outcome(&chomp, "short") == outcome(&chomp, "long"));
    assert!(chomp.read("short/config-until-000010.toml").contains("iterations = 10"));

    let config = chomp.read("short/config.toml");
    chomp.write("short/config.toml", config.replace("blocks = 4", "blocks = 5"));
    chomp.refuses("train --resume short", "`network.blocks` from 4 to 5");
    chomp.write("short/config.toml", config.replace("iterations = 20", "iterations = 21"));
    assert!(chomp.status("train --resume short").1.contains("changing `iterations` from 20 to 21"));
    assert_eq!(chomp.iterations_logged("short"), 21);
}

#[test]
fn a_loss_that_turns_nan_stops_the_run_and_the_last_good_checkpoint_stays() {
    let chomp = Sandbox::new();
    chomp.text(&train("afterstate", 3, "run"));
    let good = outcome(&chomp, "run");
    // No config that is allowed is known to diverge, so some saved weights are made enormous.
    let mut state = fs::read(chomp.path("run/states/000003.state")).unwrap();
    let weights = 20 + chomp.read("run/config.toml").len() + 16;
    state[weights..weights + 4_000].fill(0x7e);
    reseal(&mut state);
    chomp.write("run/states/000003.state", state);

    let (status, messages) = chomp.status("train --resume run --set iterations=9");
    assert!(status == 1 && messages.contains("NaN or infinite in iteration 4"), "{messages}");
    assert!(outcome(&chomp, "run") == good);
}

#[test]
fn a_run_that_was_killed_as_it_was_made_is_completed_only_by_its_trainer() {
    let chomp = Sandbox::new();
    fs::create_dir(chomp.path("run")).unwrap();
    chomp.write("run/lock", "");
    chomp.write("run/config.toml", "board = '2x3'\nmethod = 'memory_only'");
    chomp.refuses("eval run", "no checkpoint yet");
    assert_eq!(chomp.list("run"), ["config.toml", "lock"]);
    chomp.text("train --resume run");
    assert_eq!(chomp.json("eval run")["accuracy"], 1.0);
}

#[test]
fn stored_runs_of_format_1_can_be_extended() {
    let chomp = Sandbox::new();
    for run in ["run-v1", "sweep-v1/azal,seed=1", "sweep-v1/memory,seed=1", "td-v1"] {
        assert_eq!(
            chomp.json(&format!("train --resume {run} --set iterations=21"))["resumed_from"],
            20
        );
        assert_eq!(chomp.iterations_logged(run), 21);
    }
}
