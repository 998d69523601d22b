"""Finds the ConfigMaps and Secrets from which Flux takes values and variables."""

import base64
from dataclasses import replace
from functools import cache, cached_property

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import parent, shared_folders
from placement_lint.model.tree import Scalar
from placement_lint.render.job import Output
from placement_lint.render.kustomize import generators
from placement_lint.render.kustomize.graph import Graph

Data = dict[str, Field]


class ConfigMaps:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._repository = graph.repository
        self._written = cache(self._find_written)

    def data(self, kind: str, name: str, user: Document, outputs: list[Output]) -> Data | None:
        """Looks in the renderings that led to `user`, and then in the files nearest to it."""

        def is_beside(found: Document) -> bool:
            return not found.namespace or user.namespace in ("", found.namespace)

        for output in outputs:
            for found in filter(is_beside, output.named(kind, name)):
                return _data(found)
        if generated := self._generated(kind, name, user):
            return generated
        homes = user.origin.entry_points if user.origin else (user.path,)
        closeness = {
            found: max(shared_folders(found.path, home) for home in homes)
            for found in filter(is_beside, self._written(kind, name))
        }
        best = max(closeness.values(), default=0)
        nearest = [found for found, score in closeness.items() if score == best]
        return _data(nearest[0]) if len(nearest) == 1 else None

    def _generated(self, kind: str, name: str, user: Document) -> Data | None:
        """The files of a generator beside an object that was not built."""
        kustomization = self._graph.load(parent(user.path)) if user.origin is None else None
        for entry in generators.generators(kustomization, kind) if kustomization else ():
            if kustomization and entry["name"].raw == name:
                sources = generators.sources(self._repository, kustomization, entry)
                return {key: top for key, top in sources if top.parent is None}
        return None

    @cached_property
    def _texts(self) -> dict[str, str]:
        snapshot, scan = self._repository.snapshot, self._repository.scan
        texts = ((path, snapshot.text(path)) for path in sorted(scan.manifests))
        return {p: text for p, text in texts if "kind: ConfigMap" in text or "kind: Secret" in text}

    def _find_written(self, kind: str, name: str) -> list[Document]:
        return [
            found
            for path, text in self._texts.items()
            if name in text
            for found in self._repository.snapshot.documents(path)
            if (found.kind, found.name) == (kind, name)
        ]


def _data(holder: Document) -> Data | None:
    """None if it is encrypted."""
    data = holder.top["data"].entries()
    if holder.kind == "Secret":
        data = {key: _decoded(value) for key, value in data.items()}
    return None if holder.top["sops"] else data | holder.top["stringData"].entries()


def _decoded(value: Field) -> Field:
    try:
        text = base64.b64decode(value.raw).decode()
    except ValueError:
        text = ""
    return replace(value, node=Scalar(value.node.span if value.node else value.span, text, text))
