#!/usr/bin/env bash
# Writes found.csv: the positions with the target "lost" in each run's last iteration, twins counted once.
#
# Usage, from the project's root, after `experiments/run.sh td-ablation`: experiments/td-ablation/found.sh
set -euo pipefail
{
    echo group,seed,believed_lost
    for run in runs/experiments/td-ablation/*,seed=*; do
        found=$(tail -n 1 "$run/metrics.jsonl" | sed -E 's/.*"believed_lost":([0-9]+).*/\1/')
        echo "$(basename "${run/seed=/}"),$found"
    done
} >experiments/td-ablation/found.csv
