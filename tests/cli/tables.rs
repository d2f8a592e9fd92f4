use std::fs;

use serde_json::json;

use crate::harness::Sandbox;

#[test]
fn a_table_of_format_1_still_opens() {
    let chomp = Sandbox::new();
    let answer = chomp.json("solve 7x4 --table 6x7-v1.table");
    assert_eq!(json!([answer["winning_bites"], answer["ground"]]), json!([[[4, 3]], "tablebase"]));
    assert_eq!(chomp.json("solve 7x8 --table 6x7-v1.table")["ground"], "sieve");
    assert_eq!(
        chomp.json("eval random --table 6x7-v1.table"),
        chomp.json("eval random --board 6x7")
    );
    chomp.refuses("eval random --table 6x7-v1.table --board 7x7", "does not fit");
}

#[test]
fn census_saves_a_table_and_spares_other_files() {
    let chomp = Sandbox::new();
    assert_eq!(chomp.json("census 9x8 --save table"), chomp.json("census 9x8"));
    assert_eq!(
        chomp.json("openings 9x8 --table table"),
        chomp.json("openings 9x8 --simd baseline")
    );
    chomp.refuses("census 3x3 --save quick.toml", "not a tablebase");
    chomp.refuses("census 3x3 --save absent/table", "folder does not exist");
    chomp.refuses("census 3x3 --save absent/", "names a folder");
    chomp.refuses("solve 3x3 --table quick.toml", "not a tablebase");
    chomp.refuses("solve 3x3 --table absent", "absent");
    chomp.write("cut", &fs::read(chomp.path("table")).unwrap()[..100]);
    chomp.refuses("solve 3x3 --table cut", "damaged");
}

#[cfg(unix)]
#[test]
fn a_long_job_predicts_its_memory_and_ctrl_c_leaves_no_file() {
    let chomp = Sandbox::new();
    fs::create_dir(chomp.path("tables")).unwrap();
    let job = crate::held::Held::start(&chomp, "census 4x2500 --save tables/wide --threads 1");
    let job = job.until_it_says("of memory").until_it_says("left");
    assert_eq!(fs::read_dir(chomp.path("tables")).unwrap().count(), 1);

    assert_eq!(crate::harness::shell_status(job.interrupt().status), Some(130));
    assert_eq!(fs::read_dir(chomp.path("tables")).unwrap().count(), 0);
}
