//! The arithmetic by hand, against the same network in burn.

use burn::tensor::{Device, Tensor, TensorData, activation};
use chomp_rules::{Encode, Game, Outlines};

use super::{
    lanes::{FIRST_SQUARE, LEAK},
    *,
};
use crate::{Body, NetworkConfig, random};

const SLOTS: usize = 4000;

fn shape(has_policy: bool) -> Shape {
    let config = NetworkConfig { body: Body::Windows, slots: SLOTS as u32, ..Default::default() };
    Shape::new(config, Board::new(2, 3).unwrap().dimensions(), has_policy).unwrap()
}

fn slots(outline: Outline) -> Vec<usize> {
    let mut slots = Slots::with_capacity(1);
    Windows::new(10).push(outline, &mut slots, SLOTS as u32);
    slots.of(0).iter().map(|&slot| slot as usize).collect()
}

fn in_burn(shape: &Shape, mut weights: &[f32], device: &Device) -> Vec<Tensor<2>> {
    let tensor = |layout: Layout| {
        let cols = layout.dims[layout.dims.len() - 1];
        let numbers = weights.split_off(..layout.len()).unwrap().to_vec();
        Tensor::from_data(TensorData::new(numbers, [layout.len() / cols, cols]), device)
    };
    shape.layouts().into_iter().map(tensor).collect()
}

fn forward(parameters: &[Tensor<2>], outline: Outline, device: &Device) -> Tensor<2> {
    let mut counts = vec![0.0_f32; SLOTS];
    slots(outline).into_iter().for_each(|slot| counts[slot] += 1.0);
    let [table, hidden, hidden_bias, output, bias] =
        [0, 1, 2, 3, 4].map(|index| parameters[index].clone());
    let leaky = |sum| activation::leaky_relu(sum, LEAK.into());
    let embedded =
        leaky(Tensor::from_data(TensorData::new(counts, [1, SLOTS]), device).matmul(table));
    leaky(embedded.matmul(hidden) + hidden_bias).matmul(output) + bias
}

fn floats(tensor: Tensor<2>) -> Vec<f32> {
    tensor.try_into_vec_as().unwrap()
}

fn assert_close(found: &[f32], wanted: &[f32]) {
    assert_eq!(found.len(), wanted.len());
    for (found, wanted) in iter::zip(found, wanted) {
        assert!((found - wanted).abs() < 1e-5 + 1e-4 * wanted.abs(), "{found} is not {wanted}");
    }
}

#[test]
fn its_outputs_are_those_of_burn_with_any_instructions() {
    let (shape, device, rng) = (shape(true), Device::flex(), &mut random::stream(1, 0));
    let weights: Vec<f32> =
        (0..shape.weight_count()).map(|_| rng.random_range(-0.5..0.5)).collect();
    let bar = Outlines::new("32x32".parse().unwrap()).unwrap();
    let outlines: Vec<_> = (1..=1024).step_by(13).map(|size| bar.draw(size..=size, rng)).collect();
    let tensors = in_burn(&shape, &weights, &device);
    let wanted: Vec<_> =
        outlines.iter().flat_map(|&outline| floats(forward(&tensors, outline, &device))).collect();
    for level in [Level::new(), Level::baseline()] {
        let model = NTuple::new(Keys::Windows, &shape, &weights, level);
        assert_eq!(model.weights(), weights);
        assert_close(&model.outputs(bar.encode(&outlines), Padding::None), &wanted);
    }
}

#[test]
fn a_step_is_adagrad_on_the_gradient_that_burn_finds() {
    let workers = Workers::new(std::num::NonZeroUsize::MIN, crate::Device::Cpu).unwrap();
    let (shape, device) = (shape(true), Device::flex().autodiff());
    let bar = Outlines::new("2x3".parse().unwrap()).unwrap();
    let outline = Outline::of(&"3,1".parse().unwrap()).unwrap();
    let mut network = shape.build(workers.backend(), &mut random::stream(2, 0));
    let before = network.weights();
    let tensors: Vec<_> =
        in_burn(&shape, &before, &device).into_iter().map(Tensor::require_grad).collect();
    let outputs = forward(&tensors, outline, &device);
    let shares = Tensor::from_data(TensorData::new(vec![0.25_f32, 1.5, 0.0], [1, 3]), &device);
    let loss = (activation::log_sigmoid(outputs.clone().narrow(1, 0, 1)).sum()
        + (activation::log_softmax(outputs.narrow(1, 2, 3), 1) * shares).sum())
    .neg();
    let gradients = loss.backward();
    let gradient: Vec<_> =
        tensors.iter().flat_map(|tensor| floats(tensor.grad(&gradients).unwrap())).collect();

    // A row's sum is of its mean square. The hidden layer, and each output, has a plain sum.
    let (table, hidden) = (SLOTS * WIDTH, (WIDTH + 1) * HIDDEN);
    let group = |index: usize| match index.checked_sub(table) {
        None => (index / WIDTH, 1.0 / WIDTH as f32),
        Some(past) if past < hidden => (SLOTS, 1.0),
        Some(past) => (SLOTS + 1 + (past - hidden) % shape.outputs, 1.0),
    };
    let mut squares = vec![FIRST_SQUARE; SLOTS + 1 + shape.outputs];
    for (index, slope) in gradient.iter().enumerate() {
        squares[group(index).0] += slope * slope * group(index).1;
    }
    let stepped =
        |index: usize| before[index] - 0.1 * gradient[index] / squares[group(index).0].sqrt();

    let target = Target { is_lost: true, policy: vec![(1, 0.25), (2, 1.5), (3, 0.0)] };
    let rates = Rates {
        muon: 0.0,
        momentum: 0.95,
        adam: 0.0,
        adagrad: 0.1,
        is_settling: false,
        is_averaged: false,
    };
    let found_loss = network.step(bar.encode(&[outline]), &[target], rates, &workers);
    assert_close(&[found_loss], &[loss.into_scalar::<f32>()]);
    assert_close(&network.weights(), &(0..before.len()).map(stepped).collect::<Vec<_>>());
    assert_close(&network.optimiser_state(), &squares);
}

#[test]
fn the_windows_tell_apart_positions_that_differ_anywhere_on_32x32() {
    let bar = Outlines::new("32x32".parse().unwrap()).unwrap();
    let rng = &mut random::stream(3, 0);
    for size in [2, 40, 300, 1000] {
        let outline = bar.draw(size..=size, rng);
        assert!(outline.children().all(|child| slots(child) != slots(outline)));
    }
    for text in ["32", "1^32", "32,1^31"] {
        let outline = Outline::of(&text.parse().unwrap()).unwrap();
        assert!(outline.children().all(|child| slots(child) != slots(outline)));
    }
}

#[test]
fn a_step_in_shards_averages_their_heads_and_takes_all_of_their_steps_in_the_table() {
    let (shape, bar) = (shape(false), Outlines::new("9x9".parse().unwrap()).unwrap());
    let rng = &mut random::stream(4, 0);
    let outlines: Vec<_> = (0..3 * SHARD).map(|_| bar.draw(0..=81, rng)).collect();
    let targets: Vec<_> = outlines.iter().map(|_| Target::outcome(rng.random())).collect();
    // With large sums of squares the steps are small, and so add up in any order.
    let changes = |outlines, targets, is_averaged, threads: usize| {
        let workers = Workers::new(threads.try_into().unwrap(), crate::Device::Cpu).unwrap();
        let mut network = shape.build(workers.backend(), &mut random::stream(5, 0));
        let before = network.weights();
        network.set_optimiser_state(&vec![1e8; SLOTS + 2], 0);
        let rates = Rates {
            muon: 0.0,
            momentum: 0.95,
            adam: 0.0,
            adagrad: 0.1,
            is_settling: false,
            is_averaged,
        };
        network.step(bar.encode(outlines), targets, rates, &workers);
        Vec::from_iter(iter::zip(network.weights(), before).map(|(after, before)| after - before))
    };
    let sharded = changes(&outlines, &targets, true, 3);
    assert_eq!(sharded, changes(&outlines, &targets, true, 1));
    let serial = changes(&outlines, &targets, false, 1);
    let norm =
        |numbers: &mut dyn Iterator<Item = f32>| numbers.map(|it| it * it).sum::<f32>().sqrt();
    for (part, shards) in [(0..SLOTS * WIDTH, 1.0), (SLOTS * WIDTH..serial.len(), 3.0)] {
        let error = norm(&mut part.clone().map(|at| sharded[at] * shards - serial[at]));
        assert!(error < 0.02 * norm(&mut part.map(|at| serial[at])), "{error}");
    }
}

#[test]
fn a_step_in_shards_adds_every_example_to_adagrads_sums() {
    let workers = Workers::new(2.try_into().unwrap(), crate::Device::Cpu).unwrap();
    let (shape, bar) = (shape(false), Outlines::new("9x9".parse().unwrap()).unwrap());
    let rng = &mut random::stream(6, 0);
    let outlines: Vec<_> = (0..4 * SHARD).map(|_| bar.draw(0..=81, rng)).collect();
    let targets: Vec<_> = outlines.iter().map(|_| Target::outcome(rng.random())).collect();
    let [sharded, serial] = [true, false].map(|is_averaged| {
        let mut network = shape.build(workers.backend(), &mut random::stream(7, 0));
        let rates = Rates {
            muon: 0.0,
            momentum: 0.95,
            adam: 0.0,
            adagrad: 0.0,
            is_settling: false,
            is_averaged,
        };
        network.step(bar.encode(&outlines), &targets, rates, &workers);
        network.optimiser_state()
    });
    assert_close(&sharded, &serial);
}
