//! `positions`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::Sandbox;

fn labels(lines: Vec<Value>) -> Vec<Value> {
    let without_ground = |mut line: Value| {
        line.as_object_mut().unwrap().remove("ground").unwrap();
        line
    };
    lines.into_iter().map(without_ground).collect()
}

#[test]
fn every_form_is_read_back_and_labelled_as_solve_labels_it() {
    let chomp = Sandbox::new();
    for (chosen, count) in [
        ("4x5", 125),
        ("5x3", 55),
        ("14x1", 14),
        ("1x1", 1),
        ("8x10 --lost", 1000),
        ("7x6 --sample 40", 40),
        ("7x6 --lost --sample 9", 9),
        ("2x2 --sample 99", 5),
    ] {
        for flags in ["--grundy", "--coords puzzle"] {
            let listed = labels(chomp.json_lines(&format!("positions {chosen} {flags}")));
            let distinct: BTreeSet<_> = listed.iter().map(ToString::to_string).collect();
            assert_eq!([listed.len(), distinct.len()], [count; 2], "{chosen}");
            assert!(
                !chosen.contains("lost") || listed.iter().all(|entry| entry["outcome"] == "loss")
            );
            for form in ["", "--csv"] {
                chomp.write("list", chomp.text(&format!("positions {chosen} {flags} {form}")));
                let solved = chomp.json_lines(&format!("solve --batch list {flags}"));
                assert_eq!(labels(solved), listed, "{chosen} {flags} {form}");
            }
        }
    }
}

#[test]
fn the_table_is_read_back_however_it_was_saved() {
    let chomp = Sandbox::new();
    let saved = "\u{feff}My positions\r\n\r\n;Outcome;POSITION;grundy\r\n0;win;[2,2];2\r\n;;;\r\n1;loss;\"[2,1]\";0\r\n";
    chomp.write("saved.csv", saved);
    let read = chomp.json_lines("solve --batch saved.csv");
    assert_eq!(read, [chomp.json("solve 2,2"), chomp.json("solve 2,1")]);
    chomp.write("short.csv", "outcome,position\nwin\n");
    chomp.refuses("solve --batch short.csv", "line 2");
    chomp.write("unquoted.csv", "position,outcome\n7,7,3,3,loss\n");
    chomp.refuses("solve --batch unquoted.csv", "line 2");
}

#[test]
fn a_sample_follows_its_seed_and_is_even() {
    let chomp = Sandbox::new();
    for flags in ["--sample 30", "--sample 30 --lost"] {
        let sample = |more| chomp.text(&format!("positions 8x10 {flags} {more}"));
        assert_eq!(sample("--seed 1 --threads 1"), sample("--seed 1 --threads 2"));
        assert_ne!(sample("--seed 1"), sample("--seed 2"));
    }
    // 1,000 of the 43,757 are lost, so about 457 of these, with a deviation of 16.
    let lost = chomp.text("positions 8x10 --sample 20000").matches("loss").count();
    assert!((400..515).contains(&lost), "{lost}");
}

#[test]
fn what_cannot_be_listed_is_refused_and_a_tablebase_is_not_taken_for_text() {
    let chomp = Sandbox::new();
    chomp.refuses("positions 30x30 --csv", "30x30");
    chomp.refuses("positions 16x16 --grundy --memory 500MB", "limit");
    chomp.refuses("positions 3x3 --csv --json", "one of");
    chomp.refuses("census 3x3 --save p.CSV", "chomp positions 3x3 --lost --csv");
    assert!(!chomp.path("p.CSV").exists());
    assert_eq!(chomp.status("census 3x3 --save p.table"), (0, String::new()));
}
