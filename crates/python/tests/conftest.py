import json
import subprocess
from pathlib import Path

import chomp_lab as chomp
import pytest
import torch

# The networks are small, and on a busy machine more threads only wait for each other.
torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chomp.configure(memory=4_000_000_000)


@pytest.fixture
def project():
    return Path(__file__).parents[3]


@pytest.fixture
def command(tmp_path):
    """Runs `chomp` from the PATH, and gives its lines of JSON."""

    def run(*arguments):
        text = subprocess.check_output(["chomp", *arguments, "--json"], cwd=tmp_path)
        return [json.loads(line) for line in text.splitlines()]

    return run
