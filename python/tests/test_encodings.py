"""The choices of `Encoding`, and its symmetries."""

import itertools
import os
import pickle
import random
import warnings

import ludc
import numpy as np
import pytest
from support import ADD, GAMES, LIBRARY, ROOT, demo, example, load, played

CHOICES = [
    {"view": "mover"},
    {"actions": "tight", "stacks": "rows", "levels": 3},
    {"view": "mover", "actions": "distinct"},
]
HEX, BREAKTHROUGH = (f"python/benchmarks/{name}.lud" for name in ["Hex", "Breakthrough"])
DROP = demo(
    "(move Add (to (forEach (sites Board) if:(< (size Stack at:(site)) 4))) stack:True)",
    board="(rectangle 1 5)",
    end="(end (if (is Line 3 byLevel:True) (result Mover Win)))",
)
FLIPS = """(game "Flips" (players 2) (equipment {(board (square 4)) (piece "Disc" Neutral (flips 1 2))})
    (rules
        (start {(place "Disc0" {"B2" "C3"} state:1) (place "Disc0" {"B3" "C2"} state:2)})
        (play (forEach Site (sites Empty) (append (custodial (from (site))
            (between if:(= (next) (state at:(between)))
                (apply (allCombinations (add (piece "Disc0" state:(mover)) (to (site))) (flip (between)))))
            (to if:(= (mover) (state at:(to))))))))
        (end (if (all Passed) (if (> (count Sites in:(sites State 1)) 8) (result P1 Win)) (result P2 Win)))))"""
TWICE = f"(or {ADD} (move Add (to (sites Empty)) (then (addScore Mover 1))))"
needs_library = pytest.mark.skipif(not LIBRARY.is_dir(), reason="no library")


def planes_of(encoding, state, viewer=None):
    return dict(zip(encoding.planes, encoding.observation(state, viewer).tolist(), strict=True))


def assert_maps_random_play(encoding, symmetry, *, games=3, plies=100):
    chance, game = random.Random(0), encoding.game
    for seed in range(games):
        state, image = game.start(seed), game.start(seed)
        for _ in range(plies):
            assert (state.mover, state.ranks, state.agents) == (image.mover, image.ranks, image.agents)
            observations, masks = encoding.observe([state, image])
            assert np.array_equal(symmetry.map_planes(observations[0]), observations[1])
            assert np.array_equal(symmetry.map_policy(masks[0]), masks[1])
            if state.is_over:
                break
            action = chance.choice(np.flatnonzero(masks[0]))
            state.play(encoding.move(state, action))
            image.play(encoding.move(image, symmetry.actions[action]))


@pytest.mark.parametrize("choices", CHOICES, ids=lambda choices: "-".join(map(str, choices.values())))
@pytest.mark.parametrize("name", GAMES)
def test_every_choice_names_each_move_and_steps_as_states_do(name, choices):
    encoding = ludc.Encoding(load(name), **choices)
    env = ludc.VectorEnv(encoding, 1)
    step, state = env.reset(seed=1), encoding.game.start(env.seeds()[0])
    for _ in range(40):
        actions = encoding.actions(state)
        assert set(actions.values()) == set(state.legal_moves())
        assert np.flatnonzero(step.masks[0]).tolist() == list(actions)
        assert np.array_equal(step.observations[0], encoding.observation(state))
        [chosen] = env.sample()
        if chosen < encoding.action_count - encoding.spare:
            assert encoding.describe(chosen, state.mover) == str(actions[chosen]).split("#")[0]
        step = env.step([chosen])
        state.play(actions[chosen])
        if state.is_over:
            break


def test_a_tight_space_has_just_the_moves_of_the_rules():
    # A runner has 7 ranks to step from: 8 steps ahead and 14 aslant on each. One more action is the pass.
    encodings = [ludc.Encoding(load(BREAKTHROUGH), actions="tight", view=view) for view in ["board", "mover"]]
    assert [(encoding.action_count, encoding.spare) for encoding in encodings] == [(309, 0), (155, 0)]


def test_a_move_from_the_last_site_is_tight_too():
    step = "(move Step (from (last To)) Orthogonal (to if:(is Empty (to))))"
    game = ludc.compile(demo(f"(if (is Even (count Moves)) {ADD} {step})"))
    # Each player has 9 sites to add at, and 12 pairs of sites are side by side.
    assert ludc.Encoding(game, actions="tight", spare=0).action_count == 9 + 2 * 12 + 1


def test_a_distinct_action_is_always_the_same_move():
    encoding = ludc.Encoding(ludc.compile(demo(TWICE)), actions="distinct")
    assert (encoding.action_count, encoding.spare) == (19, 0)
    meanings = {}
    for before in ["", "A1 B1", "C3 B2"]:
        for action, move in encoding.actions(played(encoding.game, before)).items():
            state = played(encoding.game, before)
            state.play(move)
            meaning = (str(move)[:2], state.scores()[0])
            assert meanings.setdefault(action, meaning) == meaning
    assert len(set(meanings.values())) == 18


@pytest.mark.parametrize("name", ["examples/Caravan.lud", pytest.param("backgammon", marks=needs_library)])
def test_dice_need_no_spare_actions(name):
    env = ludc.VectorEnv(ludc.Encoding(load(name), actions="distinct"), 20)
    env.reset()
    assert env.encoding.spare == 0
    assert sum(env.step(env.sample()).ended.sum() for _ in range(500)) > 0


@pytest.mark.parametrize("actions", ["grid", "tight"])
def test_the_second_runner_sees_what_the_first_would(actions):
    encoding = ludc.Encoding(load(BREAKTHROUGH), view="mover", actions=actions)
    state = encoding.game.start()
    opening = next(action for action, move in encoding.actions(state).items() if str(move) == "A2-B3")
    assert encoding.describe(opening, 2) == "H7-G6"
    state = played(encoding.game, "A2-B3 H7-G6")
    first, second = (planes_of(encoding, state, viewer) for viewer in (1, 2))
    assert [name for name in first if first[name] != second[name]] == ["seen by P1", "seen by P2", "to move"]


def test_the_second_player_of_hex_joins_the_same_sides():
    encoding = ludc.Encoding(load(HEX), view="mover")
    won = played(encoding.game, " ".join(f"{file}1 {file}5" for file in "ABCDEFGHIJ") + " K1")
    assert won.ranks == [1, 2]
    line = [
        next(action for action in range(121) if encoding.describe(action, 1) == f"{file}1=Stone1")
        for file in "ABCDEFGHIJK"
    ]
    state = encoding.game.start()
    for action, other in zip(line, ["E5", "E6", "E7", "F5", "F6", "F7", "G5", "G6", "G7", "H5", "H6"], strict=True):
        state.play(other)
        state.play(encoding.move(state, action))
    assert state.ranks == [2, 1]
    assert planes_of(encoding, state, 2)["Stone1"] == planes_of(encoding, won, 1)["Stone1"]


def test_scores_hands_and_flipped_pieces_follow_the_viewer():
    encoding = ludc.Encoding(ludc.compile(demo(TWICE, players=3)), view="mover")
    seen = planes_of(encoding, played(encoding.game, "A1#2"), 2)
    assert [seen[name][0][0] for name in ["Disc1", "Disc3", "score of P1", "score of P3"]] == [0, 1, 0, 1]
    dealt = demo(ADD, extra="(hand Each)", start='(start (place "Disc2" (handSite P2)))')
    encoding = ludc.Encoding(ludc.compile(dealt), view="mover")
    assert planes_of(encoding, encoding.game.start(), 2)["Disc1"][3] == [1, 0, 0]
    encoding = ludc.Encoding(ludc.compile(FLIPS), view="mover")
    assert [planes_of(encoding, encoding.game.start(), viewer)["state"][1][1] for viewer in (1, 2)] == [1, 2]


def test_stacks_can_be_rows():
    encoding = ludc.Encoding(ludc.compile(DROP), stacks="rows", levels=4, view="mover")
    seen = planes_of(encoding, played(encoding.game, "B1 B1 C1"))
    assert encoding.shape[1:] == (4, 5)
    assert seen["Disc2"] == [[0, 1, 1, 0, 0], [0] * 5, [0] * 5, [0] * 5]
    assert seen["Disc1"] == [[0] * 5, [0, 1, 0, 0, 0], [0] * 5, [0] * 5]
    assert seen["height"] == [[0, 2, 1, 0, 0]] * 4


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (demo(ADD), 8),
        (demo(ADD, board="(hex 3)"), 12),
        (demo(ADD, start='(start (place "Disc1" 0))'), 2),
        (demo(ADD, end="(end (if (is Line 3 N) (result Mover Win)))"), 2),
        (demo("(move Add (to (sites Empty)) (then (addScore Mover (last To))))"), 1),
        (demo(TWICE), 1),
        (demo(TWICE.replace("(or", "(if (is Even (count Moves))")), 8),
        (DROP, 2),
        (DROP.replace("(sites Board)", "(sites {0..3})"), 1),
        (FLIPS, 4),
        ((ROOT / HEX).read_text(), 2),
        ((ROOT / BREAKTHROUGH).read_text(), 2),
        ((ROOT / BREAKTHROUGH).read_text().replace("{FL FR}", "{FL}"), 1),
    ],
    ids=itertools.count(),
)
def test_just_the_true_symmetries_are_found(text, count):
    for choices in [{}, {"view": "mover", "actions": "tight", "stacks": "rows"}]:
        encoding = ludc.Encoding(ludc.compile(text), **choices)
        assert len(encoding.symmetries()) == count
        for symmetry in encoding.symmetries():
            assert_maps_random_play(encoding, symmetry)


def test_moves_that_read_alike_have_symmetries_once_they_are_distinct():
    encoding = ludc.Encoding(ludc.compile(demo(TWICE)), actions="distinct")
    assert len(encoding.symmetries()) == 8
    for symmetry in encoding.symmetries():
        assert_maps_random_play(encoding, symmetry)


def test_a_symmetry_of_the_rules_alone_maps_the_game_with_the_other_start():
    other_start = FLIPS.replace("state:1", "state:3").replace("state:2", "state:1").replace("state:3", "state:2")
    encoding, other = (ludc.Encoding(ludc.compile(text)) for text in (FLIPS, other_start))
    symmetries = [symmetry for symmetry in encoding.symmetries(keep_start=False) if not symmetry.keeps_start]
    assert len(symmetries) == 4
    for symmetry in symmetries:
        state, image = encoding.game.start(), other.game.start()
        while not state.is_over:
            assert np.array_equal(symmetry.map_policy(encoding.mask(state)), other.mask(image))
            action = encoding.mask(state).argmax()
            state.play(encoding.move(state, action))
            image.play(other.move(image, symmetry.actions[action]))
        assert state.ranks == image.ranks


@needs_library
@pytest.mark.parametrize(
    ("name", "counts"), [("hex", [2, 2]), ("reversi", [4, 8]), ("connect-four", [2, 2]), ("breakthrough", [2, 2])]
)
def test_the_classics_get_all_their_symmetries(name, counts):
    encoding = ludc.Encoding(load(name))
    assert [len(encoding.symmetries(keep_start=keep)) for keep in (True, False)] == counts
    assert_maps_random_play(encoding, encoding.symmetries()[-1])


@needs_library
@pytest.mark.parametrize("index", range(int(os.environ.get("LUDC_SYMMETRY_GAMES", "3"))))
def test_the_symmetries_of_library_games_map_random_play(index):
    files = sorted(LIBRARY.glob("*.lud"))
    random.Random(0).shuffle(files)
    try:
        game = ludc.load(files[index])
        encodings = [ludc.Encoding(game), ludc.Encoding(game, view="mover", actions="distinct", stacks="rows")]
    except (ludc.CompileError, ValueError) as refusal:
        pytest.skip(str(refusal))
    for encoding in encodings:
        for symmetry in encoding.symmetries():
            assert_maps_random_play(encoding, symmetry)


def test_a_pickle_keeps_the_choices_and_warns_of_another_numbering():
    with (ROOT / "python" / "tests" / "saved" / "version-2.pickle").open("rb") as file:
        kept = pickle.load(file)
    for encoding in (kept, pickle.loads(pickle.dumps(kept))):
        assert (encoding.action_count, encoding.describe(0, 2)) == (155, "H8-H7")
    restore, (*arguments, digest) = kept.__reduce__()
    with pytest.warns(RuntimeWarning, match="numbers the actions"):
        restore(*arguments, digest ^ 1)


def test_a_wrong_choice_or_shape_is_named():
    with pytest.raises(ValueError, match="'grid' or 'tight' or 'distinct'"):
        ludc.Encoding(example("TicTacToe"), actions="small")
    with pytest.raises(ValueError, match="limit"):
        ludc.Encoding(example("Towers"), stacks="rows", levels=10**9)
    symmetry = ludc.Encoding(example("TicTacToe")).symmetries()[1]
    with pytest.raises(ValueError, match="10 actions"):
        symmetry.map_policy(np.zeros(11))
    with pytest.raises(ValueError, match="9 cells"):
        symmetry.map_planes(np.zeros((5, 9)))


def test_a_rulesheets_pickle_warns_unless_it_records_the_numbering():
    encoding = ludc.Encoding(ludc.load(ROOT / "examples" / "rulesheets" / "noughts.hrf"))
    restore, (version, game, levels, spare, *_) = encoding.__reduce__()
    with warnings.catch_warnings(action="error"):
        assert (version, pickle.loads(pickle.dumps(encoding)).action_count) == (2, encoding.action_count)
    with pytest.warns(RuntimeWarning, match="may number"):
        assert restore(1, game, levels, spare).action_count == encoding.action_count
