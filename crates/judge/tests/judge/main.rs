//! The judge against players whose faults are known.

mod certifying;
mod discovery;
mod measures;
mod players;
mod support;
