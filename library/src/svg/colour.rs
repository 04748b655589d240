//! Colours, and the ways in which metadata writes them.

use std::fmt;

use ludc_grammar::{Node, NodeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    rgb: [u8; 3],
    opacity: u8,
}

impl Colour {
    pub(super) const CLEAR: Self = Self { rgb: [0; 3], opacity: 0 };
    pub(super) const BLACK: Self = Self::hex(0);
    pub(super) const WHITE: Self = Self::hex(0xffffff);
    pub(super) const INK: Self = Self::hex(0x23272f);
    pub(super) const PAPER: Self = Self::hex(0xfbfaf6);
    pub(super) const RED: Self = Self::hex(0xc62f28);

    pub(super) const fn hex(rgb: u32) -> Self {
        Self { rgb: [(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8], opacity: u8::MAX }
    }

    pub fn rgb(self) -> [u8; 3] {
        self.rgb
    }

    pub(super) fn shows(self) -> bool {
        self.opacity > 0
    }

    /// Whether it hides most of what is under it.
    pub(super) fn is_solid(self) -> bool {
        self.opacity >= 150
    }

    /// From 0 for black to 1 for white.
    pub(super) fn lightness(self) -> f64 {
        self.rgb.iter().zip([0.30, 0.59, 0.11]).map(|(&part, weight)| f64::from(part) * weight).sum::<f64>() / 255.0
    }

    pub(super) fn is_dark(self) -> bool {
        self.lightness() < 0.48
    }

    /// Whether the eye would mistake it for another.
    pub(super) fn is_like(self, other: Self) -> bool {
        self.rgb.iter().zip(other.rgb).all(|(part, other)| part.abs_diff(other) < 28)
    }

    /// Black or white, whichever shows on this.
    pub(super) fn ink(self) -> Self {
        if self.is_dark() { Self::PAPER } else { Self::INK }
    }

    pub(super) fn mixed(self, other: Self, share: f64) -> Self {
        let mix = |part: usize| f64::from(self.rgb[part]) * (1.0 - share) + f64::from(other.rgb[part]) * share;
        Self { rgb: std::array::from_fn(|part| mix(part).round() as u8), ..self }
    }

    pub(super) fn darker(self, share: f64) -> Self {
        self.mixed(Self::BLACK, share)
    }

    pub(super) fn lighter(self, share: f64) -> Self {
        self.mixed(Self::WHITE, share)
    }

    /// With only a share of its opacity.
    pub(super) fn faded(self, share: f64) -> Self {
        Self { opacity: (f64::from(self.opacity) * share) as u8, ..self }
    }

    /// How it looks when laid on another.
    pub(super) fn over(self, under: Self) -> Self {
        under.mixed(self, self.opacity())
    }

    pub(super) fn opacity(self) -> f64 {
        f64::from(self.opacity) / 255.0
    }

    pub(super) fn opaque(self) -> Self {
        Self { opacity: u8::MAX, ..self }
    }

    /// `(colour Red)`, `(colour 200 30 30)`, `(colour 200 30 30 128)` or `(colour "#c81e1e")`.
    pub(super) fn of(node: &Node) -> Option<Self> {
        use NodeKind::{Int, Name, Str};
        let byte = |part: i32| part.clamp(0, 255) as u8;
        let parts: Vec<_> = node.children().iter().map(|part| &part.kind).collect();
        match parts[..] {
            _ if node.head() != Some("colour") => None,
            [Name(name)] => Self::named(&name.to_lowercase()),
            [Str(code)] => u32::from_str_radix(code.trim_start_matches('#'), 16).ok().map(Self::hex),
            [&Int(red), &Int(green), &Int(blue)] => Some(Self { rgb: [red, green, blue].map(byte), opacity: u8::MAX }),
            [&Int(red), &Int(green), &Int(blue), &Int(opacity)] => {
                Some(Self { rgb: [red, green, blue].map(byte), opacity: byte(opacity) })
            }
            _ => None,
        }
    }

    /// `name` is in lower case.
    pub(super) fn named(name: &str) -> Option<Self> {
        #[rustfmt::skip]
        const HUES: [(&str, u32); 24] = [
            ("white", 0xfbfaf6), ("black", 0x26292f), ("grey", 0x969aa1), ("red", 0xd03c34), ("green", 0x3f9b54),
            ("blue", 0x3672d4), ("yellow", 0xf2d23d), ("cream", 0xfff6dc), ("brown", 0x8a5a34), ("gold", 0xd9a82e),
            ("orange", 0xee8b2d), ("pink", 0xf09cb8), ("purple", 0x8452b3), ("cyan", 0x45c8dc), ("tan", 0xd2b48c),
            ("turquoise", 0x35b8a6), ("magenta", 0xcf46b5), ("burgundy", 0x7d1f35), ("metal", 0x4d565e),
            ("silver", 0xc3c7cc), ("bronze", 0xc0803c), ("humanlight", 0xcfb68c), ("humandark", 0x6c563c),
            ("dark", 0x2e3137),
        ];
        if name == "hidden" {
            return Some(Self::CLEAR);
        }
        let (shade, hue) = HUES.iter().find_map(|&(hue, rgb)| Some((name.strip_suffix(hue)?, Self::hex(rgb))))?;
        Some(match shade {
            "verydark" => hue.darker(0.65),
            "dark" | "deep" => hue.darker(0.35),
            "verylight" => hue.lighter(0.75),
            "light" | "baby" | "ice" => hue.lighter(0.45),
            _ => hue,
        })
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.rgb;
        match self.opacity {
            0 => formatter.write_str("none"),
            u8::MAX => write!(formatter, "#{red:02x}{green:02x}{blue:02x}"),
            opacity => write!(formatter, "#{red:02x}{green:02x}{blue:02x}{opacity:02x}"),
        }
    }
}
