//! Reads the text that [`Program::whole_text`] writes, so that a pass can be tested from a small `.ir` file.
//!
//! **Internal to ludc**, and used only by its tests. The grammar is `ir.pest`.
//!
//! ```
//! let text = "
//! game \"Counting\"  players 1  sites 9
//! state total: int
//!
//! entry start:
//!     for site in {0..2} { total = total + site }
//! ";
//! let program = ludc_ir_parser::parse(text).unwrap();
//! assert!(program.whole_text().contains("for site in {0..2} { total = total + site }"));
//! ```

mod code;
mod items;
mod syntax;
mod tables;

use ludc_ir::Program;

/// An error shows the line and says what is wrong. A program that is read has been verified.
pub fn parse(text: &str) -> Result<Program, String> {
    let program = items::program(syntax::parse(text)?)?;
    ludc_ir::verify(&program).map(|()| program)
}
