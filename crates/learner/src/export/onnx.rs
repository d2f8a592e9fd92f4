//! A [`NetworkPlayer`](crate::NetworkPlayer) with no search, as an ONNX model.
//!
//! Bars are `[n, rows, cols]` throughout, with 1 where a cell is left.

mod bodies;
mod graph;
mod proto;

use chomp_rules::Board;
use prost::Message;

use self::{
    bodies::{Heads, Weights},
    graph::{Graph, Tensor},
    proto::Dimension,
};
use super::{ExportError, Parameter};
use crate::{Body, network::Shape};

/// The logits of illegal bites are finite, so that a softmax and its entropy are numbers. The
/// poison's is the higher, since it is the bite when nothing else is left.
const POISON_LOGIT: f32 = -1e30;
const EATEN_LOGIT: f32 = -2e30;
/// The share by which a logit is raised to win a tie: a few units in its last place.
const TIE_BREAK: f32 = 4.0 * f32::EPSILON;
/// The limit of a protobuf message.
const MOST_BYTES: usize = i32::MAX as usize;

pub(super) fn file(
    shape: &Shape,
    parameters: &[Parameter<'_>],
    provenance: String,
) -> Result<Vec<u8>, ExportError> {
    let home = shape.game.bar.ok_or(ExportError::NotOfCells("plays a relative of Chomp"))?;
    let body = bodies::of(shape.config).map_err(ExportError::NotOfCells)?;
    let [rows, cols] = match shape.config.body {
        Body::Resnet => ["rows", "cols"].map(Dimension::named),
        _ => [home.rows(), home.cols()].map(Dimension::fixed),
    };
    let bars = [Dimension::named("n"), rows, cols];

    let graph = Graph::default();
    let weights = Weights::new(&graph, shape, parameters);
    let cells = graph.input("cells", &bars).greater(graph.float(0.5)).to_float();
    let twins = |bars| Twins::of(bars, shape.config.symmetric.then_some(home));
    let (policy, lost_logit) = if shape.has_policy() {
        let twins = twins(cells);
        let Heads { policy, lost_logit } = body(&weights, twins.cells);
        let policy = legal(policy.expect("it has a policy head"), twins.cells);
        (twins.turned_back(policy), lost_logit)
    } else {
        let logits = afterstate_logits(cells, |children| {
            // Asked about once, twins tie exactly.
            let [distinct, _, places] = twins(children).cells.unique();
            body(&weights, distinct).lost_logit.gather(0, places)
        });
        (legal(logits, cells), logits.at(2, 0).at(1, 0))
    };
    graph.output("policy", policy, &bars);
    graph.output("value", lost_logit.unary("Neg").unary("Sigmoid"), &bars[..1]);

    let model = graph.into_model(provenance);
    (model.encoded_len() <= MOST_BYTES).then(|| model.encode_to_vec()).ok_or(ExportError::TooLarge)
}

/// The bars that a network is shown.
struct Twins<'g> {
    cells: Tensor<'g>,
    /// Which were transposed, `[n, 1, 1]`, and the rows and columns that they came in.
    turn: Option<(Tensor<'g>, Tensor<'g>)>,
}

impl<'g> Twins<'g> {
    /// As [`Board::twin`] chooses on the board of a symmetric network.
    fn of(cells: Tensor<'g>, symmetric_on: Option<Board>) -> Self {
        let Some(home) = symmetric_on else { return Self { cells, turn: None } };
        let (graph, size) = (cells.graph(), cells.shape_from(1));
        let (short, long) = (size.reduce("ReduceMin", &[0]), size.reduce("ReduceMax", &[0]));
        let [lengths, heights] = [2, 1].map(|axis| cells.sum(&[axis]).flatten().resize(2, long));
        // A twin lies along its board's longer side, so it fits a frame that does.
        let (gain, frame) = match home.rows() <= home.cols() {
            true => (heights - lengths, graph.concat(0, &[short, long])),
            false => (lengths - heights, graph.concat(0, &[long, short])),
        };
        let first_gain = gain.take_along(1, gain.unary("Sign").unary("Abs").argmax(1));
        let is_turned = first_gain.greater(graph.float(0.0)).unsqueeze(&[2]);
        Self { cells: turned(cells, is_turned, frame), turn: Some((is_turned, size)) }
    }

    fn turned_back(&self, policy: Tensor<'g>) -> Tensor<'g> {
        let Some((is_turned, size)) = self.turn else { return policy };
        let (eaten, is_left) = (policy.graph().float(EATEN_LOGIT), self.cells);
        turned(is_left, is_turned, size).is_set().select(turned(policy, is_turned, size), eaten)
    }
}

/// Transposes some of the planes, and crops or pads them all to a size.
fn turned<'g>(planes: Tensor<'g>, is_turned: Tensor<'g>, size: Tensor<'g>) -> Tensor<'g> {
    is_turned.select(planes.permute(&[0, 2, 1]).resize(3, size), planes.resize(3, size))
}

/// Each cell's row, `[rows, 1]`, and its column, `[cols]`, from 0.
fn coordinates(cells: Tensor<'_>) -> [Tensor<'_>; 2] {
    let [rows, cols] = [0, 1].map(|axis| cells.shape_from(1).at(0, axis).range().to_float());
    [rows.unsqueeze(&[1]), cols]
}

/// The logit of what each bite leaves. The poison's place has that of the bar itself.
fn afterstate_logits<'g>(
    cells: Tensor<'g>,
    lost_logits: impl Fn(Tensor<'g>) -> Tensor<'g>,
) -> Tensor<'g> {
    let zero = cells.graph().float(0.0);
    let bites = cells.unary("NonZero").permute(&[1, 0]);
    let [row, col] = [1, 2].map(|axis| bites.at(1, axis).to_float().unsqueeze(&[1, 2]));
    let [rows, cols] = coordinates(cells);
    let is_kept = row.greater(rows).or(col.greater(cols)).or((row + col).equal(zero));
    let children = cells.gather(0, bites.at(1, 0)) * is_kept.to_float();
    cells.scatter(bites, lost_logits(children))
}

/// Masks the illegal bites, and leaves one greatest logit: of equals, the one that the rules list
/// first, which is in the first column and there in the last row.
fn legal<'g>(logits: Tensor<'g>, cells: Tensor<'g>) -> Tensor<'g> {
    let float = |number| cells.graph().float(number);
    let [rows, cols] = coordinates(cells);
    let logits = (rows + cols).is_set().select(logits, float(POISON_LOGIT));
    let logits = cells.is_set().select(logits, float(EATEN_LOGIT));

    let top = logits.reduce("ReduceMax", &[1, 2]);
    let order = cols * cells.shape_from(1).at(0, 0).to_float() - rows;
    let order = logits.equal(top).select(order, float(f32::MAX));
    let raised = top + (top.unary("Abs") + float(1.0)) * float(TIE_BREAK);
    order.equal(order.reduce("ReduceMin", &[1, 2])).select(raised, logits)
}
