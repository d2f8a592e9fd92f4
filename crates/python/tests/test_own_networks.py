import pickle
import runpy
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import chomp_lab as chomp
import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torch import nn

EXAMPLES = Path(__file__).parents[1] / "examples"
Policy = runpy.run_path(str(EXAMPLES / "policy.py"))["Policy"]


def small(seed=1, rows=3, cols=4):
    torch.manual_seed(seed)
    module = Policy(rows, cols, width=32, blocks=1)
    return chomp.from_torch(module, torch.optim.Adam(module.parameters(), 0.01))


class Dictionary:
    def __init__(self):
        self.lost = {}

    def predict(self, positions):
        assert threading.current_thread() is threading.main_thread()
        return [9 if self.lost.get(rows.tobytes()) else -9 for rows in positions]

    def fit(self, positions, is_lost):
        self.lost.update(zip(map(np.ndarray.tobytes, positions), is_lost, strict=True))


def test_any_object_with_predict_and_fit_learns_just_the_lost_positions():
    mine = Dictionary()
    run = chomp.train("5x12", network=mine, settings={"train_within": "4x9"})
    believed = {key for key, is_lost in mine.lost.items() if is_lost}
    lost = np.pad(chomp.positions("4x9", lost=True), [(0, 0), (0, 1)])
    assert run.self_checked and believed == {rows.tobytes() for rows in lost}
    assert run.metrics[-1]["loss"] is None and run.scores["weights"] is None
    with pytest.raises(ValueError, match="no way to save"):
        chomp.train(resume=run.path, network=mine)


def test_a_network_is_shown_the_rows_of_its_own_board():
    mine = Dictionary()
    run = chomp.train("4x5", network=mine)
    for policy in (run, chomp.from_value(mine.predict)):
        for board in ("3x5", None):
            scores = chomp.evaluate(pickle.loads(pickle.dumps(policy)), board)
            assert (scores["board"], scores["accuracy"]) == (board or "4x5", 1)


def test_a_board_too_large_to_record_keeps_a_box():
    chomp.configure(memory=4_000_000)
    settings = {"train_within": "2x9", "td": {"buffer": 999, "games": 99, "reviews": 99}}
    run = chomp.train(board="12x13", network=Dictionary(), settings=settings)
    assert run.board == run.scores["trained_board"] == "12x13" != run.scores["board"]
    assert run.logits([[9, 8], [13, 3]]).tolist() == [9, -9]
    with pytest.raises(ValueError, match="fit"):
        chomp.load(run.path).logits([[13, 3]])


@pytest.mark.parametrize("method", ["predict", "fit"])
def test_a_networks_exception_comes_out_as_itself(method):
    mine, raised = Dictionary(), KeyError("mine")
    sound = getattr(mine, method)

    def broken(*batch):
        if mine.lost:
            raise raised
        return sound(*batch)

    setattr(mine, method, broken)
    with pytest.raises(KeyError) as caught:
        chomp.train("4x5", network=mine, settings={"method": "td"})
    assert caught.value is raised


def test_a_bad_network_is_named(capsys):
    mine = Dictionary()
    for options, cause in [
        ({"config": "3x3x3"}, "for bars of Chomp"),
        ({"config": "alphazero"}, "returns .policy logits"),
        ({"config": "4x5", "settings": {"start_from": "pretrained"}}, "only in Python"),
        ({"resume": chomp.train("3x3").path}, "no place for a network"),
    ]:
        with pytest.raises(ValueError, match=cause):
            chomp.train(network=mine, **options)
    for said, cause in [
        (lambda asked: asked, "shape"),
        (lambda asked: asked[:, 0] * np.nan, "NaN"),
        (lambda asked: (asked, asked[:, 0]), "policy has the shape"),
        (lambda asked: (np.full((len(asked), 4, 5), np.nan), asked[:, 0]), "has a NaN"),
    ]:
        mine.predict = said
        with pytest.raises(ValueError, match=cause):
            chomp.train("4x5", network=mine, out="refused")
    assert not Path("refused").exists()
    with pytest.raises(ValueError, match="would leave the network's policy untrained"):
        chomp.train("quick", network=small(rows=8, cols=10))
    mine.predict = lambda asked: np.full(len(asked), -9)
    assert not chomp.train("4x5", network=mine, settings={"iterations": 9}).self_checked
    assert "Not perfect" in capsys.readouterr().err


def test_a_policy_learns_by_policy_iteration_and_plays_without_its_code(command):
    network = small()
    run = chomp.train("3x4", network=network, out="run", progress=False)
    assert (run.scores["method"], run.scores["perfect"]) == ("policy_iteration", True)
    assert run.scores["weights"] == sum(map(torch.numel, network.module.parameters()))
    positions = chomp.positions("3x4")[1:]
    policy, logits = network.predict(positions)
    assert np.array_equal(run(positions), chomp.choose(lambda _: policy, positions, "3x4"))
    assert np.allclose(chomp.load("run").logits(positions), logits, atol=1e-4)
    assert command("eval", "run") == [chomp.evaluate(run)]

    weights = load_file(run.checkpoint.with_suffix(".safetensors"))
    torch.testing.assert_close(weights, dict(network.module.state_dict()), rtol=0, atol=0)
    chomp.load("run", network=(other := small(seed=2)))
    assert np.array_equal(other.predict(positions)[0], policy)
    with pytest.raises(ValueError, match="not of this module"):
        chomp.load("run", network=chomp.from_torch(Policy(3, 4)))
    with pytest.raises(ValueError, match="cannot search without its network"):
        chomp.evaluate(chomp.load("run"), simulations=9)


def test_a_policy_learns_by_alphazero_and_a_run_searches_by_its_own_weights():
    settings = {"method": "alphazero", "self_play.games": 64, "search.simulations": 30}
    network = small()
    early = chomp.train("3x4", network=network, settings=settings | {"iterations": 1})
    assert early.scores["accuracy"] < 0.8
    few = chomp.evaluate(early, simulations=2)
    late = chomp.train("3x4", network=network, settings=settings | {"iterations": 20})
    assert late.scores["accuracy"] > 0.9
    early = chomp.Run(early.path, network=network)
    assert chomp.evaluate(early, simulations=2) == few != chomp.evaluate(late, simulations=2)


def test_a_search_follows_the_true_values_of_a_network_whose_policy_knows_nothing():
    class Told:
        def predict(self, positions):
            return np.zeros((len(positions), 4, 5)), 18 * chomp.is_lost(positions) - 9

        def fit(self, positions, is_lost, policy, rate_share):
            assert not (policy * ~chomp.winning_bites(positions, 5)).any() and 0 < rate_share <= 1
            assert np.array_equal(policy.sum(axis=(1, 2)), ~is_lost)

    run = chomp.train("4x5", network=Told(), settings={"iterations": 3})
    alone, searched = (chomp.evaluate(run, simulations=count) for count in (0, 200))
    assert alone["accuracy"] < 0.5 and (searched["accuracy"], searched["simulations"]) == (1, 200)


@pytest.mark.parametrize("method", ["policy_iteration", "alphazero"])
def test_a_run_that_broke_off_in_a_step_ends_as_if_left_alone(method):
    settings = {"method": method, "iterations": 6, "save_seconds": 0, "training.steps": 4}
    settings |= {"self_play.games": 16, "search.simulations": 9} if method == "alphazero" else {}

    def with_dropout(seed):
        network = small(seed)
        network.module.blocks[0].append(nn.Dropout(0.1))
        return network

    alone = chomp.train("3x4", network=with_dropout(1), settings=settings)
    network, steps = with_dropout(1), iter(range(14, -1, -1))
    network.optimiser.register_step_post_hook(lambda *_: 1 / next(steps))
    with pytest.raises(ZeroDivisionError):
        chomp.train("3x4", network=network, out="broken", settings=settings)
    with pytest.raises(ValueError, match="as `network=`"):
        chomp.train(resume="broken")
    module = with_dropout(2).module
    with pytest.raises(ValueError, match="by Adam, and not SGD"):
        optimiser = torch.optim.SGD(module.parameters())
        chomp.train(resume="broken", network=chomp.from_torch(module, optimiser))
    resumed = chomp.train(resume="broken", network=with_dropout(2))
    assert resumed.scores["resumed_from"] == 3
    for kind in (".ckpt", ".safetensors"):
        ours, theirs = (run.checkpoint.with_suffix(kind).read_bytes() for run in (resumed, alone))
        assert ours == theirs


def test_the_stored_run_of_a_network_of_ones_own_goes_on(project):
    shutil.copytree(project / "tests/samples/own-v1", "run")
    network = chomp.from_torch(Policy(2, 3, width=4, blocks=0))
    run = chomp.train(resume="run", network=network, settings={"iterations": 4})
    assert (run.scores["resumed_from"], len(run.metrics)) == (2, 4)


def test_frozen_batch_norm_stays_frozen():
    class Normed(nn.Sequential):
        def forward(self, lengths):
            return super().forward(lengths.float())

    module = Normed(nn.Linear(3, 8), *(nn.BatchNorm1d(8) for _ in range(3)), nn.Linear(8, 1))
    module[1].eval()
    module[2].requires_grad_(False)
    for _ in range(2):
        chomp.train("3x4", network=chomp.from_torch(module), settings={"iterations": 3})
    assert [bool(norm.running_mean.any()) for norm in list(module)[1:4]] == [False, False, True]
    assert not module.training


def test_a_lazy_module_in_bfloat16_is_trained_and_saved():
    class Rounded(nn.Sequential):
        def forward(self, lengths):
            return super().forward(lengths.bfloat16())

    network = chomp.from_torch(Rounded(nn.LazyLinear(1, dtype=torch.bfloat16)))
    run = chomp.train("3x4", network=network, settings={"method": "td", "iterations": 2})
    assert load_file(run.checkpoint.with_suffix(".safetensors"))["0.bias"].dtype == torch.bfloat16


def test_a_pytorch_mlp_and_the_example_transformer_master_small_boards(project):
    measure = runpy.run_path(str(project / "experiments/architectures/run.py"))["measure"]
    assert measure("mlp", "6x7", 1, 600, 1)["certified"] == 41
    script = [sys.executable, EXAMPLES / "transformer.py", "4x5"]
    assert subprocess.check_output(script, text=True) == "accuracy 1.0\n"


def test_the_example_transformer_moves_whole_to_another_device():
    module = runpy.run_path(str(EXAMPLES / "transformer.py"))["Transformer"](4, 5).to("meta")
    assert module(torch.ones((2, 4), dtype=torch.int64, device="meta")).shape == (2, 1)
