//! Lists of numbers, and the numbers that describe one.

use crate::code::{append, listed_set};
use crate::ludemes::locus::Locus;
use crate::ludemes::prelude::*;

/// The numbers of a region's sites, from the lowest up; or a list as it is written.
#[ludeme("array")]
fn array(code: &Builder, items: Either<Ints, Sites>) -> Ints {
    match items {
        Either::Left(list) => list,
        Either::Right(sites) => match sites.as_sites() {
            Some(sites) => Ints::of(sites.iter().map(|site| site as i32)),
            None => code.collect(|list| code.each("site", sites, |site| append(list, site))),
        },
    }
}

/// The numbers that `(remember Value …)` has kept under a name, the oldest first.
#[ludeme("values Remembered")]
fn remembered(names: &Names, name: Option<String>) -> Ints {
    names.memory(name.as_deref()).get()
}

/// A number for each pair of a `(from)` and a `(to)` site. The second region may depend on `(from)`.
///
/// ```lud
/// (+ (results from:(sites Occupied by:Mover) to:0 (row of:(from))))
/// ```
#[ludeme("results")]
fn results(cx: &Lowering, #[named] from: Locus, #[named] to: Lazy<Locus>, number: Lazy<Int>) -> Ints {
    cx.code.collect(|list| {
        cx.code.each("from", from.0, |from| {
            let to = cx.given(&[(Register::From, from)], &to);
            cx.code
                .each("to", to.0, |to| append(list, cx.given(&[(Register::From, from), (Register::To, to)], &number)))
        })
    })
}

/// The first list if the condition holds; else the second, or an empty one.
#[ludeme("if")]
fn chosen(cx: &Lowering, condition: Bool, then: Lazy<Ints>, otherwise: Option<Lazy<Ints>>) -> Ints {
    cx.code.branch(&condition, || cx.lower(&then), || cx.lower_or(&otherwise, Ints::empty()))
}

/// The first list, and then each number of the second that is new.
#[ludeme("union")]
fn union(left: Ints, right: Ints) -> Ints {
    left.merge(&right)
}

/// The first list, and then each number of the others that is new.
#[ludeme("union")]
fn union_of(lists: Vec<Ints>) -> Ints {
    lists.into_iter().reduce(union).unwrap_or_else(Ints::empty)
}

/// The items of `list` that `other` holds.
fn sifted(cx: &Lowering, list: &Ints, other: &Ints) -> Ints {
    cx.code.bind("other", other, |other| {
        cx.code.collect(|kept| cx.code.each_item(list, |item| cx.code.list_holds(other, item).then(append(kept, item))))
    })
}

/// The items of the second list that the first holds.
#[ludeme("intersection")]
fn intersection(cx: &Lowering, left: Ints, right: Ints) -> Ints {
    sifted(cx, &right, &left)
}

/// The items of the first list that all the others hold.
#[ludeme("intersection")]
fn intersection_of(cx: &Lowering, lists: Vec<Ints>) -> Ints {
    lists.into_iter().reduce(|left, right| sifted(cx, &left, &right)).unwrap_or_else(Ints::empty)
}

/// A list without the first copy of a number, or of each number of another list in turn.
#[ludeme("difference")]
fn difference(code: &Builder, list: Ints, left_out: Either<Ints, Int>) -> Ints {
    let without = |list: &Ints, number: &Int| list.remove_item(list.find(number));
    match left_out {
        Either::Left(other) => code
            .accumulate("rest", list, |rest| code.each_item(&other, |number| rest.set(without(&rest.get(), number)))),
        Either::Right(number) => code.bind("list", list, |list| without(list, &number)),
    }
}

/// The rotations at which a piece faces some directions.
#[ludeme("rotations", uses(marks.rotation))]
fn rotations(cx: &Lowering, directions: OneOrMany<Direction>) -> Ints {
    let equipment = cx.equipment;
    let sites = equipment.board.sites(cx.equipment.kind(None));
    let per_side = equipment.board.num_edges().map(|sides| sites.supported_directions(Relation::All).len() / sides);
    let Some(per_side) = per_side.filter(|&per_side| per_side > 0) else {
        cx.diagnostics.invalid("rotations need a board of squares, triangles or hexagons");
        return Ints::empty();
    };
    let headings = directions.iter().flat_map(|direction| match direction.relation() {
        Some(relation) => sites.supported_directions(relation),
        None => std::slice::from_ref(direction),
    });
    let mut rotations = Vec::new();
    for rotation in headings.filter_map(|heading| heading.compass_index()).map(|index| (index / per_side) as i32) {
        if !rotations.contains(&rotation) {
            rotations.push(rotation);
        }
    }
    Ints::of(rotations)
}

/// How many items a list has.
#[ludeme("size Array")]
fn size(code: &Builder, list: Ints) -> Int {
    code.list_length(&list)
}

/// The item of a list that has `index` others before it, or -1.
#[ludeme("arrayValue")]
fn item(list: Ints, #[named] index: Int) -> Int {
    listed_set(&list).map_or_else(|| list.item(&index), |sites| sites.nth(&index))
}

/// How often a list holds a number.
#[ludeme("count Value")]
fn count_value(cx: &Lowering, number: Int, #[named("in")] list: Ints) -> Int {
    cx.code
        .bind("wanted", number, |number| cx.code.fold(&list, 0, |count, item| count.plus(item.equals(number).to_int())))
}
