//! Leads each node back to the text that the author typed.
//!
//! A token's history is a linked list of hops, newest first, shared between the tokens that travelled together.
//! Expansion therefore costs a few words for each call, however large the define's body is.

use std::ops::Range;
use std::sync::Arc;

/// Which text a span is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FileId {
    /// The author's file.
    #[default]
    Game,
    /// The built-in defines.
    Prelude,
}

/// A stretch of a file, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The bytes, for slicing the file's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`, or this span alone if `last` does not follow it.
    pub fn to(self, last: Span) -> Span {
        if self.file == last.file && self.end <= last.end { Span { end: last.end, ..self } } else { self }
    }
}

/// Where a node came from; a key into the [`SourceMap`]. The default is the start of the game's file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(u32);

/// One use of a define.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The define's name, without quotes.
    pub name: String,
    /// The whole call.
    pub span: Span,
}

/// The hops that brought a token to its place. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Trail(u32);

/// One way for text to move.
#[derive(Clone, Debug)]
pub(crate) enum Hop {
    /// Out of a define's body, to a call that perhaps left a parameter out.
    Body { name: Arc<str>, call: Span, omitted: Option<u8> },
    /// Out of a call's arguments, to a `#n` in the body.
    Argument { name: Arc<str>, call: Span, parameter: Span },
    /// Out of an option's item, to a `<Tag>`.
    Option { marker: Span },
}

/// What each [`Origin`] stands for.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    origins: Vec<(Span, Trail)>,
    hops: Vec<(Hop, Trail)>,
}

impl SourceMap {
    /// How many origins there are, which is about the size of the expanded game.
    pub fn origin_count(&self) -> usize {
        self.origins.len()
    }

    /// Where the text was written: for a form or a list, from bracket to bracket if both come from one place.
    pub fn span(&self, origin: Origin) -> Span {
        self.entry(origin).0
    }

    /// The calls that carried the text, as a define's body or as an argument, innermost first.
    pub fn calls(&self, origin: Origin) -> Vec<Call> {
        let call = |hop: &Hop| match hop {
            Hop::Body { name, call, .. } | Hop::Argument { name, call, .. } => {
                Some(Call { name: name.to_string(), span: *call })
            }
            Hop::Option { .. } => None,
        };
        let mut calls: Vec<Call> = self.hops(self.entry(origin).1).filter_map(call).collect();
        calls.dedup();
        calls
    }

    /// The span itself if it is in the game's file, or else the innermost call that is.
    pub fn in_game(&self, origin: Origin) -> Span {
        let (span, trail) = self.entry(origin);
        let calls = self.hops(trail).filter_map(|hop| match hop {
            Hop::Body { call, .. } => Some(*call),
            _ => None,
        });
        std::iter::once(span).chain(calls).find(|span| span.file == FileId::Game).unwrap_or_default()
    }

    /// Where a node was put into the form `parent`: the call of a define if it is the whole of that, or else itself.
    pub fn placed(&self, origin: Origin, parent: Origin) -> Span {
        let bodies = |origin| {
            self.hops(self.entry(origin).1).filter_map(|hop| match hop {
                Hop::Body { call, .. } => Some(*call),
                _ => None,
            })
        };
        let shared: Vec<Span> = bodies(parent).collect();
        let own = bodies(origin).filter(|call| call.file == FileId::Game && !shared.contains(call));
        own.last().unwrap_or_else(|| self.in_game(origin))
    }

    /// The places that the text passed through, each with words for a label.
    pub(crate) fn trail_labels(&self, origin: Origin) -> impl Iterator<Item = (Span, String)> {
        self.hops(self.entry(origin).1).map(|hop| match hop {
            Hop::Body { name, call, .. } => (*call, format!("in this use of `\"{name}\"`")),
            Hop::Argument { name, parameter, .. } => (*parameter, format!("it ends up here, in `\"{name}\"`")),
            Hop::Option { marker } => (*marker, "the option puts it here".to_owned()),
        })
    }

    /// Names a parameter that vanished from inside the text, which is the likely cause of an error there.
    pub fn omission(&self, origin: Origin) -> Option<String> {
        match self.hops(self.entry(origin).1).next()? {
            Hop::Body { name, omitted: Some(number), .. } => {
                Some(format!("`\"{name}\"` uses `#{number}`, which this call does not give"))
            }
            _ => None,
        }
    }

    /// Whether a define carried the text.
    pub fn is_from_define(&self, origin: Origin) -> bool {
        self.hops(self.entry(origin).1).any(|hop| !matches!(hop, Hop::Option { .. }))
    }

    pub(crate) fn add_origin(&mut self, span: Span, trail: Trail) -> Origin {
        self.origins.push((span, trail));
        Origin(self.origins.len() as u32)
    }

    pub(crate) fn add_hop(&mut self, hop: Hop, earlier: Trail) -> Trail {
        self.hops.push((hop, earlier));
        Trail(self.hops.len() as u32)
    }

    pub(crate) fn hop_count(&self) -> usize {
        self.hops.len()
    }

    /// The hops of a trail, newest first.
    pub(crate) fn hops(&self, trail: Trail) -> impl Iterator<Item = &Hop> {
        let link = |trail: Trail| self.hops.get((trail.0 as usize).checked_sub(1)?);
        std::iter::successors(link(trail), move |(_, earlier)| link(*earlier)).map(|(hop, _)| hop)
    }

    fn entry(&self, origin: Origin) -> (Span, Trail) {
        (origin.0 as usize).checked_sub(1).and_then(|index| self.origins.get(index)).copied().unwrap_or_default()
    }
}
