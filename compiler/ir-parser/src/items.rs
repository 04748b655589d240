//! Reads the declarations and the sections of a program.

use ludc_ir::{Bounds, Callee, Class, Effect, Entry, Expr, Function, FunctionId, Index, Label, Law, MoveKind, Program};
use ludc_ir::{Op, Source, Turn, Type, Var};

use crate::code::Reader;
use crate::syntax::{Node, Outcome, Rule, child, children, error, number, numbers, string, type_of};
use crate::tables;

/// `items` starts with the game's title. What they leave out is empty, and the game never ends.
pub fn program(items: Vec<Node>) -> Outcome<Program> {
    let mut reader = Reader::default();
    declare(&mut reader, &items)?;
    let mover = match items.iter().find(|item| item.as_rule() == Rule::mover) {
        Some(item) => reader.var(&children(item)[0])?,
        None => reader.declare("mover", Type::Int, Class::State),
    };
    let title = children(&items[0]);
    let mut program = Program {
        name: string(&title[0]),
        players: number(&title[1])?,
        sites: number(&title[2])?,
        site_names: Vec::new(),
        vars: Default::default(),
        mover,
        over: false.into(),
        ranks: Vec::new(),
        invariants: Vec::new(),
        laws: Vec::new(),
        indexes: Vec::new(),
        turns: Vec::new(),
        functions: Vec::new(),
    };
    for item in &items {
        reader.scoped(|reader| define(reader, &mut program, item))?;
    }
    program.vars = reader.vars;
    program.update_faults_of_calls();
    Ok(program)
}

/// Variables, tables and functions may be named before the line that defines them.
fn declare(reader: &mut Reader, items: &[Node]) -> Outcome<()> {
    let mut ids = (0..).map(FunctionId);
    for item in items {
        let parts = children(item);
        match item.as_rule() {
            Rule::variable => variable(reader, item, &parts)?,
            Rule::table => {
                _ = reader.tables.insert(parts[0].as_str().to_owned(), tables::table(parts[0].as_str(), &parts[1])?)
            }
            Rule::entry => _ = ids.next(),
            Rule::function => {
                // Until its body has been read, it must be taken to have an effect.
                let callee =
                    Callee { id: ids.next().unwrap_or(FunctionId(0)), result: type_of(&parts[2]), may_fault: true };
                reader.functions.insert(parts[0].as_str().to_owned(), callee);
            }
            _ => {}
        }
    }
    Ok(())
}

fn variable(reader: &mut Reader, item: &Node, parts: &[Node]) -> Outcome<()> {
    let numbers_of = |rule| child(item, rule).map(|part| numbers::<i64>(&part)).transpose();
    let length = numbers_of(Rule::length)?.map(|length| length[0] as usize);
    let is_array = length.is_some() || child(item, Rule::no_elements).is_some();
    let ty = match type_of(&parts[2]) {
        Type::Int if is_array => Type::Array,
        Type::Sites if is_array => Type::SitesArray,
        ty => ty,
    };
    let class = if parts[0].as_str() == "port" { Class::Port } else { Class::State };
    let var = reader.declare(parts[1].as_str(), ty, class);
    let info = &mut reader.vars[var];
    info.len = length.unwrap_or(0);
    info.initial = numbers_of(Rule::initial)?.map_or(0, |initial| initial[0]);
    info.width = numbers_of(Rule::width)?.map_or(4, |width| width[0] as usize);
    info.bounds = numbers_of(Rule::bounds)?.map_or(Bounds::ANY, |ends| Bounds::new(ends[0], ends[1]));
    Ok(())
}

fn define(reader: &mut Reader, program: &mut Program, item: &Node) -> Outcome<()> {
    let parts = children(item);
    let player = child(item, Rule::player).map(|player| numbers::<usize>(&player)).transpose()?.map(|number| number[0]);
    match item.as_rule() {
        Rule::over => program.over = reader.expr(&parts[0])?,
        Rule::ranks => program.ranks = reader.all(&parts)?,
        Rule::law => program.laws.push(law(reader, &parts)?),
        Rule::by_value => program.indexes.push(index(reader, &parts)?),
        Rule::invariant => {
            program.invariants.resize(program.players, Vec::new());
            let known = player.and_then(|player| program.invariants.get_mut(player.checked_sub(1)?));
            known
                .ok_or_else(|| error(item, "there is no such player"))?
                .push((reader.var(&parts[1])?, number(&parts[2])?));
        }
        Rule::moves => {
            program.turns.push(Turn {
                mover: player,
                moves: body(reader, &parts)?,
                effects: Vec::new(),
                finish: Expr::unit(),
            });
        }
        Rule::effect | Rule::finish => {
            let turn = program.turns.last_mut().ok_or_else(|| error(item, "this must follow the moves of its turn"))?;
            match item.as_rule() {
                Rule::finish => turn.finish = body(reader, &parts)?,
                _ if number::<usize>(&parts[0])? == turn.effects.len() => {
                    turn.effects.push(effect(reader, item, &parts)?)
                }
                _ => return Err(error(&parts[0], "effects are numbered in order, from the forced pass at 0")),
            }
        }
        Rule::function => {
            let (name, params) = (parts[0].as_str().to_owned(), params(reader, &parts[1]));
            program.functions.push(Function {
                name,
                entry: None,
                params,
                body: body(reader, &parts)?,
                source: Source::default(),
            });
        }
        Rule::entry => {
            let entry = Entry::ALL.into_iter().find(|entry| entry.name() == parts[0].as_str());
            let (entry, params) =
                (entry.ok_or_else(|| error(&parts[0], "there is no such entry"))?, params(reader, &parts[1]));
            program.functions.push(Function::entry(entry, params, body(reader, &parts)?));
        }
        _ => {}
    }
    Ok(())
}

fn body(reader: &mut Reader, parts: &[Node]) -> Outcome<Expr> {
    reader.expr(parts.last().expect("a section ends with its code"))
}

fn params(reader: &mut Reader, list: &Node) -> Vec<Var> {
    let declare = |param: &Node| {
        let parts = children(param);
        reader.declare(parts[0].as_str(), parts.get(1).map_or(Type::Int, type_of), Class::Bound)
    };
    children(list).iter().map(declare).collect()
}

fn effect(reader: &mut Reader, item: &Node, parts: &[Node]) -> Outcome<Effect> {
    let arguments = params(reader, &parts[1]);
    let label = match child(item, Rule::label) {
        Some(label) => {
            reader.all(&children(&label))?.try_into().map_err(|_| error(&label, "a label has four parts"))?
        }
        None => [MoveKind::Other.into(), 0.into(), 0.into(), 0.into()],
    };
    let guard = child(item, Rule::guard).map_or(Ok(true.into()), |guard| reader.expr(&children(&guard)[0]))?;
    Ok(Effect {
        source: Source::default(),
        arguments,
        guard,
        label: Label::from_parts(label),
        body: body(reader, parts)?,
    })
}

fn law(reader: &mut Reader, parts: &[Node]) -> Outcome<Law> {
    let (mut sets, mut element) = (Vec::new(), None);
    for part in parts {
        let [first, second] = &children(part)[..] else { unreachable!("a place and an element have two parts") };
        match part.as_rule() {
            Rule::place => sets.push((reader.expr(second)?, first.as_str() == "inside")),
            _ => element = Some((reader.var(first)?, number(second)?)),
        }
    }
    let (sites, is_member) = sets.remove(0);
    Ok(Law { sites, is_member, sets, element })
}

fn index(reader: &mut Reader, parts: &[Node]) -> Outcome<Index> {
    let value = reader.expr(&parts[0])?;
    let (table, element) = match value.parts() {
        (Op::Lookup(table), [element]) => (Some(table.clone()), element),
        _ => (None, &value),
    };
    let &Op::Load(array) = element.op() else { return Err(error(&parts[0], "an index is of an array's element")) };
    Ok(Index { array, table, nonzero: reader.expr(&parts[1])?, sets: reader.all(&parts[2..])? })
}
