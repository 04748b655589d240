//! Enums whose variants are spelled as the words of a game description.

/// Declares an enum together with the list of its variants and their names.
macro_rules! named_enum {
    ($(#[$doc:meta])* pub enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$variant_doc])* $variant),+ }

        impl $name {
            /// Every variant, in the order of declaration.
            pub const VALUES: &[Self] = &[$(Self::$variant),+];
            /// The name of each of [`Self::VALUES`].
            pub const NAMES: &[&str] = &[$(stringify!($variant)),+];

            /// The variant spelled exactly `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::NAMES.iter().position(|&known| known == name).map(|index| Self::VALUES[index])
            }

            /// The word for this variant in a game description.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
