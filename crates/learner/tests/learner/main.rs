//! The learner, judged by theorems and brute force alone: no solver may come near this crate.

mod isolation;
mod learning;
mod playing;
mod repeating;
mod stopping;
mod support;
