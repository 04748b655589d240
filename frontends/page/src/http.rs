//! Serves the page over HTTP, to itself and to no other site.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use ludc_library::parts::MAX_FILE_BYTES;

use super::action::Action;
use super::assets;
use super::crew::Threads;
use super::desk::Desk;
use super::server::{Client, MOST_JOBS, Server};

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

/// Serves until the process ends. `announce` is told the address once it is being listened on.
pub fn serve(desk: Desk, address: SocketAddr, announce: impl FnOnce(SocketAddr) -> io::Result<()>) -> io::Result<()> {
    let with_asset = |routes: Router<_>, &(name, text): &(&'static str, &'static str)| {
        let path = format!("/{}", name.trim_end_matches("index.html"));
        routes.route(&path, get(move || async move { ([(header::CONTENT_TYPE, assets::media_type(name))], text) }))
    };
    let routes = assets::ALL
        .iter()
        .fold(Router::new(), with_asset)
        .route("/session", post(act))
        .route("/session/{run}", post(act_in_run))
        .layer(DefaultBodyLimit::max(2 * MAX_FILE_BYTES))
        .layer(middleware::from_fn(guard))
        .with_state(Arc::new(Server::new(desk, Threads)));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_io().enable_time().max_blocking_threads(MOST_JOBS).build()?.block_on(async {
        let listener = tokio::net::TcpListener::bind(address).await;
        let listener = listener
            .map_err(|error| io::Error::other(format!("cannot listen on {address}: {error}; try another --port")))?;
        announce(listener.local_addr()?)?;
        axum::serve(listener, routes).await
    })
}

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
    match tokio::spawn(server.reply(action, client)).await {
        Ok(reply) => Json(reply).into_response(),
        Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, "ludc failed on this request, which is a bug.").into_response(),
    }
}
