//! The ludemes that give a condition.

mod connect;
mod graph;
mod line;
mod logic;
mod site;
mod state;
mod tile;
