//! All that the page shows of a session, as JSON. Only the page reads it, so it may change with any release.

mod game;
mod line;
mod status;

use ludc_library::parts::is_rulesheet;
use serde_json::{Value, json};

use super::desk::Desk;

impl Desk {
    pub fn snapshot(&mut self) -> Value {
        let Self { document, session, is_play_only, is_flipped, .. } = self;
        let problems = session.problems.iter().map(|problem| {
            json!({
                "isError": problem.is_error(),
                "place": problem.place(),
                "message": problem.message(),
                "help": problem.help(),
            })
        });
        let source = json!({
            "name": document.name(),
            "text": document.text,
            "base": document.base,
            "isSaved": document.is_saved(),
            "fileText": (!document.is_saved()).then_some(&document.file.text),
            "version": document.version(),
            "isPlayOnly": is_play_only,
            "isRulesheet": is_rulesheet(&document.text),
            "isCompiling": session.needs_compiling(),
            "problems": Vec::from_iter(problems),
        });
        let mut snapshot = json!({"revision": session.revision, "source": source, "game": null});
        // The text is shown even if the rules fail while the game is drawn, so that it can be mended and saved.
        match session.play.is_some().then(|| game::of(session, *is_flipped)) {
            Some(Ok(game)) => snapshot["game"] = game,
            Some(Err(failure)) => snapshot["error"] = json!(failure.to_string()),
            None => {}
        }
        snapshot
    }
}
