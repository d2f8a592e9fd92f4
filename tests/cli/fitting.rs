//! `train BOARD`: a fitted config, which runs until it is perfect, and every run's verdict.

use serde_json::json;

use crate::harness::{Sandbox, TINY};

/// The command that a verdict ends with.
fn next_command(text: &str) -> &str {
    text.lines().last().unwrap().trim().strip_prefix("chomp ").expect(text)
}

#[test]
fn a_board_of_any_kind_is_learned_until_it_is_perfect() {
    let chomp = Sandbox::new();
    chomp.write("kite.txt", "a b\na c\nb d\nc d\ne");
    for board in
        ["1x1", "9x12", "4x40", "40x2", "3x3x4", "nim␣3,5,7", "divisor␣720", "poset␣kite.txt"]
    {
        let run = chomp.json(&format!("train {board}"));
        assert_eq!([&run["perfect"], &run["self_checked"]], [true, true], "{board}");
        assert_eq!(run["wrong_positions"], 0);
    }
    assert!(chomp.list("runs").contains(&"nim-3-5-7".to_owned()));
    assert!(chomp.read("runs/4x40/config.toml").contains("until = \"perfect\""));
    assert_eq!(chomp.json("eval runs/4x40 --board 40x4")["accuracy"], 1.0);

    let logged = chomp.iterations_logged("runs/9x12");
    let again = chomp.text("train --resume runs/9x12");
    assert!(
        again.ends_with("Perfect: it keeps the win in every won position of 9x12.\n"),
        "{again}"
    );
    assert_eq!(chomp.iterations_logged("runs/9x12"), logged);
}

#[test]
fn a_file_or_a_starter_wins_over_a_board_of_its_name() {
    let chomp = Sandbox::new();
    chomp.text("init 10x11");
    chomp.text("init --board 10x11 --out fitted.toml");
    assert!(
        !chomp.read("10x11.toml").contains("until") && chomp.read("fitted.toml").contains("until")
    );
    chomp.write("4x5", "board = '2x3'\nmethod = 'memory_only'");
    assert_eq!(chomp.json("train 4x5")["board"], "2x3");
    assert_eq!(chomp.json("train --board 4x5")["board"], "4x5");

    chomp.text("init 5X6");
    chomp.text("train 5x6.toml --out written");
    chomp.text("train 5x6 --out direct");
    assert_eq!(chomp.read("written/config.toml"), chomp.read("direct/config.toml"));
    assert_eq!(chomp.json("sweep 3x4 --set seed=[1,2]")["runs"][1]["score"]["perfect"], true);
}

#[test]
fn what_is_no_board_or_too_large_a_one_is_refused_with_the_cause() {
    let chomp = Sandbox::new();
    for (line, cause) in [
        ("train quik", "no board such as 9x12, and none of the starters"),
        ("init quik", "no board such as 9x12, and none of the starters"),
        ("train 0x5", "0x5"),
        ("train 40x40", "too large"),
        ("train 10000000x10000000", "too large"),
        ("train 14x15 --memory 50MB", "training on 14x15"),
        ("train alphazero --set until=perfect", "no check of its own"),
        ("train 3x3 --set until=ever", "until"),
        ("train 3x3 --set board=7,6,5", "7,6,5 is a position, and not a board"),
        ("train 3x3 --set board=3x3,4x4", "as [3x3,4x4]"),
        ("train nim --set train_within=nim␣1,2", "only for Chomp"),
        ("train nim --set train_within=2x2", "only for Chomp"),
    ] {
        chomp.refuses(line, cause);
    }
    assert!(chomp.list("runs").is_empty());
}

#[test]
fn the_command_of_each_verdict_leads_to_perfection() {
    let chomp = Sandbox::new();
    for (line, cause) in [
        ("train 7x8 --set iterations=20", "--set iterations=40"),
        ("train td-10x11 --set board=7x8 --set iterations=10", "--set until=perfect"),
        ("train 7x8 --set iterations=60 --set td.buffer=100", "The buffer is too small"),
        ("train 7x8 --set iterations=200 --set network.slots=8", "The network seems too small"),
        (
            "train 5x6 --set iterations=120 --set network={body='mlp',width=4,blocks=0}",
            "--set network.blocks=1",
        ),
    ] {
        let mut text = chomp.text(line);
        assert!(text.contains("Not perfect: it is wrong in") && text.contains(cause), "{text}");
        for _ in 0..6 {
            if text.contains("Not perfect") {
                text = chomp.text(next_command(&text));
            }
        }
        assert!(text.contains("Perfect: "), "{line}: {text}");
    }
    let text = chomp.text(&format!("train quick {TINY} --out it's␣$here"));
    assert!(text.ends_with("chomp train --resume \"it's \"'$here' --set iterations=4\n"), "{text}");
}

#[test]
fn a_network_that_only_needs_more_time_is_not_called_too_small() {
    let chomp = Sandbox::new();
    let line = "train 8x9 --set network.slots=300";
    for iterations in [30, 38, 44] {
        let stopped = chomp.text(&format!("{line} --set iterations={iterations}"));
        assert!(next_command(&stopped).starts_with("train --resume"), "{stopped}");
    }
    let (status, said) = chomp.status(line);
    assert!(status == 0 && said.contains("Scoring") && !said.contains("too small"), "{said}");
    assert!(chomp.read("runs/8x9-4/score.json").contains("\"perfect\":true"));
}

#[test]
fn a_run_that_has_mastered_its_box_says_why_it_is_not_perfect() {
    let chomp = Sandbox::new();
    for config in ["6x7", "quick --set method=memory_only --set board=6x7"] {
        let text = chomp.text(&format!("train {config} --set train_within=3x3"));
        let reason = "It has mastered 3x3, and `train_within` kept it from the rest.\n";
        assert!(text.contains("Not perfect") && text.ends_with(reason), "{text}");
    }
}

#[test]
fn a_board_that_is_not_scored_in_full_is_not_called_perfect_by_the_solver() {
    let chomp = Sandbox::new();
    let sizes = "--set td.buffer=12000 --set td.games=2000 --set network.slots=9000";
    let run = chomp.json(&format!("train 24x24 --set train_within=5x5 {sizes} --memory 40MB"));
    assert_eq!([&run["perfect"], &run["self_checked"]], [&json!(null), &json!(true)]);
    assert!(run.get("perfect").is_some() && run["trained_board"] == "24x24");
}

#[cfg(target_os = "linux")]
#[test]
fn td_keeps_within_the_memory_that_it_was_accepted_under() {
    use std::{fs, process::Stdio, thread, time::Duration};

    let chomp = Sandbox::new();
    let wide = "train td-10x11 --set board=32x32 --set td.games=300000 --set td.buffer=1000 \
                --set td.curriculum=0";
    chomp.refuses(&format!("{wide} --threads 2 --memory 95MB"), "training on 32x32");
    // On a small board, what the games and the reviews find is mostly found again and again.
    let repetitive = "train 6x7 --set until=budget --set td.games=1000000 --set td.curriculum=0";
    for (run, line, limit) in [("wide", wide, 105), ("repetitive", repetitive, 60)] {
        let flags = format!("--set iterations=3 --threads 2 --memory {limit}MB --out {run}");
        let mut job = chomp.command(&format!("{line} {flags}"));
        let mut job = job.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let (status, mut peak_kb) = (format!("/proc/{}/status", job.id()), 0_u64);
        while job.try_wait().unwrap().is_none() && chomp.iterations_logged(run) < 3 {
            let text = fs::read_to_string(&status).unwrap_or_default();
            let peak = text
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
            peak_kb = peak.map_or(peak_kb, |peak| peak.parse().unwrap());
            thread::sleep(Duration::from_millis(5));
        }
        assert!(job.wait().unwrap().success());
        assert!((1_000..limit * 1_000_000 / 1024).contains(&peak_kb), "{run}: {peak_kb} kB");
    }
}

#[test]
fn a_stored_run_until_perfect_goes_on_to_its_end() {
    let chomp = Sandbox::new();
    let before = chomp.json("eval fitted-v1");
    assert_eq!(
        before["wrong_positions"],
        chomp.read("fitted-v1/score.json").parse::<serde_json::Value>().unwrap()["wrong_positions"]
    );
    let run = chomp.json("train --resume fitted-v1 --set iterations=999");
    assert_eq!([&run["resumed_from"], &run["perfect"]], [&json!(12), &json!(true)]);
    assert_eq!(chomp.json("eval box-v3.ckpt")["accuracy"], 1.0);
}

#[test]
fn a_released_td_run_keeps_what_it_had_found() {
    let chomp = Sandbox::new();
    let run = chomp.json("train --resume td-v1 --set iterations=21");
    let found = |line: &str| line.parse::<serde_json::Value>().unwrap()["believed_lost"].clone();
    let found: Vec<_> = chomp.read("td-v1/metrics.jsonl").lines().map(found).collect();
    assert_eq!((&run["perfect"], &found[20]), (&json!(true), &found[19]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_address_space_refuses_a_run_or_holds_it() {
    let chomp = Sandbox::new();
    let line =
        "train td-10x11 --threads 2 --set board=32x32 --set td.buffer=1000 --set iterations=1";
    for (games, status) in [(3_000_000, 2), (300_000, 0)] {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &format!(r#"ulimit -v 800000; exec "$0" {line} --set td.games={games}"#),
            env!("CARGO_BIN_EXE_chomp"),
        ]);
        assert_eq!(shell.current_dir(chomp.path("")).output().unwrap().status.code(), Some(status));
    }
}
