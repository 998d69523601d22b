"""Deals faults out to sites, and writes them into the files."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import NamedTuple

from bench.planting.faults import Fault
from bench.planting.sites import Site
from placement_lint.edits import Editor
from placement_lint.model.document import Field
from placement_lint.model.edit import Edit, Fix, Put, Remove
from placement_lint.model.tree import Plain
from placement_lint.sources import emit
from placement_lint.sources.documents import read_documents
from placement_lint.sources.snapshot import decode


class Planted(NamedTuple):
    """`lines` are those of the site's file that the fault wrote."""

    fault: Fault
    site: Site
    lines: frozenset[int]


class _UneditableError(Exception):
    """The editor refuses: a template, an encrypted file, or an anchor that others share."""


def sow(
    folder: Path, faults: list[Fault], sites: list[Site], times: int, random: Random
) -> Iterator[Planted]:
    """Each fault in turn takes the next site that suits it, and a file takes one fault."""
    shuffled = random.sample(sites, len(sites))
    queues = [
        (fault, iter([site for site in shuffled if site.kind in fault.kinds]))
        for fault in random.sample(faults, len(faults))
    ]
    taken: set[str] = set()
    for fault, queue in queues * times:
        attempts = (_plant(folder, fault, site) for site in queue if site.path not in taken)
        if planted := next(filter(None, attempts), None):
            taken.add(planted.site.path)
            yield planted


def write_documents(file: Path, *documents: Plain) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("---\n".join("\n".join(emit.block(data)) + "\n" for data in documents), "utf-8")


def _plant(folder: Path, fault: Fault, site: Site) -> Planted | None:
    file = folder / site.path
    if file.is_symlink():
        return None
    before = text = decode(file.read_bytes())
    try:
        # A fault may empty a mapping for a moment, so it holds a spare key meanwhile.
        for route, value in (("spare", 1), *fault.fields.items(), ("spare", None)):
            text = _with_field(text, site, route, value)
    except _UneditableError:
        return None
    lines = text.split("\n")
    if fault.line:
        last = _field(text, site, "").children()[-1].head
        lines.insert(last.line - 1, " " * (last.column - 1) + fault.line)
    changes = SequenceMatcher(None, before.split("\n"), lines).get_opcodes()
    written = {
        n + 1 for tag, _, _, start, end in changes if tag != "equal" for n in range(start, end)
    }
    file.write_bytes("\n".join(lines).encode())
    for path, document in fault.files(site).items():
        write_documents(folder / path, document)
    return Planted(fault, site, frozenset(written))


def _with_field(text: str, site: Site, route: str, value: Plain) -> str:
    if (old := _field(text, site, route)).node is not None:
        text = _edited(text, Remove(old))
    return text if value is None else _edited(text, Put(_field(text, site, route), value))


def _field(text: str, site: Site, route: str) -> Field:
    steps = list(site.at.route)
    for step in filter(None, route.split(".")):
        steps = steps[:-1] if step == "^" else [*steps, step]
    at = read_documents(text, site.path).every_document(site.path)[site.number].top
    for name in steps:
        at = at.items()[name] if isinstance(name, int) else at[name]
    return at


def _edited(text: str, edit: Edit) -> str:
    text, applied = Editor(text).apply([Fix((edit,))])
    if not applied:
        raise _UneditableError
    return text
