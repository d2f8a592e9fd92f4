use std::{io::Write, num::NonZeroU64};

use anyhow::Result;

use super::Session;

const ARGUMENT: &str = "\
On 1x1 the first player must eat the poison. On any other bar, suppose that eating just the
corner opposite the poison loses. Then the second player has a winning reply. That reply would
have eaten the corner anyway, so the first player can open with it and win. Either way, the
first player has a winning bite. This is strategy stealing.";

/// Answer the Chocolate Game: how likely is a random bar to be a first-player win?
#[derive(clap::Args)]
#[command(after_help = "Example: chomp puzzle --max 3")]
pub struct AnswerPuzzle {
    /// Each side is drawn evenly from 1 to N
    #[arg(long, value_name = "N", default_value = "1000000", allow_negative_numbers = true, value_parser = longest_side)]
    max: NonZeroU64,
}

fn longest_side(text: &str) -> Result<NonZeroU64, String> {
    text.parse().map_err(|_| format!("it must be a whole number from 1 to {}", u64::MAX))
}

impl AnswerPuzzle {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let puzzle = machine.solver().puzzle(self.max)?;
        if out.wants_json {
            return Ok(out.json(&puzzle)?);
        }
        let chomp_solver::Puzzle { max, probability, answer, checked_up_to, lost_bars, .. } =
            puzzle;
        let lost: Vec<_> = lost_bars.iter().map(ToString::to_string).collect();
        let tenth = match answer {
            1 => "p < 10%".to_owned(),
            10 => "90% <= p <= 100%".to_owned(),
            _ => format!("{}0% <= p < {answer}0%", answer - 1),
        };
        writeln!(
            out,
            "A bar has sides drawn evenly from 1 to {max}. How likely is the first player to win?\n"
        )?;
        writeln!(out, "{ARGUMENT}\n")?;
        writeln!(
            out,
            "The solver agrees: of all bars up to {checked_up_to}, only {} is lost.\n",
            lost.join(", ")
        )?;
        Ok(writeln!(out, "p = 1 - 1/{max}^2 = {probability}, which is answer {answer}: {tenth}.")?)
    }
}
