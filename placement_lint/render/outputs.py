"""Keeps account of what the renderings stand for, so that all is checked, and nothing twice."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce

from placement_lint.model.document import Document, Field, Trace
from placement_lint.model.gap import Gap, in_order
from placement_lint.model.inputs import Unreadable
from placement_lint.model.tree import Mapping, Node, Scalar, Sequence, Span
from placement_lint.render.deployers.assembling import Assembled
from placement_lint.render.job import Job, Output
from placement_lint.render.merging import Route
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.request import Rendered
from placement_lint.render.tracing import Copied, Site
from placement_lint.sources.documents import place


class Outputs:
    def __init__(self, written: Callable[[Field], Trace]) -> None:
        self._written = written
        self.rendered: set[str] = set()
        self._unrendered: set[str] = set()
        self._merged: set[str] = set()
        self._documents: list[Document] = []
        self._withdrawn: set[Document] = set()
        self._consumed: dict[Document, set[Route]] = {}
        self._patches: dict[tuple[str, int], bool] = {}
        self._gaps: dict[Gap, set[str]] = {}
        self._unreadable: dict[Span, Unreadable] = {}

    def record(self, output: Output, files: frozenset[str] = frozenset()) -> None:
        self.rendered |= files
        self._documents += output.documents
        self.consume(output.consumed)
        for key, met in output.patches.items():
            self._patches[key] = met or self._patches.get(key, False)

    def consume(self, fields: Iterable[Field]) -> None:
        """An output stands for these, so they need no check of their own."""
        for field in fields:
            if isinstance(origin := field.document.origin, Assembled):
                self.consume(origin.sources(field))
            elif field.parent is None:
                self._merged.add(field.span.path)
            else:
                self._consumed.setdefault(field.document, set()).add(field.route)

    def withdraw(self, earlier: Iterable[Document], later: Iterable[Document]) -> None:
        """Of two objects with one name, only the later is applied."""
        names = {_identity(document) for document in later if document.name}
        self._withdrawn.update(d for d in earlier if _identity(d) in names)

    def pass_over(self, job: Job, but: frozenset[str] = frozenset()) -> None:
        """Its files are to be checked as they stand, whatever else renders them."""
        self._unrendered |= job.files - but

    def refuse(self, path: str, refusal: NotRenderedError, hides: Iterable[str] = ()) -> None:
        at = self._written(
            place(Span(path, 1, 1, 1, 1)) if refusal.at is None else refusal.at
        ).field
        path, line = at.span[:2]
        cause = "" if refusal.cause is None else self._written(refusal.cause).field.span.path
        gap = Gap(refusal.kind, path, line, f"not rendered: {refusal}", refusal.remedy, cause=cause)
        self._gaps.setdefault(gap, set()).update(hides)
        if refusal.kind == "unreadable":
            self._unreadable[at.span] = Unreadable(at, str(refusal), refusal.remedy)

    def do_without(self, job: Job) -> None:
        """Each piece that it lacks is a gap where it is named."""
        for why in job.missing:
            self.refuse(job.entry, why, job.files)

    def close(self, hidden_files: set[str]) -> Rendered:
        """`hidden_files` went into a rendering whose output does not show their content."""
        idle = {path for (path, _), met in self._patches.items() if not met}
        replaced = (self.rendered - hidden_files | self._merged) - self._unrendered - idle
        documents = [
            _pruned(d, self._consumed[d]) if d in self._consumed else d
            for d in self._documents
            if d not in self._withdrawn
        ]
        pruned_sources = set()
        for source, routes in self._consumed.items():
            if source.origin is None and source.path not in replaced:
                pruned_sources.add(source.root.span)
                copy = Copied(Site(source.path, (source.path,))).copy(source)
                documents.append(_pruned(copy, routes))

        def is_replaced(document: Document) -> bool:
            document = document.outermost
            # Rendering resolves a key that is written twice, so only the source shows it.
            is_whole = document.path in replaced and not document.duplicates
            return is_whole or document.root.span in pruned_sources

        return Rendered(
            documents,
            is_replaced,
            self.rendered,
            self._merged | {path for path in self.rendered if "templates/" in path},
            self._unrendered,
            [replace(gap, hides=frozenset(self._gaps[gap])) for gap in in_order(self._gaps)],
            list(self._unreadable.values()),
        )


def _identity(document: Document) -> tuple[str, ...]:
    return document.group, document.kind, document.namespace, document.name


def _pruned(document: Document, routes: set[Route]) -> Document:
    """The document with null in place of some fields, which keeps the routes to all others."""
    return replace(document, root=reduce(_blanked, routes, document.root))


def _blanked(node: Node, route: Route) -> Node:
    if not route:
        return Scalar(node.span, None, "")
    step, rest = route[0], route[1:]
    if isinstance(node, Mapping) and isinstance(step, str) and step in node.entries:
        key, value = node.entries[step]
        return node.with_entries(node.entries | {step: (key, _blanked(value, rest))})
    if isinstance(node, Sequence) and isinstance(step, int):
        items = [_blanked(item, rest) if i == step else item for i, item in enumerate(node.items)]
        return node.with_items(items)
    return node
