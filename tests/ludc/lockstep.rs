//! Plays a game on the unoptimised IR, the optimised IR and the JIT at once.

use ludc_ir::{Fault, Program};
use ludc_passes::{Level, assemble, optimise_watched};
use ludc_runtime::{Backend, Executable, Machine, Move};

/// The oracle comes first. The IR is verified after every pass.
pub fn machines(program: &Program) -> [Machine; 3] {
    let (mut plain, mut optimised) = (program.clone(), program.clone());
    optimise_watched(&mut optimised, |pass, program| {
        assert_eq!(ludc_ir::verify(program), Ok(()), "after {pass}");
        // This pass renumbers the effects of a large game, and moves are compared by those numbers.
        if pass == "merge" {
            plain = program.clone();
        }
    });
    let (plain, optimised) = (assemble(plain, Level::None), assemble(optimised, Level::Full));
    assert_eq!(ludc_ir::verify(&optimised), Ok(()));
    [(&plain, Backend::Vm), (&optimised, Backend::Vm), (&optimised, Backend::fastest())]
        .map(|(program, backend)| Machine::new(&Executable::new(program, backend).unwrap()))
}

/// All that the host can see of a position.
#[derive(Debug, PartialEq)]
struct Seen {
    moves: Vec<(Move, [i64; 4])>,
    mover: Option<usize>,
    ranks: Vec<i64>,
    answers: Vec<i64>,
}

fn look(machine: &mut Machine) -> Result<Seen, Fault> {
    let (players, sites) = (machine.executable().program().players, machine.executable().program().sites as i64);
    let mut moves = Vec::new();
    machine.legal_moves(&mut moves)?;
    moves.sort_unstable();
    let questions =
        (0..10).flat_map(|question| (0..3).flat_map(move |index| (0..sites).map(move |site| (question, index, site))));
    let questions = questions.filter(|&(question, _, site)| question < 5 || site == 0);
    Ok(Seen {
        moves: moves.into_iter().map(|legal| Ok((legal, machine.label(legal)?))).collect::<Result<_, _>>()?,
        mover: machine.mover()?,
        ranks: (1..=players).map(|player| machine.doubled_rank(player)).collect::<Result<_, _>>()?,
        answers: questions
            .map(|(question, index, site)| machine.observe(question, index, site, 0))
            .collect::<Result<_, _>>()?,
    })
}

/// Describes the first difference within so many plies. A game that ends is followed by another.
pub fn first_difference(machines: &mut [Machine; 3], plies: u64) -> Result<Option<String>, Fault> {
    let mut next: Option<Move> = None;
    for ply in 0..plies {
        let step = |machine: &mut Machine| {
            machine.seed(ply);
            next.map_or_else(|| None, |chosen| Some(machine.apply(chosen))).unwrap_or_else(|| machine.start())?;
            look(machine)
        };
        let [oracle, others @ ..] = machines.each_mut().map(step);
        let oracle = oracle?;
        for (other, name) in others.into_iter().zip(["the passes", "the JIT"]) {
            let other = other.map_err(|fault| fault.message);
            if other.as_ref() != Ok(&oracle) {
                return Ok(Some(format!("{name} differ at ply {ply}, after {next:?}: {}", contrast(&oracle, other))));
            }
        }
        let random = ludc_ir::Binary::Mix.apply(ply as i64, 1) as usize;
        next = random.checked_rem(oracle.moves.len()).map(|at| oracle.moves[at].0);
    }
    Ok(None)
}

fn contrast(oracle: &Seen, other: Result<Seen, String>) -> String {
    let other = match other {
        Ok(other) => other,
        Err(fault) => return fault,
    };
    let only = |a: &Seen, b: &Seen| {
        a.moves.iter().filter(|legal| !b.moves.contains(legal)).take(2).copied().collect::<Vec<_>>()
    };
    let answer = oracle.answers.iter().zip(&other.answers).position(|(a, b)| a != b);
    let standing = [oracle, &other].map(|seen| (seen.moves.len(), seen.mover, &seen.ranks));
    format!(
        "missing {:?}, extra {:?}, answer {answer:?}, standing {standing:?}",
        only(oracle, &other),
        only(&other, oracle)
    )
}
