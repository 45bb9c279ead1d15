"""The tests run the binary that MRSQL_BINARY names, or else the one in the installed package."""

import os
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

import mrsql


@pytest.fixture
def db(tmp_path: Path) -> Iterator[mrsql.Connection]:
    with mrsql.connect(tmp_path) as connection:
        yield connection


@pytest.fixture
def endless() -> str:
    """A query with more rows than anyone could read."""
    return "select range as n from range(1000000000000)"


@pytest.fixture
def slow() -> str:
    """A query whose only row would take hours."""
    return "select sum(range % 7) from range(10000000000000)"


@pytest.fixture
def start_python(tmp_path: Path) -> Iterator[Callable[[str], subprocess.Popen[str]]]:
    """Runs a program in another interpreter, with pipes for its output."""
    processes: list[subprocess.Popen[str]] = []
    environment = {**os.environ, "PYTHONPATH": str(Path(mrsql.__file__).parent.parent)}

    def start(program: str) -> subprocess.Popen[str]:
        command = [sys.executable, "-u", "-X", "dev", "-c", textwrap.dedent(program)]
        process = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        return process

    yield start
    for process in processes:
        with process:
            process.kill()
