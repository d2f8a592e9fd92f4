//! A network on disk. The format is described in `docs/formats.md`.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use chomp_rules::{Bite, Board, Chomp, Dimensions, Outline};
use serde::{Deserialize, Serialize};

use crate::{
    Body, LearnerError, Method, NetworkConfig, NoBurn,
    network::{Shape, recording},
};

const MAGIC: &[u8; 8] = b"CHOMPNET";
/// Each format is the one before with more methods, bodies and keys. A file has the lowest it can.
const VERSION: u32 = 5;
/// The most bytes of a header, which may spell out a poset.
const LONGEST_HEADER: u32 = 4_000_000;

/// What a network is, and how it came to be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The board that its inputs cover, as a config names it.
    pub board: String,
    /// How the network learned, which also decides what its outputs mean.
    pub method: Method,
    /// The network's shape.
    pub network: NetworkConfig,
    /// The seed of its run.
    pub seed: u64,
    /// The iterations that it was trained for.
    pub iteration: u32,
    /// The caller's network, if the checkpoint holds only its answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub external: Option<ExternalNetwork>,
}

/// What is known of a [`Model`](crate::Model) without its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExternalNetwork {
    /// The board that it learned, of which its answers may cover only a box.
    pub board: Board,
    /// The number of its weights, if it said.
    pub weights: Option<usize>,
}

impl Provenance {
    fn format(&self) -> u32 {
        let (network, usual) = (self.network, NetworkConfig::default());
        let has_first_keys = (network.window, network.slots) == (usual.window, usual.slots);
        match network.body {
            Body::External => 5,
            Body::Resnet => 4,
            _ if self.method == Method::PolicyIteration || network.inputs != usual.inputs => 4,
            _ if network.sheets != usual.sheets => 3,
            Body::Mlp | Body::Conv if has_first_keys && self.method != Method::Td => 1,
            Body::Mlp | Body::Conv | Body::Windows => 2,
            Body::Table | Body::Sheets | Body::Tuples => 3,
        }
    }
}

/// A trained network or, for [`Method::MemoryOnly`], a table with a logit for every position. For
/// [`Body::External`] it is a *recording*: the player's answer in every position.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub(crate) provenance: Provenance,
    pub(crate) weights: Vec<f32>,
}

/// Why a file could not be read as a checkpoint.
#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of some other kind.
    #[error("it is not a checkpoint")]
    Foreign,
    /// The file was written in a format that this version does not know.
    #[error("it is a checkpoint of format {0}, and this version reads formats 1 to {VERSION}")]
    UnknownFormat(u32),
    /// The file was cut or altered.
    #[error("the checkpoint is damaged: {0}")]
    Damaged(String),
    /// The file is sound, but this build cannot run it.
    #[error(transparent)]
    NoBurn(NoBurn),
}

fn damaged(cause: impl ToString) -> CheckpointError {
    CheckpointError::Damaged(cause.to_string())
}

impl Checkpoint {
    /// The recording of a player that is known only by its bite in each state of a bar.
    pub fn of_bites(board: Board, bites: &[Option<Bite>], seed: u64, iteration: u32) -> Self {
        let provenance = Provenance {
            board: board.to_string(),
            method: Method::External,
            network: NetworkConfig { body: Body::External, symmetric: false, ..Default::default() },
            seed,
            iteration,
            external: None,
        };
        Self { provenance, weights: recording::of_bites(board, bites) }
    }

    /// What the network is.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The checkpoint's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = serde_json::to_vec(&self.provenance).expect("a provenance is plain data");
        let mut bytes = [
            &MAGIC[..],
            &self.provenance.format().to_le_bytes(),
            &(header.len() as u32).to_le_bytes(),
            &header,
        ]
        .concat();
        bytes.extend(self.weights.iter().copied().flat_map(f32::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the checkpoint in a file.
    pub fn load(path: &Path) -> Result<Self, CheckpointError> {
        Self::read(File::open(path)?)
    }

    /// Reads a checkpoint. It allocates for the bytes that are there, not for those claimed.
    pub fn read(source: impl Read) -> Result<Self, CheckpointError> {
        let mut source = Checksummed { source, crc: crc32fast::Hasher::new() };
        match source.bytes(MAGIC.len()) {
            Ok(magic) if magic == MAGIC => {}
            Err(CheckpointError::Io(error)) => return Err(error.into()),
            _ => return Err(CheckpointError::Foreign),
        }
        match source.number()? {
            1..=VERSION => {}
            other => return Err(CheckpointError::UnknownFormat(other)),
        }
        let header_length = source.number()?;
        if header_length > LONGEST_HEADER {
            return Err(damaged(format!("its header claims {header_length} bytes")));
        }
        let provenance: Provenance =
            serde_json::from_slice(&source.bytes(header_length as usize)?).map_err(damaged)?;
        provenance.network.validate().map_err(damaged)?;
        let weights = source.rest()?;
        let weights: Vec<_> =
            weights.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        if !weights.iter().all(|weight| weight.is_finite()) {
            return Err(damaged("a weight is not a number"));
        }
        Ok(Self { provenance, weights })
    }

    /// The number of its network's weights, unless it is a recording that does not say.
    pub fn weight_count(&self) -> Option<usize> {
        match self.is_recording() {
            true => self.provenance.external?.weights,
            false => Some(self.weights.len()),
        }
    }

    /// Whether it holds a player's answers, and not its weights.
    pub fn is_recording(&self) -> bool {
        self.provenance.network.body == Body::External && self.has_network()
    }

    /// Whether the checkpoint is a network, and not the table of [`Method::MemoryOnly`].
    pub fn has_network(&self) -> bool {
        self.provenance.method != Method::MemoryOnly
    }

    /// The shape of its weights, once they have been counted. With no network they are a table.
    pub(crate) fn shape(&self, game: Dimensions) -> Result<Shape, CheckpointError> {
        let Provenance { method, network, .. } = self.provenance;
        // Nothing can have been trained on a bar that has neither outlines nor numbers.
        game.bar
            .filter(|&bar| !Outline::covers(bar))
            .map(Chomp::new)
            .transpose()
            .map_err(damaged)?;
        let body = if self.has_network() { network.body } else { Body::Table };
        let shape = Shape::new(NetworkConfig { body, ..network }, game, method.has_policy());
        let shape = shape.map_err(|cause| match cause {
            LearnerError::NoBurn(cause) => CheckpointError::NoBurn(cause),
            cause => damaged(cause),
        })?;
        match (self.weights.len(), shape.architecture.checkpoint_length(&shape)) {
            (count, wanted) if count == wanted => Ok(shape),
            (count, wanted) => {
                Err(damaged(format!("it has {count} weights, but its header calls for {wanted}")))
            }
        }
    }
}

/// A reader that keeps a checksum of what it has read.
struct Checksummed<R> {
    source: R,
    crc: crc32fast::Hasher,
}

impl<R: Read> Checksummed<R> {
    fn bytes(&mut self, count: usize) -> Result<Vec<u8>, CheckpointError> {
        let mut bytes = Vec::new();
        if self.source.by_ref().take(count as u64).read_to_end(&mut bytes)? < count {
            return Err(damaged("it is cut short"));
        }
        self.crc.update(&bytes);
        Ok(bytes)
    }

    /// All that is left before the checksum, if that matches.
    fn rest(mut self) -> Result<Vec<u8>, CheckpointError> {
        let mut bytes = Vec::new();
        self.source.read_to_end(&mut bytes)?;
        let checksum = bytes.split_off(bytes.len().saturating_sub(size_of::<u32>()));
        self.crc.update(&bytes);
        match checksum == self.crc.finalize().to_le_bytes() {
            true => Ok(bytes),
            false => Err(damaged("it is cut short, or its checksum does not match")),
        }
    }

    fn number(&mut self) -> Result<u32, CheckpointError> {
        Ok(u32::from_le_bytes(self.bytes(size_of::<u32>())?.as_chunks().0[0]))
    }
}
