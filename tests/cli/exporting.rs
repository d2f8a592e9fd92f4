//! Networks for other programs.

use std::{collections::BTreeMap, fs};

use serde_json::{Value, json};

use crate::harness::{Sandbox, TINY, number};

#[test]
fn export_writes_safetensors_and_overwrites_nothing() {
    let chomp = Sandbox::new();
    assert_eq!(chomp.json("export run-v1 --layout burn")["file"], "run-v1.safetensors");
    let file = fs::read(chomp.path("run-v1.safetensors")).unwrap();
    let (length, rest) = file.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let input = &serde_json::from_slice::<Value>(header).unwrap()["body.mlp.input.weight"];
    assert_eq!(json!([input["dtype"], input["shape"]]), json!(["F32", [59, 8]]));
    let [from, to] = [0, 1].map(|end| input["data_offsets"][end].as_u64().unwrap() as usize);
    let checkpoint = fs::read(chomp.path("run-v1/checkpoints/000020.ckpt")).unwrap();
    assert!(checkpoint[checkpoint.len() - 4 - data.len()..].starts_with(&data[from..to]));

    chomp.refuses("export run-v1", "already exists");
    for other in ["x.pt", "x.html", "x.onnx.gz"] {
        chomp.refuses(&format!("export run-v1 --out {other}"), ".onnx and .safetensors");
        assert!(!chomp.path(other).exists());
    }
    chomp.refuses("export exact", "no network");
    chomp.refuses("export sweep-v1/memory,seed=1", "no network");
}

#[test]
fn the_default_layout_is_torch_which_turns_every_linear_weight_and_nothing_else() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train alphazero {TINY} --set network.body=conv --out conv"));
    for player in ["run-v1", "td-v1", "conv"] {
        let [burn, torch] = [("burn", "--layout burn"), ("torch", "")].map(|(layout, flag)| {
            let file = format!("{player}-{layout}.safetensors");
            assert_eq!(
                chomp.json(&format!("export {player} {flag} --out {file}"))["layout"],
                layout
            );
            tensors(&fs::read(chomp.path(&file)).unwrap())
        });
        assert!(burn.keys().eq(torch.keys()) && burn.contains_key("output.weight"));
        for (name, (shape, numbers)) in burn {
            let expected = match shape[..] {
                [inputs, outputs] if name != "body.windows.table" => {
                    let at = |place: usize| numbers[place % inputs * outputs + place / inputs];
                    (vec![outputs, inputs], (0..numbers.len()).map(at).collect())
                }
                _ => (shape, numbers),
            };
            assert_eq!(torch[&name], expected, "{name}");
        }
    }
}

/// The shape and the numbers of each tensor in a safetensors file.
fn tensors(file: &[u8]) -> BTreeMap<String, (Vec<usize>, Vec<[u8; 4]>)> {
    let (length, rest) = file.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let mut header: BTreeMap<String, Value> = serde_json::from_slice(header).unwrap();
    header.remove("__metadata__");
    let tensor = |(name, entry): (String, Value)| {
        let [shape, ends]: [Vec<usize>; 2] = ["shape", "data_offsets"]
            .map(|key| serde_json::from_value(entry[key].clone()).unwrap());
        (name, (shape, data[ends[0]..ends[1]].as_chunks().0.to_vec()))
    };
    header.into_iter().map(tensor).collect()
}

#[test]
fn an_export_has_the_same_bytes_each_time() {
    let chomp = Sandbox::new();
    let exports = Vec::from_iter((0..12).map(|time| {
        chomp.text(&format!("export td-v1 --layout torch --out {time}"));
        fs::read(chomp.path(&time.to_string())).unwrap()
    }));
    assert!(exports.iter().all(|bytes| *bytes == exports[0]));
}

#[test]
fn onnx_is_refused_for_a_network_that_sees_more_than_a_bars_cells() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train nim {TINY} --set network.body=conv --out heaps"));
    for (player, cause) in [
        ("run-v1", "network.inputs = \"cells\""),
        ("td-v1", "hashed windows"),
        ("heaps", "a relative"),
        ("exact", "no network"),
        ("run-v1 --layout torch", "--layout is for safetensors"),
    ] {
        chomp.refuses(&format!("export {player} --out x.onnx"), cause);
    }
    assert!(!chomp.path("x.onnx").exists());
}

/// The row lengths of every position of a board, a line each.
fn every_position(rows: u32, cols: u32) -> Vec<String> {
    let starting_with = |first: u32| {
        let rests = if rows > 1 { every_position(rows - 1, first) } else { Vec::new() };
        rests.into_iter().map(move |rest| format!("{first},{rest}")).chain([first.to_string()])
    };
    (1..=cols).flat_map(starting_with).collect()
}

#[test]
#[ignore = "needs onnxruntime"]
fn onnxruntime_plays_as_move_does() {
    let chomp = Sandbox::new();
    let mut cases = Vec::new();
    for body in ["mlp --set network.inputs=cells", "conv", "resnet"] {
        for (method, [rows, cols], symmetric) in [
            ("policy_iteration", [6, 7], true),
            ("afterstate", [6, 7], true),
            ("policy_iteration", [5, 3], true),
            ("policy_iteration", [4, 4], true),
            ("alphazero", [4, 5], false),
        ] {
            let run = format!("run{}", cases.len());
            chomp.text(&format!(
                "train {rows}x{cols} --out {run} --set method={method} --set network.body={body} \
                 --set network.symmetric={symmetric} --set network.width=8 --set network.blocks=2 \
                 --set iterations=1 --set training.steps=4 --set training.batch=32"
            ));
            let exported = chomp.json(&format!("export {run} --out {run}.onnx"));
            let mut bars = vec![([rows, cols], every_position(rows, cols))];
            if body == "resnet" {
                let wide = ["11x16", "16,16,9,9,2", "3x16", "11x2", "9,4,4,4,1,1,1,1,1", "16"];
                bars.push(([11, 16], wide.map(String::from).into()));
                bars.push(([9, 3], every_position(9, 3)));
            }
            for (size, positions) in bars {
                let moves = format!("moves{}", cases.len());
                chomp.write("positions", positions.join("\n"));
                chomp.write(&moves, chomp.text(&format!("move {run} --batch positions --json")));
                let expected = json!([positions.len(), [], exported["provenance"]]);
                cases.push((json!([exported["file"], size, moves]), expected));
            }
        }
    }
    let (cases, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let found: Value = chomp.python("run_onnx.py", &json!(cases).to_string()).parse().unwrap();
    assert_eq!(found[0]["positions"], 1715);
    for (case, expected) in expected.iter().enumerate() {
        let found = &found[case];
        let seen = json!([found["positions"], found["other_bites"], found["provenance"]]);
        assert_eq!(seen, *expected);
        assert!(
            number(&found["policy_error"]).max(number(&found["value_error"])) < 1e-5,
            "{found}"
        );
    }
}
