//! What a request can ask for. Its JSON is public: a field that is added here must be optional.

use ludc_library::session::Seat;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Action {
    /// Asks for a snapshot, unless `revision` is the present one.
    Look {
        revision: Option<u64>,
    },
    /// `revision` makes sure that the index is into the list which the page showed.
    Play {
        index: usize,
        revision: u64,
    },
    /// Lets the computer move, if it is its turn.
    Think {
        revision: u64,
    },
    Hint,
    /// Asks what the computer makes of the position, and of its best few moves.
    Appraise,
    /// Asks what tells some legal moves apart.
    Choices {
        indexes: Vec<usize>,
        revision: u64,
    },
    Undo,
    /// Steps to a move of the game's tree. The start is 0.
    Go {
        node: usize,
    },
    Resign,
    /// In a game with secrets, says that only the mover is looking.
    Reveal,
    Flip,
    /// Goes back to a game that was put aside.
    Reopen {
        number: u64,
    },
    Restart {
        options: Option<Vec<String>>,
    },
    Seats {
        seats: Vec<Seat>,
        seconds: Option<f64>,
    },
    /// `base` is the version of the file that the text was edited from. It defaults to that of the server's text.
    Edit {
        text: String,
        base: Option<String>,
    },
    /// Writes the edited text to the game's file. With `text`, it edits first, so that no other edit comes between.
    Write {
        text: Option<String>,
        base: Option<String>,
        /// Gives up the file's encoding for UTF-8.
        #[serde(default)]
        utf8: bool,
    },
    Save,
    Sgf,
    /// Asks for the game as a trial of Ludii's.
    Trial,
    /// A file may come as its bytes in place of its text, because SGF names its own encoding.
    Load {
        #[serde(default)]
        text: String,
        base64: Option<String>,
    },
    /// Asks for the errors and warnings of a text. Finding their `fixes` takes longer.
    Review {
        text: String,
        #[serde(default)]
        fixes: bool,
    },
    /// Asks what may be typed at an offset, which counts UTF-16 units.
    Complete {
        text: String,
        offset: usize,
    },
    /// Asks what the word at such an offset means.
    Hover {
        text: String,
        offset: usize,
    },
    /// Asks why a move on a site, or from it to another, is or is not legal.
    Explain {
        site: i64,
        to: Option<i64>,
        /// Whether the user was only trying to move, and so must be told no secret.
        #[serde(default)]
        unasked: bool,
    },
    /// Asks for the report of `ludc analyze`, and stops any analysis that is under way. With no time, it only stops that.
    Analyze {
        seconds: Option<f64>,
    },
}

impl Action {
    /// Whether a visitor who may only play is refused it.
    pub fn is_for_authors(&self) -> bool {
        matches!(
            self,
            Self::Edit { .. }
                | Self::Write { .. }
                | Self::Review { .. }
                | Self::Complete { .. }
                | Self::Hover { .. }
                | Self::Explain { .. }
                | Self::Analyze { .. }
        )
    }
}
