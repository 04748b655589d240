"""sgfmill, which is strict about the standard, opens the records of Go that ludc writes."""

import os
import subprocess
import sys
from pathlib import Path

from sgfmill import sgf, sgf_moves

GO = Path(__file__).parents[2] / "examples" / "Go.lud"
# LUDC_COMMAND names a build of the command to test in place of the package's.
LUDC = [os.environ["LUDC_COMMAND"]] if "LUDC_COMMAND" in os.environ else [sys.executable, "-m", "ludc"]


def run(folder: Path, typed: str, *arguments: str) -> bytes:
    done = subprocess.run([*LUDC, *arguments], input=typed.encode(), capture_output=True, cwd=folder, check=True)
    return done.stdout


def test_a_game_from_gtp_opens_with_its_size_handicap_and_moves(tmp_path: Path) -> None:
    commands = "boardsize 9\nkomi -3.5\nset_free_handicap c3 g7 e4\nplay w j9\nplay b pass\nprintsgf\n"
    game = sgf.Sgf_game.from_bytes(run(tmp_path, commands, "gtp"))
    board, moves = sgf_moves.get_setup_and_moves(game)
    assert (game.get_size(), game.get_komi(), game.get_handicap()) == (9, -3.5, 3)
    assert set(board.list_occupied_points()) == {("b", (2, 2)), ("b", (6, 6)), ("b", (3, 4))}
    assert moves == [("w", (8, 8)), ("b", None)]


def test_a_counted_game_is_saved_with_its_players_result_and_dead_stones(tmp_path: Path) -> None:
    root = "CA[ISO-8859-1]SZ[9]KM[0.5]PB[René \\] \\\\]BR[5k]RE[B+9.5]AB[ea:ei]AW[fa:fi]"
    (tmp_path / "in.sgf").write_bytes(f"(;{root};W[de];B[];W[]TB[de])".encode("latin-1"))
    run(tmp_path, "save out.sgf\n", "play", str(GO), "--load", "in.sgf", "--backend", "vm")
    game = sgf.Sgf_game.from_bytes((tmp_path / "out.sgf").read_bytes())
    assert (game.get_player_name("b"), game.get_root().get("BR")) == ("René ] \\", "5k")
    assert game.get_root().get("RE") == "B+9.5"
    assert game.get_last_node().get("TB") == {(row, column) for row in range(9) for column in range(4)}
