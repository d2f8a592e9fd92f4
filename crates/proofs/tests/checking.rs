//! No certificate of something false may pass.

mod support;

use chomp_proofs::{Certificate, Claim};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};
use support::{classified, tables_of};

fn passes(certificate: &Value) -> bool {
    Certificate::read(&certificate.to_string()).is_ok_and(|certificate| certificate.check().is_ok())
}

fn certificate_of(pattern: &str) -> Value {
    let (found, tables) = classified(pattern);
    serde_json::to_value(tables.certificate(found.into())).unwrap()
}

const PATTERNS: [&str; 5] = ["a,b,4,2", "a,b,2,2", "a,3,3,1^b", "a,4,3,1^b", "3,3,2^a,1^b"];

#[test]
fn any_change_to_an_entry_and_any_missing_table_is_caught() {
    for certificate in PATTERNS.map(certificate_of) {
        assert!(passes(&certificate));
        for (index, table) in certificate["tables"].as_array().unwrap().iter().enumerate() {
            let entries =
                |key| (0..table[key].as_array().unwrap().len()).map(move |place| (key, place));
            for (key, place) in entries("start").chain(entries("cycle")) {
                for wrong in (0..24)
                    .chain([10_000_000, u32::MAX])
                    .filter(|&wrong| table[key][place] != wrong)
                {
                    let mut altered = certificate.clone();
                    altered["tables"][index][key][place] = wrong.into();
                    assert!(!passes(&altered), "{altered}");
                }
            }
            let mut altered = certificate.clone();
            altered["tables"].as_array_mut().unwrap().remove(index);
            assert!(!passes(&altered));
        }
    }
}

#[test]
fn a_period_that_only_shows_is_caught() {
    let (formula, tables) = tables_of("k+134, k+87, 48, 46");
    let mut certificate = serde_json::to_value(tables.certificate(formula.into())).unwrap();
    let last = certificate["tables"].as_array_mut().unwrap().last_mut().unwrap();
    last["start"].as_array_mut().unwrap().truncate(87);
    last["cycle"] = json!([134]);
    let flaw = Certificate::read(&certificate.to_string()).unwrap().check().unwrap_err();
    assert!(flaw.to_string().contains("2181"), "{flaw}");
}

#[test]
fn true_tables_prove_a_family_exactly_if_it_is_true() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut counts = [0, 0];
    let forms = ["a,b,4,2", "a,b,2", "a,3,3,1^(b)", "a,2,1^(b)", "a,b,b", "a,2^(b)", "a,b"];
    for mut certificate in ["a,b,4,2", "a,3,3,1^b"].map(certificate_of) {
        for _ in 0..6_000 {
            let step = random.random_range(1..=4);
            let size = |random: &mut Xoshiro256PlusPlus| {
                let step = if random.random_bool(0.9) { step } else { random.random_range(0..4) };
                format!("{step}k+{}", random.random_range(0..12))
            };
            let form = forms[random.random_range(0..forms.len())];
            let text = form.replace('a', &size(&mut random)).replace('b', &size(&mut random));
            let Ok(formula) = text.parse::<chomp_proofs::Formula>() else { continue };
            certificate["claim"] = serde_json::to_value(Claim::from(formula.clone())).unwrap();
            let is_true = chomp_proofs::Plan::for_formula(&formula).is_some_and(|plan| {
                plan.tables().unwrap().smallest_won(&formula).unwrap().is_none()
            });
            let has_its_tables = (certificate["class"] == "arms") == form.contains('^');
            assert!(passes(&certificate) == is_true || is_true && !has_its_tables, "{text}");
            counts[usize::from(is_true)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn a_classification_must_be_whole_and_of_its_pattern() {
    for certificate in PATTERNS.map(certificate_of) {
        let altered = |change: &dyn Fn(&mut Value)| {
            let mut altered = certificate.clone();
            change(&mut altered["claim"]["classification"]);
            passes(&altered)
        };
        for key in ["exceptions", "families"] {
            for index in 0..certificate["claim"]["classification"][key].as_array().unwrap().len() {
                assert!(!altered(&|claim| drop(claim[key].as_array_mut().unwrap().remove(index))));
            }
        }
        // Lost but of another pattern, and won.
        for (key, more) in [
            ("exceptions", json!([2, 1])),
            ("exceptions", json!([9, 9, 4, 2])),
            ("families", json!("k+1, k")),
        ] {
            assert!(!altered(&|claim| claim[key].as_array_mut().unwrap().push(more.clone())));
        }
        for pattern in ["a,b,2", "a,2,1^b"] {
            assert!(!altered(&|claim| claim["pattern"] = pattern.into()));
        }
    }
    // Every other member covers one period of the table, and no more.
    let mut halved = certificate_of("a,b,2");
    halved["claim"]["classification"]["families"] = json!(["2k+4, 2k+2, 2"]);
    assert!(!passes(&halved));
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let text = certificate_of("a,3,3,1^b").to_string();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let claim = Certificate::read(&text).unwrap().claim().clone();
    for _ in 0..20_000 {
        let mut bytes = text.clone().into_bytes();
        let place = random.random_range(0..bytes.len());
        let noise: &[&str] = &["", "0", "1", "7", "4294967295", "9999999", ",", "[]", "k", "-"];
        bytes.splice(place..=place, noise[random.random_range(0..noise.len())].bytes());
        if let Ok(damaged) = Certificate::read(&String::from_utf8(bytes).unwrap()) {
            assert!(damaged.check().is_err() || *damaged.claim() == claim, "{}", damaged.claim());
        }
    }
}
