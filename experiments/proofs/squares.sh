#!/usr/bin/env bash
# The Grundy value of each square, for as long as half an hour lasts. Usage: squares.sh > squares.csv
set -euo pipefail
echo n,grundy,seconds
for ((n = 1; SECONDS < 1800; n++)); do
    began=$SECONDS
    answer=$(timeout $((1800 - SECONDS)) "${CHOMP:-chomp}" solve "${n}x$n" --grundy) || break
    echo "$n,$(sed -n 's/.*Grundy value //p' <<<"$answer"),$((SECONDS - began))"
done
