//! The plots of a sweep, and strength against search.

use crate::{
    harness::{Sandbox, TD, TINY},
    reporting::words,
};

const GRID: &str = "method = 'policy_iteration'\nseed = [1, 2]\n\
    [variants.small]\nboard = '2x2'\nnetwork.width = [16, 4]\niterations = 30\n\
    [variants.large]\nboard = '4x5'\nnetwork.width = [4, 8, 32]\nnetwork.blocks = [1, 2]\niterations = 2";

#[test]
fn a_sweep_has_a_line_for_each_board_and_each_setting_of_the_other_keys() {
    let chomp = Sandbox::new();
    chomp.write("grid.toml", GRID);
    chomp.text("sweep grid.toml --out sweep");
    let runs = chomp.read("sweep/runs.csv");
    assert!(runs.lines().next().unwrap().ends_with(",board,weights,network.blocks,network.width"));
    chomp.text("report sweep --no-rules --out page.html");
    for plot in ["weights", "cpu", "network-width"] {
        let words = words(&chomp, &format!("page.error-{plot}.svg"));
        for said in [
            ", on 4x5 and 2x2",
            "large,network.blocks=1 on 4x5 (mean of 2 seeds)",
            "large,network.blocks=2 on 4x5 (mean of 2 seeds)",
            "small on 2x2 (mean of 2 seeds)",
            "A bar is the range of the seeds",
            "Past a break lies exactly 0",
        ] {
            assert!(words.contains(said), "{said} is not in {words}");
        }
    }
    let blocks = words(&chomp, "page.error-network-blocks.svg");
    assert_eq!(blocks.matches("large,network.width=").count(), 3, "{blocks}");
    assert!(!chomp.path("page.error-iterations.svg").exists());
}

#[test]
fn a_swept_value_is_plotted_even_where_a_config_leaves_it_out_as_the_usual_one() {
    let chomp = Sandbox::new();
    let slots = "--set network.slots=[64,6144]";
    chomp.text(&format!("sweep quick.toml {TINY} {TD} --set board=4x5 {slots} --out sweep"));
    assert!(!chomp.read("sweep/network.slots=6144,seed=1/config.toml").contains("slots"));
    chomp.text("report sweep --no-rules --out page.html");
    assert!(words(&chomp, "page.error-network-slots.svg").contains(" 64 6144 "));

    // The method keeps no record of its visits.
    let curves = chomp.read("sweep/curves.csv");
    let visited = Vec::from_iter(curves.lines().filter_map(|line| line.split(',').nth(6)));
    assert!(visited.len() > 2 && visited.concat() == "visited_share", "{curves}");
}

#[test]
fn runs_that_only_save_differently_are_seeds_of_one_group() {
    let chomp = Sandbox::new();
    for (width, seed, every) in [(4, 1, 1), (4, 2, 0), (8, 1, 0), (8, 2, 1)] {
        let keys = format!("--set network.width={width} --set seed={seed} --set board=3x4");
        let out = format!("--set checkpoint_every={every} --out w{width}/seed={seed}");
        chomp.text(&format!("train quick {TINY} {keys} {out}"));
    }
    chomp.text("report w4/seed=1 w4/seed=2 w8/seed=1 w8/seed=2 --no-rules --out page.html");
    let words = words(&chomp, "page.error-weights.svg");
    assert_eq!(words.matches("(mean of 2 seeds)").count(), 1, "{words}");
    assert!(!chomp.path("page.error-checkpoint-every.svg").exists());
}

#[test]
fn a_list_of_simulations_gives_the_scores_that_each_gives_alone() {
    let chomp = Sandbox::new();
    for more in ["", "--samples 20 --seed 3"] {
        let alone = |count| chomp.json(&format!("eval policy-v1 --simulations {count} {more}"));
        let listed = chomp.json_lines(&format!("eval policy-v1 --simulations 16,0,4 {more}"));
        assert_eq!(listed, [16, 0, 4].map(alone));
    }
    let text = chomp.text("eval policy-v1 --simulations 0,4,16");
    let rows = text.split("\n\n").nth(1).unwrap().lines();
    let labels = Vec::from_iter(rows.filter_map(|row| row.split(' ').next()));
    assert_eq!(labels, ["simulations", "0", "4", "16"]);
    for (line, cause) in [
        ("eval policy-v1@4 --simulations 0,4", "its own number of simulations"),
        ("eval policy-v1 --simulations 0,4 --each rows.csv", "--each is for one score"),
        ("eval random --board 3x3 --simulations 0,4", "is for networks"),
        ("eval own-v1 --simulations 0,4", "cannot search"),
    ] {
        chomp.refuses(line, cause);
    }
    for line in ["compare policy-v1 exact --simulations 0,4", "eval policy-v1 --simulations 0,,4"] {
        assert_eq!(chomp.status(line).0, 2, "{line}");
    }
}

#[test]
fn search_is_plotted_for_the_runs_that_can_search() {
    let chomp = Sandbox::new();
    let report = "report policy-v1 own-v1 --no-rules --out page.html";
    chomp.text(&format!("{report} --simulations 30,0,3 --samples 9"));
    let search = words(&chomp, "page.search.svg");
    assert!(search.contains(" 0 3 30 policy-v1 ") && !search.contains("own-v1"), "{search}");
    assert!(search.contains("the same 9 random positions"));
    chomp.text(report);
    assert!(words(&chomp, "page.search.svg").contains("scored on every position"));
    chomp.text(&format!("{report} --simulations 0"));
    assert!(!chomp.path("page.search.svg").exists());
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn the_points_of_a_plot_lie_where_the_scores_say() {
    let chomp = Sandbox::new();
    chomp.write("grid.toml", GRID);
    chomp.text("sweep grid.toml --out sweep");
    chomp.text("report sweep --no-rules --out page.html");
    chomp.text("report policy-v1 --no-rules --simulations 0,2,16 --out searched.html");
    chomp.write("searched.jsonl", chomp.text("eval policy-v1 --simulations 0,2,16 --json"));
    assert_eq!(chomp.python("read_plots.py", "."), "done\n");
}
