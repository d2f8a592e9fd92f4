use std::fs::{self, File};

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY};

#[test]
fn boxes_divisors_and_posets_are_solved() {
    let chomp = Sandbox::new();
    let answer =
        |moves, grundy| json!({"outcome": "win", "winning_moves": moves, "grundy": grundy});
    assert_eq!(chomp.json("box 2 x 2 x 2"), answer(json!([[2, 2, 2]]), 3));
    assert_eq!(chomp.json("divisor 30"), answer(json!([30]), 3));
    assert_eq!(
        chomp.json("box 1x99x99"),
        json!({"outcome": "win", "winning_moves": [[1, 2, 2]], "grundy": null})
    );
    chomp.write("p", "a < b < c\nA\n");
    assert_eq!(chomp.json("poset p --match-case"), answer(json!(["b"]), 2));
    assert!(chomp.text("poset p --match-case").contains("There is no poison"));
    assert!(chomp.text("box 2x2x2").contains("  1 X #    1 # #\n  2 # #    2 # *\n"));

    chomp.write("primes", "a < a' < c");
    chomp.write("list", "a' # of two\n");
    assert_eq!(
        chomp.json("move exact --board poset:primes --batch list")["position"],
        json!(["a'"])
    );

    chomp.write("many", (0..100_000).map(|name| format!("{name}\n")).collect::<String>());
    chomp.write("cycle", "a < b < a");
    for (line, cause) in [
        ("poset p", "line 2"),
        ("poset cycle", "a < b < a"),
        ("poset many --memory 10MB", "of memory"),
        ("poset missing", "missing"),
        ("box 9x9x9x9", "of memory"),
        ("box 4x4x4 --memory 100kB", "of memory"),
        ("box 3x0x3", "\"0\" is not"),
        ("divisor 0", "from 1"),
        ("divisor 18446744073709551616", "to 18446744073709551615"),
    ] {
        chomp.refuses(line, cause);
    }
}

#[test]
fn every_relative_is_trained_scored_compared_and_reported_by_every_method() {
    let chomp = Sandbox::new();
    chomp.write("Zigzag.txt", "A < B > c < d\ne");
    let boards = ["2x2x3", "divisor:60", "nim:1,2,4", "poset:Zigzag.txt", "1x1x1"];
    for (run, board) in boards.into_iter().enumerate() {
        for method in ["afterstate", "memory_only", "alphazero", "azal"] {
            let run = format!("{method}{run}");
            let trained = chomp.json(&format!(
                "train quick.toml {TINY} --set board={board} --set method={method} --out {run}"
            ));
            let compared = chomp.json(&format!("compare {run} exact random"));
            assert_eq!(compared["players"][0]["accuracy"], trained["accuracy"]);
            assert_eq!(compared["players"][1]["certified_positions"], 1.0);
            chomp.text(&format!("eval {run} --simulations 4"));
        }
    }
    assert!(chomp.json("eval random --board nim:1,2,4")["accuracy"].as_f64().unwrap() < 0.9);

    // A run keeps its poset.
    fs::remove_file(chomp.path("Zigzag.txt")).unwrap();
    chomp.json("train --resume afterstate3 --set iterations=3");
    assert_eq!(chomp.json("move afterstate3 A")["bite"], "A");
    chomp.text("report afterstate0 afterstate3 run-v1 --out page.html");
    chomp.text("export afterstate2");
}

#[test]
fn a_network_learns_nim_and_plays_what_fits_it() {
    let chomp = Sandbox::new();
    let small = "--set iterations=8 --set network.width=48 --set self_play.games=128 --set training.batch=128 --set self_play.reviews=500";
    let trained =
        chomp.json(&format!("train quick.toml {small} --set board=nim:1,3,5,7 --out nim"));
    assert_eq!([&trained["board"], &trained["accuracy"]], [&json!("nim 1,3,5,7"), &json!(1.0)]);
    assert_eq!(chomp.json("eval nim --board nim:1,2,5")["accuracy"], 1.0);

    chomp.write("heaps", "heaps\n1,3,5\n0;0;0;0\n");
    let lines = chomp.json_lines("move nim --batch heaps");
    let moves = Vec::from_iter(lines.iter().map(|line| [&line["position"], &line["bite"]]));
    assert_eq!(json!(moves), json!([[[1, 3, 5, 0], [3, 3]], [[0, 0, 0, 0], null]]));
    for (line, cause) in [
        ("move exact --board 2x2 7,7,3", "does not fit"),
        ("eval exact --board nim:2000", "limit of 1000 elements"),
        ("move nim 2,3", "heap 1 holds at most 1"),
        ("eval nim --board nim:2,3", "cannot play nim 2,3"),
        ("eval nim --board 2x2", "cannot play"),
        ("eval run-v1 --board 2x2x2", "cannot play 2x2x2"),
        ("eval nim --outside 2x2", "for bars of Chomp"),
        ("eval nim --coords puzzle", "for bars of Chomp"),
        ("solve 3x3x3", "three sides"),
        ("discover nim", "for bars of Chomp"),
        ("explore nim --board 3x3", "a bar of Chomp"),
        ("train quick.toml --set board=9x9x9", "of memory"),
        ("train quick.toml --set board=poset:missing", "missing"),
    ] {
        chomp.refuses(line, cause);
    }
}

#[test]
fn stored_networks_still_see_their_games_as_they_did() {
    for sample in ["box-v1.ckpt", "poset-v1.ckpt"] {
        assert_eq!(Sandbox::new().json(&format!("eval {sample}"))["accuracy"], 1.0, "{sample}");
    }
}

#[test]
fn a_relative_is_played_from_a_pipe() {
    let chomp = Sandbox::new();
    chomp.write("typed", "hint\n1\n5\n4\nundo\n12\n6\n3\n");
    let mut command = chomp.command("play exact --board divisor:12 --json");
    let output = command.stdin(File::open(chomp.path("typed")).unwrap()).output().unwrap();
    let screen = String::from_utf8(output.stderr).unwrap();
    for words in ["12 wins.", "1 is the poison", "no element 5", "exact bites 6", "You win!"] {
        assert!(screen.contains(words), "{words}: {screen}");
    }
    let game: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(game["moves"][0], json!({"bite": 12, "verdict": "winning"}));
    assert_eq!(game["loser"], "second");
}
