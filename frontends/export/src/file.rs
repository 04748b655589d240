//! Puts the page's files, the games and the module together as one HTML file.
//!
//! Only the style sheets and `boot.js` are written as they are. All else is data for that script, in JSON with no `<`,
//! so nothing in a game can end its element.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use ludc_page::assets;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Carried;

const BOOT: &str = include_str!("../assets/boot.js");
/// By their paths from `frontends/`, so that they import the page's as they do in the repository.
const OWN_SCRIPTS: [(&str, &str); 6] = [
    ("export/assets/main.js", include_str!("../assets/main.js")),
    ("export/assets/buttons.js", include_str!("../assets/buttons.js")),
    ("export/assets/engine.js", include_str!("../assets/engine.js")),
    ("export/assets/memory.js", include_str!("../assets/memory.js")),
    ("export/assets/standalone.js", include_str!("../assets/standalone.js")),
    ("export/assets/worker.js", include_str!("../assets/worker.js")),
];
const SERVED_SCRIPT: &str = r#"<script type="module" src="app.js"></script>"#;
const CHARSET: &str = r#"<meta charset="utf-8">"#;
const ID_LENGTH: usize = 16;

#[derive(Serialize)]
struct Listed<'a> {
    /// What the browser keeps of the game is filed under it.
    id: String,
    #[serde(flatten)]
    game: &'a Carried,
}

/// With several games, it is a playground. `module` is this crate's `MODULE`.
pub fn page(games: &[Carried], module: &[u8]) -> String {
    let named = |ending: &'static str| assets::ALL.iter().filter(move |(name, _)| name.ends_with(ending));
    let mut html = named("index.html").map(|(_, text)| with_unix_lines(text)).collect::<String>();

    let mut style_hashes = Vec::new();
    for (name, text) in named(".css") {
        let style = with_unix_lines(text);
        html = html.replace(&format!(r#"<link rel="stylesheet" href="{name}">"#), &format!("<style>{style}</style>"));
        style_hashes.push(hash_source(&style));
    }
    let boot = with_unix_lines(BOOT);
    html = html.replace(SERVED_SCRIPT, &format!(r#"<script type="module">{boot}</script>"#));
    html = html.replace(CHARSET, &format!("{CHARSET}\n  {}", policy(&hash_source(&boot), &style_hashes.join(" "))));

    let served = named(".js").map(|&(name, text)| (format!("page/assets/{name}"), text));
    let scripts = BTreeMap::from_iter(served.chain(OWN_SCRIPTS.map(|(path, text)| (path.to_owned(), text))));
    let games = Vec::from_iter(games.iter().map(|game| Listed { id: id_of(game), game }));
    let data = [
        data_element("carried-games", &games),
        data_element("carried-scripts", &scripts),
        data_element("carried-module", &BASE64_STANDARD.encode(module)),
    ];
    html.replace("</body>", &format!("{}</body>", data.concat()))
}

/// It allows no request. The blobs are those that `boot.js` makes.
fn policy(boot: &str, styles: &str) -> String {
    let code = format!("script-src {boot} blob: 'wasm-unsafe-eval'; worker-src blob:");
    let rules =
        format!("default-src 'none'; {code}; style-src {styles}; img-src data:; base-uri 'none'; form-action 'none'");
    format!(r#"<meta http-equiv="Content-Security-Policy" content="{rules}">"#)
}

/// As a browser reads it, and so hashes it. A checkout on Windows may have other line endings.
fn with_unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn hash_source(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}

fn id_of(game: &Carried) -> String {
    format!("{:x}", Sha256::digest(json(game)))[..ID_LENGTH].to_owned()
}

fn data_element(id: &str, data: &impl Serialize) -> String {
    format!("  <script type=\"application/json\" id=\"{id}\">{}</script>\n", json(data).replace('<', "\\u003c"))
}

fn json(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("it is plain data")
}
