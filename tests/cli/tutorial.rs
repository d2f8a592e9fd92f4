//! Runs the tutorial, and holds each command to the output that it shows.
#![cfg(unix)]

use std::{fs, path::Path, process::Command};

use crate::harness::{Sandbox, in_project};

/// Above a block whose numbers depend on the machine.
const VARIES: &str = "<!-- numbers vary -->";

/// The main job's result, which must not vary.
const HEADLINE: &str = "79 of 79";

/// A line's words or, if its numbers vary, those words with each number as a 0.
fn words(line: &str, varies: bool) -> String {
    let mut letters: Vec<_> =
        line.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    if varies && !line.ends_with(HEADLINE) {
        letters.iter_mut().filter(|letter| letter.is_ascii_digit()).for_each(|digit| *digit = '0');
        letters.dedup_by(|a, b| [*a, *b] == ['0'; 2]);
    }
    letters.into_iter().collect()
}

/// A line of `...` stands for any lines.
fn matches(shown: &[String], printed: &[String]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((first, rest)) if first == "..." => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((first, rest)) => printed.first() == Some(first) && matches(rest, &printed[1..]),
    }
}

#[test]
#[ignore = "needs Python"]
fn the_tutorial_shows_what_its_commands_print() {
    let (chomp, page) =
        (Sandbox::new(), fs::read_to_string(in_project("docs/tutorial.md")).unwrap());
    let binaries = Path::new(env!("CARGO_BIN_EXE_chomp")).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
    let (parts, mut checked): (Vec<_>, _) = (page.split("```").collect(), 0);
    for [prose, block] in parts.as_chunks().0 {
        if let Some(program) = block.strip_prefix("python\n") {
            chomp.write("agent.py", program);
        }
        let varies = prose.trim_end().ends_with(VARIES);
        let lines = |text: &str| {
            Vec::from_iter(
                text.lines().map(|line| words(line, varies)).filter(|line| !line.is_empty()),
            )
        };
        for example in block.strip_prefix("console").unwrap_or_default().split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap();
            let mut shell = Command::new("sh");
            let output = shell
                .args(["-c", command])
                .env("PATH", &path)
                .current_dir(chomp.path(""))
                .output()
                .unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(
                output.status.success(),
                "{command}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            assert!(matches(&lines(shown), &lines(&printed)), "{command} prints:\n{printed}");
            checked += 1;
        }
    }
    assert_eq!(checked, page.matches("\n$ ").count());
    assert!(page.contains(&format!("certified rectangles   {HEADLINE}")));
}

#[test]
fn numbers_may_vary_but_the_headline_may_not() {
    let agree = |shown, printed| matches(&[words(shown, true)], &[words(printed, true)]);
    assert!(agree("Trained for 6.2 s.", "Trained for 15.0 s."));
    assert!(!agree("certified rectangles   79 of 79", "certified rectangles   3 of 79"));
}
