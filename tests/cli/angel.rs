use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};

use crate::harness::Sandbox;

type Cell = [i64; 2];

fn cell(value: &Value) -> Cell {
    serde_json::from_value(value.clone()).unwrap()
}

fn spawn(mut command: Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit status, standard output and standard error, given this input.
fn fed(line: &str, input: impl AsRef<[u8]>) -> (i32, String, String) {
    let chomp = Sandbox::new();
    chomp.write("moves", input);
    let moves = File::open(chomp.path("moves")).unwrap();
    let output = chomp.command(line).stdin(moves).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code().unwrap(), out, errors)
}

#[test]
fn kloster_answers_a_program_move_by_move() {
    let chomp = Sandbox::new();
    let mut child = spawn(chomp.command("angel --angel kloster --devil stdin --json"));
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let (mut angel, mut eaten) = ([0, 0], HashSet::new());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for turn in 0..3000 {
        let radius = [1, 2, 4, 1_000_000_000][turn / 50 % 4];
        let bite: Cell = angel.map(|middle| middle + rng.random_range(-radius..=radius));
        writeln!(child.stdin.as_ref().unwrap(), "{},{}", bite[0], bite[1]).unwrap();
        eaten.insert(bite);
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        let next = cell(&answer["angel"]);
        let flight = (next[0] - angel[0]).abs().max((next[1] - angel[1]).abs());
        assert!((1..=2).contains(&flight) && !eaten.contains(&next), "{answer}");
        assert_eq!(cell(&answer["eaten"]), bite);
        angel = next;
    }
    assert!(child.wait().unwrap().success());
    assert!(answers.next().is_none());
}

#[test]
fn a_program_that_flies_is_told_the_devils_move_first() {
    let chomp = Sandbox::new();
    let mut child = spawn(chomp.command("angel --angel stdin --devil greedy --json"));
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    let told: Value = serde_json::from_str(&notes.next().unwrap().unwrap()).unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "0,2").unwrap();
    let output = child.wait_with_output().unwrap();
    let turn: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(turn, json!({"turn": 1, "eaten": told["eaten"], "angel": [0, 2]}));
    assert!(output.status.success());
}

#[test]
fn the_devils_catch_their_angels() {
    let chomp = Sandbox::new();
    for players in [
        "--angel greedy --devil trapper",
        "--angel fool --devil conway --power 1",
        "--angel lookahead --devil walls --power 1 --board 35x35",
        "--angel lookahead --devil walls --power 1 --board 33x33",
    ] {
        let turns = chomp.json_lines(&format!("angel {players}"));
        let caught = turns.iter().position(|turn| turn["angel"].is_null());
        assert_eq!(caught, Some(turns.len() - 1), "{players}");
    }
}

#[test]
fn a_game_is_told_drawn_and_saved() {
    let chomp = Sandbox::new();
    let text = chomp.text("angel --devil greedy --turns 3 --draw --svg game.svg");
    assert_eq!(text.matches("A the Angel at").count(), 3);
    assert!(text.contains("still free after turn 3"), "{text}");
    assert!(chomp.read("game.svg").contains("<animate "));
    assert!(chomp.text("angel --angel fool --devil conway --turns 1").contains("2 x 2^34"));
    assert!(chomp.text("angel --angel greedy --board 5x5").contains("escapes"));

    let seeded = |seed| chomp.text(&format!("angel --devil random --turns 20 --seed {seed}"));
    assert_eq!(seeded(1), seeded(1));
    assert_ne!(seeded(1), seeded(2));
}

#[test]
fn input_is_read_as_people_type_it() {
    let input = "\u{feff}(3, 4)\r\n\r\n# a comment\n3 4\n3;4\n[3,4]";
    let (status, out, _) = fed("angel --devil stdin", input);
    assert_eq!((status, out.matches("eats 3,4 ").count()), (0, 4));
}

#[test]
fn a_programs_illegal_move_ends_the_game_with_its_reason() {
    for (flags, input, reason) in [
        ("", "1,1\n1,1\n", "line 2: cannot fly to 1,1: it has been eaten"),
        ("", "1,1\n3,0\n", "power is 2"),
        ("", "1,1\n0,0\n", "another cell"),
        ("--northward", "1,1\n1,0\n", "north"),
        ("--board 9x9", "5,0\n", "off the 9x9 board"),
        ("", "9223372036854775807,0\n", "limit"),
        ("", "one,two\n", "like 3,-4"),
        ("", "1\0,\x001\0\n", "UTF-8"),
        ("", &"1".repeat(100_000), "1000 bytes"),
    ] {
        let (status, out, errors) =
            fed(&format!("angel --angel stdin --devil stdin {flags}"), input);
        assert_eq!((status, out.as_str()), (2, ""), "{errors}");
        assert!(errors.lines().last().unwrap().contains(reason), "{errors}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs Python, for a terminal"]
fn a_person_is_asked_again() {
    let mut terminal = Command::new("python3");
    terminal.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", env!("CARGO_BIN_EXE_chomp")]);
    terminal.args("angel --angel stdin --devil greedy --turns 1".split(' '));
    let child = spawn(terminal);
    write!(child.stdin.as_ref().unwrap(), "9,9\nwhere\n0,2\nquit\n").unwrap();
    let screen = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    for words in ["9 cells away", "is not a cell", "flies to 0,2"] {
        assert!(screen.contains(words), "{screen}");
    }
}

#[test]
fn games_that_cannot_be_played_are_refused() {
    let chomp = Sandbox::new();
    chomp.refuses("angel --angel seraph", "kloster");
    chomp.refuses("angel --power 0", "--power");
    chomp.refuses("angel --power 1", "power of 2");
    chomp.refuses("angel --turns 100001", "100000");
    chomp.refuses("angel --board 99x99", "unbounded");
    chomp.refuses("angel --angel greedy --board 2x9", "at least 3");
    chomp.refuses("angel --angel greedy --devil walls --power 1 --board 32x33", "33x33");
    chomp.refuses("angel --angel fool --devil conway --power 3", "3 x 2^110");
    chomp.refuses("angel --angel fool --devil conway --power 1000000", "cannot be run");
    chomp.refuses("angel --svg absent/game.svg", "absent/game.svg");
}
