//! The ludemes that draw a board's graph. `ludc_board` does the geometry.

mod figures;
mod float;
mod operators;
mod tilings;

use ludc_board::{BoardError, Graph, Polygon, Position};

use crate::ludemes::prelude::*;

/// A graph, unless a mistake in it has been reported.
pub struct Drawing(pub Option<Graph>);

kind!(Drawing, "a board's shape");

/// A polygon, unless a mistake in it has been reported.
pub struct Poly(Option<Polygon>);

kind!(Poly, "a `(poly …)`");

type Outcome<T> = Result<T, BoardError>;

impl Drawing {
    pub fn new(cx: &Lowering, graph: Outcome<Graph>) -> Self {
        let vertices = graph.as_ref().map_or(0, |graph| graph.count(SiteType::Vertex));
        Self(cx.limits.count_vertices(vertices).ok().and_then(|()| reported(cx, graph)))
    }

    fn change(self, cx: &Lowering, change: impl FnOnce(Graph) -> Outcome<Graph>) -> Self {
        self.0.map_or(Self(None), |graph| Self::new(cx, change(graph)))
    }
}

/// The value, or else nothing once the error has been reported.
pub fn reported<T>(cx: &Lowering, outcome: Outcome<T>) -> Option<T> {
    let report = |error: BoardError| {
        let code = if matches!(error, BoardError::TooLarge { .. }) { Code::LimitExceeded } else { Code::InvalidValue };
        cx.diagnostics.report(Diagnostic::error(code, error.to_string()));
    };
    outcome.map_err(report).ok()
}

/// What the enclosing board is played on. Sizes count those sites, so `(square 9)` differs for Go and for Shogi.
fn played_on(cx: &Lowering) -> SiteType {
    let kind = cx.calls.enclosing().find_map(|call| match call.spelling {
        "board" => SiteType::from_name(call.arg("use")?.as_name()?),
        "surakartaBoard" => Some(SiteType::Vertex),
        _ => None,
    });
    kind.unwrap_or(SiteType::Cell)
}

fn position(numbers: &[Float]) -> Outcome<Position> {
    match *numbers {
        [x, y] => Ok([x as f32, y as f32, 0.0]),
        [x, y, z, ..] => Ok([x as f32, y as f32, z as f32]),
        _ => Err(BoardError::Invalid("a point needs two or three coordinates")),
    }
}

fn positions(points: &[Vec<Float>]) -> Outcome<Vec<Position>> {
    points.iter().map(|point| position(point)).collect()
}

fn ends<T: Copy>(items: &[T]) -> Outcome<[T; 2]> {
    items.first_chunk().copied().ok_or(BoardError::Invalid("an edge needs two ends"))
}

/// A closed path through some points, for cutting a board to shape.
///
/// ```lud
/// (poly {{0 0} {0 4} {4 0}})
/// ```
#[ludeme("poly")]
fn poly(
    cx: &Lowering,
    /// The corners, clockwise.
    corners: Either<Vec<Vec<Dim>>, Vec<Vec<Float>>>,
    /// How many times to repeat the corners round the origin.
    #[named("rotns")]
    rotations: Option<i32>,
) -> Poly {
    let corners = match corners {
        Either::Left(whole) => whole.iter().map(|point| point.iter().map(|&number| number.into()).collect()).collect(),
        Either::Right(corners) => corners,
    };
    let flat = |corners: Vec<Position>| corners.iter().map(|&[x, y, _]| [x, y]).collect::<Vec<_>>();
    Poly(reported(cx, positions(&corners).and_then(|corners| Polygon::new(&flat(corners), rotations.unwrap_or(0)))))
}
