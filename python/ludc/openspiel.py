"""Any game as an OpenSpiel game. It needs `pip install ludc[openspiel]`.

Chance is explicit. Where dice are the only chance and each is rolled at most once a move, each die is a chance node.
Other chance, such as a shuffle, comes from a seed, and the chance nodes draw its bytes.
"""

import hashlib
import json
import math
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyspiel

from . import _compiling, _pickling
from ._errors import MoveError
from ._native import Encoding, Game, Move, State
from ._vector import encoding_of

__all__ = ["SpielGame", "SpielState"]

_MAX_MOVES = 10_000
_BYTE = 256
_BYTES_AT_START = 4

_PARAMETERS = {"file": "", "options": "", "ruleset": "", "encoding": ""}


def _game_type(game: Game | None, *, has_chance: bool) -> Any:
    kinds = pyspiel.GameType
    has_secrets = game is not None and game.has_secrets
    return kinds(
        short_name="ludc",
        long_name=game.name if game else "Any game that ludc compiles",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else kinds.ChanceMode.DETERMINISTIC,
        information=kinds.Information.IMPERFECT_INFORMATION if has_secrets else kinds.Information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if game and game.players > 1 else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=game.players if game else 16,
        min_num_players=game.players if game else 1,
        provides_information_state_string=not has_secrets,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
        default_loadable=False,
    )


def _encoded(encoding: Encoding) -> str:
    """OpenSpiel stores a game as its parameters, so one of them holds the whole recipe, in letters that it accepts."""
    version, game, levels, spare = encoding.__reduce__()[1]
    return "x" + zlib.compress(json.dumps([version, game.__reduce__()[1][1], levels, spare]).encode()).hex()


def _decoded(parameters: Mapping[str, str]) -> Encoding:
    if stored := parameters.get("encoding"):
        version, recipe, levels, spare = json.loads(zlib.decompress(bytes.fromhex(stored[1:])))
        return _pickling.encoding(version, _pickling.game(version, recipe), levels, spare)
    if not parameters.get("file"):
        raise ValueError("the game 'ludc' needs the parameter 'file'")
    options = [item for item in parameters.get("options", "").split(";") if item]
    return Encoding(_compiling.load(parameters["file"], options=options, ruleset=parameters.get("ruleset") or None))


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """OpenSpiel's players are ludc's agents, from 0.

    Once this module is imported, `pyspiel.load_game("ludc", {"file": "Hex.lud"})` also makes one.
    """

    def __init__(self, game: Game | Encoding | Mapping[str, str]) -> None:
        self.encoding = _decoded(game) if isinstance(game, Mapping) else encoding_of(game)
        rules = self.encoding.game
        at_start, in_move = self._chance = rules._chance
        faces = [len(die) for die in rules.dice]
        # The number of outcomes of each chance node, before the start and after each move.
        self._start_nodes = {"none": [], "dice": faces, "other": [_BYTE] * _BYTES_AT_START}[at_start]
        self._move_nodes = {"none": [], "dice": faces, "other": [_BYTE]}[in_move]
        info = pyspiel.GameInfo(
            num_distinct_actions=self.encoding.action_count,
            max_chance_outcomes=max(self._start_nodes + self._move_nodes, default=0),
            num_players=rules.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if rules.players > 1 else None,
            max_game_length=_MAX_MOVES * rules.players,
        )
        has_chance = self._chance != ["none", "none"]
        super().__init__(_game_type(rules, has_chance=has_chance), info, {"encoding": _encoded(self.encoding)})

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return len(self._start_nodes) + len(self._move_nodes) * int(self.max_game_length())

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer | None":
        if params:
            raise ValueError(f"observations take no parameters, and were given {params}")
        recalls = bool(iig_obs_type and iig_obs_type.perfect_recall)
        return None if recalls and self.encoding.game.has_secrets else _Observer(self.encoding, recalls)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.encoding,)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """`position` is the `ludc.State`. At a chance node, the move that led there has not been played on it yet."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        # OpenSpiel clones a state by making a new one and copying these over, so nothing costly is done here.
        self._position: State | None = None
        self._action: int | None = None
        self._drawn: list[int] = []
        self._nodes = game._start_nodes

    @property
    def position(self) -> State:
        if self._position is None:
            self._position = self._encoding.game.start()
        return self._position

    @property
    def _encoding(self) -> Encoding:
        encoding: Encoding = self.get_game().encoding
        return encoding

    def current_player(self) -> int:
        if self._nodes:
            return int(pyspiel.PlayerId.CHANCE)
        mover = self.position.mover
        return int(pyspiel.PlayerId.TERMINAL) if mover is None else self.position.agents[mover - 1]

    def is_terminal(self) -> bool:
        return not self._nodes and self.position.is_over

    def returns(self) -> list[float]:
        return self.position.rewards if self.is_terminal() else [0.0] * self._encoding.game.players

    def chance_outcomes(self) -> list[tuple[int, float]]:
        count = self._nodes[len(self._drawn)]
        return [(outcome, 1 / count) for outcome in range(count)]

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._encoding.actions(self.position))

    def _apply_action(self, action: int) -> None:
        if not self._nodes:
            self._encoding.move(self.position, action)
            self._action, self._nodes = action, self.get_game()._move_nodes
        elif 0 <= action < self._nodes[len(self._drawn)]:
            self._drawn.append(action)
        else:
            raise MoveError(f"{action} is not an outcome of this chance node")
        if len(self._drawn) == len(self._nodes):
            self._resolve()

    def _resolve(self) -> None:
        """Makes the start or the move, now that its chance has been drawn."""
        game = self._encoding.game
        kind = self.get_game()._chance[self._action is not None]
        throw = self._drawn if kind == "dice" else None
        seed = 0 if self._action is None else self.position.seed
        if kind == "other":
            mixed = hashlib.blake2b(seed.to_bytes(8, "little") + bytes(self._drawn), digest_size=8)
            seed = int.from_bytes(mixed.digest(), "little")
        if self._action is None:
            self._position = game.start(seed, throw=throw)
        else:
            self.position.seed = seed
            self.position.play(self._encoding.move(self.position, self._action), throw=throw)
        self._action, self._nodes, self._drawn = None, [], []

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"chance {action}"
        legal: Move | None = None if self._nodes else self._encoding.actions(self.position).get(action)
        if legal is not None:
            return str(legal)
        return self._encoding.describe(action, self._player(player)) or f"action {action}"

    def _player(self, agent: int) -> int:
        return self.position.agents.index(agent) + 1

    def _is_set_up(self) -> bool:
        return not self._nodes or self._action is not None

    def __str__(self) -> str:
        board = str(self.position) if self._is_set_up() else ""
        return f"{board}Drawing chance after action {self._action}: {self._drawn}\n" if self._nodes else board


class _Observer:
    def __init__(self, encoding: Encoding, recalls: bool) -> None:
        self._encoding = encoding
        self._recalls = recalls
        self.tensor = None if recalls else np.zeros(math.prod(encoding.shape), np.float32)
        self.dict = {} if self.tensor is None else {"observation": self.tensor.reshape(encoding.shape)}

    def set_from(self, state: SpielState, player: int) -> None:
        for planes in self.dict.values():
            planes[:] = self._encoding.observation(state.position, state._player(player)) if state._is_set_up() else 0

    def string_from(self, state: SpielState, player: int) -> str:
        if self._recalls:
            return str(state.history_str())
        return state.position.text(state._player(player)) if state._is_set_up() else ""


pyspiel.register_game(_game_type(None, has_chance=True), SpielGame)
