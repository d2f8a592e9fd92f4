//! What we write, in the hands of the programs that it is for.

use std::{fs, time::SystemTime};

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY};

#[test]
fn event_files_have_the_usual_names_even_in_a_run_of_the_first_release() {
    let chomp = Sandbox::new();
    let began = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    for iterations in [21, 22] {
        chomp.text(&format!("train --resume td-v1 --set iterations={iterations}"));
    }
    let mut names = chomp.list("td-v1");
    names.retain(|name| name.contains("tfevents"));
    let iterations_in = |name: &String| {
        let (time, host) = name.strip_prefix("events.out.tfevents.")?.split_once('.')?;
        let bytes = fs::read(chomp.path("td-v1").join(name)).ok()?;
        (time.parse::<u64>().ok()? >= began && !host.is_empty())
            .then(|| String::from_utf8_lossy(&bytes).matches("believed_lost").count())
    };
    assert_eq!(Vec::from_iter(names.iter().map(iterations_in)), [Some(21), Some(1)]);
}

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
