//! The ludemes that give a condition.

mod connect;
mod graph;
mod line;
mod line_walk;
mod logic;
mod site;
mod state;
mod tile;
