//! Runs programs that are written by hand, with no front end.

mod files;

use ludc_ir::typed::Typed;
use ludc_ir::{Class, Effect, Entry, Expr, Function, Label, MoveKind, Op, Program, SiteSet, Table, Turn, Type, Vars};
use ludc_passes::{Level, assemble, evaluate, optimise};
use ludc_runtime::{Backend, Executable, Machine};

/// Three in a row on a 3x3 board, written one site at a time.
fn noughts_and_crosses() -> Program {
    let mut vars = Vars::default();
    let [mover, winner] = ["mover", "winner"].map(|name| vars.add(name, Type::Int, Class::State));
    let (over, owned) = (vars.add("over", Type::Bool, Class::State), vars.add("owned", Type::SitesArray, Class::State));
    vars[owned].len = 3;
    let [site, to] = ["site", "to"].map(|name| vars.add(name, Type::Int, Class::Bound));
    let empty = Expr::from(SiteSet::first(9)).without(owned.load(1).union(owned.load(2)));
    let lines = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
    let effect = |arguments, kind: MoveKind, body| Effect {
        source: Default::default(),
        arguments,
        guard: true.into(),
        label: Label { kind: kind.into(), from: 0.into(), to: 0.into(), what: 0.into() },
        body,
    };
    let turn = |player: usize| {
        let own = owned.load(player);
        let won = Expr::any_of(lines.map(|line| Expr::from(SiteSet::from_iter(line)).without(&own).any().negated()));
        let place = effect(vec![to], MoveKind::Sites, owned.store(player, own.union(to.get().single())));
        Turn {
            mover: Some(player),
            moves: site.for_each(SiteSet::first(9), empty.contains(site).then(site.get().unary(Op::Emit(1)))),
            effects: vec![effect(vec![], MoveKind::Pass, Expr::unit()), place],
            finish: Expr::seq([
                won.then(winner.set(player)),
                over.set(winner.get().differs(0).or(empty.any().negated())),
                mover.set(3 - player),
            ]),
        }
    };
    let rank =
        |player: i32| over.get().choose(winner.get().equals(0).choose(3, winner.get().equals(player).choose(2, 4)), 0);
    Program {
        name: "Noughts and crosses".into(),
        players: 2,
        sites: 9,
        site_names: Vec::new(),
        mover,
        over: over.get(),
        ranks: vec![rank(1), rank(2)],
        invariants: Vec::new(),
        laws: Vec::new(),
        indexes: Vec::new(),
        turns: vec![turn(1), turn(2)],
        functions: vec![Function::entry(Entry::Start, vec![], mover.set(1))],
        vars,
    }
}

fn machines(program: &Program) -> Vec<Machine> {
    let setups = [(Level::None, Backend::Vm), (Level::Full, Backend::Vm), (Level::Full, Backend::fastest())];
    let machine = |(level, backend)| {
        let mut program = program.clone();
        optimise(&mut program, level);
        let program = assemble(program, level);
        assert_eq!(ludc_ir::verify(&program), Ok(()));
        let mut machine = Machine::new(&Executable::new(&program, backend).unwrap());
        machine.start().unwrap();
        machine
    };
    setups.into_iter().map(machine).collect()
}

#[test]
fn counts_the_games_of_noughts_and_crosses() {
    for mut machine in machines(&noughts_and_crosses()) {
        let counts: Vec<u64> = (5..=9).map(|depth| machine.perft(depth).unwrap()).collect();
        assert_eq!(counts, [15_120, 54_720, 148_176, 200_448, 127_872]);
    }
}

#[test]
fn playouts_win_at_the_exact_rates() {
    for mut machine in machines(&noughts_and_crosses()) {
        let totals = machine.playouts(50_000).unwrap();
        for (count, exact) in [(totals.wins[0], 737.0), (totals.wins[1], 363.0), (totals.draws, 160.0)] {
            assert!((count as f64 / 50_000.0 - exact / 1260.0).abs() < 0.01, "{totals:?}");
        }
    }
}

#[test]
fn evaluates_closed_expressions() {
    let mut vars = Vars::default();
    let site = vars.add("site", Type::Int, Class::Bound);
    let list = vars.add("list", Type::Ints, Class::Local);
    let odd = site.filter(SiteSet::first(100), site.get().modulo(50).equals(49));
    assert_eq!(evaluate(&vars, 100, &odd), Some(SiteSet::from_iter([49, 99]).into()));
    let pushes = Expr::seq([site.for_each(&odd, list.set(list.get().push(site.get().minus(60)))), list.get()]);
    assert_eq!(evaluate(&vars, 100, &list.bind(Expr::ints([]), pushes)), Some(Expr::ints([-11, 39])));
    let next = Table::of_sets("next", (1..10).map(|site| SiteSet::from_iter([site])));
    assert_eq!(
        evaluate(&vars, 10, &next.flood(SiteSet::first(1), SiteSet::first(4)).count().into_ir()),
        Some(4.into())
    );
    assert_eq!(evaluate(&vars, 10, &site.get()), None);
}
