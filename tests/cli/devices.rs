use crate::harness::Sandbox;

#[test]
#[cfg(not(any(feature = "tch", feature = "wgpu")))]
fn a_missing_back_end_says_how_to_get_it() {
    let chomp = Sandbox::new();
    chomp.refuses("train quick.toml --set device=cuda:0", "--features tch");
    chomp.refuses("move pretrained 3x3 --device torch-cpu", "--features tch");
    chomp.refuses("train quick.toml --set device=wgpu", "--features wgpu");
    chomp.refuses("train quick.toml --set device=tpu", "torch-cpu");
    assert!(!chomp.path("runs").exists());
}

#[test]
#[cfg(feature = "tch")]
fn libtorch_agrees_with_the_cpu() {
    let chomp = Sandbox::new();
    chomp.refuses("train quick.toml --set device=cuda:99", "nvidia-smi");
    agrees_with_the_cpu(&chomp, "torch-cpu", "--set board=5x6 --set iterations=8", "8x9");
}

#[test]
#[cfg(feature = "wgpu")]
fn wgpu_agrees_with_the_cpu() {
    let chomp = Sandbox::new();
    if cfg!(target_os = "linux") {
        assert!(chomp.status("move pretrained 1 --device wgpu").1.contains("through Vulkan"));
        let drivers = ["VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"];
        let mut command = chomp.command("move pretrained 3x3 --device wgpu");
        let output = command.envs(drivers.map(|list| (list, "none.json"))).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains("can open no GPU"), "{error}");
    }
    // A software device is slow.
    chomp.write(
        "cubecl.toml",
        "[autotune]\nlevel = 'minimal'\nbench = { min_samples = 1, max_samples = 1 }",
    );
    let small = "--set board=4x4 --set iterations=4 --set network.width=32 --set network.blocks=1 \
        --set training.batch=64 --set training.steps=25 --set training.warmup_steps=5";
    agrees_with_the_cpu(&chomp, "wgpu", small, "6x7");
}

#[test]
#[cfg(all(feature = "wgpu", target_os = "linux"))]
fn it_ends_cleanly_while_the_driver_compiles_shaders() {
    use std::{
        io::{BufRead, BufReader},
        process::Stdio,
        time::Duration,
    };

    let chomp = Sandbox::new();
    let uncached = |line| {
        let mut command = chomp.command(line);
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        command
    };
    // Nothing waits for the device here, since the poison is the only bite.
    let output = uncached("move pretrained 1 --device wgpu").output().unwrap();
    assert_eq!(output.status.code(), Some(0));

    for delay in (0..1_000).step_by(125).map(Duration::from_millis) {
        let mut job =
            uncached("eval pretrained --device wgpu").stderr(Stdio::piped()).spawn().unwrap();
        let mut notes = BufReader::new(job.stderr.take().unwrap()).lines();
        assert!(notes.any(|note| note.unwrap().contains("through Vulkan")));
        std::thread::sleep(delay);
        crate::harness::signal(&job, "TERM");
        assert_eq!(job.wait().unwrap().code(), Some(130), "{delay:?}");
    }
}

/// It trains to the same loss, trades checkpoints with the CPU, learns a board, and plays the same bites.
#[cfg(any(feature = "tch", feature = "wgpu"))]
fn agrees_with_the_cpu(chomp: &Sandbox, device: &str, lesson: &str, exam: &str) {
    let bodies = [
        ("mlp", "--set network.blocks=1"),
        (
            "resnet",
            "--set method=policy_iteration --set network.body=resnet --set network.blocks=1",
        ),
        ("conv", "--set method=alphazero --set network.body=conv"),
    ];
    // Each process tunes its kernels afresh, which on a software device takes up to a minute.
    for (name, settings) in bodies.into_iter().take(if device == "wgpu" { 2 } else { 3 }) {
        let train = format!(
            "train quick.toml {} --set board=4x5 --set iterations=1 --set training.steps=9 {settings}",
            crate::harness::TINY
        );
        let loss_on = |device| {
            chomp.text(&format!("{train} --set device={device} --out {name}-{device}"));
            let metrics = chomp.read(&format!("{name}-{device}/metrics.jsonl"));
            serde_json::from_str::<serde_json::Value>(&metrics).unwrap()["loss"].as_f64().unwrap()
        };
        assert!((loss_on("cpu") - loss_on(device)).abs() < 1e-3, "{name}");
    }
    for (from, to) in [("cpu", device), (device, "cpu")] {
        let moved = format!("train --resume mlp-{from} --set device={to} --set iterations=2");
        assert_eq!(chomp.json(&moved)["resumed_from"], 1);
    }
    let learned =
        chomp.json(&format!("train quick.toml {lesson} --set device={device} --out learned"));
    assert_eq!(learned["accuracy"], 1.0);
    for player in ["learned", &format!("pretrained --board {exam}")] {
        assert_eq!(
            chomp.json(&format!("eval {player} --device {device}")),
            chomp.json(&format!("eval {player}"))
        );
    }
}
