use std::{num::NonZeroUsize, ops::Deref};

use chomp_context::{Context, ThreadRefused};

use crate::{Device, DeviceError, device::Backend};

/// Why workers could not be started.
#[derive(Debug, thiserror::Error)]
pub enum WorkersError {
    /// The device is not there.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// The system refused a thread.
    #[error(transparent)]
    Thread(#[from] ThreadRefused),
}

/// A [`Context`], and the device on which its threads run networks.
#[derive(Clone, Debug)]
pub struct Workers {
    context: Context,
    backend: Backend,
}

impl Workers {
    /// Workers in a context of their own, with so many threads. No result depends on their number.
    pub fn new(threads: NonZeroUsize, device: Device) -> Result<Self, WorkersError> {
        Self::of(Context::default().with_threads(threads), device)
    }

    /// Opens a device, and starts a context's threads.
    pub fn of(context: Context, device: Device) -> Result<Self, WorkersError> {
        let backend = device.open()?;
        context.start_threads()?;
        Ok(Self { context, backend })
    }

    pub(crate) fn backend(&self) -> &Backend {
        &self.backend
    }
}

impl Deref for Workers {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}
