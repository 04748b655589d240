//! The variables of a position, other than the pieces.
//!
//! Every game declares them all. One that no rule reads is dropped by a pass, together with the code that keeps it up.

use ludc_ir::{Class, Type, Var, Vars};

use crate::equipment::Equipment;

macro_rules! state {
    ($equipment:ident, $players:ident; $($(#[$doc:meta])* $name:ident: $ty:ident $([$len:expr])? $(= $initial:expr)?,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct State {
            $($(#[$doc])* pub $name: Var,)*
        }

        impl State {
            pub fn declare(vars: &mut Vars, $equipment: &Equipment) -> Self {
                let $players = $equipment.players;
                Self {$($name: {
                    let var = vars.add(stringify!($name), Type::$ty, Class::State);
                    $(vars[var].len = $len;)?
                    $(vars[var].initial = $initial as i64;)?
                    var
                },)*}
            }
        }
    };
}

state! {
    equipment, players;
    mover: Int = 1,
    next: Int = players.min(2),
    prev: Int,
    /// A bit for each player who is still in the game, the first player's lowest.
    active: Int = (1_i64 << players) - 1,
    /// By player, doubled.
    ranks: Array[players + 1],
    winners: Int,
    /// For each end rule that has given a result, the bit of its place in `Rules::end_rules`.
    endings: Int,
    reached_limit: Bool,
    /// A bit for each player who has lost.
    losers: Int,
    /// The losses that the end rules have found so far in this move.
    fresh_losses: Int,
    /// By player. If all the players are always in one phase, only the first entry is used.
    phases: Array[players + 1],
    /// `(count Moves)`
    moves: Int,
    /// `(count Turns)`
    turns: Int = 1,
    /// `(count MovesThisTurn)`
    moves_this_turn: Int,
    counter: Int = -1,

    last_from: Int = -1,
    last_to: Int = -1,
    last_level_from: Int,
    last_level_to: Int,
    last_between: Sites,
    /// `(last From afterConsequence:True)`
    last_action_from: Int = -1,
    last_action_to: Int = -1,
    /// The same for the move under way. Its consequences do not see those of one another here.
    action_from: Int = -1,
    action_to: Int = -1,
    /// `(sites LastFrom)` and `(sites LastTo)`
    last_departures: Sites,
    last_arrivals: Sites,
    /// The kind of site of the last move, as a `SiteType`.
    last_from_kind: Int,
    last_to_kind: Int,
    last_was_pass: Bool,
    last_was_swap: Bool,
    last_mover: Int = -1,
    /// Who moved before `last_mover`'s turn.
    earlier_mover: Int = -1,
    /// Where the first move of `last_mover`'s turn came from.
    turn_from: Int = -1,
    /// The moves so far in that turn.
    turn_length: Int,
    turn_opened_with_pass: Bool,
    /// The turns in a row that were passed.
    passed_turns: Int,
    /// The moves in a row that were passes.
    passes: Int,
    /// A bit for each player whose last move was a forced pass.
    stalemated: Int,
    /// Whether the move under way has chosen the next player.
    chose_next: Bool,
    /// The pieces that the move under way has taken, and the sum of their values.
    captures: Int,
    captured_value: Int,
    /// That sum with the value at each removal's level, where the other has the value on top of its site.
    captured_level_value: Int,

    /// By player.
    scores: Array[players + 2],
    player_values: Array[players + 2] = -1,
    amounts: Array[players + 1],
    teams: Array[players + 1],
    /// Which agent has each seat.
    seats: Array[players + 1],
    /// By player, the place in their list of the simultaneous move that they have chosen, from 1.
    choices: Array[players + 1],
    pot: Int,
    /// A bit for each player.
    triggered: Int,
    /// The pending values that are sites.
    pending: Sites,
    /// The others.
    pending_numbers: Ints,
    /// How many different values are pending: 0, 1, or 2 for more.
    pending_count: Int,
    /// The latest pending value.
    pending_value: Int,
    visited: Sites,
    /// The sites of a puzzle that have a value.
    resolved: Sites,
    to_clear: Sites,
    /// In a game with stacks, how many pieces each site of `to_clear` loses.
    to_clear_counts: Array[equipment.total_sites],
    /// Indexes of texts.
    propositions: Ints,
    votes: Ints,
    decided: Int = -1,
    /// By piece, where it stood on the board at the start.
    started: SitesArray[equipment.pieces.len()],

    /// By die: its pips, or zero once it has been used.
    dice: Array[equipment.dice().count()],
    /// By set of dice: `(count Pips)`.
    pips: Array[equipment.containers.len()],
    dice_equal: Bool,
    /// By die: the face that a roll among the legal moves shows.
    rolled: Array[equipment.dice().count()],
    /// The seed of any other chance among the legal moves.
    luck: Int,

    history_length: Int,
    /// Where the history of this turn starts.
    history_start: Int,
    /// The latest hashes, the newest first, for `(is Cycle)`.
    recent: Array[3 * players * players],
    recent_length: Int,
    /// The hash kept by `(remember State)`.
    stored_hash: Int,
}
