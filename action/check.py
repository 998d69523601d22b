"""Turns the Action's inputs into one `placement-lint check`, and its reports into outputs.

Findings do not fail this step: the status is an output, so that the upload comes first. With
`cache` or `download` as its argument, it is one of the steps that fill the cache beforehand.
"""

import hashlib
import io
import json
import os
import posixpath
import secrets
import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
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
    "cache-dir",
    "fail-on",
    "min-severity",
)
_SWITCHES = ("fail-on-gaps",)
_COULD_NOT_DO_THE_JOB = 2


def choose_cache() -> None:
    """Runs that name other things get a cache each, so that none prunes another's downloads."""
    scope = json.dumps([_input("working-directory"), _input("paths"), bool(_input("since"))])
    name = f"placement-lint-{hashlib.sha256(scope.encode()).hexdigest()[:12]}"
    _set_outputs({"folder": Path(os.environ["RUNNER_TEMP"], name), "prefix": f"{name}-"})


def download() -> None:
    """One that fails is only a warning here: the check reports it as a gap."""
    flags = ("config", "since", "workspace", "cache-dir")
    arguments = [
        *("download", "--prune", f"--allow-host={_input('download-hosts')}"),
        *(f"--mirror={mirror}" for mirror in _input("download-mirrors").split()),
        *(f"--{name}={value}" for name in flags if (value := _input(name))),
        *(f"--var-file={path}" for path in _paths("var-files")),
        *("--", *(_paths("paths") or ["."])),
    ]
    printed = io.BytesIO()
    with redirect_stderr(io.StringIO()) as stderr, redirect_stdout(io.TextIOWrapper(printed)):
        status = placement_lint(arguments)
        report = printed.getvalue().decode()
    complaint = stderr.getvalue().strip().removeprefix("placement-lint: error: ")
    if status and not report:
        _fail(complaint)
    token = secrets.token_hex()  # The report holds URLs from the repository.
    print(f"::stop-commands::{token}\n{report}::{token}::")
    if status:
        _annotate("warning", f"{complaint}; the log of this step says why")
    digest, files = hashlib.sha256(), sorted(Path(_input("cache-dir")).glob("downloads/*.zip"))
    for file in files:
        digest.update(file.name.encode() + file.read_bytes())
    key = os.environ["PREFIX"] + digest.hexdigest()[:16]
    _set_outputs({"key": key if files and key != os.environ["RESTORED"] else ""})


def check() -> None:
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
    _set_outputs(outputs)


def _set_outputs(outputs: Mapping[str, object]) -> None:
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


def _annotate(level: str, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=placement-lint::{escaped}")


def _fail(message: str) -> NoReturn:
    _annotate("error", message)
    sys.exit(_COULD_NOT_DO_THE_JOB)


if __name__ == "__main__":
    {"cache": choose_cache, "download": download, "": check}["".join(sys.argv[1:])]()
