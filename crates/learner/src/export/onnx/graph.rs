//! Tensors whose operations are recorded as the nodes of an ONNX graph.

use std::{array, cell::RefCell, ops};

use super::proto::{self, Attribute, Dimension, Initializer, Model, Node, ValueInfo};

#[derive(Default)]
pub(super) struct Graph {
    proto: RefCell<proto::Graph>,
    names: RefCell<Vec<String>>,
}

#[derive(Clone, Copy)]
pub(super) struct Tensor<'g> {
    graph: &'g Graph,
    id: usize,
}

impl Graph {
    pub fn input(&self, name: &str, dims: &[Dimension]) -> Tensor<'_> {
        self.proto.borrow_mut().inputs.push(ValueInfo::of_floats(name, dims));
        self.tensor(Some(name))
    }

    pub fn output(&self, name: &str, tensor: Tensor<'_>, dims: &[Dimension]) {
        self.proto.borrow_mut().outputs.push(ValueInfo::of_floats(name, dims));
        self.record("Identity", &[tensor], &[], &[self.tensor(Some(name))]);
    }

    pub fn parameter(&self, name: &str, dims: &[usize], weights: &[f32]) -> Tensor<'_> {
        self.constant(Some(name), Initializer::of_floats(dims, weights))
    }

    pub fn float(&self, number: f32) -> Tensor<'_> {
        self.constant(None, Initializer::of_floats(&[], &[number]))
    }

    pub fn concat(&self, axis: i64, parts: &[Tensor<'_>]) -> Tensor<'_> {
        self.node("Concat", parts, &[Attribute::of_int("axis", axis)])
    }

    pub fn into_model(self, provenance: String) -> Model {
        Model::new(self.proto.into_inner(), provenance)
    }

    fn int(&self, number: i64) -> Tensor<'_> {
        self.constant(None, Initializer::of_ints(&[], &[number]))
    }

    fn ints(&self, numbers: &[i64]) -> Tensor<'_> {
        self.constant(None, Initializer::of_ints(&[numbers.len()], numbers))
    }

    fn constant(&self, name: Option<&str>, numbers: Initializer) -> Tensor<'_> {
        let tensor = self.tensor(name);
        self.proto.borrow_mut().initializers.push(Initializer { name: tensor.name(), ..numbers });
        tensor
    }

    fn node(&self, operator: &str, inputs: &[Tensor<'_>], attributes: &[Attribute]) -> Tensor<'_> {
        let output = self.tensor(None);
        self.record(operator, inputs, attributes, &[output]);
        output
    }

    fn record(
        &self,
        operator: &str,
        inputs: &[Tensor<'_>],
        attributes: &[Attribute],
        outputs: &[Tensor<'_>],
    ) {
        self.proto.borrow_mut().nodes.push(Node {
            inputs: inputs.iter().map(Tensor::name).collect(),
            outputs: outputs.iter().map(Tensor::name).collect(),
            operator: operator.to_owned(),
            attributes: attributes.to_vec(),
        });
    }

    fn tensor(&self, name: Option<&str>) -> Tensor<'_> {
        let mut names = self.names.borrow_mut();
        let id = names.len();
        names.push(name.map_or_else(|| format!("t{id}"), str::to_owned));
        Tensor { graph: self, id }
    }
}

impl<'g> Tensor<'g> {
    pub fn graph(self) -> &'g Graph {
        self.graph
    }

    pub fn unary(self, operator: &str) -> Self {
        self.graph.node(operator, &[self], &[])
    }

    pub fn relu(self) -> Self {
        self.unary("Relu")
    }

    pub fn to_float(self) -> Self {
        self.graph.node("Cast", &[self], &[Attribute::of_int("to", proto::FLOAT.into())])
    }

    pub fn is_set(self) -> Self {
        self.greater(self.graph.float(0.0))
    }

    pub fn greater(self, other: Self) -> Self {
        self.binary("Greater", other)
    }

    pub fn equal(self, other: Self) -> Self {
        self.binary("Equal", other)
    }

    pub fn or(self, other: Self) -> Self {
        self.binary("Or", other)
    }

    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        self.graph.node("Where", &[self, if_true, if_false], &[])
    }

    pub fn matmul(self, other: Self) -> Self {
        self.binary("MatMul", other)
    }

    pub fn convolve(self, kernel: Self, bias: Self, padding: i64) -> Self {
        self.graph.node("Conv", &[self, kernel, bias], &[Attribute::of_ints("pads", &[padding; 4])])
    }

    /// Like the other reductions, it keeps the axes, with a length of 1.
    pub fn sum(self, axes: &[i64]) -> Self {
        self.binary("ReduceSum", self.graph.ints(axes))
    }

    pub fn reduce(self, operator: &str, axes: &[i64]) -> Self {
        self.graph.node(operator, &[self], &[Attribute::of_ints("axes", axes)])
    }

    /// Of equals, the first.
    pub fn argmax(self, axis: i64) -> Self {
        self.graph.node("ArgMax", &[self], &[Attribute::of_int("axis", axis)])
    }

    /// The distinct items along the first axis, where each first is, and which each item is.
    pub fn unique(self) -> [Self; 3] {
        let outputs = array::from_fn(|_| self.graph.tensor(None));
        self.graph.record("Unique", &[self], &[Attribute::of_int("axis", 0)], &outputs);
        outputs
    }

    /// The whole numbers from 0 that are below this one.
    pub fn range(self) -> Self {
        self.graph.node("Range", &[self.graph.int(0), self, self.graph.int(1)], &[])
    }

    pub fn shape_from(self, axis: i64) -> Self {
        self.graph.node("Shape", &[self], &[Attribute::of_int("start", axis)])
    }

    pub fn reshape(self, dims: &[i64]) -> Self {
        self.binary("Reshape", self.graph.ints(dims))
    }

    /// Joins all the axes but the first.
    pub fn flatten(self) -> Self {
        self.unary("Flatten")
    }

    pub fn unsqueeze(self, axes: &[i64]) -> Self {
        self.binary("Unsqueeze", self.graph.ints(axes))
    }

    pub fn permute(self, axes: &[i64]) -> Self {
        self.graph.node("Transpose", &[self], &[Attribute::of_ints("perm", axes)])
    }

    /// Crops all but the first of its `rank` axes to a size, or pads them with zeros.
    pub fn resize(self, rank: usize, size: Self) -> Self {
        let unchanged = self.graph.ints(&vec![0; rank + 1]);
        self.binary("Pad", self.graph.concat(0, &[unchanged, size - self.shape_from(1)]))
    }

    /// Leaves out the first `count` items along an axis.
    pub fn skip(self, axis: i64, count: i64) -> Self {
        let [start, end, axis] = [count, i64::MAX, axis].map(|number| self.graph.ints(&[number]));
        self.graph.node("Slice", &[self, start, end, axis], &[])
    }

    /// One item along an axis, which is dropped.
    pub fn at(self, axis: i64, index: i64) -> Self {
        self.gather(axis, self.graph.int(index))
    }

    pub fn gather(self, axis: i64, indices: Self) -> Self {
        self.graph.node("Gather", &[self, indices], &[Attribute::of_int("axis", axis)])
    }

    pub fn take_along(self, axis: i64, indices: Self) -> Self {
        self.graph.node("GatherElements", &[self, indices], &[Attribute::of_int("axis", axis)])
    }

    /// A copy with new numbers at some places, `[places, rank]`.
    pub fn scatter(self, places: Self, numbers: Self) -> Self {
        self.graph.node("ScatterND", &[self, places, numbers], &[])
    }

    fn binary(self, operator: &str, other: Self) -> Self {
        self.graph.node(operator, &[self, other], &[])
    }

    fn name(&self) -> String {
        self.graph.names.borrow()[self.id].clone()
    }
}

/// Rust's traits have the names of ONNX's operators.
macro_rules! arithmetic {
    ($($operator:ident::$method:ident),*) => {$(
        impl ops::$operator for Tensor<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(stringify!($operator), other)
            }
        }
    )*};
}
arithmetic!(Add::add, Sub::sub, Mul::mul, Div::div);
