//! How many moves a player has or would have, and how many of them go onto an enemy.
//!
//! The code is the player's own generator, with counting in place of listing:
//!
//! ```text
//! before:  for from in mine { emit #1(from, each) for each of reach[from] }
//! after:   for from in mine { moves = moves + count(reach[from]); threats = threats + count(reach[from] & theirs) }
//! ```

use ludc_ir::{Class, Expr, Op, Type, Var};

use crate::design::{Design, belief};
use crate::reader::Reader;

/// A larger generator would take too long to compile twice more.
const MOST_NODES: usize = 6_000;
/// Each count up to this has a weight of its own: to be nearly out of moves is often decisive.
const FEW_MOVES: usize = 6;

pub(super) fn mobility(reader: &Reader, design: &mut Design, player: usize) -> Expr {
    // With dice, a player's moves say little until they have rolled.
    let generator = reader.turn(player).map(|turn| &turn.moves).filter(|_| !reader.subject.nature.has_chance);
    let Some(generator) = generator.filter(|generator| can_run_out_of_turn(generator)) else { return Expr::unit() };
    let (moves, threats) = (design.local("moves", Type::Int), design.local("threats", Type::Int));
    let (destinations, mover) = (reader.destinations(player), reader.subject.program.mover);
    design.with("enemies", reader.enemies(player), |design, enemies| {
        let counting = generator.rewrite(&mut |part| match part.parts() {
            // Out of turn, the player is taken to start a turn when the mover has finished.
            (&Op::Get(var), _) if Some(var) == reader.rules.advice.previous_mover => {
                mover.get().equals(player).select(&part, mover)
            }
            (Op::ClearMoves, _) => Expr::seq([moves.set(0), threats.set(0)]),
            (&Op::Emit(effect), arguments) => {
                let to = destinations[effect as usize].and_then(|at| arguments.get(at));
                let threat = to.map(|to| threats.increase(enemies.contains(to).select(1, 0)));
                Expr::seq(threat.into_iter().chain([moves.increase(1)]))
            }
            (&Op::EmitAll { effect, moving }, [sites, arguments @ ..]) => {
                design.with("sites", sites.clone(), |_, sites| {
                    let to = destinations[effect as usize].filter(|at| moving >> at & 1 == 1);
                    let offset = to.and_then(|at| arguments.get(at)?.as_int()).filter(|offset| offset.abs() < 64);
                    let threat =
                        offset.map(|by| threats.increase(sites.shifted(by as i32).intersect(&enemies).count()));
                    Expr::seq(threat.into_iter().chain([moves.increase(sites.count())]))
                })
            }
            _ => part,
        });
        let terms = [
            design.number(player, ("moves", 0), belief(0.01, 0.05), moves.get().min(1_000)),
            design.levels(player, ("few moves", 0), 0.6, FEW_MOVES, moves.get()),
            design.number(player, ("threats", 0), belief(0.0, 0.1), threats.get().min(1_000)),
        ];
        moves.bind(0, threats.bind(0, Expr::seq([counting].into_iter().chain(terms))))
    })
}

/// Whether it does nothing but list moves, from operands that have no effect of their own.
fn can_run_out_of_turn(generator: &Expr) -> bool {
    let has_effect = |var: Var| var.class == Class::State || var == Var::FAULT || var == Var::CHANCE;
    let is_awkward = |part: &Expr| match part.parts() {
        (Op::Draw | Op::Drawn(_), _) => true,
        (Op::Emit(_), arguments) | (Op::EmitAll { .. }, [_, arguments @ ..]) => !arguments.iter().all(Expr::is_pure),
        _ => false,
    };
    generator.size() <= MOST_NODES && !generator.writes().iter().any(has_effect) && !generator.mentions(&is_awkward)
}
