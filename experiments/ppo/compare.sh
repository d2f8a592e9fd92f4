#!/usr/bin/env bash
# Sets PPO, AlphaZero, our methods and a PyTorch policy in one report, on 6x7.
#
# Usage, from the project's root, with chomp, chomp_lab and sb3-contrib installed: experiments/ppo/compare.sh [FOLDER]
set -euo pipefail
runs=${1:-runs/compare}
export OMP_NUM_THREADS=1
for seed in 201 202 203; do
    python3 experiments/ppo/train.py "$runs/ppo,seed=$seed" $seed 30000 6x7 >/dev/null
    python3 crates/python/examples/policy.py "$runs/pytorch,seed=$seed" $seed
    for method in alphazero policy_iteration td; do
        chomp train 6x7 --threads 1 --out "$runs/$method,seed=$seed" --set method=$method --set seed=$seed \
            --set max_cpu_seconds=20 --set iterations=2000 --set checkpoint_every=10 >/dev/null
    done
done
chomp report "$runs"/*,seed=* --out "$runs/report.html"
(cd "$runs" && cat ./*,seed=*/score.json) | sed "s|$runs/||g" |
    python3 experiments/scores.py run iterations cpu_seconds accuracy hard_accuracy rectangles/certified \
        >experiments/ppo/compare.csv
