//! Strength against search.

use chomp_judge::SolvedList;
use chomp_rules::Game;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    ReportRequest,
    measured::{ERROR_CAPTION, Measured, boards, error},
    plot::{Axis, Line, Plot, Scale, Spread, listed},
};
use crate::{AnyBoard, Lab, LabError, NamedPlayer, games::with_game};

/// One player's error at each number of simulations.
#[derive(Default)]
pub(super) struct SearchErrors {
    errors: Vec<(u32, f64)>,
    /// The size of the sample, unless the board has no more positions than that.
    samples: Option<u32>,
}

impl Lab {
    /// Every player of a board is asked about the same positions. One that cannot search has no errors.
    pub(super) fn search_errors(
        &self,
        player: &NamedPlayer,
        board: &AnyBoard,
        request: &ReportRequest,
    ) -> Result<SearchErrors, LabError> {
        if !player.can_search() || request.simulations.iter().all(|&count| count == 0) {
            return Ok(SearchErrors::default());
        }
        let mut counts = request.simulations.clone();
        counts.sort_unstable();
        counts.dedup();
        with_game!(self, board, |game| {
            let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
            let samples = Some(request.samples).filter(|&it| game.rules.state_count() > it.into());
            self.check_list(board, game.rules.state_count().min(request.samples.into()))?;
            let positions = match samples {
                Some(size) => (0..size).map(|_| game.rules.random_position(rng)).collect(),
                None => game.rules.positions().collect(),
            };
            let [list] = SolvedList::all(&game.rules, [positions], &self.solver)?;
            let mut errors = Vec::new();
            for count in counts {
                let accuracy = list.accuracy(game.player(&player.with_simulations(count)?)?)?;
                errors.extend(error(accuracy).map(|error| (count, error)));
            }
            Ok(SearchErrors { errors, samples })
        })
    }
}

pub(super) fn plot(groups: &[&Measured<'_>]) -> Plot {
    let mut groups = groups.to_vec();
    groups.retain(|one| !one.seeds[0].search.errors.is_empty());
    let boards = boards(&groups);
    let line = |one: &&Measured<'_>| {
        let errors = one.seeds.iter().flat_map(|seed| &seed.search.errors);
        let values = errors.map(|&(count, error)| (count.into(), count.into(), error));
        Line::new(&one.on_its_board(&one.group.name, &boards), one.style, one.seeds.len(), values)
    };
    let samples = groups.iter().map(|one| one.seeds[0].search.samples);
    let about = match (samples.clone().min().flatten(), samples.max().flatten()) {
        (_, None) => "every position.".to_owned(),
        (least, Some(size)) => format!(
            "the same {size} random positions{}, so rarer mistakes may not show.",
            if least.is_none() { " (or all of a smaller board)" } else { "" }
        ),
    };
    Plot {
        name: "search".to_owned(),
        title: "Error against search".to_owned(),
        boards: listed(&boards),
        x: Axis::new("simulations for each move", Scale::Settings),
        y: Axis::new(ERROR_CAPTION, Scale::Logarithmic),
        lines: groups.iter().map(line).collect(),
        spread: Spread::Bars,
        about: format!("With 0 simulations the player does not search. Each is scored on {about}"),
        ..Plot::default()
    }
}
