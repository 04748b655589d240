"""`LUDC_MUTANTS=1000` makes the last two tests a long run."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import ludc
import psutil
import pytest
from support import ADD, LOOPS, ROOT, demo

QUICK = {"skilled_games": 2, "iterations": 8}
EVOLVE = ROOT / "python/examples/evolve.py"

ENDLESS = demo("(forEach Piece (move Step (to if:(is Empty (to)))))", start='(start (place "Disc1" 0))')
SWELLS = '(define "D0" 1)' + "".join(f'(define "D{n + 1}" (+ "D{n}" "D{n}"))' for n in range(40))
SWELLS += demo('(move Add (to "D40"))')
SLOW_TEST = "(= 0 (count Sites in:(forEach (sites Board) if:(< (count Steps (site) (to)) (- 0 (count Moves))))))"
SLOW = demo(
    f"(move Add (to (sites Empty) if:{SLOW_TEST}))", board="(square 24)", end="(end (if (is Full) (result P1 Win)))"
)
# It needs a table of the distance between every two of its 2,025 sites.
HUNGRY = demo("(move Add (to (sites Empty) if:(< 1 (count Steps (to) (last To)))))", board="(square 45)")


def test_each_bad_game_costs_only_its_own_row(tmp_path):
    (tmp_path / "binary.lud").write_bytes(bytes(range(32)) * 9)
    games = {
        "ok": demo(ADD),
        "invalid": demo("(move Add (to (sites Emtpy)))"),
        "fault": LOOPS,
        "too_long": ENDLESS,
        "invalid swelling": SWELLS,
        "invalid file": tmp_path / "binary.lud",
        "invalid text": "\ud800\0",
        "unreadable": tmp_path / "missing.lud",
        "unreadable value": None,
        "unreadable name": "examples/Catchup.lud",
        "ok file": ROOT / "examples/Caravan.lud",
    }
    rows = {row["id"]: row for row in ludc.evaluate(games, seed=3, **QUICK)}
    assert [(name, row["status"]) for name, row in rows.items()] == [(name, name.split()[0]) for name in games]
    assert rows["ok"]["analysis"] == ludc.compile(demo(ADD)).analyze(games=2, iterations=8, seed=3, player="mcts")
    assert [found["code"] for found in rows["invalid"]["diagnostics"]] == ["E0203"]
    assert "went round" in rows["fault"]["error"]


def test_the_limits_on_time_and_memory_hold():
    slow, quick = ludc.evaluate([SLOW, demo(ADD)], seconds=1, skilled_games=100)
    assert (slow["status"], slow["error"], quick["status"]) == ("timeout", "it passed the limit of 1 seconds", "ok")
    hungry, small = ludc.evaluate([HUNGRY, demo(ADD)], memory_mb=80, **QUICK)
    assert (hungry["status"], hungry["error"], small["status"]) == ("memory", "it passed the limit of 80 MB", "ok")


def test_measures_are_those_of_the_games():
    # The first player has one move, and the second then wins with either of two.
    forced = demo(
        "(move Add (to (if (is Mover P1) (sites {0}) (sites {1 2}))))", end="(end (if (is Mover P2) (result P2 Win)))"
    )
    [row] = ludc.evaluate([forced], random_games=7, **QUICK)
    plain = {"balance": 0, "decisiveness": 1, "completion": 1, "agency": 0.5, "length": 2, "branching": 1.5}
    for stage, games in [("random", 7), ("skilled", 2)]:
        wanted = {**plain, "games": games, "coverage": 2 / 9}
        assert {name: row[stage][name] for name in wanted} == pytest.approx(wanted)
    assert row["skilled"]["depth"] == row["analysis"]["depth"]["value"]
    assert row["concepts"] == ludc.compile(forced).concepts


def test_the_first_stage_can_reject_a_game_or_be_the_last():
    lopsided = demo(ADD, end="(end (if (is Full) (result P1 Win)))")
    rejected, kept = ludc.evaluate([lopsided, demo(ADD)], at_least={"balance": 0.3}, skilled_games=0)
    assert (rejected["status"], rejected["error"]) == (
        "rejected",
        "in random games its balance is 0, which is below 0.3",
    )
    assert (kept["status"], kept["random"]["games"], kept["analysis"], kept["skilled"]) == ("ok", 100, None, None)


def test_a_limit_on_turns_cuts_every_game_short():
    endless, sheet = ludc.evaluate([ENDLESS, ROOT / "examples/rulesheets/noughts.hrf"], max_turns=2, **QUICK)
    for measures in [endless["random"], endless["skilled"], sheet["random"]]:
        assert (measures["length"], measures["completion"], measures["decisiveness"]) == (4, 0, 0)


def test_a_game_that_runs_out_of_time_keeps_its_figures():
    [row] = ludc.evaluate([demo(ADD)], seconds=2, skilled_games=10**3, iterations=10**4)
    assert (row["status"], row["random"]["games"], row["concepts"]["sites"], row["analysis"]) == (
        "timeout",
        100,
        9,
        None,
    )
    assert 0 < row["skilled"]["games"] < 10**3
    [row] = ludc.evaluate([demo(ADD)], seconds=1, random_games=10**6)
    assert row["status"] == "timeout" and 0 < row["random"]["games"] < 10**6


def test_an_interrupted_run_resumes(tmp_path):
    games, whole, cut = [demo(ADD, board=f"(square {n})") for n in range(2, 7)], tmp_path / "a", tmp_path / "b"
    rows = list(ludc.evaluate(games, output=whole, workers=1, **QUICK))
    assert [json.loads(line) for line in whole.read_text().splitlines()] == rows
    lines = whole.read_text().splitlines(keepends=True)
    # The mark shows that a stored row is not worked out again.
    marked = lines[0].replace('"error": null', '"error": "kept"')
    for torn in ["", lines[2][:5], lines[2][:90], lines[2][:-1]]:
        cut.write_text(marked + lines[1] + torn)
        assert list(ludc.evaluate(games, output=cut, workers=3, **QUICK)) == [{**rows[0], "error": "kept"}, *rows[1:]]
        assert cut.read_text() == "".join([marked, *lines[1:]])


def test_a_changed_game_is_evaluated_again(tmp_path):
    def status(text):
        return [row["status"] for row in ludc.evaluate({"mine": text}, output=tmp_path / "rows", **QUICK)]

    assert status("(game") + status(demo(ADD)) == ["invalid", "ok"]


def test_rows_of_version_1_still_open(tmp_path):
    stored = shutil.copy(ROOT / "python/tests/saved/version-1.jsonl", tmp_path)
    [row] = ludc.evaluate(["(game"], output=stored)
    with open(stored) as file:
        assert [json.loads(line) for line in file] == [row]
    assert [again["id"] for again in ludc.evaluate(["(game", "(game 2"], output=stored)] == ["0", "1"]
    with pytest.raises(ValueError, match="made with max_turns=None"):
        list(ludc.evaluate(["(game"], output=stored, max_turns=9))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("my notes", "line 1: it is not JSON"),
        ("[1]\n", "line 1: it is not a row"),
        ('{"format": "ludc evaluation", "version": 99}\n', "a later ludc"),
        ((ROOT / "python/tests/saved/version-1.jsonl").read_text(), "made with seed=0, and not 1"),
    ],
)
def test_another_file_is_left_alone(tmp_path, text, reason):
    (tmp_path / "rows").write_text(text)
    with pytest.raises(ValueError, match=reason):
        list(ludc.evaluate([demo(ADD)], output=tmp_path / "rows", seed=1))
    assert (tmp_path / "rows").read_text() == text


def test_bad_arguments_are_refused_at_once():
    with pytest.raises(TypeError, match="not one game"):
        ludc.evaluate(demo(ADD))
    with pytest.raises(ValueError, match="not 'depth'"):
        ludc.evaluate([], at_least={"depth": 1})
    for name, value in [
        ("max_turns", 0),
        ("random_games", 0),
        ("seconds", 0),
        ("workers", 0),
        ("seed", -1),
        ("memory_mb", 1),
        ("iterations", 1.5),
    ]:
        with pytest.raises(ValueError, match=name):
            ludc.evaluate([], **{name: value})


def judges():
    def is_judge(process):
        try:
            return "ludc._judging" in " ".join(process.cmdline())
        except psutil.Error:
            return False

    return [process for process in psutil.Process().children(recursive=True) if is_judge(process)]


def test_rows_stream_and_stopping_ends_the_processes():
    def endless():
        yield demo(ADD)
        while True:
            yield SLOW

    rows = ludc.evaluate(endless(), workers=2, seconds=1000, skilled_games=100)
    assert next(rows)["status"] == "ok"
    rows.close()
    assert judges() == []


def test_the_worked_example_ranks_variants(tmp_path):
    arguments = ["--generations", "2", "--population", "5", "--games", "8", "--save", tmp_path / "Best.lud"]
    printed = subprocess.run([sys.executable, EVOLVE, *arguments], capture_output=True, text=True, check=True).stdout
    fitness = [float(line[:7]) for line in printed.split("changes\n")[1].splitlines() if line[:7].strip()]
    assert len(fitness) > 1 and fitness == sorted(fitness, reverse=True)
    assert ludc.load(tmp_path / "Best.lud").start().legal_moves()


@pytest.fixture(scope="module")
def mutants():
    chance = random.Random(0)
    names = ["Catchup", "TicTacToe", "Bridges", "Caravan", "Harvest", "Towers", "Lancers"]
    games = []
    for number in range(int(os.environ.get("LUDC_MUTANTS", "40"))):
        text = [LOOPS, ENDLESS, SWELLS, HUNGRY][number // 10 % 4] if number % 10 == 9 else None
        for _ in range(0 if text else chance.randint(1, 3)):
            text = ludc.parse(text or ludc.example(names[number % len(names)])).mutate(chance.getrandbits(64)).text
        games.append(SLOW if number % 200 == 199 else text)
    settings = {**QUICK, "memory_mb": 100, "seconds": 10}
    rows = list(ludc.evaluate(games, **settings))
    print(Counter(row["status"] for row in rows))
    return games, settings, rows


def kill_one(victim):
    for _ in range(500):
        with suppress(psutil.NoSuchProcess, IndexError):
            victim(judges()[0]).kill()
            return True
        time.sleep(0.002)
    return False


def killing_midway(games, victim):
    """The games. From a third of the way, it tries after each to kill the `victim` of a game that is under way."""
    has_killed = False
    for number, game in enumerate(games):
        yield game
        has_killed = has_killed or (number >= len(games) // 3 and kill_one(victim))
    assert has_killed, "no game was under way"


def test_rows_do_not_depend_on_the_processes(mutants):
    games, settings, rows = mutants
    assert len(rows) == len(games)
    assert {"ok", "invalid", "fault", "too_long", "memory"} <= {row["status"] for row in rows}
    assert list(ludc.evaluate(killing_midway(games, lambda judge: judge), workers=3, **settings)) == rows


def test_a_ray_cluster_gives_the_same_rows_when_a_worker_is_killed(mutants, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    from ray.cluster_utils import Cluster

    games, settings, rows = mutants
    node = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 100 << 20, "include_dashboard": False}
    cluster = Cluster(initialize_head=True, head_node_args=node)
    try:
        cluster.add_node(**node)
        given = killing_midway(games, psutil.Process.parent)
        assert list(ludc.evaluate(given, ray_address=cluster.address, **settings)) == rows
        with pytest.raises(ValueError, match="no machine of the cluster"):
            list(ludc.evaluate(games, ray_address=cluster.address, memory_mb=2**30))
    finally:
        cluster.shutdown()
