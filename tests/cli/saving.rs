//! What is written down: saved answers, files that are whole or absent, and suggested commands.
#![cfg(unix)]

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{
    externals::{ENGINE, LOOK_UP, NIBBLE, with_engine, write_answers},
    harness::{Sandbox, number, shell_status, signal, wait_until},
};

#[test]
fn answers_are_refused_once_their_engine_has_changed_unless_they_are_kept() {
    for engine in [ENGINE, "exec:cd␣.␣&&␣sh␣-c␣'sh␣./engine.sh'␣2>␣log"] {
        let chomp = with_engine(&format!("echo . >&2; {LOOK_UP}"));
        write_answers(&chomp, "exact", "3x4");
        let line = format!("eval {engine} --board 3x4 --answers saved");
        assert_eq!(chomp.json(&line)["saved_answers"], 0);
        assert_eq!(chomp.json(&line)["saved_answers"], 33);
        assert!(chomp.text(&line).contains("saved answers"));
        chomp.write("engine.sh", chomp.read("engine.sh").replace(LOOK_UP, NIBBLE));
        chomp.refuses(&line, "engine.sh\"; give each player its own file, or pass --keep-answers");
        for line in [&line, "eval exec:false --board 3x4 --answers saved"] {
            let kept = chomp.json(&format!("{line} --keep-answers"));
            assert_eq!(json!([kept["accuracy"], kept["saved_answers"]]), json!([1.0, 33]));
        }
    }
}

#[test]
fn an_edit_is_noticed_however_the_command_names_the_script() {
    let chomp = with_engine(NIBBLE);
    let script = chomp.read("engine.sh");
    std::fs::create_dir(chomp.path("pkg")).unwrap();
    chomp.write("log", "");
    for (number, (command, file)) in [
        ("sh engine.sh|cat", "engine.sh"),
        ("cd .;sh engine.sh", "engine.sh"),
        ("sh -c 'cd pkg&&sh ../engine.sh'", "engine.sh"),
        ("sh eng*.sh", "engine.sh"),
        ("sh engine.sh 2>>log | tee -a log", "engine.sh"),
        ("sh engine.sh -mbot", "bot.py"),
        ("sh engine.sh -um pkg.bot", "pkg/bot.py"),
        ("sh engine.sh pkg", "pkg/__main__.py"),
    ]
    .into_iter()
    .enumerate()
    {
        chomp.write(file, &script);
        let line =
            format!("certify exec:{} --board 1x2 --answers {number}", command.replace(' ', "␣"));
        for saved in [0, 1] {
            assert_eq!(chomp.json(&line)["saved_answers"], saved, "{command}");
        }
        chomp.write(file, format!("{script}# edited"));
        chomp.refuses(&line, &format!("{file}\"; give each player"));
    }
}

#[test]
fn answers_that_are_kept_or_had_no_checksums_are_held_to_the_engine_as_it_then_is() {
    let chomp = with_engine(NIBBLE);
    let released = chomp.read("answers-v1.jsonl").replace("false", "sh engine.sh");
    chomp.write("saved", &released);
    let line = format!("certify {ENGINE} --board 2x2 --answers saved");
    for flag in ["", "--keep-answers", "--keep-answers"] {
        assert_eq!(chomp.json(&format!("{line} {flag}"))["saved_answers"], 3);
        assert_eq!(chomp.json(&line)["saved_answers"], 3);
        chomp.write("engine.sh", chomp.read("engine.sh") + "# edited\n");
        chomp.refuses(&line, "a change to \"engine.sh\"");
    }
    assert_eq!(chomp.read("saved").strip_prefix(&released).unwrap().lines().count(), 3);
    assert_eq!(chomp.json("certify file:saved --board 2x2")["certified"], 3);
}

#[test]
fn a_file_that_the_engine_makes_is_no_change_of_the_engine() {
    let chomp = with_engine(NIBBLE);
    for (length, saved) in [(2, 0), (3, 1), (4, 2)] {
        let line = format!("certify {ENGINE}␣asked --board 1x{length} --answers saved");
        assert_eq!(chomp.json(&line)["saved_answers"], saved);
    }
    chomp.write("engine.sh", chomp.read("engine.sh") + "# edited");
    for (length, flag) in [(5, "--keep-answers"), (6, "")] {
        let line = format!("certify {ENGINE}␣asked --board 1x{length} --answers saved {flag}");
        assert_eq!(chomp.json(&line)["saved_answers"], length - 2);
    }
}

#[test]
fn a_variable_tells_engines_apart_and_its_value_is_never_written() {
    let chomp = with_engine(NIBBLE);
    let line = "eval exec:API_KEY=hunter2␣sh␣engine.sh␣$MODEL --board 2x3 --answers saved --json";
    let run = |line: &str, model| chomp.command(line).env("MODEL", model).output().unwrap();
    let outputs =
        [run(line, "a"), run(line, "a"), run(line, "b"), run(&line.replace("r2", "r3"), "a")];
    assert_eq!(outputs.each_ref().map(|output| output.status.code().unwrap()), [0, 0, 2, 2]);
    let printed = outputs.map(|output| [output.stdout, output.stderr].concat()).concat();
    let written = String::from_utf8(printed).unwrap() + &chomp.read("saved");
    assert!(written.contains("API_KEY=... sh") && !written.contains("hunter"), "{written}");
    run(&line.replace("saved", "other"), "a");
    let hashes = ["saved", "other"].map(|file| {
        let first: Value = chomp.read(file).lines().next().unwrap().parse().unwrap();
        number(&first["checksums"]["command"])
    });
    assert_ne!(hashes[0], hashes[1], "each file has its own salt");
}

#[test]
fn stored_answers_open_with_checksums_or_with_a_variables_value() {
    let chomp = Sandbox::new();
    chomp.write("old", chomp.read("answers-v1.jsonl").replace("exec:", "exec:N=1 "));
    for (engine, file) in [("N=1␣false", "old"), ("N=1␣exit", "answers-checksums-v1.jsonl")] {
        let line = format!("certify exec:{engine} --board 2x2 --answers {file}");
        assert_eq!(chomp.json(&line)["saved_answers"], 3);
        chomp.refuses(&line.replace("N=1", "N=2"), "--keep-answers");
    }
}

#[test]
fn a_stray_line_spoils_no_later_command() {
    let long = "head -c 1500000 /dev/zero | tr '\\0' x; echo";
    for stray in ["echo Loading", long] {
        let chomp = with_engine(LOOK_UP);
        write_answers(&chomp, "exact", "3x4");
        let script = chomp.read("engine.sh");
        chomp.write("engine.sh", format!("[ -e quiet ] || {{ {stray}; }}\n{script}"));
        let line = format!("certify {ENGINE} --board 3x4 --illegal wrong --answers saved");
        assert_eq!([chomp.status(&line).0, chomp.status(&line).0], [2, 2]);
        chomp.write("quiet", "");
        assert_eq!(chomp.json(&line)["certified"], 11);
    }
}

#[test]
fn answers_after_an_unreadable_line_count_once_they_are_known_to_be_in_step() {
    let deeds =
        "case $line in *'[2]'*) echo Sorry; continue;; *'[2,2]'*) [ -e whole ] || exit;; esac";
    let chomp = with_engine(&format!("{deeds}\n{NIBBLE}"));
    chomp.write("list", "3\n2\n4\n2,2\n");
    let line = format!("eval {ENGINE} --positions list --illegal wrong --answers saved");
    assert_eq!((chomp.status(&line).0, chomp.read("saved").lines().count()), (2, 3));
    chomp.write("whole", "");
    assert_eq!([&chomp.json(&line)["saved_answers"], &chomp.json(&line)["saved_answers"]], [1, 4]);
}

#[test]
fn an_engine_that_answers_twice_gets_no_score() {
    let chomp = with_engine(&format!("{NIBBLE}\n{NIBBLE}"));
    chomp.write("list", "3\n1,1\n2\n");
    let (status, message) =
        chomp.status(&format!("eval {ENGINE} --positions list --illegal wrong"));
    assert!(status == 2 && message.contains("out of step"), "{message}");
}

#[test]
fn a_full_disk_or_ctrl_c_leaves_no_part_of_a_file() {
    let chomp = with_engine("sleep 600");
    std::fs::create_dir(chomp.path("out")).unwrap();
    for line in [
        "init quick --out out/mine.toml",
        "split 6x7 --out out",
        "eval exact --board 6x7 --each out/rows.csv",
        "angel --angel kloster --devil trapper --turns 30 --svg out/game.svg",
    ] {
        let output = chomp.after("trap '' XFSZ; ulimit -f 1", line);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            message.contains("cannot write") && chomp.list("out").is_empty(),
            "{line}: {message}"
        );
    }
    for ending in ["INT", "KILL"] {
        let mut command = chomp.command(&format!("eval {ENGINE} --board 2x2 --each out/rows.csv"));
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| chomp.path("asked").exists());
        signal(&child, ending);
        assert!(shell_status(child.wait().unwrap()) > Some(128));
        assert!(!chomp.path("out/rows.csv").exists());
        assert!(ending == "KILL" || chomp.list("out").is_empty());
        std::fs::remove_file(chomp.path("asked")).unwrap();
    }
    chomp.write("empty.toml", "");
    chomp.refuses("train empty.toml", "the file is empty");
}

#[test]
fn a_suggested_command_names_its_file_and_runs_nothing_else() {
    let (chomp, name) = (Sandbox::new(), "-a$(touch MARK)'\"b");
    let word = name.replace(' ', "␣");
    let told = chomp.text(&format!("init 3x3 --out={word}.toml"));
    let mut train = chomp
        .command(&format!("train quick --set iterations=9999999 --set board=3x3 --out={word}"));
    let child = train.stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| chomp.iterations_logged(name) > 0);
    signal(&child, "TERM");
    let stopped = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    for (text, ending) in [(&told, ".toml"), (&stopped, "")] {
        let arguments = text.rsplit("chomp train ").next().unwrap().trim_end_matches(['`', '\n']);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("printf '%s\\n' {arguments}")]).current_dir(chomp.path(""));
        let words = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        assert_eq!(words.lines().last(), Some(&*format!("./{name}{ending}")));
    }
    assert!(!chomp.path("MARK").exists());
}
