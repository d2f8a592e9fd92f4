//! What a report counts, what it says, and which files it touches.

use std::fs;

use crate::harness::{Sandbox, TD, TINY};

/// The text of the first cell with a title.
fn cell(page: &str, title: &str) -> String {
    let rest = page.split_once(&format!("title=\"{title}\">")).unwrap().1;
    rest.split("<td").next().unwrap().replace("<small>", "").replace("</small>", "")
}

fn plots(chomp: &Sandbox) -> Vec<String> {
    chomp.list(".").into_iter().filter(|name| name.ends_with(".svg")).collect()
}

#[test]
fn each_finished_seed_counts_once() {
    let chomp = Sandbox::new();
    let train = |seed, out| {
        let settings = format!("{TINY} {TD} --set board=5x6 --set seed={seed}");
        chomp.json(&format!("train quick.toml {settings} --out {out}"))["wrong_positions"].clone()
    };
    let [a, b] = [train(1, "a"), train(2, "b")].map(|wrong| wrong.as_f64().unwrap());
    assert_ne!(a, b);
    let wrong = format!("{:.2} ± {:.2} of", (a + b) / 2.0, (a - b).abs() / 2.0_f64.sqrt());
    train(1, "twin");
    train(3, "cut");
    for file in ["score.json", "curve.jsonl", "checkpoints/000002.ckpt"] {
        fs::remove_file(chomp.path("cut").join(file)).unwrap();
    }

    chomp.text("report a b ./a b/../a twin --no-rules --out page.html");
    let page = chomp.read("page.html");
    assert_eq!(cell(&page, "Seeds"), "1, 2");
    assert!(cell(&page, "Wrong").starts_with(&wrong) && page.contains("left out: twin."));
    assert!(chomp.read("page.accuracy.svg").contains("a (mean of 2 seeds)"));

    chomp.text("report cut a b --no-rules --out page.html");
    let page = chomp.read("page.html");
    assert!(cell(&page, "Seeds") == "1, 2" && cell(&page, "Wrong").starts_with(&wrong));
    let plot = chomp.read("page.accuracy.svg");
    assert!(plot.contains("mean of 3 seeds") && plot.contains("as few as 2"), "{plot}");
}

#[test]
fn it_claims_no_visits_of_td_and_no_families_that_it_lacks() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train quick.toml {TINY} {TD} --set board=2x2 --out learned"));
    chomp.text("report learned --out page.html");
    let page = chomp.read("page.html");
    assert!(!page.to_lowercase().contains("visited") && !chomp.path("page.visited.svg").exists());
    assert!(page.contains("No family of lost positions") && !page.contains("these families"));

    chomp.text("report learned sweep-v1/memory,seed=1 --out page.html");
    let visits = chomp.read("page.visited.svg");
    assert!(visits.contains("memory") && !visits.contains("learned"));
    for command in ["report learned", "explore exact"] {
        chomp.refuses(&format!("{command} --coords puzzle"), "leave out --coords puzzle");
    }
}

#[test]
fn it_replaces_its_own_plots_and_no_other_file() {
    let chomp = Sandbox::new();
    let report = "report td-v1 --no-rules --out page.html";
    chomp.text(report);
    let own = plots(&chomp);
    let with_visits = "report sweep-v1/memory,seed=1 --no-rules --out page.html";
    chomp.text(with_visits);
    assert!(chomp.path("page.visited.svg").exists());
    fs::remove_file(chomp.path("page.html")).unwrap();
    chomp.text(report);
    assert_eq!(plots(&chomp), own);

    // A release's plots have no seal, and its page holds a copy of each.
    let signature = r#"<meta name="generator" content="Chomp Lab">"#;
    chomp.write("page.html", format!("{signature}<figure><svg>old</svg>\n</figure>"));
    for name in ["page.accuracy.svg", "page.outside.svg"] {
        chomp.write(name, "<svg>old</svg>\n");
    }
    chomp.text(report);
    assert_eq!(plots(&chomp), own);

    let (page, plot) = (chomp.read("page.html"), chomp.read("page.accuracy.svg"));
    let edited = plot.replace("iteration", "round");
    for (name, text) in [("page.outside.svg", &edited), ("page.copy.accuracy.svg", &plot)] {
        chomp.write(name, text);
        chomp.text(report);
        assert_eq!(&chomp.read(name), text);
    }
    for text in ["<svg>mine</svg>", "", &edited] {
        chomp.write("page.accuracy.svg", text);
        chomp.refuses(with_visits, "page.accuracy.svg\" already exists");
        assert_eq!([chomp.read("page.accuracy.svg"), chomp.read("page.html")], [text, &page]);
    }
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn a_report_explains_itself_in_a_browser() {
    let chomp = Sandbox::new();
    let lists = "--set seed=[1,2,3] --set network.slots=[64,4096]";
    chomp.text(&format!("sweep quick.toml {TINY} {TD} --set board=5x6 {lists} --out sweep"));
    let heaps =
        "--set board=nim␣2,3,4 --set network.body=tuples --set td.games=1 --set td.reviews=1";
    chomp.text(&format!("train quick.toml {TINY} {TD} {heaps} --out heaps"));
    chomp.text("report sweep heaps sweep-v1/memory,seed=1 sweep --out page.html");
    assert_eq!(chomp.python("read_report.py", "page.html"), "done\n");
}
