"""The values that give pods of a chart a placement field, proven by rendering with them."""

from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Plain, plain
from placement_lint.render.helm import keys
from placement_lint.render.helm.origin import HelmOrigin
from placement_lint.render.helm.trials import Slot, by_slot, with_value
from placement_lint.render.merging import Route
from placement_lint.sources.documents import read_documents


class Remedy(NamedTuple):
    """`values` are empty if no key helps. `beyond` are the fields that they do not reach."""

    values: Plain
    beyond: list[Field]


def values_that_add(origin: HelmOrigin, fields: list[Field], addition: Plain) -> Remedy:
    """`fields` are one placement field of several rendered pods, absent or not."""
    before = by_slot(origin.texts)
    slots = {field: slot for field in fields if (slot := _slot_of(field.document, before))}
    best = Remedy({}, fields)
    for plan in _plans(origin, slots):
        for keeps_rendered in (False, True):
            changes = _changes(origin, plan, addition, keeps_rendered)
            after = by_slot(origin.trials.run(changes) or [])
            helped = [f for f in plan if _has_gained(f, after.get(slots[f], ""), addition)]
            if len(helped) > len(fields) - len(best.beyond):
                values: Plain = {}
                for route in sorted({plan[field] for field in helped}, key=lambda r: (len(r), r)):
                    values = with_value(values, route, changes[route])
                best = Remedy(values, [field for field in fields if field not in helped])
            if not best.beyond:
                return best
    return best


def _plans(origin: HelmOrigin, slots: dict[Field, Slot]) -> Iterator[dict[Field, Route]]:
    """Ways to choose a key for each field, the simplest for the user first."""
    if not slots:
        return
    name = str(next(iter(slots)).name)
    likely = keys.likely_keys(origin.chart, origin.values, name)
    given = {
        origin.given.at(route).source.node: route for route in likely if origin.given.at(route)
    }
    sources = {field: origin.find(field).value.source.node for field in slots if field}
    in_use = {field: given[node] for field, node in sources.items() if node in given}
    if len(in_use) == len(slots):
        yield in_use
    for route in sorted(filter(keys.is_shared, likely), key=len)[:2] if len(slots) > 1 else ():
        if origin.trials.readers([route]).get(route) == set(slots.values()):
            yield dict.fromkeys(slots, route)
    reached = origin.trials.readers(likely)

    def narrowness(route: Route) -> tuple[int, bool, int]:
        return len(reached[route]), route[-1] != name, len(route)

    choices = {f: [r for r in reached if slot in reached[r]] for f, slot in slots.items()}
    if plan := {field: min(found, key=narrowness) for field, found in choices.items() if found}:
        yield plan


def _changes(
    origin: HelmOrigin, plan: dict[Field, Route], addition: Plain, keeps_rendered: bool
) -> dict[Route, Plain]:
    """Helm replaces a list whole, so it is given whole. A key may also mask a shared one."""
    changes: dict[Route, Plain] = {}
    for field, route in plan.items():
        own = plain(origin.values.at(route).node()) if isinstance(addition, list) else None
        changes[route] = joined(field.data if keeps_rendered else own, addition)
    return changes


def joined(old: Plain, new: Plain) -> Plain:
    if isinstance(old, list) and isinstance(new, list):
        return old + [item for item in new if item not in old]
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: joined(old.get(key), value) for key, value in new.items()}
    return new


def _has_gained(field: Field, text: str, addition: Plain) -> bool:
    """Whether the field has the addition in the new document, and has lost nothing."""
    for document in read_documents(text, "").documents:
        at = document.top
        for step in field.route:
            at = at[step] if isinstance(step, str) else next(iter(at.items()[step:]), at[""])
        return _holds(at.data, joined(field.data, addition))
    return False


def _holds(whole: Plain, part: Plain) -> bool:
    if isinstance(whole, list) and isinstance(part, list):
        return all(item in whole for item in part)
    if isinstance(whole, dict) and isinstance(part, dict):
        return all(_holds(whole.get(key), value) for key, value in part.items())
    return whole == part


def _slot_of(document: Document, texts: dict[Slot, str]) -> Slot | None:
    def title(of: Document) -> tuple[str, str, str]:
        return of.kind, of.name, of.top.at("metadata.namespace").raw

    for slot, text in texts.items():
        is_likely = document.name in text and f"kind: {document.kind}" in text.replace('"', "")
        if is_likely and title(document) in map(title, read_documents(text, "").documents):
            return slot
    return None
