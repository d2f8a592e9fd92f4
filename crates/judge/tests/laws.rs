//! Laws, from a player that knows the geometry of three rows which Friedman and Landsberg published.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use chomp_judge::{Beliefs, Crossing, Laws, LongPlayer, Plane};
use chomp_rules::{Bite, PlayerError, Position};
use chomp_solver::Solver;

/// The first row as multiples of the second and the third: the flat, upper and lower lines.
const SLOPES: [[f64; 2]; 3] =
    [[1.0, 2.0 - SQRT_2], [FRAC_1_SQRT_2, 1.0], [-FRAC_1_SQRT_2, 1.0 + SQRT_2]];

/// Its first rows are so many cells too long.
struct Geometer(f64);

impl LongPlayer for Geometer {
    fn policy(&self, position: &Position) -> Result<Vec<(Bite, f32)>, PlayerError> {
        let chance = |bite: Bite| {
            let left = position.after(bite).unwrap().unwrap();
            let crossings = self.crossings(std::slice::from_ref(&left), 1.5).concat();
            let is_near = |crossing: &&Crossing| {
                (crossing.first_row - f64::from(left.row_length(1))).abs() < 1.5
            };
            (bite, crossings.iter().filter(is_near).map(|crossing| crossing.chance as f32).sum())
        };
        Ok(position.bites().map(chance).collect())
    }

    fn crossings(&self, lines: &[Position], _: f64) -> Vec<Vec<Crossing>> {
        let crossings = |line: &Position| {
            let [second, third] = [2, 3].map(|row| f64::from(line.row_length(row)));
            let chances = if second > SQRT_2 * third { [0.4, 0.0, 0.0] } else { [0.0, 0.7, 0.3] };
            let crossing = |([a, b], chance): ([f64; 2], _)| Crossing {
                first_row: a * second + b * third + 1.0 + self.0,
                chance,
            };
            SLOPES.into_iter().zip(chances).map(crossing).collect()
        };
        lines.iter().map(crossings).collect()
    }
}

fn laws(too_long: f64) -> Laws {
    let beliefs = Beliefs::read(&Geometer(too_long), "3x500".parse().unwrap()).unwrap();
    Laws::new(beliefs, &Solver::default()).unwrap()
}

#[test]
fn the_published_planes_are_read_back_and_the_solver_agrees_with_them() {
    let laws = laws(0.0);
    assert_eq!((laws.planes.len(), laws.slice.segments.len()), (3, 3));
    for [second, third] in SLOPES {
        let law =
            laws.planes.iter().find(|law| (law.plane.slopes[0] - second).abs() < 1e-9).unwrap();
        assert!((law.plane.slopes[1] - third).abs() < 1e-9 && law.error.unwrap() < 1.5, "{law:?}");
        assert!((law.plane.share - law.solver_share).abs() < 0.08, "{law:?}");
    }
    assert_eq!(laws.openings.iter().map(|law| law.row).collect::<Vec<_>>(), [2, 3]);
    for (law, published) in laws.openings.iter().zip([2.0 - SQRT_2, FRAC_1_SQRT_2]) {
        assert!(
            (law.share - published).abs() < 0.003 && law.error.unwrap().abs() < 0.003,
            "{law:?}"
        );
    }
    for segment in &laws.slice.segments {
        let Plane { slopes, offset, .. } = &laws.planes[segment.plane].plane;
        let third = f64::from(laws.slice.lower_rows[0]);
        for [second, lead] in segment.ends {
            assert!((offset + slopes[0] * second + slopes[1] * third - second - lead).abs() < 1e-6);
        }
    }
    let solver = Solver::default();
    for &[second, lead] in laws.slice.lost.iter().take(20) {
        let position =
            Position::from_rows([second + lead, second, laws.slice.lower_rows[0]]).unwrap();
        assert_eq!(solver.solve(&position).unwrap().winning_bites, Some(Vec::new()), "{position}");
    }
}

#[test]
fn a_wrong_law_shows_its_error() {
    let laws = laws(20.0);
    let flat = laws.planes.iter().find(|law| (law.plane.slopes[0] - 1.0).abs() < 1e-9).unwrap();
    assert!((flat.error.unwrap() - 20.0).abs() < 2.0, "{flat:?}");
    assert!(laws.openings.iter().all(|law| law.error.unwrap() < -0.01), "{:?}", laws.openings);
}
