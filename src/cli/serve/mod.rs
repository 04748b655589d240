//! `ludc serve`: play a game in the browser, beside its source.
//!
//! The server holds one session. The page shows it, and keeps nothing of its own but unsaved text. No request names a
//! file, so the only one that is ever written is the game's. Start at [`server`].

mod action;
mod document;
mod host;
mod recipe;
mod server;
mod session;
mod snapshot;
mod thinking;

use std::io::{Write, stdout};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use action::Action;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use clap::Args;
use ludc_grammar::limits::MAX_FILE_BYTES;
use ludc_runtime::Backend;
use serde_json::json;
use server::{Client, MOST_JOBS, Server};
use session::Session;

use super::input::{Input, Running, Thinking};
use super::{Failure, Outcome};
use crate::Budget;

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

#[derive(Args)]
pub(super) struct Serve {
    #[command(flatten)]
    input: Input,
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 7878)]
    port: u16,
    /// The address to listen on. Anybody who can reach it can play, and can change the game's file
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    address: IpAddr,
    /// Go on from the end of a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    running: Running,
}

impl Serve {
    pub fn run(self) -> Outcome {
        let budget = self.thinking.budget(Budget::Time(Duration::from_secs(1)));
        let options =
            crate::Options { selection: self.input.variant.selection(), ..self.running.options(Backend::fastest()) };
        let mut session = Session::open(self.input.file.clone(), options.clone(), budget, self.running.seed)?;
        if self.load.is_some() {
            session.adopt(self.input.open(options, self.running.seed, self.load.as_ref())?);
        }
        let file =
            |kind: &'static str, text: &'static str| get(move || async move { ([(header::CONTENT_TYPE, kind)], text) });
        let routes = Router::new()
            .route("/", file("text/html; charset=utf-8", include_str!("page/index.html")))
            .route("/style.css", file("text/css; charset=utf-8", include_str!("page/style.css")))
            .route("/app.js", file(SCRIPT, include_str!("page/app.js")))
            .route("/board.js", file(SCRIPT, include_str!("page/board.js")))
            .route("/editor.js", file(SCRIPT, include_str!("page/editor.js")))
            .route("/connection.js", file(SCRIPT, include_str!("page/connection.js")))
            .route("/drafts.js", file(SCRIPT, include_str!("page/drafts.js")))
            .route("/sheet.js", file(SCRIPT, include_str!("page/sheet.js")))
            .route("/dom.js", file(SCRIPT, include_str!("page/dom.js")))
            .route("/session", post(act))
            .route("/session/{run}", post(act_in_run))
            .layer(DefaultBodyLimit::max(2 * MAX_FILE_BYTES))
            .layer(middleware::from_fn(guard))
            .with_state(Arc::new(Server::new(session)));
        let address = SocketAddr::new(self.address, self.port);
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_io().enable_time().max_blocking_threads(MOST_JOBS).build()?.block_on(async {
            let listener = tokio::net::TcpListener::bind(address).await;
            let listener = listener
                .map_err(|error| Failure::Usage(format!("cannot listen on {address}: {error}; try another --port")))?;
            writeln!(stdout(), "Open http://{}/ to play. Ctrl-C stops.", listener.local_addr()?)?;
            Ok(axum::serve(listener, routes).await?)
        })
    }
}

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Whether a request is from ludc's own page, and not one that another site has made a browser send.
///
/// A page elsewhere shows in `Origin`. One that has pointed a name of its own at this machine shows in `Host`, which
/// must therefore be `localhost` or a bare address.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    let is_direct = name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    is_direct && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

async fn guard(request: Request, next: Next) -> Response {
    if !is_from_own_page(request.headers()) {
        return (StatusCode::FORBIDDEN, "ludc answers only its own page, reached as localhost or by address.\n")
            .into_response();
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn act(State(server): State<Arc<Server>>, Json(action): Json<Action>) -> Response {
    respond(server, action, Client::Waits).await
}

/// The page names the run that it has been showing, so that a tab left open does nothing to the next game on its port.
async fn act_in_run(
    State(server): State<Arc<Server>>,
    Path(run): Path<String>,
    Json(action): Json<Action>,
) -> Response {
    if run != server.run {
        return Json(server.introduce().await).into_response();
    }
    respond(server, action, Client::Polls).await
}

async fn respond(server: Arc<Server>, action: Action, client: Client) -> Response {
    // As a task of its own, the work is finished even if the client hangs up.
    match tokio::spawn(server.answer(action, client)).await {
        Ok(answer) => Json(answer.unwrap_or_else(|failure| json!({"error": failure.summary().0}))).into_response(),
        Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, "ludc failed on this request, which is a bug.").into_response(),
    }
}
