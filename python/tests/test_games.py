import copy
import doctest
import json
import pickle
import re
import runpy
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import ludc
import pytest
from support import ADD, LOOPS, OWN, ROOT, demo, example, load, played, wander


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "ludc", *arguments], capture_output=True, text=True, cwd=ROOT, check=False
    )


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/python.md", "docs/learning.md", "docs/concepts.md", "docs/openspiel.md", "docs/generating.md"],
)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    (tmp_path / "examples.py").write_text("\n".join(blocks))
    runpy.run_path("examples.py", run_name="__main__")


def test_the_example_in_the_package_runs():
    assert doctest.testmod(ludc) == (0, 4)


def test_a_failed_compile_carries_its_diagnostics(tmp_path):
    path = tmp_path / "Broken.lud"
    path.write_text(demo("(move Add (to (sites Emtpy)))"), encoding="utf-16")
    with pytest.raises(ludc.CompileError) as caught:
        ludc.load(path)
    [found] = pickle.loads(pickle.dumps(caught.value)).diagnostics
    assert (found.file, found.severity, found.code, found.line, found.column) == (str(path), "error", "E0203", 2, 36)
    assert found.help == "did you mean `Empty`?"
    assert "unknown name" in str(caught.value)


def test_check_gives_the_warnings_of_the_command():
    assert ludc.check(demo(ADD)) == []
    [found] = ludc.check('(define "Idle" 1)' + demo(ADD))
    assert (found.severity, "never used" in found.message) == ("warning", True)


def test_options_are_chosen_by_mapping_or_by_item():
    small = example("Catchup", options={"Board Size": 3})
    assert small == example("Catchup", options="Board Size/3") != example("Catchup")
    assert small.options == {"Board Size": (["3", "4", "5", "6", "7"], "3")}
    assert len(small.start().legal_moves()) == 19
    with pytest.raises(ludc.CompileError, match="Board Size"):
        example("Catchup", options={"Board Size": 99})


def test_a_game_is_played_and_taken_back():
    state = played(example("TicTacToe"), "A1 A2 B1 B2")
    before = state.copy()
    state.play("C1")
    assert (state.is_over, state.mover, state.ranks, state.rewards) == (True, None, [1, 2], [1, -1])
    assert (state.legal_moves(), before.mover, before.rewards) == ([], 1, [0, 0])
    assert state != before
    assert state.undo()
    assert state == before
    assert ludc.Piece("A2", "Disc2", 2, 1) in state.pieces()
    assert not example("TicTacToe").start().undo()


def test_bad_calls_say_what_is_wrong_and_change_nothing(tmp_path):
    game = example("TicTacToe")
    state = game.start()
    stale = state.legal_moves()[0]
    state.play(stale)
    cases = [
        (ludc.MoveError, "not legal", lambda: state.play(stale)),
        (ludc.MoveError, "not a legal move", lambda: state.play("Z9")),
        (ludc.MoveError, "face", lambda: example("Caravan").start(throw=[9])),
        (ludc.MoveError, "another game", lambda: ludc.Player(example("Catchup")).choose(state)),
        (TypeError, "Encoding.move", lambda: state.play(3)),
        (TypeError, "ludc.load", lambda: ludc.compile("Hex.lud")),
        (ValueError, "1 to 2", lambda: state.svg(3)),
        (ValueError, "alpha-beta", lambda: ludc.Player(game, "minimax")),
        (ValueError, "seconds", lambda: game.analyze(seconds=float("nan"))),
        (ValueError, "cannot count", lambda: game.analyze(games=1, count=["(is Ful)"])),
        (ValueError, "Catchup", lambda: ludc.example("Ketchup")),
        (FileNotFoundError, "missing.lud", lambda: ludc.load(tmp_path / "missing.lud")),
    ]
    for kind, words, call in cases:
        with pytest.raises(kind, match=words):
            call()
    assert state.moves_played() == [str(stale)]


def test_a_rule_that_loops_is_an_error_at_its_line():
    state = ludc.compile(LOOPS).start()
    with pytest.raises(ludc.RuleError) as caught:
        state.play("A1")
    assert [(found.code, found.line) for found in caught.value.diagnostics] == [("E0301", 2)]
    assert len(state.legal_moves()) == 9


def test_equal_states_are_the_positions_of_tic_tac_toe():
    # The well-known count, whatever order the moves came in.
    level, total = {example("TicTacToe").start()}, 0
    while level:
        total, following = total + len(level), set()
        for state in level:
            for move in state.legal_moves():
                child = copy.copy(state)
                child.play(move)
                following.add(child)
        level = following
    assert total == 5478


def test_states_differ_by_what_the_board_does_not_show():
    game = example("Caravan")
    assert game.start(throw=[0]) == game.start(7, throw=[0]) != game.start(throw=[1])


@pytest.mark.parametrize("name", OWN)
def test_a_pickled_state_goes_on_alike(name):
    state = wander(load(name).start(5), 6)
    state.seed = 6
    wander(state, 3)
    restored = pickle.loads(pickle.dumps(state))
    assert (restored, hash(restored)) == (state, hash(state))
    assert str(wander(restored, 20)) == str(wander(state, 20))


def test_forced_dice_survive_a_pickle():
    state = example("Caravan").start(throw=[2])
    for face in [0, 1, 2, 1]:
        state.play(state.legal_moves()[0], throw=[face])
    restored = pickle.loads(pickle.dumps(state))
    while state.undo():
        assert (restored.undo(), restored) == (True, state)


def test_pickles_of_version_1_still_open():
    state, encoding = pickle.loads((ROOT / "python/tests/saved/version-1.pickle").read_bytes())
    assert state.moves_played() == ["B2=Disc1", "A1=Disc2"]
    assert list(encoding.actions(state)) == [1, 2, 3, 5, 6, 7, 8]


def test_a_state_draws_itself_and_markup_stays_text():
    state = played(ludc.compile(demo(ADD).replace("Demo", "<script>&")), "B2")
    drawing = ElementTree.fromstring(state._repr_svg_())
    assert drawing.tag.endswith("svg")
    assert "<script" not in state._repr_svg_()
    assert state._repr_svg_() != state.game._repr_svg_()


def test_playouts_and_analyses_are_those_of_the_command():
    game, path = example("Caravan"), "examples/Caravan.lud"
    totals = json.loads(command("bench", path, "--playouts", "3000", "--seed", "4", "--json").stdout)
    assert game.playouts(3000, seed=4) == (3000, totals["plies"], totals["wins"], totals["draws"])
    report = json.loads(command("analyze", path, "--games", "4", "--iterations", "16", "--json").stdout)
    assert {**game.analyze(games=4, iterations=16), "file": path} == report


def test_playouts_start_from_the_state():
    assert played(example("TicTacToe"), "A1 B1 C1 B2 A2 A3 B3 C2").playouts(50) == (50, 50, [0, 0], 50)


@pytest.mark.parametrize("strategy", ["auto", "mcts", "grave", "alpha-beta", "best-first"])
def test_a_player_takes_a_win_and_values_it(strategy):
    state = played(example("TicTacToe"), "A1 A2 B1 B2")
    player = ludc.Player(state.game, strategy, iterations=2000)
    player.learn(0.1)
    assert str(player.choose(state)) == "C1=Cross1"
    best, *others = player.appraise(state)
    assert (str(best.move), len(others)) == ("C1=Cross1", 4)
    assert best.worth > 0.95


def first_legal(state):
    return state.legal_moves()[0]


def test_a_function_takes_a_seat_in_a_match():
    game = example("TicTacToe")
    outcome = ludc.match(game, first_legal, first_legal, games=6)
    assert outcome == ((3, 0, 3), [(3, 0, 0), (0, 0, 3)], [])
    assert ludc.match(game, first_legal, ludc.Player(game, "mcts", iterations=1000), games=4).total.losses == 4


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        (lambda state: 1 / 0, "ZeroDivisionError"),
        (lambda state: "Z9", "Z9"),
        (lambda state: None, "a move is a ludc.Move"),
        (lambda state: threading.Event().wait(), "it took over 0.5 s"),
    ],
)
def test_a_function_that_misbehaves_forfeits(agent, reason):
    outcome = ludc.match(example("TicTacToe"), agent, lambda state: "B2", games=1, patience=0.5)
    assert outcome.total == (0, 0, 1)
    assert reason in outcome.forfeits[0].reason


@pytest.mark.parametrize(
    "work",
    [
        lambda game: game.playouts(10**15),
        lambda game: game.analyze(games=100_000),
        lambda game: ludc.Player(game, iterations=10**15).choose(game.start()),
    ],
)
def test_long_work_releases_the_gil_and_hears_ctrl_c(work):
    # The timer can only fire if the GIL is free, and the work only ends if it is interrupted.
    game = example("Catchup")
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        work(game)


def test_the_command_gives_its_exit_status():
    assert command("perft", "examples/TicTacToe.lud", "2").stdout.splitlines()[-1] == "72"
    assert [command("check", path).returncode for path in ["examples/Catchup.lud", "LICENSE-MIT", "none"]] == [0, 1, 2]
