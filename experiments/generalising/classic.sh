#!/usr/bin/env bash
# Writes classic.csv: the textbook's scores outside each box. Run it from the project's root.
set -euo pipefail
for box in 6x7 8x9 9x10; do
    "${CHOMP:-target/release/chomp}" eval classic --board 10x11 --outside $box --json
done | python3 experiments/scores.py player outside_box outside_accuracy outside_hard_accuracy \
    >experiments/generalising/classic.csv
