"""What a batched search needs: to get, set and clone the positions of a `VectorEnv`, and to observe many states."""

import copy

import ludc
import numpy as np
import pytest
from support import demo, example, load, played, wander

RANDOM_MOVES = demo("(move Add (to (sites Random (sites Empty) num:2)))")


def assert_same(first, second):
    assert all(np.array_equal(own, other) for own, other in zip(first, second, strict=True))


@pytest.mark.parametrize("name", ["Caravan", "Towers", "Tricks", "Go"])
def test_positions_that_are_set_again_play_the_same_games(name):
    env = ludc.VectorEnv(example(name), 4, threads=2)
    env.reset(seed=1)
    for _ in range(5):
        before = env.step(env.sample())
    positions, line = env.get(), []
    for _ in range(30):
        actions = env.sample()
        line.append((actions, env.step(actions)))
    other = ludc.VectorEnv(env.encoding, 4)
    other.set(positions[::-1])
    assert_same([array[::-1] for array in other.observe()[:3]], before[:3])
    assert_same(env.encoding.observe(positions), before[:2])
    for actions, step in line:
        assert_same([array[::-1] for array in other.step(actions[::-1])], step)


@pytest.mark.parametrize("game", ["examples/Caravan.lud", "examples/Lancers.lud", RANDOM_MOVES], ids=range(3))
def test_states_can_be_set_and_observed_together(game):
    game = ludc.compile(game) if game == RANDOM_MOVES else load(game)
    encoding, states = ludc.Encoding(game, view="mover"), [wander(game.start(seed), seed % 3) for seed in range(8)]
    env = ludc.VectorEnv(encoding, 8)
    env.set(states)
    assert [position.mover for position in env.get()] == [state.mover for state in states]
    assert_same(env.observe()[:2], encoding.observe(states))
    actions = env.sample()
    for state, action in zip(states, actions, strict=True):
        state.play(encoding.move(state, action))
    one_by_one = [encoding.observation(state) for state in states], [encoding.mask(state) for state in states]
    assert_same(env.step(actions)[:2], one_by_one)
    assert_same(encoding.observe(iter(states)), one_by_one)


def test_a_finished_state_has_no_action_and_no_state_gives_no_row():
    state = played(example("TicTacToe"), "A1 A2 B1 B2 C1")
    encoding = ludc.Encoding(state.game)
    assert_same(encoding.observe([state]), [[encoding.observation(state)], [[False] * 10]])
    assert [array.shape for array in encoding.observe([])] == [(0, 5, 3, 3), (0, 10)]


def test_a_seed_gives_copies_of_a_position_other_dice():
    env = ludc.VectorEnv(example("Caravan"), 30)
    env.reset()
    copies, actions = env.get([0] * 30), env.sample()[[0] * 30]
    outcomes = []
    for seed in (None, 1):
        env.set(copies, seed=seed)
        outcomes.append(len(np.unique(env.step(actions).observations, axis=0)))
    assert outcomes[0] == 1 < outcomes[1]


@pytest.mark.parametrize("clone", [ludc.VectorEnv.clone, copy.copy, copy.deepcopy])
def test_a_clone_goes_on_by_itself(clone):
    env = ludc.VectorEnv(example("Caravan"), 3)
    env.reset(seed=5)
    twin = clone(env)
    for step in [env.step(env.sample()) for _ in range(20)]:
        assert_same(twin.step(twin.sample()), step)


def test_a_bad_set_changes_nothing():
    game = example("TicTacToe")
    env, other = ludc.VectorEnv(game, 2), ludc.VectorEnv(game, 2)
    env.set([played(game, "B2")], at=[1])
    for call in (env.get, env.observe, env.sample):
        with pytest.raises(ValueError, match="reset"):
            call()
    before, good = env.reset(), played(game, "B2")
    other.reset()
    for positions, at, message in [
        ([good], None, "expected 2 positions"),
        ([good, good], [0, 2], "0 to 1, and not 2"),
        ([good], [-1], "from 0 to 1"),
        ([good, good], [True, False], "from 0 to 1"),
        ([good, played(game, "A1 A2 B1 B2 C1")], None, "is over"),
        ([good, example("Towers").start()], None, "another game"),
        (other.get(), None, "another Encoding"),
    ]:
        with pytest.raises(ValueError, match=message):
            env.set(positions, at)
    with pytest.raises(TypeError, match="not NoneType"):
        env.set([good, None])
    assert_same(env.observe(), before)
