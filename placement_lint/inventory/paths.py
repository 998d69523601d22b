"""Reads a `--nodes` path."""

from collections.abc import Iterator, Sequence

from placement_lint.inventory.declarations import KEYS, KINDS, WORDS, pools_in
from placement_lint.inventory.pool_file import format as pool_file
from placement_lint.inventory.pool_file.marks import is_pool_file
from placement_lint.inventory.terraform.from_json import json_inventory
from placement_lint.inventory.terraform.json_file import is_terraform_json
from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.gap import Gap
from placement_lint.model.options import Options, TerraformChoice
from placement_lint.model.origins import inputs_of
from placement_lint.model.pool import Inventory, Pool
from placement_lint.sources.documents import EVERYTHING, Contents, read_documents
from placement_lint.sources.file_names import is_program_name, is_terraform_name
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scan import Scan, scan
from placement_lint.sources.snapshot import RefusedFileError, Snapshot
from placement_lint.sources.text import decode

_EXPECTED = (
    "Node objects, pool declarations, a pool file, a Terraform root module "
    "or the output of `terraform show -json`"
)
_VOCABULARY = Vocabulary((*WORDS, "pools:"), KINDS, values_keys=KEYS)
_POOL_KINDS = Vocabulary(kinds=KINDS)


def read_inventory(
    snapshot: Snapshot,
    path: str,
    choices: Sequence[TerraformChoice] = (),
    options: Options | None = None,
) -> Inventory:
    """The pools in a file, a folder or a buffer. Raises `PlacementLintError` if there are none."""
    listing = _listing(snapshot, path)
    parts, evaluated = _in_terraform(snapshot, path, listing.paths, choices, options or Options())
    evaluated |= {f for part in parts for pool in part.pools for f in inputs_of(pool.at.document)}
    documents: list[Document] = []
    unread: list[str] = []
    gaps: list[Gap] = []
    for file, text in _texts(snapshot, [file for file in listing.files if file not in evaluated]):
        if is_terraform_json(text):
            parts.append(json_inventory(text, file))
            continue
        contents = read_documents(text, file, EVERYTHING if file == path else _VOCABULARY)
        matters = file == path or _VOCABULARY.names_placement(text)
        if matters and contents.errors and (contents.unreadable or not contents.gaps):
            error = contents.errors[0]
            raise PlacementLintError(f"{file}:{error.span.line}: cannot be read: {error.problem}")
        if matters and contents.gaps and not contents.documents:
            unread.append(f"{file} was skipped ({contents.gaps[0].reason})")
        gaps += _unrendered(file, text)
        for document in contents.documents:
            if is_pool_file(document, by_shape=True):
                parts.append(pool_file.read_pool_file(document).inventory(complete=True))
            else:
                documents.append(document)
    for file, contents in _in_jsonnet(snapshot, listing.paths):
        documents += contents.documents
        reasons = [*(one.reason for one in contents.unreadable), *(g.reason for g in contents.gaps)]
        unread += (f"{file} was skipped ({reason})" for reason in reasons)
    declared = tuple(pools_in(documents, snapshot))
    is_complete = not unread and not any(pool.managed for pool in declared)
    parts.append(Inventory(declared, is_complete, gaps=tuple(gaps)))
    inventory = _joined(parts)
    if not inventory.pools and not inventory.before:
        unread += (f"{gap.path}:{gap.line}: {gap.reason}. {gap.remedy}" for gap in inventory.gaps)
        why = unread[0] if unread else f"expected {_EXPECTED}"
        raise PlacementLintError(f"{path}: holds no nodes; {why}")
    return inventory


def _unrendered(file: str, text: str) -> Iterator[Gap]:
    if "templates/" in file and "{{" in text and _POOL_KINDS.names_placement(text):
        reason = "the pools of this template are read as written, since its chart was not rendered"
        remedy = "Give `--nodes` the output of `helm template`, or a root module that releases it."
        yield Gap("template", file, text.count("\n", 0, text.index("{{")) + 1, reason, remedy)


def _listing(snapshot: Snapshot, path: str) -> Scan:
    if snapshot.is_file(path):
        return Scan([path], [] if is_program_name(path) else [path])
    listing = scan(snapshot, [path], Vocabulary())
    for refused in listing.unreadable:
        raise PlacementLintError(f"{refused.at.span.path}: {refused.reason}")
    return listing


def _in_terraform(
    snapshot: Snapshot,
    path: str,
    files: list[str],
    choices: Sequence[TerraformChoice],
    options: Options,
) -> tuple[list[Inventory], set[str]]:
    """With the templates that were rendered, which are not to be read as written."""
    if not any(map(is_terraform_name, files)):
        return [], set()
    from placement_lint.inventory.terraform.given import inventory_at

    inventory, templates = inventory_at(snapshot, path, files, choices, options)
    return [inventory] if inventory.pools or inventory.gaps else [], templates


def _in_jsonnet(snapshot: Snapshot, files: list[str]) -> Iterator[tuple[str, Contents]]:
    if programs := [file for file in files if file.endswith(".jsonnet")]:
        from placement_lint.render.jsonnet.programs import evaluate_all

        yield from evaluate_all(snapshot, programs, _VOCABULARY)


def _texts(snapshot: Snapshot, files: list[str]) -> Iterator[tuple[str, str]]:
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
