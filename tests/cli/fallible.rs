//! Agents that err, cost money or send scores, and the lists of positions that they are scored on.
#![cfg(unix)]

use std::process::Command;

use serde_json::{Value, json};

use crate::{
    externals::{ENGINE, LOOK_UP, NIBBLE, with_engine, write_answers},
    harness::{Sandbox, number},
};

/// Plays as `exact` on a board, but does this in `2,2`.
fn erring(board: &str, deed: &str) -> Sandbox {
    let chomp =
        with_engine(&format!("case $line in *'[2,2]'*) {deed}; continue;; esac\n{LOOK_UP}"));
    write_answers(&chomp, "exact", board);
    chomp
}

fn asked(chomp: &Sandbox) -> usize {
    std::fs::read_to_string(chomp.path("asked")).unwrap_or_default().lines().count()
}

#[test]
fn an_illegal_unreadable_or_declined_answer_can_be_a_mistake() {
    for answer in [r#"{"bite":[3,1]}"#, r#"{"bite":[1,1]}"#, r#"{"bite":null}"#, "{}", "Sorry."] {
        let chomp = erring("2x3", &format!("echo '{answer}'"));
        let run =
            |command: &str| chomp.json(&format!("{command} {ENGINE} --board 2x3 --illegal wrong"));
        let score = run("eval");
        // 2x3 is won by leaving 3,2, from which the defence leaves 2,2.
        assert_eq!(json!([score["illegal_answers"], score["wrong_positions"]]), json!([1, 1]));
        assert_eq!(score["rectangles"]["uncertified"], json!(["2x2", "2x3"]));
        let report = run("certify");
        assert_eq!(json!([report["illegal_answers"], report["beaten"]]), json!([1, 2]));
        let compared = run("compare exact");
        assert_eq!(compared["players"][1]["illegal_answers"], 1);
        assert!(number(&compared["matches"][0]["thrown_away"][1]) >= 1.0);
        let (status, message) = chomp.status(&format!("eval {ENGINE} --board 2x3"));
        assert!(status == 2 && message.contains("--illegal wrong"), "{message}");
    }
}

#[test]
fn a_run_that_an_illegal_answer_ends_is_not_paid_for_again() {
    let chomp = erring("3x4", r#"echo '{"bite":null}'"#);
    let line = format!("eval {ENGINE} --board 3x4 --answers saved");
    assert_eq!([chomp.status(&line).0, chomp.status(&line).0], [2, 2]);
    assert_eq!(chomp.json(&format!("{line} --illegal wrong"))["illegal_answers"], 1);
    assert_eq!(asked(&chomp), 33);
    assert_eq!(chomp.json("eval file:saved --board 3x4 --illegal wrong")["wrong_positions"], 1);
}

#[test]
fn a_banner_is_not_scored_as_an_answer() {
    let chomp = with_engine(NIBBLE);
    chomp.write("engine.sh", format!("echo Loading\n{}", chomp.read("engine.sh")));
    let line = format!("eval {ENGINE} --board 2x3 --illegal wrong --answers saved");
    for _ in 0..2 {
        let (status, message) = chomp.status(&line);
        assert!(status == 2 && message.contains("out of step"), "{message}");
    }
}

#[test]
fn a_list_is_asked_about_once_and_nothing_else_is() {
    let chomp = with_engine(NIBBLE);
    chomp.write("test.csv", "\u{feff}Position\r\n2x2\r\n\"2,2\"\r\n\"2,1\"\r\n1\r\n\"12,3\"\r\n");
    let line = format!("eval {ENGINE} --positions test.csv");
    let score = chomp.json(&format!("{line} --each rows.csv"));
    assert_eq!(
        chomp.read("asked"),
        "{\"position\":[2,2]}\n{\"position\":[2,1]}\n{\"position\":[12,3]}\n"
    );
    assert_eq!(
        json!([score["accuracy"], score["listed"], score["board"]]),
        json!([0.5, 4, "2x12"])
    );
    for key in ["rectangles", "certified_positions", "paper", "beaten_by", "samples"] {
        assert_eq!(score.get(key), Some(&Value::Null), "{key}");
    }
    // From k+1,k the loser takes one cell at a time, and so does the winner.
    let rows = r#"position,bite,won,correct,hard,illegal,winning_bites,rank,distance,length
"[2,2]","[2,2]",true,true,false,false,"[[2,2]]",,0,3
"[2,1]","[2,1]",false,,false,false,[],,,2
[1],,false,,false,false,[],,,0
"[12,3]","[2,3]",true,false,false,false,"[[1,5]]",,3,7
"#;
    assert_eq!(chomp.read("rows.csv"), rows);
    assert!(chomp.status(&line).1.contains("at most 3 questions"));
    assert_eq!(chomp.status(&format!("{line} --each rows.csv")).0, 2);
    assert_eq!(chomp.status(&format!("{line} --board 2x3")).0, 2);
    assert_eq!(chomp.read("rows.csv"), rows);
}

#[test]
fn a_list_of_every_position_scores_as_the_board_does() {
    let chomp = Sandbox::new();
    chomp.write("p.json", r#"{"nodes":["a","b","c","=e"],"edges":[["a","b"],["a","c"]]}"#);
    for (player, board) in [
        ("td-v1", "6x7"),
        ("random", "2x2x3"),
        ("random", "nim␣2,3,4"),
        ("random", "divisor␣60"),
        ("random", "poset␣p.json"),
    ] {
        let whole = chomp.json(&format!("eval {player} --board {board}"));
        for form in ["", "--csv", "--json"] {
            chomp.write("all", chomp.text(&format!("positions {board} {form}")));
            let listed = chomp.json(&format!("eval {player} --board {board} --positions all"));
            for key in [
                "accuracy",
                "won_positions",
                "hard_accuracy",
                "hard_top_5",
                "p_positions",
                "by_cells",
            ] {
                assert_eq!(listed[key], whole[key], "{board} {form}: {key}");
            }
        }
    }
    assert!(chomp.text("positions poset␣p.json --csv").contains("\n'=e,win,"));
    assert_eq!(chomp.text("positions nim␣1,2 --lost"), "0,0  # loss\n1,1  # loss\n");
}

#[test]
fn no_command_asks_more_than_it_has_said_or_than_its_budget() {
    for (line, most) in [
        ("eval X", 250),
        ("eval X --samples 20", 80),
        ("eval X --samples 20 --budget 20", 20),
        ("eval X --budget 30", 30),
        ("eval X --budget 124", 124),
        ("compare X classic --budget 30", 30),
        ("compare X classic --samples 20", 80),
        ("discover X", 250),
        ("certify X --budget 9", 9),
    ] {
        let chomp = with_engine(NIBBLE);
        let (status, message) = chomp.status(&format!("{} --board 4x5", line.replace('X', ENGINE)));
        let said = message.split("at most ").nth(1).and_then(|rest| rest.split(' ').next());
        let said: usize = said.unwrap().parse().unwrap();
        assert!(
            status == 0 && (1..=said).contains(&asked(&chomp)) && said <= most,
            "{line}: {message}"
        );
    }
    let chomp = with_engine(NIBBLE);
    chomp.refuses(&format!("discover {ENGINE} --board 4x5 --budget 9"), "the budget is 9");
    chomp.refuses(&format!("eval {ENGINE} --board 4x5 --budget 0"), "nothing to score");
    assert_eq!(asked(&chomp), 0);
    assert_eq!(chomp.json("eval exact --board 3x3x3 --samples 5")["accuracy"], 1.0);
}

#[test]
fn a_partial_file_gives_a_partial_score_that_says_so() {
    let chomp = Sandbox::new();
    write_answers(&chomp, "exact", "3x4");
    let score = chomp.json("eval file:answers.jsonl --board 4x5");
    assert_eq!(
        json!([score["accuracy"], score["listed"], score["unanswered"]]),
        json!([1.0, 34, 91])
    );
    assert_eq!(score["certified_positions"], Value::Null);
    assert!(chomp.text("eval file:answers.jsonl --board 4x5").contains("partial: 91 more"));
    let compared = chomp.json("compare file:answers.jsonl classic --board 4x5");
    assert_eq!(json!([compared["players"][1]["listed"], compared["matches"]]), json!([34, []]));
}

#[test]
fn scores_rank_an_engines_bites_and_are_saved_with_all_else_that_it_wrote() {
    // It has no bite, so its best score is taken. The one winning bite is its seventh.
    let answer =
        r#"{"scores":[[NaN,-Infinity,1,2],[0,0,0,0],[5,3]],"text":"NaN \"x\"","format":"md"}"#;
    let chomp = with_engine(&format!("printf '\\357\\273\\277%s\\n' '{answer}'"));
    chomp.write("list", "4,4,2");
    let line = "--positions list --each";
    chomp.json(&format!("eval {ENGINE} --answers saved {line} asked.csv"));
    chomp.json(&format!("eval file:saved {line} saved.csv"));
    let winning = &chomp.json("solve 4,4,2")["winning_bites"];
    assert_eq!(winning, &json!([[2, 3]]));
    let row = r#""[4,4,2]","[3,1]",true,false,true,false,"[[2,3]]",7,3,"#;
    assert!(chomp.read("asked.csv").contains(row), "{}", chomp.read("asked.csv"));
    assert_eq!(chomp.read("asked.csv"), chomp.read("saved.csv"));
    let score = chomp.json("eval file:saved --positions list");
    assert_eq!([&score["hard_top_5"], &score["hard_top_20"]], [0.0, 1.0]);
    let saved: Value = chomp.read("saved").parse().unwrap();
    assert_eq!(
        json!([saved["text"], saved["engine_format"], saved["format"]]),
        json!(["NaN \"x\"", "md", 1])
    );
}

#[test]
fn a_full_disk_fails_with_status_1_and_its_torn_line_is_dropped() {
    let chomp = with_engine(NIBBLE);
    chomp.write("engine.sh", chomp.read("engine.sh").replace(">>asked", ">/dev/null"));
    let script = r#"trap '' XFSZ; ulimit -f 2; exec "$0" eval 'exec:sh engine.sh' --board 4x5 --answers saved"#;
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", script, env!("CARGO_BIN_EXE_chomp")])
        .current_dir(chomp.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let whole = chomp.read("saved").matches('\n').count();
    assert!(whole > 3 && !chomp.read("saved").ends_with('\n'));
    assert_eq!(chomp.json("eval file:saved --board 4x5")["listed"], whole + 1);
    let (status, message) = chomp.status(&format!("eval {ENGINE} --board 4x5 --answers saved"));
    assert!(
        status == 0 && message.contains(&format!("at most {} questions", 124 - whole)),
        "{message}"
    );
    assert_eq!(chomp.json("eval file:saved --board 4x5")["unanswered"], 0);
}

#[test]
fn an_engine_that_stops_its_whole_group_still_times_out() {
    for signal in ["TTIN", "STOP"] {
        let chomp = with_engine(&format!("kill -s {signal} 0; sleep 600"));
        let (status, message) = chomp.status(&format!("move {ENGINE} 2x2 --timeout 0.5"));
        assert!(status == 2 && message.contains("cannot prompt on the terminal"), "{message}");
    }
}

#[test]
fn a_split_says_what_leaks() {
    let chomp = Sandbox::new();
    let random = chomp.json("split 8x10 --by random");
    assert!((0.22..0.25).contains(&number(&random["twin_leak"])));
    assert!((0.85..0.93).contains(&number(&random["child_leak"])));
    for by in ["orbit", "size", "box"] {
        for (board, positions) in [("8x10", 43_757.0), ("3x3x3", 979.0)] {
            let split = chomp.json(&format!("split {board} --by {by} --out {by}{board}"));
            assert_eq!(
                json!([split["twin_leak"], number(&split["train"]) + number(&split["test"])]),
                json!([0.0, positions])
            );
            let score = chomp
                .json(&format!("eval exact --board {board} --positions {by}{board}/test.jsonl"));
            assert_eq!(score["listed"], split["test"]);
        }
    }
    // The shapes inside 2x3 or 3x2.
    assert_eq!(chomp.json("split 4x5 --by box --box 2x3")["train"], 13);
    chomp.refuses("split 8x10 --out orbit8x10", "already exists");
    chomp.refuses("split 4x5 --by box --box 5x5", "does not fit");
    chomp.refuses("split 4x5 --test-share 1", "between 0 and 1");
    chomp.refuses("split 1x1", "would be empty");
}

#[test]
fn scores_that_differ_in_their_ninth_place_are_no_ties() {
    let chomp =
        with_engine(r#"echo '{"scores":[[0,0.99999998477],[0.99999998477,0.99999999794]]}'"#);
    chomp.write("list", "2,2");
    assert_eq!(chomp.json(&format!("eval {ENGINE} --positions list"))["accuracy"], 1.0);
}

#[test]
fn a_budget_takes_a_seeded_draw_from_a_list() {
    let chomp = with_engine(LOOK_UP);
    write_answers(&chomp, "classic", "6x7");
    // The classic player is right in all of the first 40, and in about half of the rest.
    let easy = (2..42).map(|length| format!("{{\"position\":[{length}],\"bite\":[1,2]}}\n"));
    chomp.write("list", easy.collect::<String>() + &chomp.read("answers.jsonl"));
    chomp.write("answers.jsonl", chomp.read("list"));
    let truth = number(&chomp.json("eval file:list --positions list")["accuracy"]);
    let line = format!("eval {ENGINE} --positions list --budget 40");
    chomp.write("engine.sh", chomp.read("engine.sh").replace("grep", "grep -m 1"));
    let score = chomp.json(&line);
    let [low, high] = [0, 1].map(|end| number(&score["accuracy_interval"][end]));
    assert!(low < truth && truth < high && high < 0.9, "{truth}: {score}");
    assert_eq!((asked(&chomp), &score["samples"]), (40, &score["listed"]));
    assert_eq!(chomp.json(&line), score);
    assert_ne!(chomp.json(&format!("{line} --seed 1"))["by_cells"], score["by_cells"]);
}
