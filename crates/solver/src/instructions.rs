use fearless_simd::Level;

/// The widest vector instructions to use. No answer depends on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Instructions {
    /// The best that the processor has.
    #[default]
    Best,
    /// At most AVX2.
    Avx2,
    /// The instructions that every processor of its kind has: SSE2 or NEON.
    Baseline,
}

impl Instructions {
    pub(crate) fn level(self) -> Level {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
            Self::Baseline => Level::baseline(),
            _ => Level::new(),
        }
    }
}
