//! What a monitor sees, and what stopping a job leaves behind.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use chomp_context::{Context, Job, Monitor};
use chomp_rules::Position;
use chomp_solver::{Solver, SolverError};

/// Keeps each job, the steps that it reported, and whether it ended.
#[derive(Debug, Default)]
struct Recorder {
    jobs: Mutex<Vec<(Job, Vec<u64>, bool)>>,
    stop_halfway: bool,
}

impl Monitor for Recorder {
    fn begin(&self, job: &Job) {
        self.jobs.lock().unwrap().push((job.clone(), Vec::new(), false));
    }

    fn advance(&self, done: u64) {
        self.jobs.lock().unwrap().last_mut().unwrap().1.push(done);
    }

    fn is_cancelled(&self) -> bool {
        let is_halfway = |(job, steps, ended): &(Job, Vec<u64>, bool)| {
            !ended && steps.last().is_some_and(|&done| done > job.steps / 2)
        };
        self.stop_halfway && self.jobs.lock().unwrap().last().is_some_and(is_halfway)
    }

    fn end(&self) {
        self.jobs.lock().unwrap().last_mut().unwrap().2 = true;
    }
}

fn jobs_of(work: impl FnOnce(Solver)) -> Vec<(Job, Vec<u64>, bool)> {
    let recorder = Arc::new(Recorder::default());
    work(Solver::new(Context::default().with_monitor(recorder.clone())));
    recorder.jobs.lock().unwrap().clone()
}

fn positions(texts: &[&str]) -> Vec<Position> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

#[test]
fn progress_rises_to_the_total_and_the_predicted_memory_is_the_least_allowed() {
    for board in ["13x14", "4x300", "3x500"].map(|board| board.parse().unwrap()) {
        let [(job, steps, ended)] = &jobs_of(|solver| assert!(solver.census(board).is_ok()))[..]
        else {
            panic!("a census is one job")
        };
        assert!(*ended && steps.len() > 10 && steps.is_sorted());
        assert_eq!(steps.last(), Some(&job.steps));
        assert!(Solver::new(Context::default().with_memory(job.bytes)).census(board).is_ok());
        let refused = Solver::new(Context::default().with_memory(job.bytes - 1)).census(board);
        assert!(matches!(refused, Err(SolverError::OutOfMemory(_))));
    }
}

#[test]
fn a_batch_shares_a_sieve_only_where_that_pays() {
    let count = |texts: &[&str]| {
        jobs_of(|solver| assert!(solver.solve_all(&positions(texts)).is_ok())).len()
    };
    assert_eq!(count(&["9x10", "10x9", "12,9,9,4", "7^5,2^6", "5x6"]), 1);
    assert_eq!(count(&["3x90", "200,40,7", "50x3"]), 1);
    assert_eq!(count(&["3000000,2,2", "3x1000"]), 2);
    assert_eq!(count(&["4x200", "13x14", "4x150"]), 2);
    assert_eq!(count(&["2x900", "900x900", "7,1,1"]), 0);
}

#[test]
fn a_batch_with_one_impossible_position_is_refused_before_any_work() {
    let batch = positions(&["4x200", "40^20,21^9"]);
    assert!(jobs_of(|solver| assert!(solver.solve_all(&batch).is_err())).is_empty());
}

#[test]
fn a_stopped_job_leaves_the_old_table_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    Solver::default().save_table("3x3".parse().unwrap(), &path).unwrap();
    let old = fs::read(&path).unwrap();

    let solver = Solver::new(
        Context::default()
            .with_monitor(Arc::new(Recorder { stop_halfway: true, ..Recorder::default() })),
    );
    assert!(matches!(
        solver.save_table("14x14".parse().unwrap(), &path),
        Err(SolverError::Interrupted)
    ));
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (old, 1));
    assert!(matches!(solver.census("3x500".parse().unwrap()), Err(SolverError::Interrupted)));
    assert!(matches!(solver.grundy_values(&positions(&["6x7"])), Err(SolverError::Interrupted)));
}
