import json
import logging
import shlex
import sys

import chomp_lab as chomp
import numpy as np
import pytest
import torch


def test_a_list_is_asked_about_and_checked_and_nothing_else_is(caplog):
    _, test = chomp.split("6x7", seed=1)
    asked = []

    def scores(positions):
        asked.extend(map(tuple, positions))
        return chomp.winning_bites(positions, 7)

    with caplog.at_level(logging.INFO):
        found = chomp.evaluate(scores, "6x7", positions=[*test, *test], each=True)
    assert sorted(asked) == sorted(2 * [tuple(rows) for rows in test if rows.sum() > 1])
    assert f"at most {len(asked)} questions" in caplog.text
    assert (found["accuracy"], found["hard_top_5"], found["listed"]) == (1, 1, len(test))
    assert found["rectangles"] is found["certified_positions"] is None
    assert [row["won"] for row in found["each"]] == (~chomp.is_lost(test)).tolist()
    assert {(row["rank"], row["distance"]) for row in found["each"] if row["won"]} == {(1, 0)}


@pytest.mark.parametrize("answers", [None, "saved"])
def test_scores_near_one_are_not_rounded_to_ties(answers):
    def sure(positions):
        return 1 / (1 + np.exp(-18 - 2.0 * chomp.winning_bites(positions, 5)))

    found = chomp.evaluate(sure, "4x5", answers=answers, name="sure", each=True)
    assert {row["rank"] for row in found["each"] if row["won"]} == {found["accuracy"]} == {1}


def test_ranks_follow_the_scores():
    grid = np.random.default_rng(1).normal(size=(5, 6))
    found = chomp.evaluate(lambda asked: np.tile(grid, (len(asked), 1, 1)), "5x6", each=True)
    positions = chomp.positions("5x6")
    legal, wins = chomp.legal_bites(positions, 6), chomp.winning_bites(positions, 6)
    for row, allowed, winning in zip(found["each"], legal, wins, strict=True):
        better = grid[allowed] > grid[winning].max(initial=-np.inf)
        assert row["rank"] == (1 + better.sum() if row["won"] else None)
    ranks = np.array([row["rank"] for row in found["each"] if row["hard"]])
    assert found["hard_top_5"] == (ranks <= 5).mean() < 1


@pytest.mark.parametrize("bad", [None, (1, 1), (9, -9), (1.5, 2), "pass", {"text": "no"}])
@pytest.mark.parametrize("saves", [False, True])
def test_an_illegal_answer_may_be_a_mistake(bad, saves, tmp_path):
    def fallible(positions):
        bites = chomp.choose("exact", positions, "3x4").tolist()
        return [bad if rows[0] == 4 else bite for rows, bite in zip(positions, bites, strict=True)]

    answers = tmp_path / "saved" if saves else None
    found = chomp.evaluate(fallible, "3x4", illegal="wrong", answers=answers, name="fallible")
    wide = chomp.positions("3x4")[:, 0] == 4
    assert found["illegal_answers"] == wide.sum()
    assert found["wrong_positions"] == (wide & ~chomp.is_lost(chomp.positions("3x4"))).sum()
    with pytest.raises(ValueError, match='illegal="wrong"|whole numbers'):
        chomp.evaluate(fallible, "3x4", answers=answers, name="fallible")


def test_a_budget_is_kept_and_saved_answers_cost_none(tmp_path):
    asked = []

    def costly(positions):
        asked.extend(positions)
        return [{"bite": bite, "cost": 2} for bite in chomp.choose("exact", positions, "4x5")]

    for sitting in (1, 2):
        found = chomp.evaluate(costly, "4x5", budget=50, answers=tmp_path / "saved", name="a")
        assert (len(asked), found["unanswered"]) == (50 * sitting, 125 - found["listed"])
    found = chomp.evaluate(costly, "4x5", budget=50, answers=tmp_path / "saved", name="a")
    assert (len(asked), found["rectangles"]["certified"]) == (124, 19)
    assert json.loads((tmp_path / "saved").read_text().splitlines()[0])["cost"] == 2


def test_a_policy_never_gets_the_saved_answers_of_another(tmp_path):
    good, saved = chomp.from_value(chomp.is_lost), tmp_path / "saved"
    bad = chomp.from_value(lambda asked: ~chomp.is_lost(asked))
    with pytest.raises(ValueError, match="`answers` needs `name`"):
        chomp.evaluate(good, "4x5", answers=saved)
    assert not saved.exists()
    scores = chomp.evaluate(good, "4x5", answers=saved, name="good")
    assert (scores["player"], scores["accuracy"]) == ("good", 1)
    with pytest.raises(ValueError, match="not saved from bad"):
        chomp.evaluate(bad, "4x5", answers=saved, name="bad")


@pytest.mark.parametrize("scope", [{}, {"samples": 500}, {"positions": chomp.positions("5x7")}])
def test_a_forgotten_dropout_is_refused(scope):
    torch.manual_seed(1)
    model = torch.nn.Sequential(
        torch.nn.Linear(6, 64), torch.nn.Dropout(0.01), torch.nn.Linear(64, 42)
    )

    def policy(positions):
        return model(torch.tensor(positions).float()).detach().view(-1, 6, 7)

    with pytest.raises(ValueError, match=r"two different ways.*model.eval\(\)"):
        chomp.evaluate(policy, "6x7", **scope)
    model.eval()
    assert chomp.evaluate(policy, "6x7", **scope) == chomp.evaluate(policy, "6x7", **scope)


def bouton(positions):
    """Leaves heaps whose exclusive-or is zero, if it can."""
    for heaps in positions:
        total = np.bitwise_xor.reduce(heaps)
        kept = [(heap, size ^ total) for heap, size in enumerate(heaps) if size ^ total < size]
        heap, left = kept[0] if kept else (np.argmax(heaps), 0)
        yield heap + 1, left + 1


def test_the_relatives_are_listed_split_and_scored(command):
    board = "nim 3,4,5"
    lost = chomp.positions(board, lost=True)
    assert lost == [heaps for heaps in chomp.positions(board) if not np.bitwise_xor.reduce(heaps)]
    assert chomp.evaluate(bouton, board)["certified_positions"] == 1
    assert chomp.evaluate("random", "2x2x3") == command("eval", "random", "--board", "2x2x3")[0]
    for other in (board, "2x2x3", "divisor 360"):
        train, test = chomp.split(other, by="size")
        assert len(train) + len(test) == len(chomp.positions(other))
        assert chomp.evaluate("exact", other, positions=test)["listed"] == len(test)
    found = chomp.evaluate(lambda asked: [None] * len(asked), board, samples=9, illegal="wrong")
    assert found["accuracy"] == 0 < found["illegal_answers"] <= 9


@pytest.mark.parametrize("by", ["random", "orbit", "size", "box"])
def test_the_leaks_are_those_of_a_direct_count(by):
    split = chomp.split("5x7", by=by, seed=3)
    trained = {tuple(rows[rows > 0]) for rows in split.train}
    turned = [tuple((rows[:, None] > np.arange(rows[0])).sum(axis=0)) for rows in split.test]
    assert split.twin_leak == np.mean([twin in trained for twin in turned])
    assert (split.twin_leak > 0) == (by == "random")
    parents, _, left = chomp.children(split.test)
    helps = chomp.is_lost(left) & [tuple(rows[rows > 0]) in trained for rows in left]
    assert split.child_leak == len(set(parents[helps])) / len(split.test)
    assert len(split.train) + len(split.test) == 791
    assert by == "box" or 0.15 < len(split.test) / 791 < 0.25


def test_serve_keeps_banners_and_logs_out_of_the_protocol(command, tmp_path):
    (tmp_path / "agent.py").write_text(
        "import logging, os, sys, chomp_lab as chomp\n"
        "logging.basicConfig(stream=sys.stdout, level='INFO')\n"
        "sys.stdout.reconfigure(write_through=False)\n"
        "print('a banner')\n"
        "def policy(positions):\n"
        "    logging.info('thinking')\n"
        "    os.system('echo from a child')\n"
        "    return chomp.winning_bites(positions, 5)\n"
        "chomp.serve(policy, '4x5')\n"
    )
    engine = f"exec:env -u PYTHONUNBUFFERED {shlex.quote(sys.executable)} agent.py"
    [scores] = command("eval", engine, "--board", "4x5")
    assert (scores["accuracy"], scores["hard_top_5"]) == (1, 1)
