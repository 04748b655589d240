//! The model of a position: its variables, the code that reads them, and the actions that change them.
//!
//! Nothing here knows a ludeme or a scope. Which variables a game has depends on its [`Features`].

mod actions;
mod features;
mod marks;
mod names;
mod pieces;
mod standings;
mod state;
mod tracks;

pub use actions::{Actions, Added, Place, Transfer};
pub use features::{Features, Repetition, kinds_in_use};
pub use marks::{ByMark, Mark, Marks};
pub use names::{Names, SiteNumber};
pub use pieces::{HiddenData, Pieces, Plane, Style};
pub use standings::Standings;
pub use state::State;
pub use tracks::TrackTallies;
