//! Timing, statistics and reports, for the `bench` and `gate` commands.

pub mod chart;
pub mod check;
pub mod gate;
pub mod measure;
pub mod names;
pub mod outputs;
pub mod process;
pub mod render;
pub mod report;
pub mod rivals;
pub mod ruling;
pub mod score;
pub mod sizing;
pub mod suite;
pub mod table;
pub mod words;
