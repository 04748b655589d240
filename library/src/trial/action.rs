//! One change to a position, as a trial writes it: `[Add:type=Cell,to=4,what=1,decision=true]`.

use std::fmt;

use ludc_board::SiteType;
use ludc_compiler::equipment::Equipment;

use crate::notation::{as_viewed, is_in_hand};

/// As a view has it: a site of a hand is of the board's usual kind.
pub type Site = (SiteType, usize);

/// The fields that name a site: its kind, and its index.
pub type SiteFields = [&'static str; 2];
pub const AT: SiteFields = ["type", "to"];
pub const FROM: SiteFields = ["typeFrom", "from"];
pub const TO: SiteFields = ["typeTo", "to"];

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    fields: Vec<(String, String)>,
}

impl Action {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), fields: Vec::new() }
    }

    /// From the text between its brackets.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once(':')?;
        let mut action = Self::new(name);
        for part in rest.split(',') {
            match (part.split_once('='), action.fields.last_mut()) {
                (Some((field, value)), _) => action.fields.push((field.to_owned(), value.to_owned())),
                // Ludii does not escape the commas of a text.
                (None, Some((_, value))) => value.extend([",", part]),
                (None, None) => {}
            }
        }
        Some(action)
    }

    pub fn with(mut self, field: &str, value: impl fmt::Display) -> Self {
        self.fields.push((field.to_owned(), plain(&value.to_string())));
        self
    }

    pub fn with_site(self, [kind_field, index_field]: SiteFields, site: Site, equipment: &Equipment) -> Self {
        let kind = if is_in_hand(equipment, site) { SiteType::Cell } else { site.0 };
        self.with(kind_field, kind.name()).with(index_field, site.1)
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| name == field).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, field: &str) -> Option<i32> {
        self.text(field)?.parse().ok()
    }

    /// A number that is not negative, which is how Ludii says "none".
    pub fn index(&self, field: &str) -> Option<usize> {
        self.number(field)?.try_into().ok()
    }

    pub fn is(&self, field: &str) -> bool {
        self.text(field) == Some("true")
    }

    pub fn site(&self, [kind_field, index_field]: SiteFields, equipment: &Equipment) -> Option<Site> {
        let kind = self.text(kind_field).and_then(SiteType::from_name).unwrap_or(equipment.board.default_type());
        Some(as_viewed(equipment, (kind, self.index(index_field)?)))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = Vec::from_iter(self.fields.iter().map(|(field, value)| format!("{field}={value}")));
        write!(formatter, "[{}:{}]", self.name, fields.join(","))
    }
}

/// A text without the characters that would end a field, an action or a line. The format has no escapes.
pub fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || ",=[]".contains(letter), " ")
}
