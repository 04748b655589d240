//! Reads the main line of the first game in an SGF file.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use encoding_rs::Encoding;
use ludc_library::Refusal;
use ludc_library::parts::text_of;
use ludc_library::record::{Person, Sitting};
use sgf_parse::go::{self, Prop};
use sgf_parse::{Color, SgfNode, SgfProp};

use super::{APPLICATION, DETAILS, PEOPLE};
use crate::goban::{BLACK, WHITE};
use crate::setup::SetUp;
use crate::transcript::{Step, Transcript};

/// The parser's tree is as deep as the game is long, and is freed by recursion.
const MOST_NODES: usize = 20_000;
/// If one of these cannot be read, the game would be another.
const VITAL: [&str; 10] = ["B", "W", "AB", "AW", "AE", "PL", "SZ", "KM", "TB", "TW"];
const REMARKS: [&str; 9] = ["C", "N", "LB", "TR", "SQ", "CR", "MA", "AR", "LN"];
/// No komi that is given in stones comes to this many, so a larger one is in points.
const MOST_STONES: f64 = 5.0;

type Outcome<T> = Result<T, Refusal>;

/// The game, and what the user must be told of the rest of the file.
pub fn read(bytes: &[u8]) -> Outcome<(Transcript, Vec<String>)> {
    let unreadable = |reason: String| Refusal::new(format!("this is not an SGF game of Go: {reason}"));
    let text = decoded(bytes)?;
    if text.matches([';', '(']).count() > MOST_NODES {
        return Err(unreadable(format!("it has more than the limit of {MOST_NODES} nodes")));
    }
    let games = go::parse(&text).map_err(|error| unreadable(error.to_string()))?;
    let line = MainLine(games.first().ok_or_else(|| unreadable("it is empty".to_owned()))?);
    let game = line.transcript()?;
    let has_variations = line.0.main_variation().any(|node| node.children.len() > 1);
    let has_remarks = REMARKS.into_iter().any(|name| line.find(name).is_some());
    let has_stones = matches!(game.steps.first(), Some(Step::SetUp(first)) if !first.stones.is_empty());
    let is_handicap_missing = matches!(line.find("HA"), Some(Prop::HA(2..)))
        && !has_stones
        && !matches!(game.steps.first(), Some(Step::Move(BLACK, _)));
    let warnings = [
        (games.len() > 1, format!("only the first of its {} games was read", games.len())),
        (has_variations, "only the main line was read, without its variations".to_owned()),
        (has_remarks, "its comments and markup are not kept, so do not save over it".to_owned()),
        (is_handicap_missing, "it names a handicap, but does not say where the stones are".to_owned()),
        (
            text.contains(char::REPLACEMENT_CHARACTER),
            "some of its text is not in the encoding that it names".to_owned(),
        ),
    ];
    Ok((game, warnings.into_iter().filter(|(holds, _)| *holds).map(|(_, warning)| warning).collect()))
}

/// `CA` names the encoding, so it has to be found before the file can be parsed. A byte-order mark overrules it.
fn decoded(bytes: &[u8]) -> Outcome<Cow<'_, str>> {
    let is_start = |window: &[u8]| !window[0].is_ascii_uppercase() && &window[1..] == b"CA[";
    let start = bytes.windows(4).position(is_start).filter(|_| !bytes.is_ascii() && Encoding::for_bom(bytes).is_none());
    let label = start.and_then(|start| bytes[start + 4..].split(|&byte| byte == b']').next());
    let Some(label) = label.filter(|label| !label.is_empty()) else { return Ok(text_of(bytes)) };
    let unknown = || Refusal::new(format!("`CA[{}]` is not an encoding that ludc knows", label.escape_ascii()));
    Ok(Encoding::for_label_no_replacement(label).ok_or_else(unknown)?.decode(bytes).0)
}

struct MainLine<'a>(&'a SgfNode<Prop>);

impl MainLine<'_> {
    fn props(&self) -> impl Iterator<Item = &Prop> {
        self.0.main_variation().flat_map(SgfNode::properties)
    }

    fn find(&self, name: &str) -> Option<&Prop> {
        self.props().find(|prop| prop.identifier() == name)
    }

    fn text(&self, name: &str) -> Option<String> {
        use Prop::{AN, BR, BT, CP, DT, EV, GC, GN, ON, OT, PB, PC, PW, RE, RO, RU, SO, TM, US, WR, WT};
        let text = match self.find(name)? {
            PB(it) | PW(it) | BR(it) | WR(it) | RE(it) | RU(it) | DT(it) | EV(it) | RO(it) | GN(it) => it.text.clone(),
            PC(it) | BT(it) | WT(it) | OT(it) | ON(it) | AN(it) | SO(it) | US(it) | CP(it) => it.text.clone(),
            GC(it) => it.text.clone(),
            TM(seconds) => seconds.to_string(),
            _ => return None,
        };
        Some(text).filter(|text| !text.is_empty())
    }

    fn is_written_by(&self, application: &str) -> bool {
        self.props().any(|prop| prop.identifier() == "AP" && prop.to_string().contains(application))
    }

    fn size(&self) -> Outcome<usize> {
        match self.find("SZ") {
            Some(&Prop::SZ((columns, rows))) if columns == rows => Ok(columns.into()),
            Some(other) => Err(Refusal::new(format!("`{other}` is not the size of a square board"))),
            None => Ok(19),
        }
    }

    /// Fox writes hundredths. Under Chinese rules they are of a stone, which is two points: 375 is 7.5.
    fn komi(&self) -> Outcome<f64> {
        let written = match self.find("KM") {
            Some(Prop::KM(komi)) if !komi.is_finite() => return Err(Refusal::new("the komi is not a number")),
            Some(&Prop::KM(komi)) => komi,
            _ => 0.0,
        };
        let least_hundredths = if self.is_written_by("foxwq") { 25.0 } else { 200.0 };
        let is_hundredths = written.abs() >= least_hundredths && written % 25.0 == 0.0;
        let is_chinese = self.text("RU").is_some_and(|rules| ["chinese", "cn"].contains(&&*rules.to_lowercase()));
        let komi = if is_hundredths { written / 100.0 } else { written };
        let is_in_stones = (is_hundredths || is_chinese) && komi.abs() % 0.5 == 0.25 && komi.abs() < MOST_STONES;
        Ok(match () {
            () if self.is_written_by(APPLICATION) => written,
            () if is_in_stones => 2.0 * komi,
            () => komi,
        })
    }

    fn sitting(&self) -> Sitting {
        let person = |[name, rank]: [&str; 2]| {
            let rank = self.text(rank).unwrap_or_default();
            Person {
                name: self.text(name).unwrap_or_default(),
                rank: rank.trim_end_matches('*').to_owned(),
                rank_is_certain: rank.ends_with('*'),
            }
        };
        let details = DETAILS.into_iter().filter_map(|name| Some((name.to_owned(), self.text(name)?))).collect();
        Sitting { people: PEOPLE.map(person).into(), result: self.text("RE"), details, ..Sitting::default() }
    }

    fn transcript(&self) -> Outcome<Transcript> {
        let mut game =
            Transcript { size: self.size()?, komi: self.komi()?, sitting: self.sitting(), ..Transcript::default() };
        let mut moves = 0;
        for node in self.0.main_variation() {
            // The properties of a node have no order, but its stones are set up before its move and counted after it.
            let mut props = Vec::from_iter(node.properties());
            props.sort_by_key(|prop| match prop {
                Prop::AE(_) => 0,
                Prop::PL(_) => 2,
                Prop::B(_) | Prop::W(_) => 3,
                Prop::TB(_) | Prop::TW(_) => 4,
                _ => 1,
            });
            for prop in props {
                let misfit = |reason| Refusal::new(format!("`{prop}`, after {moves} moves, {reason}"));
                take(&mut game, prop).map_err(misfit)?;
                moves += usize::from(matches!(prop, Prop::B(_) | Prop::W(_)));
            }
        }
        Ok(game)
    }
}

/// Adds what a property says of the board to a game.
fn take(game: &mut Transcript, prop: &Prop) -> Result<(), &'static str> {
    let size = game.size;
    let site = |&go::Point { x, y }: &go::Point| {
        let (column, row) = (usize::from(x), usize::from(y));
        (column < size && row < size).then(|| (size - 1 - row) * size + column).ok_or("is off the board")
    };
    let sites = |points: &HashSet<go::Point>| points.iter().map(site).collect::<Result<Vec<_>, _>>();
    let point = |played: &go::Move| match played {
        go::Move::Pass => Ok(None),
        // Older files write a pass as `tt`.
        go::Move::Move(go::Point { x: 19, y: 19 }) if size <= 19 => Ok(None),
        go::Move::Move(at) => site(at).map(Some),
    };
    match prop {
        Prop::B(played) => play(game, BLACK, point(played)?),
        Prop::W(played) => play(game, WHITE, point(played)?),
        Prop::AB(points) => set_up(game, &sites(points)?, Some(BLACK)),
        Prop::AW(points) => set_up(game, &sites(points)?, Some(WHITE)),
        Prop::AE(points) => set_up(game, &sites(points)?, None),
        Prop::PL(colour) => give_turn(game, if *colour == Color::Black { BLACK } else { WHITE }),
        Prop::TB(points) => game.territory.get_or_insert_default()[0] = sites(points)?,
        Prop::TW(points) => game.territory.get_or_insert_default()[1] = sites(points)?,
        Prop::Invalid(name, values) if VITAL.contains(&name.as_str()) => {
            if values.iter().any(|value| !value.trim().is_empty()) || ["B", "W"].contains(&name.as_str()) {
                return Err("cannot be read");
            }
            // A count in which a side has no territory.
            if name.starts_with('T') {
                game.territory.get_or_insert_default();
            }
        }
        _ => {}
    }
    Ok(())
}

/// The colour whose turn it is, if nothing says otherwise.
fn mover(game: &Transcript) -> usize {
    match game.steps.last() {
        Some(Step::Move(colour, _)) => BLACK + WHITE - colour,
        Some(Step::SetUp(set_up)) => set_up.mover,
        None => BLACK,
    }
}

fn give_turn(game: &mut Transcript, colour: usize) {
    if mover(game) != colour {
        game.push(Step::SetUp(SetUp { stones: BTreeMap::new(), mover: colour }));
    }
}

fn play(game: &mut Transcript, colour: usize, point: Option<usize>) {
    // After a set-up, and at the start, either colour may move without the other having passed.
    if !matches!(game.steps.last(), Some(Step::Move(..))) {
        give_turn(game, colour);
    }
    game.push(Step::Move(colour, point));
    game.territory = None;
}

fn set_up(game: &mut Transcript, sites: &[usize], colour: Option<usize>) {
    let stones = sites.iter().map(|&site| (site, colour)).collect();
    game.push(Step::SetUp(SetUp { stones, mover: mover(game) }));
    if let [Step::SetUp(first)] = &mut game.steps[..] {
        // White moves first after a handicap, and Black in any other position.
        first.stones.retain(|_, colour| colour.is_some());
        first.mover = WHITE;
        first.mover = if first.handicap().is_some() { WHITE } else { BLACK };
    }
    game.territory = None;
}
