"""The benchmark's table."""

import argparse
import compileall
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench import inputs
from bench.timing import Command, Cost, side_by_side

_BIN = Path(sys.executable).parent
_PROJECT = Path(__file__).parents[1]
_TREES_HELP = "a tree, and the manifest in it that the hooks see change; default: a generated one"
_SCALED = (
    ("files", inputs.files, 1000),
    ("documents", inputs.documents, 500),
    ("nodes", inputs.fleet, 500),
    ("findings", inputs.findings, 500),
    ("replicas", inputs.replicas, 500),
    ("findings in a chart's loop", inputs.looping_chart, 100),
)
# No verdict reads most images, so a stored result outlasts the first edit and not the second.
_EDITS = {
    "image": (r"""(\bimage: +["']?)(?=\w)""", r"\1v{number}-"),
    "selector": (r"(?m)^( +)(?=containers:)", r"\1nodeSelector:\n\1  bench: v{number}\n\1"),
}


class Row(NamedTuple):
    work: str
    ours: str
    other: str
    ratio: float
    target: float

    def __str__(self) -> str:
        verdict = "met" if self.ratio <= self.target else "missed"
        cells = (
            self.work,
            self.ours,
            self.other,
            f"{self.ratio:.2f}",
            f"{self.target:g}, {verdict}",
        )
        return f"| {' | '.join(cells)} |"


def _row(work: str, ours: Cost, peer: str, theirs: Cost, target: float) -> Row:
    own = f"{ours.seconds:.2f} s, {ours.mebibytes:.0f} MiB"
    return Row(work, own, f"{peer} {theirs.seconds:.2f} s", ours.seconds / theirs.seconds, target)


def _check(folder: Path, *flags: str) -> Command:
    return Command([_BIN / "placement-lint", "check", *flags], folder)


def _committed_copy(folder: Path, into: Path) -> Path:
    copy = into / folder.name
    shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    for words in (["init"], ["add", "--all", "--force"], ["commit", "--message", "As it was"]):
        identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
        subprocess.run(["git", *identity, *words], cwd=copy, check=True, capture_output=True)
    return copy


def _editor(file: Path, pattern: str, new: str) -> Callable[[], None]:
    text, numbers = file.read_text("utf-8"), count()
    if not re.search(pattern, text):
        raise SystemExit(f"{file.name} must be a workload with containers and an image")

    def edit() -> None:
        file.write_text(re.sub(pattern, new.format(number=next(numbers)), text, count=1), "utf-8")

    return edit


def _tree(
    folder: Path, changed: str, scratch: Path, arguments: argparse.Namespace
) -> Iterator[Row]:
    """Each edit has a copy of its own, in which every run meets a new one."""
    still = _committed_copy(folder, scratch / "still")
    ours = {"`check`, nothing changed": (_check(still), 0.6)}
    for name, edit in _EDITS.items():
        copy = _committed_copy(folder, scratch / name)
        prepare = _editor(copy / changed, *edit)
        for hook, flags, target in (
            ("placement-lint", ("--context", ".", changed), 1),
            ("placement-lint-changes", ("--since", "HEAD", "--tracked-only"), 1.5),
        ):
            command = _check(copy, *flags)._replace(prepare=prepare)
            ours[f"The `{hook}` hook, a new {name}"] = (command, target)
    ours["`check --render never --no-cache`"] = (_check(still, "--render=never", "--no-cache"), 0.9)
    (schemas := scratch / "no-schemas").mkdir(exist_ok=True)
    least_work = ["-schema-location", str(schemas), "-ignore-missing-schemas", "."]
    peer = Command([arguments.kubeconform.resolve(), *least_work], still)
    *costs, theirs = side_by_side(
        [*(command for command, _ in ours.values()), peer], arguments.runs
    )
    for (work, (_, target)), cost in zip(ours.items(), costs, strict=True):
        yield _row(f"{work}, on {folder.name}", cost, "kubeconform", theirs, target)
    peak = max(cost.mebibytes for cost in costs)
    yield Row(f"Memory on {folder.name}", f"{peak:.0f} MiB", "300 MiB", peak / 300, 1)


def _trees(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    trees = [text.partition("=")[::2] for text in arguments.trees]
    if not trees:
        inputs.files(scratch / "generated", 4000)
        trees = [(str(scratch / "generated"), "apps/app-0/base/deployment.yaml")]
    for folder, changed in trees:
        yield from _tree(Path(folder).resolve(), changed, scratch, arguments)


def _small_file(scratch: Path, runs: int) -> Row:
    (scratch / "small.yaml").write_text(inputs.deployment("web"))
    yamllint = Command([_BIN / "yamllint", "small.yaml"], scratch)
    ours, theirs = side_by_side([_check(scratch, "small.yaml"), yamllint], runs * 4)
    return _row("One small file", ours, "yamllint", theirs, 1.3)


def _verdicts(folder: Path) -> Row:
    inputs.fleet(folder, 5000, workloads=2000)
    printed = subprocess.check_output(
        [sys.executable, _PROJECT / "bench" / "stages.py"], cwd=folder
    )
    reading, verdicts = map(float, printed.split())
    work = "Verdicts on 5,000 nodes and 2,000 workloads"
    return Row(work, f"{verdicts:.2f} s", f"reading {reading:.2f} s", verdicts / reading, 1)


def _scaling(scratch: Path, runs: int) -> Iterator[Row]:
    for name, generate, size in _SCALED if shutil.which("helm") else _SCALED[:-1]:
        folders = [scratch / f"{name}-{factor}" for factor in (10, 1)]
        generate(folders[0], size * 10)
        generate(folders[1], size)
        render = "always" if generate is inputs.looping_chart else "never"
        flags = ("--render", render, "--complete-inventory", "--no-cache")
        large, small = side_by_side([_check(folder, *flags) for folder in folders], runs)
        ours, base = (f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (large, small))
        ratio = max(large.seconds / small.seconds, large.mebibytes / small.mebibytes)
        yield Row(f"{size * 10:,} {name}", ours, f"{size:,}: {base}", ratio, 12)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("trees", nargs="*", metavar="FOLDER=FILE", help=_TREES_HELP)
    parser.add_argument("--kubeconform", type=Path, default=shutil.which("kubeconform"))
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if not arguments.kubeconform:
        print("No --kubeconform was given, so its rows are left out.", file=sys.stderr)
    # pip compiles what it installs, but not an editable checkout.
    for package in ("placement_lint", "rules"):
        compileall.compile_dir(_PROJECT / package, quiet=1)
    print("| Work | placement-lint | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["PLACEMENT_LINT_CACHE"] = str(scratch / "cache")
        for row in _trees(arguments, scratch) if arguments.kubeconform else ():
            print(row, flush=True)
        print(_small_file(scratch, arguments.runs), _verdicts(scratch / "fleet"), sep="\n")
        for row in _scaling(scratch, min(arguments.runs, 3)):
            print(row, flush=True)


if __name__ == "__main__":
    main()
