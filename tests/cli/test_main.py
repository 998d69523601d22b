"""The installed command, as a process: its streams, signals and resources."""

import json
import os
import signal
import subprocess
import sys

import pytest

from placement_lint.cli import commands
from tests.manifests import BLANKET, deployment, documents, node

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and rlimits")

COMMAND = [sys.executable, "-m", "placement_lint"]
SPREAD = {
    "maxSkew": 1,
    "topologyKey": "kubernetes.io/hostname",
    "whenUnsatisfiable": "DoNotSchedule",
    "labelSelector": {"matchLabels": {"app": "web"}},
}


def capped(*arguments):
    """The command, with 1 GiB of address space and 30 s of processor time."""
    script = 'ulimit -v 1048576 -t 30 && exec "$@"'
    done = subprocess.run(["bash", "-c", script, "-", *COMMAND, *arguments], capture_output=True)
    assert done.stderr == b""
    return done.returncode, json.loads(done.stdout)


def bomb(merge=False):
    uses = (", ".join([f"*a{level}"] * 9) for level in range(12))
    forms = (f"{{<<: [{use}]}}" if merge else f"[{use}]" for use in uses)
    levels = "".join(f"a{level}: &a{level} {form}\n" for level, form in enumerate(forms, 1))
    return f"a0: &a0 {{key: x}}\n{levels}tolerations: *a12\n"


HOSTILE = {
    "aliases": (bomb, "aliases expand"),
    "merges": (lambda: bomb(merge=True), "aliases expand"),
    "brackets": (lambda: "tolerations: " + "[" * 100_000 + "]" * 100_000, "nested more than"),
    "json": (lambda: '{"tolerations":' * 100_000 + "1" + "}" * 100_000, "nested more than"),
    "dashes": (lambda: "tolerations:\n" + "- " * 100_000 + "x", "nested more than"),
    "entries": (lambda: "tolerations: [" + "0," * 11_000_000 + "]", "lines and entries"),
    "documents": (lambda: "tolerations: []\n---\n" * 300_000, "documents"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_refused_and_the_run_goes_on(repo, name):
    text, reason = HOSTILE[name]
    repo.write({"bad.yaml": text().encode(), "good.yaml": BLANKET})
    status, report = capped("check", "--format", "json")
    bad, good = report["findings"]
    assert (status, bad["path"], bad["rule"]) == (1, "bad.yaml", "unreadable-file")
    assert reason in bad["message"]
    assert good["rule"] == "empty-key-exists"


@pytest.mark.parametrize("filler", ["x", "{{ ", "kind: ", "${", "# ", "\\\\"])
def test_one_enormous_line_is_read(repo, filler):
    repo.write({"web.yaml": f"{BLANKET}note: '{filler * 3_000_000}'\n".encode()})
    _, report = capped("check", "--format", "json")
    assert [finding["rule"] for finding in report["findings"]] == ["empty-key-exists"]


def test_two_billion_replicas(repo):
    web = deployment(replicas=2_000_000_000, topologySpreadConstraints=[SPREAD])
    repo.write({"all.yaml": documents(node("a"), node("b"), web)})
    _, report = capped("check", "--format", "json")
    assert [finding["rule"] for finding in report["findings"]] == ["replicas-do-not-fit"]
    _, report = capped("explain", ".", "--format", "json")
    assert report["workloads"][0]["replicas"] == {"wanted": 2_000_000_000, "placed": 220}


def test_stdin(repo):
    done = subprocess.run([*COMMAND, "check", "-"], input=BLANKET.encode("utf-16"), stdout=-1)
    assert done.returncode == 1
    assert b"<stdin>:17:" in done.stdout


def test_a_closed_pipe_ends_quietly(repo):
    repo.write({"web.yaml": BLANKET})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "check"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_quietly_and_keeps_the_earlier_report(repo, number):
    repo.write({"report.txt": "earlier"})
    command = [*COMMAND, "check", "-", "--output", "report.txt"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # A job runner may ignore it.
    ) as process:
        process.stdin.write(b"#" * (1 << 20))  # More than a pipe holds, so it is reading by now.
        process.stdin.flush()
        process.send_signal(number)
        _, said = process.communicate()
    assert (process.returncode, said) == (128 + number, b"")
    assert [file.read_text() for file in repo.path.iterdir()] == ["earlier"]


def test_a_full_disk_is_an_error(repo):
    outcome = repo.write({"web.yaml": BLANKET}).run("check", "--output", "/dev/full")
    assert (outcome.status, outcome.out) == (2, "")
    assert "No space left on device" in outcome.err


def test_a_bug_is_one_line_and_no_pass(repo, monkeypatch):
    monkeypatch.setattr(commands, "run_check", lambda *arguments: 1 / 0)
    outcome = repo.run("check")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "bug in placement-lint (ZeroDivisionError" in outcome.err
    monkeypatch.setenv("PLACEMENT_LINT_TRACEBACK", "1")
    with pytest.raises(ZeroDivisionError):
        repo.run("check")
