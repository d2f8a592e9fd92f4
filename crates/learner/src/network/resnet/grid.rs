//! A batch of bars as one matrix, with a row for each cell and a column for each channel.
//!
//! Eaten cells count as padding, so a bar's outputs do not depend on the board around it.

use std::iter;

use burn::{
    nn::Linear,
    tensor::{
        Device, IndexingUpdateOp, Int, Tensor, TensorData, module::conv2d, ops::ConvOptions, s,
    },
};
use chomp_rules::Board;

const SIDE: usize = 3;
/// The cells that a convolution reads for each one, row by row.
pub(super) const TAPS: usize = SIDE * SIDE;

/// The row lengths of a bar.
pub(super) type Rows = Vec<u32>;

pub(super) trait Grid {
    /// `[cells, 1]`: 1 where a cell is left.
    fn ones(&self) -> Tensor<2>;

    /// A 3x3 convolution, `[cells, inputs]` to `[cells, outputs]`.
    fn convolve(&self, hidden: Tensor<2>, kernel: &Linear) -> Tensor<2>;

    /// Global pooling, `[cells, channels]` to `[bars, channels]`.
    fn mean(&self, hidden: Tensor<2>) -> Tensor<2>;

    /// Gives each cell its bar's row, `[bars, channels]` to `[cells, channels]`.
    fn spread(&self, pooled: Tensor<2>) -> Tensor<2>;

    /// `[cells, 1]` to `[bars, the board's cells]`.
    fn on_board(&self, logits: Tensor<2>) -> Tensor<2>;
}

/// Only the cells that are left, for a CPU. A convolution gathers each cell's neighbours into a
/// row, and is then one matrix product.
pub(super) struct Gathered {
    /// For each cell and tap, a cell's number from 1, or 0 for padding.
    neighbours: Tensor<1, Int>,
    /// For each bar and each place on the board, a cell's number from 1, or 0.
    places: Tensor<1, Int>,
    /// Each cell's bar.
    owners: Tensor<1, Int>,
    sizes: Tensor<2>,
    device: Device,
}

impl Gathered {
    pub fn new(bars: &[Rows], board: Board, device: &Device) -> Self {
        let (mut neighbours, mut places, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for (owner, rows) in iter::zip(0.., bars) {
            let mut firsts = vec![owners.len() as u32 + 1];
            rows.iter().for_each(|length| firsts.push(firsts[firsts.len() - 1] + length));
            let number = |row: u32, col: u32| match rows.get(row as usize) {
                Some(&length) if col < length => (firsts[row as usize] + col) as i32,
                _ => 0,
            };
            for (row, &length) in iter::zip(0_u32.., rows) {
                for col in 0..length {
                    for near in [row.wrapping_sub(1), row, row + 1] {
                        neighbours
                            .extend([col.wrapping_sub(1), col, col + 1].map(|at| number(near, at)));
                    }
                    owners.push(owner);
                }
            }
            for row in 0..board.rows() {
                places.extend((0..board.cols()).map(|col| number(row, col)));
            }
        }
        let [neighbours, places, owners] = [neighbours, places, owners].map(|numbers| {
            let count = numbers.len();
            Tensor::from_data(TensorData::new(numbers, [count]), device)
        });
        Self { neighbours, places, owners, sizes: sizes(bars, device), device: device.clone() }
    }

    fn gather(&self, hidden: Tensor<2>, numbers: &Tensor<1, Int>, rows: usize) -> Tensor<2> {
        let padding = Tensor::zeros([1, hidden.dims()[1]], &self.device);
        Tensor::cat(vec![padding, hidden], 0).select(0, numbers.clone()).reshape([rows as i64, -1])
    }
}

impl Grid for Gathered {
    fn ones(&self) -> Tensor<2> {
        Tensor::ones([self.owners.dims()[0], 1], &self.device)
    }

    fn convolve(&self, hidden: Tensor<2>, kernel: &Linear) -> Tensor<2> {
        kernel.forward(self.gather(hidden, &self.neighbours, self.owners.dims()[0]))
    }

    fn mean(&self, hidden: Tensor<2>) -> Tensor<2> {
        let sums = Tensor::zeros([self.sizes.dims()[0], hidden.dims()[1]], &self.device);
        sums.select_assign(0, self.owners.clone(), hidden, IndexingUpdateOp::Add)
            / self.sizes.clone()
    }

    fn spread(&self, pooled: Tensor<2>) -> Tensor<2> {
        pooled.select(0, self.owners.clone())
    }

    fn on_board(&self, logits: Tensor<2>) -> Tensor<2> {
        self.gather(logits, &self.places, self.sizes.dims()[0])
    }
}

/// Every cell of a rectangle around the bars, under a mask, for a GPU. There the gradient of a
/// gather is slow, and burn's own convolution is tuned.
pub(super) struct Masked {
    /// Bars, rows and columns.
    dims: [usize; 3],
    mask: Tensor<2>,
    sizes: Tensor<2>,
    board: Board,
}

impl Masked {
    pub fn new(bars: &[Rows], board: Board, device: &Device) -> Self {
        let rows = bars.iter().map(Vec::len).fold(board.rows() as usize, usize::max);
        let cols = bars.iter().map(|rows| rows[0]).fold(board.cols(), u32::max) as usize;
        let mut mask = vec![0.0_f32; bars.len() * rows * cols];
        for (cells, lengths) in iter::zip(mask.chunks_mut(rows * cols), bars) {
            for (row, &length) in iter::zip(cells.chunks_mut(cols), lengths) {
                row[..length as usize].fill(1.0);
            }
        }
        let mask = Tensor::from_data(TensorData::new(mask, [bars.len() * rows * cols, 1]), device);
        Self { dims: [bars.len(), rows, cols], mask, sizes: sizes(bars, device), board }
    }
}

impl Grid for Masked {
    fn ones(&self) -> Tensor<2> {
        self.mask.clone()
    }

    fn convolve(&self, hidden: Tensor<2>, kernel: &Linear) -> Tensor<2> {
        let ([bars, rows, cols], [cells, inputs]) = (self.dims, hidden.dims());
        let outputs = kernel.weight.dims()[1];
        let planes =
            (hidden * self.ones()).reshape([bars, rows, cols, inputs]).permute([0, 3, 1, 2]);
        let weight =
            kernel.weight.val().reshape([SIDE, SIDE, inputs, outputs]).permute([3, 2, 0, 1]);
        let bias = kernel.bias.as_ref().map(|bias| bias.val());
        let planes =
            conv2d(planes, weight, bias, ConvOptions::new([1; 2], [SIDE / 2; 2], [1; 2], 1));
        planes.permute([0, 2, 3, 1]).reshape([cells, outputs])
    }

    fn mean(&self, hidden: Tensor<2>) -> Tensor<2> {
        let ([bars, rows, cols], channels) = (self.dims, hidden.dims()[1]);
        let sums = (hidden * self.ones()).reshape([bars, rows * cols, channels]).sum_dim(1);
        sums.reshape([bars, channels]) / self.sizes.clone()
    }

    fn spread(&self, pooled: Tensor<2>) -> Tensor<2> {
        let ([bars, rows, cols], channels) = (self.dims, pooled.dims()[1]);
        let cells = pooled.reshape([bars, 1, channels]).expand([bars, rows * cols, channels]);
        cells.reshape([bars * rows * cols, channels])
    }

    fn on_board(&self, logits: Tensor<2>) -> Tensor<2> {
        let (rows, cols) = (self.board.rows() as usize, self.board.cols() as usize);
        logits.reshape(self.dims).slice(s![.., ..rows, ..cols]).reshape([self.dims[0], rows * cols])
    }
}

/// `[bars, 1]`: the cells of each.
fn sizes(bars: &[Rows], device: &Device) -> Tensor<2> {
    let sizes = bars.iter().map(|rows| rows.iter().sum::<u32>() as f32);
    Tensor::from_data(TensorData::new(sizes.collect(), [bars.len(), 1]), device)
}
