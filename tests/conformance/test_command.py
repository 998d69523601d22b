"""What holds without a control plane."""

import os
import subprocess
import sys
from itertools import islice

import pytest

from conformance.control_plane import PROGRAMS
from conformance.generate import scenarios


@pytest.fixture
def command(project, tmp_path):
    for folder in ("bin", "tmp"):
        (tmp_path / folder).mkdir()

    def run():
        places = {"PATH": str(tmp_path / "bin"), "TMPDIR": str(tmp_path / "tmp")}
        return subprocess.run(
            [sys.executable, "-m", "conformance", "--count", "1"],
            cwd=project,
            env=os.environ | places,
            capture_output=True,
            text=True,
        )

    return run


def test_missing_programs_are_named(command):
    done = command()
    assert done.returncode == 2
    assert done.stderr.startswith("error: not on PATH: etcd, kube-apiserver, kube-scheduler, ")


def test_a_program_that_dies_is_quoted_and_nothing_is_left(command, tmp_path):
    for name in PROGRAMS:
        program = tmp_path / "bin" / name
        program.write_text("#!/bin/sh\n" + ("" if name == "openssl" else "echo no disk; exit 3\n"))
        program.chmod(0o755)
    done = command()
    assert done.returncode == 2
    assert "ended with status 3:\nno disk" in done.stderr
    assert [*(tmp_path / "tmp").iterdir()] == []


def test_the_seed_decides_the_scenarios():
    first, again, other = ([*islice(scenarios(seed), 60)] for seed in (1, 1, 2))
    assert first == again != other
