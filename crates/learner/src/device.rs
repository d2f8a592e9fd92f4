use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Where a network runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Device {
    /// `cpu`: the processor, which is always there.
    #[default]
    Cpu,
    /// `torch-cpu`: LibTorch, on the CPU.
    TorchCpu,
    /// `cuda:N`: LibTorch, on a GPU.
    Cuda(u16),
    /// `wgpu`: the best GPU that Vulkan, Metal or DirectX 12 offers.
    Wgpu,
}

/// A device that has been opened.
#[derive(Clone, Debug, Default)]
pub(crate) struct Backend {
    /// Unless it is burn's own back end.
    #[cfg(feature = "burn")]
    opened: Option<burn::tensor::Device>,
    /// The one thread that drives a GPU. burn gives each thread a stream and a memory pool.
    #[cfg(feature = "burn")]
    gpu_thread: Option<std::sync::Arc<rayon::ThreadPool>>,
}

#[cfg(feature = "burn")]
impl Backend {
    #[cfg(any(test, feature = "tch", feature = "wgpu"))]
    pub fn on(device: burn::tensor::Device, is_gpu: bool) -> Result<Self, DeviceError> {
        let thread = is_gpu.then(|| rayon::ThreadPoolBuilder::new().num_threads(1).build());
        let thread =
            thread.transpose().map_err(|cause| DeviceError::NoThread(cause.to_string()))?;
        Ok(Self { opened: Some(device), gpu_thread: thread.map(Into::into) })
    }

    pub fn is_gpu(&self) -> bool {
        self.gpu_thread.is_some()
    }

    /// Does some work on tensors: on this thread or, for a GPU, on that GPU's own.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.gpu_thread {
            Some(thread) => thread.install(work),
            None => work(),
        }
    }

    pub fn device(&self) -> burn::tensor::Device {
        self.opened.clone().unwrap_or_else(burn::tensor::Device::flex)
    }
}

/// Why a device cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeviceError {
    /// The name is no device's.
    #[error("there is no device {0:?}: name `cpu`, `wgpu`, `torch-cpu` or `cuda:N`")]
    Unknown(String),
    /// This build has no LibTorch.
    #[error(
        "the device {0} needs LibTorch, which this build lacks: install LibTorch 2.9, and build with `LIBTORCH=DIR cargo build --release --features tch`"
    )]
    NoLibTorch(Device),
    /// LibTorch sees too few GPUs.
    #[error(
        "there is no {0}, as LibTorch sees {1} GPUs: build against a LibTorch that has CUDA, and check the driver with `nvidia-smi`"
    )]
    NoGpu(Device, i64),
    /// This build has no wgpu.
    #[error("this build lacks the device wgpu: build with `cargo build --release --features wgpu`")]
    NoWgpu,
    /// wgpu can open no adapter.
    #[error(
        "wgpu can open no GPU ({0}): check that its Vulkan, Metal or DirectX 12 driver is installed"
    )]
    NoAdapter(String),
    /// The system refused the thread that would drive a GPU.
    #[error("cannot start a thread for the GPU: {0}")]
    NoThread(String),
}

impl Device {
    pub(crate) fn open(self) -> Result<Backend, DeviceError> {
        match self {
            Self::Cpu => Ok(Backend::default()),
            Self::TorchCpu | Self::Cuda(_) => self.open_in_libtorch(),
            Self::Wgpu => Self::open_in_wgpu(),
        }
    }

    #[cfg(not(feature = "wgpu"))]
    fn open_in_wgpu() -> Result<Backend, DeviceError> {
        Err(DeviceError::NoWgpu)
    }

    #[cfg(feature = "wgpu")]
    fn open_in_wgpu() -> Result<Backend, DeviceError> {
        // A process can open an adapter only once.
        static OPENED: std::sync::OnceLock<Result<Backend, DeviceError>> =
            std::sync::OnceLock::new();
        let open = || {
            let opened = burn::tensor::Device::wgpu_options().init_with_setup();
            let (device, setup) =
                opened.map_err(|cause| DeviceError::NoAdapter(cause.to_string()))?;
            // It may have fallen back on a software device.
            let adapter = setup.adapter.get_info();
            log::info!("wgpu runs on {}, through {:?}.", adapter.name, adapter.backend);
            Backend::on(device, true)
        };
        OPENED.get_or_init(open).clone()
    }

    #[cfg(not(feature = "tch"))]
    fn open_in_libtorch(self) -> Result<Backend, DeviceError> {
        Err(DeviceError::NoLibTorch(self))
    }

    #[cfg(feature = "tch")]
    #[expect(deprecated, reason = "it is burn's only way to LibTorch")]
    fn open_in_libtorch(self) -> Result<Backend, DeviceError> {
        // Each worker takes whole batches, so LibTorch is to start no threads of its own.
        tch::set_num_threads(1);
        let device = match (self, tch::Cuda::device_count()) {
            (Self::Cuda(index), gpus) if i64::from(index) >= gpus => {
                return Err(DeviceError::NoGpu(self, gpus));
            }
            (Self::Cuda(index), _) => burn::tensor::Device::libtorch_cuda(usize::from(index)),
            _ => burn::tensor::Device::libtorch(),
        };
        Backend::on(device, self != Self::TorchCpu)
    }
}

impl FromStr for Device {
    type Err = DeviceError;

    fn from_str(text: &str) -> Result<Self, DeviceError> {
        match text.trim().to_lowercase().as_str() {
            "cpu" => Ok(Self::Cpu),
            "torch-cpu" => Ok(Self::TorchCpu),
            "cuda" => Ok(Self::Cuda(0)),
            "wgpu" => Ok(Self::Wgpu),
            other => {
                let index = other.strip_prefix("cuda:").and_then(|index| index.parse().ok());
                index.map(Self::Cuda).ok_or_else(|| DeviceError::Unknown(text.to_owned()))
            }
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => f.pad("cpu"),
            Self::TorchCpu => f.pad("torch-cpu"),
            Self::Wgpu => f.pad("wgpu"),
            Self::Cuda(index) => f.pad(&format!("cuda:{index}")),
        }
    }
}

impl TryFrom<String> for Device {
    type Error = DeviceError;

    fn try_from(text: String) -> Result<Self, DeviceError> {
        text.parse()
    }
}

impl From<Device> for String {
    fn from(device: Device) -> Self {
        device.to_string()
    }
}
