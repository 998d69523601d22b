"""Turns the Action's inputs into one `placement-lint check`, and its reports into outputs.

Findings do not fail this step: the status is an output, so that the upload comes first.
"""

import io
import json
import os
import posixpath
import secrets
import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr, suppress
from pathlib import Path
from typing import NoReturn

from placement_lint.cli.main import main as placement_lint
from placement_lint.sources.snapshot import repository_root

_FLAGS = (
    "workspace",
    "config",
    "baseline",
    "since",
    "cluster",
    "render",
    "fail-on",
    "min-severity",
)
_SWITCHES = ("fail-on-gaps",)
_COULD_NOT_DO_THE_JOB = 2


def main() -> None:
    _is_on("upload-sarif")
    reports = _reports()
    with redirect_stderr(io.StringIO()) as stderr:
        status = placement_lint(list(_arguments(reports)))
    if status >= _COULD_NOT_DO_THE_JOB:
        _fail(stderr.getvalue().strip().removeprefix("placement-lint: error: "))
    sys.stderr.write(stderr.getvalue())
    _append("GITHUB_STEP_SUMMARY", reports["markdown"].read_text("utf-8"))
    report = json.loads(reports["json"].read_bytes())
    outputs = {
        **{count: report["summary"][count] for count in ("errors", "warnings", "notes")},
        "gaps": len(report["coverage"]["gaps"]),
        "sarif-file": reports["sarif"],
        "category": _category(),
        "checkout": repository_root(Path.cwd()) or Path.cwd(),
        "status": status,
    }
    end = secrets.token_hex()
    _append("GITHUB_OUTPUT", "".join(f"{k}<<{end}\n{v}\n{end}\n" for k, v in outputs.items()))


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _is_on(name: str) -> bool:
    if (value := _input(name).lower()) not in ("", "true", "false"):
        _fail(f"{name} must be true or false")
    return value == "true"


def _reports() -> dict[str, Path]:
    scratch = Path(tempfile.mkdtemp(prefix="placement-lint-", dir=os.environ["RUNNER_TEMP"]))
    reports = {name: scratch / f"report.{name}" for name in ("json", "markdown", "sarif")}
    for name in ("sarif", "html"):
        if file := _input(f"{name}-file"):
            reports[name] = Path(file).absolute()
            with suppress(OSError):  # Writing the report fails then, and says why.
                reports[name].parent.mkdir(parents=True, exist_ok=True)
    return reports


def _arguments(reports: Mapping[str, Path]) -> Iterator[str]:
    yield from ("check", "--format=github")
    yield from (f"--report={name}={file}" for name, file in reports.items())
    yield from (f"--{name}={value}" for name in _FLAGS if (value := _input(name)))
    yield from (f"--{name}" for name in _SWITCHES if _is_on(name))
    yield from (f"--nodes={path}" for path in _paths("nodes"))
    yield from (f"--var-file={path}" for path in _paths("var-files"))
    yield from ("--", *(_paths("paths") or ["."]))


def _paths(name: str) -> list[str]:
    lines = filter(None, map(str.strip, _input(name).splitlines()))
    return [path for line in lines for path in _paths_on(line)]


def _paths_on(line: str) -> list[str]:
    """The whole line, unless only its words exist: `apps "my cluster"` is two paths."""
    if not os.path.lexists(line):
        with suppress(ValueError):  # An open quote.
            if all(map(os.path.lexists, words := shlex.split(line))):
                return words
    return [line]


def _category() -> str:
    """An upload closes the alerts of its category that it lacks, so each shard needs its own."""
    return posixpath.normpath(f"placement-lint/{_input('working-directory')}/{_input('cluster')}")


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8", newline="\n") as file:
        file.write(text)


def _fail(message: str) -> NoReturn:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::error title=placement-lint::{escaped}")
    sys.exit(_COULD_NOT_DO_THE_JOB)


if __name__ == "__main__":
    main()
