//! All that the engine asks of the machine: instruction sets, a clock, threads, and text from pipes.
//!
//! No other layer of the engine names `std::time::Instant`, `std::thread` or `std::arch`, so a new
//! target is a change to this folder alone.

mod bits;
mod clock;
mod cpu;
mod embedded;
mod pages;
mod prefetch;
pub mod simd;
pub mod text;
pub mod threads;

pub use bits::bit_places;
pub use clock::{Instant, fresh_seed};
pub use cpu::{Cpu, Instructions};
pub use embedded::release_embedded;
pub use pages::Pages;
pub use prefetch::prefetch;
