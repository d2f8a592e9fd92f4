#!/usr/bin/env bash
# Measures how much each kind of split of 8x10 leaks from its training set to its test set.
#
# Usage, from the project's root: experiments/splits/run.sh
set -euo pipefail
chomp=${CHOMP:-target/release/chomp}
for by in orbit size box random; do
    "$chomp" split 8x10 --by $by --seed 201 --json | sed "s/^{/{\"by\":\"$by\",/"
done | python3 experiments/scores.py by train test twin_leak child_leak >experiments/splits/leaks.csv
