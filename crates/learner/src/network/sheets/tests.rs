use chomp_rules::{Encode, Position};

use super::*;
use crate::{
    Body, Device, NetworkConfig, Workers,
    network::{Padding, Positions, Rates, Target},
    random,
};

fn untrained(board: Board, horizon: usize) -> Box<dyn Network> {
    let mut config = NetworkConfig { body: Body::Sheets, width: 8, ..Default::default() };
    (config.sheets.members, config.sheets.horizon, config.sheets.sharpness) =
        (1, horizon, u32::MAX);
    let shape = Shape::new(config, board.dimensions(), false).unwrap();
    let network = shape.build(&Device::Cpu.open().unwrap(), &mut random::stream(1, 0));
    assert_eq!(network.weights().len(), shape.weight_count());
    network
}

fn bar(rows: [u32; 3]) -> Position {
    Position::from_rows(rows).unwrap()
}

#[test]
fn the_loss_of_a_line_is_what_the_logits_of_its_positions_add_up_to() {
    let home = Board::new(3, 30).unwrap();
    let workers = Workers::new(std::num::NonZeroUsize::MIN, Device::Cpu).unwrap();
    let mut network = untrained(home, 0);
    let line: Vec<_> = (9..=30).map(|first| bar([first, 9, 4])).collect();
    let logits = network.outputs(Positions::Bars(home, &line), Padding::Full);
    let chances: Vec<_> = logits.iter().map(|logit| (1.0 + (-logit).exp()).recip()).collect();
    let rates = Rates {
        muon: 0.0,
        momentum: 0.95,
        adam: 0.0,
        adagrad: 0.0,
        is_averaged: false,
        is_settling: false,
    };
    for (is_lost, likelihood) in [(true, chances[21]), (false, 1.0 - chances.iter().sum::<f32>())] {
        let last = Positions::Bars(home, &line[21..]);
        let loss = network.step(last, &[Target::outcome(is_lost)], rates, &workers);
        assert!((loss + likelihood.ln()).abs() < 2e-3, "{loss} for {likelihood}");
    }
}

#[test]
fn past_the_horizon_its_sheets_scale_with_the_rows_and_keep_their_chances() {
    let home = Board::new(3, 30).unwrap();
    let lines = [bar([90, 70, 20]), bar([900, 700, 200])];
    let crossings = untrained(home, 10).crossings(Positions::Bars(home, &lines), 2.0);
    assert_eq!(crossings[0].len(), 12);
    for (small, large) in crossings[0].iter().zip(&crossings[1]) {
        assert!((10.0 * small.0 - large.0).abs() < 1e-2 && (small.1 - large.1).abs() < 1e-6);
    }
}

#[test]
fn a_logit_is_the_same_whatever_it_is_asked_with_and_on_the_board_turned() {
    let (home, network) = (Board::new(3, 30).unwrap(), untrained(Board::new(3, 30).unwrap(), 10));
    let bars: Vec<_> =
        (0..1500).map(|index| bar([5000 - index, 40 + index / 2, index % 37])).collect();
    let together = network.outputs(Positions::Bars(home, &bars), Padding::Full);
    let turned = untrained(home.transposed(), 10);
    for (bar, logit) in bars.iter().zip(together).step_by(97) {
        let alone = [bar.transposed()];
        assert_eq!(
            turned.outputs(Positions::Bars(home.transposed(), &alone), Padding::Full),
            [logit]
        );
    }
}
