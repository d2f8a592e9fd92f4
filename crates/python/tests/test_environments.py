import functools

import chomp_lab as chomp
import gymnasium
import numpy as np
import pettingzoo
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv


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


def test_stable_baselines_makes_the_environment_from_its_name():
    model = MaskablePPO("MlpPolicy", "chomp_lab/Chomp-v0", n_steps=64, seed=1).learn(64)
    assert model.num_timesteps == 64
    games = make_vec_env("chomp_lab/Chomp-v0", 2, env_kwargs={"board": "2x3"})
    games.reset()
    assert games.render().ndim == 3


def test_a_video_is_recorded(tmp_path):
    env = gymnasium.make("chomp_lab/Chomp-v0", board="2x3", render_mode="rgb_array")
    env = gymnasium.wrappers.RecordVideo(env, str(tmp_path / "videos"))
    env.reset(seed=1)
    whole = env.render()
    env.step(5)
    assert (whole.dtype, whole.shape[2]) == (np.uint8, 3) and (whole != env.render()).any()
    env.close()
    [video] = (tmp_path / "videos").glob("*.mp4")
    assert video.stat().st_size > 500


def test_a_vector_environments_masks_can_always_be_sampled():
    games, ended = gymnasium.make_vec("chomp_lab/Chomp-v0", 3, board="2x3"), 0
    _, info = games.reset(seed=1)
    for _ in range(30):
        chances = torch.tensor(info["action_mask"]).float()
        _, _, is_over, _, info = games.step(torch.multinomial(chances, 1)[:, 0].numpy())
        ended += is_over.sum()
    assert ended > 9


def test_a_new_opponent_plays():
    asked = []

    def newcomer(positions):
        asked.append(len(positions))
        return chomp.legal_bites(positions, 10)

    env, batch = gymnasium.make("chomp_lab/Chomp-v0"), chomp.BatchEnv(1, opponent="random")
    vector, stable = gymnasium.make_vec("chomp_lab/Chomp-v0", 1), make_vec_env("chomp_lab/Chomp-v0")
    by_option = gymnasium.make("chomp_lab/Chomp-v0")
    by_option.reset(options={"opponent": newcomer})
    env.opponent = batch.opponent = newcomer
    vector.set_attr("opponent", newcomer)
    stable.env_method("set_opponent", newcomer)
    for games, action in [
        (env, 79),
        (by_option, 79),
        (batch, [79]),
        (vector, [79]),
        (stable, [79]),
    ]:
        games.reset()
        games.step(action)
    assert asked == [1] * 5
    with pytest.raises(ValueError, match="no built-in player"):
        env.opponent = "nobody"


def test_pettingzoo_makes_the_environment_from_its_name():
    api_test(pettingzoo.make("aec", "chomp_lab/chomp-v0", board="3x4"), num_cycles=50)


@pytest.mark.parametrize("library", ["gymnasium", "stable_baselines3"])
def test_environments_in_other_processes_take_a_policy(library):
    def poisoned(positions):
        raise AssertionError("it was to be replaced")

    def make():
        return gymnasium.make("chomp_lab/Chomp-v0", board="2x3", opponent=poisoned)

    if library == "gymnasium":
        envs = gymnasium.vector.AsyncVectorEnv([make])
        give = functools.partial(envs.set_attr, "opponent")
    else:
        envs = SubprocVecEnv([make], "fork")
        give = functools.partial(envs.env_method, "set_opponent")
    for policy in (chomp.from_value(chomp.is_lost), chomp.train("2x3", progress=False)):
        give(policy)
        envs.reset()
        # From 2,2 only the bite to 2,1 wins.
        assert envs.step(np.array([2]))[0].tolist() == [[[1, 1, 0], [1, 0, 0]]]
    envs.close()
