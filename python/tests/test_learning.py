import multiprocessing
import random

import ludc
import numpy as np
import pytest
from support import ADD, GAMES, LOOPS, demo, example, load, played


def plane(encoding, state, name, viewer=None):
    return encoding.observation(state, viewer)[encoding.planes.index(name)]


def test_tic_tac_toe_has_the_planes_and_actions_that_one_expects():
    state = played(example("TicTacToe"), "B2 C1")
    encoding = ludc.Encoding(state.game)
    assert encoding.planes == ["Cross1", "Disc2", "seen by P1", "seen by P2", "to move"]
    assert encoding.observation(state).reshape(5, 9).tolist() == [
        [0, 0, 0, 0, 1, 0, 0, 0, 0],
        [0, 0, 1, 0, 0, 0, 0, 0, 0],
        *([1] * 9, [0] * 9, [1] * 9),
    ]
    assert encoding.observation(state, 2)[2:, 0, 0].tolist() == [0, 1, 0]
    assert encoding.mask(state).tolist() == [True, True, False, True, False, True, True, True, True, False]
    assert [encoding.describe(action, 2) for action in (0, 9, 10)] == ["A1=Disc2", "pass", None]


# Trained models depend on these.
@pytest.mark.parametrize(
    ("name", "shape", "actions"),
    [
        ("Catchup", (10, 9, 9), 62),
        ("Caravan", (10, 2, 6), 234),
        ("Towers", (22, 4, 4), 257),
        ("Harvest", (8, 2, 6), 11),
    ],
)
def test_sizes_stay_as_they_are(name, shape, actions):
    encoding = ludc.Encoding(example(name))
    assert (encoding.shape, encoding.action_count) == (shape, actions)


@pytest.mark.parametrize("name", GAMES)
def test_actions_name_the_moves_and_planes_show_the_pieces(name):
    game, chance = load(name), random.Random(1)
    encoding, state = ludc.Encoding(game), game.start(1)
    for _ in range(80):
        actions = encoding.actions(state)
        assert len(actions) == len(set(actions.values())) and set(actions.values()) == set(state.legal_moves())
        assert np.flatnonzero(encoding.mask(state)).tolist() == list(actions)
        for action, move in actions.items():
            if action < encoding.action_count - encoding.spare:
                assert encoding.describe(action, state.mover) == str(move).split("#")[0]
        if not game.has_secrets:
            on_top = {piece.site: piece.name for piece in state.pieces()}
            planes, cells = encoding.observation(state), encoding.cells
            for piece in set(on_top.values()):
                found = sum(planes[at] for at, own in enumerate(encoding.planes) if own == piece)
                assert {site for site in cells if found[cells[site]]} == {s for s in on_top if on_top[s] == piece}
        if state.is_over:
            break
        state.play(encoding.move(state, chance.choice(list(actions))))


@pytest.mark.parametrize("name", GAMES)
def test_the_vector_environment_plays_as_states_do(name):
    env = ludc.VectorEnv(load(name), 3, threads=2)
    game, encoding, step = load(name), env.encoding, env.reset(seed=2)
    states = [game.start(seed) for seed in env.seeds()]
    for _ in range(150):
        for at, state in enumerate(states):
            assert step.agents[at] == state.agents[state.mover - 1]
            assert np.array_equal(step.masks[at], encoding.mask(state))
            assert np.array_equal(step.observations[at], encoding.observation(state))
        actions = env.sample()
        step = env.step(actions, out=step)
        for at, state in enumerate(states):
            state.play(encoding.move(state, actions[at]))
            assert (step.ended[at], step.rewards[at].tolist()) == (state.is_over, pytest.approx(state.rewards))
            if state.is_over:
                states[at] = game.start(env.seeds()[at])


def test_threads_change_nothing():
    def run(threads):
        env = ludc.VectorEnv(example("Caravan"), 7, threads=threads)
        env.reset(seed=3)
        return [env.step(env.sample()).observations.tobytes() for _ in range(100)]

    assert run(1) == run(3)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_an_environment_with_threads_goes_on_after_a_fork():
    env = ludc.VectorEnv(example("Caravan"), 7, threads=3)
    env.reset(seed=1)

    def later_observations():
        return [env.step(env.sample()).observations.tolist() for _ in range(5)]

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    context.Process(target=lambda: sender.send(later_observations()), daemon=True).start()
    assert receiver.poll(60), "the child is waiting for threads that it does not have"
    assert receiver.recv() == later_observations()


def test_samples_are_uniform():
    env = ludc.VectorEnv(example("Bridges", options="Board Size/9"), 40_500)
    env.reset()
    counts = np.bincount(env.sample())
    assert len(counts) == 81 and counts.min() > 400 and counts.max() < 600


def test_moves_that_read_alike_get_spare_actions():
    twice = f"(or {ADD} (move Add (to (sites Empty)) (then (addScore Mover 1))))"
    game = ludc.compile(demo(twice))
    encoding = ludc.Encoding(game)
    scores = []
    for move in encoding.actions(game.start()).values():
        state = game.start()
        state.play(move)
        scores.append((str(move)[:2], state.scores()[0]))
    assert len(set(scores)) == len(scores) == ludc.VectorEnv(encoding, 1).reset().masks.sum() == 18
    with pytest.raises(ValueError, match="needs 9 spare actions"):
        ludc.Encoding(game, spare=8).mask(game.start())


def test_stacks_are_shown_by_level():
    state = played(ludc.compile(demo("(move Add (to (sites Board)) stack:True)")), "A1 A1 A1")
    encoding = ludc.Encoding(state.game, levels=2)
    seen = dict(zip(encoding.planes, encoding.observation(state)[:, 0, 0].tolist(), strict=True))
    assert {name: value for name, value in seen.items() if value and "seen" not in name} == {
        "Disc1": 1,
        "Disc1 at level 0": 1,
        "Disc2 at level 1": 1,
        "height": 3,
        "to move": 1,
    }


@pytest.mark.parametrize(("data", "shown"), [("", None), ("What", "hidden of P1")])
def test_what_is_hidden_is_not_observed(data, shown):
    game = ludc.compile(demo(f"(move Add (to (sites Empty)) (then (set Hidden {data} at:(last To) to:Next)))"))
    encoding, state = ludc.Encoding(game), played(game, "B2")
    assert plane(encoding, state, "Disc1", viewer=1)[1, 1] == 1
    planes = encoding.observation(state, 2)
    assert [name for name, found in zip(encoding.planes, planes, strict=True) if found.sum() == 1] == [shown] * bool(
        shown
    )


def test_the_throw_and_the_authors_variables_are_observed():
    race = ludc.Encoding(example("Caravan"))
    thrown = [plane(race, race.game.start(throw=[face]), "die 1 thrown")[0, 0] for face in range(3)]
    assert thrown == race.game.dice[0][:3]
    catchup = ludc.Encoding(example("Catchup"))
    assert plane(catchup, played(catchup.game, "E5"), "variable Allowance")[0, 0] == 2


def test_after_a_swap_the_rewards_follow_the_agents():
    game = ludc.compile(demo(ADD, start="(meta (swap))"))
    state = played(game, "A1 swap")
    assert state.agents == [1, 0]
    while not state.is_over:
        state.play(state.legal_moves()[0])
    assert state.ranks[0] != state.ranks[1]
    assert state.rewards[1 - state.ranks.index(1)] == 1


def test_a_bad_step_changes_nothing():
    env = ludc.VectorEnv(example("TicTacToe"), 2)
    with pytest.raises(ValueError, match="reset"):
        env.step([0, 0])
    first = env.reset()
    for actions in ([0, 9], [0, -1], [0, 2**40]):
        with pytest.raises(ludc.MoveError, match="in game 1"):
            env.step(actions)
    for actions in ([0], [0.0, 1.0], [[0, 1]]):
        with pytest.raises(ValueError, match="2 integers"):
            env.step(actions)
    with pytest.raises(ValueError, match="this environment"):
        env.step([0, 0], out=first._replace(masks=first.masks[:1]))
    assert env.step([0, 1]).masks.sum(axis=1).tolist() == [8, 8]


def test_a_failing_rule_and_the_limits_are_errors():
    env = ludc.VectorEnv(ludc.compile(LOOPS), 2)
    env.reset()
    with pytest.raises(ludc.RuleError, match="went round"):
        env.step([0, 0])
    with pytest.raises(ValueError, match="reset"):
        env.sample()
    with pytest.raises(ValueError, match="limit"):
        ludc.VectorEnv(example("Halma"), 1_000_000)
    with pytest.raises(ValueError, match="limit"):
        ludc.Encoding(example("Towers"), levels=10**9)
    with pytest.raises(ValueError, match="another game"):
        ludc.Encoding(example("Towers")).mask(example("TicTacToe").start())
