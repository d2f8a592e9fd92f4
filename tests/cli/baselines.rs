//! The players that a learner is held against, and the scores that leave them out.

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY, number};

#[test]
fn the_textbook_wins_half_of_8x10_and_little_of_the_rest() {
    let chomp = Sandbox::new();
    let classic = chomp.json("eval classic");
    let (share, hard) = (number(&classic["classic_share"]), number(&classic["hard_accuracy"]));
    assert_eq!(share, 22_477.0 / 42_757.0);
    assert!(hard < 0.1);
    assert!((number(&classic["accuracy"]) - share - (1.0 - share) * hard).abs() < 1e-12);
    assert_eq!(chomp.json("eval random")["hard_accuracy"], hard);
    assert_eq!(chomp.json("eval exact")["hard_accuracy"], 1.0);
    assert!(chomp.text("eval classic").contains("(22477 of 42757)"));

    let sampled = chomp.json("eval classic --samples 4000");
    let [low, high] = [0, 1].map(|end| number(&sampled["hard_accuracy_interval"][end]));
    assert!(low < hard && hard < high && (number(&sampled["classic_share"]) - share).abs() < 0.03);
    assert_eq!(chomp.json("eval classic --board 2x9").get("hard_accuracy"), Some(&Value::Null));
    assert_eq!(chomp.json("eval exact --board 2x2x2").get("classic_share"), Some(&Value::Null));
    chomp.refuses("eval classic --board 2x2x2", "cannot play");
}

#[test]
fn a_name_can_give_a_player_its_own_search() {
    let chomp = Sandbox::new();
    let players = &chomp.json("compare run-v1 run-v1@20 random random@9000 classic@500")["players"];
    let of = |key: &str| (0..5).map(|index| number(&players[index][key])).collect::<Vec<_>>();
    assert_eq!(of("simulations"), [0.0, 20.0, 0.0, 9000.0, 500.0]);
    assert!(of("accuracy")[2] < 0.5 && of("accuracy")[3..] == [1.0; 2]);
    assert_eq!(
        chomp.json("eval random@30 --board 4x4 --threads 1"),
        chomp.json("eval random@30 --board 4x4 --threads 3")
    );
    assert_eq!(chomp.json("eval random@500 --board nim␣1,2,3")["accuracy"], 1.0);
    assert!(chomp.json("move random@50 1000x1000")["bite"].is_array());
    chomp.refuses("eval random@50001", "0 to 50000 simulations");
    chomp.refuses("eval random@many", "0 to 50000 simulations");
    chomp.refuses("eval exact@5", "needs no search");
    chomp.refuses("eval nobody@5", "no player \"nobody\"");
    chomp.refuses("eval exec:", "nothing follows");
}

#[test]
#[cfg(unix)]
fn a_file_of_such_a_name_wins() {
    let chomp = Sandbox::new();
    for name in ["classic", "random@5", "exec:false", "file:x", "me@home"] {
        std::fs::copy(chomp.path("run-v1/checkpoints/000020.ckpt"), chomp.path(name)).unwrap();
        let score = chomp.json(&format!("eval {name}"));
        assert_eq!(json!([score["method"], score["simulations"]]), json!(["afterstate", 0]));
    }
    assert_eq!(chomp.json("eval me@home@7")["simulations"], 7);
}

#[test]
fn the_scores_outside_a_box_are_the_same_everywhere() {
    let chomp = Sandbox::new();
    let sweep = format!(
        "sweep quick.toml {TINY} --set board=5x6 --set train_within=3x4 \
         --set score_checkpoints=true --out sweep"
    );
    let table = chomp.text(&sweep);
    let run = &chomp.json(&sweep)["runs"][0];
    let folder = run["run"].as_str().unwrap();
    let (eval, compared) =
        (chomp.json(&format!("eval {folder}")), chomp.json(&format!("compare {folder} classic")));
    chomp.text("report sweep");
    let page = chomp.read("sweep/report.html");
    for key in ["classic_share", "hard_accuracy", "outside_accuracy"] {
        let value = number(&run["score"][key]);
        assert_eq!([number(&eval[key]), number(&compared["players"][0][key])], [value; 2]);
        assert_eq!(table.contains(&key.replace('_', " ")), key != "classic_share", "{key}");
        assert!(page.contains(&format!("\">{:.4}<", (value * 1e4).floor() / 1e4)), "{key}");
        for file in ["sweep/runs.csv", "sweep/curves.csv"] {
            let text = chomp.read(file);
            let column = text.lines().next().unwrap().split(',').position(|name| name == key);
            let cell = text.lines().last().unwrap().split(',').nth(column.unwrap()).unwrap();
            assert!((cell.parse::<f64>().unwrap() - value).abs() < 1e-6, "{file} {key}");
        }
    }
    assert!(chomp.path("sweep/report.outside.svg").exists());

    // By hand: the control is scored on the same positions.
    chomp.write("all.txt", chomp.text("positions 5x6"));
    let bites = chomp.json_lines("move classic --batch all.txt");
    let outside = chomp.json_lines("positions 5x6").into_iter().zip(bites).filter(|(truth, _)| {
        let rows = truth["position"].as_array().unwrap();
        let (height, width) = (rows.len() as f64, number(&rows[0]));
        truth["outcome"] == "win" && (height.min(width) > 3.0 || height.max(width) > 4.0)
    });
    let marks: Vec<_> = outside
        .map(|(truth, answer)| truth["winning_bites"].as_array().unwrap().contains(&answer["bite"]))
        .collect();
    let share = marks.iter().filter(|&&mark| mark).count() as f64 / marks.len() as f64;
    assert_eq!(compared["players"][1]["outside_accuracy"], share);
    let text = chomp.text("compare classic exact --board 5x6 --outside 2x4");
    assert_eq!(text.lines().filter(|line| line.contains(" 2x4 ")).count(), 2, "{text}");
    assert_eq!(chomp.json("eval classic --board 5x6 --outside 4x3")["outside_accuracy"], share);
}
