//! Named players, asked through the lab.

use std::sync::{Arc, Mutex};

use chomp_context::{Context, Monitor};
use chomp_judge::{ExternalPlayer, Function, Question, RawReply};
use chomp_learner::Device;
use chomp_rules::{Chomp, Coords};
use chomp_runs::{AnyBoard, EvalRequest, Lab, NamedPlayer, PlayerOptions};

fn lab() -> Lab {
    Lab::new(Default::default(), Device::Cpu).unwrap()
}

fn board(text: &str) -> AnyBoard {
    AnyBoard::load(text, Coords::Standard, "".as_ref()).unwrap()
}

#[test]
fn a_list_of_every_position_scores_as_the_whole_board_does() {
    let (lab, board) = (lab(), board("5x6"));
    for name in ["random", "classic", "pretrained"] {
        let players = [lab.player(name.as_ref(), &PlayerOptions::default()).unwrap()];
        let mut rows = Vec::new();
        let mut keep = |row| {
            rows.push(serde_json::json!(row)["position"].to_string());
            Ok(())
        };
        let request = EvalRequest { rows: Some(&mut keep), ..EvalRequest::new(&players, &board) };
        let whole = lab.evaluate(request).unwrap().cards.remove(0);

        let read = lab.position_reader(&board, Coords::Standard).unwrap();
        let positions = Some(rows.iter().map(|row| read(row).unwrap()).collect());
        let request = EvalRequest { positions, ..EvalRequest::new(&players, &board) };
        assert_eq!(lab.evaluate(request).unwrap().cards[0].profile, whole.profile, "{name}");
        assert_eq!(rows.len(), 461);
    }
}

/// Keeps the shares of a task that are reported, and cancels it from some share on.
#[derive(Debug)]
struct Impatient(Mutex<Vec<f64>>, f64);

impl Monitor for Impatient {
    fn is_cancelled(&self) -> bool {
        self.0.lock().unwrap().last().is_some_and(|&share| share > self.1)
    }

    fn task(&self, _: &str, done: u64, parts: u64) {
        self.0.lock().unwrap().push(done as f64 / parts as f64);
    }
}

#[test]
fn asking_about_a_whole_board_can_be_watched_and_stopped() {
    let game = Chomp::new("10x11".parse().unwrap()).unwrap();
    for name in ["pretrained", "random"] {
        let named = lab().player(name.as_ref(), &PlayerOptions::default()).unwrap();
        for last in [0.1, 0.7, 1.0] {
            let monitor = Arc::new(Impatient(Mutex::default(), last));
            let context = Context::default().with_threads(1.try_into().unwrap());
            let context = context.with_monitor(monitor.clone());
            let asked = named.on_bars().unwrap().strategy_in(&game, &context);
            assert_eq!(asked.is_ok(), last == 1.0, "{name} until {last}");
            assert!(last < 1.0 || monitor.0.lock().unwrap().len() > 4);
        }
    }
}

#[test]
fn a_function_that_wavers_is_refused_on_a_list_and_on_a_sample() {
    let (lab, board) = (lab(), board("2x3"));
    let list = || vec![lab.position_reader(&board, Coords::Standard).unwrap()("3,1").unwrap()];
    for (positions, samples, budget) in [
        (None, None, None),
        (Some(list()), None, None),
        (None, Some(9), None),
        (Some(list()), None, Some(1)),
    ] {
        // In each call it takes another of a position's bites.
        let mut calls = 0;
        let function = Function(Box::new(move |questions| {
            calls += 1;
            let reply = |question: &Question<'_>| {
                let bites = Vec::from_iter(question.bar.unwrap().bites());
                let bite = bites[calls % bites.len()];
                RawReply::Bite(serde_json::json!([bite.row, bite.col]), None)
            };
            Ok(questions.iter().map(reply).collect())
        }));
        let players =
            [NamedPlayer::of_external("f", ExternalPlayer::function("f".into(), function))];
        let request =
            EvalRequest { positions, samples, budget, ..EvalRequest::new(&players, &board) };
        let refusal = lab.evaluate(request).err().map(|error| error.to_string());
        // A budget that has no room to ask again is kept.
        assert_eq!(refusal.is_some(), budget.is_none());
        assert!(refusal.is_none_or(|cause| cause.contains("two different ways")));
    }
}
