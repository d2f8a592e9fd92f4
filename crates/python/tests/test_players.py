import doctest
import runpy
import shlex
import sys
import threading

import chomp_lab as chomp
import numpy as np
import pytest
import torch


@pytest.mark.parametrize(
    ("player", "board", "options"),
    [
        ("classic", "6x7", {"outside": "3x4", "seed": 5}),
        ("random@9", "5x3", {}),
        ("classic", "9x9", {"samples": 99}),
    ],
)
def test_evaluate_says_what_the_command_says(command, player, board, options):
    [expected] = command(
        "eval", player, "--board", board, *(f"--{key}={value}" for key, value in options.items())
    )
    assert chomp.evaluate(player, board, **options) == expected

    def function(positions):
        assert threading.current_thread() is threading.main_thread()
        assert (positions.sum(axis=1) > 1).all()
        return chomp.choose(player, positions, board, seed=options.get("seed", 0))

    assert chomp.evaluate(function, board, **options) == expected | {
        "player": "function",
        "simulations": 0,
    }


def test_the_best_legal_score_is_taken():
    def perfect(positions):
        legal = chomp.legal_bites(positions, 7)
        return np.where(legal, np.where(chomp.winning_bites(positions, 7), -5, -np.inf), np.nan)

    scores = chomp.evaluate(perfect, "6x7")
    assert (scores["accuracy"], scores["rectangles"]["certified"]) == (1, 41)


@pytest.mark.parametrize("kind", [torch.float32, torch.bfloat16, torch.float64])
def test_a_tensor_with_gradients_or_in_bfloat16_is_an_answer(kind):
    def tensor(array):
        return torch.tensor(array, dtype=kind, requires_grad=True) * 1

    for policy in (
        lambda asked: tensor(chomp.winning_bites(asked, 5)),
        lambda asked: list(tensor(chomp.winning_bites(asked, 5))),
        lambda asked: tensor(chomp.choose("exact", asked, "4x5")),
        chomp.from_value(lambda asked: tensor(chomp.is_lost(asked))),
    ):
        assert chomp.evaluate(policy, "4x5")["accuracy"] == 1


def test_an_exception_comes_out_as_itself():
    raised = KeyError("mine")

    def broken(_):
        raise raised

    with pytest.raises(KeyError) as caught:
        chomp.evaluate(broken, "3x3")
    assert caught.value is raised
    assert caught.traceback[-1].name == "broken"


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (lambda own: np.ones((len(own), 2)), "poison"),
        (lambda own: np.full((len(own), 2), 3), "no bite from"),
        (lambda own: np.ones((1, 2)), "shape"),
        (lambda own: None, "shape"),
        (lambda own: np.full((len(own), 3, 3), np.nan), "NaN"),
        ("pretrained", "no built-in player"),
    ],
)
def test_a_bad_answer_is_named(policy, cause):
    with pytest.raises(ValueError, match=cause):
        chomp.evaluate(policy, "3x3")


def test_a_served_function_is_an_engine(command, tmp_path):
    (tmp_path / "agent.py").write_text(
        "import chomp_lab as chomp\n"
        "def policy(positions):\n"
        "    print('thinking')\n"
        "    return chomp.winning_bites(positions, 7)\n"
        "chomp.serve(policy, '6x7')\n"
    )
    engine = f"exec:{shlex.quote(sys.executable)} agent.py"
    [compared] = command("compare", engine, "classic", "--board", "6x7")
    assert compared["players"][0]["accuracy"] == 1
    [mined] = command("discover", engine, "--board", "6x7")
    assert mined["families"][0]["formula"] == "k+1, k"


def test_an_export_in_pytorch_bites_as_the_command_does(command, project, tmp_path):
    command("export", "pretrained", "--layout", "torch", "--out", "weights")
    example = runpy.run_path(str(project / "crates/python/examples/torch_mlp.py"))
    network = example["Network"](str(tmp_path / "weights"), "10x11")
    positions = chomp.positions("10x11", sample=1500, seed=1)
    np.savetxt(tmp_path / "batch", positions, fmt="%d")
    theirs = np.array([line["bite"] for line in command("move", "pretrained", "--batch", "batch")])
    ours = chomp.choose(network, positions, "10x11")
    # Rounding may choose between two children that the network rates alike.
    logits = [network.logits(chomp.after(positions, bites)) for bites in (ours, theirs)]
    assert np.allclose(*logits, atol=1e-3)
    assert (ours == theirs).all(axis=1).mean() > 0.99


def test_the_manual_is_true(project):
    for failed, tried in [
        doctest.testfile(str(project / "docs/python.md"), module_relative=False),
        doctest.testmod(chomp),
    ]:
        assert (failed, tried > 0) == (0, True)
