"""Finds the objects that a deployer refers to: ConfigMaps, Secrets and sources."""

import base64
from collections.abc import Sequence
from functools import cache, cached_property

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import parent, shared_folders
from placement_lint.render.deployers.assembling import with_value
from placement_lint.render.job import Output
from placement_lint.render.kustomize import generators
from placement_lint.render.kustomize.graph import Graph
from placement_lint.render.request import REFERRED
from placement_lint.sources.text import Text

Data = dict[str, Field]

_KIND = r"""kind["']?: *["']?(\w+)"""


class Objects:
    """It looks in the `outputs` that led to the `user`, and then in the files."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._repository = graph.repository
        self._written = cache(self._find_written)
        self.made: list[Document] = []
        """Those that Terraform applies, often to hand values to Flux."""

    def named(self, reference: Field, user: Document, outputs: Sequence[Output]) -> Document | None:
        """Of several in the files, the nearest. None if there is none, or if those differ."""
        kind, name = reference["kind"].raw, reference["name"].raw
        namespace = reference["namespace"].raw or user.namespace

        def is_meant(found: Document) -> bool:
            return found.name == name and (
                not found.namespace or namespace in ("", found.namespace)
            )

        for output in outputs:
            for found in filter(is_meant, output.named(kind, name)):
                return found
        homes = user.origin.entry_points if user.origin else (user.path,)
        closeness = {
            found: max(shared_folders(found.path, home) for home in homes)
            for found in filter(is_meant, self._written(kind, name))
        } or {found: 0 for found in self.made if found.kind == kind and is_meant(found)}
        best = max(closeness.values(), default=0)
        nearest = [found for found, score in closeness.items() if score == best]
        return nearest[0] if len({_content(found) for found in nearest}) == 1 else None

    def data(self, reference: Field, user: Document, outputs: Sequence[Output]) -> Data | None:
        """The entries of a ConfigMap or a Secret."""
        holder = self.named(reference, user, outputs)
        if holder is None or holder.origin is None:
            generated = self._generated(reference["kind"].raw, reference["name"].raw, user)
            if generated or holder is None:
                return generated
        return data_in(holder.top, is_encoded=holder.kind == "Secret")

    def marked(self, kinds: Sequence[str], mark: str, outputs: Sequence[Output]) -> list[Document]:
        """The objects of those kinds from the texts that have the mark."""
        for output in outputs:
            if objects := [document for document in output.having(mark) if document.kind in kinds]:
                return objects
        return [document for kind in kinds for document in self._written(kind, mark)]

    def _generated(self, kind: str, name: str, user: Document) -> Data | None:
        """The files of a generator beside an object that was not built."""
        kustomization = self._graph.load(parent(user.path)) if user.origin is None else None
        for entry in generators.generators(kustomization, kind) if kustomization else ():
            if kustomization and entry["name"].raw == name:
                sources = generators.sources(self._repository, kustomization, entry)
                return {key: top for key, top in sources if top.parent is None}
        return None

    @cached_property
    def _texts(self) -> dict[str, list[Text]]:
        """By kind."""
        texts: dict[str, list[Text]] = {}
        scan = self._repository.scan
        for path in sorted(scan.manifests & {p for mark in REFERRED for p in scan.marked[mark]}):
            text = self._repository.snapshot.open(path)
            for kind in text.found(_KIND):
                texts.setdefault(kind, []).append(text)
        return texts

    def _find_written(self, kind: str, word: str) -> list[Document]:
        texts = (text for text in self._texts.get(kind, ()) if text.has(word))
        return [found for text in texts for found in text.documents() if found.kind == kind]


def _content(document: Document) -> str:
    return str([document.top[key].data for key in ("spec", "data", "stringData")])


def data_in(holder: Field, is_encoded: bool) -> Data:
    """What SOPS has encrypted stays as it is, and so is unknown."""
    data = holder["data"].entries()
    if is_encoded:
        data = {key: value if value.unknown else _decoded(value) for key, value in data.items()}
    return data | holder["stringData"].entries()


def _decoded(value: Field) -> Field:
    try:
        return with_value(value, base64.b64decode(value.raw).decode())
    except ValueError:
        return with_value(value, "")
