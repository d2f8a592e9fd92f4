//! What a run says of its progress, and the measures behind that.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::Value;

use crate::harness::{Sandbox, TINY, number};

fn metrics(chomp: &Sandbox, run: &str) -> Vec<Value> {
    chomp.read(&format!("{run}/metrics.jsonl")).lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn the_curriculum_grows_and_the_mistakes_die_out() {
    let chomp = Sandbox::new();
    for method in ["td", "policy_iteration"] {
        chomp.text(&format!("train 5x6 --set method={method} --out {method}"));
        let lines = metrics(&chomp, method);
        let column = |key: &str| Vec::from_iter(lines.iter().map(|line| number(&line[key])));
        let (curriculum, mistakes) = (column("curriculum"), column("mistakes"));
        assert!(curriculum.is_sorted() && curriculum[0] < 0.2, "{curriculum:?}");
        assert!(mistakes.iter().any(|&count| count > 0.0), "{mistakes:?}");
        assert_eq!([curriculum.last(), mistakes.last()], [Some(&1.0), Some(&0.0)]);
    }
    let checked = Vec::from_iter(metrics(&chomp, "td").iter().map(|line| line["checked"] == 1.0));
    assert_eq!(checked.iter().position(|&is_all| is_all), Some(checked.len() - 1));
}

#[test]
fn a_run_that_stops_when_perfect_shows_no_share_of_its_budget() {
    let chomp = Sandbox::new();
    // With no training, it never gets anywhere.
    let line = "train 6x7 --set td.passes=0 --set iterations=9000000";
    let mut child = chomp.command(line).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let [budget, progress] =
        ["It stops", "After "].map(|first| said.find(|it| it.starts_with(first)));
    child.kill().unwrap();
    child.wait().unwrap();
    let (budget, progress) = (budget.unwrap(), progress.unwrap());
    assert!(budget.ends_with("its budget of 9000000 iterations or 300 seconds"), "{budget}");
    assert!(progress.contains(", curriculum "), "{progress}");
    assert!(["left", "9000000", "loss"].iter().all(|word| !progress.contains(word)), "{progress}");

    let (_, said) = chomp.status(&format!("train quick {TINY} --set board=3x3"));
    assert!(said.contains("100%, 0s left: iteration 2 of 2"), "{said}");
}

#[test]
fn a_budget_of_time_cuts_the_games_of_td_short_and_the_run_still_goes_on() {
    let chomp = Sandbox::new();
    let line = "train 7x8 --set until=budget --set td.reviews=100000000 --set max_seconds=1e-9";
    chomp.text(&format!("{line} --out run"));
    assert!(number(&metrics(&chomp, "run")[0]["asked"]) < 100.0);
    let more = "--set until=perfect --set td.reviews=9000 --set max_seconds=999";
    assert_eq!(chomp.json(&format!("train --resume run {more}"))["perfect"], true);
}
