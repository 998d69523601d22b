"""Where the data of a generated ConfigMap or Secret is written."""

import posixpath
from collections.abc import Iterator

from placement_lint.model.document import Field
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.repository import Repository


def generators(kustomization: Kustomization, kind: str) -> list[Field]:
    """Its entries that generate a `ConfigMap` or a `Secret`."""
    return kustomization[f"{kind}Generator"].items()


def sources(
    repository: Repository, kustomization: Kustomization, generator: Field
) -> Iterator[tuple[str, Field]]:
    """Each key with its literal, or with the top of the document in its file."""
    for literal in generator["literals"].items():
        yield literal.raw.partition("=")[0], literal
    for entry in generator["files"].items():
        key, _, name = entry.raw.rpartition("=")
        path = repository.resolve(kustomization.folder, name, entry)
        documents = repository.snapshot.documents(path) if path else []
        yield key or posixpath.basename(name), documents[0].top if documents else entry
