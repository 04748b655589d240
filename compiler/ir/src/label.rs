//! How a move reads: the four numbers from which the host writes `A1-B2` or `C3=Disc1`.

use crate::Expr;

/// A move's label. Its parts are numbers in play, and code in a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label<T = i64> {
    /// A [`MoveKind`].
    pub kind: T,
    pub from: T,
    pub to: T,
    /// The piece, or whatever else the kind of move names.
    pub what: T,
}

impl Label {
    pub fn move_kind(&self) -> MoveKind {
        MoveKind::from_index(self.kind)
    }
}

impl<T> Label<T> {
    /// In the order in which [`Entry::Label`](crate::Entry::Label) and [`Op::Yield`](crate::Op::Yield) number them.
    pub fn parts(&self) -> [&T; 4] {
        [&self.kind, &self.from, &self.to, &self.what]
    }

    pub fn parts_mut(&mut self) -> [&mut T; 4] {
        [&mut self.kind, &mut self.from, &mut self.to, &mut self.what]
    }

    pub fn from_parts([kind, from, to, what]: [T; 4]) -> Self {
        Self { kind, from, to, what }
    }

    #[inline]
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Label<U> {
        Label::from_parts(self.parts().map(change))
    }
}

/// What the other parts of a [`Label`] mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MoveKind {
    /// Two sites, or one if they are the same.
    Sites,
    /// A site and a piece: an addition or a promotion.
    Piece,
    /// A site and a rotation.
    Rotation,
    Pass,
    Swap,
    /// `what` is the index of a text.
    Vote,
    /// `what` is the index of a text.
    Propose,
    Bet,
    NextPlayer,
    /// An action of a rulesheet. `what` is the index of a text.
    Term,
    Other,
}

impl MoveKind {
    pub fn from_index(index: i64) -> Self {
        use MoveKind::{Bet, NextPlayer, Other, Pass, Piece, Propose, Rotation, Sites, Swap, Term, Vote};
        let kinds = [Sites, Piece, Rotation, Pass, Swap, Vote, Propose, Bet, NextPlayer, Term];
        kinds.into_iter().find(|&kind| kind as i64 == index).unwrap_or(Other)
    }

    /// Whether the label's `from` and `to` mean anything.
    pub fn has_sites(self) -> bool {
        matches!(self, Self::Sites | Self::Piece | Self::Rotation)
    }
}

impl From<MoveKind> for Expr {
    fn from(kind: MoveKind) -> Self {
        (kind as i64).into()
    }
}
