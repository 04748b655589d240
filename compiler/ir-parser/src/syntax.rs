//! The syntax tree, and its literals.

use ludc_ir::{SiteSet, Type};
use pest::Parser;
use pest::error::{Error, ErrorVariant};

#[derive(pest_derive::Parser)]
#[grammar = "ir.pest"]
struct Grammar;

pub type Node<'a> = pest::iterators::Pair<'a, Rule>;
pub type Outcome<T> = Result<T, String>;

/// The top-level items of a text.
pub fn parse(text: &str) -> Outcome<Vec<Node<'_>>> {
    Ok(Grammar::parse(Rule::program, text).map_err(|error| error.to_string())?.collect())
}

/// An error that points at a node.
pub fn error(node: &Node, message: &str) -> String {
    Error::<Rule>::new_from_span(ErrorVariant::CustomError { message: message.to_owned() }, node.as_span()).to_string()
}

/// The children of a node, without those that are only punctuation.
pub fn children<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    let is_punctuation =
        |child: &Node| matches!(child.as_rule(), Rule::next_line | Rule::single_start | Rule::each_site);
    node.clone().into_inner().filter(|child| !is_punctuation(child)).collect()
}

/// The first child that this rule made.
pub fn child<'a>(node: &Node<'a>, rule: Rule) -> Option<Node<'a>> {
    node.clone().into_inner().find(|child| child.as_rule() == rule)
}

pub fn number<T: std::str::FromStr>(node: &Node) -> Outcome<T> {
    node.as_str().parse().map_err(|_| error(node, "this number is out of range"))
}

/// The numbers that are the children of a node.
pub fn numbers<T: std::str::FromStr>(node: &Node) -> Outcome<Vec<T>> {
    children(node).iter().map(number).collect()
}

pub fn sites(node: &Node) -> Outcome<SiteSet> {
    let runs: Vec<Vec<u16>> = children(node).iter().map(numbers).collect::<Outcome<_>>()?;
    Ok(runs.iter().flat_map(|ends| ends[0]..=ends[ends.len() - 1]).map(usize::from).collect())
}

pub fn string(node: &Node) -> String {
    let quoted = node.as_str();
    quoted[1..quoted.len() - 1].replace("\\\"", "\"").replace("\\\\", "\\")
}

pub fn type_of(node: &Node) -> Type {
    match node.as_str() {
        "bool" => Type::Bool,
        "int" => Type::Int,
        "sites" => Type::Sites,
        "ints" => Type::Ints,
        _ => Type::Unit,
    }
}
