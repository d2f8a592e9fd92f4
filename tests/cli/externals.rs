//! Engines and files of answers.
#![cfg(unix)]

use std::{
    fs,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::harness::{Sandbox, number, signal, wait_until};

pub const ENGINE: &str = "exec:sh␣engine.sh";
/// Takes the last cell of the last row.
pub const NIBBLE: &str = r#"rows=${line#*[}; rows=${rows%]*}; IFS=,; set -- $rows
    echo "{\"bite\":[$#,${rows##*,}]}""#;
/// Looks its answer up among those of `answers.jsonl`.
pub const LOOK_UP: &str = r#"grep -F "${line%?}," answers.jsonl"#;

/// An engine that logs each question, and then does this with its `$line`.
pub fn with_engine(answer: &str) -> Sandbox {
    let chomp = Sandbox::new();
    let script = format!("while read -r line; do echo \"$line\" >>asked\n{answer}\ndone\n");
    chomp.write("engine.sh", script);
    chomp
}

pub fn write_answers(chomp: &Sandbox, player: &str, board: &str) {
    chomp.write("all.txt", chomp.text(&format!("positions {board}")));
    chomp.write("answers.jsonl", chomp.text(&format!("move {player} --batch all.txt --json")));
}

fn scores(mut json: Value) -> Value {
    json.as_object_mut().unwrap().retain(|key, _| key != "player" && key != "p_positions");
    json
}

#[test]
fn an_engine_or_a_file_is_judged_like_the_player_whose_bites_it_has() {
    let chomp = with_engine(LOOK_UP);
    write_answers(&chomp, "classic", "4x5");
    for command in [
        "eval X --board 4x5",
        "eval X --board 4x5 --samples 30",
        "move X 4x5",
        "discover X --board 4x5",
    ] {
        let of = |player| scores(chomp.json(&command.replace('X', player)));
        assert_eq!(of(ENGINE), of("classic"), "{command}");
        assert_eq!(of("file:answers.jsonl"), of("classic"), "{command}");
    }
    let compared = chomp.json(&format!("compare {ENGINE} file:answers.jsonl --board 4x5"));
    assert_eq!(
        number(&compared["matches"][0]["wins"][0]),
        number(&compared["matches"][0]["wins"][1])
    );
    assert_eq!(
        chomp.json(&format!("play {ENGINE} --board 1x4 --second"))["moves"][0]["bite"],
        json!([1, 2])
    );
    assert!(chomp.read("asked").starts_with("{\"position\":[1,1]}\n"));
}

#[test]
fn an_engine_plays_the_relatives() {
    let plain = r#"s/.*://; s/[]["}]//g"#;
    let boxes = r#"s/.*://; s/\],\[/ /g; s/,/x/g; s/[][}]//g"#;
    for (board, to_text) in
        [("nim 1,2,3", plain), ("divisor 12", plain), ("poset p.txt", plain), ("2x2x2", boxes)]
    {
        let chomp = with_engine(&format!(
            "'{}' move exact --board '{board}' --json \"$(echo \"$line\" | sed '{to_text}')\"",
            env!("CARGO_BIN_EXE_chomp")
        ));
        chomp.write("p.txt", "a < b\na < c\nd\n");
        let board = board.replace(' ', "␣");
        let exact = scores(chomp.json(&format!("eval exact --board {board}")));
        for player in [&format!("{ENGINE} --answers saved"), "file:saved"] {
            assert_eq!(scores(chomp.json(&format!("eval {player} --board {board}"))), exact);
        }
    }
}

#[test]
fn questions_do_not_wait_for_answers() {
    let chomp = Sandbox::new();
    let script =
        r#"read -r a; read -r b; read -r c; for _ in a b c; do echo '{"bite":[1,2]}'; done"#;
    chomp.write("engine.sh", script);
    chomp.write("three.txt", "2\n3\n1\n4\n");
    assert_eq!(chomp.json_lines(&format!("move {ENGINE} --batch three.txt")).len(), 4);

    // More than both pipes hold.
    let chomp = with_engine(NIBBLE);
    assert_eq!(chomp.json(&format!("eval {ENGINE} --board 7x8"))["board"], "7x8");
}

#[test]
fn each_fault_of_an_engine_is_named_with_its_position() {
    let at_2_2 = |deed: &str| format!("case $line in *'[2,2]'*) {deed}; continue;; esac\n{NIBBLE}");
    for (deed, cause) in [
        (r#"echo '{"bite":[3,1]}'"#, "answered [3,1], which is illegal"),
        (r#"echo '{"bite":[0,1]}'"#, "answered [0,1], which is illegal"),
        (r#"echo '{"bite":null}'"#, "answered null"),
        (r#"echo '{"bite":[1,1]}'"#, "ate the poison"),
        (r#"echo '{"move":[2,2]}'"#, "which is not a line like"),
        ("echo '[[2,2],null,null,null]'", "which is not a line like"),
        ("echo thinking", "wrote \"thinking\""),
        ("head -c 3000000 /dev/zero", "past the limit of 1 MB"),
        (r#"echo '{"position":[3,3],"bite":[2,2]}'"#, "answered about [3,3]"),
        ("exit 3", "ended without an answer (exit status: 3)"),
        ("sleep 600", "was silent for 2 s"),
        (
            r#"n=$((${n:-0} + 1)); echo "{\"bite\":[2,$n]}""#,
            "in two different ways, [2,1] and [2,2]",
        ),
    ] {
        let (chomp, line) =
            (with_engine(&at_2_2(deed)), format!("eval {ENGINE} --board 2x3 --timeout 2"));
        let (status, message) = chomp.status(&line);
        let is_named = message.contains("asked about 2,2, ") && message.contains(cause);
        assert!(status == 2 && is_named, "{deed}: {message}");
    }
    let (status, message) = Sandbox::new().status("move exec:./absent 2x2");
    assert!(status == 2 && message.contains("not found") && message.contains("2,2"), "{message}");
}

#[test]
fn a_file_is_read_as_it_was_saved_or_refused_by_its_line() {
    let chomp = Sandbox::new();
    let saved = "\u{feff}# mine\r\n\r\n{\"bite\": [2.0, 2], \"position\": [2, 2.0, 0, 0.0], \"p\": 0.9}\r\n";
    chomp.write("a", saved);
    assert_eq!(chomp.json("move file:a 2x2")["bite"], json!([2, 2]));
    chomp.refuses("move file:a 3,1", "asked about 3,1, has no answer");
    chomp.refuses("move file:absent 3,1", "cannot use the answers");
    for (line, cause) in [
        (r#"{"position":[2,2],"bite":[1,2]}"#, "line 4 has [2,2], which is answered in two"),
        (r#"{"position":[3,2]}"#, "line 4 is"),
        (r#"{"position":[3,2],"bite":[1,2],"format":2}"#, "line 4 has format 2"),
        ("3,2", "line 4 is"),
        (r#"{"position":["2"],"bite":[1,2]}"#, r#"line 4 has ["2"], which is no position"#),
        (r#"{"position":[1,2],"bite":[1,2]}"#, "line 4 has [1,2], which is no position"),
        (r#"{"position":[2.5],"bite":[1,2]}"#, "line 4 has [2.5], which is no position"),
    ] {
        chomp.write("a", format!("{saved}{line}"));
        chomp.refuses("move file:a 2x2", cause);
        chomp.refuses("eval file:a --board 1x3", cause);
    }
    chomp.write("a", chomp.text("move exact 3,2,1 --coords puzzle --json"));
    chomp.refuses("move file:a 3,2,1", "line 1 was written with --coords puzzle");
    chomp.write("a", r#"{"position":["1","2"],"bite":[2,1]}"#);
    chomp.refuses("eval file:a --board nim␣1,2", "line 1 has");
}

#[test]
fn neither_an_engine_nor_its_children_outlive_the_command() {
    for (ending, answer) in [("", NIBBLE), ("INT", ":"), ("TERM", ":"), ("KILL", ":")] {
        let chomp = with_engine(answer);
        let stubborn = "trap '' INT TERM HUP; sleep 600 & echo $$ $! >pids";
        chomp.write("engine.sh", format!("{stubborn}\n{}sleep 600", chomp.read("engine.sh")));
        let mut command = chomp.command(&format!("move {ENGINE} 2x2"));
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| chomp.path("asked").exists());
        if !ending.is_empty() {
            signal(&child, ending);
        }
        assert_eq!(child.wait().unwrap().success(), ending.is_empty());
        for pid in chomp.read("pids").split_whitespace() {
            // An orphan may stay a zombie, where nothing reaps it.
            let stat = || fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
            let mut probe = Command::new("sh");
            probe.args(["-c", &format!("kill -0 {pid}")]).stderr(Stdio::null());
            wait_until(|| !probe.status().unwrap().success() || stat().contains(") Z"));
        }
    }
}

#[test]
fn a_slow_player_is_certified_over_several_sittings_and_asked_nothing_twice() {
    let chomp = with_engine(LOOK_UP);
    write_answers(&chomp, "exact", "5x6");
    let whole = chomp.json("certify exact --board 5x6");
    assert_eq!(whole["certified"], 29);
    assert!(number(&whole["questions"]) < 461.0 * 0.6);

    let line = format!("certify {ENGINE} --board 5x6 --budget 100 --answers saved");
    let first = chomp.json(&line);
    assert_eq!(json!([first["questions"], first["beaten"]]), json!([100, 0]));
    assert!(number(&first["certified"]) > 5.0 && number(&first["out_of_budget"]) > 0.0);
    chomp.write("saved", chomp.read("saved").trim_end());
    chomp.json(&line);
    assert_eq!(chomp.json(&line)["certified"], 29);
    assert_eq!(chomp.read("asked").lines().count() as f64, number(&whole["questions"]));
    assert_eq!(chomp.json("certify file:saved --board 5x6 --budget 0")["certified"], 29);

    chomp.refuses("certify exec:other --answers saved", "was not saved from exec:other");
    chomp.refuses("certify exact --answers saved", "one exec: player");
}

#[test]
fn saved_answers_pin_down_an_engine_that_wavers() {
    let chomp = with_engine(r#"n=$((${n:-1} + 1)); echo "{\"bite\":[1,$n]}""#);
    chomp.write("twice.txt", "9\n9\n");
    let line = format!("move {ENGINE} --batch twice.txt");
    let (status, message) = chomp.status(&format!("eval {ENGINE} --board 1x2"));
    assert!(status == 2 && message.contains("answered [1,3]"), "{message}");
    for _ in 0..2 {
        let answers = chomp.json_lines(&format!("{line} --answers saved"));
        assert_eq!(answers, vec![json!({"position": [9], "bite": [1, 2]}); 2]);
    }
    let text = format!("\u{feff}{}", chomp.read("saved"));
    chomp.write("saved", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    chomp.refuses(&format!("{line} --answers saved"), "save it as UTF-8");
    assert_eq!(chomp.json("move file:saved 9")["bite"], json!([1, 2]));
}

#[test]
fn a_beaten_player_really_loses_the_game_shown() {
    let chomp = Sandbox::new();
    let report = chomp.json("certify classic --board 4x5");
    let starts = report["starts"].as_array().unwrap();
    let beaten: Vec<_> = starts.iter().filter(|start| start["status"] == "beaten").collect();
    assert!(beaten.len() > 2);
    for start in beaten {
        let bites = start["beaten_by"]["bites"].as_array().unwrap();
        let bites: Vec<_> = bites.iter().map(ToString::to_string).collect();
        let replay = format!("replay {} {}", start["start"].as_str().unwrap(), bites.join(" "));
        assert_eq!(chomp.json(&replay)["loser"], "first");
    }
    assert!(chomp.text("certify classic --board 4x5").contains("  3x4 "));
}

#[test]
fn a_board_too_large_to_number_is_certified_within_the_memory() {
    let chomp = Sandbox::new();
    let line = "certify classic --board 30x30 --budget 100000 --memory 20MB";
    let report = chomp.json(line);
    assert_eq!(
        json!([report["starts"].as_array().unwrap().len(), report["out_of_budget"]]),
        json!([899, 0])
    );
    // One or two rows or columns, and squares.
    let starts = report["starts"].as_array().unwrap();
    for name in ["1x30", "30x2", "30x30"] {
        assert_eq!(
            starts.iter().find(|start| start["start"] == name).unwrap()["status"],
            "certified"
        );
    }
    assert_eq!(chomp.json(&format!("{line} --threads 1")), report);
    chomp
        .refuses("certify classic --board 32x32 --budget 9000000 --memory 20kB", "certifying from");
}

#[test]
fn only_the_starts_of_a_relative_that_can_be_won_are_certified() {
    let report = Sandbox::new().json("certify exact --board nim␣1,2,3");
    assert_eq!(json!([report["certified"], report["beaten"]]), json!([2, 0]));
}

#[test]
fn answers_saved_in_format_1_are_still_used() {
    let line = "certify exec:false --board 2x2 --answers answers-v1.jsonl";
    let report = Sandbox::new().json(line);
    assert_eq!(json!([report["certified"], report["questions"]]), json!([3, 0]));
}

#[test]
#[ignore = "needs Python"]
fn the_example_engine_is_scored() {
    let chomp = Sandbox::new();
    fs::copy(crate::harness::in_project("docs/engine.py"), chomp.path("engine.py")).unwrap();
    let score = chomp.json("eval exec:python3␣engine.py --board 6x7");
    let certified = chomp.json("certify exec:python3␣engine.py --board 6x7");
    assert_eq!(number(&score["rectangles"]["certified"]), number(&certified["certified"]));
    // Single rows and columns, and squares.
    assert!(number(&certified["certified"]) >= 16.0);
}
