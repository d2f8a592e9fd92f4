//! What we write, in the hands of the programs that it is for.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY};

#[test]
#[ignore = "needs TensorBoard"]
fn a_running_tensorboard_reads_each_metric_once_through_a_resume() {
    let chomp = Sandbox::new();
    chomp.text(&format!(
        "train quick.toml {TINY} --set iterations=5 --set save_seconds=0 --out run \
         --set score_checkpoints=true --set checkpoint_every=1"
    ));
    fs::remove_file(chomp.path("run/states/000005.state")).unwrap();
    let resume =
        json!([env!("CARGO_BIN_EXE_chomp"), "train", "--resume=run", "--set=iterations=8"]);
    let scalars =
        serde_json::from_str::<Value>(&chomp.python("read_events.py", &resume.to_string()))
            .unwrap();
    let metrics =
        ["loss", "visited", "believed_lost", "asked", "seconds"].map(|tag| ("metrics", tag));
    let scores = ["accuracy", "hard_accuracy", "certified_rectangles"].map(|tag| ("curve", tag));
    for (file, tag) in metrics.into_iter().chain(scores) {
        let point = |line| {
            let metrics: Value = serde_json::from_str(line).unwrap();
            json!([metrics["iteration"], f64::from(metrics[tag].as_f64().unwrap() as f32)])
        };
        let logged: Vec<_> = chomp.read(&format!("run/{file}.jsonl")).lines().map(point).collect();
        assert_eq!(logged.len(), 8);
        let number =
            |point: &Value| (point[0].as_u64(), point[1].as_f64().map(|value| value as f32));
        assert!(
            scalars[tag].as_array().unwrap().iter().map(number).eq(logged.iter().map(number)),
            "{tag}"
        );
    }
}
