import functools
import os
import signal
import subprocess
import sys
import threading
import time

import chomp_lab as chomp
import numpy as np
import pytest


def children(rows):
    for row, length in enumerate(rows):
        for col in range(0 if row else 1, length):
            yield (row + 1, col + 1), rows[:row] + tuple(min(length, col) for length in rows[row:])


@functools.cache
def grundy(rows):
    values = {grundy(child) for _, child in children(rows)}
    return min(set(range(len(values) + 1)) - values)


@pytest.mark.parametrize("board", ["5x6", "6x3", "1x1"])
def test_every_answer_is_that_of_brute_force(board):
    positions = chomp.positions(board)
    listed = list(map(tuple, positions.tolist()))
    assert len(set(listed)) == len(listed) == {"5x6": 461, "6x3": 83, "1x1": 1}[board]
    assert chomp.grundy(positions).tolist() == list(map(grundy, listed))
    lost = chomp.is_lost(positions)
    assert lost.tolist() == [grundy(rows) == 0 for rows in listed]
    assert sorted(chomp.positions(board, lost=True).tolist()) == sorted(positions[lost].tolist())

    parents, bites, left = chomp.children(positions)
    expected = [(index, *child) for index, rows in enumerate(listed) for child in children(rows)]
    assert list(zip(parents, map(tuple, bites), map(tuple, left), strict=True)) == expected
    assert np.array_equal(chomp.after(positions[parents], bites), left)
    cells = np.column_stack([parents, bites - 1])
    assert np.array_equal(np.argwhere(chomp.legal_bites(positions)), cells)
    assert np.array_equal(np.argwhere(chomp.winning_bites(positions)), cells[chomp.is_lost(left)])


def test_positions_may_come_in_any_form():
    array = np.array([[7, 7, 3, 3], [5, 3, 2, 0]])
    forms = [array.astype(kind) for kind in ["u1", ">i4", "f4"]]
    forms += [
        np.asfortranarray(array),
        array[::-1][::-1],
        [[7, 7, 3, 3], (5, 3, 2)],
        ["7^2,3^2", "5,3,2"],
    ]
    assert all(chomp.is_lost(form).tolist() == [True, True] for form in forms)
    assert chomp.is_lost([]).shape == (0,)
    assert chomp.solve("2003,2,1^2000").ground == "periodicity"
    assert chomp.solve("300x400").winning_bites is None
    assert chomp.prove("k+6, k+3, 3").counterexample == [8, 5, 3]
    assert chomp.prove("3k+3, 2^(2k+1)").status == "proved"
    assert "a begins at 1" in chomp.prove("(a, a-1)").reason
    assert "its 0 s" in chomp.prove("k+3, k+3, k+3, 1", seconds=0).reason
    assert "floor((2a+b)/2)" in chomp.classify("a,b,1^c").theorem
    assert chomp.classify("a,b,2").families == ["k+4, k+2, 2"]
    assert len(np.unique(chomp.positions("9x9", sample=50, seed=3), axis=0)) == 50


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: chomp.solve([2, 3]), ValueError, "never grow"),
        (lambda: chomp.solve([]), ValueError, "no cells"),
        (lambda: chomp.solve([2.5]), ValueError, "whole"),
        (lambda: chomp.solve([10**30]), TypeError, "whole"),
        (lambda: chomp.solve(None), TypeError, "whole"),
        (lambda: chomp.solve("4y7"), ValueError, "4y7"),
        (lambda: chomp.is_lost([7, 7, 3, 3]), ValueError, "single one"),
        (lambda: chomp.is_lost(np.array([[2, 1], [0, 0]])), ValueError, "item 1"),
        (lambda: chomp.is_lost(np.array([[2, 1], [2, -1]])), ValueError, "item 1"),
        (lambda: chomp.is_lost(np.ones((2, 2, 2))), ValueError, "shape"),
        (lambda: chomp.positions("30x30"), MemoryError, "limit"),
        (lambda: chomp.positions("9999999x9999999", lost=True), ValueError, "limit"),
        (lambda: chomp.positions("3x3", sample=-1), ValueError, "sample"),
        (lambda: chomp.children(["9999999x1000"]), MemoryError, "limit"),
        (lambda: chomp.grundy(["25x26"]), MemoryError, "limit"),
        (lambda: chomp.winning_bites([[3]], cols=2), ValueError, "fit"),
        (lambda: chomp.winning_bites([[3] * 99], cols=2**31), MemoryError, "limit"),
        (lambda: chomp.after([[3]], [[0, 1]]), ValueError, "no cell"),
        (lambda: chomp.after([[3]], [[1, 2], [1, 2]]), ValueError, "shape"),
        (lambda: chomp.prove("k, k for k >= 0"), ValueError, "k=0"),
        (lambda: chomp.prove("k+1, k", seconds=-1), ValueError, "seconds"),
        (lambda: chomp.configure(threads=0), ValueError, "threads"),
    ],
)
def test_bad_input_is_an_ordinary_exception(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


def test_another_thread_runs_meanwhile_and_its_signal_stops_the_solver():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer needs the GIL, and the job would take hours.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        chomp.solve("60000,59000,58000")
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.2)
        if time.process_time() - used < 0.02:
            return
    pytest.fail("the solver went on")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize("limit", ["-v 1500000", "-d 1000000"])
def test_a_job_past_a_ulimit_raises_memory_error(limit):
    script = (
        "import time, chomp_lab, numpy\n"
        "print(len(chomp_lab.positions('8x10')))\n"
        "held = numpy.empty(400_000_000, 'u1')\n"
        "time.sleep(0.1)\n"
        "for board in '12x16', '12x14':\n"
        "    try: chomp_lab.positions(board)\n"
        "    except MemoryError as error: print('the limit is' in str(error))\n"
    )
    line = ["sh", "-c", f'ulimit {limit}; exec "$0" -c "$1"', sys.executable, script]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    assert subprocess.check_output(line, env=one_thread).split() == [b"43757", b"True", b"True"]
