import chomp_lab as chomp
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test


@pytest.mark.parametrize("start", ["full", "random", [4, 2, 1]])
def test_the_libraries_own_checks_pass(start):
    api_test(chomp.env(board="4x5", start=start, render_mode="ansi"), num_cycles=200)
    seed_test(lambda: chomp.env(board="4x5", start=start))
    for opponent in ["random", "exact", lambda own: chomp.legal_bites(own, 5)]:
        check_env(
            gymnasium.make(
                "chomp_lab/Chomp-v0", board="4x5", start=start, opponent=opponent
            ).unwrapped
        )


def perfect_actions(positions, board, cols):
    return (chomp.choose("exact", positions, board) - 1) @ [cols, 1]


def test_perfect_play_wins_exactly_the_won_starts():
    env = gymnasium.make("chomp_lab/Chomp-v0", board="3x4", opponent="exact", start="random")
    aec = chomp.env(board="3x4")
    for seed in range(60):
        info, is_over = env.reset(seed=seed)[1], False
        expected = -1 if chomp.is_lost([info["position"]])[0] else 1
        aec.reset(options={"start": info["position"]})
        while not is_over:
            _, reward, is_over, _, info = env.step(perfect_actions([info["position"]], "3x4", 4)[0])
        rewards = {}
        for agent in aec.agent_iter():
            seen, rewards[agent], is_over, _, _ = aec.last()
            aec.step(
                None if is_over else perfect_actions([seen["observation"].sum(axis=1)], "3x4", 4)[0]
            )
        assert (reward, rewards) == (expected, {"player_0": expected, "player_1": -expected})


def test_random_starts_are_even_and_follow_the_seed():
    starts = chomp.BatchEnv(33_000, "3x4", start="random", seed=1).positions
    drawn, counts = np.unique(starts, axis=0, return_counts=True)
    assert drawn.tolist() == chomp.positions("3x4")[1:].tolist()
    assert 880 < counts.min() and counts.max() < 1120
    assert np.array_equal(starts, chomp.BatchEnv(33_000, "3x4", start="random", seed=1).positions)


def test_a_batch_rewards_the_mover_and_begins_again():
    games = chomp.BatchEnv(4, "2x3", start=[3])
    positions, rewards, has_ended = games.step([0, 1, 2, 3])
    assert rewards.tolist() == [-1, 1, 0, -1]
    assert has_ended.tolist() == [True, True, False, True]
    assert positions[:, 0].tolist() == [3, 3, 2, 3]
    assert "X #" in games.render(2)
    with pytest.raises(ValueError, match="from 0 to 5"):
        games.step([6, 1, 1, 1])
    for board, start in [("1x1", "full"), ("2x3", [4]), ("2x3", [1, 2]), ("2x3", [1])]:
        with pytest.raises(ValueError):
            chomp.BatchEnv(1, board, start=start)
