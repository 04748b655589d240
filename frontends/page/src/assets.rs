//! The page's files, which are built into ludc.

macro_rules! assets {
    ($($name:literal,)*) => {
        /// Each file's name and text.
        pub const ALL: &[(&str, &str)] = &[$(($name, include_str!(concat!("../assets/", $name))),)*];
    };
}

assets! {
    "index.html",
    "style.css",
    "board.css",
    "source.css",
    "app.js",
    "advice.js",
    "board.js",
    "chooser.js",
    "connection.js",
    "dom.js",
    "drafts.js",
    "editor.js",
    "moves.js",
    "placing.js",
    "players.js",
    "settings.js",
    "sheet.js",
    "analysis.js",
    "completion.js",
    "explaining.js",
    "hover.js",
    "indenting.js",
    "markdown.js",
    "problems.js",
    "tokens.js",
    "workbench.js",
    "status.js",
}

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    }
}
