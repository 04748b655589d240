//! Conditions on sites and on the pieces there.

use ludc_ir::Expr;
use ludc_ir::{Op, SiteSet};

use crate::lower::owners;
use crate::ludemes::int::Census;
use crate::ludemes::locus::Locus;
use crate::ludemes::players::PlayerRef;
use crate::ludemes::prelude::*;
use crate::ludemes::sites::require_board;
use crate::position::HiddenData;

/// True when no piece stands on a site. A site that does not exist is not empty, so a move guarded by this test
/// cannot land on one.
///
/// ```lud
/// (move Step (to if:(is Empty (to))))
/// ```
#[ludeme("is Empty")]
fn is_empty(pieces: &Pieces, kind: Option<SiteType>, site: Int) -> Bool {
    pieces.is_empty(kind, &site)
}

/// True when a piece stands on a site.
#[ludeme("is Occupied")]
fn is_occupied(pieces: &Pieces, kind: Option<SiteType>, site: Int) -> Bool {
    pieces.filled(kind).contains(site)
}

/// True when the board has no empty site.
#[ludeme("is Full")]
fn is_full(pieces: &Pieces) -> Bool {
    pieces.empty(None).any().negated()
}

/// True when a region has a site, or a list has a number. Given several, it must have them all.
///
/// ```lud
/// (is In (last To) (sites Top))
/// ```
#[ludeme("is In")]
fn is_in(
    cx: &Lowering,
    /// `(to)` if left out.
    wanted: Option<OneOrMany<Int>>,
    collection: Either<Sites, Ints>,
) -> Bool {
    let wanted = wanted.map_or_else(|| vec![cx.scope.get(Register::To)], Vec::from);
    match collection {
        Either::Left(region) => holds_all(cx, region, &wanted, |region, site| has_site(cx, region, site)),
        Either::Right(list) => holds_all(cx, list, &wanted, |list, number| cx.code.list_holds(list, number)),
    }
}

fn holds_all<T: Collection>(cx: &Lowering, collection: T, wanted: &[Int], holds: impl Fn(&T, &Int) -> Bool) -> Bool {
    match wanted {
        [wanted] => holds(&collection, wanted),
        several => cx.code.bind("all", collection, |all| Bool::all_of(several.iter().map(|wanted| holds(all, wanted)))),
    }
}

/// Games also write `(sites {…})` for numbers that are no sites, which no set could hold.
fn has_site(cx: &Lowering, region: &Sites, site: &Int) -> Bool {
    fn is_listed(region: &Expr) -> bool {
        *region.op() == Op::Single || (*region.op() == Op::Union && region.args().iter().any(is_listed))
    }
    fn test(region: &Expr, site: &Int) -> Bool {
        match region.parts() {
            (Op::Single, [only]) => site.equals(Int::from_ir(only.clone())).and(site.at_least(0)),
            (Op::Union, [left, right]) if is_listed(region) => test(left, site).or(test(right, site)),
            _ => Sites::from_ir(region.clone()).contains(site),
        }
    }
    if cx.features.pends_numbers && *region == cx.state.pending.get() {
        return cx.code.share("site", site, |site| {
            site.less(cx.equipment.total_sites)
                .choose(region.contains(site), cx.state.pending_numbers.get().find(site).at_least(0))
        });
    }
    if is_listed(region.ir()) {
        cx.code.share("site", site, |site| test(region.ir(), site))
    } else {
        region.contains(site)
    }
}

/// True when a piece with this number is on a site, or anywhere in a region. The site is `(last To)` if left out.
#[ludeme("is Within")]
fn is_within(
    pieces: &Pieces,
    state: &State,
    piece: Int,
    kind: Option<SiteType>,
    #[named] at: Option<Int>,
    #[named("in")] region: Option<Sites>,
) -> Bool {
    let sites = pieces.sites_of(kind, &piece);
    match region {
        Some(region) => sites.intersect(region).any(),
        None => sites.contains(at.unwrap_or(state.last_to.get())),
    }
}

/// True when there are no pieces, on the board or in hands. The arguments are those of `(count Pieces …)`.
///
/// ```lud
/// (no Pieces Next)
/// ```
#[ludeme("no Pieces")]
fn no_pieces(
    cx: &Lowering,
    kind: Option<SiteType>,
    role: Option<Role>,
    #[named] of: Option<Int>,
    name: Option<String>,
    #[named("in")] region: Option<Sites>,
) -> Bool {
    let phantoms = cx.pieces.phantoms.counted.filter(|_| role == Some(Role::All) && name.is_none());
    let phantoms = phantoms.map(|all| region.iter().fold(all.get(), |all, region| all.intersect(region)));
    let found = Census::new(cx, kind, role, of, name, region).sites(cx);
    phantoms.into_iter().fold(found, |found, phantoms| found.union(phantoms)).any().negated()
}

/// True when every `(site)` of a region passes a test, and no two hold the same piece or are both empty.
#[ludeme("all Different")]
fn all_different(cx: &Lowering, region: Sites, #[named("if")] condition: Lazy<Bool>) -> Bool {
    cx.code.bind("region", region, |region| {
        let spoilt = cx.code.exists("site", region, |site| {
            let is_repeated =
                owners::among_like_pieces(cx, None, site, |alike| alike.intersect(region).count().greater(1));
            cx.given(&[(Register::Site, site)], &condition).negated().or(is_repeated)
        });
        spoilt.negated()
    })
}

/// True when a site is a neighbour of another, or of any site of a region.
#[ludeme("is Related")]
fn is_related(
    equipment: &Equipment,
    tables: &Tables,
    relation: Relation,
    kind: Option<SiteType>,
    site: Int,
    others: Locus,
) -> Bool {
    let kind = equipment.kind(kind);
    match (kind, relation) {
        (SiteType::Edge, Relation::Diagonal | Relation::OffDiagonal) => false.into(),
        // To Ludii an edge is its own neighbour.
        (SiteType::Edge, _) => {
            let ends = tables.incidence(kind, SiteType::Vertex).at(site);
            tables.incidence(SiteType::Vertex, kind).around(ends).intersect(others.0).any()
        }
        (SiteType::Cell, _) => tables.neighbours_in(relation.into(), Some(kind)).around(others.0).contains(site),
        (SiteType::Vertex, _) => tables.neighbours_in(relation.into(), Some(kind)).at(site).intersect(others.0).any(),
    }
}

/// True when a vertex is on the ground, or rests on pieces all round. It is `(to)` if left out.
#[ludeme("is Flat")]
fn is_flat(cx: &Lowering, site: Option<Int>) -> Bool {
    let vertices = cx.equipment.board.sites(SiteType::Vertex);
    let ground: SiteSet = (0..vertices.len()).filter(|&vertex| vertices.layer(vertex) == 0).collect();
    cx.code.share("site", &site.unwrap_or(cx.scope.get(Register::To)), |site| {
        let gaps = cx
            .tables
            .neighbours_in(Direction::Downward, Some(SiteType::Vertex))
            .at(site)
            .without(cx.pieces.filled(Some(SiteType::Vertex)));
        Sites::from(ground).contains(site).or(gaps.any().negated())
    })
}

/// True when a site, or one thing about it, is hidden from a player.
#[ludeme("is Hidden")]
fn is_hidden(
    pieces: &Pieces,
    data: Option<HiddenData>,
    kind: Option<SiteType>,
    #[named] at: Int,
    #[named] level: Option<Int>,
    #[named] to: PlayerRef,
) -> Bool {
    pieces.is_hidden(data, kind, &at, &level.unwrap_or(0.into()), &to.index)
}

/// True when the pieces stand in a given arrangement.
///
/// Without stacks, each site must hold the piece at its place in the list. With stacks, the list is one stack from the
/// bottom up, which any of the sites may hold.
#[ludeme("is Target")]
fn is_target(
    cx: &Lowering,
    /// It must be the board.
    container: Option<Either<i32, String>>,
    pieces: Vec<i32>,
    /// The whole board if left out.
    sites: Option<OneOrMany<i32>>,
) -> Bool {
    require_board(cx, container);
    let sites: Vec<Int> = match sites {
        Some(sites) => sites.iter().map(|&site| site.into()).collect(),
        None => cx.equipment.whole_board(None).iter().map(Int::from).collect(),
    };
    if !cx.features.stacks {
        let matches = sites.iter().zip(&pieces).map(|(site, &piece)| cx.pieces.what(None, site).equals(piece));
        return Bool::all_of(matches).and(sites.len() == pieces.len());
    }
    if cx.limits.count_work(sites.len() * pieces.len()).is_err() {
        return false.into();
    }
    // On the whole board, Ludii looks no further than the first stack of another height.
    let is_whole_board = cx.calls.running().is_some_and(|call| call.arg("sites").is_none());
    let mut reached = Bool::from(true);
    Bool::any_of(sites.iter().map(|site| {
        let is_as_high = reached.and(cx.pieces.height(None, site).equals(pieces.len()));
        if is_whole_board {
            reached = is_as_high.clone();
        }
        is_as_high.and(Bool::all_of(
            pieces.iter().enumerate().map(|(level, &piece)| cx.pieces.what_at(None, site, &level.into()).equals(piece)),
        ))
    }))
}
