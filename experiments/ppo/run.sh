#!/usr/bin/env bash
# Usage, from the project's root, with chomp_lab and sb3-contrib installed: experiments/ppo/run.sh
set -euo pipefail
for seed in 201 202 203; do
    python3 experiments/ppo/train.py "runs/ppo/10x11,seed=$seed" $seed
done | python3 experiments/scores.py seed steps cpu_seconds accuracy hard_accuracy rectangles/certified \
    beats_classic beats_random beats_exact random_beats_classic classic_beats_classic >experiments/ppo/runs.csv
