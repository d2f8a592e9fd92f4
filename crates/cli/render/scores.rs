//! How `train`, `eval` and `compare` show a score to a person.

use std::{
    fmt::Display,
    io::{self, Write},
    iter,
};

use chomp_judge::{Defeat, Findings, Identity, Mistake, Outside, ScoreJson, Scorecard, Tally};
use chomp_learner::Method;
use chomp_rules::Coords;
use chomp_runs::{AnyBoard, NamedPlayer};

use super::output::Output;

/// Accuracy by cells is shown in about this many bands.
const BANDS: u64 = 10;

pub fn marked_name(player: &NamedPlayer) -> String {
    player.name.clone() + &marks(player)
}

/// Whatever help a player has had, in brackets.
pub fn marks(player: &NamedPlayer) -> String {
    let supervised = player.is_supervised().then(|| "supervised".to_owned());
    let search = (player.simulations > 0)
        .then(|| format!("with tree search of {} simulations", player.simulations));
    let marks: Vec<_> = supervised.into_iter().chain(search).collect();
    if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) }
}

/// Rounded down, so that 1.0000 means perfect.
pub fn share(tally: Tally) -> String {
    match tally.rounded_down() {
        Some(shown) => format!("{shown} ({})", count(tally)),
        None => "none to score".to_owned(),
    }
}

fn count(tally: Tally) -> String {
    format!("{} of {}", tally.correct, tally.total)
}

/// One player's scores on one board.
pub struct Scored<'a> {
    pub player: &'a NamedPlayer,
    pub board: &'a AnyBoard,
    pub card: &'a Scorecard,
}

impl Scored<'_> {
    pub fn to_json(&self, coords: Coords) -> ScoreJson {
        ScoreJson::new(self.player.identity(), self.board.written(coords), self.card, coords)
    }

    /// A share, with its interval if it is of a sample.
    fn estimate(&self, tally: Tally) -> String {
        let [low, high] = tally.interval();
        match self.card.samples {
            Some(_) if tally.total > 0 => {
                format!("{}, 95% interval {low:.4} to {high:.4}", share(tally))
            }
            _ => share(tally),
        }
    }

    /// The name and value of each main measure.
    fn measures(&self, coords: Coords) -> Vec<(&'static str, String)> {
        let Scorecard { profile, openings, listing, illegal_answers, saved_answers, .. } =
            self.card;
        let findings = self.card.findings(Coords::Standard);
        let mut measures = vec![("accuracy", self.estimate(profile.accuracy))];
        measures.extend(profile.hard.map(|tally| ("hard accuracy", self.estimate(tally))));
        if let Some(top) = profile.hard_top {
            measures.push(("hard top 5", self.estimate(top.five)));
            measures.push(("hard top 20", self.estimate(top.twenty)));
        }
        if let Some(Outside { inner, accuracy, hard, .. }) = profile.outside {
            measures.push(("its box", coords.write_board(inner)));
            measures.push(("accuracy outside its box", self.estimate(accuracy)));
            measures.push(("hard accuracy outside", self.estimate(hard)));
        }
        measures.extend(findings.map(|found| ("certified positions", share(found.certified))));
        measures.extend(listing.is_none().then(|| ("correct openings", count(*openings))));
        let name = match self.board {
            AnyBoard::Chomp(_) => "certified rectangles",
            _ => "certified starts",
        };
        measures
            .extend(findings.map(|_| {
                (name, format!("{} of {}", self.card.certified_starts(), openings.total))
            }));
        for (name, count) in
            [("illegal answers", illegal_answers), ("saved answers", saved_answers)]
        {
            measures.extend((*count > 0).then(|| (name, count.to_string())));
        }
        measures
    }

    /// The positions that the scores are of.
    pub fn scope(&self, coords: Coords) -> String {
        let (board, Scorecard { samples, listing, .. }) = (self.board.written(coords), self.card);
        let part = match (samples, listing) {
            (Some(size), _) => format!("{size} random positions of {board}"),
            (_, Some(listing)) => format!("{} positions of {board}", listing.scored),
            _ => board,
        };
        match listing.map_or(0, |listing| listing.unanswered) {
            0 => part,
            left => format!("{part}\nThis score is partial: {left} more have no answer."),
        }
    }

    /// The heading and the main measures, followed by `more`.
    pub fn write(&self, out: &mut Output, more: Vec<(&'static str, String)>) -> io::Result<()> {
        let alone = match self.player.provenance().map(|provenance| provenance.method) {
            Some(Method::MemoryOnly) => ", a memory with no network,",
            Some(_) if self.player.simulations == 0 => ", the network alone,",
            _ => "",
        };
        let (name, scope) = (marked_name(self.player), self.scope(out.coords));
        writeln!(out, "{name}{alone} against the exact solver on {scope}\n")?;
        let Identity { method, body, weights, .. } = self.player.identity();
        let network = method.zip(body).zip(weights).map(|((method, body), weights)| {
            ("network", format!("{body}, {weights} weights, by {method}"))
        });
        let measures = self.measures(out.coords);
        write_measures(out, network.into_iter().chain(measures).chain(more))?;
        self.write_classic_share(out)
    }

    /// It describes the positions, and so stands apart from any player's scores.
    fn write_classic_share(&self, out: &mut Output) -> io::Result<()> {
        let Some(tally) = self.card.profile.classic().filter(|it| it.total > 0) else {
            return Ok(());
        };
        let share = share(tally);
        writeln!(
            out,
            "\nTwo textbook rules win a classic share of {share}. The other won positions are hard."
        )
    }

    pub fn write_details(&self, out: &mut Output) -> io::Result<()> {
        let Scorecard { profile, paper, .. } = self.card;
        if let Some(lost) = profile.lost {
            writeln!(out, "\nWhich positions it takes for lost\n")?;
            let measures = [("precision", lost.precision), ("recall", lost.recall)];
            write_measures(out, measures.map(|(name, tally)| (name, self.estimate(tally))))?;
        }
        if let Some(paper) = paper {
            writeln!(out, "\nThe measures of Kong, Ram and Yu\n")?;
            write_measures(
                out,
                [
                    (
                        "a perfect game against itself",
                        if paper.is_perfect_game() { "yes" } else { "no" }.to_owned(),
                    ),
                    ("moves right in that game", share(paper.game)),
                    ("sampled states right", share(paper.states)),
                ],
            )?;
        }

        writeln!(out, "\nAccuracy by cells\n")?;
        let cells = profile.by_cells.keys().copied().max().unwrap_or(1);
        let width = cells.div_ceil(BANDS);
        let band = |first: u64| {
            let last = (first + width - 1).min(cells);
            let tally: Tally = profile.by_cells.range(first..=last).map(|(_, &tally)| tally).sum();
            let name = if first == last { first.to_string() } else { format!("{first} to {last}") };
            (tally.total > 0).then(|| (name, self.estimate(tally)))
        };
        write_measures(out, (1..=cells).step_by(width as usize).filter_map(band))?;
        if profile.by_rows.is_empty() {
            return Ok(());
        }
        writeln!(out, "\nAccuracy by rows\n")?;
        write_measures(
            out,
            profile.by_rows.iter().map(|(rows, &tally)| (rows, self.estimate(tally))),
        )
    }

    pub fn write_mistakes(&self, out: &mut Output) -> io::Result<()> {
        let Some(Findings { mistakes, defeat, .. }) = self.card.findings(out.coords) else {
            return Ok(());
        };
        if !mistakes.is_empty() {
            writeln!(out, "\nThe smallest positions that it gets wrong (* wins):")?;
        }
        for Mistake { place, played, winning, picture, .. } in mistakes {
            write!(out, "\nIn {place} it bites {played}, but {winning} wins.\n{picture}")?;
        }
        if let Some(Defeat { start, moves, .. }) = defeat {
            let line = moves.join(" ");
            writeln!(
                out,
                "\nMoving first on {start}, which is won, it loses this game:\n  {line}"
            )?;
        }
        Ok(())
    }
}

/// A row for each score of the same positions, which begins with its label under the heading, and a
/// column for each measure that any of them has.
pub fn write_side_by_side(
    out: &mut Output,
    scored: &[Scored<'_>],
    heading: &'static str,
    label: fn(&NamedPlayer) -> String,
) -> io::Result<()> {
    let measures: Vec<_> = scored.iter().map(|scored| scored.measures(out.coords)).collect();
    let fullest = measures.iter().max_by_key(|columns| columns.len());
    let mut names = Vec::new();
    for &(name, _) in fullest.into_iter().chain(&measures).flatten() {
        names.extend((!names.contains(&name)).then_some(name));
    }
    let header = iter::once(heading).chain(names.iter().copied()).map(str::to_owned).collect();
    let row = |(scored, values): (&Scored<'_>, &Vec<(&str, String)>)| {
        let cell = |name| {
            values.iter().find(|(measure, _)| measure == name).map_or("-", |(_, value)| value)
        };
        iter::once(label(scored.player)).chain(names.iter().map(|it| cell(it).to_owned())).collect()
    };
    let rows = iter::once(header).chain(iter::zip(scored, &measures).map(row));
    out.table(&rows.collect::<Vec<_>>())?;
    scored[0].write_classic_share(out)
}

fn write_measures(
    out: &mut Output,
    measures: impl IntoIterator<Item = (impl Display, String)>,
) -> io::Result<()> {
    let rows = measures.into_iter().map(|(name, value)| vec![format!("  {name}"), value]);
    out.table(&rows.collect::<Vec<_>>())
}
