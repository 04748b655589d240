//! Games as data: trees, mutation, and what may follow a prefix.

use ludc_compiler::check::is_well_formed;
use ludc_compiler::signature::table;
use ludc_grammar::{Selection, decode, parse};
use ludc_library::Source;
use ludc_library::description::{Description, Offer, Prefix, Prospect};
use ludc_runtime::scrambled;

use crate::support::{example, examples, library};

fn prefix(text: &str) -> Prefix {
    let mut prefix = Prefix::default();
    prefix.push(text);
    prefix
}

fn spelt(offer: Offer) -> String {
    match offer {
        Offer::Word(word) => word,
        Offer::Integer => "3".into(),
        Offer::Decimal => "0.5".into(),
        Offer::String => "\"x\"".into(),
    }
}

fn next(text: &str) -> Vec<String> {
    prefix(text).offers().map(|(offer, _)| spelt(offer)).collect()
}

fn tree(text: &str) -> Description {
    Description::parse(Source::new("game", text), &Selection::default()).unwrap()
}

fn type_checks(text: &str) -> bool {
    let parsed = parse(text, "", &Selection::default());
    parsed.diagnostics.is_empty() && is_well_formed(&parsed.game.unwrap())
}

/// The shortest start of a text that is refused.
fn refused(text: &str) -> Option<&str> {
    let mut prefix = Prefix::default();
    let end = text.char_indices().find(|(_, letter)| {
        prefix.push(letter.encode_utf8(&mut [0; 4]));
        prefix.prospect() == Prospect::Dead
    });
    end.map(|(at, letter)| &text[..at + letter.len_utf8()])
}

#[test]
fn says_what_may_come_next() {
    assert_eq!(next(""), ["("]);
    assert_eq!(next("("), ["game", "match"]);
    assert_eq!(next("(game \"x\" (players 2 "), [")"]);
    assert_eq!(next("(game \"x\" (players 2) (equi"), ["equipment"]);
    assert_eq!(next("(game \"x\" (players 2"), ["3"]);
    assert_eq!(next("(game \"Tic"), ["\"x\""]);
}

#[test]
fn a_mistake_leaves_nothing_to_offer() {
    for start in ["(players True ", "(players 2 2 ", "(players 2}", "(plax", "(rules ", ")"] {
        let prefix = prefix(&format!("(game \"x\" {start}"));
        assert_eq!((prefix.prospect(), prefix.offers().count()), (Prospect::Dead, 0), "{start}");
    }
    assert_eq!(prefix("(game \"x\" (players 2) (equipment {(board ").prospect(), Prospect::Open);
    assert_eq!(
        prefix(&format!("(game \"x\" (players 2) (equipment {{(board {}", "(dual ".repeat(300))).prospect(),
        Prospect::Dead
    );
}

#[test]
fn is_unsure_of_what_is_expanded() {
    assert_eq!(prefix("Here is one (a small one): (game \"x\" ").prospect(), Prospect::Unsure);
    assert_eq!(prefix("(game \"x\" (players <Number>) ").prospect(), Prospect::Unsure);
    assert_eq!(prefix("(game \"x\" (players \"DeclaredBelow\") ").prospect(), Prospect::Unsure);
    assert_eq!(prefix("(define \"Two\" 2) (game \"x\" (players \"Two\") ").prospect(), Prospect::Unsure);
    assert_eq!(prefix("(define \"Two\" 2) (game \"x\" (players 2) ").prospect(), Prospect::Open);
}

#[test]
fn random_walks_give_games_that_type_check() {
    let mut heads = std::collections::BTreeSet::new();
    for walk in 0..1_000 {
        let (mut prefix, mut text) = (Prefix::default(), String::new());
        let mut room = 30 + walk as u32 % 150;
        while prefix.prospect() != Prospect::Complete {
            let offers: Vec<_> =
                prefix.offers().filter(|&(_, cost)| cost <= room).map(|(offer, _)| spelt(offer)).collect();
            assert!(!offers.is_empty() && prefix.prospect() == Prospect::Open, "{text}");
            // Brackets are few among the names, but they lead to most of the language.
            let throw = scrambled(walk, room.into()) as usize;
            let opener = offers.iter().find(|word| *word == "(" && throw.is_multiple_of(3));
            let token = opener.unwrap_or(&offers[throw / 3 % offers.len()]);
            heads.extend(text.ends_with("( ").then(|| token.clone()));
            text += &format!("{token} ");
            prefix.push(&format!("{token} "));
            room -= 1;
        }
        assert!(type_checks(&text), "{text}");
    }
    assert!(heads.len() * 2 > table().heads().len(), "only {} heads were met", heads.len());
}

#[test]
fn no_start_of_an_example_is_refused() {
    for (name, text) in examples() {
        assert_eq!(refused(&text), None, "{name}");
        let game = tree(&text);
        assert_eq!(prefix(&game.text()[game.parts()[0].span.clone()]).prospect(), Prospect::Complete, "{name}");
    }
}

#[test]
#[ignore = "needs the library of games"]
fn no_start_of_a_library_game_is_refused() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for path in library() {
        let text = decode(&std::fs::read(&path).unwrap()).unwrap();
        let end = |start: &str| start[start.floor_char_boundary(start.len().saturating_sub(70))..].to_owned();
        faults.extend(refused(&text).map(|start| format!("{}: {:?}", path.display(), end(start))));
        match Description::parse(Source::new("game", &*text), &Selection::default()) {
            Ok(game) if prefix(&game.text()[game.parts()[0].span.clone()]).prospect() == Prospect::Complete => {
                count += 1
            }
            Ok(game) if prefix(game.text()).prospect() == Prospect::Dead => faults.push(format!("{path:?}, expanded")),
            Ok(_) => {}
            Err(error) => faults.push(format!("{path:?}: {error}")),
        }
    }
    println!("{count} games are known to be complete once expanded");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn parts_know_their_kinds_and_places() {
    let text = "(define \"Row\" (is Line 3 Orthogonal)) // é\n\
        (game \"x\" (players 2) (equipment {(board (square 3)) (piece \"Disc\" Each)})\
        (rules (play (move Add (to (sites Empty) if:True))) (end (if (\"Row\") (result Mover Win)))))";
    let game = tree(text);
    let line = game.parts().iter().find(|part| part.ludeme == Some("is Line")).unwrap();
    assert_eq!(
        (&game.text()[line.span.clone()], &text[line.written.clone()]),
        ("(is Line 3 Orthogonal)", "(is Line 3 Orthogonal)")
    );
    let kinds: Vec<&str> = line.children.iter().map(|&child| &*game.parts()[child].kind).collect();
    assert_eq!((&*line.kind, kinds[0], kinds.len()), ("bool", "int", 2));

    let test = game.parts().iter().position(|part| part.label.as_deref() == Some("if")).unwrap();
    assert!(game.replace(test, "(is Full)").unwrap().text().contains("(to (sites Empty) if:(is Full))"));
    assert!(game.replace(test, "").unwrap().text().contains("(to (sites Empty))"));
    for misfit in ["(sites Empty)", "True) (", "True) (then (moveAgain)"] {
        assert!(game.replace(test, misfit).is_err(), "{misfit}");
    }
}

#[test]
fn a_game_that_indentation_would_make_too_large_has_a_tree() {
    let deep = format!("{}(and {{{}}}){}", "(not ".repeat(150), "(is Full) ".repeat(4_000), ")".repeat(150));
    let text = crate::support::game(&format!("(end (if {deep} (result Mover Win)))"));
    assert!(tree(&text).parts().len() > 4_000);
}

#[test]
fn mutation_and_crossover_type_check_and_repeat() {
    let games = ["Catchup", "Lancers", "Bridges"].map(|name| tree(&example(name)));
    let mut texts = std::collections::BTreeSet::new();
    for seed in 0..30 {
        let (game, other) = (&games[seed as usize % 3], &games[(seed as usize + 1) % 3]);
        for vary in [&|| game.mutate(0, &[other], seed), &|| game.cross(0, other, seed)] as [&dyn Fn() -> _; 2] {
            let (child, change) = vary().unwrap();
            assert!(type_checks(child.text()) && child.text() != game.text() && change.before != change.after);
            assert_eq!(child.text(), vary().unwrap().0.text());
            texts.insert(child.text().to_owned());
        }
    }
    assert!(texts.len() > 50);
}
