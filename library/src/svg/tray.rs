//! The hands and the dice, each on its owner's side of the board.

use ludc_board::Direction;
use ludc_compiler::equipment::{Container, ContainerKind};
use maud::Markup;

use super::board::hole;
use super::colour::Colour;
use super::design::Design;
use super::geometry::{Frame, ORIGIN, Point, UNIT, xy};
use super::pieces::{Painter, die_width};
use super::setting::Setting;
use super::shapes::{block, layers, line, rimmed_block};
use super::spots::{Area, Spot};

const GAP: f64 = 24.0;
const BELOW: Point = xy(0.0, 1.0);
const LEFT: Point = xy(-1.0, 0.0);

#[derive(Default)]
pub(super) struct Tray {
    /// One for each site of a hand, and one for each die.
    pub spots: Vec<Spot>,
    /// What they lie on.
    mats: Vec<Markup>,
    frames: Vec<Frame>,
}

/// One container's sites, in rows that run along a side of the board.
struct Group {
    container: usize,
    count: usize,
    /// The room for one site: along the side, and away from the board.
    slot: Point,
    per_row: usize,
}

impl Group {
    fn size(&self) -> Point {
        xy(self.slot.x * self.per_row as f64, self.slot.y * self.count.div_ceil(self.per_row) as f64)
    }
}

impl Tray {
    pub fn beside(painter: &Painter, board: Frame) -> Self {
        let (setting, mut tray) = (&painter.setting, Self::default());
        let containers = || setting.equipment.containers.iter().enumerate().skip(1);
        // The first dice of a backgammon board are thrown on it.
        let thrown = containers().find(|it| setting.design == Design::Points && (1..=5).contains(&it.1.dice.len()));
        if let Some((index, _)) = thrown {
            let group = group(painter, index, BELOW, f64::MAX, 1.1);
            tray.add(setting, &group, board.centre() + xy(board.size().x / 4.0, -group.size().y / 2.0), BELOW);
        }
        // A large board is shown small, so what lies beside it is made larger.
        let zoom = (board.longer_side() / (11.0 * UNIT)).clamp(1.0, 2.2);
        for side in [BELOW, BELOW * -1.0, LEFT, LEFT * -1.0] {
            let length = board.size().dot(side.across()).abs().max(3.0 * UNIT);
            let here = containers()
                .filter(|it| side_of(setting, it.1, board) == side && thrown.is_none_or(|dice| dice.0 != it.0));
            let groups: Vec<Group> = here.map(|(index, _)| group(painter, index, side, length, zoom)).collect();
            let border = board.centre() + side * (board.size().dot(side).abs() / 2.0);
            tray.add_side(setting, &groups, border, side, length);
        }
        tray
    }

    /// Fills line after line with groups, outwards from the middle of a border.
    fn add_side(&mut self, setting: &Setting, mut groups: &[Group], border: Point, side: Point, length: f64) {
        let mut away = GAP;
        while !groups.is_empty() {
            let width = |line: &[Group]| line.iter().map(|group| group.size().x + GAP).sum::<f64>() - GAP;
            let fitting = (2..=groups.len()).take_while(|&count| width(&groups[..count]) <= length).last().unwrap_or(1);
            let (line, rest) = groups.split_at(fitting);
            let mut along = -width(line) / 2.0;
            for group in line {
                self.add(
                    setting,
                    group,
                    border + reading_way(side) * (along + group.size().x / 2.0) + side * away,
                    side,
                );
                along += group.size().x + GAP;
            }
            away += line.iter().map(|group| group.size().y).fold(0.0, f64::max) + GAP;
            groups = rest;
        }
    }

    /// `near` is the middle of the group's edge that faces the board.
    fn add(&mut self, setting: &Setting, group: &Group, near: Point, side: Point) {
        let (container, way, size) = (&setting.equipment.containers[group.container], reading_way(side), group.size());
        let place = |along: f64, away: f64| near + way * (along - size.x / 2.0) + side * away;
        let first = self.spots.len();
        for offset in 0..group.count {
            let (column, row) = ((offset % group.per_row) as f64, (offset / group.per_row) as f64);
            let slot = Frame::round([way * group.slot.x + side * group.slot.y, ORIGIN]).size();
            self.spots.push(Spot {
                kind: setting.kind(),
                site: container.first_site + offset,
                container: group.container,
                at: place((column + 0.5) * group.slot.x, (row + 0.5) * group.slot.y),
                area: Area::Block(Frame::about(ORIGIN, slot).padded(-2.0), 12.0),
                room: slot.x.max(slot.y) / 2.0,
            });
        }
        let frame = Frame::round([place(0.0, 0.0), place(size.x, size.y)]).padded(5.0);
        self.mats.extend(
            (container.kind == ContainerKind::Hand).then(|| mat(setting, container, frame, &self.spots[first..])),
        );
        self.frames.push(frame.padded(5.0));
    }

    pub fn draw(&self) -> Markup {
        layers(self.mats.iter().cloned())
    }

    /// The board's frame, widened to hold all this.
    pub fn round(&self, board: Frame) -> Frame {
        self.frames.iter().copied().fold(board, Frame::with)
    }
}

/// To the right, or else downwards.
fn reading_way(side: Point) -> Point {
    xy(side.y.abs(), side.x.abs())
}

fn group(painter: &Painter, index: usize, side: Point, length: f64, zoom: f64) -> Group {
    let equipment = painter.setting.equipment;
    let container = &equipment.containers[index];
    let has_large_pieces = equipment.pieces.iter().any(|piece| !piece.walks.is_empty());
    let (count, slot) = match container.kind {
        ContainerKind::Dice => {
            let width = container.dice.iter().map(|&die| die_width(painter, die)).fold(1.0, f64::max);
            (container.dice.len(), if side.x == 0.0 { xy(width, UNIT) } else { xy(UNIT, width) })
        }
        _ if has_large_pieces => (container.sites, xy(1.5 * UNIT, 1.5 * UNIT)),
        _ => (container.sites, xy(UNIT, UNIT)),
    };
    let slot = slot * zoom;
    // A large hand beside a small board is about square, and its rows are about equal.
    let most = ((length / slot.x) as usize).max(count.isqrt()).max(1);
    Group { container: index, count, slot, per_row: count.div_ceil(count.div_ceil(most).max(1)).max(1) }
}

/// The way from the board to a container.
fn side_of(setting: &Setting, container: &Container, board: Frame) -> Point {
    let is_hand = container.kind == ContainerKind::Hand;
    let placed =
        setting.style.all("hand placement").find(|it| is_hand && it.owner() == Some(setting.owner(container.owner)));
    let is_player = setting.player_colour(container.owner as i32).is_some();
    let facing = setting.equipment.facings.get(container.owner).copied().flatten();
    let side = match (placed, facing) {
        (Some(item), _) if item.flag("vertical") => LEFT * (0.5 - item.offset().x).signum(),
        (Some(item), _) if (item.offset().y - 0.5).abs() > 0.2 => BELOW * (0.5 - item.offset().y).signum(),
        (_, Some(Direction::N)) => BELOW,
        (_, Some(Direction::S)) => BELOW * -1.0,
        (_, Some(Direction::E)) => LEFT,
        (_, Some(Direction::W)) => LEFT * -1.0,
        _ => {
            let first = if is_hand && board.size().y > 1.4 * board.size().x { LEFT } else { BELOW };
            if !is_player {
                return first;
            }
            first * if container.owner % 2 == 1 { 1.0 } else { -1.0 }
        }
    };
    setting.layout.oriented(side)
}

/// It has a rim of its owner's colour.
fn mat(setting: &Setting, hand: &Container, frame: Frame, spots: &[Spot]) -> Markup {
    let ground = match setting.design {
        Design::Chess | Design::Points | Design::Rack => Colour::hex(0xd9bd93),
        _ => setting.palette.ground,
    };
    let rim = setting.player_colour(hand.owner as i32).unwrap_or(ground.darker(0.25));
    let hollow = |spot: &Spot| match setting.design {
        Design::Mancala => hole(&line(&[spot.at, spot.at + xy(0.1, 0.0)]), 0.86 * spot.room, ground),
        _ => block(Frame::round([spot.at]).padded(spot.room - 4.0), 10.0, ground.darker(0.07)),
    };
    let outline = block(frame.padded(4.5), 20.0, ground.darker(0.45));
    layers([outline, rimmed_block(frame, 16.0, ground, rim, 5.0), layers(spots.iter().map(hollow))])
}
