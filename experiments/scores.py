"""Turns lines of `chomp eval --json` into CSV. Usage: scores.py KEY... < LINES

A KEY may be a path, such as rectangles/certified.
"""

import csv
import json
import sys
from functools import reduce
from operator import getitem

keys = sys.argv[1:]
table = csv.writer(sys.stdout, lineterminator="\n")
table.writerow(key.replace("/", "_") for key in keys)
for line in sys.stdin:
    table.writerow(reduce(getitem, key.split("/"), json.loads(line)) for key in keys)
