//! The slips that can explain a form, and how unlikely each is.

use std::rc::Rc;

use ludc_grammar::Node;

use crate::signature::{Form, Kind, Parameter};

/// The cost of an argument that is simply of the wrong kind. The other costs are set against it.
pub(super) const WRONG: u32 = 1_000;

#[derive(Clone)]
pub(super) enum Slip<'n> {
    /// Ludii has this spelling and ludc lacks it.
    Unsupported(String),
    UnknownHead(Option<&'static str>),
    /// A word that is not among the keywords of its head.
    UnknownKeyword(Option<&'static str>),
    /// A keyword of another form, which the other arguments do not suit.
    OtherKeyword,
    MissingKeyword,
    UnknownName(Option<&'static str>),
    UnknownDefine(String),
    /// A define that is called without its quotes.
    BareDefine(String),
    BareString,
    QuotedName,
    /// A ludeme without its brackets.
    BareLudeme(&'static str),
    /// A word in brackets.
    BracketedName,
    /// With what it would be in another place.
    WrongKind(Option<&'static Kind>),
    /// This item, up to and including that one, should be a list.
    MissingBraces(&'n Node),
    NeedlessBraces,
    MissingLabel(&'static str),
    NeedlessLabel,
    MisspeltLabel(&'static str),
    WrongLabel(&'static str),
    Missing(&'static Parameter),
    Unexpected,
    /// This argument belongs before that one.
    Late(&'n Node),
    /// This argument belongs after that one.
    Early(&'n Node),
    /// This argument belongs inside that form, which was closed too soon.
    ShutOut(&'n Node),
    /// This argument belongs after that form, which was closed too late.
    ShutIn(&'n Node),
    /// There was no time left to find out.
    Unexplained,
}

impl Slip<'_> {
    pub fn cost(&self) -> u32 {
        use Slip::*;
        match self {
            Unsupported(_) => 100,
            UnknownKeyword(Some(_)) | UnknownName(Some(_)) | UnknownHead(Some(_)) | MisspeltLabel(_) => 300,
            UnknownDefine(_) | BareDefine(_) | QuotedName | BracketedName => 300,
            BareLudeme(_) => 350,
            MissingLabel(_) => 400,
            Late(_) | Early(_) | ShutOut(_) | ShutIn(_) => 420,
            MissingBraces(_) | NeedlessBraces => 450,
            NeedlessLabel => 500,
            BareString | WrongLabel(_) => 700,
            UnknownKeyword(None) => 780,
            UnknownName(None) => 800,
            UnknownHead(None) => 900,
            WrongKind(_) | Missing(_) | Unexplained => WRONG,
            MissingKeyword => 1_100,
            Unexpected => 1_200,
            OtherKeyword => 1_500,
        }
    }
}

/// The place in a form where a repair was needed.
#[derive(Clone, Copy)]
pub(super) struct Place<'n> {
    pub parent: &'n Node,
    pub form: &'static Form,
    /// The parameters that an argument here could be meant for.
    pub parameters: &'static [Parameter],
}

/// One way to make a node fit.
#[derive(Default)]
pub(super) struct Repair<'n> {
    pub cost: u32,
    /// Set if the node is an argument of a form. Otherwise it shares the place of what holds it.
    pub place: Option<Place<'n>>,
    pub slips: Vec<(&'n Node, Slip<'n>)>,
    pub inner: Vec<Rc<Repair<'n>>>,
}

impl<'n> Repair<'n> {
    pub fn of(node: &'n Node, slip: Slip<'n>) -> Self {
        Self { cost: slip.cost(), slips: vec![(node, slip)], ..Self::default() }
    }

    pub fn with(mut self, inner: Rc<Self>) -> Self {
        self.cost = self.cost.saturating_add(inner.cost);
        self.inner.push(inner);
        self
    }

    /// The same repair as its parent weighs it. However much is wrong inside a form, it stays likelier to be in its
    /// right place than a form of another kind is.
    pub fn damped(mut self) -> Self {
        let (half, excess) = (u64::from(WRONG / 2), self.cost.saturating_sub(WRONG / 2));
        self.cost = self.cost - excess + (half * u64::from(excess) / (half + u64::from(excess))) as u32;
        self
    }

    /// Whether an argument is missing, spare or of the wrong kind within so many forms of this one.
    pub fn is_misshapen(&self, depth: usize) -> bool {
        let is_of_shape = |(_, slip): &(&Node, Slip)| slip.cost() >= Slip::MissingLabel("").cost();
        let Some(depth) = depth.checked_sub(usize::from(self.place.is_some())) else { return false };
        self.slips.iter().any(is_of_shape) || self.inner.iter().any(|inner| inner.is_misshapen(depth))
    }
}
