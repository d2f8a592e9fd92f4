use chomp_judge::{Certification, Certifier, ExternalPlayer};
use chomp_rules::{Chomp, Coords, Outlines, Rules};

use crate::{AnyBoard, Lab, LabError, NamedPlayer, games::LabGame};

impl Lab {
    /// Certifies a player from each start that can be won, with at most `budget` questions. Answers
    /// that are in a file cost none.
    pub fn certify(
        &self,
        player: &NamedPlayer,
        board: &AnyBoard,
        budget: u64,
        coords: Coords,
    ) -> Result<Certification, LabError> {
        // By strategy stealing, every rectangle with a move can be won.
        let report = match board {
            &AnyBoard::Chomp(bar) if let Some(rules) = Outlines::new(bar) => self
                .bar_game(board, rules.clone())
                .certify(player, rules.starts(), budget, coords)?,
            &AnyBoard::Chomp(bar) => {
                let game = self.bar_game(board, Chomp::new(bar)?);
                game.certify(player, game.rules.starts(), budget, coords)?
            }
            AnyBoard::Relative(relative) => {
                let game = self.relative_game(board, relative)?;
                let truth = game.rules.outcomes(&self.solver)?;
                let starts = chomp_judge::Judge::new(&game.rules, &truth).won_starts();
                game.certify(player, starts, budget, coords)?
            }
        };
        player.external().map(ExternalPlayer::check_in_step).transpose()?;
        Ok(report)
    }
}

impl<R: Rules<Position: Copy>> LabGame<'_, R> {
    fn certify(
        &self,
        named: &NamedPlayer,
        starts: Vec<R::Position>,
        budget: u64,
        coords: Coords,
    ) -> Result<Certification, LabError> {
        let (rules, player, context) = (&self.rules, self.player(named)?, self.lab.context());
        let is_free = &|at: &_| named.external().is_some_and(|known| known.knows(&rules.write(at)));
        Ok(Certifier { rules, player, budget, is_free, context }.certify(starts, coords)?)
    }
}
