//! What a report counts, what it says, and which files it touches.

use std::fs;

use crate::harness::{Sandbox, TD, TINY, number};

/// The text of the first cell with a title.
fn cell(page: &str, title: &str) -> String {
    let rest = page.split_once(&format!("title=\"{title}\">")).unwrap().1;
    rest.split("<td").next().unwrap().replace("<small>", "").replace("</small>", "")
}

/// The words of a plot, however its rows are broken.
pub fn words(chomp: &Sandbox, plot: &str) -> String {
    let svg = chomp.read(plot);
    let rows = svg.lines().filter(|line| !line.starts_with('<'));
    rows.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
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
    let plot = words(&chomp, "page.accuracy.svg");
    for said in [
        "Accuracy during training, on 5x6",
        "mean of 3 seeds; where dotted, of as few as 2",
        "A band is the range of the seeds, not their standard deviation.",
        "Where a line is dotted, some seeds are missing. A grey dashed line is a baseline",
    ] {
        assert!(plot.contains(said), "{said} is not in {plot}");
    }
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
fn the_classic_share_stands_once_and_in_no_row() {
    let chomp = Sandbox::new();
    let share = number(&chomp.json("eval run-v1")["classic_share"]);
    let share = format!("{:.4}", (share * 1e4).floor() / 1e4);
    for line in ["eval run-v1", "compare run-v1 exact", "eval run-v1 --simulations 0,2"] {
        let text = chomp.text(line);
        assert_eq!(text.matches("classic share").count(), 1, "{text}");
        assert!(text.contains(&format!("\nTwo textbook rules win a classic share of {share} (")));
    }
    chomp.text("report run-v1 --no-rules --out page.html");
    let page = chomp.read("page.html");
    let (table, rest) = page.split_once("</table>").unwrap();
    assert!(!table.contains("lassic share") && rest.contains(&format!("{share}</span> on 3x4")));
}

#[test]
fn what_is_wrong_or_left_out_is_said() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train quick.toml {TINY} {TD} --set board=4x5 --out runs/a"));
    chomp.refuses("report runs", "`chomp report runs/*/`");
    chomp.refuses("report runs/a --out nodir/x.html", "its folder does not exist");

    fs::remove_file(chomp.path("runs/a/curve.jsonl")).unwrap();
    chomp.write("runs/a/checkpoints/000001.ckpt", "damage");
    let (status, notes) = chomp.status("report runs/a --no-rules --out page.html");
    assert!(status == 0 && notes.contains("000001.ckpt\" cannot be read"), "{notes}");
    let page = chomp.read("page.html");
    for said in ["because the other checkpoints are damaged", "000001.ckpt", "<code>--no-rules"] {
        assert!(page.contains(said), "{said}");
    }
    chomp.write("runs/a/checkpoints/000002.ckpt", "damage");
    chomp.refuses("report runs/a", "`chomp train --resume` restores it");

    chomp.text("report run-v1 --no-rules --out page.html");
    assert!(chomp.read("page.html").contains("because only the last checkpoint was kept"));
    assert!(words(&chomp, "page.accuracy.svg").contains("only one checkpoint was kept"));
}

#[test]
fn an_unfinished_run_shows_what_it_has_so_far() {
    let chomp = Sandbox::new();
    let perfect = "--set board=5x6 --set until=perfect";
    chomp.text(&format!("train quick.toml {TINY} {TD} {perfect} --out run"));
    for file in ["score.json", "curve.jsonl", "checkpoints/000002.ckpt"] {
        fs::remove_file(chomp.path("run").join(file)).unwrap();
    }
    chomp.text("report run --no-rules --out page.html");
    let page = chomp.read("page.html");
    assert!(page.contains("at iteration 2, and stops once") && page.contains("been kept so far"));

    fs::remove_file(chomp.path("run/checkpoints/000001.ckpt")).unwrap();
    chomp.text("report run --out page.html");
    assert!(chomp.read("page.html").contains("no checkpoint yet, and so no scores: run."));
    assert_eq!(plots(&chomp), ["page.loss-so-far.svg"]);
}

#[test]
#[cfg(unix)]
fn a_run_trains_on_unharmed_while_it_is_reported() {
    use std::process::Stdio;

    use crate::harness::{signal, wait_until};

    let chomp = Sandbox::new();
    let train = format!("train quick.toml {TINY} --set board=4x5 --set training.cooldown_share=0");
    let mut command = chomp.command(&format!("{train} --set iterations=10000000 --out run"));
    let mut trainer = command.stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| chomp.iterations_logged("run") > 0);
    let statuses = [(); 5].map(|()| chomp.status("report run --no-rules --simulations 0"));
    let is_training = trainer.try_wait().unwrap().is_none();
    signal(&trainer, "INT");
    trainer.wait().unwrap();
    assert!(is_training && statuses.iter().all(|(status, _)| *status == 0), "{statuses:?}");

    let done = chomp.iterations_logged("run");
    chomp.text(&format!("{train} --set iterations={done} --out alone"));
    let last = |run| fs::read(chomp.path(&format!("{run}/checkpoints/{done:06}.ckpt"))).unwrap();
    assert!(last("run") == last("alone"));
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

#[test]
#[ignore = "needs Chromium and Playwright"]
fn the_laws_and_the_errors_of_a_wide_bar_can_be_read_on_a_phone() {
    let chomp = Sandbox::new();
    chomp.text("train long-3x200 --set board=3x40 --set iterations=12 --set training.warmup_steps=20 --set training.steps=30 --set training.batch=128 --out run");
    chomp.text("report run --out page.html");
    assert_eq!(chomp.python("read_laws.py", "page.html"), "done\n");
}
