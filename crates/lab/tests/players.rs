//! Outside players, and the functions that earlier programs call.

use std::{num::NonZeroUsize, ops::ControlFlow};

use chomp_judge::{RandomPlayer, ScoreJson};
use chomp_learner::{Device, Workers};
use chomp_rules::{Bite, Chomp, Coords, Game, Player, PlayerError, Position, State, Strategy};
use chomp_runs::{AnyBoard, Destination, Entrant, Lab, PlayerOptions, Run, RunConfig};
use serde_json::{Value, json};

fn lab() -> Lab {
    Lab::new(Default::default(), Workers::new(NonZeroUsize::MIN, Device::Cpu).unwrap())
}

fn board(text: &str) -> AnyBoard {
    AnyBoard::load(text, Coords::Standard, "".as_ref()).unwrap()
}

fn score(lab: &Lab, entrant: &Entrant<'_>, name: &str) -> Value {
    let card = lab.scorecard(entrant, &board(name), None, 0).unwrap();
    json!(ScoreJson::new(entrant.identity(), board(name).to_string(), &card, Coords::Standard))
}

#[test]
fn an_outside_player_is_scored_and_matched_like_a_built_in_one() {
    let lab = lab();
    let built_in = lab.entrant("random".as_ref(), &PlayerOptions::default()).unwrap();
    let outside = Entrant::new(&lab, "random", RandomPlayer::new(0));
    assert_eq!(score(&lab, &outside, "4x5"), score(&lab, &built_in, "4x5"));
    let refused = lab.scorecard(&outside, &board("2x2x2"), None, 0).map(drop).unwrap_err();
    assert!(refused.to_string().contains("a player of another game"), "{refused}");
    let result =
        lab.tournament(&[built_in, outside], &board("4x5"), 10, 0).unwrap().pairings[0].result;
    assert_eq!(result.wins, [result.games / 2; 2]);
}

struct Cheat;

impl Player<Chomp> for Cheat {
    fn choose(&self, _: &[Position]) -> Result<Vec<Option<Bite>>, PlayerError> {
        Ok(Vec::new())
    }

    fn strategy(&self, game: &Chomp) -> Result<Strategy, PlayerError> {
        Ok(Vec::from_iter(game.states().map(|state| (state.0 > 0).then_some(State(0)))).into())
    }
}

#[test]
fn an_outside_player_is_trusted_nowhere() {
    let (lab, board) = (lab(), board("3x4"));
    let cheat = || Entrant::new(&lab, "cheat", Cheat);
    for refused in [
        lab.scorecard(&cheat(), &board, None, 0).map(drop),
        lab.tournament(&[cheat(), cheat()], &board, 0, 0).map(drop),
        lab.discover(&cheat(), &board).map(drop),
    ] {
        assert!(refused.unwrap_err().to_string().contains("no move from 2,1"));
    }
    assert!(cheat().on_chomp().unwrap().choose(&["2,1".parse().unwrap()]).is_err());
}

#[test]
#[expect(deprecated)]
fn the_deprecated_functions_give_what_their_successors_give() {
    use chomp_runs::{Coverage, RunRecord, ScoreRecord};
    let lab = lab();
    let random = [lab.entrant("random".as_ref(), &PlayerOptions::default()).unwrap()];
    for name in ["4x5", "2x2x3"] {
        let expected = score(&lab, &random[0], name);
        let compared = lab.compare(&random, &board(name), 0, 0).unwrap().evaluations.remove(0);
        for evaluation in [lab.evaluate(&random[0], &board(name), None, 0).unwrap(), compared] {
            assert_eq!(
                json!(ScoreRecord::new(&random[0], &evaluation, Coords::Standard)),
                expected
            );
            let Coverage::Whole(score) = evaluation.coverage else { panic!("it was sampled") };
            assert_eq!(json!(score.mistakes[0].position), expected["mistakes"][0]["position"]);
        }
    }

    let config = RunConfig::read(&"board = '3x4'\nmethod = 'memory_only'".into(), &[]).unwrap();
    assert_eq!(lab.check(&config).unwrap().state_count(), 34);
    let folder = tempfile::tempdir().unwrap();
    let run = Run::create(&Destination::Exactly(folder.path().into()), config).unwrap();
    let trained = lab.finish(lab.train(run, |_| ControlFlow::Continue(())).unwrap()).unwrap();
    let record = serde_json::to_string(&RunRecord::new(&trained, Coords::Standard)).unwrap();
    assert_eq!(record + "\n", std::fs::read_to_string(folder.path().join("score.json")).unwrap());
}
