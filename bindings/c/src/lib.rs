//! Heightforge for C. `include/heightforge.h` is generated from this crate, and starts with the rules that
//! make each function safe to call: every pointer must be NULL or valid, and a level is used by one thread at
//! a time.

#![allow(clippy::missing_safety_doc, reason = "the rules above hold for every function")]

mod baking;
mod editing;
mod files;
mod lending;
mod level;
mod patch;
mod queries;
