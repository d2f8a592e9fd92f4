//! Sweeps on a real Slurm of one node, which the test starts on 127.0.0.1.
#![cfg(target_os = "linux")]

use std::{
    fs::{self, Permissions},
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::harness::{Sandbox, TINY, signal, wait_until};

const AWKWARD: &str = "it's a \"$(touch hacked)\" $HOME `touch hacked`";

struct Cluster {
    home: Sandbox,
    daemons: Vec<Child>,
}

impl Cluster {
    fn start() -> Self {
        Self::with_arrays_of(2, "")
    }

    fn with_arrays_of(size: usize, scheduling: &str) -> Self {
        let mut cluster = Self { home: Sandbox::new(), daemons: Vec::new() };
        let home = cluster.home.path("").display().to_string();
        let [control, node] = [(); 2]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|listener| listener.local_addr().unwrap().port());
        let (user, host) = (cluster.ask("id -un"), cluster.ask("hostname -s"));
        cluster.home.write("key", [7; 64]);
        fs::set_permissions(cluster.home.path("key"), Permissions::from_mode(0o600)).unwrap();
        cluster.home.write("slurm.conf", format!(
            "ClusterName=test\nSlurmctldHost={host}(127.0.0.1)\nSlurmctldPort={control}\nSlurmdPort={node}\n\
             CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\n\
             SlurmUser={user}\nSlurmdUser={user}\nAuthInfo=socket={home}munge\n\
             StateSaveLocation={home}\nSlurmdSpoolDir={home}\n\
             SlurmctldPidFile={home}control.pid\nSlurmdPidFile={home}node.pid\n\
             ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nMpiDefault=none\nMailProg=/bin/true\n\
             SelectType=select/cons_tres\nSlurmdParameters=config_overrides\n\
             MaxArraySize={size}\n\
             SchedulerParameters=batch_sched_delay=0,sched_interval=1{scheduling}\n\
             NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000\n\
             PartitionName=lab Nodes={host} State=UP\n"
        ));
        cluster.spawn(&format!(
            "munged --foreground --force --socket={home}munge --key-file={home}key \
             --pid-file={home}munge.pid --seed-file={home}seed"
        ));
        wait_until(|| cluster.home.path("munge").exists());
        cluster.spawn("slurmctld -D");
        cluster.spawn("slurmd -D");
        wait_until(|| cluster.ask("sinfo --noheader --format=%T") == "idle");
        cluster
    }

    fn join(&self, mut command: Command) -> Command {
        command.env("SLURM_CONF", self.home.path("slurm.conf")).stderr(Stdio::null());
        command
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = self.join(Command::new(words.next().unwrap()));
        command.args(words).current_dir(self.home.path(""));
        command
    }

    fn spawn(&mut self, line: &str) {
        self.daemons.push(self.command(line).stdout(Stdio::null()).spawn().unwrap());
    }

    fn ask(&self, line: &str) -> String {
        String::from_utf8(self.command(line).output().unwrap().stdout).unwrap().trim().to_owned()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.ask("scancel --partition=lab");
        for daemon in self.daemons.iter_mut().rev() {
            signal(daemon, "TERM");
            let _ = daemon.wait();
        }
    }
}

fn awkward_sweep(chomp: &Sandbox, flags: &str) -> Command {
    chomp.write(
        "sweep.toml",
        format!(
            "board = '5x6'\nseed = [1, 2]\ncheckpoint_every = 0\n\
         [slurm]\npartition = 'lab'\ntime = '10:00'\nmemory = '500M'\n[variants.{AWKWARD:?}]"
        ),
    );
    let mut command = chomp.command(&format!("sweep sweep.toml {TINY} {flags}"));
    command.args(["--out", AWKWARD]);
    command
}

#[test]
fn a_dry_run_prints_the_script_and_writes_nothing() {
    let chomp = Sandbox::new();
    let output = awkward_sweep(
        &chomp,
        "--on slurm --dry-run --set slurm.gpus=1 --set device=wgpu --set slurm.options=[--qos␣high,--array=%1]",
    )
    .output()
    .unwrap();
    let script = String::from_utf8(output.stdout).unwrap();
    for option in [
        "array=0-1%1",
        "qos=high",
        "signal=B:TERM@120",
        "partition=lab",
        "time=10:00",
        "mem=500M",
        "gres=gpu:1",
    ] {
        assert!(script.contains(&format!("\n#SBATCH --{option}\n")), "{script}");
    }
    assert!(!chomp.path(AWKWARD).exists());
    for option in [
        "-q",
        "--wrap=ls",
        "--wra=ls",
        "--test",
        "--arr=1-3",
        "--array=1-3",
        r#""--comment=a\nls""#,
    ] {
        chomp.refuses(
            &format!("sweep quick.toml --dry-run --set slurm.options=[{option}]"),
            "slurm.options",
        );
    }
}

#[test]
#[ignore = "needs Slurm and munge"]
fn a_cancelled_job_loses_nothing_when_swept_again() {
    let (cluster, chomp, alone) = (Cluster::start(), Sandbox::new(), Sandbox::new());
    let length = "--set iterations=600 --set training.steps=10";
    let on_slurm = || cluster.join(awkward_sweep(&chomp, &format!("{length} --on slurm --json")));
    let run = |seed| format!("{AWKWARD}/{},seed={seed}", AWKWARD.replace('"', "%22"));

    let first = on_slurm().stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| chomp.iterations_logged(&run(1)) > 0);
    let array = cluster.ask("squeue --noheader --format=%F");
    cluster.ask(&format!("scancel {}_0", array.lines().next().unwrap()));
    let first = first.wait_with_output().unwrap();
    assert_eq!(first.status.code(), Some(1));
    let first: Value = serde_json::from_slice(&first.stdout).unwrap();
    assert_eq!(
        [&first["runs"][0]["status"], &first["runs"][1]["status"]],
        ["unfinished", "finished"]
    );

    let done = chomp.iterations_logged(&run(1));
    let second: Value = serde_json::from_slice(&on_slurm().output().unwrap().stdout).unwrap();
    assert_eq!(second["runs"][0]["score"]["resumed_from"], done);
    assert_eq!(second["runs"][1], first["runs"][1]);

    assert!(awkward_sweep(&alone, length).output().unwrap().status.success());
    let weights =
        |chomp: &Sandbox| fs::read(chomp.path(&run(1)).join("checkpoints/000600.ckpt")).unwrap();
    assert_eq!(weights(&chomp), weights(&alone));
    assert!(!chomp.path("hacked").exists() && !chomp.path(AWKWARD).join("hacked").exists());
}

#[test]
#[ignore = "needs Slurm and munge"]
fn queued_jobs_are_waited_for_and_not_submitted_again() {
    let (cluster, chomp) = (Cluster::start(), Sandbox::new());
    let line = format!(
        "sweep quick.toml {TINY} --set board=3x3 --set seed=[1,2,3] --on slurm --json --out 100%jobs \
         --set slurm.partition=lab --set slurm.memory=500M --set slurm.time=10 --set slurm.options=[--hold]"
    );
    let start = |notes: &str| {
        let mut command = cluster.join(chomp.command(&line));
        command.env("SBATCH_PARTITION", "elsewhere").stdout(Stdio::piped());
        let child = command.stderr(fs::File::create(chomp.path(notes)).unwrap()).spawn().unwrap();
        wait_until(|| chomp.read(notes).contains("queue: 3"));
        child
    };
    let first = start("first");
    signal(&first, "TERM");
    first.wait_with_output().unwrap();
    // Three runs are more than one array may hold.
    assert!(
        chomp.read("first").contains("2 runs as Slurm job 1.\nSubmitted 1 runs as Slurm job 2.")
    );

    let second = start("second");
    assert!(chomp.read("second").contains("Waiting for Slurm job 2"));
    assert_eq!(
        cluster.ask("squeue --noheader --array --format=%j"),
        ["chomp-100_jobs"; 3].join("\n")
    );
    cluster.ask("scancel 2");
    cluster.ask("scontrol release 1");
    let ended: Value = serde_json::from_slice(&second.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!([&ended["runs"][0]["status"], &ended["runs"][1]["status"]], ["finished"; 2]);
    assert_eq!(ended["runs"][2]["error"], "Slurm job 2_0 has not started");
    assert!(chomp.path("100%jobs/slurm-1_1.out").exists());
}

#[test]
#[ignore = "needs Slurm and munge"]
fn a_run_is_saved_before_its_time_limit() {
    let (cluster, chomp) = (Cluster::start(), Sandbox::new());
    let line = format!(
        "sweep quick.toml {TINY} --set board=5x6 --set iterations=10000000 --set checkpoint_every=0 --on slurm --json \
         --set slurm.partition=lab --set slurm.memory=500M --set slurm.time=1"
    );
    let ended = cluster.join(chomp.command(&line)).output().unwrap();
    let ended: Value = serde_json::from_slice(&ended.stdout).unwrap();
    assert!(ended["runs"][0]["error"].as_str().unwrap().contains("stopped and saved"), "{ended}");
    // It left at the warning, and so Slurm does not count it as timed out.
    assert_eq!(cluster.ask("squeue --noheader --states=all --format=%T"), "FAILED");
}

/// A sweep of three runs that Slurm holds, stopped once it has seen them queued. Gives its notes.
fn notes_until_queued(chomp: &Sandbox, options: &str, join: impl Fn(Command) -> Command) -> String {
    let mut command = join(chomp.command(&format!(
        "sweep quick.toml {TINY} --set board=3x3 --set seed=[1,2,3] --on slurm --out held \
         --set slurm.partition=lab --set slurm.memory=500M --set slurm.options=[--hold,{options}]"
    )));
    let notes = fs::File::create(chomp.path("notes")).unwrap();
    let mut sweep = command.stdout(Stdio::null()).stderr(notes).spawn().unwrap();
    wait_until(|| chomp.read("notes").contains("queue: 3") || sweep.try_wait().unwrap().is_some());
    let _ = sweep.kill();
    sweep.wait().unwrap();
    chomp.read("notes")
}

#[test]
#[ignore = "needs Slurm and munge"]
fn a_quiet_sweep_keeps_its_jobs_within_the_limit_on_tasks() {
    let (cluster, chomp) = (Cluster::with_arrays_of(100, ",max_array_tasks=2"), Sandbox::new());
    let sweep = || notes_until_queued(&chomp, "--quiet", |command| cluster.join(command));
    let notes = sweep();
    assert!(notes.contains("2 runs as Slurm job 1.\nSubmitted 1 runs as Slurm job 2."), "{notes}");
    assert!(!sweep().contains("Submitted"));
    assert_eq!(cluster.ask("squeue --noheader --array --format=%i --sort=i"), "1_0\n1_1\n2_0");
}

/// Slurm reaches a second cluster only through a database, so scripts stand in for its commands.
/// Only the cluster `far` has jobs, and `sbatch` prints a text for each array, with `$id` in it.
fn with_far_cluster(chomp: &Sandbox, printed: &str) -> impl Fn(Command) -> Command {
    let only_far = r#"[ "$1" = --clusters=far ] || exit 0"#;
    let sbatch = r#"echo >> arrays; id=$(wc -l < arrays); printf "$PRINTED""#;
    let config = "MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=2";
    for (name, script) in [
        ("sbatch", sbatch.replace("$PRINTED", printed)),
        ("squeue", format!("{only_far}; echo 'CLUSTER: far\n1_0\n1_1\n2_0'")),
        ("scontrol", format!("{only_far}; echo '{config}'")),
    ] {
        chomp.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(chomp.path(name), Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", chomp.path("").display(), std::env::var("PATH").unwrap());
    move |mut command| {
        command.env("PATH", &path).env("SBATCH_CLUSTERS", "far");
        command
    }
}

#[test]
fn jobs_are_followed_to_their_cluster_whatever_a_site_prints() {
    for (options, printed) in [
        ("--cluster=far", "$id;far\n"),
        ("", "Welcome; 3 nodes are down\n$id;far\nCharged to: games\n"),
        ("", "Hours left:\n2026\nSubmitted batch job $id on cluster far\n"),
    ] {
        let chomp = Sandbox::new();
        let join = with_far_cluster(&chomp, printed);
        let first = notes_until_queued(&chomp, options, &join);
        assert!(first.contains("1 runs as Slurm job 2 on cluster far."), "{first}");
        assert!(chomp.read("held/slurm.json").contains(r#""seed=2":"1_1;far""#));
        let second = notes_until_queued(&chomp, options, &join);
        assert!(second.contains("Waiting for Slurm job 1 on cluster far"), "{second}");
        assert_eq!(chomp.read("held/arrays").lines().count(), 2);
    }
    let chomp = Sandbox::new();
    let notes = notes_until_queued(&chomp, "", with_far_cluster(&chomp, "Welcome\n"));
    assert!(notes.contains("\"Welcome\", and not one job's id"), "{notes}");
    assert!(!chomp.path("held/slurm.json").exists());
}
