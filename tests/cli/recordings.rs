//! The runs of players that are not ours, as Python stored them.

use crate::harness::{Sandbox, number};

#[test]
fn their_runs_are_scored_played_and_reported_with_no_python() {
    let chomp = Sandbox::new();
    for run in ["own-v1", "record-v1"] {
        let stored: serde_json::Value =
            serde_json::from_str(&chomp.read(&format!("{run}/score.json"))).unwrap();
        let scores = chomp.json(&format!("eval {run}"));
        for key in ["board", "method", "accuracy", "mistakes", "rectangles"] {
            assert_eq!(scores[key], stored[key], "{run}: {key}");
        }
        assert!(number(&scores["accuracy"]) < 1.0 && scores["hard_top_5"].is_null());
        let choice = chomp.json(&format!("move {run} 2"));
        assert!(choice["bite"] == serde_json::json!([1, 2]) && choice["policy"].is_null());
        chomp.refuses(&format!("eval {run} --simulations 4"), "cannot search");
        chomp.refuses(&format!("export {run} --out x.safetensors"), "only the answers");
    }
    chomp.refuses("train --resume own-v1 --set iterations=4", "as `network=`");
    chomp.refuses("train --resume record-v1", "only records");

    chomp.text("report own-v1 record-v1 policy-v1 --out report.html");
    let page = chomp.read("report.html");
    for words in ["63 weights and the body <code>external", "loop that is not the lab", "policy-v1"]
    {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("unfinished"));
}
