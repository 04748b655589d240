//! The reference, in Markdown that also reads well as plain text.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use ludc_grammar::nearest;
use ludc_grammar::written::{Written, defines, written};

use super::examples::{EXAMPLES_GUIDE, Example, example_of_define, example_of_form};
use crate::PRELUDE;
use crate::signature::{Form, Kind, Shape, table};

const WIDTH: usize = 100;
const GUIDE_TOPIC: &str = "examples";
const EXAMPLE_TITLE: &str = "\nExample:\n";

/// Each form's grammar, kind, comment and example.
pub fn describe_forms<'f>(forms: impl IntoIterator<Item = &'f Form>) -> String {
    let mut text = String::new();
    for form in forms {
        let ludeme = form.ludeme;
        let extension = if ludeme.extension { " An extension: Ludii does not have it." } else { "" };
        let _ = writeln!(text, "```text\n{form}\n```\nGives {}.{extension}", ludeme.returns.description);
        let example = example_of_form(form);
        let own_description = example.map(|example| example.description.trim_end()).filter(|text| !text.is_empty());
        let _ = writeln!(text, "{}", own_description.unwrap_or(ludeme.doc));
        let documented = ludeme.parameters.iter().filter(|parameter| !parameter.doc.is_empty());
        for (index, parameter) in documented.enumerate() {
            let _ = writeln!(
                text,
                "{}- `{parameter}`: {}",
                if index == 0 { "\n" } else { "" },
                parameter.doc.replace('\n', " ")
            );
        }
        text += &describe_example(example);
        text.push('\n');
    }
    text
}

fn describe_example(example: Option<&Example>) -> String {
    example.map(|example| format!("{EXAMPLE_TITLE}```text\n{}```\n", example.text)).unwrap_or_default()
}

/// The comment above a define, and then its text.
pub fn describe_define(text: &str, define: &Written) -> String {
    let above = text[..define.range.start].lines().rev().map_while(|line| line.trim().strip_prefix("//"));
    let mut comment: Vec<&str> = above.map(|line| line.trim_start_matches('/').trim()).collect();
    comment.reverse();
    // Indented, and not fenced, so that nothing in an author's file can end the block.
    let code: String = text[define.range.clone()].lines().take(40).map(|line| format!("    {line}\n")).collect();
    let comment = comment.join("\n").replace('<', "\\<").replace('[', "\\[");
    format!("{comment}\n\n{code}").trim_start_matches('\n').to_owned()
}

/// The built-in defines and their descriptions, by name.
pub fn built_in_defines() -> &'static BTreeMap<&'static str, String> {
    static DEFINES: LazyLock<BTreeMap<&str, String>> = LazyLock::new(|| {
        let top = written(PRELUDE);
        let public = defines(&top).into_iter().filter(|(name, _)| !name.starts_with("prelude."));
        let describe = |name, define| describe_define(PRELUDE, define) + &describe_example(example_of_define(name));
        public.map(|(name, define)| (name, describe(name, define))).collect()
    });
    &DEFINES
}

/// Every kind that some parameter takes, by the name that the grammar calls it. Two may share a name.
fn kinds() -> BTreeMap<String, Vec<&'static Kind>> {
    fn collect(shape: &'static Shape, kinds: &mut BTreeMap<String, Vec<&'static Kind>>) {
        match shape {
            Shape::Kind(kind) => {
                let alike = kinds.entry(kind.to_string()).or_default();
                if !alike.contains(kind) {
                    alike.push(kind);
                    table().coercions(kind).iter().for_each(|coercion| collect(coercion.parameters[0].shape, kinds));
                }
            }
            Shape::Optional(inner) | Shape::List(inner) => collect(inner, kinds),
            Shape::Either(left, right) => [left, right].into_iter().for_each(|side| collect(side, kinds)),
            Shape::Anything => {}
        }
    }
    let mut kinds = BTreeMap::new();
    table().all().flat_map(|form| form.ludeme.parameters).for_each(|parameter| collect(parameter.shape, &mut kinds));
    kinds
}

fn describe_kind(name: &str, alike: &[&'static Kind]) -> String {
    let names = alike.iter().flat_map(|kind| kind.names).map(|name| name.to_string());
    let coercions =
        alike.iter().flat_map(|kind| table().coercions(kind)).map(|coercion| coercion.parameters[0].shape.to_string());
    let forms =
        table().all().filter(|form| alike.contains(&form.ludeme.returns)).map(|form| format!("({})", form.head));
    let mut members: Vec<String> = Vec::new();
    for member in
        names.chain(coercions).chain(forms).filter(|member| member != name).map(|member| format!("`{member}`"))
    {
        members.extend((!members.contains(&member)).then_some(member));
    }
    let colon = if members.is_empty() { "." } else { ":" };
    wrapped(std::iter::once(format!("`{name}` is {}{colon}", alike[0].description)).chain(members))
}

fn wrapped(words: impl IntoIterator<Item = String>) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for word in words {
        let is_full = column + word.len() >= WIDTH;
        text.extend((column > 0).then_some(if is_full { '\n' } else { ' ' }));
        column = if is_full { word.len() + 1 } else { column + word.len() + 1 };
        text += &word;
    }
    text + "\n"
}

/// What there is to say of a ludeme (`is Line`), a built-in define, a kind (`<role>`) or `examples`. Otherwise, the
/// nearest topic.
pub fn look_up(topic: &str) -> Result<String, Option<String>> {
    if topic == GUIDE_TOPIC {
        return Ok(EXAMPLES_GUIDE.to_owned());
    }
    let mut text = describe_topic(topic)?;
    if text.contains(EXAMPLE_TITLE) {
        let _ = writeln!(text, "\n`ludc doc {GUIDE_TOPIC}` says how to read and run an example.");
    }
    Ok(text)
}

fn describe_topic(topic: &str) -> Result<String, Option<String>> {
    let topic = topic.trim_matches(['(', ')', '"', ' ']);
    let words: Vec<&str> = topic.split_whitespace().collect();
    let (head, keywords) = words.split_first().ok_or(None)?;
    let takes =
        |form: &Form, word| form.ludeme.parameters.first().is_some_and(|first| first.shape.names().contains(word));
    let mut forms: Vec<&Form> = table().forms(head).iter().filter(|form| form.keywords.starts_with(keywords)).collect();
    if let ([], [word]) = (&forms[..], keywords) {
        forms.extend(table().forms(head).iter().filter(|form| form.keywords.is_empty() && takes(form, word)));
    }
    if !forms.is_empty() {
        forms.sort_by_key(|form| form.spelling);
        return Ok(describe_forms(forms).trim_end().to_owned() + "\n");
    }
    let kind_name = format!("<{}>", topic.trim_matches(['<', '>']));
    let kind = || kinds().get(&kind_name).map(|alike| describe_kind(&kind_name, alike));
    built_in_defines().get(topic).cloned().or_else(kind).ok_or_else(|| {
        let topics = table()
            .all()
            .map(|form| form.spelling)
            .chain(table().heads().iter().chain(built_in_defines().keys()).copied());
        nearest(topic, topics).map(str::to_owned)
    })
}

/// Every topic that [`look_up`] knows.
pub fn index() -> String {
    format!(
        "Ludemes:\n{}\nKinds:\n{}\nBuilt-in defines:\n{}\nHow to read and run an example:\n{GUIDE_TOPIC}\n",
        wrapped(table().heads().iter().map(|head| head.to_string())),
        wrapped(kinds().into_keys()),
        wrapped(built_in_defines().keys().map(|name| name.to_string())),
    )
}

/// The whole reference.
pub fn reference() -> String {
    let mut text = "# Reference\n\nWritten by `ludc doc --reference`. In a form, `[x]` may be left out, `{x}` is a list, `x|y` is \
                    one or the other,\nand `name:x` is written with its label. Arguments keep the order shown.\n\n"
        .to_owned();
    let _ = writeln!(text, "## Examples\n\n{EXAMPLES_GUIDE}\n## Ludemes\n");
    for head in table().heads() {
        let _ = writeln!(text, "### `{head}`\n\n{}", describe_topic(head).unwrap_or_default());
    }
    text += "## Kinds\n\n";
    text.extend(kinds().iter().map(|(name, alike)| describe_kind(name, alike) + "\n"));
    text += "## Built-in defines\n";
    text.extend(built_in_defines().iter().map(|(name, about)| format!("\n### `\"{name}\"`\n\n{about}")));
    text
}
