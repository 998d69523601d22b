"""What can still be built of kustomizations that lack a piece.

Kustomize fails on a patch, a replica count, a merging generator, a replacement or a variable whose
object is not there. That object may be in the missing piece, so these go with it.
"""

import json
from collections.abc import Callable, Iterator
from functools import cached_property

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Node, Plain
from placement_lint.render.kustomize import generators
from placement_lint.render.kustomize.history import Histories
from placement_lint.render.kustomize.kustomization import Kustomization, Patch
from placement_lint.render.repository import Repository

_SCALED_KINDS = ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController")
_GENERATED_KINDS = ("ConfigMap", "Secret")


class Rest:
    def __init__(self, histories: Histories, repository: Repository) -> None:
        self._histories = histories
        self._repository = repository
        self.unmet: dict[Patch, list[Document]] = {}
        """The documents of each patch that are meant for no object that we have."""
        self.unused_files: set[str] = set()
        """Those of the generators that were left out."""
        self.unreplaced: list[tuple[Kustomization, Field]] = []
        """The targets of the replacements that were left out."""
        self._instead: dict[Kustomization, dict[Node | None, list[Plain]]] = {}
        for member in histories.family if any(k.missing for k in histories.family) else ():
            changes = [*((missing.entry, []) for missing in member.missing), *self._changes(member)]
            self._instead[member] = {entry.node: instead for entry, instead in changes}

    def is_altered(self, member: Kustomization) -> bool:
        return bool(self._instead.get(member) or member.copies or member.charts or member.is_edited)

    def value(self, member: Kustomization, name: str, data: Callable[[Field], Plain]) -> Plain:
        """A setting as the build is to have it. `data` gives that of an entry that stays."""
        instead, setting = self._instead.get(member, {}), member[name]
        if not setting.is_list:
            return None if setting.node in instead else data(setting)
        return [new for at in member.listed(name) for new in instead.get(at.node, [data(at)])]

    def met(self, patch: Patch) -> list[Document]:
        unmet = self.unmet.get(patch, ())
        return [d for d in self._histories.patch_documents(patch) if d not in unmet]

    def _changes(self, member: Kustomization) -> Iterator[tuple[Field, list[Plain]]]:
        """Each entry that needs a missing object, with the entries to take its place."""
        yield from self._patches(member)
        for entry in member.entries("replicas"):
            if not any(self._has(member, kind, entry["name"].raw) for kind in _SCALED_KINDS):
                yield entry, []
        for kind in _GENERATED_KINDS:
            for entry in member.entries(f"{kind}Generator"):
                if not self._has(member, kind, entry["name"].raw):
                    found = generators.sources(self._repository, member, entry)
                    self.unused_files.update(at.span.path for _, at in found if at.parent is None)
                    yield entry, []
        for entry in member.entries("vars"):
            if not self._knows(member, entry["objref"]):
                yield entry, []
        for entry in member.entries("replacements"):
            written = self._replacements(member, entry)
            lost = [r for r in written if r["source"] and not self._knows(member, r["source"])]
            self.unreplaced += ((member, target) for r in lost for target in r["targets"].items())
            if lost:
                yield entry, [r.data for r in written if r not in lost]

    def _patches(self, member: Kustomization) -> Iterator[tuple[Field, list[Plain]]]:
        for patch in member.patches_under("patches", "patchesstrategicmerge"):
            documents = () if patch.target else self._histories.patch_documents(patch)
            if unmet := [d for d in documents if not self._is_met(member, d)]:
                self.unmet[patch] = unmet
                is_listed = patch.setting == "patches"
                entry = patch.body.parent if is_listed else patch.body
                texts = [as_text(document.top.data) for document in self.met(patch)]
                if entry is not None:
                    yield entry, [{"patch": text} if is_listed else text for text in texts]

    def _is_met(self, member: Kustomization, patch: Document) -> bool:
        subjects = self._histories.reaches(member, patch.kind, patch.name)
        return any(subject.is_named_by(patch) for subject in subjects)

    def _has(self, member: Kustomization, kind: str, name: str) -> bool:
        return any(name in subject.names for subject in self._histories.reaches(member, kind, name))

    def _knows(self, member: Kustomization, reference: Field) -> bool:
        """Whether the object is there, with all of its data."""
        kind, name = reference["kind"].raw, reference["name"].raw
        subjects = self._histories.reaches(member, kind, name)
        return (f"{kind.lower()}generator", name) not in self._lost_generators and any(
            not name or name in subject.names for subject in subjects
        )

    @cached_property
    def _lost_generators(self) -> set[tuple[str, str]]:
        missing = (missing for member in self._histories.family for missing in member.missing)
        return {(one.setting, one.entry["name"].raw) for one in missing}

    def _replacements(self, member: Kustomization, entry: Field) -> list[Field]:
        name = entry["path"].raw
        path = self._repository.resolve(member.folder, name, entry) if name else None
        tops = [d.top for d in self._repository.snapshot.documents(path)] if path else [entry]
        return [item for top in tops for item in top.items() or [top]]


def as_text(data: Plain) -> str:
    return json.dumps(data, ensure_ascii=False)
