"""Which built objects a piece that was left out may alter. What they lack is then not proven."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Mapping, Node, Opaque
from placement_lint.render.kustomize.history import Histories
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.kustomize.origin import KustomizeOrigin
from placement_lint.render.kustomize.selection import Subject
from placement_lint.sources.relevance import Vocabulary

_ALTERING = (
    "components",
    "patches",
    "patchesjson6902",
    "patchesstrategicmerge",
    "replacements",
    "transformers",
)
_SIZES = re.compile(r"\b(?:replicas|requests|limits)\b|\$patch")
_PLAIN_STEPS = re.compile(r"(?:[A-Za-z][\w-]*(?:\.|$))*")


class Doubts:
    """`above` are kustomizations that include the build and could not be built themselves.

    `unreplaced` are the targets of replacements whose source is missing.
    """

    def __init__(
        self,
        histories: Histories,
        vocabulary: Vocabulary,
        above: Sequence[Kustomization],
        unreplaced: Sequence[tuple[Kustomization, Field]],
    ) -> None:
        self._histories = histories
        self._vocabulary = vocabulary
        self._above = above
        self._unreplaced = [
            (member, target["select"], route)
            for member, target in unreplaced
            for route in self._placement_routes(target)
        ]
        self._missing = [
            (member, missing.entry["target"])
            for member in (*histories.family, *above)
            for missing in member.missing
            if missing.setting in _ALTERING
        ]

    def applied(self, documents: list[Document], origin: KustomizeOrigin) -> list[Document]:
        if not (self._above or self._missing or self._unreplaced):
            return documents
        partial = copy(origin)
        partial.partial = True
        return [self._doubted(document, origin, partial) for document in documents]

    def _doubted(
        self, document: Document, origin: KustomizeOrigin, partial: KustomizeOrigin
    ) -> Document:
        account = origin.account(document)
        if account is None:
            return replace(document, origin=partial)
        subject, history = account.subject, {*account.history, *self._above}
        for member, selector, route in self._unreplaced:
            if member in history and subject.is_selected_by(selector):
                document = replace(document, root=_hidden(document.root, route))
        is_altered = any(
            member in history and subject.is_selected_by(target) for member, target in self._missing
        ) or any(self._would_alter(member, subject) for member in self._above)
        return replace(document, origin=partial) if is_altered else document

    def _would_alter(self, member: Kustomization, subject: Subject) -> bool:
        targets = (t for entry in member["replacements"].items() for t in entry["targets"].items())
        return (
            any(entry["name"].raw in subject.names for entry in member["replicas"].items())
            or any(entry["path"] for entry in member["replacements"].items())
            or any(any(self._placement_routes(target)) for target in targets)
            or any(
                subject.is_selected_by(patch.target) if patch.target else subject.is_named_by(part)
                for patch in member.patches
                for part in self._histories.patch_documents(patch)
                if self._bears(str(part.top.data))
            )
        )

    def _bears(self, text: str) -> bool:
        return self._vocabulary.has_word(text) or bool(_SIZES.search(text))

    def _placement_routes(self, target: Field) -> Iterator[list[str]]:
        """The plain keys that each `fieldPaths` starts with, where these bear on placement."""
        for path in target["fieldPaths"].strings:
            steps = _PLAIN_STEPS.match(path)
            if steps and self._bears(steps[0]):
                yield steps[0].rstrip(".").split(".")


def _hidden(node: Node, route: list[str]) -> Node:
    """The tree with an unknown value at the route."""
    if not route:
        return Opaque(node.span)
    if type(node) is not Mapping or (route[0] not in node.entries and len(route) > 2):
        return node
    key, value = node.entries.get(route[0], (node.span, Opaque(node.span)))
    return node.with_entries(node.entries | {route[0]: (key, _hidden(value, route[1:]))})
