//! Long jobs say that they are alive, and leave what they have when they are stopped.
#![cfg(unix)]

use std::io::BufRead;

use serde_json::Value;

use crate::{
    harness::{Sandbox, shell_status},
    held::Held,
};

/// What a command prints, if it is interrupted once it has said something.
fn interrupted(chomp: &Sandbox, line: &str, words: &str) -> Vec<Value> {
    let output = Held::start(chomp, line).until_it_says(words).interrupt();
    assert_eq!(shell_status(output.status), Some(130));
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

#[test]
fn no_long_job_is_silent() {
    let chomp = Sandbox::new();
    let rungs = (0..4_999).map(|n| format!("a{n} < a{0}\nb{n} < b{0}\na{n} < b{n}\n", n + 1));
    chomp.write("ladder", rungs.collect::<String>());
    for (line, words) in [
        ("solve 10000000,3,1 --grundy", "left: solving 10000000,3,1"),
        ("poset ladder", "numbering its positions"),
        ("eval exec:sleep␣60 --board 3x3", "Still working"),
    ] {
        interrupted(&chomp, line, words);
    }
}

#[test]
fn an_interrupted_job_prints_the_answers_that_it_has() {
    let chomp = Sandbox::new();
    chomp.write("list", "4x7\n19x20\n2x5\n6,6,5,5,2\n");
    let answers = interrupted(&chomp, "solve --batch list --json --threads 1", "left: solving");
    assert_eq!(
        answers,
        ["4x7", "2x5", "6,6,5,5,2"].map(|position| chomp.json(&format!("solve {position}")))
    );

    let line = "solve --batch list --explain --json --threads 1";
    let answers = interrupted(&chomp, line, "left: solving");
    assert_eq!((answers.len(), &answers[0]), (3, &chomp.json("solve 4x7 --explain")));

    chomp.write("list", "3x4\n10000000,3,1\n");
    let answers = interrupted(&chomp, "solve --batch list --grundy --json", "left: solving");
    assert_eq!(answers, [chomp.json("solve 3x4 --grundy")]);

    let line = "prove 30000k+4,30000k+2,30000k+2 --seconds 999 --json --threads 1";
    let ruling = interrupted(&chomp, line, "left: solving").remove(0);
    let reason = ruling["reason"].as_str().unwrap();
    assert!(
        reason.ends_with("smallest member is lost. Then the search was interrupted"),
        "{reason}"
    );

    for (board, part) in [("19x20", "10x11"), ("3x30000", "3x100")] {
        let line = format!("openings {board} --json --threads 1");
        let given = interrupted(&chomp, &line, "left: solving").remove(0);
        let wanted = chomp.json(&format!("openings {part}"));
        let given = given["boards"].as_array().unwrap();
        assert!(wanted["boards"].as_array().unwrap().iter().all(|opening| given.contains(opening)));
        // Every bar but 1x1 has a winning bite.
        assert!(given[1..].iter().all(|opening| opening["winning_bites"].get(0).is_some()));
    }
}

#[test]
fn the_next_save_removes_what_a_killed_one_left() {
    let chomp = Sandbox::new();
    let before = chomp.list("");

    let has_bytes =
        |name: &String| name.ends_with("partial") && chomp.path(name).metadata().unwrap().len() > 0;
    let job = Held::start(&chomp, "census 19x19 --save table --threads 1")
        .until(|_| chomp.list("").iter().any(has_bytes));
    chomp.refuses("census 3x3 --save table", "another process is saving");
    drop(job);
    chomp.text("census 3x3 --save table");
    assert_eq!(
        Vec::from_iter(chomp.list("").into_iter().filter(|name| !before.contains(name))),
        ["table"]
    );
}
