//! Dice. Each is a piece on a site of its own, and its state is the index of the face that it shows.
//!
//! Ludii rolls while it lists the legal moves. Here that roll is made beforehand and kept in the position, so that the
//! legal moves depend on the position alone.

use ludc_ir::{Expr, Op, Table};

use super::build::maybe;
use super::{Added, Lowering, Mark, Place, Rules};

/// One die of the equipment.
#[derive(Clone, Debug)]
pub struct DieSite {
    /// Its place among all the dice.
    pub index: usize,
    pub container: usize,
    pub site: usize,
    pub piece: usize,
    pub faces: Vec<i32>,
}

impl DieSite {
    pub fn pips(&self, face: &Expr) -> Expr {
        Table::of_ints("faces", self.faces.iter().copied(), 0).at(face)
    }

    pub(super) fn roll(&self) -> Expr {
        Expr::from(self.faces.len()).unary(Op::Roll(self.index as u32))
    }
}

impl Rules {
    /// Says why not, unless the dice can be made to land on these faces, each counted from 0. Dice beyond the list are
    /// left free. In a match, it is enough that one of the games has the face.
    pub fn check_faces(&self, faces: &[u32]) -> Result<(), String> {
        let faces_of = |rules: &Self, die: usize| Some(rules.equipment.dice().nth(die)?.faces.len());
        faces.iter().enumerate().try_for_each(|(die, &face)| {
            match std::iter::once(self).chain(&self.subgames).filter_map(|rules| faces_of(rules, die)).max() {
                Some(count) if (face as usize) < count => Ok(()),
                Some(count) => Err(format!("die {} has no face {face}: its {count} faces are counted from 0", die + 1)),
                None if die == 0 => Err("the game has no dice".to_owned()),
                None => Err(format!("{} faces are given, but the game has no die {}", faces.len(), die + 1)),
            }
        })
    }
}

impl Lowering {
    pub(crate) fn dice(&self) -> Vec<DieSite> {
        let equipment = &self.equipment;
        let held = equipment.containers.iter().enumerate().flat_map(|(container, holder)| {
            holder.dice.iter().zip(holder.first_site..).map(move |(&piece, site)| (container, site, piece))
        });
        let faces =
            |piece: usize| equipment.pieces[piece].die.as_ref().map(|die| die.faces.clone()).unwrap_or_default();
        held.enumerate()
            .map(|(index, (container, site, piece))| DieSite { index, container, site, piece, faces: faces(piece) })
            .collect()
    }

    pub(crate) fn has_dice(&self) -> bool {
        self.equipment.containers.iter().any(|container| !container.dice.is_empty())
    }

    pub(super) fn place_dice(&mut self) -> Expr {
        let placed = self.dice().into_iter().map(|die| {
            let added = self.add(&Place::new(None, &die.site.into()), &Added::one(&die.piece.into()));
            Expr::seq([self.settle(&added), self.state.dice.store(die.index, die.pips(&0.into()))])
        });
        Expr::seq(placed)
    }

    /// Sets `(count Pips)` of each set of dice to the sum of `pips` over it.
    fn sum_pips(&mut self, mut pips: impl FnMut(&mut Self, &DieSite) -> Expr) -> Expr {
        let dice = self.dice();
        Expr::seq(dice.chunk_by(|a, b| a.container == b.container).map(|set| {
            let sum = Expr::sum_of(set.iter().map(|die| pips(self, die)));
            self.state.pips.store(set[0].container, sum)
        }))
    }

    /// After each move the sums are those of the faces shown, whether or not the dice were used.
    pub(super) fn total_pips(&mut self) -> Expr {
        self.sum_pips(|cx, die| die.pips(&cx.mark(Mark::State, None, &die.site.into())))
    }

    pub(super) fn roll_ahead(&mut self) -> Expr {
        Expr::seq(self.dice().iter().map(|die| self.state.rolled.store(die.index, die.roll())))
    }

    /// The action that turns a die to a face.
    pub(crate) fn turn_die(&mut self, die: &DieSite, face: &Expr) -> Expr {
        let turned = self.set_mark(Mark::State, &Place::new(None, &die.site.into()), face);
        Expr::seq([
            turned,
            self.act([face.clone()], |cx, [face]| {
                face.at_least(0).then(cx.state.dice.store(die.index, die.pips(face)))
            }),
        ])
    }

    /// The actions of `(roll)`.
    pub(crate) fn roll(&mut self) -> Expr {
        let (dice, state) = (self.dice(), self.state);
        let turned = Expr::seq(dice.iter().map(|die| {
            let face = self.chance().map_or_else(|| die.roll(), |chance| chance.faces[die.index].clone());
            self.bind("face", face, |cx, face| cx.turn_die(die, face))
        }));
        let summed = self.act([], |cx, []| {
            let faces: Vec<_> = dice.iter().map(|die| cx.mark(Mark::State, None, &die.site.into())).collect();
            let are_equal = Expr::all_of(faces.windows(2).map(|pair| pair[0].equals(&pair[1])));
            Expr::seq([state.dice_equal.set(are_equal), cx.sum_pips(|_, die| state.dice.load(die.index))])
        });
        maybe(self.scope.purpose.effects.then(|| Expr::seq([turned, summed])))
    }
}
