use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

pub(crate) type Stream = Xoshiro256PlusPlus;

/// One of a seed's independent streams. Each iteration and each group of games has its own, so
/// none has to be saved or shared.
pub(crate) fn stream(seed: u64, number: u32) -> Stream {
    Stream::seed_from_u64(Stream::seed_from_u64(seed).random::<u64>() ^ u64::from(number))
}
