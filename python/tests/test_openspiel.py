"""Hidden information: exact chance, information states, resampling, and the bound on a game's length."""

import pickle
import random
from collections import Counter, defaultdict

import ludc
import numpy as np
import pyspiel
import pytest
from ludc.openspiel import SpielGame
from open_spiel.python import observation
from open_spiel.python.algorithms import (
    cfr,
    expected_game_score,
    exploitability,
    external_sampling_mccfr,
    ismcts,
    mcts,
    outcome_sampling_mccfr,
)
from support import ADD, ROOT, demo, example

# A stone is placed unseen, unless the site is taken. Then the turn is lost.
PHANTOM = demo(
    "(or (move Add (to (sites Empty)) (then (set Hidden at:(last To) to:Next)))"
    " (move Select (from (sites Occupied by:Next))))",
    board="(rectangle 1 4)",
    end="(end (if (= 4 (count Moves)) (result Mover Win)))",
)
NEVER = "(end (if (is Line 7) (result Mover Win)))"


def spiel(name):
    return SpielGame(example(name))


def after(game, *actions):
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def walk(state):
    """Every state from this one on, but for the chance nodes."""
    if not state.is_chance_node():
        yield state
    for action in state.legal_actions():
        yield from walk(state.child(action))


def random_game(game, chance):
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(chance.choice(state.legal_actions()))
        if not state.is_chance_node():
            yield state.clone()


def decisions(state):
    return [step for step in state.full_history() if step.player >= 0]


def cards(state):
    return {piece.site: piece.name for piece in state.position.pieces()}


def test_a_shuffle_is_one_exact_draw_for_each_card():
    game = spiel("KuhnPoker")
    assert after(game).chance_outcomes() == [(0, 1 / 3), (1, 1 / 3), (2, 1 / 3)]
    assert after(game, 2).chance_outcomes() == [(0, 1 / 2), (1, 1 / 2)]
    assert len({str(cards(after(game, first, second))) for first in range(3) for second in range(2)}) == 6
    assert {len(state.history()) - len(decisions(state)) for state in walk(after(game))} == {2}


def test_a_draw_in_play_depends_on_the_draws_before_it():
    draws = '(set Var "N" (value Random (range 1 3)) (then (set Var "M" (value Random (range 1 (var "N"))))))'
    end = '(end {(if (= 1 (var "M")) (result P1 Win)) (if True (result P2 Win))})'
    game = SpielGame(ludc.compile(demo(f"(move Pass (then {draws}))", end=end)))

    def won(state):
        if state.is_terminal():
            return state.returns()[0] > 0
        return np.mean([won(state.child(action)) for action in state.legal_actions()])

    assert won(after(game)) == pytest.approx((1 + 1 / 2 + 1 / 3) / 3)


def test_cfr_finds_the_value_of_kuhn_poker():
    game = SpielGame(example("KuhnPoker"), returns="scores")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(150):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    assert expected_game_score.policy_value(after(game), [policy] * 2)[0] == pytest.approx(-1 / 18, abs=5e-4)
    assert exploitability.exploitability(game, policy) < 2e-3


def test_mccfr_learns_kuhn_poker_and_runs_on_tricks():
    np.random.seed(0)
    game = SpielGame(example("KuhnPoker"), returns="scores")
    solver = external_sampling_mccfr.ExternalSamplingSolver(game)
    for _ in range(300):
        solver.iteration()
    # Uniform play can be exploited by 0.458.
    assert exploitability.exploitability(game, solver.average_policy()) < 0.1
    sampler = outcome_sampling_mccfr.OutcomeSamplingSolver(spiel("Tricks"))
    sampler.iteration()
    assert len(sampler._infostates) > 16


def test_is_mcts_plays_tricks():
    game, chance = spiel("Tricks"), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, chance), 1.0, 4, random_state=chance)
    state = after(game)
    while not state.is_terminal():
        state.apply_action(chance.choice(state.legal_actions()) if state.is_chance_node() else bot.step(state))
    assert len(decisions(state)) == 16


def assert_alike_exactly_when(states, knowledge):
    """`knowledge` is a model of what a player has seen, which does not use ludc's own."""
    pairs = set()
    for state in states:
        for player in range(2):
            has_tensor = state.get_game().get_type().provides_information_state_tensor
            tensor = tuple(state.information_state_tensor(player)) if has_tensor else None
            pairs.add(((player, knowledge(state, player)), state.information_state_string(player), tensor))
    assert len(pairs) == len({pair[0] for pair in pairs}) == len({pair[1] for pair in pairs})
    assert not has_tensor or len({pair[2] for pair in pairs}) == len(pairs)
    assert len(pairs) < 2 * len(states), "no two states were alike"


def test_a_player_of_kuhn_poker_knows_their_card_the_bets_and_the_result():
    def knowledge(state, player):
        return cards(state)[["A1", "C1"][player]], tuple(state.history()[2:]), tuple(state.position.scores())

    game = spiel("KuhnPoker")
    assert game.get_type().provides_information_state_tensor
    assert_alike_exactly_when(list(walk(after(game))), knowledge)


def test_a_player_of_tricks_knows_the_cards_that_they_drew_or_saw_played():
    def knowledge(state, player):
        position, seen = state.position.copy(), []
        for move in reversed(position.moves_played()):
            position.undo()
            card = [piece.name for piece in position.pieces() if piece.site == move.split("-")[0]][-1]
            is_drawn_by_other = move.startswith("B1") and position.mover != player + 1
            # The second card of a trick leaves at once, so only the score tells of it.
            is_swept = move.endswith("C1") and player == 0
            seen.append((move, None if is_drawn_by_other or is_swept else card, tuple(position.scores())))
        return tuple(seen), tuple(state.position.scores())

    game, chance = spiel("Tricks"), random.Random(0)
    assert_alike_exactly_when([state for _ in range(25) for state in random_game(game, chance)], knowledge)


def test_a_move_that_changes_nothing_in_view_is_secret():
    game = SpielGame(ludc.compile(PHANTOM))
    firsts = [after(game, action) for action in after(game).legal_actions()]
    assert len({state.information_state_string(0) for state in firsts}) == 4
    assert len({public(state, recalls=True) for state in firsts}) == 1


def test_a_simultaneous_choice_shows_once_all_have_chosen():
    text = demo("(or (move Bet P1 (range 1 2)) (move Bet P2 (range 1 2)))").replace(
        "(equip", "(mode Simultaneous) (equip"
    )
    game = SpielGame(ludc.compile(text))
    firsts = [after(game, action) for action in after(game).legal_actions()]
    assert [len({state.information_state_string(player) for state in firsts}) for player in range(2)] == [2, 1]
    resampled = {firsts[0].resample_from_infostate(1, random.Random(seed).random).history()[0] for seed in range(20)}
    assert len(resampled) == 2
    assert len({state.child(state.legal_actions()[0]).information_state_string(1) for state in firsts}) == 2


def public(state, *, recalls):
    kind = pyspiel.IIGObservationType(perfect_recall=recalls, private_info=pyspiel.PrivateInfoType.NONE)
    observer = observation.make_observation(state.get_game(), kind)
    assert observer.tensor is None
    return observer.string_from(state, 0)


@pytest.mark.parametrize("recalls", [False, True])
def test_the_public_sees_no_card(recalls):
    seen = defaultdict(set)
    for state in walk(after(spiel("KuhnPoker"))):
        if not state.is_terminal():
            seen[tuple(state.history()[2:])].add(public(state, recalls=recalls))
    assert [len(texts) for texts in seen.values()] == [1] * 4
    assert not recalls or len(set.union(*seen.values())) == 4


def test_resampling_is_even_and_forgets_the_truth():
    state, sampler = after(spiel("KuhnPoker"), 0, 0), random.Random(0).random
    others = Counter(cards(state.resample_from_infostate(0, sampler))["C1"] for _ in range(300))
    assert len(others) == 2 and cards(state)["A1"] not in others and min(others.values()) > 120


def test_a_resampled_game_fits_all_that_was_seen():
    game, chance, changed = spiel("Tricks"), random.Random(1), 0
    for state in random_game(game, chance):
        player = chance.randrange(2)
        other = state.resample_from_infostate(player, chance.random)
        assert other.information_state_string(player) == state.information_state_string(player)
        changed += other.information_state_string(1 - player) != state.information_state_string(1 - player)
    assert changed > 4


def test_a_state_with_explicit_chance_is_stored_and_undone():
    *_, state = random_game(spiel("Tricks"), random.Random(2))
    stored = pickle.loads(pickle.dumps(state.position))
    assert stored == state.position
    while stored.undo():
        pass
    assert len(stored.pieces()) == 8


def test_pickles_of_version_3_still_open():
    position = pickle.loads((ROOT / "python/tests/saved/version-3.pickle").read_bytes())
    assert [piece.name for piece in position.pieces()] == ["Queen", "King", "Jack"]
    assert position.moves_played() == ["bet 1"]


def test_an_encoding_with_choices_is_stored_with_its_game():
    game = SpielGame(ludc.Encoding(example("TicTacToe"), view="mover"))
    assert pyspiel.load_game("ludc", game.get_parameters()).encoding.planes == game.encoding.planes


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        (ludc.example("TicTacToe"), 9),
        (ludc.example("KuhnPoker"), 3),
        # Too large to explore: every site is filled, and then both pass.
        (demo(ADD, board="(square 6)", end=NEVER), 38),
        # Either may pass after each stone.
        (demo(f"(or {ADD} (move Pass))", board="(square 6)"), 74),
        # A stone can be taken, so only the limit on turns holds.
        (demo(f"(or {ADD} (move Remove (sites Occupied by:Next)))", board="(square 6)", end=NEVER), 2_500),
        (demo("(move Add (to (sites Empty)) (then (remove (sites Around (last To)))))", board="(square 6)"), 2_500),
        (demo("(move Add (to (sites Board)))", board="(square 6)"), 2_500),
        (demo("(move Select (from (sites Empty)) (then (moveAgain)))", board="(square 6)", end=NEVER), 10_000),
    ],
    ids=range(8),
)
def test_no_game_is_longer_than_the_bound(text, bound):
    game = ludc.compile(text)
    assert SpielGame(game).max_game_length() == bound
    assert max(game.playouts(1, seed=seed).plies for seed in range(20)) <= bound


def test_a_missing_file_is_named_through_load_game(tmp_path):
    with pytest.raises(FileNotFoundError):
        pyspiel.load_game("ludc", {"file": str(tmp_path / "Missing.lud")})
