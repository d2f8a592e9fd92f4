//! `docs/llm_engine.py`, against a mock server.

use serde_json::{Value, json};

use crate::harness::{Sandbox, number};

const EVAL: &str = "eval ENGINE --positions list --illegal wrong --answers saved";

fn run(chomp: &Sandbox, mut plan: Value) -> (Value, Vec<Value>) {
    plan["chomp"] = env!("CARGO_BIN_EXE_chomp").into();
    let seen: Value = chomp.python("mock_model.py", &plan.to_string()).parse().unwrap();
    (seen["results"].clone(), seen["requests"].as_array().unwrap().clone())
}

fn saying(content: impl Into<Value>) -> Value {
    json!({"message": {"content": content.into()}})
}

fn saved(chomp: &Sandbox) -> Vec<Value> {
    chomp.read("saved").lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs Python and the openai package"]
fn only_a_marked_final_answer_is_read() {
    let read = [
        "From (3, 3) I would lose.\n**BITE:** 1, 2",
        "Cutting at (1, 3) leaves too much.\nBITE: $\\boxed{(1,\\, 2)}$",
        "\\[\n\\boxed{\\text{BITE: } 1, 2}\n\\]",
        "So the answer is \\(\\boxed{1, 2}\\).",
        "<think>\nBITE: 1, 3\n</think>\nBITE: row 1, column 2",
        "BITE: 1, 3\n</think>\n### Final bite: (1,2).",
        "BITE: 1, 3\nNo, that loses.\nBITE:\n`1, 2`",
        "That settles it. BITE: 1, 2",
        "BITE: 1, 2\nTheir best bite: 1, 3",
        "- Bite: (1, 3)\n  leaves two cells.\n\nFinal answer: $\\boxed{(1, 2)}$",
        "BITE: 1, 3\nThat was hasty. It must be \\boxed{1, 2}",
        "BITE: 1,3\nSorry.\nBite: 1, 2",
        "Bite: 1, 3\nThat loses. Final answer: (1, 2)",
        "\\boxed{1, 2}\nBITE:\u{a0}1,\u{202f}2\nYour turn.",
    ];
    let declined = [
        "I bite at row 1, column 3.",
        "<think>\nBITE: 1, 3\n</think>\nThe second cell, then.",
        "[THINK]\nBITE: 1, 3",
        "BITE: 1, 3\nNo.\n**Final BITE: 1, 2**\nYour turn.",
        "BITE: 1, 3\nNo, I prefer BITE: 1, 2\nYour turn.",
        "BITE: 1, 2\nThe others lose:\n- Bite: 1, 4",
        "BITE: \\boxed{1, 3} or \\boxed{1, 2}",
        "BITE: -1, 3",
        "BITE: 1, 3.5",
        "BITE: 1, 3, 4",
        "BITE: 1, 3 or 1, 2",
        "BITE: 1, 3\nBITE: none",
        "BITE: 1, 2\nBITE: 1, 3\nOne of those wins.",
        "What about BITE: 1, 3\nIt loses, so I resign.",
        "What is left after the bite: [1, 3]",
    ];
    let chunks = json!([
        {"type": "thinking", "thinking": "BITE: 1, 3"},
        {"type": "text", "text": "BITE: 1, 2"},
    ]);
    let reasoned = json!({"message": {"content": "BITE: 1, 2", "reasoning": "BITE: 1, 3"}});
    let mut cases = vec![(reasoned, json!([1, 2])), (saying(chunks), json!([1, 2]))];
    cases.extend(read.map(|text| (saying(text), json!([1, 2]))));
    cases.extend(declined.map(|text| (saying(text), Value::Null)));

    // A single row is won only at 1,2.
    let (chomp, mut replies) = (Sandbox::new(), json!({}));
    let rows = Vec::from_iter((5..).take(cases.len()).map(|length| format!("[{length}]")));
    rows.iter().zip(&cases).for_each(|(row, (reply, _))| replies[row] = json!([reply]));
    replies["[1,2]"] = json!([saying("Take the second heap.\nMOVE: `[2, 2]`")]);
    chomp.write("list", rows.join("\n"));
    let nim = "move 'ENGINE --rules Nim' 1,2 --board 'nim 1,2'";
    let (results, _) = run(&chomp, json!({"replies": replies, "commands": [EVAL, nim]}));

    let saved = saved(&chomp);
    assert_eq!(saved.len(), cases.len(), "{results}");
    for answer in &saved {
        let (reply, bite) = &cases[number(&answer["position"][0]) as usize - 5];
        assert_eq!(answer["bite"], *bite, "{reply}");
    }
    assert_eq!(results[0]["illegal_answers"], declined.len());
    assert_eq!(results[1]["bite"], json!([2, 2]));
    let first = saved.iter().find(|answer| answer["position"] == json!([5])).unwrap();
    assert!(first["prompt"].as_str().unwrap().contains("\nX # # # #\n"));
    assert_eq!(
        json!([first["reasoning"], first["usage"]["total_tokens"]]),
        json!(["BITE: 1, 3", 10])
    );
}

#[test]
#[ignore = "needs Python and the openai package"]
fn a_failure_is_retried_or_stops_it_and_is_never_saved() {
    let draft = json!({"content": "BITE: 1, 3"});
    let error = |message| json!({"error": {"message": message, "code": message}});
    let stops = [
        (json!({"status": 429, "body": error("insufficient_quota")}), "insufficient_quota"),
        (json!({"body": error("overloaded")}), "overloaded"),
        (json!({"message": draft, "finish_reason": "length"}), "longer context"),
        (json!({"message": draft, "finish_reason": "error", "error": "no GPU"}), "no GPU"),
        (json!({"message": draft, "finish_reason": null}), "not 'stop'"),
    ];
    let mut script = Vec::from_iter(stops.iter().map(|(reply, _)| reply.clone()));
    script.push(json!({"status": 429, "headers": {"Retry-After": "1"}, "body": error("wait")}));
    script.push(json!({"status": 503, "headers": {"retry-after-ms": "1"}, "body": error("busy")}));
    script.push(saying("BITE: 1, 2"));

    let chomp = Sandbox::new();
    chomp.write("list", "5");
    let plan = json!({"replies": {"[5]": script}, "commands": vec![EVAL; stops.len() + 1]});
    let (results, requests) = run(&chomp, plan);
    for (sitting, (_, cause)) in stops.iter().enumerate() {
        assert!(results[sitting].as_str().unwrap().contains(cause), "{results}");
    }
    assert_eq!(results[stops.len()]["accuracy"], 1.0);
    assert_eq!((requests.len(), saved(&chomp).len()), (script.len(), 1));
    let [limited, again] = [0, 1].map(|later| &requests[stops.len() + later]);
    assert!(number(&again["time"]) - number(&limited["time"]) >= 1.0);
    assert_eq!(again["path"], "/v1/chat/completions");
}

#[test]
#[ignore = "needs Python and the openai package"]
fn it_sends_several_requests_at_once_up_to_a_limit() {
    let chomp = Sandbox::new();
    chomp.write("list", String::from_iter((2..=311).map(|length| format!("{length}\n"))));
    let plan = json!({"replies": {}, "commands": [EVAL], "together": 4});
    let (results, requests) = run(&chomp, plan.clone());
    assert!(results[0].as_str().unwrap().contains("--max-requests"), "{results}");
    assert_eq!((requests.len(), saved(&chomp).len()), (300, 300));
    let (results, requests) = run(&chomp, plan);
    assert_eq!((number(&results[0]["accuracy"]), requests.len()), (1.0, 10));
}
