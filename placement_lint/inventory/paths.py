"""Reads a `--nodes` path."""

from collections.abc import Iterator

from placement_lint.inventory.declarations import KINDS, WORDS, pools_in
from placement_lint.inventory.pool_file import format as pool_file
from placement_lint.inventory.pool_file.marks import is_pool_file
from placement_lint.inventory.terraform import plan as terraform_json
from placement_lint.inventory.terraform.resources import terraform_inventory
from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.pool import Inventory, Pool
from placement_lint.sources.documents import EVERYTHING, read_documents
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scan import scan
from placement_lint.sources.snapshot import RefusedFileError, Snapshot, decode

_EXPECTED = "Node objects, pool declarations, a pool file or the output of `terraform show -json`"
_VOCABULARY = Vocabulary((*WORDS, "pools:"), KINDS)


def read_inventory(snapshot: Snapshot, path: str) -> Inventory:
    """The pools in a file, a folder or a buffer. Raises `PlacementLintError` if there are none."""
    parts: list[Inventory] = []
    documents: list[Document] = []
    unread: list[str] = []
    for file, text in _texts(snapshot, path):
        if terraform_json.is_terraform(text):
            parts.append(terraform_inventory(text, file))
            continue
        contents = read_documents(text, file, EVERYTHING if file == path else _VOCABULARY)
        matters = file == path or _VOCABULARY.names_placement(text)
        if matters and contents.errors and (contents.unreadable or not contents.gaps):
            error = contents.errors[0]
            raise PlacementLintError(f"{file}:{error.span.line}: cannot be read: {error.problem}")
        if matters and contents.gaps and not contents.documents:
            unread.append(f"{file} was skipped ({contents.gaps[0].reason})")
        for document in contents.documents:
            if is_pool_file(document, by_shape=True):
                parts.append(pool_file.read_pool_file(document).inventory(complete=True))
            else:
                documents.append(document)
    declared = tuple(pools_in(documents, snapshot))
    parts.append(Inventory(declared, not unread and not any(pool.managed for pool in declared)))
    inventory = _joined(parts)
    if not inventory.pools and not inventory.before:
        why = unread[0] if unread else f"expected {_EXPECTED}"
        raise PlacementLintError(f"{path}: holds no nodes; {why}")
    return inventory


def _texts(snapshot: Snapshot, path: str) -> Iterator[tuple[str, str]]:
    files = [path]
    if not snapshot.is_file(path):
        listing = scan(snapshot, [path], Vocabulary())
        for refused in listing.unreadable:
            raise PlacementLintError(f"{refused.at.span.path}: {refused.reason}")
        files = listing.files
    for file in files:
        try:
            yield file, decode(snapshot.read_bytes(file))
        except RefusedFileError as refusal:
            raise PlacementLintError(f"{file}: {refusal}") from None


def _joined(parts: list[Inventory]) -> Inventory:
    pools = tuple(pool for part in parts for pool in part.pools)
    before: tuple[Pool, ...] | None = None
    if any(part.before is not None for part in parts):
        earlier = (part.pools if part.before is None else part.before for part in parts)
        before = tuple(pool for pools_before in earlier for pool in pools_before)
    gaps = tuple(gap for part in parts for gap in part.gaps)
    return Inventory(pools, bool(pools) and all(part.complete for part in parts), before, gaps)
