"""Tells a pool file from other documents, without loading what reads one."""

from placement_lint.model.document import Document

KIND = "PlacementLintPools"
WORDS = ("pools:", '"pools"')
_KEYS = {"$schema", "kind", "version", "complete", "cluster", "platform", "pools"}


def is_pool_file(document: Document, by_shape: bool = False) -> bool:
    """A file of that shape is one under any `kind`, which is then misspelled.

    `by_shape` also takes one that leaves out its `kind`, for a file that the user pointed at.
    """
    if document.kind == KIND:
        return True
    top = document.top
    if top["pools"].node is None or not top["version"]:
        return False
    if not top["kind"]:
        return by_shape
    return top["version"].integer == 1 and top["pools"].is_list and top.entries().keys() <= _KEYS
