"""A policy as an engine."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator
from typing import TextIO

from . import _native
from ._arrays import checked_seed
from ._players import Policy, board_for, checked, lines_from


@contextlib.contextmanager
def private_output() -> Iterator[TextIO]:
    """Standard output, while all else that is written to it goes to standard error.

    The descriptor itself is turned, so that also holds for loggers, C libraries and child
    processes, and for a banner that is still in Python's buffer.
    """
    with open(os.dup(1), "w", encoding="utf-8") as protocol:
        os.dup2(2, 1)
        try:
            sys.stdout.flush()
            yield protocol
        finally:
            sys.stdout.flush()
            os.dup2(protocol.fileno(), 1)


def serve(policy: Policy, board: str | None = None, *, seed: int = 0) -> None:
    """Answers as an `exec:` engine until standard input ends.

    The questions that are waiting go to the policy together. What it prints goes to standard error.
    """
    board = board_for(policy, board)
    _native.is_bar(board)
    checked(policy)
    unfinished = b""
    with private_output() as protocol:
        while more := os.read(sys.stdin.fileno(), 1 << 20) or unfinished and b"\n":
            *lines, unfinished = (unfinished + more).split(b"\n")
            if asked := [json.loads(line)["position"] for line in lines if line.strip()]:
                answers = lines_from(policy, asked, board, checked_seed(seed))
                sys.stdout.flush()
                print("\n".join(answers), file=protocol, flush=True)
