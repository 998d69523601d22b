"""Gathers a chart and its dependencies, as `helm dependency build` would lay them out."""

import io
import posixpath
import tarfile
import zlib
from collections.abc import Iterator
from functools import partial

from placement_lint.model.document import Field
from placement_lint.model.paths import join
from placement_lint.model.remote import Remote
from placement_lint.model.tree import Span
from placement_lint.render.helm.chart import Chart, Dependency, File
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.sources import limits
from placement_lint.sources.documents import place
from placement_lint.sources.snapshot import RefusedFileError

# A schema can refer to a URL, which Helm would fetch.
_LEFT_OUT = ("values.schema.json", ".git")
_BUILD = "Run `helm dependency build`."
_DEEPEST = 20
_MOST_FILES = 20_000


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
