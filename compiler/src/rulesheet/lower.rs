//! Turns a grounded rulesheet into the IR.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ludc_grammar::rulesheet::Sentence;
use ludc_grammar::{Code, Diagnostic, Origin};
use ludc_ir::{Class, Effect, Entry, Expr, Fault, Function, MoveKind, Op, Program, Source, Turn, Type, Var};

use super::board::{self, Placing};
use super::check::{Nature, Relations};
use super::formulas::Formulas;
use super::ground::{Grounded, Signed};
use super::terms::Value;
use super::{Fallible, too_large};
use crate::equipment::{MAX_PLAYERS, MAX_SITES};
use crate::lower::Fact;
use crate::lower::Question;
use crate::lower::{MOVE_LIMIT, Rules};

const MAX_FACTS: usize = 16_384;
const MAX_NODES: usize = 2_000_000;

/// Some changes to the position, and what must hold before the action for them to be made.
type Clause = (Vec<Signed>, Vec<Signed>);

struct Lowerer<'a, 't> {
    formulas: Formulas<'a, 't>,
    grounded: &'a Grounded<'t>,
    roles: Vec<Value>,
    /// Each role's `goal` atoms, with their points.
    goals: Vec<Vec<(Value, i32)>>,
    mover: Var,
    over: Var,
    moves: Var,
    ranks: Var,
    /// Expressions made before this sheet was begun, and the operations followed so far.
    nodes_before: usize,
    calls: usize,
}

/// `Source` 0 is nowhere.
fn source_of(sentence: usize) -> Source {
    Source(sentence as u32 + 1)
}

/// A fault at the first rule that gives an atom of this relation.
fn fault(grounded: &Grounded, relation: &str, message: &str) -> Expr {
    let instances = grounded.atoms(relation).iter().flat_map(|&atom| grounded.instances(atom));
    let source = instances.map(|instance| source_of(instance.sentence)).min().unwrap_or_default();
    Expr::new(Op::Fault(Arc::new(Fault { message: message.to_owned(), source })), [])
}

pub(super) fn rules(sentences: &[Sentence], relations: &Relations, grounded: &Grounded) -> Fallible<Rules> {
    let terms = &grounded.terms;
    let roles: Vec<Value> = grounded.atoms("role").iter().map(|&role| terms.args(role)[0]).collect();
    let stored = relations.iter().filter(|(_, relation)| relation.nature == Nature::Stored);
    let stored: Vec<Value> = stored.flat_map(|(name, _)| grounded.atoms(name)).copied().collect();
    check_game(sentences, grounded, &roles, &stored)?;
    let goals = goals(sentences, grounded, &roles)?;
    let mut formulas = Formulas::new(grounded, relations, &stored);
    let [mover, over, moves, ranks] =
        [("mover", Type::Int), ("over", Type::Bool), ("moves", Type::Int), ("ranks", Type::Array)]
            .map(|(name, ty)| formulas.vars.add(name, ty, Class::State));
    (formulas.vars[mover].initial, formulas.vars[ranks].len) = (1, roles.len() + 1);
    let (equipment, placings) = board::guess(grounded, relations, &roles);
    let mut lowerer = Lowerer {
        formulas,
        grounded,
        roles,
        goals,
        mover,
        over,
        moves,
        ranks,
        nodes_before: Expr::nodes_made(),
        calls: 0,
    };
    let program = lowerer.program(&placings, equipment.total_sites)?;
    let fact = |&fact: &Value| Fact {
        text: terms.text(fact),
        site: placings.iter().find(|placing| placing.fact == fact).map(|placing| placing.site),
    };
    Ok(Rules {
        program,
        equipment: Arc::new(equipment),
        texts: grounded.atoms("legal").iter().map(|&legal| terms.text(terms.args(legal)[0])).collect(),
        facts: stored.iter().map(fact).collect(),
        origins: std::iter::once(Origin::default()).chain(sentences.iter().map(|sentence| sentence.origin)).collect(),
        whole: sentences.first().map(|sentence| sentence.origin).unwrap_or_default(),
        end_rules: Vec::new(),
        homes: Vec::new(),
        gauges: Vec::new(),
        advice: Default::default(),
        keeps_scores: true,
        features: Default::default(),
        subgames: Vec::new(),
    })
}

/// An error in an atom, at the first rule that gives it.
fn invalid(sentences: &[Sentence], grounded: &Grounded, atom: Value, what: &str) -> Diagnostic {
    let error = Diagnostic::error(Code::InvalidValue, format!("in `{}`, {what}", grounded.terms.text(atom)));
    error.primary(sentences[grounded.instances(atom)[0].sentence].head.span, "this rule gives it")
}

/// The mistakes that show only once the rules are grounded.
fn check_game(sentences: &[Sentence], grounded: &Grounded, roles: &[Value], stored: &[Value]) -> Fallible<()> {
    let terms = &grounded.terms;
    match (roles.len(), stored.len()) {
        (0, _) => return Err(Box::new(Diagnostic::error(Code::NoGame, "the rulesheet has no `role`"))),
        (players, _) if players > MAX_PLAYERS => return Err(too_large("roles", MAX_PLAYERS)),
        (_, facts) if facts > MAX_FACTS => return Err(too_large("facts that can hold", MAX_FACTS)),
        _ => {}
    }
    if let Some(&init) = grounded.atoms("init").iter().find(|&&init| !stored.contains(&terms.args(init)[0])) {
        return Err(Box::new(invalid(sentences, grounded, init, "the fact is not one of the position")));
    }
    if let Some(&legal) = grounded.atoms("legal").iter().find(|&&legal| !grounded.is_possible(terms.args(legal)[0])) {
        let help =
            "check its name and its number of arguments; an action that does nothing is written `action :: true`";
        return Err(Box::new(invalid(sentences, grounded, legal, "the action has no operation").help(help)));
    }
    if roles.len() > 1 && grounded.atoms("control").is_empty() {
        return Err(Box::new(Diagnostic::error(Code::NoGame, "the rulesheet has several roles, and no `control`")));
    }
    Ok(())
}

fn goals(sentences: &[Sentence], grounded: &Grounded, roles: &[Value]) -> Fallible<Vec<Vec<(Value, i32)>>> {
    let terms = &grounded.terms;
    let mut goals = vec![Vec::new(); roles.len()];
    for &goal in grounded.atoms("goal") {
        let points: i16 = terms
            .name(terms.args(goal)[1])
            .parse()
            .map_err(|_| Box::new(invalid(sentences, grounded, goal, "the goal is not a small whole number")))?;
        let role = roles.iter().position(|&role| role == terms.args(goal)[0]);
        role.into_iter().for_each(|role| goals[role].push((goal, points.into())));
    }
    Ok(goals)
}

impl Lowerer<'_, '_> {
    fn program(&mut self, placings: &[Placing], sites: usize) -> Fallible<Program> {
        let (grounded, players) = (self.grounded, self.roles.len());
        let settle = self.settle();
        let first = grounded.atoms("init").iter().map(|&init| self.formulas.make((grounded.terms.args(init)[0], true)));
        let start = Expr::seq(first.chain([settle.clone()]));
        let [player, question, index, site, level] = ["player", "question", "index", "site", "level"]
            .map(|name| self.formulas.vars.add(name, Type::Int, Class::Bound));
        let scores: Vec<Expr> = (0..players).map(|role| self.score(role)).collect();
        let score_of = |player: Var| player.get().minus(1).switch(scores.iter().cloned());
        let mut pieces = vec![Expr::from(0); sites];
        for placing in placings.iter().filter(|placing| placing.piece > 0) {
            pieces[placing.site] = self.formulas.holds(placing.fact).choose(placing.piece, &pieces[placing.site]);
        }
        let answers = crate::lower::answering(
            question,
            [
                (Question::Height, 1.into()),
                (Question::Piece, site.get().switch(pieces)),
                (Question::Count, 1.into()),
                (Question::Score, score_of(index)),
                (Question::Endings, self.moves.get().at_least(MOVE_LIMIT).to_int()),
                (Question::Fact, self.formulas.stored_at(index)),
            ],
        );
        let entries = [
            (Entry::Start, vec![], start),
            (Entry::Observe, vec![question, index, site, level], answers),
            (Entry::Agent, vec![player], player.get()),
            (Entry::Guess, vec![player], Expr::unit()),
        ];
        let finish = Expr::seq([self.moves.increase(1), settle]);
        let turns = (1..=players).map(|mover| self.turn(mover, finish.clone())).collect::<Fallible<_>>()?;
        if self.formulas.largest_closure > MAX_SITES {
            return Err(too_large("facts in a recursive relation", MAX_SITES));
        }
        let entries = entries.map(|(entry, params, body)| Function::entry(entry, params, body));
        let program = Program {
            name: String::new(),
            players,
            sites: self.formulas.largest_closure.max(1),
            site_names: Vec::new(),
            vars: self.formulas.vars.clone(),
            mover: self.mover,
            over: self.over.get(),
            ranks: (1..=players).map(|player| self.ranks.load(player)).collect(),
            invariants: vec![Vec::new(); players],
            laws: Vec::new(),
            indexes: Vec::new(),
            turns,
            functions: std::mem::take(&mut self.formulas.functions).into_iter().chain(entries).collect(),
        };
        if program.size() > MAX_NODES { Err(too_large("operations in its code", MAX_NODES)) } else { Ok(program) }
    }

    /// The highest of a role's goals that hold, or zero.
    fn score(&mut self, role: usize) -> Expr {
        let mut goals = self.goals[role].clone();
        goals.sort_by_key(|goal| goal.1);
        goals.into_iter().fold(0.into(), |lower, (goal, points)| self.formulas.holds(goal).choose(points, lower))
    }

    /// Each `control` atom that can hold, with its player.
    fn controls(&self) -> Vec<(Value, usize)> {
        let player = |control| self.roles.iter().position(|&role| role == self.grounded.terms.args(control)[0]);
        self.grounded.atoms("control").iter().filter_map(|&control| Some((control, player(control)? + 1))).collect()
    }

    /// Ends the game, or finds who is to move.
    fn settle(&mut self) -> Expr {
        let is_terminal =
            Expr::any_of(self.grounded.atoms("terminal").iter().map(|&terminal| self.formulas.holds(terminal)));
        let scores: Vec<Var> =
            self.roles.iter().map(|_| self.formulas.vars.add("score", Type::Int, Class::Bound)).collect();
        let rank = |own: &Var| match scores[..] {
            // Alone, a player wins by reaching the highest goal that there is.
            [_] => own.get().at_least(self.goals[0].iter().map(|goal| goal.1).max().unwrap_or(0)).choose(2, 0),
            _ => Expr::sum_of(
                scores.iter().map(|other| other.get().greater(*own).to_int().plus(other.get().at_least(*own).to_int())),
            )
            .plus(1),
        };
        let ranked = Expr::seq(
            (1..).zip(&scores).map(|(player, own)| self.ranks.store(player, rank(own))).chain([self.over.set(true)]),
        );
        let end = scores.iter().enumerate().fold(ranked, |body, (role, score)| score.bind(self.score(role), body));
        let holders: Vec<_> =
            self.controls().into_iter().map(|(control, player)| (self.formulas.holds(control), player)).collect();
        let is_clear = Expr::sum_of(holders.iter().map(|holder| holder.0.to_int())).equals(1).or(self.roles.len() == 1);
        let hand_over =
            holders.iter().fold(Expr::unit(), |other, (holds, player)| holds.choose(self.mover.set(*player), other));
        let go_on = is_clear.choose(
            hand_over,
            fault(self.grounded, "control", "`control` must name exactly one role until the game is over"),
        );
        is_terminal.or(self.moves.get().at_least(MOVE_LIMIT)).choose(end, go_on)
    }

    fn turn(&mut self, mover: usize, finish: Expr) -> Fallible<Turn> {
        let (grounded, controls) = (self.grounded, self.controls());
        self.formulas.suppose(
            controls.iter().filter(|_| self.roles.len() > 1).map(|&(control, player)| (control, player == mover)),
        );
        // One effect for each `legal` rule, so that an analysis can tell which were used.
        let mut by_rule: BTreeMap<usize, Vec<(usize, Value, Expr)>> = BTreeMap::new();
        for (text, &legal) in grounded.atoms("legal").iter().enumerate() {
            let is_legal = self.formulas.holds(legal);
            if is_legal.as_bool() != Some(false) {
                let mut instances = grounded.instances(legal).iter();
                let first = instances.find(|instance| self.formulas.all(&instance.conditions).as_bool() != Some(false));
                by_rule.entry(first.map_or(0, |first| first.sentence)).or_default().push((
                    text,
                    grounded.terms.args(legal)[0],
                    is_legal,
                ));
            }
        }
        let effect = |source, arguments, kind: MoveKind, what, body| Effect {
            source,
            arguments,
            guard: true.into(),
            label: ludc_ir::Label { kind: kind.into(), from: (-1).into(), to: (-1).into(), what },
            body,
        };
        let stuck = fault(self.grounded, "legal", "the role in control has no legal action, and the game is not over");
        let (mut effects, mut offers) =
            (vec![effect(Source::default(), vec![], MoveKind::Pass, 0.into(), stuck)], Vec::new());
        for (sentence, actions) in by_rule {
            let (chosen, emit) =
                (self.formulas.vars.add("action", Type::Int, Class::Bound), Op::Emit(effects.len() as u32));
            offers.extend(
                actions
                    .iter()
                    .enumerate()
                    .map(|(index, action)| action.2.then(Expr::new(emit.clone(), [index.into()]))),
            );
            let text = ludc_ir::Table::of_ints("text", actions.iter().map(|action| action.0 as i32), 0).lookup(chosen);
            let body = self.actions(chosen, actions.iter().map(|action| action.1))?;
            effects.push(effect(source_of(sentence), vec![chosen], MoveKind::Term, text, body));
        }
        Ok(Turn { mover: Some(mover), moves: Expr::seq(offers), effects, finish })
    }

    /// What every one of the actions does, such as counting the step, is written once, after what only the chosen one does.
    fn actions(&mut self, chosen: Var, actions: impl Iterator<Item = Value>) -> Fallible<Expr> {
        let mut each = Vec::new();
        for action in actions {
            let mut clauses = BTreeSet::new();
            self.expand(&mut vec![action], &[], &mut clauses)?;
            each.push(clauses);
        }
        let mut common = each.iter().cloned().reduce(|all, own| &all & &own).unwrap_or_default();
        // Additions must win over removals, so a clause cannot wait if it removes what an earlier one may add.
        loop {
            let earlier = each.iter().flat_map(|own| own.difference(&common)).flat_map(|clause| &clause.1);
            let (added, count): (BTreeSet<Value>, _) =
                (earlier.filter(|change| change.1).map(|change| change.0).collect(), common.len());
            common.retain(|clause| clause.1.iter().all(|&(fact, is_added)| is_added || !added.contains(&fact)));
            if common.len() == count {
                break;
            }
        }
        let cases: Vec<Expr> = each.iter().map(|own| self.changes(own.difference(&common), Expr::unit())).collect();
        Ok(self.changes(common.iter(), chosen.get().switch(cases)))
    }

    /// The clauses of the last operation on the path, and of those that it runs.
    fn expand(&mut self, path: &mut Vec<Value>, given: &[Signed], clauses: &mut BTreeSet<Clause>) -> Fallible<()> {
        let grounded = self.grounded;
        for instance in grounded.instances(path[path.len() - 1]) {
            self.calls += 1 + given.len();
            if self.calls.max(Expr::nodes_made() - self.nodes_before) > MAX_NODES {
                return Err(too_large("operations in its code", MAX_NODES));
            } else if self.formulas.all(&instance.conditions).as_bool() == Some(false) {
                continue;
            }
            let is_call =
                |effect: &Signed| self.formulas.relations[grounded.terms.name(effect.0)].nature == Nature::Operation;
            let (calls, changes): (Vec<Signed>, Vec<Signed>) = instance.effects.iter().copied().partition(is_call);
            let conditions = [given, &instance.conditions].concat();
            for (call, _) in calls {
                if !path.contains(&call) {
                    path.push(call);
                    self.expand(path, &conditions, clauses)?;
                    path.pop();
                }
            }
            clauses.insert((conditions, changes));
        }
        Ok(())
    }

    /// Reads all the conditions, runs `first`, and then makes the removals and at last the additions.
    fn changes<'c>(&mut self, clauses: impl Iterator<Item = &'c Clause>, first: Expr) -> Expr {
        let clauses: Vec<(Var, &Clause)> =
            clauses.map(|clause| (self.formulas.vars.add("applies", Type::Bool, Class::Bound), clause)).collect();
        let formulas = &self.formulas;
        let make = |is_added: bool| {
            clauses.iter().map(move |(applies, (_, changes))| {
                applies.get().then(Expr::seq(
                    changes.iter().filter(|change| change.1 == is_added).map(|&change| formulas.make(change)),
                ))
            })
        };
        let body = Expr::seq(std::iter::once(first).chain(make(false)).chain(make(true)));
        clauses
            .iter()
            .rev()
            .fold(body, |body, (applies, (conditions, _))| applies.bind(self.formulas.all(conditions), body))
    }
}
