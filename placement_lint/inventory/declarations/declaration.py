"""What a reader says of itself, and how it finds the objects that a declaration refers to."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from placement_lint.model.document import Document, Field
from placement_lint.model.pool import Pool
from placement_lint.model.record import record
from placement_lint.sources.snapshot import Snapshot


@record
class Declaration:
    """One kind of object that declares nodes.

    `required` are the fields of a whole object, by which it is told from a patch. `taint_lists`
    hold taints in Kubernetes' own spelling. Both are routes for `reading.each`.
    With no `read`, the kind only adds to what another declares.
    """

    kind: str
    groups: tuple[str, ...]
    read: Callable[[Field, Neighbours], Iterable[Pool]] | None = None
    required: tuple[str, ...] = ()
    taint_lists: tuple[str, ...] = ()
    recognises: Callable[[Field], bool] = lambda top: True
    """A further test, where kind and group are not enough."""


class Neighbours:
    """The node declarations of a run, which may come from several clusters and renderings."""

    def __init__(self, documents: Iterable[Document], snapshot: Snapshot | None = None) -> None:
        self._snapshot = snapshot
        self.parts: set[str] = set()
        """The files that a declaration has included, and which so declare no pool of their own."""
        self._by_kind: dict[str, list[Document]] = {}
        self._by_file: dict[tuple[str, str], Document] = {}
        for document in documents:
            kind = document.kind
            self._by_kind.setdefault(kind, []).append(document)
            self._by_file.setdefault((kind, document.path), document)
        self._indexes: dict[tuple[str, str], dict[tuple[str, str], list[Field]]] = {}
        self._names_with: dict[tuple[str, str], set[str]] = {}

    def nearest(self, kind: str, name: str, to: Field, by: str = "metadata.name") -> list[Field]:
        """The objects whose field `by` holds `name`, from the closest file or folder with any."""
        if (kind, by) not in self._indexes:
            index = self._indexes[kind, by] = {}
            for document in self._by_kind.get(kind, []):
                top = document.top
                for place in _places(document):
                    index.setdefault((top.at(by).raw, place), []).append(top)
        found = (self._indexes[kind, by].get((name, place)) for place in _places(to.document))
        return next(filter(None, found), [])

    def only(self, kind: str, name: str, to: Field) -> Field | None:
        """The nearest such object; None if there is none, or if several are as near."""
        found = self.nearest(kind, name, to)
        return found[0] if len(found) == 1 else None

    def in_file(self, kind: str, of: Field) -> Field | None:
        """The first object of that kind in the same file."""
        document = self._by_file.get((kind, of.document.path))
        return document.top if document else None

    def included(self, name: str, by: Field) -> tuple[str | None, list[Document]]:
        """The text and documents of a file that a field names; no text if it cannot be read."""
        snapshot, folder = self._snapshot, posixpath.dirname(by.document.path)
        path = posixpath.normpath(posixpath.join(folder, name))
        if snapshot is None or not snapshot.is_file(path):
            return None, []
        if not PurePath(snapshot.real(path)).is_relative_to(snapshot.real(str(snapshot.root))):
            return None, []
        self.parts.add(path)
        return snapshot.text(path), snapshot.documents(path)

    def namesake_has(self, document: Document, route: str) -> bool:
        """Whether any object of the same kind and name, however far away, has a field."""
        kind = document.kind
        if (kind, route) not in self._names_with:
            having = (other for other in self._by_kind[kind] if other.top.at(route))
            self._names_with[kind, route] = {other.name for other in having}
        return document.name in self._names_with[kind, route]


def _places(document: Document) -> Iterator[str]:
    """The rendering, the file that deploys the document, and each folder above that."""
    if document.origin:
        yield "\n".join((document.origin.label, *document.origin.entry_points))
    place = document.home
    while place:
        yield place
        place = place.rpartition("/")[0]
    yield ""
