"""Refuses, before any work, to write over a manifest or a file that the run reads."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.sources.file_names import is_manifest_name, is_program_name, is_template_name
from placement_lint.sources.scan import KUSTOMIZATION_NAMES
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.writing import is_stream, require_writable

Content = Literal["report", "baseline", "pool file", "manifest", "other"]

_REPORTS = (
    r'\s*\{\s*"version":\s*1,\s*"(workloads|clusters|rules)":\s*\[',
    r'\s*\{\s*"version":\s*1,.*"summary":\s*\{\s*"errors"',
    r'\s*\{\s*"runs".*"name":\s*"placement-lint"',
    r'\s*\[\s*\{\s*"description".*"check_name"',
    r'<.{,600}(<title>|<testsuites name=")placement-lint',
    r"(## placement-lint: )?(Found (\d|no )|No (new )?errors or warnings)",
    r"([^\s#]+: )?(error|warning|note)\[[\w/-]+\]",
    r"::\w+ (file|title)=",
)
# The first that matches says what a file holds. A report may quote a manifest.
_SIGNS: dict[Content, str] = {
    "report": r"(?s)\A(" + "|".join(_REPORTS) + ")",
    "baseline": r"\A\W*(version\W*\d+\W*findings|findings\W*(id|path|version))\b",
    "pool file": r"(?sm)\A(?=.*kind\W*PlacementLintPools)(?!.*^kind:(?!\W*PlacementLintPools))",
    "manifest": r"""(?m)(^[ \t-]*|[{,]\s*)["']?(apiVersion|terraform_version)["']?\s*:""",
}


class Output(NamedTuple):
    """A file that a flag writes. It may take the place of one with the same sort of content."""

    flag: str
    path: str | None
    content: Content = "report"
    merges: bool = False
    """It may do so even where the run reads that one."""


def refuse_overwrites(outputs: Iterable[Output], options: Options, *also_read: str | None) -> None:
    """Raises `PlacementLintError` for the first output that would lose a file, or must fail."""
    taken: dict[str, str] = {}
    for output in outputs:
        if output.path in (None, "-") or is_stream(path := Path(output.path or "")):
            continue
        require_writable(path)
        if other := taken.get(real := os.path.realpath(path)):
            raise PlacementLintError(f"{other} and {output.flag} would both write {path}")
        taken[real] = output.flag
        if path.is_file() and (loss := _Inputs(options, also_read).loss(output, path)):
            raise PlacementLintError(
                f"{output.flag} would overwrite {path}, {loss}: name another file"
            )


class _Inputs:
    """What a run will read, as far as names and contents tell before it has begun."""

    def __init__(self, options: Options, also_read: Iterable[str | None]) -> None:
        self._snapshot = Snapshot(Path.cwd())
        named = (*options.paths, *options.nodes, *options.nodes_before, *options.var_file)
        single = (options.context, options.config, options.baseline, *also_read)
        self._named = [path for path in (*named, *single) if path]
        self._folders = [Path(os.path.realpath(p)) for p in self._named if os.path.isdir(p)]

    def loss(self, output: Output, path: Path) -> str:
        """Why the file may not be replaced; nothing if it may."""
        text = self._snapshot.text(str(path))
        content = next((name for name, sign in _SIGNS.items() if re.search(sign, text)), "other")
        if content == output.content and output.merges:
            return ""
        if content == "manifest":
            return "which is a manifest"
        if self._is_named(path):
            return "which this run reads"
        if content == output.content == "pool file":
            return "which this run reads (--update merges into it)" * self._is_walked(path)
        if content in ("baseline", "pool file"):
            return f"which is a {content}"
        if content == "report" or not path.stat().st_size:
            return ""
        is_source = any(self._is_source(name, text) for name in self._names(path))
        return "which placement-lint reads" * is_source

    def _is_named(self, path: Path) -> bool:
        for name in self._named:
            with suppress(OSError):
                if os.path.samestat(path.stat(), os.fstat(0) if name == "-" else Path(name).stat()):
                    return True
        return False

    def _is_walked(self, path: Path) -> bool:
        return any(n.is_relative_to(folder) for n in self._names(path) for folder in self._folders)

    def _names(self, path: Path) -> Iterator[Path]:
        """The file as it was named, where its links lead, and its other hard links."""
        yield Path(os.path.realpath(path.parent), path.name)
        yield Path(os.path.realpath(path))
        for folder in self._folders if path.stat().st_nlink > 1 else ():
            for parent, _, names in os.walk(folder):
                files = (Path(parent, name) for name in names)
                yield from (file for file in files if os.path.isfile(file) and file.samefile(path))

    def _is_source(self, file: Path, text: str) -> bool:
        name = file.name.lower()
        if is_program_name(name) or is_template_name(name):
            return True
        if is_manifest_name(file.name) and not name.endswith(".json"):
            return ":" in text
        tops = (Path(os.path.realpath(self._snapshot.root)), *self._folders)
        folders = [up for up in file.parents if any(map(up.is_relative_to, tops))]
        if name.endswith(".json"):
            return bool(folders) and ":" in text
        return any(self._takes_in(folder, file.name) for folder in folders)

    def _takes_in(self, folder: Path, name: str) -> bool:
        """A chart takes in every file below it; a kustomization or a program, those it names."""
        with suppress(OSError):
            entries = self._snapshot.listing(str(folder))
            readers = (e for e in entries if e in KUSTOMIZATION_NAMES or is_program_name(e))
            texts = (self._snapshot.text(str(folder / reader)) for reader in readers)
            return "Chart.yaml" in entries or any(name in text for text in texts)
        return False
