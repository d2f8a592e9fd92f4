#!/usr/bin/env bash
# Runs the sweep, keeps one of its report's figures, and fits the law. It needs matplotlib.
#
# Usage, from the project's root: experiments/scaling-law/run.sh
set -euo pipefail
chomp=${CHOMP:-target/release/chomp}
folder=experiments/scaling-law
runs=runs/$folder

"$chomp" sweep $folder/sweep.toml --out $runs
"$chomp" report $runs --no-rules --simulations 0
cp $runs/{runs,summary}.csv $runs/report.error-weights.svg $folder
python3 $folder/fit.py
