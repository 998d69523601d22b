"""How each object of a build comes about, as far as the sources tell."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from placement_lint.model.document import Document, Field
from placement_lint.render.kustomize import generators, patching
from placement_lint.render.kustomize.kustomization import Kustomization, Patch
from placement_lint.render.kustomize.selection import Subject
from placement_lint.render.merging import Layered, merge
from placement_lint.render.repository import Repository
from placement_lint.sources.documents import read_documents

_MOST_ROUTES = 200
_OF_IDENTITY = ("/kind", "/metadata", "/metadata/name")

Objects = Callable[[Kustomization, str], list[Document]]
"""The objects of a kind that a kustomization itself brings in."""


class Start(NamedTuple):
    """Where an object begins: the top of a document, or a generator's entry."""

    at: Field
    kind: str
    owner: Kustomization
    name: str


@dataclass
class Account:
    """How one object came about: the kustomizations that it passed through, in order."""

    subject: Subject
    history: list[Kustomization]
    patches: set[Patch] = field(default_factory=set)
    sure: bool = True


class Histories:
    def __init__(self, root: Kustomization, repository: Repository, objects: Objects) -> None:
        self.root = root
        self.family = root.family()
        self.starts = cache(self._find_starts)
        self.accounts = cache(self._replay_all)
        self._repository = repository
        self._objects = objects

    def reaches(self, step: Kustomization, kind: str, name: str) -> Iterator[Subject]:
        """The objects of a kind that pass through `step`, those likely to have the name first."""
        for start in sorted(self.starts(kind), key=lambda start: start.name not in name):
            yield from (a.subject for a in self.accounts(start) if step in a.history)

    def only_start(self, kind: str, name: str) -> Start | None:
        """Where the object of that name began, if no other can have come by the name."""
        named = [start for start in self.starts(kind) if start.name == name]
        is_written = len(named) == 1 and named[0].at.parent is None
        return named[0] if is_written and not self._renames else None

    @cached_property
    def _renames(self) -> bool:
        documents = (d for k in self.family for p in k.patches for d in self.patch_documents(p))
        operations = (operation for document in documents for operation in document.top.items())
        return any(k["namePrefix"] or k["nameSuffix"] for k in self.family) or any(
            operation[end].raw in _OF_IDENTITY
            for operation in operations
            for end in ("path", "from")
        )

    def _find_starts(self, kind: str) -> list[Start]:
        return [
            *(
                Start(d.top, kind, owner, d.name)
                for owner in self.family
                for d in self._objects(owner, kind)
            ),
            *(
                Start(entry, kind, owner, entry["name"].raw)
                for owner in self.family
                for entry in owner.entries(f"{kind}Generator")
                if entry["behavior"].raw in ("", "create")
            ),
        ]

    def _replay_all(self, start: Start) -> list[Account]:
        """One for each way by which the object reaches the output."""
        routes = islice(_routes(self.root, start.owner), _MOST_ROUTES)
        return [self._replay(_subject(start), history) for history in routes]

    def _replay(self, subject: Subject, history: list[Kustomization]) -> Account:
        account = Account(subject, history)
        for kustomization in history:
            self._generate(subject, kustomization)
            for patch in kustomization.patches_under("patchesstrategicmerge", "patches"):
                self._patch(account, patch)
            _rename_and_label(subject, kustomization)
            for patch in kustomization.patches_under("patchesjson6902", "transformers"):
                self._patch(account, patch)
        return account

    def _patch(self, account: Account, patch: Patch) -> None:
        subject = account.subject
        if not subject.value or (patch.target and not subject.is_selected_by(patch.target)):
            return
        for document in self.patch_documents(patch):
            if patching.apply(subject, document, patch.target):
                account.patches.add(patch)

    def patch_documents(self, patch: Patch) -> list[Document]:
        if patch.path:
            return self._repository.snapshot.documents(patch.path)
        return self._repository.embedded(patch.body)

    def _generate(self, subject: Subject, kustomization: Kustomization) -> None:
        for entry in kustomization.entries(f"{subject.source.kind}Generator"):
            if entry["name"].raw in subject.names:
                for key, source in generators.sources(self._repository, kustomization, entry):
                    subject.value = subject.value.put(("data", key), Layered(source))


def _subject(start: Start) -> Subject:
    at = start.at
    if at.parent is None:
        return Subject.of(at.document)
    (source,) = read_documents(f"apiVersion: v1\nkind: {start.kind}", at.span.path).documents
    value = Layered(at, {"metadata": Layered(at, {"name": Layered(at["name"])})})
    return Subject(source, value, [start.name], [at["namespace"].raw or "default"], True)


def _routes(kustomization: Kustomization, owner: Kustomization) -> Iterator[list[Kustomization]]:
    """Each way by which an object of `owner` reaches the output of the kustomization."""
    if not (owner.is_wrapper or owner.path in kustomization.files):
        return
    if kustomization is owner:
        yield _transformers(kustomization)
    for base in kustomization.bases:
        for history in _routes(base, owner):
            yield history + _transformers(kustomization)
    for index, component in enumerate(kustomization.components):
        for history in _routes(component, owner):
            yield history + _transformers(kustomization, index + 1)


def _transformers(kustomization: Kustomization, first_component: int = 0) -> list[Kustomization]:
    """Components work on all that was gathered before them, and the kustomization itself last."""
    components = kustomization.components[first_component:]
    return [*(k for component in components for k in _transformers(component)), kustomization]


def _rename_and_label(subject: Subject, kustomization: Kustomization) -> None:
    prefix, suffix = kustomization["namePrefix"].raw, kustomization["nameSuffix"].raw
    subject.names.append(prefix + subject.names[-1] + suffix)
    subject.namespaces.append(kustomization["namespace"].raw or subject.namespaces[-1])
    additions = [("labels", labels) for labels in labels_of(kustomization)]
    for key, added in (*additions, ("annotations", kustomization["commonAnnotations"])):
        if added.is_mapping:
            metadata = subject.value["metadata"]
            entries = metadata.entries() | {key: merge(metadata[key], Layered(added))}
            parts = subject.value.entries() | {"metadata": replace(metadata, parts=entries)}
            subject.value = replace(subject.value, parts=parts)


def labels_of(kustomization: Kustomization) -> list[Field]:
    pairs = (entry["pairs"] for entry in kustomization["labels"].items())
    return [*pairs, kustomization["commonLabels"]]
