//! Drawings: the text of a game goes in, and SVG comes out.

mod library;
mod pointer;

use ludc::{Game, Options, State};
use ludc_library::svg::{self, Sight};

use crate::support::{Folder, assert_has, example, examples, game};
use pointer::{attribute, numbers, sites, unreachable_moves};

/// The usual game with `parts` in it, and these graphics.
fn styled(parts: &str, graphics: &str) -> String {
    format!("{}(metadata (graphics {{{graphics}}}))", game(parts))
}

fn equipped(board: &str, others: &str) -> String {
    format!("(equipment {{{board} {others}}})")
}

/// With discs for each player.
fn on(board: &str, graphics: &str) -> String {
    styled(&equipped(board, "(piece \"Disc\" Each)"), graphics)
}

fn after(text: &str, moves: &str) -> State {
    let mut state = Game::compile(text).unwrap().start(0).unwrap();
    moves.split_whitespace().for_each(|written| state.play(state.find_move(written).unwrap()).unwrap());
    state
}

/// It also checks that each legal move can be reached.
fn drawn(text: &str, moves: &str) -> String {
    let mut state = after(text, moves);
    let svg = svg::position(&mut state, None).unwrap();
    assert_eq!(unreachable_moves(&state, &svg), [""; 0]);
    svg
}

fn seen(text: &str, sight: Sight) -> String {
    svg::position_from(&mut after(text, ""), sight).unwrap()
}

fn piece_on(svg: &str, name: &str) -> String {
    sites(svg).iter().find(|site| site.name == name).unwrap_or_else(|| panic!("no {name}")).piece.to_owned()
}

fn place_of(svg: &str, name: &str) -> [f64; 2] {
    sites(svg).iter().find(|site| site.name == name).unwrap().at
}

/// All that lies under the sites.
fn board(svg: &str) -> &str {
    svg.split_once("<g class=\"board\">").unwrap().1.split_once("<g class=\"site\"").unwrap().0
}

fn words(markup: &str) -> Vec<&str> {
    markup.split("</text>").filter(|part| part.contains("<text")).map(|part| part.rsplit('>').next().unwrap()).collect()
}

#[test]
fn every_example_is_drawn_with_nothing_that_a_page_forbids() {
    for (name, text) in examples() {
        let svg = drawn(&text, "");
        assert!(["<style", "style=", "<script", "href", "NaN"].iter().all(|it| !svg.contains(it)), "{name}");
    }
}

#[test]
fn a_board_has_coordinates_that_flip_and_are_renamed() {
    let text = on("(board (square 3))", "");
    let near = drawn(&text, "A1");
    assert_eq!(words(board(&near)), ["A", "B", "C", "1", "2", "3"]);
    assert!(piece_on(&near, "B1").is_empty() && !piece_on(&near, "A1").is_empty());
    assert_has(&near, "<g id=\"piece-2\">");
    let rename = |name: &str| name.replace('C', "J");
    let far = seen(&text, Sight { is_flipped: true, rename: Some(&rename), viewers: 0 });
    assert_eq!(words(board(&far)), ["A", "B", "J", "1", "2", "3"]);
    assert_has(&far, "<title>J3</title>");
    assert!(place_of(&near, "A1")[1] > place_of(&near, "C3")[1] && place_of(&far, "A1")[1] < place_of(&far, "J3")[1]);
    assert_eq!(Folder::with(&text).run("render Demo.lud --flip").out, far.replace('J', "C"));
    assert!(words(board(&drawn(&on("(board (concentric {1 5 5}) use:Vertex)", ""), ""))).is_empty());
}

#[test]
fn each_style_has_a_look_of_its_own() {
    let on_cells =
        ["Board", "Chess", "Shogi", "Tafl", "SnakesAndLadders", "Sudoku", "Kakuro", "Isometric", "PenAndPaper"];
    let on_vertices = ["Graph", "Go", "Xiangqi", "Janggi", "Futoshiki", "Lasca", "Spiral", "Mancala"];
    let mut looks = std::collections::BTreeSet::new();
    for (styles, shape) in
        [(&on_cells[..], "(board (square 9))"), (&on_vertices, "(board (rectangle 10 9) use:Vertex)")]
    {
        for style in styles {
            let svg = drawn(&on(shape, &format!("(board Style {style})")), "");
            assert!(looks.insert(board(&svg).to_owned()), "{style}");
        }
    }
}

#[test]
fn a_style_that_does_not_fit_its_board_still_draws_it() {
    let styles = "Chess Go Xiangqi Backgammon Table Connect4 Mancala Shibumi Spiral Surakarta Sudoku Kakuro Tafl \
                  ConnectiveGoal HoundsAndJackals UltimateTicTacToe Hashi Futoshiki SnakesAndLadders Unheard";
    let shapes = ["(square 1)", "(hex 2) use:Vertex", "(square 2) use:Edge", "(rectangle 1 4) use:Vertex"];
    for (style, shape) in styles.split_whitespace().flat_map(|style| shapes.map(|shape| (style, shape))) {
        drawn(&on(&format!("(board {shape})"), &format!("(board Style {style})")), "");
    }
}

#[test]
fn go_has_star_points_and_surakarta_has_loops() {
    let stars = |side: u8| {
        let svg = drawn(&on(&format!("(board (square {side}) use:Vertex)"), "(board Style Go)"), "");
        board(&svg).matches("h.1").count()
    };
    assert_eq!([5, 9, 13, 19].map(stars), [0, 5, 5, 9]);
    let svg = drawn(&on("(surakartaBoard (square 6))", "(board Style Surakarta)"), "");
    assert_eq!(board(&svg).matches('A').count(), 8);
}

#[test]
fn a_column_is_hit_all_along_it() {
    let stack = "(play (move Add (to (sites Board)) stack:True))";
    for (shape, style) in [("(rectangle 1 7)", "Connect4"), ("(rectangle 2 13) use:Vertex", "Backgammon")] {
        let parts = format!("{}\n{stack}", equipped(&format!("(board {shape})"), "(piece \"Disc\" Each)"));
        let svg = drawn(&styled(&parts, &format!("(board Style {style})")), "A1 A1");
        let [x, y] = place_of(&svg, "B1");
        assert!(sites(&svg).iter().any(|site| site.name == "B1" && site.is_hit_at([x, y - 350.0])), "{style}");
    }
}

#[test]
fn sites_that_lie_on_one_another_can_each_be_reached() {
    let edges = "(play (move Add (to Edge (sites Empty Edge))))";
    drawn(
        &game(&format!("{}\n{edges}", equipped("(board (complete (regular 6)) use:Edge)", "(piece \"Disc\" Each)"))),
        "",
    );
    drawn(&on("(board (square 3 pyramidal:True) use:Vertex)", "(board Style Shibumi)"), "");
    drawn(&on("(board (layers 3 (square 3)) use:Vertex)", ""), "");
    drawn(&on("(board (union (square 9) (scale 3 (square 3))))", "(board Style UltimateTicTacToe)"), "");
}

#[test]
fn regions_are_worked_out_and_a_bad_one_is_only_left_out() {
    let equipment = equipped("(board (square 3))", "(piece \"Disc\" Each) (regions \"Home\" P1 (sites Bottom))");
    let graphics = "(show Symbol \"7\" (sites Top)) (show Symbol text:\"H\" \"Home\") (show Symbol \"8\" {4 99}) \
                    (show Symbol \"9\" (sites Empty)) (show Symbol \"9\" (sites Nowhere)) (show Symbol \"9\" \"Lost\") \
                    (show Symbol \"9\" (sites {(/ 1 0)})) (region Colour (expand (sites \"Home\")) (colour 1 2 3))";
    let svg = drawn(&styled(&equipment, graphics), "");
    assert_eq!(words(board(&svg)).concat(), "777HHH8ABC123");
    let (coloured, _) = svg.split_once("\" fill=\"#010203\"").unwrap();
    assert_eq!(coloured.rsplit('"').next().unwrap().matches('Z').count(), 6);
}

#[test]
fn each_item_changes_the_drawing() {
    let parts = format!(
        "{}\n(start {{(place Stack \"Disc1\" 0 count:2 value:3) (place Stack \"Fox2\" 1) (set Score P1 4)}})",
        equipped("(board (square 3) use:Vertex)", "(piece \"Disc\" Each) (piece \"Fox\" Each) (hand Each)")
    );
    let items = [
        "(player Colour P1 (colour Green))",
        "(board Colour InnerEdges (colour Red))",
        "(board StyleThickness OuterEdges 2.0)",
        "(board Background image:\"disc\" fillColour:(colour Blue) scale:0.5)",
        "(board Style Board)",
        "(board Style Board) (board Checkered)",
        "(show Edges Hidden)",
        "(show Edges Diagonal Thin)",
        "(show Line {{0 8}} curve:{1 0 0 -1})",
        "(show Symbol \"flower\" 4)",
        "(show Piece Value Middle)",
        "(show Score)",
        "(region Colour {4} (colour Red))",
        "(piece Scale \"Disc\" 0.5)",
        "(piece Colour \"Fox\" fillColour:(colour Red))",
        "(piece Foreground \"Disc\" image:\"star\" scale:0.3)",
        "(piece Background \"Disc\" image:\"square\")",
        "(piece Rename piece:\"Disc\" \"Knight\")",
        "(piece ExtendName piece:\"Disc\" \"Double\")",
        "(piece Rotate P2 degrees:180)",
        "(piece Style Text)",
        "(piece Rename piece:\"Disc\" \"Counter\")",
        "(piece Rename piece:\"Disc\" \"Counter\") (piece Families {\"Isometric\"})",
        "(stackType Count)",
        "(stackType 0 Ground)",
        "(hand Placement P1 offsetX:0.9 vertical:True)",
        "(no Board)",
    ];
    let mut drawings = std::collections::BTreeSet::from([drawn(&styled(&parts, "(no Sunken)"), "")]);
    for item in items {
        assert!(drawings.insert(drawn(&styled(&parts, item), "")), "{item}");
    }
}

#[test]
fn an_item_for_one_variant_applies_only_to_it() {
    let variants = "(option \"Size\" <Size> args:{<n>} {(item \"Small\" <3> \"\")* (item \"Large\" <4> \"\")})\n\
                    (rulesets {(ruleset \"Ruleset/Grand\" {\"Size/Large\"})})";
    let graphics = "(useFor \"Size/Small\" (show Symbol \"5\" 0)) (useFor \"Ruleset/Grand\" (show Symbol \"6\" 0))";
    let text = styled(variants, graphics);
    for (options, symbol) in [(Options::default(), "5"), (Options::default().option("Size/Large"), "6")] {
        let svg = svg::position(&mut Game::compile_with(&text, &options).unwrap().start(0).unwrap(), None).unwrap();
        assert_eq!(words(board(&svg)).concat(), format!("{symbol}ABC123"));
    }
}

#[test]
fn pieces_are_shapes_and_have_letters_only_to_be_told_apart() {
    let names = ["King", "Queen", "Amazon", "Zebu", "Zorilla"];
    let pieces: String = names.iter().map(|name| format!("(piece \"{name}\" Each)")).collect();
    let placed: String = names.iter().enumerate().map(|(site, name)| format!("(place \"{name}1\" {site})")).collect();
    let svg = drawn(&game(&format!("{}\n(start {{{placed}}})", equipped("(board (rectangle 1 6))", &pieces))), "");
    let letters = ["A1", "B1", "C1", "D1", "E1"].map(|site| words(&piece_on(&svg, site)).concat());
    assert_eq!(letters, ["", "", "A", "Ze", "Zo"]);
}

#[test]
fn wedges_face_the_other_player_and_turn_with_the_board() {
    let parts = format!(
        "{}\n(start {{(place \"Fuhyo1\" 0) (place \"Fuhyo2\" 8)}})",
        equipped("(board (square 3))", "(piece \"Fuhyo\" Each)")
    );
    for is_flipped in [false, true] {
        let svg = seen(&styled(&parts, "(board Style Shogi)"), Sight { is_flipped, ..Sight::default() });
        assert_eq!(["A1", "C3"].map(|site| piece_on(&svg, site).contains("rotate(180)")), [is_flipped, !is_flipped]);
        assert!(svg.is_ascii(), "no font is needed");
    }
}

#[test]
fn a_hand_lies_on_its_owners_side() {
    let text = game(&equipped("(board (square 3))", "(piece \"Disc\" Each) (hand Each)"));
    for (is_flipped, down) in [(false, 1.0), (true, -1.0)] {
        let svg = seen(&text, Sight { is_flipped, ..Sight::default() });
        let [first, middle, second] = ["Hand1", "B2", "Hand2"].map(|site| down * place_of(&svg, site)[1]);
        assert!(first > middle + 150.0 && second < middle - 150.0);
    }
}

#[test]
fn used_dice_are_marked() {
    let parts = format!(
        "{}\n(start (place \"Disc1\" 0))\n(play (do (if (not (is Prev Mover)) (roll)) next:(forEach Die \
         if:(!= 0 (pips)) (move Add (to (pips)) (then (moveAgain))))))",
        equipped("(board (square 3))", "(piece \"Disc\" Each) (dice facesByDie:{{2 2 2} {5 5 5}} num:2)")
    );
    let svg = drawn(&game(&parts), "C1");
    assert_has(&svg, "class=\"die used\" data-pips=\"2\"");
    assert_has(&svg, "class=\"die\" data-pips=\"5\"");
}

#[test]
fn a_secret_changes_nothing_in_the_drawing() {
    let cases = [
        ("What", "\"Disc2\" 0", "\"Cross2\" 0"),
        ("", "\"Disc2\" 0", "\"Cross2\" 0 count:3"),
        ("Who", "\"Disc1\" 0", "\"Disc2\" 0"),
        ("Count", "\"Disc2\" 0 count:2", "\"Disc2\" 0 count:5"),
        ("State", "\"Disc2\" 0 state:1", "\"Disc2\" 0 state:2"),
        ("Value", "\"Disc2\" 0 value:1", "\"Disc2\" 0 value:2"),
        ("Rotation", "\"Disc2\" 0 rotation:1", "\"Disc2\" 0 rotation:2"),
    ];
    let equipment = equipped("(board (square 3))", "(piece \"Disc\" Each) (piece \"Cross\" Each)");
    for (secret, one, other) in cases {
        let drawing = |placed: &str, viewers: u32| {
            let parts = format!("{equipment}\n(start {{(place {placed}) (set Hidden {secret} at:0 to:P1)}})");
            seen(&styled(&parts, "(show Piece State) (show Piece Value)"), Sight { viewers, ..Sight::default() })
        };
        assert_eq!(drawing(one, 0b110), drawing(other, 0b110), "{secret}");
        assert_ne!(drawing(one, 0b100), drawing(other, 0b100), "{secret}");
    }
}

#[test]
fn a_puzzle_shows_its_clues_and_its_zeros() {
    let text = "(game \"Demo\" (players 1) \
                (equipment {(board (square 2) (values Cell (range 0 1))) (hints {(hint 3 7)})}) \
                (rules (start (set {{0 0} {1 1}})) (play (satisfy (forAll Hint (> (hint) 0)))) \
                (end (if (is Full) (result P1 Win)))))";
    let svg = drawn(text, "A2=0");
    assert_eq!(["A1", "B1", "A2", "B2"].map(|site| words(&piece_on(&svg, site)).concat()), ["0", "1", "0", ""]);
    assert_eq!(words(&svg).last(), Some(&"7"));
}

#[test]
fn cards_have_ranks_and_pits_have_counts() {
    let svg = drawn(&example("Tricks"), "B1-Hand1.1");
    assert!(["A", "K", "Q", "J"].contains(&words(&piece_on(&svg, "Hand1.1")).concat().as_str()));
    let svg = drawn(&example("Harvest"), "");
    assert_eq!(sites(&svg).iter().filter(|site| !words(site.piece).is_empty()).count(), 8);
}

#[test]
fn a_rulesheet_whose_steps_fit_hexagons_is_drawn_with_them() {
    let sheet = "role(red) init(control(red)) legal(wait) wait :: cell(a1,red) ==> ~cell(a1,red) \
                 terminal :- ~cell(a1,red) goal(red,100) \
                 init(cell(a1,red)) init(cell(b1,blank)) init(cell(b2,blank)) \
                 init(cell(c1,blank)) init(cell(c2,blank)) init(cell(c3,blank)) \
                 left(a1,b1) left(b1,c1) left(b2,c2) right(a1,b2) right(b1,c2) right(b2,c3) \
                 along(b1,b2) along(c1,c2) along(c2,c3) along(c3,d1) init(cell(d1,blank))";
    let folder = Folder::new();
    folder.write("star.hrf", sheet);
    let run = folder.run("render star.hrf");
    assert_eq!(sites(&run.out).len(), 7, "{}", run.err);
    for (one, other) in [("A1", "B1"), ("A1", "B2"), ("B1", "B2"), ("C3", "D1")] {
        let [a, b] = [one, other].map(|site| place_of(&run.out, site));
        assert!(((a[0] - b[0]).hypot(a[1] - b[1]) - 100.0).abs() < 1.0, "{one} {other}");
    }
}

#[test]
fn absurd_graphics_make_a_small_drawing_in_which_text_stays_text() {
    let odd = "(piece Scale 2147483647) (piece Scale scaleX:-1e300) (board StyleThickness InnerEdges -5) (piece) \
               (player Colour P99999999999999999999 (colour 999 -1 3)) (board Colour Phase0 (colour \"#é\")) \
               (show Line {{0 2147483647} {-1} {} 3} curve:{1}) (show Symbol) (show Symbol \"9é\" {-1 2147483647}) \
               (show Symbol text:\"<script>&\" 0 scale:0) (piece Rename \"\") (piece Foreground text:\"</g><b>\") \
               (board Background scale:99999 offsetX:99999 image:\"\") (hand Placement P1 offsetY:99999) \
               (region Colour Edge {60000} regionSiteType:Edge) (region Colour Vertex (sites {4000})) (stackType 99) \
               (show AsHoles {7000} Oval) (piece Rotate degrees:2147483647) (show Score \"<i>\")";
    let many = "(show Symbol \"flower\" (sites Board)) (piece Foreground image:\"lion\")".repeat(1_000);
    let parts = format!(
        "{}\n(start (place \"Disc1\" 0 count:1000000))",
        equipped("(board (square 30))", "(piece \"Disc\" Each) (piece \"<u>\" Each) (hand Each)")
    );
    for style in ["Chess", "Mancala", "Graph"] {
        let svg = drawn(&styled(&parts, &format!("(board Style {style}) {odd} {many}")), "");
        assert!(svg.len() < 4_000_000, "{}", svg.len());
        assert!(["<script", "<b>", "<i>", "<u>", "NaN", "inf"].iter().all(|it| !svg.contains(it)));
        assert!(numbers(attribute(&svg, "viewBox")).iter().all(|number| number.abs() < 10_000.0));
    }
}

#[test]
fn a_board_full_of_ornate_stacks_is_still_a_drawing_of_bounded_size() {
    let parts = format!(
        "{}\n(start (forEach Site (sites Board) (place Stack \"Disc1\" (site) count:8)))",
        equipped("(board (square 20))", "(piece \"Disc\" Each)")
    );
    let svg = drawn(&styled(&parts, &"(piece Foreground image:\"5lion\")".repeat(9)), "");
    assert!(svg.len() < 3_000_000, "{}", svg.len());
}

#[test]
fn a_players_colour_is_that_of_their_pieces() {
    let colours = |graphics: &str| {
        let style = svg::style_of(&Game::compile(&styled("", graphics)).unwrap());
        [1, 2].map(|player| style.of_player(player).to_string())
    };
    assert_eq!(colours("(piece Colour \"Disc2\" fillColour:(colour 1 2 3))"), ["#fbfaf6", "#010203"]);
    let inks = "(piece Colour fillColour:(colour White)) (player Colour P1 (colour \"#040506\"))";
    assert_eq!(colours(inks), ["#040506", "#26292f"]);
}

#[test]
fn render_marks_a_king_in_check() {
    let parts = format!(
        "{}\n(start {{(place \"King1\" 0) (place \"King2\" 8)}})\n(play (forEach Piece))\n\
         (end (if (and (is Threatened (id \"King\" Mover)) (no Moves Mover)) (result Mover Loss)))",
        equipped("(board (square 3))", "(piece \"King\" Each (move Step (to (apply (remove (to))))))")
    );
    let folder = Folder::with(styled(&parts, "(show Check \"King\")"));
    let is_marked = |moves: &str| folder.run(&format!("render Demo.lud {moves}")).out.contains("#e5322d");
    assert_eq!(["A1-B1", "A1-B2"].map(is_marked), [false, true]);
}

#[test]
fn go_shows_its_territory_and_its_dead_stones() {
    let svg = drawn(&example("Go"), "A2 E5 B1 pass pass E5");
    assert_has(&piece_on(&svg, "A1"), "class=\"mark\"");
    assert!(piece_on(&svg, "E5").contains("<rect") && !piece_on(&svg, "A2").contains("<rect"));
}
