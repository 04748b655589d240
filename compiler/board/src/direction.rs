//! The names of directions, and how one turns into another.

use Direction::*;

named_enum! {
    /// A direction that does not depend on the way a piece faces: one heading (`NE`), or a class of them (`Diagonal`).
    ///
    /// The order is Ludii's. It decides which of two equally good radials continues a line.
    pub enum Direction {
        All, Angled, Adjacent, Axial, Orthogonal, Diagonal, OffDiagonal, SameLayer, Upward, Downward, Rotational,
        Base, Support,
        N, E, S, W, NE, SE, NW, SW, NNW, WNW, WSW, SSW, SSE, ESE, ENE, NNE,
        CW, CCW, In, Out,
        U, UN, UNE, UE, USE, US, USW, UW, UNW,
        D, DN, DNE, DE, DSE, DS, DSW, DW, DNW,
    }
}

named_enum! {
    /// A way in which two sites are neighbours.
    pub enum Relation { Orthogonal, Diagonal, OffDiagonal, Adjacent, All }
}

named_enum! {
    /// A direction as seen by a piece that faces somewhere.
    pub enum RelativeDirection {
        Forward, Backward, Rightward, Leftward, Forwards, Backwards, Rightwards, Leftwards,
        FL, FLL, FLLL, BL, BLL, BLLL, FR, FRR, FRRR, BR, BRR, BRRR,
        SameDirection, OppositeDirection,
    }
}

// Each ring of headings runs clockwise.
const AROUND: [Direction; 4] = [Out, CW, In, CCW];
pub(crate) const RISING: [Direction; 8] = [UN, UNE, UE, USE, US, USW, UW, UNW];
pub(crate) const FALLING: [Direction; 8] = [DN, DNE, DE, DSE, DS, DSW, DW, DNW];

impl Direction {
    /// The points of the compass, clockwise from north.
    pub const COMPASS: [Direction; 16] = [N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW];

    /// Whether this is one heading, which a piece can face, rather than a class of them.
    pub fn is_facing(self) -> bool {
        self >= N
    }

    /// The place of this direction in [`Self::COMPASS`].
    pub fn compass_index(self) -> Option<usize> {
        Self::COMPASS.iter().position(|&point| point == self)
    }

    /// The relation of the same name, if there is one.
    pub fn relation(self) -> Option<Relation> {
        Relation::VALUES.iter().copied().find(|&relation| Direction::from(relation) == self)
    }

    /// The reverse heading. A class of directions is left as it is, here and in the other turns.
    pub fn opposite(self) -> Direction {
        match (self, self.on_ring()) {
            (U, _) => D,
            (D, _) => U,
            (_, Some((ring, place))) if ring == RISING => FALLING[(place + 4) % 8],
            (_, Some((ring, place))) if ring == FALLING => RISING[(place + 4) % 8],
            (_, Some((ring, place))) => ring[(place + ring.len() / 2) % ring.len()],
            (_, None) => self,
        }
    }

    /// The next heading anticlockwise: a sixteenth of a turn, on the compass.
    pub fn left(self) -> Direction {
        match self {
            // Ludii turns these three as no geometry would.
            CW => In,
            In => CW,
            CCW => Out,
            _ => self.turned(-1),
        }
    }

    /// The next heading clockwise: a sixteenth of a turn, on the compass.
    pub fn right(self) -> Direction {
        self.turned(1)
    }

    /// A quarter turn anticlockwise. Off the compass, Ludii turns by one heading only.
    fn leftward(self) -> Direction {
        if self.compass_index().is_some() { self.turned(-4) } else { self.left() }
    }

    /// A quarter turn clockwise. Off the compass, Ludii turns by one heading only.
    fn rightward(self) -> Direction {
        if self.compass_index().is_some() { self.turned(4) } else { self.right() }
    }

    /// The key by which a board's headings are listed. The rings share their numbers, so they interleave.
    pub(crate) fn rank(self) -> usize {
        match (self, self.on_ring()) {
            (U, _) => 9,
            (_, Some((ring, place))) if ring == RISING => place + 10,
            (_, Some((ring, place))) if ring == FALLING => place + 1,
            (_, place) => place.map_or(0, |(_, place)| place),
        }
    }

    fn on_ring(self) -> Option<(&'static [Direction], usize)> {
        let rings: [&[Direction]; 4] = [&Self::COMPASS, &AROUND, &RISING, &FALLING];
        rings.into_iter().find_map(|ring| Some((ring, ring.iter().position(|&heading| heading == self)?)))
    }

    fn turned(self, by: isize) -> Direction {
        self.on_ring().map_or(self, |(ring, place)| ring[(place + ring.len()).wrapping_add_signed(by) % ring.len()])
    }
}

impl From<Relation> for Direction {
    fn from(relation: Relation) -> Direction {
        match relation {
            Relation::Orthogonal => Orthogonal,
            Relation::Diagonal => Diagonal,
            Relation::OffDiagonal => OffDiagonal,
            Relation::Adjacent => Adjacent,
            Relation::All => All,
        }
    }
}

impl RelativeDirection {
    /// The headings among `supported` that this means to a piece that faces `facing`.
    ///
    /// `SameDirection` and `OppositeDirection` depend on the last move, and give nothing here.
    pub fn resolve(self, facing: Direction, supported: &[Direction]) -> Vec<Direction> {
        use RelativeDirection::*;
        type Turn = fn(Direction) -> Direction;
        let sweep = |after: Direction, turn: Turn| {
            std::iter::successors(Some(turn(after)), move |&heading| Some(turn(heading))).take(Direction::COMPASS.len())
        };
        let only = |heading| supported.iter().copied().find(|&known| known == heading).into_iter().collect();
        let first = |after, turn| sweep(after, turn).filter(|heading| supported.contains(heading)).take(1).collect();
        let between = |after, turn, before| {
            let arc = sweep(after, turn).take_while(|&heading| heading != before);
            arc.filter(|heading| supported.contains(heading)).collect()
        };
        let back = facing.opposite();
        match self {
            Forward => only(facing),
            Backward => only(back),
            Rightward => only(facing.rightward()),
            Leftward => only(facing.leftward()),
            Forwards => between(facing.leftward(), Direction::right, facing.rightward()),
            Backwards => between(back.leftward(), Direction::right, back.rightward()),
            Rightwards => between(facing, Direction::right, back),
            Leftwards => between(facing, Direction::left, back),
            // In Ludii the extra letters turn no further, and `BL` is to the left of one who faces backwards.
            FL | FLL | FLLL => first(facing, Direction::left),
            FR | FRR | FRRR => first(facing, Direction::right),
            BL | BLL | BLLL => first(back, Direction::left),
            BR | BRR | BRRR => first(back, Direction::right),
            SameDirection | OppositeDirection => Vec::new(),
        }
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DirectionSet(u64);

impl DirectionSet {
    pub const fn of(directions: &[Direction]) -> Self {
        match directions {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u32 & 1 == 1
    }

    pub fn add(&mut self, directions: &[Direction]) {
        self.0 |= Self::of(directions).0;
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The members that are single headings, in the order of [`Direction`].
    pub fn facings(self) -> impl Iterator<Item = Direction> {
        let mut rest = self.0 & u64::MAX << N as u32;
        std::iter::from_fn(move || {
            let next = *Direction::VALUES.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(next)
        })
    }
}
