//! Playing cards: decks, dealing, and what a card is worth. A game with cards is one of stacks.

use super::dominoes;
use super::equipment::bounded;
use super::moves::followed_by;
use crate::code::{consume, maybe};
use crate::equipment::{Card, CardType, Item, MAX_CARDS, Piece};
use crate::lower::StartRule;
use crate::ludemes::clauses::Then;
use crate::ludemes::prelude::*;
use crate::position::{Place, Transfer};

const CELLS: Option<SiteType> = Some(SiteType::Cell);

choice! {
    /// What can be dealt.
    pub enum Dealable: "something to deal" { Cards, Dominoes }
}

/// A deck of cards, which starts shuffled in one stack on `(handSite Shared)`. They are named `"Card1"`, `"Card2"` and so
/// on, suit by suit. Nothing is hidden until `(set Hidden …)` hides it.
///
/// ```lud
/// (deck cardsBySuit:8 suits:2)
/// ```
#[ludeme("deck", uses(stacks, luck))]
fn deck(
    cx: &Lowering,
    /// Shared, if left out.
    owner: Option<Role>,
    /// How many cards each suit has, from the ace up: 13, if left out. An ace has rank 1 and a king 13.
    #[named]
    cards_by_suit: Option<i32>,
    /// Four, if left out: clubs, spades, diamonds and hearts.
    #[named]
    suits: Option<i32>,
    /// The cards of each suit, in place of those from the ace up.
    cards: Option<Vec<Card>>,
) -> Item {
    let one_suit = cards.unwrap_or_else(|| {
        let count = bounded(cx, "cards_by_suit", "the number of cards in a suit", cards_by_suit.unwrap_or(13), 1..=13);
        (1..=count as i32)
            .map(|rank| listed_card(CardType::VALUES[rank as usize], rank, rank, None, None, None))
            .collect()
    });
    if !(1..=MAX_CARDS).contains(&one_suit.len()) {
        cx.diagnostics.invalid(format!("a deck has between 1 and {MAX_CARDS} cards"));
    }
    let most_suits = (MAX_CARDS / one_suit.len().max(1)).max(1);
    let suits = bounded(cx, "suits", "the number of suits", suits.unwrap_or(4), 1..=most_suits) as i32;
    if owner == Some(Role::Each) {
        cx.diagnostics.invalid("a deck cannot be owned by `Each`: declare each player's apart");
    }
    let cards = (1..=suits).flat_map(|suit| one_suit.iter().map(move |&card| Card { suit, ..card })).collect();
    Item::Deck {
        role: owner.filter(|&role| role != Role::Each).unwrap_or(Role::Shared),
        cards,
        origin: cx.calls.origin(),
    }
}

/// One card of each suit of a deck.
///
/// ```lud
/// (deck {(card Queen rank:1 value:3) (card King rank:2 value:4)})
/// ```
#[ludeme("card")]
fn listed_card(
    face: CardType,
    #[named] rank: i32,
    /// No rule can read it, except as the card's value in trumps.
    #[named]
    value: i32,
    /// Its rank, if left out.
    #[named]
    trump_rank: Option<i32>,
    /// Its value, if left out.
    #[named]
    trump_value: Option<i32>,
    /// Ludii takes no notice of it.
    #[named("biased")]
    _biased: Option<i32>,
) -> Card {
    Card { face, suit: 0, rank, trump_rank: trump_rank.unwrap_or(rank), trump_value: trump_value.unwrap_or(value) }
}

/// One card that is in no deck, and is placed as any piece is.
#[ludeme("card", uses(stacks))]
fn single_card(
    calls: &Calls,
    name: String,
    owner: Role,
    face: CardType,
    #[named] rank: i32,
    #[named("value")] _value: i32,
    #[named] trump_rank: i32,
    #[named] trump_value: i32,
    #[named] suit: i32,
    moves: Option<Lazy<Moves>>,
    #[named] max_state: Option<i32>,
    #[named] max_count: Option<i32>,
    #[named] max_value: Option<i32>,
) -> Item {
    let card = Some(Card { face, suit, rank, trump_rank, trump_value });
    Item::Piece(
        owner,
        Box::new(Piece { card, moves, max_state, max_count, max_value, ..Piece::named(&name, calls.origin()) }),
    )
}

/// Something about the card on a site, or -1 if there is none.
///
/// ```lud
/// (card Suit at:(last To) level:(topLevel at:(last To)))
/// ```
#[ludeme("card Rank", "card Suit", "card TrumpRank", "card TrumpValue", uses(stacks))]
fn about_card(
    cx: &Lowering,
    #[named] at: Int,
    /// The bottom of the stack, if left out.
    #[named]
    level: Option<Int>,
) -> Int {
    let (name, read): (&str, fn(Card) -> i32) = match cx.calls.spelling() {
        "card Rank" => ("rank", |card| card.rank),
        "card Suit" => ("suit", |card| card.suit),
        "card TrumpRank" => ("trump_rank", |card| card.trump_rank),
        _ => ("trump_value", |card| card.trump_value),
    };
    let card = cx.pieces.what_at(CELLS, &at, &level.unwrap_or(0.into()));
    cx.tables.piece_table(name, -1, |piece| piece.card.map_or(-1, read)).at(card)
}

/// The suit that `(set TrumpSuit …)` last chose, or -1.
#[ludeme("card TrumpSuit", uses(stacks))]
fn trump_suit(names: &Names) -> Int {
    trumps(names).get()
}

fn trumps(names: &Names) -> Variable<Int> {
    names.variable(Some("trump suit"))
}

/// Makes a suit trumps. With a list, each suit is a move of its own.
#[ludeme("move Set TrumpSuit", "set TrumpSuit", uses(passes_go_on))]
fn set_trumps(cx: &Lowering, suits: Either<Int, Ints>, then: Option<Then>) -> Moves {
    let choose = |suit: &Int| cx.simple_effect([suit.clone()], |[suit]| trumps(cx.names).set(suit));
    let moves = match suits {
        Either::Left(suit) => choose(&suit),
        Either::Right(suits) => cx.code.each("suit", suits, choose),
    };
    followed_by(moves, then)
}

/// Plays any card of the mover's hand to their own cell: 0 for the first player, 1 for the second, and so on.
#[ludeme("move PlayCard", "playCard", uses(stacks, passes_go_on))]
fn play_card(cx: &Lowering, then: Option<Then>) -> Moves {
    let held = cx.equipment.containers[1..].iter().filter(|hand| hand.owner == cx.scope.mover);
    let (held, table) =
        (held.flat_map(|hand| hand.range()).collect::<ludc_ir::SiteSet>(), Int::from(cx.scope.mover - 1));
    let moves = cx.code.each("from", Sites::from(held), |from| {
        cx.code.range("level", 0, cx.pieces.height(CELLS, from), |level| card_move(cx, from, level, &table))
    });
    followed_by(moves, then)
}

fn card_move(cx: &Lowering, from: &Int, level: &Int, to: &Int) -> Moves {
    let start = Place::new(CELLS, from).at_level(Some(level.clone()));
    let moved = cx.actions().transfer(&start, &Place::new(CELLS, to), &Transfer::piece_or_stack(false));
    let noted = super::moves::note_levels(cx, Some(level), None);
    cx.offer_between((CELLS, from), (CELLS, to), seq([moved, noted])).done()
}

/// The first site of each player's hand. Ludii deals nothing unless there are just as many hands as players.
pub(super) fn dealt_hands(cx: &Lowering) -> Option<Ints> {
    let hands: Vec<i32> = cx.equipment.hands().map(|hand| hand.first_site as i32).collect();
    if hands.len() != cx.equipment.players {
        let warning = Diagnostic::warning(
            Code::MissingEquipment,
            "nothing is dealt, unless there is just one hand for each player",
        );
        cx.diagnostics.report(warning.help("declare `(hand Each)`, and no other hand"));
        return None;
    }
    Some(Ints::of(hands))
}

/// The site of the first deck, and those of the hands.
fn deck_and_hands(cx: &Lowering) -> Option<(Int, Ints)> {
    let Some(deck) = cx.equipment.decks().next() else {
        let warning = Diagnostic::warning(Code::MissingEquipment, "nothing is dealt, because the game has no deck");
        cx.diagnostics.report(warning.help("add `(deck)` to the equipment"));
        return None;
    };
    Some((deck.first_site.into(), dealt_hands(cx)?))
}

/// A move for each card that is dealt from the top of the deck, to each player in turn.
fn card_deals(cx: &Lowering, each: &Int, first_player: &Int) -> Moves {
    let Some((deck, hands)) = deck_and_hands(cx) else { return Moves::none() };
    let players = cx.equipment.players;
    let operands = [each.times(players), cx.pieces.height(CELLS, &deck), first_player.clone()];
    cx.code.bind_all("deal", operands, |[total, height, first]| {
        let deals = cx.code.range("dealt", 0, total, |dealt| {
            let hand = hands.item(first.minus(1).plus(dealt).modulo(players));
            cx.code.bind_all("deal", [height.minus(1).minus(dealt), hand], |[level, hand]| {
                card_move(cx, &deck, level, hand)
            })
        });
        total.greater(height).choose(Moves::from(cx.code.fault("the deck has too few cards for this deal")), deals)
    })
}

/// Deals to each player: cards onto the first site of their hand, or dominoes side by side.
///
/// ```lud
/// (move Pass (then (deal Cards 2)))
/// ```
#[ludeme("deal", uses(stacks if call.word("what") == Some("Cards"), luck))]
fn deal(
    cx: &Lowering,
    what: Dealable,
    /// One each, if left out.
    count: Option<Int>,
    /// Who gets the first card: the first player, if left out.
    #[named]
    begin_with: Option<Int>,
    then: Option<Then>,
) -> Moves {
    let count = count.unwrap_or(1.into());
    let moves = match what {
        Dealable::Cards => card_deals(cx, &count, &begin_with.unwrap_or(1.into())),
        Dealable::Dominoes => dominoes::deals(cx, &count),
    };
    followed_by(moves, then)
}

/// Deals to each player before the first move.
///
/// ```lud
/// (start (deal Cards 5))
/// ```
#[ludeme("deal", uses(stacks if call.word("what") == Some("Cards"), luck))]
fn deal_at_start(cx: &Lowering, what: Dealable, count: Option<i32>) -> StartRule {
    played_at_start(cx, &deal(cx, what, count.map(Int::from), None, None))
}

/// Shares the whole deck out, from the bottom.
#[ludeme("split Deck", uses(stacks))]
fn split_deck(cx: &Lowering) -> StartRule {
    let deals = deck_and_hands(cx).map(|(deck, hands)| {
        cx.code.range("dealt", 0, cx.pieces.height(CELLS, &deck), |dealt| {
            let hand = hands.item(dealt.modulo(cx.equipment.players));
            cx.code.bind("hand", hand, |hand| card_move(cx, &deck, &0.into(), hand))
        })
    });
    played_at_start(cx, &maybe(deals))
}

/// Each counts as the last move until there is another.
fn played_at_start(cx: &Lowering, moves: &Moves) -> StartRule {
    StartRule(consume(moves, &mut |offer| {
        seq([cx.code.settle(&offer.actions), cx.state.last_from.set(&offer.from), cx.state.last_to.set(&offer.to)])
    }))
}
