//! The language server. It translates between the Language Server Protocol and `ludc_library::editing`.
//!
//! **Internal to ludc.** This API is not stable.

#![forbid(unsafe_code)]

mod document;
mod features;
mod params;

use std::collections::HashMap;
use std::error::Error;

use document::Document;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{PublishDiagnosticsParams, Uri};
use ludc_library::parts::{Selection, guarded};
use params::Params;
use serde::Serialize;
use serde_json::Value;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Why a request gets an error in place of an answer.
type Refusal = (ErrorCode, String);

/// How the editor left. The protocol makes it the exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    AfterShutdown,
    Abrupt,
}

/// Serves one editor on standard input and output. Every game is checked as this variant.
pub fn serve(selection: Selection) -> Outcome<Ending> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(to_json(features::capabilities()))?;
    let ending = Server { connection, selection, documents: HashMap::new() }.serve()?;
    threads.join()?;
    Ok(ending)
}

fn to_json(message: impl Serialize) -> Value {
    serde_json::to_value(message).expect("the protocol's types are plain data")
}

struct Server {
    connection: Connection,
    selection: Selection,
    documents: HashMap<Uri, Document>,
}

impl Server {
    fn serve(mut self) -> Outcome<Ending> {
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if request.method == "shutdown" => {
                    self.send(Response::new_ok(request.id, ()))?;
                    return self.wait_for_exit();
                }
                Message::Request(request) => self.send(self.respond(request))?,
                Message::Notification(notification) => self.note(notification)?,
                Message::Response(_) => {}
            }
        }
        Ok(Ending::Abrupt)
    }

    /// Checking waits until no message does, so that quick typing costs one check and not one a key.
    fn next_message(&mut self) -> Outcome<Option<Message>> {
        if let Ok(message) = self.connection.receiver.try_recv() {
            return Ok(Some(message));
        }
        let fresh: Vec<_> = self.documents.values_mut().filter_map(Document::unpublished).collect();
        fresh.into_iter().try_for_each(|diagnostics| self.publish(diagnostics))?;
        Ok(self.connection.receiver.recv().ok())
    }

    /// After `shutdown`, the protocol has requests refused and notifications ignored. `exit` closes the channel.
    fn wait_for_exit(&self) -> Outcome<Ending> {
        for message in &self.connection.receiver {
            if let Message::Request(Request { id, .. }) = message {
                let reason = "the server has been shut down".to_owned();
                self.send(Response::new_err(id, ErrorCode::InvalidRequest as i32, reason))?;
            }
        }
        Ok(Ending::AfterShutdown)
    }

    fn send(&self, message: impl Into<Message>) -> Outcome {
        Ok(self.connection.sender.send(message.into())?)
    }

    fn publish(&self, diagnostics: PublishDiagnosticsParams) -> Outcome {
        self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), diagnostics))
    }

    /// A notification that cannot be read is dropped, because there is no way to answer one.
    fn note(&mut self, Notification { method, params }: Notification) -> Outcome {
        let Ok(Params { text_document: file, mut content_changes, .. }) = serde_json::from_value(params) else {
            return Ok(());
        };
        let text = match method.as_str() {
            "textDocument/didOpen" => file.text,
            "textDocument/didChange" => content_changes.pop().map(|change| change.text),
            "textDocument/didClose" => {
                self.documents.remove(&file.uri);
                return self.publish(PublishDiagnosticsParams {
                    uri: file.uri,
                    version: None,
                    diagnostics: Vec::new(),
                });
            }
            _ => None,
        };
        if let Some(text) = text {
            self.documents.insert(file.uri.clone(), Document::new(file.uri, text, file.version, &self.selection));
        }
        Ok(())
    }

    fn respond(&self, Request { id, method, params }: Request) -> Response {
        let answer = guarded(|| self.answer(&method, params));
        match answer.unwrap_or_else(|bug| Err((ErrorCode::InternalError, bug.message))) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn answer(&self, method: &str, params: Value) -> Result<Value, Refusal> {
        let unknown = || (ErrorCode::MethodNotFound, format!("ludc does not handle {method}"));
        let invalid = |reason: String| (ErrorCode::InvalidParams, reason);
        let feature = method.strip_prefix("textDocument/").ok_or_else(unknown)?;
        let params: Params = serde_json::from_value(params).map_err(|error| invalid(error.to_string()))?;
        let document = self.documents.get(&params.text_document.uri);
        let document = document.ok_or_else(|| invalid("that document is not open".to_owned()))?;
        let offset = params.position.map_or(0, |position| document.offset(position));
        Ok(match feature {
            "completion" => to_json(features::completion(document, offset)),
            "signatureHelp" => to_json(features::signature_help(document, offset)),
            "hover" => to_json(features::hover(document, offset)),
            "definition" => to_json(features::definition(document, offset)),
            "references" => to_json(features::references(document, offset)),
            "prepareRename" => to_json(features::prepare_rename(document, offset)),
            "rename" => {
                let renamed = features::rename(document, offset, &params.new_name);
                to_json(renamed.map_err(|reason| (ErrorCode::RequestFailed, reason))?)
            }
            "documentSymbol" => to_json(features::outline(document)),
            "formatting" => to_json(features::formatting(document)),
            "codeAction" => to_json(document.quick_fixes(params.range.unwrap_or_default())),
            _ => return Err(unknown()),
        })
    }
}
