//! `prove`, `classify` and `check`, and what `discover` and `solve` take from them.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::harness::{Sandbox, in_project};

fn mined_families(chomp: &Sandbox) -> Vec<Value> {
    let mut families = chomp.json("discover pretrained")["families"].as_array().unwrap().clone();
    families.retain(|family| family["status"] == "confirmed");
    assert_eq!(families.len(), 14);
    families
}

fn argument(family: &Value) -> String {
    family["formula"].as_str().unwrap().replace(' ', "␣")
}

#[test]
fn the_mined_families_are_proved_with_a_reply_to_every_bite() {
    let chomp = Sandbox::new();
    for family in mined_families(&chomp) {
        assert_eq!([&family["proved"], &family["strategy"]["complete"]], [true, true]);
        let proof = chomp.json(&format!("prove {} --out proof.json", argument(&family)));
        assert_eq!((&proof["status"], &proof["counterexample"]), (&json!("proved"), &Value::Null));
        assert_eq!(proof["replies"], family["strategy"]["replies"]);
        let checked = chomp.json("check proof.json");
        assert_eq!(checked["valid"], true);
        assert_eq!(checked["replies"], proof["replies"].as_array().unwrap().len());
    }
    let replies = chomp.text("prove 2k+5,3,3,2,1^(2k)");
    for line in [
        "To 1,4 for k from 2, reply 8,1",
        "To 1,4 for k = 0, reply 3,2",
        "To j,1 for j from 5 to 2k+4 in steps of 2, reply 1,j+1",
    ] {
        assert!(replies.contains(line), "{replies}");
    }
}

#[test]
fn without_a_proof_there_is_a_counterexample_or_a_reason() {
    let chomp = Sandbox::new();
    let late = chomp.json("prove k+134,k+87,48,46 --out none.json --lean none.lean");
    assert_eq!(
        (&late["status"], &late["counterexample"]),
        (&json!("refuted"), &json!([2228, 2181, 48, 46]))
    );
    assert!(!chomp.path("none.json").exists() && !chomp.path("none.lean").exists());
    // Padhi's family has three chains, and fails at k = 5.
    let padhi = chomp.json("prove k+2,k+2,k+2,1^(2k+1)");
    assert_eq!(padhi["counterexample"], json!([vec![7; 3], vec![1; 11]].concat()));
    let open = chomp.json("prove 30000k+4,30000k+2,30000k+2 --seconds 0.5");
    assert_eq!((&open["status"], &open["counterexample"]), (&json!("unknown"), &Value::Null));
    assert!(open["reason"].as_str().unwrap().contains("more than two chains"));
    assert_eq!(chomp.json("prove k+1,k^m")["counterexample"], json!([2]));
    assert_eq!(chomp.json("prove k+1,k^m --seconds 0")["status"], "unknown");
    assert_eq!(chomp.json("prove k+2,(k+1)^(m+1)")["counterexample"], json!([2, 1, 1]));
    chomp.refuses("prove k+1,k --seconds=-1", "negative");
}

const THREE_CHAINS: [&str; 5] = [
    "3k+3,2^(2k+1)",
    "3k+3,2^(2k),1,1",
    "3k+4,3,2^(2k)",
    "2k+4m+6p+5,2m+2,1^(2k+3m+6p+2)",
    "2k+2000001,600001,1^(2k+2299999)",
];

#[test]
fn three_chains_are_proved_classified_and_solved() {
    let chomp = Sandbox::new();
    for family in THREE_CHAINS {
        let proof = chomp.json(&format!("prove {family} --out proof.json"));
        assert_eq!(proof["reason"], "every member is lost, by the theorem of three chains");
        assert_eq!(chomp.json("check proof.json")["valid"], true);
    }
    assert!(chomp.text("classify a,b,1^c").contains("ceil(3(a-b)/2)"));
    assert_eq!(chomp.json("classify (x,y,2,1^n)")["pattern"], "a,b,2,1^c");
    chomp.refuses("classify a,b,1^c --out proof.json", "--lean");
    // 466668 + 466668/2 is the number of rows.
    let solution = chomp.json("solve 1000000,600000,1^700000");
    assert_eq!(solution["winning_bites"], json!([[1, 466669]]));
    assert_eq!(solution["ground"], "three_chain_theorem");
}

#[test]
fn a_formula_in_print_is_proved_from_its_least_value() {
    let chomp = Sandbox::new();
    assert!(chomp.text("prove (a,a-1,0,0)").starts_with("Your a begins at 1, the least value"));
    let proof = chomp.json("prove (a+11,a+7,5)␣for␣a>=0");
    assert_eq!((&proof["status"], &proof["least_values"]), (&json!("proved"), &json!({"a": 0})));
}

#[test]
fn classify_names_the_period_the_exceptions_and_the_families() {
    let chomp = Sandbox::new();
    let two =
        json!({"pattern": "a,b,2", "period": 1, "exceptions": [], "families": ["k+4, k+2, 2"]});
    assert_eq!(chomp.json("classify a,b,2"), two);
    let one = json!({"pattern": "a,b,1", "period": null, "exceptions": [[3, 1, 1], [2, 2, 1]], "families": []});
    assert_eq!(chomp.json("classify a,b,1"), one);
    assert!(chomp.text("classify a,4,4,4,1^b").contains("period 24"));
    chomp.refuses("classify a,12^11,1^b", "705432 shapes");
    chomp.refuses("classify a,7^6,1^b --memory 100kB", "memory");
    chomp.refuses("classify a,b,c", "a,b,5,3");
    chomp.refuses("classify a,b --out quick.toml", "other than a proof");
    chomp.refuses("prove k+1,k --lean nowhere/proof.lean", "folder");
}

#[test]
fn check_succeeds_only_for_a_valid_certificate() {
    let chomp = Sandbox::new();
    for sample in
        ["family-v1.json", "classification-v1.json", "replies-v2.json", "three-chains-v2.json"]
    {
        assert!(chomp.text(&format!("check {sample}")).starts_with("Valid"));
    }
    let valid = chomp.read("family-v1.json");
    chomp.write("false.json", valid.replace("k+4", "k+5"));
    let output = chomp.command("check false.json --json --lean false.lean").output().unwrap();
    let verdict: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &verdict["valid"]), (Some(1), &json!(false)));
    assert!(!chomp.path("false.lean").exists());
    chomp.refuses("check family-v1.json --lean family-v1.json", "other than a proof");
    chomp.write("later.json", valid.replace(r#""format":1"#, r#""format":3"#));
    chomp.refuses("check later.json", "format 3");
    chomp.refuses("check quick.toml", "not a certificate");
    chomp.refuses("check absent.json", "absent.json");
}

#[test]
fn long_chains_are_solved_by_periodicity() {
    let chomp = Sandbox::new();
    for position in ["1000000,999990,5,3,2", "2003,2,1^2000", "4,4,2^500000,1^3"] {
        assert_eq!(chomp.json(&format!("solve {position}"))["ground"], "periodicity");
    }
    assert_eq!(chomp.json("solve 2003,2,1^2000")["outcome"], "loss");
    assert_eq!(chomp.json("solve 2004,2,1^2000")["winning_bites"], json!([[1, 2004]]));
    assert_eq!(chomp.json("solve 7,7,3,3")["ground"], "sieve");
}

/// Whether Lean accepts a file, and what it says.
fn lean(chomp: &Sandbox, file: &str) -> (bool, String) {
    let output = Command::new("lean").arg(chomp.path(file)).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

/// The general argument is the same in every file and takes nearly all the time. So the first file
/// is given as it is written, and the others follow it, with their copies left out.
fn assert_lean_accepts(chomp: &Sandbox, argument: &str, commands: impl Iterator<Item = String>) {
    let [rules, outcomes, argument] = ["rules", "outcomes", argument].map(|name| {
        fs::read_to_string(in_project(&format!("crates/proofs/src/lean/{name}.lean"))).unwrap()
    });
    let (mut all, mut expected) = (String::new(), String::new());
    for (index, command) in commands.enumerate() {
        chomp.text(&format!("{command} --lean proof.lean"));
        let file = chomp.read("proof.lean");
        let own = file.strip_prefix(&rules).unwrap().split_once(&format!("{outcomes}\n{argument}"));
        let (claim, proof) = own.unwrap();
        let (text, name) = match index {
            0 => (file.clone(), "claim".to_owned()),
            _ => (
                format!("namespace P{index}\n{claim}{proof}end P{index}\n"),
                format!("P{index}.claim"),
            ),
        };
        all += &text;
        expected +=
            &format!("'{name}' depends on axioms: [propext, Classical.choice, Quot.sound]\n");
    }
    chomp.write("all.lean", all);
    assert_eq!(lean(chomp, "all.lean"), (true, expected));
}

#[test]
fn the_claim_that_lean_is_given_says_what_it_should() {
    let chomp = Sandbox::new();
    let claims = [
        (
            "prove k+4,k+2,2",
            "∀ k : Nat,
  Real (runs [(k + 4, 1), (k + 2, 1), (2, 1)]) ∧
  Is .lost (runs [(k + 4, 1), (k + 2, 1), (2, 1)])
",
        ),
        (
            "classify a,b,2",
            "∀ a b : Nat, 1 ≤ a ∧ b ≤ a ∧ 2 ≤ b →
  Real (runs [(a, 1), (b, 1), (2, 1)]) ∧ (Is .lost (runs [(a, 1), (b, 1), (2, 1)]) ↔
    ∃ a₀ b₀ step k, (a₀, b₀, step) ∈ lines ∧ a = a₀ + step * k ∧ b = b₀ + step * k)
",
        ),
        (
            "classify a,b,1^c",
            "∀ a b c : Nat, 1 ≤ b → b ≤ a →
  Real (runs [(a, 1), (b, 1), (1, c)]) ∧ (Is .lost (runs [(a, 1), (b, 1), (1, c)]) ↔ c + 2 =
    if (a + b) % 2 = 0 then (2 * a + b) / 2 else min ((2 * a - b + 1) / 2) ((3 * (a - b) + 1) / 2))
",
        ),
    ];
    for (command, claim) in claims {
        chomp.text(&format!("{command} --lean proof.lean"));
        let file = chomp.read("proof.lean");
        assert!(file.contains(&format!(" : Prop := {claim}\n")), "{file}");
        assert!(file.contains(":= p 0 0 ∧ ∀ i j, p (i + 1) j ∨ p i (j + 1) → p i j\n"));
        assert!(file.contains("Lean 4.33"));
        for word in ["sorry", "native_decide", "\naxiom", "cond_true", "cond_false"] {
            assert!(!file.contains(word), "{word}");
        }
    }
}

#[test]
#[ignore = "needs Lean"]
fn lean_accepts_what_is_proved() {
    let chomp = Sandbox::new();
    let mined =
        mined_families(&chomp).into_iter().map(|family| format!("prove {}", argument(&family)));
    let others =
        ["prove 2^(2k+3m),1", "classify a,b,5,3", "classify a,3,3,1,1^b", "classify 3,3,2^a,1^b"];
    let commands = mined.chain(others.map(String::from)).chain(["check family-v1.json".into()]);
    assert_lean_accepts(&chomp, "two_chains", commands);
}

#[test]
#[ignore = "needs Lean"]
fn lean_accepts_the_formulas_for_three_chains_and_their_cases() {
    let families = THREE_CHAINS.map(|family| format!("prove {family}"));
    let others = ["classify a,b,1^c", "classify a,b,2,1^c", "check three-chains-v2.json"];
    assert_lean_accepts(
        &Sandbox::new(),
        "three_chains",
        families.into_iter().chain(others.map(String::from)),
    );
}

#[test]
#[ignore = "needs Lean"]
fn lean_rejects_a_false_claim_and_a_false_table() {
    let chomp = Sandbox::new();
    // It holds for two members, and the whole file is made for it.
    let formula: chomp_proofs::Formula = "k+6, k+3, 3".parse().unwrap();
    let mut text = Vec::new();
    let tables = chomp_proofs::Plan::for_formula(&formula).unwrap().tables().unwrap();
    tables.certificate(formula.into()).write_lean(&mut text).unwrap();
    chomp.write("claim.lean", text);
    chomp.text("prove k+4,k+2,2 --lean table.lean");
    chomp.write("table.lean", chomp.read("table.lean").replacen("[1], 0x0", "[1], 0x1", 1));
    // The tables are checked one by one, and the first that fails is left as a case with no proof.
    for (file, cause) in [("claim.lean", "is false"), ("table.lean", "Missing cases")] {
        let (is_accepted, said) = lean(&chomp, file);
        assert!(!is_accepted && said.contains(cause), "{file}: {said}");
    }
}

#[test]
fn a_refutation_says_that_an_earlier_proof_is_still_in_its_file() {
    let chomp = Sandbox::new();
    let says_so = || chomp.status("prove k+3,k+1 --out proof").1.contains("an earlier proof");
    assert!(!says_so() && !chomp.path("proof").exists());
    chomp.text("prove k+2,k+1 --out proof");
    let earlier = chomp.read("proof");
    assert!(says_so() && chomp.read("proof") == earlier);
}
