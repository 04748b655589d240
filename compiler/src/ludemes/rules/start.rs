//! How a game is set up.

use ludc_ir::SiteSet;

use crate::lower::build::{delete, maybe};
use crate::lower::offer::consume;
use crate::lower::{Added, HiddenData, Marks, Place, Start};
use crate::ludemes::moves::set;
use crate::ludemes::prelude::*;

/// Plain code that changes the first position.
pub struct StartRule(pub Expr);

impl From<StartRule> for Expr {
    fn from(rule: StartRule) -> Self {
        rule.0
    }
}

/// So many of a piece.
pub struct Batch(usize, Int);

kind!(StartRule, "a start rule");
kind!(Batch, "a `(count …)` of a piece");

/// The rules that set the game up, in order.
#[ludeme("start")]
fn start(_: &mut Lowering, rules: OneOrMany<StartRule>) -> Start {
    Start(Expr::seq(rules.into_iter().map(Expr::from)))
}

impl Lowering {
    fn put(&mut self, kind: Option<SiteType>, site: &Expr, added: &Added) -> Expr {
        self.bind("site", site, |cx, site| {
            let action = cx.add(&Place::new(kind, site), added);
            Expr::seq([cx.settle(&action), cx.count_as_last_move(site)])
        })
    }

    /// Before the first move, Ludii's `(last To)` and `(last From)` are the site of the last step of the set-up.
    fn count_as_last_move(&self, site: &Expr) -> Expr {
        Expr::seq([self.state.last_from.set(site), self.state.last_to.set(site)])
    }

    /// The site with a coordinate. If there is none, that is an error at a parameter.
    fn site_at(&mut self, kind: Option<SiteType>, label: &str, parameter: &str) -> Option<usize> {
        let site = self.equipment.board.sites(self.kind(kind)).find(label);
        // Ludii stops at a single coordinate that is wrong, but passes over one in a list.
        if site.is_none() && parameter == "coord" {
            let error = Diagnostic::error(Code::NoSuchSite, format!("the board has no site \"{label}\""));
            self.report_at(self.origin_of(parameter), error.help("`ludc board` draws its coordinates"));
        }
        site
    }

    fn container_named(&mut self, name: &str) -> Option<(usize, std::ops::Range<usize>)> {
        let index = self.equipment.containers.iter().position(|container| container.name == name);
        if index.is_none() {
            self.report_at(
                self.origin_of("container"),
                Diagnostic::error(Code::InvalidValue, format!("there is no container \"{name}\"")),
            );
        }
        index.map(|index| (index, self.equipment.containers[index].range()))
    }

    /// Runs `body` for each site of whichever list was given.
    fn each_listed(
        &mut self,
        kind: Option<SiteType>,
        listed: Listed,
        body: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        let sites = match listed {
            (_, _, Some(labels)) => {
                Expr::ints(labels.iter().filter_map(|label| Some(self.site_at(kind, label, "coordinates")? as i32)))
            }
            (_, Some(region), _) => region,
            (sites, ..) => sites.into_iter().flatten().fold(Expr::ints([]), |list, site| list.push(site)),
        };
        self.each("site", sites, body)
    }

    /// Plays effects as a start rule.
    fn at_start(&mut self, effects: &Moves) -> StartRule {
        StartRule(consume(effects, &mut |offer| {
            Expr::seq([self.settle(&offer.actions), self.count_as_last_move(&(-1).into())])
        }))
    }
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
    cx: &mut Lowering,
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
    let (count, marks) = (count.unwrap_or(1.into()), Marks([state, rotation, value]));
    let added = |piece: usize| Added { piece: piece.into(), count: count.clone(), marks: marks.clone() };
    let is_shared =
        cx.equipment.piece_named(&piece).is_some_and(|piece| cx.equipment.pieces[piece].owner == cx.shared());
    if container.as_deref() == Some("Hand") && !is_shared && !piece.contains(|letter: char| letter.is_ascii_digit()) {
        return StartRule(Expr::seq((1..=cx.players()).map(|player| {
            let own = added(cx.named_piece(&format!("{piece}{player}"), "piece"));
            let hand = cx.container_named(&format!("Hand{player}")).map_or(0..0, |(_, sites)| sites);
            let free = Expr::from(hand.collect::<SiteSet>()).without(cx.occupied(None)).nth(0);
            cx.put(None, &free, &own)
        })));
    }
    let piece = cx.named_piece(&piece, "piece");
    StartRule(maybe(match container.as_ref().map(|name| (name, cx.container_named(name))) {
        // Ludii puts down the piece that has the hand's number, whichever was named.
        Some((name, Some((hand, sites)))) if name.contains("Hand") => {
            Some(cx.put(None, &sites.start.into(), &added(hand)))
        }
        Some((_, found)) => {
            found.map(|(_, sites)| cx.put(kind, &site.unwrap_or(0.into()).plus(sites.start), &added(piece)))
        }
        None => coord
            .and_then(|label| cx.site_at(kind, &label, "coord"))
            .map(Expr::from)
            .or(site)
            .map(|site| cx.put(kind, &site, &added(piece))),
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
    cx: &mut Lowering,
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
    let added = Added { piece: cx.named_piece(&piece, "piece").into(), count, marks: Marks([state, rotation, value]) };
    StartRule(cx.each_listed(kind, (sites, region, coordinates), |cx, site| cx.put(kind, site, &added)))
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
    cx: &mut Lowering,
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
    let pieces: Vec<_> = names.map(|(name, parameter)| cx.named_piece(name, parameter)).collect();
    let site = coord.and_then(|label| cx.site_at(kind, &label, "coord")).map(Expr::from).or(site);
    let (listed, count) = match container.and_then(|name| cx.container_named(&name)) {
        // In a container, Ludii puts down one of each whatever the count.
        Some((_, all)) => (
            (
                Some(site.map_or_else(|| all.clone().map(Expr::from).collect(), |site| vec![site.plus(all.start)])),
                None,
                None,
            ),
            None,
        ),
        None => ((site.map(|site| vec![site]).or(sites), region, coordinates), count),
    };
    let marks = Marks([state, rotation, value]);
    StartRule(cx.local("index", 0, |cx, index| {
        cx.each_listed(kind, listed, |cx, site| {
            let count = counts.map(|counts| counts.item(index)).or(count).unwrap_or(1.into());
            let stacked = pieces.iter().map(|&piece| {
                let added = Added { marks: marks.clone(), ..Added::one(&piece.into()) };
                cx.counting(1.into(), count.clone(), |cx, _| cx.put(kind, site, &added))
            });
            Expr::seq(stacked.chain([index.increase(1)]))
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
    cx: &mut Lowering,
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
    StartRule(Expr::seq(pieces.iter().map(|name| {
        let added = Added {
            marks: Marks([state.clone(), None, value.clone()]),
            ..Added::one(&cx.named_piece(name, "pieces").into())
        };
        let free = cx.lower_or(&region, cx.board(kind)).without(cx.filled(kind));
        cx.local("free", free, |cx, free| {
            cx.range("placed", 0, count.clone().unwrap_or(1.into()).min(free.get().count()), |cx, placed| {
                let chosen = free.get().nth(cx.random(&free.get().count(), placed));
                cx.bind("site", chosen, |cx, site| Expr::seq([delete(free, site), cx.put(kind, site, &added)]))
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
    cx: &mut Lowering,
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
    let batches = pieces.iter().zip(counts).map(|(name, count)| Batch(cx.named_piece(name, "pieces"), count)).collect();
    shuffled(cx, batches, Marks([state, None, value]), &site, kind)
}

/// Builds a shuffled stack from so many of each piece.
#[ludeme("place Random", uses(stacks, luck, places_pieces(call)))]
fn shuffle_batches(cx: &mut Lowering, batches: Vec<Batch>, site: Int, kind: Option<SiteType>) -> StartRule {
    shuffled(cx, batches, Marks::default(), &site, kind)
}

/// So many of a piece, for a shuffled stack.
#[ludeme("count")]
fn batch(cx: &mut Lowering, piece: String, count: Int) -> Batch {
    Batch(cx.named_piece(&piece, "piece"), count)
}

fn shuffled(cx: &mut Lowering, batches: Vec<Batch>, marks: Marks, site: &Int, kind: Option<SiteType>) -> StartRule {
    StartRule(cx.local("pile", Expr::ints([]), |cx, pile| {
        let gathered = Expr::seq(
            batches
                .into_iter()
                .map(|Batch(piece, count)| cx.counting(1.into(), count, |_, _| pile.set(pile.get().push(piece)))),
        );
        let dealt = cx.range("dealt", 0, pile.get().length(), |cx, dealt| {
            let chosen = cx.random(&pile.get().length(), dealt);
            cx.bind("chosen", chosen, |cx, chosen| {
                Expr::seq([
                    cx.put(kind, site, &Added { marks, ..Added::one(&pile.get().item(chosen)) }),
                    pile.set(pile.get().remove_item(chosen)),
                ])
            })
        });
        Expr::seq([gathered, dealt])
    }))
}

/// The piece that marks a site as somebody's.
fn marker(cx: &Lowering, role: Role) -> Int {
    let first_of = |owner: usize| {
        (1..cx.equipment.pieces.len()).find(|&piece| cx.equipment.pieces[piece].owner == owner).unwrap_or(0).into()
    };
    match role {
        Role::Neutral => first_of(0),
        Role::Shared | Role::All => first_of(cx.shared()),
        _ => cx.player(role).less(cx.equipment.pieces.len()).choose(cx.player(role), 0),
    }
}

/// Gives sites to a player.
#[ludeme("set")]
fn claim_sites(
    cx: &mut Lowering,
    role: Role,
    kind: Option<SiteType>,
    sites: Option<Vec<Int>>,
    region: Option<Sites>,
    coordinates: Option<Vec<String>>,
) -> StartRule {
    let added = Added::one(&marker(cx, role));
    StartRule(cx.each_listed(kind, (sites, region, coordinates), |cx, site| cx.put(kind, site, &added)))
}

/// Gives a site to a player.
#[ludeme("set")]
fn claim_site(
    cx: &mut Lowering,
    role: Role,
    kind: Option<SiteType>,
    site: Option<Int>,
    #[named] coord: Option<String>,
) -> StartRule {
    let site = coord.and_then(|label| cx.site_at(kind, &label, "coord")).map(Expr::from).or(site);
    claim_sites(cx, role, kind, site.map(|site| vec![site]), None, None)
}

/// Puts so many of the equipment's last piece, such as seeds, on sites.
#[ludeme("set Count", uses(counts, sets_counts))]
fn set_count(
    cx: &mut Lowering,
    count: Int,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    #[named] to: Option<Sites>,
) -> StartRule {
    let piece = Expr::from(cx.equipment.pieces.len() - 1);
    StartRule(cx.each_listed(kind, (at.map(|site| vec![site]), to, None), |cx, site| {
        let action = cx.set_count(&Place::new(kind, site), &piece, &count);
        cx.settle(&action)
    }))
}

/// Sets what a site costs, or its phase.
#[ludeme("set Cost", "set Phase", uses(sets_phases if call.is("set Phase")))]
fn set_site_number(
    cx: &mut Lowering,
    number: Int,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    #[named] to: Option<Sites>,
) -> StartRule {
    let numbers = cx.site_numbers(if cx.spelling() == "set Cost" { "cost" } else { "phase" }, kind);
    StartRule(cx.each_listed(kind, (at.map(|site| vec![site]), to, None), |_, site| numbers.store(site, number)))
}

impl Lowering {
    /// By site, what `(set Cost …)` or `(set Phase …)` has given it. A phase that was not set is -1.
    pub(crate) fn site_numbers(&mut self, name: &'static str, kind: Option<SiteType>) -> ludc_ir::Var {
        self.cached((name, self.kind(kind)), |cx| {
            let numbers = cx.vars.add(name, ludc_ir::Type::Array, ludc_ir::Class::State);
            (cx.vars[numbers].len, cx.vars[numbers].initial) = (cx.board(kind).len(), -i64::from(name == "phase"));
            numbers
        })
    }
}

/// Sets a player's score or amount; everybody's, if no player is named.
#[ludeme("set Score", "set Amount", uses(scores if call.is("set Score")))]
fn set_figure(cx: &mut Lowering, role: Option<Role>, figure: Int) -> StartRule {
    let table = if cx.spelling() == "set Score" { cx.state.scores } else { cx.state.amounts };
    let set = match role {
        None | Some(Role::Each | Role::All) => Expr::seq((1..=cx.players()).map(|player| table.store(player, &figure))),
        Some(role) => table.store(cx.player(role), figure),
    };
    StartRule(Expr::seq([set, cx.count_as_last_move(&(-1).into())]))
}

/// Says who moves first, in place of P1.
#[ludeme("set Mover", extension)]
fn set_mover(cx: &mut Lowering, first: Role) -> StartRule {
    let first = cx.player(first).max(1).min(cx.players());
    StartRule(Expr::seq([cx.state.next.set(cx.successor(&first)), cx.state.mover.set(first)]))
}

/// Puts players in a team.
#[ludeme("set Team", uses(teams))]
fn set_team(cx: &mut Lowering, team: Int, members: Vec<Role>) -> StartRule {
    let effect = set::set_team(cx, team, members, None);
    cx.at_start(&effect)
}

/// Hides sites, or some things about them, from a player.
#[ludeme("set Hidden", uses(hidden))]
fn set_hidden(
    cx: &mut Lowering,
    data: Option<OneOrMany<HiddenData>>,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    sites: Option<Sites>,
    #[named] level: Option<Int>,
    hide: Option<Bool>,
    #[named] to: Role,
) -> StartRule {
    let effect = set::set_hidden(cx, data, kind, at, sites, level, hide, Either::Right(to), None);
    cx.at_start(&effect)
}

/// Starts a list that the game keeps with a number, or with the sites of a region.
#[ludeme("set RememberValue")]
fn set_remembered(
    cx: &mut Lowering,
    name: Option<String>,
    values: Either<Int, Sites>,
    #[named] unique: Option<Bool>,
) -> StartRule {
    let remember = |cx: &mut Lowering, value: &Expr| set::remember_value(cx, name, value.clone(), unique, None);
    let effects = match values {
        Either::Left(value) => remember(cx, &value),
        Either::Right(sites) => cx.each("value", sites, remember),
    };
    cx.at_start(&effects)
}

/// A start rule for each player, with `(player)` as that player.
#[ludeme("forEach Player")]
fn for_each_player(cx: &mut Lowering, rule: Lazy<StartRule>) -> StartRule {
    StartRule(Expr::seq((1..=cx.players()).map(|player| cx.given(&[(Register::Player, &player.into())], &rule).0)))
}

/// A start rule for each player of a list, with `(player)` as that player.
#[ludeme("forEach")]
fn for_each_listed_player(cx: &mut Lowering, players: Ints, rule: Lazy<StartRule>) -> StartRule {
    StartRule(cx.each_listed_player(players, &rule))
}

/// A start rule for each team, with `(team)` as its players.
#[ludeme("forEach Team")]
fn for_each_team(cx: &mut Lowering, rule: Lazy<StartRule>) -> StartRule {
    StartRule(cx.each_team(|cx| cx.lower(&rule).0))
}

/// A start rule for each number from one to another, with `(value)` as that number.
#[ludeme("forEach Value")]
fn for_each_value(cx: &mut Lowering, #[named] min: Int, #[named] max: Int, rule: Lazy<StartRule>) -> StartRule {
    StartRule(cx.counting(min, max, |cx, value| cx.given(&[(Register::Value, value)], &rule).0))
}

/// A start rule for each site of a region, with `(site)` as that site.
#[ludeme("forEach Site")]
fn for_each_site(
    cx: &mut Lowering,
    sites: Sites,
    #[named("if")] condition: Option<Lazy<Bool>>,
    rule: Lazy<StartRule>,
) -> StartRule {
    StartRule(cx.each("site", sites, |cx, site| {
        cx.with(&[(Register::Site, site)], |cx| cx.holds(&[], &condition).then(cx.lower(&rule).0))
    }))
}
