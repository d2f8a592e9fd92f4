//! Plays Angels against Devils on an unbounded board, and prints the catches and the speed of play.

use std::error::Error;

use chomp_angel::{AngelName, DevilName, Ending, Game, Rules};
use cpu_time::ProcessTime;

const SEEDS: std::ops::Range<u64> = 1000..1020;
const TURNS: u64 = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    println!("power angel       devil    caught  last catch  turns a CPU second");
    for &(angel_word, angel) in AngelName::ALL {
        for &(devil_word, devil) in DevilName::ALL {
            let power = match (angel, devil) {
                (AngelName::Kloster, _) | (AngelName::Greedy, DevilName::Trapper) => 2,
                (_, DevilName::Conway) if angel.is_fool() => 1,
                (_, DevilName::Walls | DevilName::Greedy) if !angel.is_fool() => 1,
                _ => continue,
            };
            let rules = Rules::new(power)?;
            let rules = if angel.is_fool() { rules.for_a_fool() } else { rules };
            let began = ProcessTime::now();
            let games = SEEDS.map(|seed| play(rules, angel, devil, seed));
            let games = games.collect::<Result<Vec<_>, _>>()?;
            let turns: u64 = games.iter().map(Game::turn).sum();
            let speed = turns as f64 / began.elapsed().as_secs_f64();
            let catches = games.iter().filter(|game| game.ending() == Some(Ending::Caught));
            let (caught, last) = (catches.clone().count(), catches.map(Game::turn).max());
            let last = last.map_or("-".to_owned(), |turn| turn.to_string());
            println!(
                "{power:<5} {angel_word:11} {devil_word:8} {caught:6} {last:>11} {speed:19.0}"
            );
        }
    }
    Ok(())
}

/// An illegal move or a broken invariant is an error.
fn play(
    rules: Rules,
    angel: AngelName,
    devil: DevilName,
    seed: u64,
) -> Result<Game, Box<dyn Error>> {
    let (mut angel, mut devil) = (angel.player(rules, seed)?, devil.player(rules, seed)?);
    let mut game = Game::new(rules);
    while game.turn() < TURNS {
        game.eat(devil.eat(&game))?;
        if game.ending().is_some() {
            break;
        }
        game.fly(angel.fly(&game)?)?;
    }
    Ok(game)
}
