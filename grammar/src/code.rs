//! The stable code of every diagnostic, in one table so that no two share a number.
//!
//! `E00` is the file, `E01` its text and expansion, `E02` the checker, `E03` play, `E09` ludc itself, and `W` a warning.
//! A code is never renumbered or reused: scripts and comments refer to it.

macro_rules! codes {
    ($($name:ident $text:literal $summary:literal,)*) => {
        /// Which kind of problem a diagnostic reports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $(#[doc = $summary] $name,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$name,)*];

            /// The code as users see it, such as `E0203`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Code::$name => $text,)*
                }
            }

            /// What the code means, in one sentence.
            pub fn summary(self) -> &'static str {
                match self {
                    $(Code::$name => $summary,)*
                }
            }
        }
    };
}

codes! {
    NotText "E0001" "The file is not text.",
    NoGame "E0002" "The file holds no game.",
    LimitExceeded "E0003" "The game is larger than one of ludc's limits.",
    UnclosedBracket "E0101" "A bracket is never closed.",
    ExtraBracket "E0102" "A closing bracket has nothing to close.",
    MismatchedBracket "E0103" "A bracket is closed by one of the other kind.",
    UnclosedString "E0104" "A string has no closing quote.",
    CurlyQuote "E0105" "A string is written with curly quotes.",
    UnexpectedText "E0106" "Some text is not a name, a number, a string or a bracket.",
    MissingHead "E0107" "Round brackets do not start with a ludeme's name.",
    InvalidRange "E0108" "A range does not run between two numbers or two coordinates.",
    MalformedOption "E0110" "An option or a ruleset is not declared in the expected shape.",
    UnknownOption "E0111" "The game has no such option.",
    UnknownRuleset "E0112" "The game has no such ruleset.",
    MalformedDefine "E0120" "A define has no name.",
    UnknownDefine "E0121" "No define has this name.",
    RecursiveDefine "E0122" "A define calls itself.",
    UnknownLudeme "E0201" "No ludeme has this name.",
    NoMatchingForm "E0202" "The arguments fit no form of the ludeme.",
    UnknownName "E0203" "A name means nothing in this place.",
    MissingArgument "E0204" "A ludeme lacks an argument that it needs.",
    UnexpectedArgument "E0205" "A ludeme has an argument that it does not take.",
    WrongType "E0206" "An argument is of the wrong kind.",
    InvalidValue "E0207" "A value is of the right kind but cannot be used.",
    NotConstant "E0208" "A value must be known before play starts.",
    Unsupported "E0209" "This is valid Ludii that ludc cannot run yet.",
    NoSuchItem "E0210" "A rule names a piece, region, track, map or variable that the game lacks.",
    NoSuchSite "E0211" "A piece starts on a site that the board lacks.",
    NoSuchPlayer "E0212" "A score or a result is for a player who is not in the game.",
    RelationMisused "E0220" "A rulesheet misuses a relation that has a meaning of its own.",
    UnsafeRule "E0221" "A rulesheet has a variable that nothing gives a value.",
    UnstratifiedRule "E0222" "A relation of a rulesheet depends on its own negation.",
    RuleFailed "E0301" "A rule could not be carried out during play.",
    Internal "E0901" "ludc has a bug.",
    UnsuppliedParameter "W0101" "No call of a define supplies one of its parameters.",
    DuplicateMetadata "W0102" "The file has more than one metadata block.",
    BrokenMetadata "W0103" "The metadata cannot be read, and is left out.",
    IgnoredText "W0104" "Some text has no effect on the game.",
    UnusedDefine "W0105" "A define is never used.",
    UnusedArgument "W0106" "A call gives a define an argument that it does not use.",
    OlderSpelling "W0107" "A word of the language lacks its capital.",
    Extension "W0201" "The game uses an extension that Ludii would not load.",
    DoubtfulName "W0202" "A name matches nothing in the game.",
    OffBoard "W0203" "A site is not on the board.",
    AbsentPlayer "W0204" "A rule names a player who is not in the game.",
    NeverSet "W0205" "A rule reads something that no rule sets.",
    Unbound "W0206" "A ludeme such as `(to)` stands where nothing gives it a value.",
    ConstantCondition "W0207" "A condition is always true, or always false.",
    Unreachable "W0208" "A phase or an end rule can never apply.",
    NoEndRule "W0209" "The game has no end rule.",
    MissingEquipment "W0210" "A rule needs dice, a hand or a track, and the game has none.",
    StaleRead "W0211" "A test inside `(and …)` reads what an earlier part changes.",
    UnsetVariable "W0212" "A sum uses a variable that is still -1.",
    HiddenSite "W0213" "An inner `(site)` or `(to)` hides the one that is meant.",
    StaleLastMove "W0214" "`(last To)` is read before the move is made.",
    OneLevelHidden "W0215" "Only one level of a stack is hidden.",
    RepeatedOperand "W0216" "A ludeme is given the same operand twice.",
    NoFirstMove "W0217" "A player cannot move at the start.",
    FailsInPlay "W0218" "A rule fails in a random game.",
    LudiiSlip "W0219" "A bug in Ludii changes how a rule plays.",
    StuckWinner "W0220" "A player who cannot finish their turn wins.",
    LandsOnFriend "W0221" "A slide lands on a piece of the mover's own, which is lost.",
    NeverHolds "W0240" "A rulesheet tests a relation that nothing makes true.",
    NoValueYet "W0241" "A variable of a rulesheet is used before it has a value.",
    DoesNothing "W0242" "A sentence, an effect or an action of a rulesheet does nothing.",
    NumbersNotKept "W0243" "A rulesheet may reach numbers that ludc does not keep.",
}

impl std::fmt::Display for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.as_str())
    }
}
