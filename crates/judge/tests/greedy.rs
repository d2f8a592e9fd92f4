//! Players that move by a logit for each position, against asking them about every move.

use chomp_context::Context;
use chomp_judge::{Judge, JudgeError, Row, Sinks};
use chomp_rules::{
    Bite, Chomp, Coords, Game, Oracle, Outcome, Outlines, Player, PlayerError, Position, Rankings,
};
use chomp_solver::Solver;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

struct Valuer<'a> {
    logits: &'a [f32],
    /// The logits that it says it plays by, if it says so.
    claimed: Option<&'a [f32]>,
}

impl<G: Game<Move = Bite>> Player<G> for Valuer<'_> {
    fn choose(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Vec<Option<Bite>>, PlayerError> {
        Ok(self.top_k(game, positions, 1)?.unwrap().into_iter().map(|mut top| top.pop()).collect())
    }

    fn top_k(
        &self,
        game: &G,
        positions: &[G::Position],
        k: usize,
    ) -> Result<Rankings<Bite>, PlayerError> {
        let ranking = |position| {
            let logit = |(bite, child)| (bite, self.logits[game.rank(child).index()]);
            let mut options: Vec<_> = game.options(position).map(logit).collect();
            options.sort_by(|a, b| b.1.partial_cmp(&a.1).unwrap());
            options.into_iter().take(k).map(|(bite, _)| bite).collect()
        };
        Ok(Some(positions.iter().map(ranking).collect()))
    }

    fn expect(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let is_positive = |&at| self.logits[game.rank(at).index()] > 0.0;
        let outcome = |at| Outcome::lost_if(is_positive(at));
        Ok(Some(positions.iter().map(outcome).collect()))
    }

    fn greedy_logits(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Option<Vec<f32>>, PlayerError> {
        Ok(self.claimed.map(|all| positions.iter().map(|&at| all[game.rank(at).index()]).collect()))
    }
}

/// The truth, as 1 for lost and -1 for won, with noise, and rounded to a step.
fn logits(game: &impl Game, truth: &dyn Oracle, noise: f32, step: f32) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(game.state_count());
    let logit = |position| {
        let sign = if truth.outcome(game.rank(position)) == Outcome::Loss { 1.0 } else { -1.0 };
        ((sign + noise * rng.random_range(-1.0_f32..1.0).powi(3)) / step).round() * step
    };
    game.positions().map(logit).collect()
}

fn agrees_with_asking(game: &impl Game<Written = Position, Move = Bite>) {
    let truth = Solver::default().outcomes(game).unwrap();
    let (judge, mut certified) = (Judge::new(game, &truth), Vec::new());
    // From a perfect player to a wild one, and from no ties to nothing else.
    let players = [(0.9, 1e-6), (1.1, 1e-6), (1.5, 0.5), (3.0, 1e-6), (40.0, 1e-3), (3.0, 99.0)];
    let mut players = players.map(|(noise, step)| logits(game, &truth, noise, step)).to_vec();
    // A good player, of whose logits few are kept, with one lost position far under the rest.
    let lost = (0..game.state_count() as usize).filter(|&state| players[0][state] > 0.0);
    for (state, sunk) in lost.step_by(7).zip([-1.0, -1.0, -9.0, -0.2]).collect::<Vec<_>>() {
        players.push(players[1].clone());
        players.last_mut().unwrap()[state] = sunk;
    }
    for (index, logits) in players.iter().enumerate() {
        let [greedy, asked] = [Some(&logits[..]), None].map(|claimed| Valuer { logits, claimed });
        let [ours, theirs] = [&greedy, &asked].map(|player| {
            let sinks = Sinks { outside: "3x5".parse().ok(), mistakes: 9, ..Sinks::default() };
            judge.evaluate::<JudgeError>(player, sinks).unwrap().score()
        });
        assert_eq!(format!("{ours:?}"), format!("{theirs:?}"), "player {index}");
        assert!(judge.strategy(&greedy).unwrap() == asked.strategy(game).unwrap());
        let [ours_rows, their_rows] = [&greedy, &asked].map(|player| {
            let mut rows = Vec::new();
            let mut keep = |row: Row<_>| {
                rows.push((row.chosen, row.best_ranked));
                Ok::<_, JudgeError>(())
            };
            judge.evaluate(player, Sinks { rows: Some(&mut keep), ..Sinks::default() }).unwrap();
            rows
        });
        assert!(ours_rows == their_rows && ours_rows.len() as u64 == game.state_count());
        certified.push(ours.findings(Coords::Standard).unwrap().certified);
    }
    assert!(certified[0].wrong() == 0 && certified[2..6].iter().all(|tally| tally.wrong() > 0));
}

#[test]
fn a_greedy_player_scores_as_it_does_when_it_is_asked_about_every_move() {
    // The first has more positions than there are levels.
    for board in ["8x10", "7x4"] {
        agrees_with_asking(&Outlines::new(board.parse().unwrap()).unwrap());
    }
    agrees_with_asking(&Chomp::new("3x34".parse().unwrap()).unwrap());
}

#[test]
fn a_player_that_does_not_move_by_its_logits_is_refused() {
    let game = Outlines::new("6x7".parse().unwrap()).unwrap();
    let truth = Solver::default().outcomes(&game).unwrap();
    let [perfect, wild] = [0.0, 3.0].map(|noise| logits(&game, &truth, noise, 1e-6));
    for (claimed, cause) in
        [(perfect, "as its logits say"), (vec![f32::NAN; wild.len()], "not a number")]
    {
        let boaster = Valuer { logits: &wild, claimed: Some(&claimed) };
        let refused = Judge::new(&game, &truth).examine(&boaster).map(drop).unwrap_err();
        assert!(refused.to_string().contains(cause), "{refused}");
    }
}

#[test]
fn a_good_player_that_errs_is_scored_in_a_few_bits_a_position() {
    let game = Outlines::new("9x10".parse().unwrap()).unwrap();
    let truth = Solver::default().outcomes(&game).unwrap();
    let five_bits = Context::default().with_memory(game.state_count() * 5 / 8);
    let judge = Judge::new(&game, &truth).within(&five_bits);
    let [good, wild] = [1.08, 3.0].map(|noise| logits(&game, &truth, noise, 1e-6));
    let card = judge.examine(&Valuer { logits: &good, claimed: Some(&good) }).unwrap().score();
    assert!(card.profile.accuracy.wrong() > 0);
    let refused = judge.examine(&Valuer { logits: &wild, claimed: Some(&wild) }).map(drop);
    assert!(matches!(refused, Err(JudgeError::Memory(_))));
}
