use std::{fs::File, process::Output};

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY};

#[test]
fn the_pretrained_network_yields_twelve_confirmed_families() {
    let chomp = Sandbox::new();
    let found = chomp.json("discover pretrained");
    let is_confirmed = |family: &&Value| family["status"] == "confirmed";
    let confirmed: Vec<_> =
        found["families"].as_array().unwrap().iter().filter(is_confirmed).collect();
    assert!(confirmed.len() >= 12);
    assert_eq!([&confirmed[0]["formula"], &confirmed[1]["formula"]], ["k+1, k", "k+1, 1^k"]);
    assert_eq!(confirmed[0]["examples"], json!([[1], [2, 1], [3, 2], [12, 11]]));
    assert_eq!(found["p_positions"], 5324);
    assert!(chomp.text("discover exact --board 6x7").contains("On nxn, bite 2,2, and then mirror"));
    for board in ["1x1", "1x9", "9x1", "2x2"] {
        assert_eq!(chomp.json(&format!("discover exact --board {board}"))["families"], json!([]));
    }
}

#[test]
fn a_report_is_one_page_in_which_names_stay_text() {
    let chomp = Sandbox::new();
    chomp.write("named.toml", "board = '4x5'\nseed = [1, 2]\n[variants.'=1+1']\nmethod = 'azal'");
    chomp.text(&format!("sweep named.toml {TINY} --out sweep"));
    chomp.text(&format!("train quick.toml {TINY} --set board=3x3 --out <script>"));
    let written = chomp.json("report sweep <script> run-v1 --out all.html");
    let page = chomp.read("all.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    assert!(page.contains("=1+1 (supervised)") && page.contains(r#""Seeds">1, 2<"#));
    assert!(!page.contains("src=") && !page.contains("<link") && !page.contains("url("));
    let plots = written["plots"].as_array().unwrap();
    assert_eq!([page.matches("<svg").count(), plots.len()], [12; 2]);
    for plot in plots {
        assert!(page.contains(&chomp.read(plot.as_str().unwrap())));
    }

    // run-v1 plays 3x4 perfectly, and 3x4 is won only at 2,3.
    assert_eq!(chomp.json("report run-v1")["report"], "run-v1/report.html");
    let page = chomp.read("run-v1/report.html").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(page.matches("class=\"certified\">").count(), 11);
    assert!(page.contains("✓ 2,3 <small>2,3</small> </table>"));
    chomp.text("report run-v1");
    chomp.refuses("report run-v1 --out quick.toml", "already exists");
    chomp.refuses("report nowhere", "nowhere");
}

#[test]
fn a_report_speaks_of_its_own_game_and_marks_unfinished_runs() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train quick.toml {TINY} --set board=nim␣2,3 --out heaps/run"));
    chomp.text("report heaps/run --out page.html");
    let page = chomp.read("page.html");
    assert!(page.contains("random (baseline)") && page.contains("A row is a heap"));
    assert!(
        ["rectangle", "classic", "poison", "poset", "nfinished"]
            .iter()
            .all(|word| !page.contains(word))
    );

    chomp.text(&format!("train quick.toml {TINY} --set board=4x5 --out bar/run"));
    chomp.write(
        "bar/run/config.toml",
        chomp.read("bar/run/config.toml").replace("iterations = 2", "iterations = 9"),
    );
    chomp.text("report bar/run --out page.html");
    let (page, classic) = (chomp.read("page.html"), chomp.json("eval classic --board 4x5"));
    assert!(page.contains("run (unfinished)") && page.contains("seed 1 is at iteration 2 of 9"));
    let baseline = page.split_once("classic (baseline)").unwrap().1;
    assert!(
        baseline
            .contains(&format!("{} of {}", classic["wrong_positions"], classic["won_positions"]))
    );
    assert!(page.contains("<h3>Rules") && !page.contains("heap"));
    assert!(chomp.read("page.accuracy-cpu.svg").contains("classic"));

    chomp.text("report bar/run heaps/run --no-rules --out page.html");
    let page = chomp.read("page.html");
    assert!(
        !page.contains("<h3>Rules")
            && page.contains("bar/run (unfinished)")
            && page.contains("heaps/run")
    );
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn a_report_fits_a_phone_and_follows_a_dark_theme() {
    let chomp = Sandbox::new();
    let groups = "--set network.width=[4,8,16,128] --set self_play.random_starts=[0.1,0.2,0.3,0.4]";
    chomp.text(&format!("sweep quick.toml {TINY} --set board=5x6 {groups} --out sweep"));
    chomp.text(&format!("train quick.toml {TINY} --set board=3x30 --out long"));
    chomp.text("report sweep long");
    assert_eq!(chomp.read("sweep/summary.md").lines().count(), 2 + 16);
    assert_eq!(chomp.python("view_report.py", "sweep/report.html"), "done\n");
}

fn play(flags: &str, typed: &[u8]) -> (String, String) {
    let chomp = Sandbox::new();
    chomp.write("typed", typed);
    let mut command = chomp.command(&format!("play {flags}"));
    let Output { status, stdout, stderr } =
        command.stdin(File::open(chomp.path("typed")).unwrap()).output().unwrap();
    assert!(status.success());
    (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_game_has_hints_undo_and_verdicts() {
    let (screen, _) = play(
        "exact --board 2x3",
        b"undo\nHint\n2,2\nundo\nnonsense\n\xff\n9,9\n2 3\n2,3\n1,3\n(1, 2)\n",
    );
    let mut rest = screen.as_str();
    for said in [
        "nothing to take back",
        "2,3 wins.",
        "exact bites 1,3",
        "taken back",
        "nonsense",
        "off the board",
        "You bite 2,3",
        "has been eaten",
        "You win!",
        "1. The first player bites 2,3: winning",
        "The second player eats the poison",
    ] {
        rest = rest.split_once(said).unwrap_or_else(|| panic!("{said} is not next in {screen}")).1;
    }
}

#[test]
fn play_needs_no_arguments_and_ends_with_its_input() {
    assert!(play("", b"").0.contains("You against pretrained, on 5x7"));
    let (result, screen) = play("--second --board 3x3 --json", b"1,1\n");
    assert!(screen.contains("pretrained bites 2,2") && screen.contains("and lose"));
    let moves =
        json!([{"bite": [2, 2], "verdict": "winning"}, {"bite": [1, 1], "verdict": "lost"}]);
    assert_eq!(
        serde_json::from_str::<Value>(&result).unwrap(),
        json!({"loser": "second", "moves": moves})
    );
    Sandbox::new().refuses("play --board 12x12", "do not fit");
}
