//! Each feature that an editor may ask for, in the protocol's types.

use lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind, CompletionOptions, DocumentSymbol, Hover, Location,
    MarkupContent, MarkupKind, ParameterInformation, ParameterInformationLabel, Range, RenameOptions,
    ServerCapabilities, SignatureHelp, SignatureHelpOptions, SignatureInformation, TextDocumentSyncKind, TextEdit,
    WorkspaceEdit,
};
use ludc_library::editing::{self, Completion, CompletionKind, Signature, Symbol, SymbolKind};
use ludc_library::fix::Edit;
use ludc_library::{Source, checking};

use crate::document::Document;

pub(crate) fn capabilities() -> ServerCapabilities {
    let triggers = |letters: &str| Some(letters.chars().map(String::from).collect());
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::Full.into()),
        completion_provider: Some(CompletionOptions { trigger_characters: triggers("(:\""), ..Default::default() }),
        signature_help_provider: Some(SignatureHelpOptions { trigger_characters: triggers(" "), ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(RenameOptions { prepare_provider: Some(true), ..Default::default() }.into()),
        document_symbol_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        ..ServerCapabilities::default()
    }
}

fn markdown<T: From<MarkupContent>>(text: &str) -> T {
    MarkupContent { kind: MarkupKind::Markdown, value: text.to_owned() }.into()
}

pub(crate) fn completion(document: &Document, offset: usize) -> Vec<CompletionItem> {
    let item = |Completion { label, kind, detail, about, edit }| CompletionItem {
        kind: Some(match kind {
            CompletionKind::Keyword => CompletionItemKind::Keyword,
            CompletionKind::Label | CompletionKind::Define => CompletionItemKind::Field,
            CompletionKind::Name => CompletionItemKind::EnumMember,
            CompletionKind::Ludeme | CompletionKind::BuiltInDefine => CompletionItemKind::Function,
        }),
        detail: Some(detail),
        documentation: Some(markdown(&about)),
        sort_text: Some(format!("{}{label}", kind.rank())),
        filter_text: Some(label.trim_start_matches('(').to_owned()),
        text_edit: Some(document.edit(&edit).into()),
        label,
        ..CompletionItem::default()
    };
    editing::completions(document.text(), offset).into_iter().map(item).collect()
}

pub(crate) fn signature_help(document: &Document, offset: usize) -> Option<SignatureHelp> {
    let information = |signature: Signature| {
        // Parameters are named by their places, because two may be written alike.
        let parameters = signature.parameters.into_iter().map(|(place, about)| ParameterInformation {
            label: ParameterInformationLabel::Tuple((place.start as u32, place.end as u32)),
            documentation: Some(markdown(about)),
        });
        SignatureInformation {
            label: signature.label,
            documentation: Some(markdown(signature.about)),
            parameters: Some(parameters.collect()),
            active_parameter: Some(ActiveParameter::Int(signature.active as u32)),
        }
    };
    let signatures: Vec<_> = editing::signatures(document.text(), offset).into_iter().map(information).collect();
    (!signatures.is_empty()).then_some(SignatureHelp { signatures, active_signature: Some(0), active_parameter: None })
}

pub(crate) fn hover(document: &Document, offset: usize) -> Option<Hover> {
    let (about, bytes) = editing::hover(document.text(), offset)?;
    Some(Hover { contents: markdown(&about), range: Some(document.range(&bytes)) })
}

pub(crate) fn definition(document: &Document, offset: usize) -> Option<Location> {
    editing::definition(document.text(), offset).map(|bytes| document.location(&bytes))
}

pub(crate) fn references(document: &Document, offset: usize) -> Vec<Location> {
    editing::references(document.text(), offset).iter().map(|bytes| document.location(bytes)).collect()
}

pub(crate) fn prepare_rename(document: &Document, offset: usize) -> Option<Range> {
    editing::renameable(document.text(), offset).map(|bytes| document.range(&bytes))
}

pub(crate) fn rename(document: &Document, offset: usize, name: &str) -> Result<WorkspaceEdit, String> {
    editing::rename(document.text(), offset, name).map(|edits| document.changes(&edits))
}

pub(crate) fn outline(document: &Document) -> Vec<DocumentSymbol> {
    symbols(document, editing::outline(document.text()))
}

#[expect(deprecated, reason = "the field `deprecated` has no default")]
fn symbols(document: &Document, outline: Vec<Symbol>) -> Vec<DocumentSymbol> {
    let translate = |symbol: Symbol| DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail),
        kind: match symbol.kind {
            SymbolKind::Game => lsp_types::SymbolKind::Module,
            SymbolKind::Section => lsp_types::SymbolKind::Namespace,
            SymbolKind::Equipment => lsp_types::SymbolKind::Field,
            SymbolKind::Define => lsp_types::SymbolKind::Function,
            SymbolKind::Option => lsp_types::SymbolKind::Enum,
            SymbolKind::Item => lsp_types::SymbolKind::EnumMember,
        },
        range: document.range(&symbol.range),
        selection_range: document.range(&symbol.name_range),
        children: Some(symbols(document, symbol.children)),
        tags: None,
        deprecated: None,
    };
    outline.into_iter().map(translate).collect()
}

/// A file whose brackets do not pair up is left alone. Its diagnostics say why.
pub(crate) fn formatting(document: &Document) -> Vec<TextEdit> {
    let plain = Source::new("", document.text().replace("\r\n", "\n"));
    let changed = checking::formatted(&plain).ok().filter(|text| *text != plain.text);
    Vec::from_iter(changed.map(|text| document.edit(&Edit { range: 0..document.text().len(), text })))
}
