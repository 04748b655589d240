//! The variables of a position, other than the pieces.
//!
//! Every game declares them all. One that no rule reads is dropped by a pass, together with the code that keeps it up.

use ludc_ir::typed::*;
use ludc_ir::{Class, Vars};

use crate::equipment::Equipment;

macro_rules! state {
    ($equipment:ident, $players:ident; $($(#[$doc:meta])* $name:ident: $holder:ident<$ty:ident> $([$len:expr])? $(= $initial:expr)?,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct State {
            $($(#[$doc])* pub $name: $holder<$ty>,)*
        }

        impl State {
            pub fn declare(vars: &mut Vars, $equipment: &Equipment) -> Self {
                let $players = $equipment.players;
                Self {$($name: {
                    let var = vars.add(stringify!($name), $holder::<$ty>::TYPE, Class::State);
                    $(vars[var].len = $len;)?
                    $(vars[var].initial = $initial as i64;)?
                    $holder::new(var)
                },)*}
            }
        }
    };
}

state! {
    equipment, players;
    mover: Variable<Int> = 1,
    next: Variable<Int> = players.min(2),
    prev: Variable<Int>,
    /// A bit for each player who is still in the game, the first player's lowest.
    active: Variable<Int> = (1_i64 << players) - 1,
    /// By player, doubled.
    ranks: Array<Int>[players + 1],
    winners: Variable<Int>,
    /// For each end rule that has given a result, the bit of its place in `Rules::end_rules`.
    endings: Variable<Int>,
    reached_limit: Variable<Bool>,
    /// A bit for each player who has lost.
    losers: Variable<Int>,
    /// The losses that the end rules have found so far in this move.
    fresh_losses: Variable<Int>,
    /// By player. If all the players are always in one phase, only the first entry is used.
    phases: Array<Int>[players + 1],
    /// `(count Moves)`
    moves: Variable<Int>,
    /// `(count Turns)`
    turns: Variable<Int> = 1,
    /// `(count MovesThisTurn)`
    moves_this_turn: Variable<Int>,
    counter: Variable<Int> = -1,

    last_from: Variable<Int> = -1,
    last_to: Variable<Int> = -1,
    last_level_from: Variable<Int>,
    last_level_to: Variable<Int>,
    last_between: Variable<Sites>,
    /// `(last From afterConsequence:True)`
    last_action_from: Variable<Int> = -1,
    last_action_to: Variable<Int> = -1,
    /// The same for the move under way. Its consequences do not see those of one another here.
    action_from: Variable<Int> = -1,
    action_to: Variable<Int> = -1,
    /// `(sites LastFrom)` and `(sites LastTo)`
    last_departures: Variable<Sites>,
    last_arrivals: Variable<Sites>,
    /// The kind of site of the last move, as a `SiteType`.
    last_from_kind: Variable<Int>,
    last_to_kind: Variable<Int>,
    last_was_pass: Variable<Bool>,
    last_was_swap: Variable<Bool>,
    last_mover: Variable<Int> = -1,
    /// Who moved before `last_mover`'s turn.
    earlier_mover: Variable<Int> = -1,
    /// Where the first move of `last_mover`'s turn came from.
    turn_from: Variable<Int> = -1,
    /// The moves so far in that turn.
    turn_length: Variable<Int>,
    turn_opened_with_pass: Variable<Bool>,
    /// The turns in a row that were passed.
    passed_turns: Variable<Int>,
    /// The moves in a row that were passes.
    passes: Variable<Int>,
    /// A bit for each player whose last move was a forced pass.
    stalemated: Variable<Int>,
    /// Whether the move under way has chosen the next player.
    chose_next: Variable<Bool>,
    /// The pieces that the move under way has taken, and the sum of their values.
    captures: Variable<Int>,
    captured_value: Variable<Int>,
    /// That sum with the value at each removal's level, where the other has the value on top of its site.
    captured_level_value: Variable<Int>,

    /// By player.
    scores: Array<Int>[players + 2],
    player_values: Array<Int>[players + 2] = -1,
    amounts: Array<Int>[players + 1],
    teams: Array<Int>[players + 1],
    /// Which agent has each seat.
    seats: Array<Int>[players + 1],
    /// By player, the place in their list of the simultaneous move that they have chosen, from 1.
    choices: Array<Int>[players + 1],
    pot: Variable<Int>,
    /// A bit for each player.
    triggered: Variable<Int>,
    /// The pending values that are sites.
    pending: Variable<Sites>,
    /// The others.
    pending_numbers: Variable<Ints>,
    /// How many different values are pending: 0, 1, or 2 for more.
    pending_count: Variable<Int>,
    /// The latest pending value.
    pending_value: Variable<Int>,
    visited: Variable<Sites>,
    /// The sites of a puzzle that have a value.
    resolved: Variable<Sites>,
    to_clear: Variable<Sites>,
    /// In a game with stacks, how many pieces each site of `to_clear` loses.
    to_clear_counts: Array<Int>[equipment.total_sites],
    /// Indexes of texts.
    propositions: Variable<Ints>,
    votes: Variable<Ints>,
    decided: Variable<Int> = -1,
    /// By piece, where it stood on the board at the start.
    started: Array<Sites>[equipment.pieces.len()],

    /// By die: its pips, or zero once it has been used.
    dice: Array<Int>[equipment.dice().count()],
    /// By set of dice: `(count Pips)`.
    pips: Array<Int>[equipment.containers.len()],
    dice_equal: Variable<Bool>,
    /// By die: the face that a roll among the legal moves shows.
    rolled: Array<Int>[equipment.dice().count()],
    /// The seed of any other chance among the legal moves.
    luck: Variable<Int>,

    history_length: Variable<Int>,
    /// Where the history of this turn starts.
    history_start: Variable<Int>,
    /// The latest hashes, the newest first, for `(is Cycle)`.
    recent: Array<Int>[3 * players * players],
    recent_length: Variable<Int>,
    /// The hash kept by `(remember State)`.
    stored_hash: Variable<Int>,
}
