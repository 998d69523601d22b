"""Finds the base, patch or setting behind a field of a built object.

Kustomize names only the file that an object started in. The rest comes from laying the patches on
the way from there over that source, and holding the result against what Kustomize printed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Node
from placement_lint.render.kustomize import generators, patching
from placement_lint.render.kustomize.graph import Kustomization, Patch
from placement_lint.render.kustomize.selection import Subject
from placement_lint.render.layers import Layered, merge
from placement_lint.render.repository import Repository
from placement_lint.render.tracing import Found, LayeredOrigin, Site, agrees, locate
from placement_lint.sources.documents import embedded_documents

_MOST_HISTORIES = 200


@dataclass
class _Account:
    """How one object came about: the kustomizations that it passed through, in order."""

    subject: Subject
    history: list[Kustomization]
    patches: set[Patch] = field(default_factory=set)


class KustomizeOrigin(LayeredOrigin):
    """`sources` gives the documents that went in from a file."""

    def __init__(
        self,
        site: Site,
        root: Kustomization,
        repository: Repository,
        sources: Callable[[str], list[Document]],
    ) -> None:
        super().__init__(site)
        self._root = root
        self._repository = repository
        self._sources = sources
        self._accounts: dict[Node, _Account | None] = {}
        self._patch_documents = cache(self._read_patch)

    def patches_of(self, document: Document) -> set[Patch]:
        account = self._account(document)
        return account.patches if account else set()

    def find(self, field: Field) -> Found:
        account = self._account(field.document)
        if account is None:
            sources = self._sources(field.document.path)
            return Found(Layered(sources[0].top if sources else self._root.top), False)
        found = locate(account.subject.value, field)
        # A generated string is a whole file, or a literal that starts with its key.
        is_generated = field.route[:-1] == ("data",) and account.subject.value.at(field.route)
        if found.sure or is_generated or field.route == ("metadata", "name"):
            return Found(found.value)
        setting = next(_settings_for(field, account.history), None)
        return found if setting is None else Found(Layered(setting))

    def _account(self, document: Document) -> _Account | None:
        if document.root not in self._accounts:
            self._accounts[document.root] = self._best_account(document)
        return self._accounts[document.root]

    def _best_account(self, document: Document) -> _Account | None:
        """A file can hold several objects, and be included twice under different names."""
        name, namespace = document.name, document.top["metadata"]["namespace"].raw or "default"
        histories = list(islice(_histories(self._root, document.path), _MOST_HISTORIES))
        accounts = [
            self._replay(subject, history)
            for history in histories
            for subject in self._subjects(document, history)
        ]
        return max(
            accounts,
            key=lambda account: (
                account.subject.names[-1] == name,
                account.subject.namespaces[-1] == namespace,
                len(account.subject.names[-1]) * (account.subject.names[-1] in name),
            ),
            default=None,
        )

    def _subjects(self, document: Document, history: list[Kustomization]) -> list[Subject]:
        kind, name = document.kind, document.name
        for kustomization in history:
            if kustomization.path == document.path and kustomization is not self._root:
                entries = generators.generators(kustomization, kind)
                return [_generated(document, entry) for entry in entries]
        alike = [source for source in self._sources(document.path) if source.kind == kind]
        return [Subject.of(source) for source in [s for s in alike if s.name in name] or alike]

    def _replay(self, subject: Subject, history: list[Kustomization]) -> _Account:
        account = _Account(subject, history)
        for kustomization in history:
            self._generate(subject, kustomization)
            for patch in kustomization.patches_under("patchesstrategicmerge", "patches"):
                self._patch(account, patch)
            _rename_and_label(subject, kustomization)
            for patch in kustomization.patches_under("patchesjson6902", "transformers"):
                self._patch(account, patch)
        return account

    def _patch(self, account: _Account, patch: Patch) -> None:
        if patch.target and not account.subject.is_selected_by(patch.target):
            return
        for document in self._patch_documents(patch):
            if patching.apply(account.subject, document, patch.target):
                account.patches.add(patch)

    def _read_patch(self, patch: Patch) -> list[Document]:
        if patch.path:
            return self._repository.workspace.documents(patch.path)
        return embedded_documents(patch.body)

    def _generate(self, subject: Subject, kustomization: Kustomization) -> None:
        for entry in generators.generators(kustomization, subject.source.kind):
            if entry["name"].raw in subject.names:
                for key, source in generators.sources(self._repository, kustomization, entry):
                    subject.value = subject.value.put(("data", key), Layered(source))


def _generated(document: Document, entry: Field) -> Subject:
    value = Layered(entry, {"metadata": Layered(entry, {"name": Layered(entry["name"])})})
    return Subject(document, value, [entry["name"].raw], [entry["namespace"].raw or "default"])


def _histories(kustomization: Kustomization, path: str) -> Iterator[list[Kustomization]]:
    """Each way by which an object from the file reaches the output of the kustomization."""
    if path == kustomization.path or path in kustomization.resources:
        yield _transformers(kustomization)
    for base in kustomization.bases:
        for history in _histories(base, path) if path in base.files else ():
            yield history + _transformers(kustomization)
    for index, component in enumerate(kustomization.components):
        for history in _histories(component, path) if path in component.files else ():
            yield history + _transformers(kustomization, index + 1)


def _transformers(kustomization: Kustomization, first_component: int = 0) -> list[Kustomization]:
    """Components work on all that was gathered before them, and the kustomization itself last."""
    components = kustomization.components[first_component:]
    return [*(k for component in components for k in _transformers(component)), kustomization]


def _rename_and_label(subject: Subject, kustomization: Kustomization) -> None:
    prefix, suffix = kustomization["namePrefix"].raw, kustomization["nameSuffix"].raw
    subject.names.append(prefix + subject.names[-1] + suffix)
    subject.namespaces.append(kustomization["namespace"].raw or subject.namespaces[-1])
    additions = [("labels", labels) for labels in _labels(kustomization)]
    for key, added in (*additions, ("annotations", kustomization["commonAnnotations"])):
        if added.is_mapping:
            metadata = subject.value["metadata"]
            entries = metadata.entries() | {key: merge(metadata[key], Layered(added))}
            parts = subject.value.entries() | {"metadata": replace(metadata, parts=entries)}
            subject.value = replace(subject.value, parts=parts)


def _labels(kustomization: Kustomization) -> list[Field]:
    pairs = (entry["pairs"] for entry in kustomization["labels"].items())
    return [*pairs, kustomization["commonLabels"]]


def _settings_for(field: Field, history: list[Kustomization]) -> Iterator[Field]:
    """The kustomizations' own settings that would give the field its value, strongest first."""
    holder = field.parent.name if field.parent is not None else ""
    for kustomization in reversed(history):
        candidates = []
        if field.route == ("metadata", "namespace"):
            candidates = [kustomization["namespace"]]
        elif field.route == ("spec", "replicas"):
            entries = kustomization["replicas"].items()
            candidates = [e["count"] for e in entries if e["name"].raw in field.document.name]
        elif holder in ("labels", "matchLabels"):
            candidates = [labels[str(field.name)] for labels in _labels(kustomization)]
        yield from (at for at in candidates if at and agrees(field, Layered(at)))
