use chomp_rules::{Encode, Game, Outlines, Position, Rules};

use super::*;
use crate::{Body, NetworkConfig, random};

const OUTPUTS: usize = 1 + 5 * 6;

fn untrained(backend: &Backend) -> Box<dyn Network> {
    let config = NetworkConfig { body: Body::Resnet, width: 32, blocks: 2, ..Default::default() };
    let shape = Shape::new(config, Board::new(5, 6).unwrap().dimensions(), true).unwrap();
    shape.build(backend, &mut random::stream(1, 0))
}

#[test]
fn gathering_cells_is_burns_convolution_under_a_mask() {
    let game = Outlines::new(Board::new(5, 6).unwrap()).unwrap();
    let bars: Vec<_> = game.positions().step_by(7).collect();
    let [gathered, masked] = [false, true].map(|is_gpu| {
        let backend = Backend::on(burn::tensor::Device::flex(), is_gpu).unwrap();
        untrained(&backend).outputs(game.encode(&bars), Padding::Full)
    });
    for (index, bar) in bars.iter().enumerate() {
        for output in game.moves(bar).map(|bite| 1 + game.action(bite)).chain([0]) {
            let at = index * OUTPUTS + output;
            assert!((gathered[at] - masked[at]).abs() < 1e-5, "{bar}");
        }
    }
}

#[test]
fn a_bars_outputs_are_the_same_in_any_batch_and_on_any_board() {
    let (board, network) = (Board::new(5, 6).unwrap(), untrained(&Backend::default()));
    let bars: Vec<_> = Outlines::new(board).unwrap().positions().map(Position::from).collect();
    let together = network.outputs(board.encode(&bars), Padding::Full);
    for (bar, outputs) in bars.iter().zip(together.chunks(OUTPUTS)).step_by(5) {
        let own = bar.bounds();
        let alone = network.outputs(own.encode(std::slice::from_ref(bar)), Padding::Full);
        assert_eq!(alone[0], outputs[0], "{bar}");
        for bite in own.moves(bar) {
            assert_eq!(alone[1 + own.action(bite)], outputs[1 + board.action(bite)], "{bar}");
        }
    }
}

#[test]
#[ignore = "a benchmark: run it with --nocapture"]
fn speed_of_the_two_convolutions() {
    let (board, device) = (Board::new(6, 7).unwrap(), burn::tensor::Device::flex());
    let (game, rng) = (Outlines::new(board).unwrap(), &mut random::stream(1, 0));
    let config = NetworkConfig { body: Body::Resnet, width: 32, blocks: 3, ..Default::default() };
    let shape = Shape::new(config, board.dimensions(), true).unwrap();
    let model = ResnetModule::new(&shape, Layers { device: &device, rng });
    let bars = Vec::from_iter((0..SHARD).map(|_| game.random_position(rng).rows().collect()));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (is_training, is_gathered) in [(false, false), (false, true), (true, false), (true, true)] {
        let device = if is_training { device.clone().autodiff() } else { device.clone() };
        let pass = || {
            let grid: Box<dyn Grid> = match is_gathered {
                true => Box::new(Gathered::new(&bars, board, &device)),
                false => Box::new(Masked::new(&bars, board, &device)),
            };
            match is_training {
                true => drop(model.clone().train().forward(&*grid).sum().backward()),
                false => drop(model.forward(&*grid)),
            }
        };
        let began = std::time::Instant::now();
        one_thread.install(|| (0..100).for_each(|_| pass()));
        let rate = (100 * SHARD) as f64 / began.elapsed().as_secs_f64();
        println!("training {is_training}, gathered {is_gathered}: {rate:.0} positions a second");
    }
}
