//! `ludc lsp`: the Language Server Protocol, on standard input and output. Only this module knows the protocol.

mod document;
mod names;
mod typing;

use std::collections::HashMap;

use clap::Args;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use ludc_compiler::guarded;
use serde_json::{Value, json};

use super::input::Variant;
use super::{Failure, Outcome, finish};
use document::Document;

#[derive(Args)]
pub(super) struct Lsp {
    #[command(flatten)]
    variant: Variant,
    /// Many editors pass this, and there is no other way to talk
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

struct Server {
    connection: Connection,
    variant: Variant,
    /// By URI.
    documents: HashMap<String, Document>,
}

fn broken(error: impl std::fmt::Display) -> Failure {
    Failure::Usage(format!("the editor's connection failed: {error}"))
}

impl Lsp {
    pub fn run(self) -> Outcome {
        let (connection, threads) = Connection::stdio();
        let capabilities = json!({
            "textDocumentSync": 1,
            "completionProvider": { "triggerCharacters": ["(", ":", "\""] },
            "signatureHelpProvider": { "triggerCharacters": [" "] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": true,
        });
        connection.initialize(capabilities).map_err(broken)?;
        let was_shut_down = Server { connection, variant: self.variant, documents: HashMap::new() }.serve()?;
        threads.join().map_err(broken)?;
        finish(u8::from(!was_shut_down))
    }
}

impl Server {
    fn serve(mut self) -> Outcome<bool> {
        loop {
            // Checking waits until no message does, so that quick typing costs one check and not one a key.
            let message = match self.connection.receiver.try_recv() {
                Ok(message) => message,
                Err(_) => {
                    self.publish()?;
                    let Ok(message) = self.connection.receiver.recv() else { return Ok(false) };
                    message
                }
            };
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request).map_err(broken)? => {
                    return Ok(true);
                }
                Message::Request(request) => {
                    let response = self.respond(request);
                    self.send(response)?;
                }
                Message::Notification(notification) => self.note(notification)?,
                Message::Response(_) => {}
            }
        }
    }

    fn send(&self, message: impl Into<Message>) -> Outcome {
        self.connection.sender.send(message.into()).map_err(broken)
    }

    fn send_diagnostics(&self, parameters: Value) -> Outcome {
        self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), parameters))
    }

    fn note(&mut self, Notification { method, params }: Notification) -> Outcome {
        let (file, uri) = (&params["textDocument"], params["textDocument"]["uri"].as_str().unwrap_or_default());
        let text = match method.as_str() {
            "textDocument/didOpen" => file["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|changes| changes.last()?["text"].as_str())
            }
            "textDocument/didClose" => {
                self.documents.remove(uri);
                return self.send_diagnostics(json!({ "uri": uri, "diagnostics": [] }));
            }
            _ => None,
        };
        self.documents.extend(text.map(|text| (uri.to_owned(), Document::new(uri, text, file["version"].clone()))));
        Ok(())
    }

    fn publish(&mut self) -> Outcome {
        let selection = self.variant.selection();
        let fresh: Vec<Value> =
            self.documents.values_mut().filter_map(|document| document.unpublished(&selection)).collect();
        fresh.into_iter().try_for_each(|parameters| self.send_diagnostics(parameters))
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let selection = self.variant.selection();
        let unknown = Err((ErrorCode::MethodNotFound, format!("ludc does not handle {method}")));
        let document = self.documents.get(params["textDocument"]["uri"].as_str().unwrap_or_default());
        let answer = || {
            let Some(feature) = method.strip_prefix("textDocument/") else { return unknown };
            let document = document.ok_or((ErrorCode::InvalidParams, "that document is not open".to_owned()))?;
            let offset = document.offset(&params["position"]);
            Ok(match feature {
                "completion" => typing::completion(document, offset),
                "signatureHelp" => typing::signature_help(document, offset),
                "hover" => typing::hover(document, offset),
                "definition" => names::definition(document, offset),
                "references" => names::references(document, offset),
                "prepareRename" => names::prepare_rename(document, offset),
                "rename" => {
                    let name = params["newName"].as_str().unwrap_or_default();
                    names::rename(document, offset, name).map_err(|reason| (ErrorCode::RequestFailed, reason))?
                }
                "documentSymbol" => names::outline(document),
                "formatting" => document.formatting(),
                "codeAction" => document.quick_fixes(&params["range"], &selection),
                _ => return unknown,
            })
        };
        match guarded(answer).unwrap_or_else(|bug| Err((ErrorCode::InternalError, bug.message))) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }
}
