#!/usr/bin/env bash
# Plays a perfect player and an imperfect one against each other, and against a weak one, on 10x11.
#
# Usage, from the project's root: experiments/matches/run.sh
set -euo pipefail
chomp=${CHOMP:-target/release/chomp}
{
    echo seed,player,opponent,games,wins,losses
    for seed in 201 202 203 204 205; do
        "$chomp" compare exact pretrained classic --board 10x11 --seed $seed --json | python3 -c '
import json, sys
for match in json.load(sys.stdin)["matches"]:
    print(sys.argv[1], *match["players"], match["games"], *match["wins"], sep=",")' $seed
    done
} >experiments/matches/matches.csv
