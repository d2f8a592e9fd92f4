import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import chomp_lab as chomp
import numpy as np
import pytest
import torch


def nibble(positions):
    return np.broadcast_to(np.add.outer(range(4), range(5)), (len(positions), 4, 5))


def table(command, *runs):
    """The name, the seeds and the accuracy of each row of a report."""
    command("report", *runs, "--out", "report.html")
    row = r'<a href="#runs-\d+">(.*?)</a>.*?"Seeds">(.*?)<.*?"Accuracy">([\d.]+)'
    rows = re.findall(row, Path("report.html").read_text().replace("<wbr>", ""))
    return [(name, seeds, float(accuracy)) for name, seeds, accuracy in rows]


def test_a_record_has_the_scores_that_evaluate_gives(command):
    with chomp.record("run", "4x5") as record:
        record.score("classic", iteration=0)
        last = record.score(nibble, iteration=70_000_000, loss=torch.tensor(0.5), reward=-2)
        assert chomp.load("run").scores is None
    run, expected = chomp.load("run"), chomp.evaluate(nibble, "4x5")
    assert run.scores == last == {**last, **expected, "player": "run", "method": "external"}
    accuracies = [chomp.evaluate("classic", "4x5")["accuracy"], expected["accuracy"]]
    assert [point["accuracy"] for point in run.curve] == accuracies
    assert (run.metrics[1]["loss"], run.metrics[1]["scalars"]) == (0.5, {"reward": -2})
    [stored] = command("eval", "run")
    for key in ("accuracy", "rectangles", "mistakes", "p_positions"):
        assert stored[key] == expected[key]
    assert stored["hard_top_5"] is stored["weights"] is None


def test_a_record_refuses_what_it_cannot_keep():
    with pytest.raises(KeyError), chomp.record("run", "4x5") as record:
        record.score(nibble, iteration=5)
        for iteration, scalars, cause in [
            (5, {}, "does not follow 5"),
            (6, {"accuracy": 1}, "of its own"),
            (6, {"loss": np.nan}, "nan"),
        ]:
            with pytest.raises(ValueError, match=cause):
                record.score(nibble, iteration, **scalars)
        raise KeyError
    run = chomp.load("run")
    assert (run.scores, len(run.curve)) == (None, 1)
    for refused, cause in [
        (lambda: record.score(nibble, 9), "closed"),
        (lambda: run.logits([[1]]), "only bites"),
        (lambda: chomp.train(resume="run"), "only records"),
        (lambda: chomp.record("run", "4x5"), "already exists"),
        (lambda: chomp.record("vast", "20x20"), "too many positions"),
        (lambda: chomp.record("nim", "nim 3,4"), "for bars"),
    ]:
        with pytest.raises(ValueError, match=cause):
            refused()


def test_a_report_takes_for_seeds_of_one_player_only_the_records_of_one_name(command):
    runs = {"a,seed=1": "exact", "a,seed=2": "exact", "b,seed=1": nibble}
    for folder, policy in runs.items():
        with chomp.record(folder, "4x5", seed=int(folder[-1])) as record:
            record.score(policy, iteration=1)
    accuracy = pytest.approx(chomp.evaluate(nibble, "4x5")["accuracy"], abs=1e-3)
    assert table(command, *runs) == [("a", "1, 2", 1), ("b", "1", accuracy)]


def test_the_example_policy_is_killed_resumed_and_reported_beside_ours_and_ppo(command, project):
    script = [sys.executable, project / "crates/python/examples/policy.py", "mine"]
    with subprocess.Popen(script, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None and not Path("mine/checkpoints/000020.ckpt").exists():
            time.sleep(0.01)
        child.kill()
    assert child.returncode == -signal.SIGKILL
    assert subprocess.check_output(script, text=True) == "certified rectangles 41\n"
    assert chomp.load("mine").scores["resumed_from"] > 0

    command("train", "3x3", "--set", "method=policy_iteration", "--out", "ours")
    script = [sys.executable, project / "experiments/ppo/train.py", "ppo", "1", "12000", "3x3"]
    accuracy = json.loads(subprocess.check_output(script))["accuracy"]
    assert accuracy > chomp.evaluate("random", "3x3")["accuracy"] + 0.2
    expected = [("mine", "1", 1), ("ours", "1", 1), ("ppo", "1", pytest.approx(accuracy, abs=1e-3))]
    assert table(command, "mine", "ours", "ppo") == expected
