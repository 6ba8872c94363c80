//! A graph neural network (GNN), which corrects the NNUE where a search has much depth at stake.
//!
//! The NNUE sees one step from a threat to the next. Here the forcing and the hot cells pass messages
//! along their lines for several rounds, and so follow whole chains of threats. That is too slow for
//! the leaves. The NNUE's own forecast and move scores are among the inputs, and the outputs are added
//! to them. All is in integers, and no weight depends on which way round a position lies.

pub mod features;
pub mod file;
pub mod graph;
mod inputs;
mod layer;
mod network;
mod refiner;

pub use inputs::Inputs;
pub use network::Network;
pub use refiner::Refiner;

#[cfg(test)]
mod tests;
