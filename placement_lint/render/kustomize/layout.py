"""The files that `kustomize build` is run on: copies, some of them altered."""

import json
import os
import posixpath
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from operator import attrgetter
from pathlib import Path

from placement_lint.model.document import Field
from placement_lint.model.tree import Plain
from placement_lint.render.job import Job, Output
from placement_lint.render.kustomize import schema
from placement_lint.render.kustomize.history import Histories
from placement_lint.render.kustomize.kustomization import Kustomization, Patch
from placement_lint.render.kustomize.rest import Rest, as_text
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.runner import INPUT, Runner
from placement_lint.sources.text import Text

_PLAIN_SETTINGS = ("namespace", "namePrefix", "nameSuffix", "commonLabels", "replicas")
_CHART_SETTINGS = ("helmcharts", "helmglobals")
# Flux lifts the restriction too. The graph has already kept every path inside the repository.
_UNRESTRICTED = "--load-restrictor=LoadRestrictionsNone"
_WRAPPER = "wrapper/kustomization.yaml"
_CHARTS = ".helm-charts.yaml"


class Layout:
    """`charts` has what each entry of `helmCharts` printed."""

    def __init__(
        self,
        wrapper: Kustomization,
        repository: Repository,
        rest: Rest,
        charts: Mapping[Job, Output],
    ) -> None:
        self._wrapper = wrapper
        self._repository = repository
        self._rest = rest
        self._charts = charts
        self._top = repository.top(wrapper.folder)

    def start(self, runner: Runner, histories: Histories) -> Future[list[str]]:
        text = wrapper_text(self._wrapper, lambda p: f"../{INPUT}/{self._name(p)}", self._rest)

        def without_schema() -> dict[str, bytes]:
            if not schema.is_spared(histories):
                return {}
            content = json.loads(text) | {"openapi": {"path": "schema.json"}}
            return {_WRAPPER: _encoded(as_text(content)), "wrapper/schema.json": schema.EMPTY}

        copies = dict[str, bytes | Text](self._files()) | dict(self._altered())
        files = {sys.intern(f"{INPUT}/{name}"): data for name, data in copies.items()}
        files[_WRAPPER] = text
        links = {
            f"{INPUT}/{os.path.relpath(link, self._top)}": inside
            for link, target in self._repository.aliases.items()
            if Path(link).is_relative_to(self._top) and Path(target).is_relative_to(self._top)
            for inside in [f"{INPUT}/{os.path.relpath(target, self._top)}"]
            if inside in files or any(name.startswith(f"{inside}/") for name in files)
        }
        return runner.start(
            "kustomize",
            _UNRESTRICTED,
            "wrapper",
            files=files.items(),
            links=links,
            quicker=without_schema,
        )

    def _name(self, path: str) -> str:
        """Where a file lies below the top. The copy of a remote one has no place of its own."""
        real = self._repository.real(path)
        if real.startswith(f"{self._top}/"):
            return real[len(self._top) + 1 :]
        name = os.path.relpath(real, self._top)
        return f".outside/{name.replace('../', '')}" if name.startswith("../") else name

    def _files(self) -> Iterator[tuple[str, Text]]:
        for path in sorted(self._wrapper.files):
            if (text := self._repository.snapshot.open(path)).refusal:
                raise NotRenderedError("failed-build", f"{path} was refused: {text.refusal}")
            yield self._name(path), text

    def _altered(self) -> Iterator[tuple[str, bytes]]:
        for member in self._wrapper.family():
            if self._rest.is_altered(member) and not member.is_wrapper:
                yield self._name(member.path), _encoded(as_text(self._content(member)))
            if member.charts:
                texts = (t.whole() for chart in member.charts for t in self._charts[chart].texts)
                yield f"{self._name(member.folder)}/{_CHARTS}", _encoded("\n---\n".join(texts))

    def _way(self, member: Kustomization, path: str) -> str:
        return posixpath.relpath(self._name(path), self._name(member.folder))

    def _content(self, member: Kustomization) -> Plain:
        """The kustomization, less what is missing, and with our copies for what is remote."""
        ways = {
            at.node: f"{at.raw.removesuffix(url)}./{self._way(member, path)}"
            for at, url, path in member.copies
        }

        def data(at: Field) -> Plain:
            if ways and at.is_mapping:
                return {name: data(entry) for name, entry in at.entries().items()}
            return [*map(data, at.items())] if ways and at.is_list else ways.get(at.node, at.data)

        names = (name for name in member.settings if name not in _CHART_SETTINGS)
        content = {name: self._rest.value(member, name, data) for name in names}
        # A kustomization with no list at all is refused as empty.
        resources = content.get("resources")
        listed = resources if isinstance(resources, list) else []
        return content | {"resources": [*listed, *([_CHARTS] if member.charts else [])]}


def wrapper_text(wrapper: Kustomization, reach: Callable[[str], str], rest: Rest) -> bytes:
    """The wrapper as a kustomization file. `reach` gives the way from it to a path."""

    def entries(patch: Patch) -> list[Plain]:
        if patch in rest.unmet:
            return [{"patch": as_text(document.top.data)} for document in rest.met(patch)]
        body = {"path": reach(patch.path)} if patch.path else {"patch": patch.body.raw}
        return [{**body, "target": patch.target.data}]

    folders = [innermost(base).folder for base in wrapper.bases]
    content: dict[str, Plain] = {
        "resources": [*map(reach, wrapper.resources), *map(reach, folders)],
        "components": [reach(component.folder) for component in wrapper.components],
        "patches": [entry for patch in wrapper.patches for entry in entries(patch)],
        **{n: rest.value(wrapper, n, attrgetter("data")) for n in _PLAIN_SETTINGS if wrapper[n]},
    }
    return _encoded(as_text(content))


def innermost(kustomization: Kustomization) -> Kustomization:
    """Overlays that only name a base give the same output as it, and can share one build."""
    while (
        kustomization.settings.keys() <= {"apiversion", "kind", "resources"}
        and kustomization["kind"].raw in ("", "Kustomization")
        and len(kustomization["resources"].items()) == len(kustomization.bases) == 1
    ):
        kustomization = kustomization.bases[0]
    return kustomization


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
