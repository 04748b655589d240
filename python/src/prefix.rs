//! `ludc.Prefix`

use ludc_library::description::{self, Offer, Prospect};
use pyo3::prelude::*;

/// The start of a game's text, and what may follow it. `prefix + text` gives a longer one, and reads only the new text.
#[pyclass(module = "ludc", frozen)]
pub struct Prefix {
    inner: description::Prefix,
    /// The text so far.
    #[pyo3(get)]
    text: String,
}

#[pymethods]
impl Prefix {
    #[new]
    #[pyo3(signature = (text = ""))]
    fn new(text: &str) -> Self {
        Self { inner: description::Prefix::default(), text: String::new() }.__concat__(text)
    }

    fn __concat__(&self, text: &str) -> Self {
        let mut inner = self.inner.clone();
        inner.push(text);
        Self { inner, text: [&self.text, text].concat() }
    }

    /// "complete" if it is a game that type-checks, "open" if it can be made one, and "dead" if it has a mistake.
    /// "unsure" if that depends on a define, an option or a range.
    #[getter]
    fn status(&self) -> &'static str {
        match self.inner.prospect() {
            Prospect::Complete => "complete",
            Prospect::Open => "open",
            Prospect::Unsure => "unsure",
            Prospect::Dead => "dead",
        }
    }

    /// The word, string or comment in which the text stops. It is empty between tokens.
    #[getter]
    fn unfinished(&self) -> &str {
        self.inner.unfinished()
    }

    /// The tokens that may come next, or that the unfinished one may become. "<integer>", "<decimal>" and "<string>"
    /// stand for any such literal. With `within`, only those by which the game can end in that many tokens.
    #[pyo3(signature = (*, within = None))]
    fn next_tokens(&self, within: Option<i64>) -> Vec<String> {
        let offers = self.inner.offers().filter(|&(_, cost)| within.is_none_or(|within| i64::from(cost) <= within));
        let spelt = offers.map(|(offer, _)| match offer {
            Offer::Word(word) => word,
            Offer::Integer => "<integer>".to_owned(),
            Offer::Decimal => "<decimal>".to_owned(),
            Offer::String => "<string>".to_owned(),
        });
        spelt.collect()
    }

    fn __repr__(&self) -> String {
        format!("<Prefix of {} characters, {}>", self.text.chars().count(), self.status())
    }

    fn __getnewargs__(&self) -> (&str,) {
        (&self.text,)
    }
}
