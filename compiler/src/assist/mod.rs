//! Help for an author: what may be typed at a cursor, and the reference. All of it is read from the table of ludemes.

mod cursor;
mod reference;

pub use cursor::{Choice, Cursor, Reading};
pub use reference::{built_in_defines, describe_define, describe_forms, index, look_up, reference};
