import os
import pickle
import signal
import subprocess
import sys
import time

import chomp_lab as chomp
import gymnasium
import numpy as np
import pytest


@pytest.mark.parametrize("config", ["6x7", "3x34", "nim 2,3,4"])
def test_a_run_is_the_commands_own(command, tmp_path, config):
    run = chomp.train(config, out="ours", seed=5, settings={"td.passes": 9}, progress=False)
    command("train", config, "--out", "theirs", "--set", "seed=5", "--set", "td.passes=9")
    assert run.checkpoint.read_bytes() == chomp.load("theirs").checkpoint.read_bytes()
    assert (tmp_path / "ours/config.toml").read_text() == (
        tmp_path / "theirs/config.toml"
    ).read_text()
    assert run.scores["perfect"] and chomp.evaluate(run, config) == command("eval", "ours")[0]


def test_a_run_is_a_policy_with_logits_and_an_opponent():
    run = pickle.loads(pickle.dumps(chomp.train("5x6")))
    positions = chomp.positions("5x6")
    assert str(run.path) == os.path.join("runs", "5x6")
    assert np.array_equal(run.logits(positions) > 0, chomp.is_lost(positions))
    assert chomp.evaluate(chomp.from_value(run.logits), "5x6")["certified_positions"] == 1
    env = gymnasium.make("chomp_lab/Chomp-v0", board="5x6", opponent=run, start=[6, 5])
    _, info = env.reset(seed=1)
    is_over = False
    while not is_over:
        _, reward, is_over, _, info = env.step(env.action_space.sample(info["action_mask"]))
    assert reward == -1


def interrupted(arguments, once_there):
    """What `train` says at a Ctrl-C that comes as soon as some file is there."""
    script = (
        "import signal, chomp_lab\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"chomp_lab.train({arguments}, out='stopped')"
    )
    line = [sys.executable, "-c", script]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as child:
        while child.poll() is None and not os.path.exists(f"stopped/{once_there}"):
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        return child.communicate()[1]


def test_ctrl_c_leaves_a_run_that_ends_as_if_left_alone():
    assert "resume='stopped'" in interrupted("'11x12'", "states")
    assert chomp.load("stopped").scores is None
    resumed, alone = chomp.train(resume="stopped"), chomp.train("11x12")
    assert resumed.checkpoint.read_bytes() == alone.checkpoint.read_bytes()


def test_ctrl_c_does_not_wait_for_the_scores():
    arguments = "'13x14', settings={'method': 'policy_iteration', 'iterations': 1}"
    assert "resume='stopped'" in interrupted(arguments, "checkpoints/000001.ckpt")
    assert chomp.load("stopped").scores is None


def test_a_deep_run_is_the_commands_own_and_is_scored_on_its_own_board(command, project):
    nested = {"board": "4x5", "network": {"width": 32, "blocks": 1}}
    run = chomp.train("policy-8x10", out="ours", settings=nested, progress=False)
    keys = ["board=4x5", "network.width=32", "network.blocks=1"]
    command("train", "policy-8x10", "--out", "theirs", *(f"--set={key}" for key in keys))
    assert run.checkpoint.read_bytes() == chomp.load("theirs").checkpoint.read_bytes()
    assert chomp.evaluate(run) == command("eval", "ours")[0]
    assert (chomp.evaluate(run)["board"], chomp.evaluate(run)["accuracy"]) == ("4x5", 1)
    assert chomp.evaluate(run, simulations=4) == command("eval", "ours", "--simulations=4")[0]
    for stored in ("run-v1", "policy-v1", "td-v1", "resnet-v4.ckpt", "sheets-v3.ckpt"):
        path = project / "tests/samples" / stored
        assert chomp.evaluate(chomp.load(path)) == command("eval", path)[0]
    assert chomp.load("pretrained")([[2, 2]]).tolist() == [[2, 2]]


def test_a_callback_sees_each_iteration_and_its_exception_saves_the_run():
    rows, raised = [], KeyError("enough")

    def callback(row):
        rows.append(row)
        if len(rows) == 5:
            raise raised

    settings = {"checkpoint_every": 2, "score_checkpoints": True}
    with pytest.raises(KeyError) as caught:
        chomp.train("6x7", out="run", settings=settings, callback=callback)
    run = chomp.load("run")
    assert caught.value is raised and run.checkpoint.stem == "000005"
    assert [row["loss"] for row in rows] == pytest.approx([row["loss"] for row in run.metrics])
    assert [row["score"] for row in rows] == [None, None, *2 * run.curve[:1], run.curve[1]]
    assert chomp.train(resume="run").scores["perfect"]


def test_a_run_of_a_moment_has_a_curve_of_its_checkpoints_scores(capsys):
    run = chomp.train("6x7")
    assert "%|" not in capsys.readouterr().err
    accuracies = {point["iteration"]: point["accuracy"] for point in run.curve}
    checkpoints = list(run.path.glob("checkpoints/*.ckpt"))
    assert 5 <= len(checkpoints) <= 9 and min(accuracies.values()) < 0.9
    for file in checkpoints:
        scores = chomp.evaluate(chomp.load(file))
        assert accuracies[int(file.stem)] == pytest.approx(scores["accuracy"])


def test_bad_training_is_named():
    for options, cause in [
        ({"config": "quik"}, "none of the starters"),
        ({"config": "4x5", "settings": {"td.gmes": 1}}, "gmes"),
        ({"config": "4x5", "settings": {"td.games": 1, "td": {"games": 2}}}, "set twice"),
        ({"config": "4x5", "settings": {"method": "external"}}, "trains nothing"),
        ({}, "give one of"),
    ]:
        with pytest.raises(ValueError, match=cause):
            chomp.train(**options)


def test_flat_actions_and_flat_scores_are_policies():
    def scores(positions):
        return chomp.winning_bites(positions, 5).reshape(len(positions), -1)

    def actions(positions):
        return (chomp.choose("exact", positions, "4x5") - 1) @ [5, 1]

    for policy in (scores, actions, lambda asked: actions(asked)[:, None]):
        assert chomp.evaluate(policy, "4x5")["certified_positions"] == 1
    with pytest.raises(ValueError, match="no bite from"):
        chomp.evaluate(lambda asked: np.full(len(asked), 20), "4x5")
