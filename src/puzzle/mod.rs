//! The problem itself: cases, their file format, the correct solvers and drawings of a board.

pub mod case;
pub mod format;
pub mod render;
pub mod solvers;
