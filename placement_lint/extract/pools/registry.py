"""Which documents declare nodes, and the pools that they add up to."""

from collections.abc import Iterator, Sequence

from placement_lint.extract.pools import node
from placement_lint.extract.pools.declaration import Declaration, Neighbours
from placement_lint.model.document import Document, Field
from placement_lint.model.inputs import Block
from placement_lint.model.pool import Pool

_DECLARATIONS = {
    (declaration.kind, group): declaration
    for module in (node,)
    for declaration in module.DECLARATIONS
    for group in declaration.groups
}

KINDS = frozenset(kind for kind, _ in _DECLARATIONS)
WORDS: tuple[str, ...] = ()


def declares_nodes(document: Document) -> bool:
    return _declaration(document) is not None


def pools_in(documents: Sequence[Document]) -> list[Pool]:
    neighbours = Neighbours(
        sorted(filter(declares_nodes, documents), key=lambda d: (d.home, d.root.span))
    )
    return [
        pool
        for document in neighbours.documents
        if (declaration := _declaration(document)) and declaration.read
        for pool in declaration.read(document.top, neighbours)
    ]


def taint_blocks(document: Document) -> list[Block]:
    declaration = _declaration(document)
    owner = f"{document.kind} {document.name}".strip()
    return [
        Block(taints, "taints", owner, strict=document.kind == "Node")
        for route in (declaration.taint_lists if declaration else ())
        for taints in _fields(document.top, route)
    ]


def _declaration(document: Document) -> Declaration | None:
    return _DECLARATIONS.get((document.kind, document.group))


def _fields(top: Field, route: str) -> Iterator[Field]:
    yield from filter(None, [top.at(route)])
