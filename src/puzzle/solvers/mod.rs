//! The correct solvers, and the data structures that they search with.

pub mod astar;
pub mod bfs;
mod bitboard;
pub mod critical;
pub mod flood;
pub mod naive;
pub mod shape;
#[cfg(test)]
mod tests;
