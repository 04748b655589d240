//! Tests through the front doors: the library, the command and the language server. They share one binary, because
//! linking is slow.

mod backends;
mod catchup;
mod checker;
mod commands;
mod docs;
mod equipment;
mod examples;
mod faults;
mod files;
mod fixes;
mod formatter;
mod fuzz;
mod go;
mod halma;
mod ir_text;
mod layers;
mod limits;
mod lints;
mod lockstep;
mod lsp;
mod mishaps;
mod modes;
mod moves;
mod outputs;
mod players;
mod random_ir;
mod reference_examples;
mod rulesheets;
mod seeds;
mod solve;
mod support;
mod terminal;
mod trace;
mod undo;
mod values;
