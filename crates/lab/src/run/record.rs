//! A run's folder for a training loop that is not ours.

use std::{collections::BTreeMap, path::PathBuf, slice};

use chomp_judge::{Identity, ScoreJson};
use chomp_learner::{Checkpoint, Method};
use chomp_rules::{Bite, Board, Chomp, Coords, Game, Strategy};
use serde_json::{Value, json};

use super::{CurvePoint, Destination, MetricsLog, Run, Series};
use crate::{EvalRequest, Lab, LabError, NamedPlayer, RunConfig, files};

/// The scores of a player that the caller trains, as they come. Its clocks run between the scores.
pub struct Record {
    run: Run,
    board: Board,
    log: MetricsLog,
    /// The latest iteration, and what is to be the run's score if none follows.
    latest: Option<(u32, Value)>,
}

impl Record {
    /// Makes a run's folder, which must be new or empty. The seed only names the run.
    pub fn create(lab: &Lab, path: PathBuf, board: Board, seed: u64) -> Result<Self, LabError> {
        let inner = lab.box_inside(board);
        if inner != board {
            let cause =
                format!("{board} has too many positions to record: score a box such as {inner}");
            return Err(files::unusable(&path, cause));
        }
        let mut config = RunConfig { board: board.into(), ..RunConfig::default() };
        (config.learner.method, config.learner.seed) = (Method::External, seed);
        let run = Run::create(&Destination::Exactly(path), config)?;
        Ok(Self { log: MetricsLog::open(&run.folder, 0)?, run, board, latest: None })
    }

    /// Scores a player on every position, and adds that and the loop's own numbers to the curves.
    /// Its bites become the run's checkpoint.
    pub fn score(
        &mut self,
        lab: &Lab,
        player: &NamedPlayer,
        iteration: u32,
        scalars: BTreeMap<String, f64>,
    ) -> Result<Value, LabError> {
        let Self { run: Run { folder, config, .. }, board, log, latest } = self;
        if let Some((last, _)) = latest.as_ref().filter(|(last, _)| iteration <= *last) {
            return Err(folder.unusable(format!("iteration {iteration} does not follow {last}")));
        }
        let (card, bites) = log.clock.pause(|| {
            let scores = lab.evaluate(EvalRequest::new(slice::from_ref(player), &config.board))?;
            Ok::<_, LabError>((scores.cards, bites(lab, player, *board)?))
        })?;
        let then = log.append_scalars(iteration, scalars)?;
        log.append_score(&CurvePoint::new(&then, &card[0], None, None))?;
        log.clock.pause(|| {
            let checkpoint = Checkpoint::of_bites(*board, &bites, config.seed, iteration);
            folder.save(Series::Checkpoints, iteration, &checkpoint.to_bytes())?;
            folder.prune(Series::Checkpoints, |other| other == iteration)
        })?;

        let name = folder.path().display().to_string();
        let method = Some(config.method.to_string());
        let identity = Identity { name: name.clone(), method, ..player.identity() };
        let mut score =
            json!(ScoreJson::new(identity, board.to_string(), &card[0], Coords::Standard));
        let more = [
            ("run", json!(name)),
            ("seed", json!(config.seed)),
            ("iterations", json!(iteration)),
            ("seconds", json!(then.seconds)),
            ("cpu_seconds", json!(then.cpu_seconds)),
            ("perfect", json!(card[0].profile.accuracy.wrong() == 0)),
        ];
        more.into_iter().for_each(|(key, value)| score[key] = value);
        Ok(latest.insert((iteration, score)).1.clone())
    }

    /// Makes the latest score the run's own, which marks it as finished.
    pub fn finish(self) -> Result<(), LabError> {
        let Some((_, score)) = &self.latest else { return Ok(()) };
        self.log.sync()?;
        files::write(&self.run.folder.score_path(), &files::json_line(score))
    }
}

fn bites(lab: &Lab, player: &NamedPlayer, board: Board) -> Result<Vec<Option<Bite>>, LabError> {
    let (game, mut bites) = (Chomp::new(board)?, Vec::new());
    for batch in Vec::from_iter(game.positions()).chunks(Strategy::BATCH) {
        lab.context().check_cancelled()?;
        bites.extend(player.on_bars()?.choose(&game, batch)?);
    }
    Ok(bites)
}
