//! Keeps the session's text the same as the document's.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ludc_library::session::Session;

use super::document::{Document, Unsaved};

/// All that the server holds.
pub struct Desk {
    pub document: Document,
    pub session: Session,
    /// Whether visitors are kept from the game's text.
    pub is_play_only: bool,
    /// Whether the board has been turned round from its usual side.
    pub is_flipped: bool,
    /// Setting this stops the latest analysis.
    pub(super) stop_analysis: Arc<AtomicBool>,
}

impl Desk {
    pub fn new(document: Document, session: Session, is_play_only: bool) -> Self {
        Self { document, session, is_play_only, is_flipped: false, stop_analysis: Arc::default() }
    }

    pub fn flip(&mut self) {
        self.is_flipped = !self.is_flipped;
        self.session.revision += 1;
    }

    /// Tells whether the file has changed. One that cannot be read just now counts as unchanged.
    pub fn follow_file(&mut self) -> bool {
        let has_changed = self.document.follow_file().unwrap_or(false);
        if has_changed {
            self.session.edit(self.document.source());
        }
        has_changed
    }

    pub fn edit(&mut self, text: &str, base: Option<String>) {
        self.document.edit(text, base);
        self.session.edit(self.document.source());
    }

    pub(super) fn save_file(&mut self, as_utf8: bool) -> Result<(), Unsaved> {
        // Saving looks at the file first, and may take up a change to it.
        let saved = self.document.save(as_utf8);
        self.session.edit(self.document.source());
        saved
    }
}
