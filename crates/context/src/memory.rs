use std::{
    fmt::Display,
    io::{self, Read},
};

use bytesize::ByteSize;

/// A job that does not fit the memory.
#[derive(Debug, thiserror::Error)]
#[error("{job} needs {}", shortfall(*.needed, *.limit))]
pub struct OutOfMemory {
    job: String,
    /// In bytes. It may be only a lower bound.
    needed: f64,
    limit: u64,
}

fn shortfall(needed: f64, limit: u64) -> String {
    let size = |bytes: u64, places: usize| format!("{:.places$}", ByteSize(bytes).display().si());
    if needed >= 1e18 {
        return format!("more than an exabyte of memory, and the limit is {}", size(limit, 1));
    }
    let needed = needed.ceil() as u64;
    let places = (1..18).find(|&places| size(needed, places) != size(limit, places)).unwrap_or(1);
    format!("at least {} of memory, and the limit is {}", size(needed, places), size(limit, places))
}

/// The most bytes that any one job may take: solving, training, scoring or reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemoryBudget(pub u64);

impl MemoryBudget {
    /// Refuses a job that needs more.
    pub fn check(self, job: impl Display, needed: f64) -> Result<(), OutOfMemory> {
        if needed > self.0 as f64 {
            return Err(OutOfMemory { job: job.to_string(), needed, limit: self.0 });
        }
        Ok(())
    }

    /// A source that fails, with an [`OutOfMemory`] inside its error, as soon as what it has given
    /// would take too much. `cost` is what some bytes take, once they are read and parsed.
    pub fn metered(self, source: impl Read, cost: impl Fn(&[u8]) -> usize) -> impl Read {
        Metered { source, cost, budget: self, spent: 0.0 }
    }
}

struct Metered<R, C> {
    source: R,
    cost: C,
    budget: MemoryBudget,
    spent: f64,
}

impl<R: Read, C: Fn(&[u8]) -> usize> Read for Metered<R, C> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MOST_AT_ONCE: usize = 1 << 16;
        let room = buffer.len().min(MOST_AT_ONCE);
        let count = self.source.read(&mut buffer[..room])?;
        self.spent += (self.cost)(&buffer[..count]) as f64;
        self.budget.check("it", self.spent).map_err(io::Error::other)?;
        Ok(count)
    }
}
