use std::fs;

use crate::harness::Sandbox;

#[test]
fn bad_positions_bites_and_flags() {
    let chomp = Sandbox::new();
    chomp.write("list", "2,1\n2,3\n");
    chomp.refuses("solve 3,4", "never grow longer");
    chomp.refuses("solve -3", "not a whole number");
    chomp.refuses("solve 1^999999999999", "limit");
    chomp.refuses("solve --batch list", "line 2");
    chomp.refuses("solve --batch absent", "absent");
    chomp.refuses("census 7,7", "not a board");
    chomp.refuses("replay 3x3 4,1", "off the board");
    chomp.refuses("replay 3x3 2,2 3,3", "move 2 is illegal");
    chomp.refuses("replay 3x3 1,1 1,1", "move 2 is illegal");
    chomp.refuses("solve 3 --nope", "--nope");
    chomp.refuses("solve 3 --coords polar", "puzzle");
    chomp.refuses("compare exact", "PLAYER");
    chomp.refuses("angel --turns 10001 --svg a.svg", "limit of 10000 turns");
    chomp.refuses("angel --svg list", "already exists");
    chomp.refuses("puzzle --max 0", "--max");
    chomp.refuses("census 3x3 --threads 0", "--threads");
    chomp.refuses("census 3x3 --memory lots", "--memory");
}

#[test]
fn jobs_too_large_for_the_memory() {
    let chomp = Sandbox::new();
    for job in [
        "census 60x60",
        "census 30x30",
        "openings 1999x9999999",
        "census 17x17 --memory 10MB",
        "solve 60^30,31^20",
        "solve 30x31 --grundy",
    ] {
        chomp.refuses(job, "of memory");
    }
    chomp.refuses("census 2001x2001", "2000 cells on");
    chomp.write("long", "2,1\n".repeat(100_000));
    chomp.refuses("solve --batch long --memory 10MB", "of memory");
    chomp.refuses("solve 5000000,5000000,30^6 --memory 10MB", "of memory");
    chomp.refuses("compare exact random --board 16x16 --memory 10MB", "of memory");
    chomp.refuses("eval exact --board 17x17 --memory 20MB", "of memory");
    chomp.refuses("eval random --board 40x40", "too many");
    chomp.refuses("compare exact random --board 40x40", "too large");
    chomp.refuses("train quick.toml --set board=15x15 --memory 1GB", "of memory");
    assert!(!chomp.path("runs").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn vast_input_is_refused_in_a_small_address_space() {
    let chomp = Sandbox::new();
    chomp.write("deep.toml", format!("seed = {}", "[".repeat(100_000)));
    let (side, nested) = ("9".repeat(30), "(".repeat(100_000));
    for line in [
        "census 60x60",
        "census 20x20",
        "box 9x9x9x9",
        "box 5x5x5",
        &format!("solve 3x{side}"),
        &format!("box 3x3x{side}"),
        "solve 1^999999999999",
        &format!("ordinal 2x{nested}"),
        "train deep.toml",
        "train quick --set board=15x15",
        "solve --batch /dev/zero",
        "poset /dev/zero",
    ] {
        let output = chomp.after("ulimit -v 600000", line);
        assert_eq!(output.status.code(), Some(2), "{line:.40}: {output:?}");
    }
    for (board, status) in [("19x19", 2), ("10x11", 0)] {
        let output = chomp.after("ulimit -d 300000", &format!("census {board}"));
        assert_eq!(output.status.code(), Some(status), "{board}: {output:?}");
    }
    for (limit, threads, status) in [(30_000, 2, 2), (120_000, 2, 0), (120_000, 16, 2)] {
        let line = format!("eval pretrained --board 6x7 --threads {threads}");
        let output = chomp.after(&format!("ulimit -d {limit}"), &line);
        assert_eq!(output.status.code(), Some(status), "{limit}: {output:?}");
        assert!(status == 0 || String::from_utf8(output.stderr).unwrap().contains("`ulimit`"));
    }
    // The allocator's own reserve must leave most of a limit to the job.
    let refusal = chomp.after("ulimit -v 1500000", "census 25x25 --threads 2").stderr;
    let refusal = String::from_utf8(refusal).unwrap();
    let megabytes = refusal.split("the limit is ").nth(1).unwrap().trim_end_matches(" MB\n");
    assert!(megabytes.parse::<f64>().unwrap() > 600.0, "{refusal}");
}

#[test]
fn bad_configs_before_any_work() {
    let chomp = Sandbox::new();
    chomp.refuses("train absent.toml", "absent.toml");
    chomp.refuses("train quick.toml --set speed=11", "speed");
    chomp.refuses("train quick.toml --set training.steps=0", "training.steps");
    assert!(!chomp.path("runs").exists());
}

#[test]
fn things_that_are_no_players() {
    let chomp = Sandbox::new();
    chomp.refuses("eval nobody", "no player");
    chomp.refuses("eval quick.toml", "not a checkpoint");
    chomp.refuses("eval sweep-v1", "it is a sweep");
    chomp.refuses("eval run-v1/checkpoints", "run.json");
    chomp.refuses("move exact 3x3 --simulations 5", "for networks");
    chomp.refuses("move run-v1 3x3 --simulations 999999", "simulations");
    chomp.refuses("move run-v1 4x4", "do not fit");
    chomp.refuses("eval run-v1 --board 3x5", "do not fit");
    chomp.write("cut", &fs::read(chomp.path("run-v1/checkpoints/000020.ckpt")).unwrap()[..500]);
    chomp.refuses("move cut 2x2", "cut short");
    chomp.write("run-v1/run.json", r#"{"format": 99, "version": "9.0.0"}"#);
    chomp.refuses("eval run-v1", "format 99");
}
