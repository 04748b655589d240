"""Any game as an OpenSpiel game. It needs `pip install ludc[openspiel]`.

Chance is explicit: each die that is rolled, and each card that a shuffle draws, is a chance node. In a game with
secrets, an information state holds all that its player has seen and done, and nothing else.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, Literal

import pyspiel

from . import _compiling, _native, _observers, _pickling
from ._errors import MoveError
from ._native import Encoding, Game, Move, State
from ._vector import encoding_of

__all__ = ["SpielGame", "SpielState"]

# The most draws that the set-up or one move can make.
_MAX_DRAWS = 1 << 16
_MAX_INT = 2**31 - 1

_PARAMETERS = {"file": "", "options": "", "ruleset": "", "encoding": "", "returns": "ranks"}


def _game_type(game: Game | None, *, has_chance: bool, has_tensor: bool, total: float | None) -> Any:
    kinds = pyspiel.GameType
    sums = {None: kinds.Utility.GENERAL_SUM, 0.0: kinds.Utility.ZERO_SUM}
    has_secrets = game is not None and game.has_secrets
    return kinds(
        short_name="ludc",
        long_name=game.name if game else "Any game that ludc compiles",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else kinds.ChanceMode.DETERMINISTIC,
        information=kinds.Information.IMPERFECT_INFORMATION if has_secrets else kinds.Information.PERFECT_INFORMATION,
        utility=sums.get(total, kinds.Utility.CONSTANT_SUM),
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=game.players if game else 16,
        min_num_players=game.players if game else 1,
        provides_information_state_string=True,
        provides_information_state_tensor=has_tensor,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
        default_loadable=False,
    )


def _encoded(encoding: Encoding) -> str:
    """OpenSpiel stores a game as its parameters, so one of them holds the whole recipe, in letters that it accepts."""
    version, game, *layout = encoding.__reduce__()[1]
    return "x" + zlib.compress(json.dumps([version, game.__reduce__()[1][1], *layout]).encode()).hex()


def _decoded(parameters: Mapping[str, str]) -> Encoding:
    if stored := parameters.get("encoding"):
        version, recipe, *layout = json.loads(zlib.decompress(bytes.fromhex(stored[1:])))
        return _pickling.encoding(version, _pickling.game(version, recipe), *layout)
    if not parameters.get("file"):
        raise ValueError("the game 'ludc' needs the parameter 'file'")
    options = [item for item in parameters.get("options", "").split(";") if item]
    return Encoding(_compiling.load(parameters["file"], options=options, ruleset=parameters.get("ruleset") or None))


def _utilities(returns: str, game: Game, scores: tuple[int, int, int | None] | None) -> tuple[int, int, int | None]:
    """The lowest return, the highest, and the sum of all if that is fixed."""
    if returns == "ranks":
        return -1, 1, 0 if game.players > 1 else None
    if returns != "scores":
        raise ValueError(f"returns is 'ranks' or 'scores', not {returns!r}")
    if scores is None:
        raise ValueError(f"{game.name!r} keeps no scores to return")
    return scores


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """OpenSpiel's players are ludc's agents, from 0.

    A player's return is their reward, which goes by rank. With `returns="scores"` it is their final score, as in a game
    that is played for chips.

    Once this module is imported, `pyspiel.load_game("ludc", {"file": "Hex.lud"})` also makes one.
    """

    def __init__(
        self, game: Game | Encoding | Mapping[str, str], *, returns: Literal["ranks", "scores"] = "ranks"
    ) -> None:
        self._returns: Any = game.get("returns", returns) if isinstance(game, Mapping) else returns
        self.encoding = _decoded(game) if isinstance(game, Mapping) else encoding_of(game)
        rules = self.encoding.game
        self._outcomes_at_start, self._outcomes_in_move = most_outcomes = _native.most_outcomes(rules)
        extent = _native.extent(rules)
        assert extent, "a match has no encoding"
        most_moves, scores = extent
        lowest, highest, total = _utilities(self._returns, rules, scores)
        info = pyspiel.GameInfo(
            num_distinct_actions=self.encoding.action_count,
            max_chance_outcomes=max(most_outcomes),
            num_players=rules.players,
            min_utility=lowest,
            max_utility=highest,
            utility_sum=total,
            max_game_length=most_moves,
        )
        has_tensor = bool(_observers.recall_shapes(self.encoding, most_moves))
        kind = _game_type(rules, has_chance=any(most_outcomes), has_tensor=has_tensor, total=total)
        super().__init__(kind, info, {"encoding": _encoded(self.encoding), "returns": self._returns})

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        steps = bool(self._outcomes_at_start) + bool(self._outcomes_in_move) * int(self.max_game_length())
        # OpenSpiel adds the length of a game to this, in 32 bits.
        return min(steps * _MAX_DRAWS, _MAX_INT // 2)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _observers.Observer:
        if params:
            raise ValueError(f"observations take no parameters, and were given {params}")
        return _observers.observer(self.encoding, self.max_game_length(), iig_obs_type)

    @cached_property
    def _first_nodes(self) -> list[int]:
        first = _native.start_with_outcomes(self.encoding.game, 0, []) if self._outcomes_at_start else None
        return [first] if isinstance(first, int) else []

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(SpielGame, returns=self._returns), (self.encoding,)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """`position` is the `ludc.State`. At a chance node, the move that led there has not been played on it yet."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        # OpenSpiel clones a state by making a new one and copying these over, so nothing costly is done here.
        self._position: State | None = None
        self._action: int | None = None
        self._drawn: list[int] = []
        # At a chance node, the number of outcomes of each draw of this move so far, and then that of the node.
        self._nodes = game._first_nodes
        # By agent, or None for the public: how many steps have been recalled, and their text.
        self._recalled: dict[int | None, tuple[int, str]] = {}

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
        agents = range(self._encoding.game.players)
        if not self.is_terminal():
            return [0.0 for _ in agents]
        if self.get_game()._returns == "ranks":
            return self.position.rewards
        scores = self.position.scores()
        return [float(scores[self._player(agent) - 1]) for agent in agents]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        count = self._nodes[len(self._drawn)]
        return [(outcome, 1 / count) for outcome in range(count)]

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._encoding.actions(self.position))

    def _apply_action(self, action: int) -> None:
        if not self._nodes:
            self._resolve(action, [])
        elif 0 <= action < self._nodes[len(self._drawn)]:
            self._resolve(self._action, [*self._drawn, action])
        else:
            raise MoveError(f"{action} is not an outcome of this chance node")

    def _resolve(self, action: int | None, drawn: list[int]) -> None:
        """Makes the move, or else the start, unless it has another draw to make first."""
        outcomes: int | None = None
        if action is None:
            started = _native.start_with_outcomes(self._encoding.game, 0, drawn)
            self._position, outcomes = (None, started) if isinstance(started, int) else (started, None)
        elif self.get_game()._outcomes_in_move:
            outcomes = _native.play_with_outcomes(self.position, self._encoding.move(self.position, action), drawn)
        else:
            self.position.play(self._encoding.move(self.position, action))
        if outcomes is None:
            self._action, self._nodes, self._drawn = None, [], []
        else:
            self._action, self._nodes, self._drawn = action, [*self._nodes[: len(drawn)], outcomes], drawn

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> "SpielState":
        """A state of another game, chosen at random, in which this player has seen and done just the same."""
        if self._nodes:
            raise ValueError("a chance node cannot be resampled")
        if not self._encoding.game.has_secrets:
            same: SpielState = self.clone()
            return same
        other = SpielState(self.get_game())
        for move, outcomes in _native.resample(self.position, player_id, int(probability_sampler() * 2**53)):
            if move is not None:
                legal = self._encoding.actions(other.position)
                other.apply_action(next(action for action in legal if legal[action] == move))
            for outcome in outcomes:
                other.apply_action(outcome)
        return other

    def _recall(self, agent: int | None) -> str:
        """All that an agent, or else the public, has seen: a line for the set-up, and one for each move."""
        if not self._is_set_up():
            return ""
        # A state that an earlier release stored has no such field.
        recalled: dict[int | None, tuple[int, str]] = getattr(self, "_recalled", {})
        steps, text = recalled.get(agent, (0, ""))
        lines = [f"{line}\n" for line, _ in _native.memories(self.position, agent, steps)]
        recalled[agent] = steps + len(lines), text + "".join(lines)
        return recalled[agent][1]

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


pyspiel.register_game(_game_type(None, has_chance=True, has_tensor=False, total=None), SpielGame)
