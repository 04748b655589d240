//! Finds the ludemes, the built-in defines and the recipes that have to do with an idea, such as "line of sight".

use std::cmp::Reverse;
use std::fmt::Write;

use super::examples::example_of_form;
use super::reference::{built_in_defines, describe_forms};
use crate::signature::{Form, table};

const MOST_LISTED: usize = 24;
const MOST_SHOWN: usize = 3;

/// Nearly every entry has these, and a query means the same without them.
const FILLERS: [&str; 12] = ["a", "an", "the", "of", "to", "in", "on", "for", "how", "do", "i", "with"];

/// A form, a built-in define or a recipe.
struct Topic {
    /// What to give `ludc doc` for it.
    name: String,
    summary: String,
    /// All that the reference says of it.
    entry: String,
}

impl Topic {
    fn of_form(form: &Form) -> Self {
        let own = example_of_form(form).map(|example| example.description.as_str()).filter(|own| !own.is_empty());
        let summary = first_sentence(own.unwrap_or(form.ludeme.doc));
        Self { name: form.spelling.to_owned(), summary, entry: describe_forms([form]) }
    }

    fn of_recipe(section: &str) -> Self {
        let (title, body) = section.split_once('\n').unwrap_or_default();
        let prose = body.split("\n\n").find(|paragraph| !paragraph.trim_start().starts_with(['|', '>']));
        let name = format!("cookbook: {title}");
        Self { summary: first_sentence(prose.unwrap_or_default()), entry: format!("{name}\n{body}\n"), name }
    }

    /// A word counts most in the name, and least in the small print. There is nothing unless every word is found.
    fn relevance(&self, query: &[String]) -> Option<usize> {
        let places = [(&self.name, 8), (&self.summary, 3), (&self.entry, 1)].map(|(text, worth)| (stems(text), worth));
        let worth = |word| places.iter().find(|(stems, _)| stems.contains(word)).map(|(_, worth)| worth);
        query.iter().map(worth).sum()
    }
}

fn first_sentence(prose: &str) -> String {
    let paragraph = prose.split("\n\n").next().unwrap_or_default().trim().replace('\n', " ");
    paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}

/// The words of a text, without their endings. `LineOfSight` is three words.
fn stems(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in text.chars() {
        let starts_word = letter.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(starts_word.then_some(' '));
        spaced.push(letter);
    }
    let spaced = spaced.to_lowercase();
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(stem).collect()
}

fn stem(word: &str) -> String {
    let bare = ["ing", "ed", "s", "e"].iter().fold(word, |word, ending| {
        let shorter = word.strip_suffix(ending);
        shorter.filter(|shorter| shorter.len() >= 3).unwrap_or(word)
    });
    // "hopping" is "hop", and "pass" is "passes".
    let mut letters: Vec<char> = bare.chars().collect();
    letters.dedup();
    String::from_iter(letters)
}

/// The best matches in a line each, and then the very best in full, with their examples. Each `##` section of
/// `cookbook` is a recipe.
pub fn search(idea: &str, cookbook: &str) -> Option<String> {
    let query = Some(stems(idea)).filter(|query| !query.is_empty())?;
    let defines = built_in_defines().iter().map(|(name, about)| Topic {
        name: format!("\"{name}\""),
        summary: first_sentence(about),
        entry: format!("`\"{name}\"`: {about}\n"),
    });
    let recipes = cookbook.split("\n## ").skip(1).map(Topic::of_recipe);
    let topics = table().all().map(Topic::of_form).chain(defines).chain(recipes);
    let mut found: Vec<(usize, Topic)> = topics.filter_map(|topic| Some((topic.relevance(&query)?, topic))).collect();
    found.sort_by_key(|(relevance, topic)| (Reverse(*relevance), topic.name.starts_with('"'), topic.name.clone()));
    found.dedup_by(|(_, later), (_, earlier)| later.name == earlier.name);
    let listed = &found[..found.len().min(MOST_LISTED)];
    let width = listed.iter().map(|(_, topic)| topic.name.len()).max()?;

    let mut text = format!("These have to do with `{idea}`:\n\n");
    for (_, Topic { name, summary, .. }) in listed {
        let _ = writeln!(text, "  {name:width$}  {summary}");
    }
    if found.len() > listed.len() {
        let _ = writeln!(text, "  … and {} more, which another word would narrow", found.len() - listed.len());
    }
    text.push('\n');
    text.extend(listed.iter().take(MOST_SHOWN).map(|(_, topic)| topic.entry.as_str()));
    Some(text + "`ludc doc NAME` explains one of them, and `ludc doc examples` says how to run an example.\n")
}
