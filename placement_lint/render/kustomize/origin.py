"""Finds the base, patch or setting behind a field of a built object.

Kustomize can name the file that an object started in, at a cost, and never the patch that set a
field. So we lay the patches over each likely source, and hold that against what Kustomize printed.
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
from placement_lint.render.merging import Layered, merge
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
    sure: bool = True


class KustomizeOrigin(LayeredOrigin):
    """`objects` gives the objects of a kind that went in from a file."""

    def __init__(
        self,
        site: Site,
        root: Kustomization,
        repository: Repository,
        objects: Callable[[str, str], list[Document]],
    ) -> None:
        super().__init__(site)
        self._root = root
        self._repository = repository
        self._objects = objects
        self._accounts: dict[Node, _Account | None] = {}
        self._patch_documents = cache(self._read_patch)
        self._starts = cache(self._find_starts)

    def patches_of(self, document: Document) -> set[Patch]:
        account = self._account(document)
        return account.patches if account else set()

    def inputs(self, document: Document) -> set[str]:
        account = self._account(document)
        if account is None:
            return super().inputs(document)
        paths = {k.path for k in account.history} | {p.path for p in account.patches if p.path}
        return super().inputs(document) | paths

    def find(self, field: Field) -> Found:
        account = self._account(field.document)
        if account is None:
            return Found(Layered(self._root.top), False)
        value = account.subject.value
        found = locate(value, field)
        # A generated string is a whole file, or a literal that starts with its key.
        is_data = field.route[:-1] == ("data",) and value.at(field.route)
        if found.sure or is_data or field.route == ("metadata", "name"):
            return Found(found.value, account.sure)
        setting = next(_settings_for(field, account.history), None)
        return found if setting is None else Found(Layered(setting), account.sure)

    def _account(self, document: Document) -> _Account | None:
        if document.root not in self._accounts:
            self._accounts[document.root] = self._best_account(document)
        return self._accounts[document.root]

    def _best_account(self, document: Document) -> _Account | None:
        """Objects can share a name, and a file can be included twice under different prefixes."""
        name, namespace = document.name, document.top["metadata"]["namespace"].raw or "default"
        starts = self._starts(document.kind)
        names = {_name_of(start) for start in starts if _name_of(start) in name}

        def fit(account: _Account) -> tuple[bool, bool, bool, bool]:
            subject = account.subject
            last = subject.names[-1]
            is_named = last == name or (subject.is_generated and last == name.rpartition("-")[0])
            is_in_group = subject.source.group == document.group
            return bool(subject.value), is_named, subject.namespaces[-1] == namespace, is_in_group

        best = None
        # A patch can rename an object beyond recognition, so the others are tried too.
        for are_alike in (True, False):
            accounts = [
                self._replay(_subject(start, document), history)
                for start in starts
                if (_name_of(start) in names) == are_alike
                for history in islice(_histories(self._root, start.span.path), _MOST_HISTORIES)
            ]
            best = max([best, *accounts] if best else accounts, key=fit, default=None)
            if best and fit(best)[1]:
                return best
        return best and replace(best, sure=len(starts) == 1)

    def _find_starts(self, kind: str) -> list[Field]:
        """Where the objects of a kind begin: the tops of documents, and generators' entries."""
        family = self._root.family()
        paths = dict.fromkeys(path for member in family for path in member.resources)
        entries = (entry for member in family for entry in generators.generators(member, kind))
        return [
            *(document.top for path in paths for document in self._objects(path, kind)),
            *(entry for entry in entries if entry["behavior"].raw in ("", "create")),
        ]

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
        subject = account.subject
        if not subject.value or (patch.target and not subject.is_selected_by(patch.target)):
            return
        for document in self._patch_documents(patch):
            if patching.apply(subject, document, patch.target):
                account.patches.add(patch)

    def _read_patch(self, patch: Patch) -> list[Document]:
        if patch.path:
            return self._repository.snapshot.documents(patch.path)
        return embedded_documents(patch.body)

    def _generate(self, subject: Subject, kustomization: Kustomization) -> None:
        for entry in generators.generators(kustomization, subject.source.kind):
            if entry["name"].raw in subject.names:
                for key, source in generators.sources(self._repository, kustomization, entry):
                    subject.value = subject.value.put(("data", key), Layered(source))


def _name_of(start: Field) -> str:
    return start.document.name if start.parent is None else start["name"].raw


def _subject(start: Field, built: Document) -> Subject:
    if start.parent is None:
        return Subject.of(start.document)
    value = Layered(start, {"metadata": Layered(start, {"name": Layered(start["name"])})})
    return Subject(built, value, [start["name"].raw], [start["namespace"].raw or "default"], True)


def _histories(kustomization: Kustomization, path: str) -> Iterator[list[Kustomization]]:
    """Each way by which an object from the file reaches the output of the kustomization."""
    is_generator = path == kustomization.path and not kustomization.is_wrapper
    if is_generator or path in kustomization.resources:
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
