//! How a game is set up.

use ludc_ir::SiteSet;

use crate::code::{consume, delete, maybe};
use crate::lower::{Start, StartRule, cards, chance};
use crate::ludemes::clauses::named_piece;
use crate::ludemes::moves::set;
use crate::ludemes::players::{each_listed_player, each_team};
use crate::ludemes::prelude::*;
use crate::position::{Added, HiddenData, Marks, Place, SiteNumber};

/// So many of a piece.
pub struct Batch(usize, Int);

kind!(Batch, "a `(count …)` of a piece");

/// The rules that set the game up, in order.
#[ludeme("start")]
fn start(rules: OneOrMany<StartRule>) -> Start {
    Start(seq(rules.into_iter().map(|rule| rule.0)))
}

fn put(cx: &Lowering, kind: Option<SiteType>, site: &Int, added: &Added) -> Statement {
    cx.code.bind("site", site, |site| {
        let action = cx.actions().add(&Place::new(kind, site), added);
        steps(cx, 1, seq([cx.code.settle(&action), count_as_last_move(cx, site)]))
    })
}

/// Tells a watcher that `code` is so many of the steps that Ludii keeps as moves.
fn steps(cx: &Lowering, count: impl Into<Int>, code: Statement) -> Statement {
    match cx.watcher {
        Some(watcher) => seq([watcher.borrow_mut().set_up_steps(cx, &count.into()), code]),
        None => code,
    }
}

/// Before the first move, Ludii's `(last To)` and `(last From)` are the site of the last step of the set-up.
fn count_as_last_move(cx: &Lowering, site: &Int) -> Statement {
    seq([cx.state.last_from.set(site), cx.state.last_to.set(site)])
}

/// The site with a coordinate. If there is none, that is an error at a parameter.
fn site_at(cx: &Lowering, kind: Option<SiteType>, label: &str, parameter: &str) -> Option<usize> {
    let site = cx.equipment.sites(kind).find(label);
    // Ludii stops at a single coordinate that is wrong, but passes over one in a list.
    if site.is_none() && parameter == "coord" {
        let error = Diagnostic::error(Code::NoSuchSite, format!("the board has no site \"{label}\""));
        cx.diagnostics.report_argument(parameter, error.help("`ludc board` draws its coordinates"));
    }
    site
}

fn container_named(cx: &Lowering, name: &str) -> Option<(usize, std::ops::Range<usize>)> {
    let index = cx.equipment.containers.iter().position(|container| container.name == name);
    if index.is_none() {
        let mut error = Diagnostic::error(Code::InvalidValue, format!("there is no container \"{name}\""));
        if cx.equipment.sites(None).find(name).is_some() {
            error = error.help(format!("a second string names a container; for the site, write `coord:\"{name}\"`"));
        }
        cx.diagnostics.report_argument("container", error);
    }
    index.map(|index| (index, cx.equipment.containers[index].range()))
}

/// Runs `body` for each site of whichever list was given.
fn each_listed(
    cx: &Lowering,
    kind: Option<SiteType>,
    listed: Listed,
    body: impl FnOnce(&Int) -> Statement,
) -> Statement {
    let sites = match listed {
        (_, _, Some(labels)) => {
            Ints::of(labels.iter().filter_map(|label| Some(site_at(cx, kind, label, "coordinates")? as i32)))
        }
        (_, Some(region), _) => return cx.code.each("site", region, body),
        (sites, ..) => sites.into_iter().flatten().fold(Ints::empty(), |list, site| list.push(site)),
    };
    cx.code.each("site", sites, body)
}

/// Plays effects as a start rule. Each is so many steps.
fn at_start(cx: &Lowering, effects: &Moves, count: &Int) -> StartRule {
    StartRule(consume(effects, &mut |offer| {
        steps(cx, count, seq([cx.code.settle(&offer.actions), count_as_last_move(cx, &(-1).into())]))
    }))
}

/// Whether a count, or the first of a list of counts, may be above one.
fn may_be_several(counts: &Arg) -> bool {
    counts.items().first().is_some_and(|count| count.as_int().is_none_or(|count| count > 1))
}

/// Sites by number, as a region, or by coordinate.
type Listed = (Option<Vec<Int>>, Option<Sites>, Option<Vec<String>>);

/// Puts a piece on one site, or in a container.
///
/// ```lud
/// (place "Disc1" coord:"A1")
/// ```
#[ludeme("place", uses(
    counts if call.arg("count").is_some_and(may_be_several),
    marks.state if call.has("state"),
    marks.rotation if call.has("rotation"),
    marks.value if call.has("value"),
    places_pieces(call),
))]
fn place(
    cx: &Lowering,
    piece: String,
    /// `"Hand"`, with a piece's name that has no number, puts each player's own piece in their hand.
    container: Option<String>,
    kind: Option<SiteType>,
    site: Option<Int>,
    #[named] coord: Option<String>,
    #[named] count: Option<Int>,
    #[named] state: Option<Int>,
    #[named] rotation: Option<Int>,
    #[named] value: Option<Int>,
) -> StartRule {
    let (count, marks) = (count.unwrap_or(1.into()), Marks { state, rotation, value });
    let added = |piece: usize| Added { piece: piece.into(), count: count.clone(), marks: marks.clone() };
    let is_shared =
        cx.equipment.piece_named(&piece).is_some_and(|piece| cx.equipment.pieces[piece].owner == cx.equipment.shared());
    if container.as_deref() == Some("Hand") && !is_shared && !piece.contains(|letter: char| letter.is_ascii_digit()) {
        return StartRule(seq((1..=cx.equipment.players).map(|player| {
            let own = added(named_piece(cx, &format!("{piece}{player}"), "piece"));
            let hand = container_named(cx, &format!("Hand{player}")).map_or(0..0, |(_, sites)| sites);
            let free = Sites::from(hand.collect::<SiteSet>()).without(cx.pieces.occupied(None)).nth(0);
            put(cx, None, &free, &own)
        })));
    }
    let piece = named_piece(cx, &piece, "piece");
    StartRule(maybe(match container.as_ref().map(|name| (name, container_named(cx, name))) {
        // Ludii puts down the piece that has the hand's number, whichever was named.
        Some((name, Some((hand, sites)))) if name.contains("Hand") => {
            Some(put(cx, None, &sites.start.into(), &added(hand)))
        }
        Some((_, found)) => {
            found.map(|(_, sites)| put(cx, kind, &site.unwrap_or(0.into()).plus(sites.start), &added(piece)))
        }
        None => coord
            .and_then(|label| site_at(cx, kind, &label, "coord"))
            .map(Int::from)
            .or(site)
            .map(|site| put(cx, kind, &site, &added(piece))),
    }))
}

/// Puts a piece on each of several sites.
///
/// ```lud
/// (place "Disc1" (sites Bottom))
/// ```
#[ludeme("place", uses(
    counts if call.arg("counts").is_some_and(may_be_several),
    marks.state if call.has("state"),
    marks.rotation if call.has("rotation"),
    marks.value if call.has("value"),
    places_pieces(call),
))]
fn fill(
    cx: &Lowering,
    piece: String,
    kind: Option<SiteType>,
    sites: Option<Vec<Int>>,
    region: Option<Sites>,
    coordinates: Option<Vec<String>>,
    /// As in Ludii, every site gets the first of these counts.
    #[named]
    counts: Option<Vec<Int>>,
    #[named] state: Option<Int>,
    #[named] rotation: Option<Int>,
    #[named] value: Option<Int>,
) -> StartRule {
    let count = counts.into_iter().flatten().next().unwrap_or(1.into());
    let added =
        Added { piece: named_piece(cx, &piece, "piece").into(), count, marks: Marks { state, rotation, value } };
    StartRule(each_listed(cx, kind, (sites, region, coordinates), |site| put(cx, kind, site, &added)))
}

/// Builds stacks: of one piece several times over, or of several pieces from the bottom up.
#[ludeme("place Stack", uses(
    stacks,
    marks.state if call.has("state"),
    marks.rotation if call.has("rotation"),
    marks.value if call.has("value"),
    places_pieces(call),
))]
fn place_stack(
    cx: &Lowering,
    piece: Option<String>,
    #[named] items: Option<Vec<String>>,
    container: Option<String>,
    kind: Option<SiteType>,
    site: Option<Int>,
    sites: Option<Vec<Int>>,
    region: Option<Sites>,
    #[named] coord: Option<String>,
    coordinates: Option<Vec<String>>,
    #[named] count: Option<Int>,
    /// One for each site.
    #[named]
    counts: Option<Ints>,
    #[named] state: Option<Int>,
    #[named] rotation: Option<Int>,
    #[named] value: Option<Int>,
) -> StartRule {
    let names = piece.iter().map(|name| (name, "piece")).chain(items.iter().flatten().map(|name| (name, "items")));
    let pieces: Vec<_> = names.map(|(name, parameter)| named_piece(cx, name, parameter)).collect();
    let site = coord.and_then(|label| site_at(cx, kind, &label, "coord")).map(Int::from).or(site);
    let (listed, count) = match container.and_then(|name| container_named(cx, &name)) {
        // In a container, Ludii puts down one of each whatever the count.
        Some((_, all)) => (
            (
                Some(site.map_or_else(|| all.clone().map(Int::from).collect(), |site| vec![site.plus(all.start)])),
                None,
                None,
            ),
            None,
        ),
        None => ((site.map(|site| vec![site]).or(sites), region, coordinates), count),
    };
    let marks = Marks { state, rotation, value };
    StartRule(cx.code.local("index", 0, |index| {
        each_listed(cx, kind, listed, |site| {
            let count = counts.map(|counts| counts.item(index)).or(count).unwrap_or(1.into());
            let stacked = pieces.iter().map(|&piece| {
                let added = Added { marks: marks.clone(), ..Added::one(&piece.into()) };
                cx.code.counting(1.into(), count.clone(), |_| put(cx, kind, site, &added))
            });
            seq(stacked.chain([index.increase(1)]))
        })
    }))
}

/// Scatters pieces over the free sites of a region.
///
/// ```lud
/// (place Random {"Disc1" "Disc2"} count:2)
/// ```
#[ludeme("place Random", uses(
    luck,
    marks.state if call.has("state"),
    marks.value if call.has("value"),
    places_pieces(call),
))]
fn scatter(
    cx: &Lowering,
    /// The board, if left out.
    region: Option<Lazy<Sites>>,
    pieces: Vec<String>,
    /// How many of each.
    #[named]
    count: Option<Int>,
    #[named] state: Option<Int>,
    #[named] value: Option<Int>,
    kind: Option<SiteType>,
) -> StartRule {
    StartRule(seq(pieces.iter().map(|name| {
        let added = Added {
            marks: Marks { state: state.clone(), rotation: None, value: value.clone() },
            ..Added::one(&named_piece(cx, name, "pieces").into())
        };
        let free = cx.lower_or(&region, cx.equipment.whole_board(kind)).without(cx.pieces.filled(kind));
        cx.code.local("free", free, |free| {
            cx.code.range("placed", 0, count.clone().unwrap_or(1.into()).min(free.get().count()), |placed| {
                let chosen = free.get().nth(chance::random(cx, &free.get().count(), placed));
                cx.code.bind("site", chosen, |site| seq([delete(free, site), put(cx, kind, site, &added)]))
            })
        })
    })))
}

/// Builds a shuffled stack, such as a deck of cards.
#[ludeme("place Random", uses(
    stacks,
    luck,
    marks.state if call.has("state"),
    marks.value if call.has("value"),
    places_pieces(call),
))]
fn shuffle(
    cx: &Lowering,
    pieces: Vec<String>,
    /// How many of each: one, if left out.
    #[named]
    count: Option<Vec<Int>>,
    #[named] state: Option<Int>,
    #[named] value: Option<Int>,
    site: Int,
    kind: Option<SiteType>,
) -> StartRule {
    let counts = count.into_iter().flatten().chain(std::iter::repeat(1.into()));
    let batches =
        pieces.iter().zip(counts).map(|(name, count)| Batch(named_piece(cx, name, "pieces"), count)).collect();
    shuffled(cx, batches, Marks { state, rotation: None, value }, &site, kind)
}

/// Builds a shuffled stack from so many of each piece.
#[ludeme("place Random", uses(stacks, luck, places_pieces(call)))]
fn shuffle_batches(cx: &Lowering, batches: Vec<Batch>, site: Int, kind: Option<SiteType>) -> StartRule {
    shuffled(cx, batches, Marks::default(), &site, kind)
}

/// So many of a piece, for a shuffled stack.
#[ludeme("count")]
fn batch(cx: &Lowering, piece: String, count: Int) -> Batch {
    Batch(named_piece(cx, &piece, "piece"), count)
}

fn shuffled(cx: &Lowering, batches: Vec<Batch>, marks: Marks, site: &Int, kind: Option<SiteType>) -> StartRule {
    StartRule(cx.code.local("pile", Ints::empty(), |pile| {
        let gathered = seq(batches
            .into_iter()
            .map(|Batch(piece, count)| cx.code.counting(1.into(), count, |_| pile.set(pile.get().push(piece)))));
        let dealt = cards::draw_all(cx, pile, |piece| put(cx, kind, site, &Added { marks, ..Added::one(piece) }));
        seq([gathered, dealt])
    }))
}

/// The piece that marks a site as somebody's.
fn marker(cx: &Lowering, role: Role) -> Int {
    let first_of = |owner: usize| {
        (1..cx.equipment.pieces.len()).find(|&piece| cx.equipment.pieces[piece].owner == owner).unwrap_or(0).into()
    };
    match role {
        Role::Neutral => first_of(0),
        Role::Shared | Role::All => first_of(cx.equipment.shared()),
        _ => cx.scope.player(role).less(cx.equipment.pieces.len()).choose(cx.scope.player(role), 0),
    }
}

/// Gives sites to a player.
#[ludeme("set")]
fn claim_sites(
    cx: &Lowering,
    role: Role,
    kind: Option<SiteType>,
    sites: Option<Vec<Int>>,
    region: Option<Sites>,
    coordinates: Option<Vec<String>>,
) -> StartRule {
    let added = Added::one(&marker(cx, role));
    StartRule(each_listed(cx, kind, (sites, region, coordinates), |site| put(cx, kind, site, &added)))
}

/// Gives a site to a player.
#[ludeme("set")]
fn claim_site(
    cx: &Lowering,
    role: Role,
    kind: Option<SiteType>,
    site: Option<Int>,
    #[named] coord: Option<String>,
) -> StartRule {
    let site = coord.and_then(|label| site_at(cx, kind, &label, "coord")).map(Int::from).or(site);
    claim_sites(cx, role, kind, site.map(|site| vec![site]), None, None)
}

/// Puts so many of the equipment's last piece, such as seeds, on sites.
#[ludeme("set Count", uses(counts, sets_counts))]
fn set_count(
    cx: &Lowering,
    count: Int,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    #[named] to: Option<Sites>,
) -> StartRule {
    let piece = Int::from(cx.equipment.pieces.len() - 1);
    StartRule(each_listed(cx, kind, (at.map(|site| vec![site]), to, None), |site| {
        let action = cx.actions().set_count(&Place::new(kind, site), &piece, &count);
        steps(cx, 1, cx.code.settle(&action))
    }))
}

/// Sets what a site costs, or its phase.
#[ludeme("set Cost", "set Phase", uses(sets_phases if call.is("set Phase")))]
fn set_site_number(
    cx: &Lowering,
    number: Int,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    #[named] to: Option<Sites>,
) -> StartRule {
    let which = if cx.calls.spelling() == "set Cost" { SiteNumber::Cost } else { SiteNumber::Phase };
    let numbers = cx.names.site_numbers(which, cx.equipment, kind);
    StartRule(each_listed(cx, kind, (at.map(|site| vec![site]), to, None), |site| {
        steps(cx, 1, numbers.store(site, number))
    }))
}

/// Sets a player's score or amount; everybody's, if no player is named.
#[ludeme("set Score", "set Amount", uses(scores if call.is("set Score")))]
fn set_figure(cx: &Lowering, role: Option<Role>, figure: Int) -> StartRule {
    let table = if cx.calls.spelling() == "set Score" { cx.state.scores } else { cx.state.amounts };
    let set = match role {
        None | Some(Role::Each | Role::All) => {
            seq((1..=cx.equipment.players).map(|player| table.store(player, &figure)))
        }
        Some(role) => table.store(cx.scope.player(role), figure),
    };
    let count = if matches!(role, None | Some(Role::Each | Role::All)) { cx.equipment.players } else { 1 };
    StartRule(steps(cx, count, seq([set, count_as_last_move(cx, &(-1).into())])))
}

/// Says who moves first, in place of P1.
#[ludeme("set Mover", extension)]
fn set_mover(cx: &Lowering, first: Role) -> StartRule {
    let first = cx.scope.player(first).max(1).min(cx.equipment.players);
    StartRule(seq([cx.state.next.set(cx.standings.successor(&first)), cx.state.mover.set(first)]))
}

/// Puts players in a team.
#[ludeme("set Team", uses(teams))]
fn set_team(cx: &Lowering, team: Int, members: Vec<Role>) -> StartRule {
    let is_player = |&role: &Role| cx.scope.player(role).at_most(cx.equipment.players).to_int();
    let count = Int::sum_of(members.iter().map(is_player));
    at_start(cx, &set::set_team(cx, team, members, None), &count)
}

/// Hides sites, or some things about them, from a player.
#[ludeme("set Hidden", uses(hidden))]
fn set_hidden(
    cx: &Lowering,
    data: Option<OneOrMany<HiddenData>>,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    sites: Option<Sites>,
    #[named] level: Option<Int>,
    hide: Option<Bool>,
    #[named] to: Role,
) -> StartRule {
    let players = Int::sum_of((1..=cx.equipment.players).map(|player| cx.scope.includes(to, player).to_int()));
    let site_count = if at.is_some() { 1.into() } else { sites.as_ref().map_or(0.into(), |sites| sites.count()) };
    let count = players.times(site_count).times(data.clone().map_or(1, |data| data.into_iter().count()));
    at_start(cx, &set::set_hidden(cx, data, kind, at, sites, level, hide, Either::Right(to), None), &count)
}

/// Starts a list that the game keeps with a number, or with the sites of a region.
#[ludeme("set RememberValue")]
fn set_remembered(
    cx: &Lowering,
    name: Option<String>,
    values: Either<Int, Sites>,
    #[named] unique: Option<Bool>,
) -> StartRule {
    let remember = |value: &Int| set::remember_value(cx, name, value.clone(), unique, None);
    let effects = match values {
        Either::Left(value) => remember(&value),
        Either::Right(sites) => cx.code.each("value", sites, remember),
    };
    at_start(cx, &effects, &1.into())
}

/// A start rule for each player, with `(player)` as that player.
#[ludeme("forEach Player")]
fn for_each_player(cx: &Lowering, rule: Lazy<StartRule>) -> StartRule {
    StartRule(seq((1..=cx.equipment.players).map(|player| cx.given(&[(Register::Player, &player.into())], &rule).0)))
}

/// A start rule for each player of a list, with `(player)` as that player.
#[ludeme("forEach")]
fn for_each_listed_player(cx: &Lowering, players: Ints, rule: Lazy<StartRule>) -> StartRule {
    StartRule(each_listed_player(cx, players, |cx| cx.lower(&rule).0))
}

/// A start rule for each team, with `(team)` as its players.
#[ludeme("forEach Team")]
fn for_each_team(cx: &Lowering, rule: Lazy<StartRule>) -> StartRule {
    StartRule(each_team(cx, |cx| cx.lower(&rule).0))
}

/// A start rule for each number from one to another, with `(value)` as that number.
#[ludeme("forEach Value")]
fn for_each_value(cx: &Lowering, #[named] min: Int, #[named] max: Int, rule: Lazy<StartRule>) -> StartRule {
    StartRule(cx.code.counting(min, max, |value| cx.given(&[(Register::Value, value)], &rule).0))
}

/// A start rule for each site of a region, with `(site)` as that site.
#[ludeme("forEach Site")]
fn for_each_site(
    cx: &Lowering,
    sites: Sites,
    #[named("if")] condition: Option<Lazy<Bool>>,
    rule: Lazy<StartRule>,
) -> StartRule {
    StartRule(cx.code.each("site", sites, |site| {
        cx.with(&[(Register::Site, site)], |cx| cx.holds(&[], &condition).then(cx.lower(&rule).0))
    }))
}
