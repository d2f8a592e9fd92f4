"""Runs a command while TensorBoard's reader follows the folder `run`, and prints its scalars."""

import json
import subprocess
import sys

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def scalars(events):
    events.Reload()
    tags = events.Tags()["scalars"]
    return {tag: [[e.step, e.value] for e in events.Scalars(tag)] for tag in tags}


running, later = (EventAccumulator("run", size_guidance={"scalars": 0}) for _ in range(2))
running.Reload()
subprocess.run(json.loads(sys.argv[1]), check=True, capture_output=True)
assert scalars(running) == scalars(later)
print(json.dumps(scalars(running)))
