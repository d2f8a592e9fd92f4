//! Settings that would do nothing.

use std::fs;

use crate::harness::{Sandbox, TINY};

const TWINS: &str = "board = '3x3'\niterations = 1\nnetwork.body = 'windows'\n\
    [variants.narrow]\nnetwork.width = 4\n[variants.wide]\nnetwork.width = 8";

#[test]
fn a_key_that_no_run_uses_is_refused_unless_it_only_stands_in_a_file() {
    let chomp = Sandbox::new();
    chomp.write("own.toml", "[variants.a]\nseed = 2\n[variants.b]\nseed = 3");
    chomp.write("list.toml", "[variants.a]\ntd.games = [1, 2]\n[variants.b]\nmethod = 'td'");
    chomp.write("twins.toml", TWINS);
    chomp.write("same.toml", "[variants.a]\n[variants.b]\nseed = 1");
    for (line, cause) in [
        ("sweep twins.toml", "since `network.width` is ignored by the body `windows`"),
        ("sweep same.toml", "the same run as `a,seed=1`"),
        ("sweep quick --on slurm --dry-run --threads 8", "`slurm.cpus`"),
        ("sweep quick --on slurm --dry-run --memory 1GB", "`slurm.memory`"),
        ("sweep quick --on slurm --dry-run --set slurm.options=[--gpus-per-sock=1]", "use a GPU"),
        (
            "sweep quick --on slurm --dry-run --set slurm.options=[--tres-per-task=gres/gpu:1]",
            "use a GPU",
        ),
        ("train 4x5 --set network.width=8", "`network.width` would do nothing"),
        ("train 4x5 --set device=wgpu", "ignored by the body `windows`"),
        ("train 4x5 --set td.curriculum=0.5", "ignored by `until"),
        ("train --resume td-v1 --set training.steps=9", "ignored by the method `td`"),
        ("sweep 4x5 --set network.width=[8,16]", "`network.width` would do nothing"),
        ("sweep quick --set slurm.cpus=2", "--on slurm"),
        ("sweep quick --on slurm --dry-run --jobs 2", "--array=%N"),
        ("sweep own.toml --set seed=4", "every variant"),
        ("sweep list.toml", "`variants.a.td.games`"),
        ("sweep quick --on slurm --dry-run --set slurm.gpus=1", "no run would use a GPU"),
        (
            "sweep quick --on slurm --dry-run --set slurm.options=[--gres=gpu:a100:2] --set device=wgpu",
            "only one GPU",
        ),
        ("sweep quick --on slurm --dry-run --set slurm.memory=4.5G", "slurm.memory"),
    ] {
        chomp.refuses(line, cause);
    }
    assert!(!chomp.path("runs").exists());
    chomp.write(
        "shared.toml",
        "board = '3x3'\ndevice = 'cuda:7'\nnetwork = {body = 'windows', width = 9}",
    );
    chomp.text(&format!("sweep shared.toml {TINY} --out out"));
    assert!(chomp.read("out/seed=1/config.toml").contains("device = \"cpu\""));
}

#[test]
fn a_folder_that_already_has_two_equal_runs_goes_on() {
    let chomp = Sandbox::new();
    for (name, width) in [("narrow", 4), ("wide", 8)] {
        let shared = TWINS.split("[variants").next().unwrap();
        chomp.write("one.toml", format!("{shared}[variants.{name}]\nnetwork.width = {width}"));
        chomp.text("sweep one.toml --out out");
    }
    chomp.write("twins.toml", TWINS);
    let left = chomp.text("sweep twins.toml --set iterations=2 --out out --dry-run");
    assert_eq!(left, "narrow,seed=1\nwide,seed=1\n");
}

/// The learner is the judge of the table: a key that is refused must change no weight.
#[test]
fn the_keys_that_are_refused_change_nothing() {
    let chomp = Sandbox::new();
    let keys = "network.inputs=cells network.width=6 network.blocks=2 network.window=5 network.slots=50 \
        network.sheets.count=3 td.games=20 td.curriculum=0.2 policy_iteration.games=20 \
        policy_iteration.momentum=0.1 policy_iteration.annealing=0 self_play.games=9 \
        self_play.random_starts=0.9 self_play.reviews=7 self_play.margin=0.1 self_play.surprises=1 \
        self_play.refutations=2 self_play.replies=1 search.simulations=3 training.steps=3 \
        training.batch=9 training.lost_share=0.1 training.hard_share=0.1 training.label_weight=9 \
        training.muon_rate=0.5 training.adam_rate=0.5 training.adagrad_rate=0.5 \
        training.averaged=true training.warmup_steps=1 training.cooldown_share=0.1";
    for (method, body) in [
        ("afterstate", "sheets"),
        ("afterstate", "table"),
        ("memory_only", "mlp"),
        ("alphazero", "conv"),
        ("azal", "tuples"),
        ("td", "resnet"),
        ("td", "windows"),
        ("policy_iteration", "mlp"),
        ("policy_iteration", "windows"),
    ] {
        let base = format!("board = '3x4'\nmethod = '{method}'\nnetwork.body = '{body}'\n");
        let is_refused = |key: &&str| {
            let read = chomp_runs::RunConfig::read(&base.as_str().into(), &[(*key).to_owned()]);
            matches!(read, Err(chomp_runs::ConfigError::Unused { .. }))
        };
        let refused = Vec::from_iter(keys.split_whitespace().filter(is_refused));
        assert!(refused.len() > 10, "{method}, {body}: {refused:?}");
        let [plain, other] = [String::new(), refused.join("\n")].map(|more| {
            chomp.write("config.toml", format!("{base}{more}"));
            let run = chomp.json(&format!("train config.toml {TINY}"));
            let path = chomp.path(run["run"].as_str().unwrap()).join("checkpoints/000002.ckpt");
            // The weights stand between the header, which names the keys, and the checksum.
            let bytes = fs::read(path).unwrap();
            let header = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
            bytes[16 + header..bytes.len() - 4].to_vec()
        });
        assert!(!plain.is_empty() && plain == other, "{method}, {body}");
    }
}

#[test]
#[cfg(unix)]
fn a_slurm_job_uses_the_cores_the_memory_and_the_gpu_that_it_is_given() {
    let chomp = Sandbox::new();
    for (flags, arguments) in [
        (
            "--set slurm.options=[--cpus-per-task=16] --set slurm.memory=4G",
            "--threads=16 --memory=4294967296 ",
        ),
        (
            "--set slurm.cpus=3 --set slurm.options=[--mem-per-cpu=2]",
            "--threads=3 --memory=6291456 ",
        ),
        ("--set slurm.memory=0", "--threads=1 >"),
    ] {
        let script = chomp.text(&format!("sweep quick --on slurm --dry-run {flags}"));
        assert!(script.contains(arguments), "{script}");
    }
    let script =
        chomp.text("sweep quick --on slurm --dry-run --set slurm.gpus=1 --set device=wgpu");
    // No job has this number, so the script starts none.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("{script}printenv CUBECL_WGPU_DEFAULT_DEVICE")]);
    shell.envs([("SLURM_ARRAY_TASK_ID", "9"), ("CUDA_VISIBLE_DEVICES", "2")]);
    assert_eq!(shell.output().unwrap().stdout, b"DiscreteGpu(2)\n");
}
