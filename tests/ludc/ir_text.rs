//! The whole text of a program can be read back.

use ludc_ir::Program;
use ludc_passes::{Level, assemble, optimise};
use ludc_runtime::{Backend, Executable, Machine, Totals};

use crate::backends::program;
use crate::random_ir::random_program;
use crate::support::examples;

fn read_back(program: &Program) -> Program {
    let text = program.whole_text();
    ludc_ir_parser::parse(&text).unwrap_or_else(|error| panic!("{error}\nin {}", program.name))
}

fn playouts(assembled: &Program) -> Result<Totals, String> {
    let mut machine = Machine::new(&Executable::new(assembled, Backend::Vm).unwrap());
    machine.start().and_then(|()| machine.playouts(3)).map_err(|fault| fault.message)
}

#[test]
fn a_program_that_is_read_back_plays_the_same_games() {
    let games = examples().into_iter().map(|(_, text)| program(&text));
    for plain in games.chain((0..24).map(random_program)) {
        let mut optimised = plain.clone();
        optimise(&mut optimised, Level::Full);
        for program in [&plain, &optimised] {
            let [original, copy] = [program.clone(), read_back(program)].map(|program| assemble(program, Level::None));
            assert_eq!(playouts(&copy), playouts(&original), "{}", program.name);
        }
        let assembled = assemble(optimised, Level::Full);
        assert_eq!(playouts(&read_back(&assembled)), playouts(&assembled), "{}", assembled.name);
    }
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let error = |code: &str| {
        ludc_ir_parser::parse(&format!("game \"Test\" players 1 sites 9\nentry start:\n    {code}\n")).unwrap_err()
    };
    assert!(error("total = 1").contains("3:5") && error("total = 1").contains("no such variable"));
    assert!(error("mover = (1").contains("3:15"));
    assert!(error("mover = {1}").contains("expected Int, found Sites"));
}
