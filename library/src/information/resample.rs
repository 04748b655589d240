//! Draws another game that a witness cannot tell from the true one.
//!
//! Dealing afresh until a game fits would take for ever once a few cards have been shown. So this is a Markov chain
//! (Metropolis's) over whole games, which starts at the true one. It changes a draw or a move that the witness did not
//! see, plays the rest of the game again, and keeps the change if the witness would have seen just the same. Every game
//! on the way is therefore legal, and fits all that was seen.

use std::sync::Arc;

use ludc_runtime::Draw;

use super::observation::{Choice, Glimpse, Observation, Witness, glimpses};
use super::proposals::{outcomes_of, redrawn};
use crate::dice_cup::DiceCup;
use crate::internals::StateInternals;
use crate::state::{Dealer, Ply, seed_listing};
use crate::{Error, Game, Move, State};

/// The chain makes so many proposals for each draw and each unseen move, and for a few more. A deck of 52 cards is well
/// shuffled by two or three exchanges a card, and most proposals are refused once many cards have been seen.
const PROPOSALS_EACH: usize = 12;
const FEW: usize = 2;
/// It stops sooner once it has played so many moves.
const MOST_MOVES: usize = 200_000;

/// The set-up or a move, with the outcome of each draw in it.
pub struct Step {
    pub chosen: Option<Move>,
    pub outcomes: Vec<u32>,
}

/// The set-up or a move, as it is to be played.
#[derive(Clone)]
struct Intent {
    choice: Option<Choice>,
    outcomes: Vec<u32>,
}

/// The same, as it was played.
struct Link {
    chosen: Option<Move>,
    draws: Vec<Draw>,
    reached: Arc<Ply>,
}

struct Chain<'a> {
    game: &'a Game,
    witness: Witness,
    dealer: Dealer,
    dice: DiceCup,
    /// What the witness saw after each step of the true game.
    seen: Vec<(Observation, Vec<(usize, Glimpse)>)>,
    links: Vec<Link>,
    moves_played: usize,
}

/// The state's chance must all have been [given as outcomes](crate::draws).
pub fn resample(state: &State, witness: Witness, seed: u64) -> Result<Vec<Step>, Error> {
    let mut chain = Chain::at(state, witness, seed)?;
    let is_known = |index: usize| {
        let mut all = chain.seen.iter().skip(index + 1).flat_map(|(_, glimpses)| glimpses).take(state.game.players());
        all.any(|&(seen, glimpse)| seen == index && matches!(glimpse, Glimpse::Whole(_)))
    };
    let unseen: Vec<usize> = (1..chain.links.len()).filter(|&step| !is_known(step - 1)).collect();
    let draws: usize = chain.links.iter().map(|link| link.draws.len()).sum();
    for _ in 0..PROPOSALS_EACH * (draws + unseen.len() + FEW) {
        if chain.moves_played < MOST_MOVES {
            chain.advance(&unseen);
        }
    }
    Ok(chain.links.iter().map(|link| Step { chosen: link.chosen, outcomes: outcomes_of(&link.draws) }).collect())
}

impl<'a> Chain<'a> {
    fn at(state: &'a State, witness: Witness, seed: u64) -> Result<Self, Error> {
        let (game, dice, dealer) = (&state.game, DiceCup::new(seed), Dealer::new(&state.game)?);
        let mut chain = Self { game, witness, dealer, dice, seen: Vec::new(), links: Vec::new(), moves_played: 0 };
        let (mut moves, fault) = (Vec::new(), |fault| game.lowered.fault(fault));
        let chosen = std::iter::once(None).chain(state.history().map(|(_, played)| Some(played)));
        for (chosen, luck) in chosen.zip(state.lucks()) {
            let (from, outcomes) = (chain.links.last().map(|link| link.reached.clone()), luck.outcomes.as_deref());
            let step = from.as_deref().zip(chosen);
            let (link, after) = chain.play(step, outcomes.unwrap_or_default()).map_err(fault)?;
            if outcomes_of(&link.draws) != outcomes.unwrap_or_default() {
                return Err(Error::Move("a game whose chance came from a seed cannot be resampled".to_owned()));
            }
            moves.extend(step.map(|(from, chosen)| move_of(from, chosen)));
            let shown = chain.seen.last().map_or_else(Vec::new, |(before, _)| glimpses(game, &moves, [before, &after]));
            chain.seen.push((after, shown));
            chain.links.push(link);
        }
        Ok(chain)
    }

    fn play(&mut self, step: Option<(&Ply, Move)>, outcomes: &[u32]) -> Result<(Link, Observation), ludc_ir::Fault> {
        self.moves_played += 1;
        self.dealer.machine.seed(self.dice.word());
        let (draws, ending) = self.dealer.run(step.map(|(from, chosen)| (&from.position, chosen)), outcomes);
        seed_listing(&mut self.dealer.machine, &outcomes_of(&draws));
        let reached = ending.and_then(|()| Ply::reached(self.game, &mut self.dealer.machine))?;
        let seen = Observation::read(self.game, &mut self.dealer.machine, &reached, self.witness)?;
        Ok((Link { chosen: step.map(|(_, chosen)| chosen), draws, reached }, seen))
    }

    /// Proposes one change, and keeps it if it fits.
    fn advance(&mut self, unseen: &[usize]) {
        let intent_of = |(step, link): (usize, &Link)| Intent {
            choice: link.chosen.map(|chosen| Choice::of(&self.links[step - 1].reached, chosen)),
            outcomes: outcomes_of(&link.draws),
        };
        let mut intents: Vec<Intent> = self.links.iter().enumerate().map(intent_of).collect();
        let Some(first) = self.propose(&mut intents, unseen) else { return };
        if let Some(links) = self.replay(&intents, first, unseen) {
            self.links.splice(first.., links);
        }
    }

    /// Changes some intents, and gives the first of them.
    fn propose(&mut self, intents: &mut [Intent], unseen: &[usize]) -> Option<usize> {
        let draws =
            self.links.iter().enumerate().flat_map(|(step, link)| (0..link.draws.len()).map(move |at| (step, at)));
        let draws: Vec<(usize, usize)> = draws.collect();
        let picked = self.dice.below(draws.len() + unseen.len());
        if let Some(&(step, at)) = draws.get(picked) {
            intents[step].outcomes = redrawn(&self.links[step].draws, at, &mut self.dice);
            return Some(step);
        }
        let (step, other) = (*unseen.get(picked - draws.len())?, unseen[self.dice.below(unseen.len())]);
        let (mut one, mut two) = (intents[step].choice?, intents[other].choice?);
        match self.dice.below(4) {
            // Two moves are made in the other order.
            0 => (one, two) = (two, one),
            // Two pieces go to each other's sites.
            1 if one.label.from != one.label.to => std::mem::swap(&mut one.label.from, &mut two.label.from),
            1 => std::mem::swap(&mut one.label.what, &mut two.label.what),
            _ => {
                let from = &self.links[step - 1].reached;
                one = Choice::of(from, from.legal[self.dice.below(from.legal.len())]);
            }
        }
        (intents[other].choice, intents[step].choice) = (Some(two), Some(one));
        let is_changed = |&at: &usize| {
            intents[at].choice != self.links[at].chosen.map(|old| Choice::of(&self.links[at - 1].reached, old))
        };
        [step, other].into_iter().filter(is_changed).min()
    }

    /// The steps from `first` on, unless the witness would notice a difference.
    fn replay(&mut self, intents: &[Intent], first: usize, unseen: &[usize]) -> Option<Vec<Link>> {
        let kept = &self.links[..first];
        let mut moves: Vec<_> =
            kept.windows(2).filter_map(|pair| Some(move_of(&pair[0].reached, pair[1].chosen?))).collect();
        let (mut from, mut links) = (kept.last().map(|link| link.reached.clone()), Vec::new());
        for (index, intent) in intents.iter().enumerate().skip(first) {
            let step = match from.as_deref().zip(intent.choice) {
                Some((from, choice)) => Some((from, self.nearest(from, choice, unseen.contains(&index))?)),
                None => None,
            };
            let (link, after) = self.play(step, &intent.outcomes).ok()?;
            moves.extend(step.map(|(from, chosen)| move_of(from, chosen)));
            let (wanted, shown) = &self.seen[index];
            if after != *wanted
                || (index > 0 && glimpses(self.game, &moves, [&self.seen[index - 1].0, &after]) != *shown)
            {
                return None;
            }
            from = Some(link.reached.clone());
            links.push(link);
        }
        Some(links)
    }

    /// An unseen move that is no longer legal, such as that of a card which is now elsewhere, gives way to any other.
    fn nearest(&mut self, from: &Ply, choice: Choice, is_unseen: bool) -> Option<Move> {
        choice.among(from).or_else(|| is_unseen.then(|| from.legal[self.dice.below(from.legal.len())]))
    }
}

fn move_of(from: &Ply, chosen: Move) -> (usize, Choice) {
    (from.mover.unwrap_or_default(), Choice::of(from, chosen))
}
