//! Help for an author: what may be typed at a cursor, and the reference. It is read from the table of ludemes,
//! the prelude and their examples.

mod cursor;
mod examples;
mod reference;
mod search;

pub use cursor::{Choice, Cursor, Reading};
pub use examples::{EXAMPLES_GUIDE, Example, Heading, example_of_define, example_of_form, examples};
pub use reference::{built_in_defines, describe_define, describe_forms, index, look_up, reference};
pub use search::search;
