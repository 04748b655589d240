//! What the server reads of an editor's messages.
//!
//! The protocol's own types would refuse a message for lacking a field that is never read here, such as `languageId`.

use lsp_types::{Position, Range, TextDocumentContentChangeWholeDocument, Uri};
use serde::Deserialize;

/// The parameters of any message about one document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Params {
    pub text_document: TextDocument,
    pub position: Option<Position>,
    pub range: Option<Range>,
    #[serde(default)]
    pub new_name: String,
    #[serde(default)]
    pub content_changes: Vec<TextDocumentContentChangeWholeDocument>,
}

#[derive(Deserialize)]
pub(crate) struct TextDocument {
    pub uri: Uri,
    pub version: Option<i32>,
    pub text: Option<String>,
}
