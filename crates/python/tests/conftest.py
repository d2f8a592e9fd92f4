import json
import subprocess
from pathlib import Path

import pytest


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
