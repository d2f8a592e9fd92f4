"""Trains sb3-contrib's MaskablePPO through the Gymnasium environment, and records it as a run.

Usage: train.py FOLDER SEED [STEPS [BOARD]]. It prints the JSON of its last scores, with win rates.
"""

import json
import math
import sys

import chomp_lab as chomp
import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

ENVIRONMENTS, STEPS_EACH, POINTS = 16, 128, 7

folder, seed = sys.argv[1], int(sys.argv[2])
steps = int(sys.argv[3]) if len(sys.argv) > 3 else 200_000
board = sys.argv[4] if len(sys.argv) > 4 else "10x11"
cols = int(board.split("x")[1])
torch.set_num_threads(1)


def environment() -> gymnasium.Env[NDArray[np.int8], np.int64]:
    # The opponent is not `exact`, so nothing of the solver's reaches the training.
    return gymnasium.make("chomp_lab/Chomp-v0", board=board, opponent="classic", start="random")


def maskable_ppo(positions: NDArray[np.int64]) -> NDArray[np.int64]:
    cells = np.arange(cols) < positions[:, :, None]
    masks = chomp.legal_bites(positions, cols).reshape(len(positions), -1)
    actions, _ = model.predict(cells.astype(np.int8), action_masks=masks, deterministic=True)
    return actions


def win_rate(policy: chomp.Policy, opponent: str) -> float:
    """The share of 2,000 games that it wins, moving first from random positions."""
    games, results = chomp.BatchEnv(2000, board, start="random", opponent=opponent, seed=0), 0.0
    is_on = np.ones(2000, np.bool_)
    while is_on.any():
        bites = chomp.choose(policy, games.positions, board)
        _, rewards, has_ended = games.step((bites - 1) @ [cols, 1])
        results += float((rewards[is_on] > 0).sum())
        is_on &= ~has_ended
    return results / 2000


games = make_vec_env(environment, ENVIRONMENTS, seed)
model = MaskablePPO("MlpPolicy", games, n_steps=STEPS_EACH, batch_size=256, seed=seed)
# An iteration is one rollout, and the training on it.
rollout = ENVIRONMENTS * STEPS_EACH
iterations = math.ceil(steps / rollout)
with chomp.record(folder, board, seed=seed) as run:
    for iteration in sorted(
        {math.ceil(iterations * point / POINTS) for point in range(1, POINTS + 1)}
    ):
        model.learn(iteration * rollout - model.num_timesteps, reset_num_timesteps=False)
        loss = model.logger.name_to_value["train/loss"]
        scores = run.score(maskable_ppo, iteration, loss=loss, steps=model.num_timesteps)
rates = {f"beats_{name}": win_rate(maskable_ppo, name) for name in ("classic", "random", "exact")}
controls = {f"{name}_beats_classic": win_rate(name, "classic") for name in ("random", "classic")}
print(json.dumps(scores | {"steps": steps} | rates | controls))
