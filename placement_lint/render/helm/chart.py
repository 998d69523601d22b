"""Local charts with their dependencies, gathered as `helm dependency build` would lay them out."""

from __future__ import annotations

import io
import json
import posixpath
import tarfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.paths import join
from placement_lint.model.remote import Remote, is_exact
from placement_lint.model.tree import Span
from placement_lint.render.merging import Layered, Route, merge
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.sources import limits
from placement_lint.sources.documents import place, read_documents
from placement_lint.sources.snapshot import RefusedFileError, decode

# A schema can refer to a URL, which Helm would fetch.
_LEFT_OUT = ("values.schema.json", ".git")
_BUILD = "Run `helm dependency build`."
_DEEPEST = 20
_MOST_FILES = 20_000


class File(NamedTuple):
    """A file in an archive has the archive's `path`, and is `packed`."""

    path: str
    read: Callable[[], bytes]
    packed: bool = False

    def text(self) -> str:
        try:
            return decode(self.read())
        except RefusedFileError:
            return ""


class Dependency(NamedTuple):
    """`at` is its entry in Chart.yaml, if it has one."""

    chart: Chart
    at: Field


@dataclass(eq=False)
class Chart:
    """`files` are its own, by their names inside it. `dependencies` go by their aliases."""

    folder: str
    files: dict[str, File]
    dependencies: dict[str, Dependency] = field(default_factory=dict)
    refusal: NotRenderedError | None = None
    missing: dict[str, NotRenderedError] = field(default_factory=dict)
    """Why each dependency that we do not have is lacking, by its alias. `at` is its name."""
    has_lost_pods: bool = False
    """A template that may hold a pod was left out, since it needs a missing dependency."""

    @cached_property
    def lacking(self) -> list[NotRenderedError]:
        """All that is missing in it and below it."""
        return [why for _, chart in self.scopes() for why in chart.missing.values()]

    def _top(self, name: str) -> Field:
        file = self.files.get(name)
        documents = read_documents(file.text(), file.path).documents if file else []
        return documents[0].top if documents else place(Span(join(self.folder, name), 1, 1, 1, 1))

    @cached_property
    def metadata(self) -> Field:
        return self._top("Chart.yaml")

    @property
    def name(self) -> str:
        return self.metadata["name"].raw

    @property
    def packed(self) -> bool:
        return any(file.packed for file in self.files.values())

    @cached_property
    def size(self) -> int:
        """Its files, and those of its dependencies once for each use."""
        return len(self.files) + sum(chart.size for chart, _ in self.dependencies.values())

    @cached_property
    def declared(self) -> list[Field]:
        lists = (self.metadata["dependencies"], self._top("requirements.yaml")["dependencies"])
        return [entry for entries in lists for entry in entries.items()]

    def locked_version(self, entry: Field) -> str:
        """What `helm dependency build` takes for a range. One that is exact outdates the lock."""
        version = entry["version"].raw
        for lock in () if is_exact(version) else ("Chart.lock", "requirements.lock"):
            for locked in self._top(lock)["dependencies"].items():
                if all(locked[key].raw == entry[key].raw for key in ("name", "repository")):
                    return locked["version"].raw
        return version

    @cached_property
    def own_defaults(self) -> Field:
        return self._top("values.yaml")

    @cached_property
    def defaults(self) -> Layered:
        """Its values, over those of its dependencies."""
        top = self.own_defaults
        inherited = {alias: chart.defaults for alias, (chart, _) in self.dependencies.items()}
        own = Layered(top, Layered(top).entries())
        return Layered(top, merge(Layered(top, inherited), own).entries())

    @cached_property
    def templates(self) -> dict[str, str]:
        """The text of each file that holds template code, by name."""
        texts = {
            name: file.text()
            for name, file in self.files.items()
            if not name.startswith(("crds/", "ci/", "tests/", "README")) and "NOTES" not in name
        }
        return {n: text for n, text in texts.items() if n.startswith("templates/") or "{{" in text}

    def scopes(self, route: Route = ()) -> Iterator[tuple[Route, Chart]]:
        """This chart and all below it, each with the route to its values."""
        yield route, self
        for alias, (chart, _) in self.dependencies.items():
            yield from chart.scopes((*route, alias))

    @cached_property
    def paths(self) -> frozenset[str]:
        """The files whose content a rendering stands for."""
        own = (
            file.path
            for name, file in self.files.items()
            if name in ("Chart.yaml", "values.yaml") or name.startswith("templates/")
        )
        return frozenset(own).union(*(chart.paths for chart, _ in self.dependencies.values()))

    def contents(self) -> Iterator[tuple[str, bytes]]:
        """Every file that Helm needs, with the dependencies unpacked under `charts/`.

        Helm insists on each dependency, so an empty chart stands for one that is missing.
        """
        for name, file in self.files.items():
            try:
                yield name, file.read()
            except RefusedFileError as refusal:
                raise NotRenderedError(
                    "failed-build", f"{file.path} was refused: {refusal}"
                ) from None
        distinct = dict.fromkeys(chart for chart, _ in self.dependencies.values())
        for number, chart in enumerate(distinct):
            yield from ((f"charts/{number}/{name}", data) for name, data in chart.contents())
        absent = {entry["name"].raw for entry in self.declared} - {c.name for c in distinct}
        for number, name in enumerate(sorted(absent), len(distinct)):
            empty = {"apiVersion": "v2", "name": name, "version": "0.0.0"}
            yield f"charts/{number}/Chart.yaml", json.dumps(empty).encode()


class Charts:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._by_folder: dict[str, Chart] = {}
        self._open: list[str] = []

    def roots(self, folders: list[str]) -> list[Chart]:
        """Those of the charts that can be installed, and that no other depends on."""
        charts = [self.load(folder) for folder in folders]
        used = {used.chart for chart in charts for used in chart.dependencies.values()}
        return [c for c in charts if c not in used and c.metadata["type"].raw != "library"]

    def load(self, folder: str) -> Chart:
        if folder not in self._by_folder:
            chart = Chart(folder, {})
            self._open.append(folder)
            try:
                self._gather(chart, folder, "", 0)
            except NotRenderedError as refusal:
                chart.refusal = refusal
            self._link(chart)
            self._open.pop()
            self._by_folder[folder] = chart
        return self._by_folder[folder]

    def _gather(self, chart: Chart, folder: str, prefix: str, depth: int) -> None:
        """Note the files below a folder. A chart under `charts/` is noted by its folder."""
        repository = self._repository
        for name in repository.listing(folder):
            at = place(Span(join(chart.folder, "Chart.yaml"), 1, 1, 1, 1))
            path = repository.resolve(folder, name, at) if name not in _LEFT_OUT else None
            if path is None:
                continue
            if depth > _DEEPEST or len(chart.files) > _MOST_FILES:
                raise NotRenderedError(
                    "failed-build", f"{chart.folder} has a link that loops, or too many files"
                )
            if prefix == "charts/" or not repository.is_folder(path):
                read = partial(repository.snapshot.read_bytes, path)
                chart.files[prefix + name] = File(path, read)
            else:
                self._gather(chart, path, f"{prefix}{name}/", depth + 1)

    def _link(self, chart: Chart) -> None:
        """Move what is under `charts/` from its files to its dependencies."""
        vendored = {name: file for name, file in chart.files.items() if name.startswith("charts/")}
        chart.files = {name: file for name, file in chart.files.items() if name not in vendored}
        try:
            present = {found.name: found for found in self._vendored(chart, vendored)}
            chart.dependencies = {
                name: Dependency(found, chart.metadata["name"])
                for name, found in present.items()
                if not any(entry["name"].raw == name for entry in chart.declared)
            }
        except NotRenderedError as refusal:
            chart.refusal, present = chart.refusal or refusal, {}
        for entry in chart.declared:
            try:
                found = present.get(entry["name"].raw) or self._beside(chart, entry)
                chart.dependencies[entry["alias"].raw or found.name] = Dependency(found, entry)
            except NotRenderedError as why:
                if why.kind == "unreadable":
                    chart.refusal = chart.refusal or why
                else:
                    why.at = entry["name"] if why.at is None else why.at
                    chart.missing[entry["alias"].raw or entry["name"].raw] = why
        for found, _ in chart.dependencies.values():
            chart.refusal = chart.refusal or found.refusal
        if chart.size > _MOST_FILES:
            chart.refusal = NotRenderedError("failed-build", f"{chart.folder} has too many files")

    def _vendored(self, chart: Chart, files: dict[str, File]) -> Iterator[Chart]:
        packed: dict[str, dict[str, File]] = {}
        for name, file in files.items():
            folder, _, inner = name.removeprefix("charts/").partition("/")
            if folder.startswith((".", "_")):
                continue
            if inner:
                packed.setdefault(folder, {})[inner] = file
            elif name.endswith(".tgz"):
                packed[folder] = _unpack(file)
            elif not file.packed and self.is_chart(file.path, chart.metadata):
                yield self._nested(file.path, chart.metadata["name"])
        for contents in packed.values():
            found = Chart(chart.folder, contents)
            self._check_depth(chart.folder, chart.metadata["name"])
            self._open.append("")
            self._link(found)
            self._open.pop()
            yield found

    def is_chart(self, folder: str, at: Field) -> bool:
        return self._repository.resolve(folder, "Chart.yaml", at) is not None

    def _beside(self, chart: Chart, entry: Field) -> Chart:
        """A dependency that is elsewhere in the repository, or in the cache."""
        scheme, _, path = entry["repository"].raw.partition("://")
        if scheme == "file" and not chart.packed:
            folder = self._repository.resolve(chart.folder, path, entry["repository"])
            if folder and self.is_chart(folder, entry):
                return self._nested(folder, entry)
        if scheme == "file" or not path:  # `@name` is known only to the user's own Helm.
            reason = f"missing dependency {entry['name'].raw}"
            raise NotRenderedError("remote-chart", reason, entry["name"], _BUILD)
        name, version = entry["name"], chart.locked_version(entry)
        return self.downloaded(
            Remote.chart(entry["repository"].raw, name.raw, version, name), "dependency"
        )

    def downloaded(self, remote: Remote, noun: str = "chart") -> Chart:
        """Raises `NotRenderedError` unless the cache has it."""
        folder = self._repository.remotes.path(remote, noun)
        if not self.is_chart(folder, remote.at):
            raise NotRenderedError(
                "missing-file", f"{remote} is no chart", remote.at, "Correct the path."
            )
        return self._nested(folder, remote.at)

    def _nested(self, folder: str, at: Field) -> Chart:
        if folder in self._open:
            reason = f"it depends on {folder}, which in turn depends on it"
            raise NotRenderedError(
                "unreadable", reason, at, "Remove one of the entries that form the cycle."
            )
        self._check_depth(folder, at)
        return self.load(folder)

    def _check_depth(self, folder: str, at: Field) -> None:
        if len(self._open) > _DEEPEST:
            reason = f"{folder} is a dependency more than {_DEEPEST} levels deep"
            raise NotRenderedError("unreadable", reason, at, "Flatten the charts.")


def _unpack(archive: File) -> dict[str, File]:
    """The regular files of a packaged chart, held in memory."""
    files, size = {}, 0
    try:
        with tarfile.open(fileobj=io.BytesIO(archive.read()), mode="r:gz") as tar:
            for count, member in enumerate(tar):
                size += member.size
                if size > limits.FILE_BYTES or count > _MOST_FILES:
                    raise NotRenderedError("failed-build", f"{archive.path} is too large")
                name = posixpath.normpath(member.name.partition("/")[2])
                safe = not name.startswith((".", "/")) and not name.endswith(_LEFT_OUT)
                if safe and member.isfile() and (stream := tar.extractfile(member)):
                    files[name] = File(archive.path, partial(bytes, stream.read()), packed=True)
    except (tarfile.TarError, zlib.error, EOFError, OSError, RefusedFileError):
        raise NotRenderedError(
            "failed-build", f"{archive.path} is not a readable archive"
        ) from None
    return files
