//! The words of Ludii's language, so that one which ludc lacks is refused by name instead of called a slip.

/// Each head, followed by the keywords that may come first in it.
const WORDS: &str = "\
    abs add addScore ahead all DiceEqual DiceUsed Different Groups Passed Sites Values allCombinations amount and \
    append apply array arrayValue attract automove avoidStoredState bet between board boardless brick byScore can \
    Move card Ace Eight Five Four Jack Joker King Nine Queen Rank Seven Six Suit Ten Three TrumpRank TrumpSuit \
    TrumpValue Two celtic centrePoint claim clip column complete concentric coord cos cost count Active Adjacent \
    Cells Columns Diagonal Edges Groups LegalMoves Liberties Moves MovesThisTurn Neighbours Off Orthogonal Phases \
    Pieces Pips Players Rows Sites Stack Steps StepsOnTrack Trials Turns Value Vertices counter custodial deal deck \
    dice die difference directional directions Random do domino dominoes dual edge enclose end equipment exact exp \
    expand face firstMoveOnTrack flip flips forAll forEach Die Direction Group Level Piece Player Site Team Value \
    forget Value from fromTo game games graph gravity PyramidalDrop hand handSite hex hint hints hole hop id if \
    intersect intersection intervene is Active Acute AnyDie Blocked CaterpillarTree Connected Count Crossing Cycle \
    Decided Empty Enemy Even Flat Friend Full Hidden In LastFrom LastTo Line Loop Mover Next Obtuse Occupied Odd \
    Path Pattern Pending PipsMatch Prev Proposed Reflex RegularGraph Related Repeat Right SidesMatch Solved \
    SpanningTree Sum Target Threatened Tree TreeCentre Triggered Unique Visited Within keep last Between From \
    LevelFrom LevelTo To layer layers leap level log log10 makeFaces mancalaBoard map mapEntry match matchScore max \
    Captures Distance Moves merge meta min mode move Add Bet Claim Hop Leap Pass PlayCard Promote Propose Remove \
    Select Set Shoot Slide Step Swap Vote moveAgain mover next nextPhase no Moves Pieces Repeat Suicide not note or \
    pair pass passEnd path pathExtent payoff payoffs phase piece pin SupportMultiple pips place Random Stack play \
    playCard player players All Ally Enemy Friend NonMover poly pot prev priority promote propose push quadhex \
    random range recoordinate rectangle regionSite regions regular Star remember State Value remove renumber repeat \
    result results roll rotate rotation rotations row rules satisfy scale score select seq set Amount Cost Count \
    Counter Hidden NextPlayer Pending Phase Pot RememberValue Rotation Score State Team TrumpSuit Value Var shift \
    shoot sin site sites Angled Around Axial Between Board Bottom Cell Centre Column ConcaveCorners ConvexCorners \
    Corners Crossing Direction Distance Edge Empty From Group Hand Hidden Hint Horizontal Incident Inner LargePiece \
    LastFrom LastTo Layer Left LineOfPlay LineOfSight Loop Major Minor Occupied Outer Pattern Pending Perimeter \
    Phase Playable Random Right Row Side Slash Slosh Start State To ToClear Top Track Vertical Winning size Array \
    Group LargePiece Stack Territory sizes Group skew slide sow spiral split Deck splitCrossings sqrt square start \
    state step subdivide subgame surakartaBoard surround swap Pieces Players take Control Domino tan team then tile \
    tiling to toBool toFloat toInt topLevel track trackSite EndSite FirstSite Move tri trigger trim union value \
    MoveLimit Pending Piece Player Random TurnLimit values Remembered var vote was Pass wedge what where Level while \
    who xor";

/// Whether Ludii has this head, or with a keyword, this form of it.
pub(super) fn is_ludiis(head: &str, keyword: Option<&str>) -> bool {
    let is_keyword = |word: &&str| word.starts_with(char::is_uppercase);
    let mut words = WORDS.split(' ').skip_while(|&word| word != head);
    words.next().is_some_and(|head| !is_keyword(&head))
        && keyword.is_none_or(|keyword| words.take_while(is_keyword).any(|word| word == keyword))
}
