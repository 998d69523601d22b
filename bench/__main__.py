"""The benchmark's table."""

import argparse
import compileall
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench import inputs
from bench.timing import Command, Cost, side_by_side
from placement_lint.model.version import KUBERNETES
from placement_lint.render.catalog import Catalog
from placement_lint.render.repository import Repository
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scan import scan
from placement_lint.sources.snapshot import Snapshot

_BIN = Path(sys.executable).parent
_PROJECT = Path(__file__).parents[1]
_SCALED = (
    ("files", inputs.files, 1000),
    ("documents", inputs.documents, 500),
    ("nodes", inputs.fleet, 500),
    ("findings", inputs.findings, 500),
    ("replicas", inputs.replicas, 500),
)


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


def _trees(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    folders, changed = arguments.folders, arguments.changed
    if not folders:
        folders, changed = [scratch / "generated"], "apps/app-0/base/deployment.yaml"
        inputs.files(folders[0], 4000)
    (schemas := scratch / "no-schemas").mkdir()
    for folder in (folder.resolve() for folder in folders):
        ours = {f"`--render never` on {folder.name}": (_check(folder, "--render", "never"), 0.5)}
        if changed and (folder / changed).exists():
            ours[f"The hook, one file of {folder.name}"] = (
                _check(folder, "--context", ".", changed),
                1,
            )
        if arguments.kubeconform:
            flags = ["-schema-location", str(schemas), "-ignore-missing-schemas", "."]
            peer = Command([arguments.kubeconform.resolve(), *flags], folder)
            *costs, theirs = side_by_side([*(c for c, _ in ours.values()), peer], arguments.runs)
            for (work, (_, target)), cost in zip(ours.items(), costs, strict=True):
                yield _row(work, cost, "kubeconform", theirs, target)
        if arguments.rendered:
            yield _rendered(folder)


def _rendered(folder: Path) -> Row:
    """The loop leaves out roots with a remote base, which would reach for the network."""
    snapshot = Snapshot(folder)
    graph = Catalog(
        Repository(snapshot, scan(snapshot, ["."], Vocabulary())), lambda *_: KUBERNETES
    ).graph
    roots = [
        root.folder
        for root in graph.roots()
        if not any(k.refusal or k.missing or k.copies for k in root.family())
    ]
    builds = "; ".join(f"kustomize build {shlex.quote(root)}" for root in roots)
    loop = Command(["sh", "-c", builds], folder)
    ours, theirs = side_by_side([_check(folder, "--render", "always"), loop], runs=1)
    return _row(f"Rendering all of {folder.name}", ours, "`kustomize build` loop", theirs, 1)


def _small_file(scratch: Path, runs: int) -> Row:
    (scratch / "small.yaml").write_text(inputs.deployment("web"))
    yamllint = Command([_BIN / "yamllint", "small.yaml"], scratch)
    ours, theirs = side_by_side([_check(scratch, "small.yaml"), yamllint], runs * 4)
    return _row("One small file", ours, "yamllint", theirs, 1.5)


def _verdicts(folder: Path) -> Row:
    inputs.fleet(folder, 5000, workloads=2000)
    printed = subprocess.check_output(
        [sys.executable, _PROJECT / "bench" / "stages.py"], cwd=folder
    )
    reading, verdicts = map(float, printed.split())
    work = "Verdicts on 5,000 nodes and 2,000 workloads"
    return Row(work, f"{verdicts:.2f} s", f"reading {reading:.2f} s", verdicts / reading, 1)


def _scaling(scratch: Path, runs: int) -> Iterator[Row]:
    for name, generate, size in _SCALED:
        folders = [scratch / f"{name}-{factor}" for factor in (10, 1)]
        generate(folders[0], size * 10)
        generate(folders[1], size)
        flags = ("--render", "never", "--complete-inventory")
        large, small = side_by_side([_check(folder, *flags) for folder in folders], runs)
        ours, base = (f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (large, small))
        ratio = max(large.seconds / small.seconds, large.mebibytes / small.mebibytes)
        yield Row(f"{size * 10:,} {name}", ours, f"{size:,}: {base}", ratio, 12)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="default: a generated tree")
    parser.add_argument("--kubeconform", type=Path, default=shutil.which("kubeconform"))
    parser.add_argument("--changed", help="the file that the hook is given, inside a folder")
    parser.add_argument("--rendered", action="store_true", help="also time a full rendered run")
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
        print(
            *_trees(arguments, scratch), _small_file(scratch, arguments.runs), sep="\n", flush=True
        )
        print(_verdicts(scratch / "fleet"), *_scaling(scratch, min(arguments.runs, 3)), sep="\n")


if __name__ == "__main__":
    main()
