import pickle

import ludc
import pyspiel
import pytest
from ludc.openspiel import SpielGame
from ludc.pettingzoo import Env
from pettingzoo.test import api_test, seed_test
from support import GAMES, ROOT, demo, example, load


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_it(name):
    api_test(Env(load(name)), num_cycles=300)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_repeats_from_a_seed():
    seed_test(lambda: Env(example("Caravan")))


def test_pettingzoo_rewards_the_winner():
    env = Env(example("TicTacToe"), render_mode="ansi")
    env.reset()
    for action in [0, 3, 1, 4, 2]:
        env.step(action)
    assert env.rewards == {"player_0": 1, "player_1": -1}
    assert "X X X" in env.render()


@pytest.mark.parametrize("name", GAMES)
def test_openspiel_accepts_it(name):
    pyspiel.random_sim_test(SpielGame(load(name)), num_sims=1, serialize=False, verbose=False)


@pytest.mark.parametrize("name", ["TicTacToe", "Caravan", "Tricks"])
def test_openspiel_stores_it(name):
    game = SpielGame(example(name))
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    assert pickle.loads(pickle.dumps(game)).encoding.game == example(name)


def test_openspiel_loads_it_by_name():
    game = pyspiel.load_game("ludc", {"file": str(ROOT / "examples/Catchup.lud"), "options": "Board Size/3"})
    assert len(game.new_initial_state().legal_actions()) == 19


def expected_return(state):
    if state.is_terminal():
        return state.returns()[0]
    if state.is_chance_node():
        return sum(chance * expected_return(state.child(outcome)) for outcome, chance in state.chance_outcomes())
    return max(expected_return(state.child(action)) for action in state.legal_actions())


def test_openspiel_sees_each_throw_with_its_exact_chance():
    end = "(end {(if (= (count Pips) 7) (result P1 Win)) (if True (result P2 Win))})"
    game = ludc.compile(demo("(move Pass (then (roll)))", extra="(dice num:2)", end=end))
    assert expected_return(SpielGame(game).new_initial_state()) == pytest.approx(1 / 6 - 5 / 6)


def test_two_rolls_in_one_move_need_not_be_alike():
    play = '(move Pass (then (roll (then (set Var "First" (count Pips) (then (roll)))))))'
    end = '(end {(if (= (count Pips) (var "First")) (result P1 Win)) (if True (result P2 Win))})'
    game = ludc.compile(demo(play, extra="(dice num:1)", end=end))
    assert expected_return(SpielGame(game).new_initial_state()) == pytest.approx(1 / 6 - 5 / 6)
