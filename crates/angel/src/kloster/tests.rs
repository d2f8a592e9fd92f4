use std::cmp::Reverse;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};

use super::{
    enumeration::{PathScore, best_descendant},
    path::FAR,
    run::{Straight, corners, winding},
    *,
};
use crate::area::Area;

struct KlosterGame {
    game: Game,
    angel: Kloster,
    rng: Xoshiro256PlusPlus,
}

impl KlosterGame {
    fn new(seed: u64) -> Self {
        let (rules, rng) = (Rules::new(2).unwrap(), SeedableRng::seed_from_u64(seed));
        Self { game: Game::new(rules), angel: Kloster::new(rules).unwrap(), rng }
    }

    /// Plays a turn before the referee, and scores the Angel's choice.
    fn turn(&mut self, cell: Cell) -> PathScore {
        let figures = |path: &Path| (path.potential(), path.blocks_evaded());
        let before = figures(&self.angel.path);
        self.game.eat(cell).unwrap();
        self.game.fly(self.angel.fly(&self.game).unwrap()).unwrap();
        let after = figures(&self.angel.path);
        (after.0 - before.0, Reverse(after.1 - before.1))
    }

    /// Plays a turn, and gives its score and that of the best descendant inside a window.
    fn judged_turn(&mut self, cell: Cell, window: Area) -> (PathScore, PathScore) {
        let blocked: Vec<_> = self.game.eaten.within(window).into_iter().chain([cell]).collect();
        let best = best_descendant(&self.angel.path, &blocked, window);
        (self.turn(cell), best)
    }

    fn cell_near_the_angel(&mut self, radius: i64) -> Cell {
        Area::around(self.game.angel(), radius).random_cell(&mut self.rng)
    }

    /// The end of the perch counts as a corner.
    fn cell_near_a_corner(&mut self, radius: i64) -> Cell {
        let corners = corners(&self.angel.path.future).filter(|corner| corner.y < FAR);
        Area::around(corners.choose(&mut self.rng).unwrap(), radius).random_cell(&mut self.rng)
    }

    /// Lays a row of cells that the Angel evades all at once, by a new leg of this length.
    fn force_a_right_turn(&mut self, length: i64) {
        let leg = self.angel.path.future[0];
        let (from, heading) = (leg.from, leg.heading());
        let start = from.after(length - 1, heading.turned_right()).after(2 * length, heading);
        for cell in
            (Straight { from: start, to: start.after(length, heading) }).right_cells().cells()
        {
            self.turn(cell);
        }
    }
}

#[test]
fn the_choice_is_the_best_of_all_descendants() {
    let mut detours = 0;
    for seed in 0..150 {
        let mut duel = KlosterGame::new(seed);
        let south = duel.rng.random_range(-1..12);
        let window = Area { west: 0, east: 3, south, north: south + 2 };
        // Ties are settled beyond the window, but every score is settled inside it.
        while duel.game.angel().y < window.north + 4 {
            let cell = window.random_cell(&mut duel.rng);
            let (chosen, best) = duel.judged_turn(cell, window);
            assert_eq!(chosen, best, "seed {seed}");
            detours += usize::from(chosen.1.0 > 1);
        }
    }
    assert!(detours > 50, "only {detours} turns evaded several cells");
}

#[test]
fn no_nearby_descendant_is_better_at_any_heading() {
    for seed in 0..12 {
        let mut duel = KlosterGame::new(seed);
        for length in [110, 34, 10].into_iter().skip(seed as usize % 3) {
            duel.force_a_right_turn(length);
        }
        for _ in 0..12 {
            let (cell, corner) = (duel.cell_near_a_corner(2), duel.cell_near_the_angel(1));
            let window = Area { east: corner.x + 2, ..Area::around(corner, 1) };
            let (chosen, best) = duel.judged_turn(cell, window);
            assert!(chosen <= best, "seed {seed}");
        }
    }
}

/// Every way to share at most so many cells of pushing among the legs.
fn all_pushes(legs: usize, most: i64) -> Vec<Vec<i64>> {
    (0..legs).fold(vec![Vec::new()], |lists, _| {
        let longer = lists.iter().flat_map(|list| {
            (0..=most - list.iter().sum::<i64>()).map(move |push| [list, &[push][..]].concat())
        });
        longer.collect()
    })
}

#[test]
fn no_other_pushes_are_better() {
    let mut several_legs = 0;
    for seed in 0..300 {
        let mut duel = KlosterGame::new(seed);
        for length in [200, 60].into_iter().skip(seed as usize % 3) {
            duel.force_a_right_turn(length);
        }
        let mut blocked: Vec<_> = (0..12).map(|_| duel.cell_near_a_corner(2)).collect();
        let (path, spiral) = (&duel.angel.path, Spiral::of(&duel.angel.path));
        blocked.retain(|&cell| !path.evades(cell));
        let score = |pushes: &[i64]| {
            let future = spiral.pushed(pushes);
            let is_evaded = |cell| winding(&future, cell) > winding(&path.future, cell);
            let n = blocked.iter().filter(|&&cell| is_evaded(cell)).count() as i64;
            (2 * pushes.iter().sum::<i64>() - 2 * n, Reverse(n))
        };
        let all = all_pushes(spiral.legs(), blocked.len() as i64);
        let chosen = choice::best_pushes(&spiral, &blocked);
        assert_eq!(Some(score(&chosen)), all.iter().map(|all| score(all)).min(), "seed {seed}");
        several_legs += usize::from(chosen.iter().filter(|&&push| push > 0).count() > 1);
    }
    assert!(several_legs > 100, "only {several_legs} choices pushed several legs");
}

#[test]
fn he_finds_his_way_out_of_spirals() {
    for seed in 0..200 {
        let mut duel = KlosterGame::new(seed);
        let mut length = duel.rng.random_range(20..1000);
        let mut forced = 0;
        while length > 2 {
            duel.force_a_right_turn(length);
            forced += 1;
            length =
                (duel.angel.path.future[0].length() / 3).min(length) - duel.rng.random_range(0..2);
        }
        assert!(duel.angel.path.future.len() > forced, "seed {seed}: the path is no spiral");
        let radius = duel.rng.random_range(1..6);
        for _ in 0..300 {
            let cell = duel.cell_near_a_corner(radius);
            duel.turn(cell);
        }
    }
}

#[test]
fn hoards_on_every_side_never_lead_him_into_his_past() {
    for seed in 0..300 {
        let mut duel = KlosterGame::new(seed);
        while duel.game.turn() < 600 {
            let leg = duel.angel.path.future[0].length().min(300);
            let scale = duel.rng.random_range(0..=leg / 3);
            if duel.rng.random_bool(0.4) {
                duel.force_a_right_turn(scale.max(1));
                continue;
            }
            let radius = duel.rng.random_range(1..scale + 4);
            let corner = duel.cell_near_a_corner(radius);
            let hoard = Area::between(corner, Area::around(corner, 6).random_cell(&mut duel.rng));
            for cell in hoard.cells().take(scale as usize + 1) {
                duel.turn(cell);
            }
        }
    }
}

#[test]
fn a_cluster_is_evaded_once_it_pays_for_the_way_there() {
    let mut duel = KlosterGame::new(0);
    let cluster = Area::between(Cell::new(20, 1_000_000_000), Cell::new(24, 1_000_000_004));
    let scores: Vec<_> = cluster.cells().map(|cell| duel.turn(cell)).collect();
    assert_eq!(scores[..24], [(0, Reverse(0)); 24]);
    assert_eq!(scores[24], (0, Reverse(25)));
}
