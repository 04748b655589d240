//! The games in this folder, built into the program.
//!
//! **Internal to ludc.** It is a crate because a published crate can include only the files in its own folder.

/// One example game.
pub struct Example {
    pub name: &'static str,
    /// Its `.lud` file.
    pub text: &'static str,
    /// Its `.test` file.
    pub script: &'static str,
}

macro_rules! example {
    ($name:literal) => {
        Example {
            name: $name,
            text: include_str!(concat!($name, ".lud")),
            script: include_str!(concat!($name, ".test")),
        }
    };
}

pub const GO: Example = example!("Go");
pub const HALMA: Example = example!("Halma");

pub const ALL: &[Example] = &[
    example!("Ayu"),
    example!("BarrelCheckers"),
    example!("Bridges"),
    example!("Caravan"),
    example!("Catchup"),
    example!("ChineseCheckers"),
    GO,
    HALMA,
    example!("Harvest"),
    example!("KuhnPoker"),
    example!("Lancers"),
    example!("Pig"),
    example!("Slither"),
    example!("TicTacToe"),
    example!("Towers"),
    example!("Tricks"),
    example!("Tumbleweed"),
];
