#!/usr/bin/env bash
# Scores the built-in players on 10x11, and counts the questions that certify some of them.
#
# Usage, from the project's root: experiments/players/run.sh
set -euo pipefail
chomp=${CHOMP:-target/release/chomp}
folder=experiments/players
for player in exact pretrained classic@100 random@100 classic random; do
    "$chomp" eval $player --board 10x11 --json
done | python3 experiments/scores.py player accuracy classic_share hard_accuracy rectangles/certified >$folder/scores.csv
for board in 4x5 6x7 8x10 10x11; do
    for player in exact classic; do
        "$chomp" certify $player --board $board --budget 1000000 --json
    done
done | python3 experiments/scores.py player board questions certified beaten out_of_budget >$folder/questions.csv
