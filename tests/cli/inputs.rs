//! Files and settings as other programs and people write them.

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY};

fn positions(chomp: &Sandbox, line: &str) -> Value {
    chomp.json_lines(line).iter().map(|answer| answer["position"].clone()).collect()
}

#[test]
fn a_header_means_what_it_says_or_asks_for_columns() {
    let chomp = Sandbox::new();
    chomp.write("bars.csv", "cols,rows\n2,3\n");
    for coords in ["standard", "puzzle"] {
        assert_eq!(
            positions(&chomp, &format!("solve --batch bars.csv --coords {coords}")),
            json!([[2, 2, 2]])
        );
    }
    chomp.write("short.csv", "outcome,position\nwin,[2]\nloss,1\n");
    assert_eq!(positions(&chomp, "solve --batch short.csv"), json!([[2], [1]]));
    chomp.write("odd.csv", "size,long,short\n9,5,4\n");
    chomp.refuses("solve --batch odd.csv", "--columns");
    chomp.refuses("solve --batch odd.csv --columns wide", "wide");
    chomp.write("bare.txt", "9 5 4\n");
    chomp.write("bare.json", "[9, 5, 4]\n");
    for flags in [
        "odd.csv --columns LONG,short",
        "odd.csv --columns 2,3",
        "bare.txt --columns 2,3",
        "bare.json --format jsonl --columns 2,3",
    ] {
        assert_eq!(
            positions(&chomp, &format!("solve --batch {flags}")),
            json!([[5, 4]]),
            "{flags}"
        );
    }
}

#[test]
fn whatever_is_written_is_read_back() {
    let chomp = Sandbox::new();
    chomp.write("list", "4x7\n3,1\n1\n");
    for writer in [
        "solve --batch list",
        "solve --batch list --json",
        "move exact --batch list",
        "move exact --batch list --json",
    ] {
        chomp.write("again", chomp.text(writer));
        assert_eq!(
            positions(&chomp, "solve --batch again"),
            positions(&chomp, "solve --batch list"),
            "{writer}"
        );
    }
    chomp.write("again", chomp.text("openings 2x2 --json"));
    assert_eq!(positions(&chomp, "solve --batch again"), json!([[1], [2], [1, 1], [2, 2]]));
    chomp.write("p", "New York < b\nc <= c");
    for (board, list) in [
        ("2x2x2", "2x2x1, 1x1x2"),
        ("nim:1,2", "0,2"),
        ("divisor:12", "4,6"),
        ("poset:p", "New York, c\n-"),
    ] {
        chomp.write("list", list);
        let written = chomp.text(&format!("move exact --board {board} --batch list --json"));
        chomp.write("again", &written);
        assert_eq!(
            chomp.text(&format!("move exact --board {board} --batch again --json")),
            written
        );
    }
}

#[test]
fn a_position_is_read_back_whatever_its_elements_are_called() {
    let chomp = Sandbox::new();
    for names in [
        ["Bug", "Bug #7", "Bug #x", "Bug # 8"],
        ["C", "C#", "C'", "C;"],
        ["@a", "=a", "-1", "+"],
        ["a", "b", "c", "a, b"],
        ["a", "b", "c", "a,b"],
        ["x<1", "x > 1", "1", "position"],
    ] {
        chomp.write("p.json", json!([[names[0], names[3]], [names[1]], [names[2]]]).to_string());
        let all = positions(&chomp, "positions poset:p.json");
        chomp.write("list", chomp.text("positions poset:p.json --json"));
        for writer in [
            "positions poset:p.json",
            "positions poset:p.json --csv",
            "positions poset:p.json --json",
            "move exact --board poset:p.json --batch list",
        ] {
            chomp.write("again", chomp.text(writer));
            let read = positions(&chomp, "move exact --board poset:p.json --batch again");
            assert_eq!(read, all, "{writer}");
        }
    }
    chomp.write("p", "Bug < \"Bug #7\"");
    chomp.write("list", "Bug #8");
    let (status, message) = chomp.status("move exact --board poset:p --batch list");
    assert!(status == 2 && message.contains("no element is named"), "{message}");
}

#[test]
fn every_command_says_what_it_read_of_a_poset() {
    let chomp = Sandbox::new();
    chomp.write("p", "My small poset\na < b\n---\nc\n");
    for line in [
        "poset p",
        "move exact --board poset:p c",
        &format!("train quick.toml {TINY} --set board=poset:p"),
    ] {
        let (status, notes) = chomp.status(line);
        assert!(
            status == 0 && notes.contains("3 elements and 1 relations, passing over lines 1, 3"),
            "{notes}"
        );
    }
    chomp.write("doubt", "table\nchair < desk\n");
    chomp.refuses("poset doubt", "--format edges");
    assert_eq!(chomp.json("poset doubt --format edges")["grundy"], 3);
    chomp.write("doubt", "a b c\n");
    assert_eq!(chomp.json("poset doubt --format adjacency")["grundy"], 1);
    chomp.write("doubt", "p [shape=box];\np -> q;\n");
    chomp.refuses("poset doubt", "--format dot");
    assert_eq!(chomp.json("poset doubt --format dot")["winning_moves"], json!(["p"]));
    chomp.write("doubt", "u,v\n1,2\n");
    assert_eq!(chomp.json("poset doubt --format csv")["grundy"], 2);
}

#[test]
fn lists_need_no_quotes_and_a_variant_keeps_its_own_value() {
    let chomp = Sandbox::new();
    chomp.write("lists.toml", "board=[3x3, 3x4]\n");
    let names =
        chomp.json("sweep lists.toml --set network.body=[mlp,conv] --dry-run")["runs"].clone();
    assert_eq!(names[3], "board=3x4,network.body=conv,seed=1");
    chomp
        .write("two.toml", "board = '3x3'\n[variants.small]\nnetwork.width = 4\n[variants.base]\n");
    assert!(
        chomp.status(&format!("sweep two.toml {TINY} --out two")).1.contains("small keeps its own")
    );
    for (name, width) in [("small", "width = 4"), ("base", "width = 8")] {
        assert!(chomp.read(&format!("two/{name},seed=1/config.toml")).contains(width));
    }
}

#[test]
fn a_finished_run_is_recognised_when_a_key_becomes_a_list() {
    let chomp = Sandbox::new();
    let sweep = format!("sweep quick.toml {TINY} --set board=3x3 --out s");
    let first = chomp.json(&sweep);
    let wider = format!("{sweep} --set network.width=[4,8]");
    assert_eq!(
        chomp.json(&format!("{wider} --dry-run"))["runs"],
        json!(["network.width=4,seed=1"])
    );
    let second = chomp.json(&wider);
    assert_eq!(second["runs"][1]["score"], first["runs"][0]["score"]);
    assert_eq!(chomp.list("s").iter().filter(|name| name.contains("seed")).count(), 2);
}

#[test]
fn refusals_name_their_cause() {
    let chomp = Sandbox::new();
    chomp.refuses("train --resume box-v1.ckpt", "name the run's folder");
    chomp.refuses("train quick.toml --set seed=1,2,3", "[1,2,3]");
    chomp.refuses("train quick.toml --set board=0x5", "\"0x5\" is not a board");
    chomp.refuses("box 2x2x2501", "10000 elements");
    chomp.refuses("census 900x900", "more than an exabyte");
    chomp.write("list", "2,2\n7; 7; x\n");
    chomp.refuses("solve --batch list", "\"7; 7; x\"");
    let close = chomp_context::MemoryBudget(6_000_000_000).check("it", 6.004e9).unwrap_err();
    assert_eq!(
        close.to_string(),
        "it needs at least 6.004 GB of memory, and the limit is 6.000 GB"
    );
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_as_it_passes_the_memory_limit() {
    use std::{io::Write, process::Stdio};

    let chomp = Sandbox::new();
    let piece = "2,2\n".repeat(25_000);
    for line in [
        "solve --batch -",
        "solve --batch /dev/stdin",
        "eval file:/dev/stdin --board 2x2",
        "check /dev/stdin",
        "poset -",
    ] {
        let mut command = chomp.command(&format!("{line} --memory 4MB"));
        let mut job = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut pipe = job.stdin.take().unwrap();
        let pieces = (0..100).take_while(|_| pipe.write_all(piece.as_bytes()).is_ok()).count();
        drop(pipe);
        let output = job.wait_with_output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(pieces * piece.len() < 4_000_000, "{line} took {pieces} pieces");
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(message.contains("the limit is 4"), "{line}: {message}");
    }
}
