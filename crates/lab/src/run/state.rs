//! All that a run needs to go on. The format is described in `docs/formats.md`.

use std::{fs, path::Path};

use crate::{LabError, RunConfig, files::unusable};

const MAGIC: &[u8; 8] = b"CHOMPRUN";

#[derive(Debug)]
pub(crate) struct SavedState {
    pub iteration: u32,
    /// The config that it was trained by.
    pub config: RunConfig,
    pub snapshot: Vec<u8>,
    /// The weights and the optimiser of the caller's network, if there are any.
    pub model: Vec<u8>,
}

impl SavedState {
    pub fn to_bytes(&self) -> Vec<u8> {
        let config = self.config.to_toml();
        let version = if self.model.is_empty() { 1 } else { 2 };
        let numbers = [version, self.iteration, config.len() as u32].map(u32::to_le_bytes);
        let mut bytes = [MAGIC, numbers.as_flattened(), config.as_bytes()].concat();
        if version == 2 {
            bytes.extend((self.model.len() as u64).to_le_bytes());
            bytes.extend(&self.model);
        }
        bytes.extend(&self.snapshot);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The inner error says how the file is damaged. One that is merely unreadable, or newer than
    /// this program, must not be passed over and then pruned.
    pub fn load(path: &Path) -> Result<Result<Self, &'static str>, LabError> {
        let bytes = fs::read(path).map_err(|cause| unusable(path, cause))?;
        let is_whole =
            |(body, sum): &(&[u8], &[u8; 4])| crc32fast::hash(body).to_le_bytes() == **sum;
        let Some(mut body) = bytes
            .split_last_chunk()
            .filter(is_whole)
            .and_then(|(body, _)| body.strip_prefix(MAGIC))
        else {
            return Ok(Err("it is cut short, or its checksum does not match"));
        };
        let mut number = || Some(u32::from_le_bytes(*body.split_off(..4)?.first_chunk()?));
        let (version, iteration, length) = (number(), number(), number());
        let read = || {
            let (config, rest) = body.split_at_checked(length? as usize)?;
            let config = RunConfig::read(&str::from_utf8(config).ok()?.into(), &[]).ok()?;
            let (model, snapshot) = match version? {
                1 => (&[][..], rest),
                2 => {
                    let (length, rest) = rest.split_first_chunk()?;
                    rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?
                }
                _ => return None,
            };
            let (model, snapshot) = (model.to_vec(), snapshot.to_vec());
            Some(Self { iteration: iteration?, config, snapshot, model })
        };
        read().map(Ok).ok_or_else(|| unusable(path, "it was saved by a later version"))
    }
}
