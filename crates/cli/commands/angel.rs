mod table;
mod transcript;
mod typist;

use std::{fs, path::PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use chomp_angel::{AngelName, Board, DevilName, Film, Game, MAX_POWER, Rules};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use self::{
    table::{Seat, Seating},
    transcript::Transcript,
    typist::Typist,
};
use super::Session;

const STDIN: &str = "stdin";
/// Enough for the walls to catch any King.
const USUAL_TURNS: u64 = 2_000;
const MOST_TURNS: u64 = 100_000;
/// A picture takes a kilobyte a turn.
const MOST_TURNS_FILMED: u64 = 10_000;

/// Play or watch Conway's Angel game, in which a Devil eats a cell on every turn
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  chomp angel --angel kloster --devil trapper --turns 30 --svg game.svg"
)]
pub struct PlayAngel {
    /// Who flies: a strategy, or `stdin` for you or your program
    #[arg(long, value_name = "NAME", default_value = "kloster", value_parser = seat(AngelName::ALL))]
    angel: Seat<AngelName>,
    /// Who eats: a strategy, or `stdin` for you or your program
    #[arg(long, value_name = "NAME", default_value = "trapper", value_parser = seat(DevilName::ALL))]
    devil: Seat<DevilName>,
    /// How many king's moves the Angel may fly at once
    #[arg(long, value_name = "K", default_value_t = 2, allow_negative_numbers = true,
        value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_POWER)))]
    power: u32,
    /// Stop after this many turns [default: 2000, or with `stdin` the limit]
    #[arg(long, value_name = "N", allow_negative_numbers = true,
        value_parser = clap::value_parser!(u64).range(0..=MOST_TURNS))]
    turns: Option<u64>,
    /// The seed of both sides' random choices
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    /// Rows x columns, such as 35x35; the Angel escapes by landing on the edge [default: unbounded]
    #[arg(long)]
    board: Option<Board>,
    /// Make the Angel a Fool, who must always fly north, as those named `fool` are
    #[arg(long)]
    northward: bool,
    /// Draw the board after every turn, and not just the last
    #[arg(long)]
    draw: bool,
    /// Save the game as an animated picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn seat<T: Copy + Send + Sync>(
    names: &'static [(&str, T)],
) -> impl TypedValueParser<Value = Seat<T>> {
    PossibleValuesParser::new(names.iter().map(|&(word, _)| word).chain([STDIN])).map(|given| {
        let found = names.iter().find(|&&(word, _)| word == given);
        found.map_or(Seat::Stdin, |&(_, name)| Seat::Strategy(name))
    })
}

impl PlayAngel {
    pub fn run(self, Session { out, .. }: &mut Session) -> Result<()> {
        out.refuse_puzzle_coords()?;
        let most = self.most_turns();
        ensure!(self.turns <= Some(most), "--svg has a limit of {most} turns");
        if let Some(path) = self.svg.as_ref().filter(|path| path.is_file()) {
            let is_picture =
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
            ensure!(is_picture, "{path:?} already exists, and only an .svg file is replaced");
        }
        let rules = self.rules()?;
        let mut table = Seating {
            game: Game::new(rules),
            angel: self.angel.try_map(|name| name.player(rules, self.seed))?,
            devil: self.devil.try_map(|name| name.player(rules, self.seed))?,
            typist: Typist::new(out.wants_json),
        };
        // A file that cannot be written is bad input, and is refused before the game.
        let mut film = Film::default();
        self.save(&film).map_err(|error| anyhow!("{error:#}"))?;

        let mut transcript = Transcript { out, draws_every_turn: self.draw };
        let played = self.play(&mut table, &mut transcript, &mut film);
        self.save(&film)?;
        Ok(transcript.end(played?, &table.game, table.path())?)
    }

    /// Returns the number of whole turns.
    fn play(
        &self,
        table: &mut Seating,
        transcript: &mut Transcript,
        film: &mut Film,
    ) -> Result<u64> {
        if let Seat::Strategy(devil) = &table.devil
            && let Some(remark) = devil.remark()
        {
            transcript.say(&remark)?;
        }
        let has_input = self.angel == Seat::Stdin || self.devil == Seat::Stdin;
        let turns = self.turns.unwrap_or(if has_input { self.most_turns() } else { USUAL_TURNS });
        let mut played = 0;
        while played < turns && table.game.ending().is_none() {
            let Some((eaten, angel)) = table.play_turn()? else { break };
            played += 1;
            transcript.turn(eaten, angel, &table.game, table.path())?;
            if self.svg.is_some() {
                film.record(eaten, &table.game, table.path());
            }
        }
        Ok(played)
    }

    fn most_turns(&self) -> u64 {
        if self.svg.is_some() { MOST_TURNS_FILMED } else { MOST_TURNS }
    }

    fn rules(&self) -> Result<Rules> {
        let rules = Rules::new(self.power)?;
        let rules = self.board.map_or(rules, |board| rules.on(board));
        let is_fool =
            self.northward || matches!(self.angel, Seat::Strategy(name) if name.is_fool());
        Ok(if is_fool { rules.for_a_fool() } else { rules })
    }

    fn save(&self, film: &Film) -> Result<()> {
        let Some(path) = &self.svg else { return Ok(()) };
        // A pipe, a device or a link is written through, and not replaced.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, film.to_string())
                .with_context(|| format!("cannot write {path:?}"));
        }
        Ok(chomp_runs::write_whole(path, |file| write!(file, "{film}"))?)
    }
}
