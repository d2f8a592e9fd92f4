//! The part of ONNX's protobuf schema that our models use.

use prost::Message;

/// Those of ONNX 1.12, which runtimes have read since 2022.
const IR_VERSION: i64 = 8;
const OPSET: i64 = 17;

/// Types of a tensor's elements.
pub(super) const FLOAT: i32 = 1;
const INT64: i32 = 7;
/// Types of an attribute.
const INT: i32 = 2;
const INTS: i32 = 7;

#[derive(Message)]
pub(super) struct Model {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(string, tag = "2")]
    producer: String,
    #[prost(message, required, tag = "7")]
    graph: Graph,
    #[prost(message, required, tag = "8")]
    opset: Opset,
    #[prost(message, required, tag = "14")]
    metadata: Entry,
}

#[derive(Message)]
struct Opset {
    #[prost(int64, tag = "2")]
    version: i64,
}

#[derive(Message)]
struct Entry {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(string, tag = "2")]
    value: String,
}

impl Model {
    pub fn new(graph: Graph, provenance: String) -> Self {
        Self {
            ir_version: IR_VERSION,
            producer: "chomp-lab".to_owned(),
            graph: Graph { name: "player".to_owned(), ..graph },
            opset: Opset { version: OPSET },
            metadata: Entry { key: "provenance".to_owned(), value: provenance },
        }
    }
}

#[derive(Message)]
pub(super) struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub nodes: Vec<Node>,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(message, repeated, tag = "5")]
    pub initializers: Vec<Initializer>,
    #[prost(message, repeated, tag = "11")]
    pub inputs: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    pub outputs: Vec<ValueInfo>,
}

#[derive(Message)]
pub(super) struct Node {
    #[prost(string, repeated, tag = "1")]
    pub inputs: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub outputs: Vec<String>,
    #[prost(string, tag = "4")]
    pub operator: String,
    #[prost(message, repeated, tag = "5")]
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Message)]
pub(super) struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(int64, optional, tag = "3")]
    int: Option<i64>,
    #[prost(int64, repeated, tag = "8")]
    ints: Vec<i64>,
    #[prost(int32, tag = "20")]
    kind: i32,
}

impl Attribute {
    pub fn of_int(name: &str, number: i64) -> Self {
        Self { name: name.to_owned(), int: Some(number), ints: Vec::new(), kind: INT }
    }

    pub fn of_ints(name: &str, numbers: &[i64]) -> Self {
        Self { name: name.to_owned(), int: None, ints: numbers.to_vec(), kind: INTS }
    }
}

#[derive(Message)]
pub(super) struct Initializer {
    #[prost(int64, repeated, tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    pub element: i32,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes, tag = "9")]
    pub bytes: Vec<u8>,
}

impl Initializer {
    pub fn of_floats(dims: &[usize], numbers: &[f32]) -> Self {
        Self::new(dims, FLOAT, numbers.iter().copied().flat_map(f32::to_le_bytes).collect())
    }

    pub fn of_ints(dims: &[usize], numbers: &[i64]) -> Self {
        Self::new(dims, INT64, numbers.iter().copied().flat_map(i64::to_le_bytes).collect())
    }

    fn new(dims: &[usize], element: i32, bytes: Vec<u8>) -> Self {
        let dims = dims.iter().map(|&length| length as i64).collect();
        Self { dims, element, name: String::new(), bytes }
    }
}

#[derive(Message)]
pub(super) struct ValueInfo {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, required, tag = "2")]
    kind: Type,
}

#[derive(Message)]
struct Type {
    #[prost(message, required, tag = "1")]
    tensor: TensorType,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    element: i32,
    #[prost(message, required, tag = "2")]
    shape: TensorShape,
}

#[derive(Message)]
struct TensorShape {
    #[prost(message, repeated, tag = "1")]
    dims: Vec<Dimension>,
}

impl ValueInfo {
    pub fn of_floats(name: &str, dims: &[Dimension]) -> Self {
        let tensor = TensorType { element: FLOAT, shape: TensorShape { dims: dims.to_vec() } };
        Self { name: name.to_owned(), kind: Type { tensor } }
    }
}

#[derive(Clone, Message)]
pub(super) struct Dimension {
    #[prost(int64, optional, tag = "1")]
    length: Option<i64>,
    #[prost(string, optional, tag = "2")]
    name: Option<String>,
}

impl Dimension {
    pub fn fixed(length: u32) -> Self {
        Self { length: Some(length.into()), name: None }
    }

    /// One of any length.
    pub fn named(name: &str) -> Self {
        Self { length: None, name: Some(name.to_owned()) }
    }
}
