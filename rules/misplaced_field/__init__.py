from collections.abc import Iterator

from placement_lint.rule_api import Document, Field, Fix, Move, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import respelled
from placement_lint.rule_api.names import PLACEMENT_FIELDS
from placement_lint.rule_api.questions import misplaced
from placement_lint.rule_api.values import Misplaced


@rule("misplaced-field", on=Document)
def check(document: Document) -> Iterator[Problem]:
    yield from (_stray(stray, document) for stray in misplaced(document) if stray.at)
    yield from _discarded(document)


def _stray(stray: Misplaced, document: Document) -> Problem:
    at, name, home = stray
    where = at.parent.dotted if at.parent is not None else ""
    message = (
        f"The API server refuses {document.kind} {document.name}: {at.name} is not a field of "
        f"{where or 'its top level'}. Where validation is off, it is dropped in silence."
    )
    if where == home.dotted:
        return Problem(at, message, f"Write {name}.", Severity.ERROR, fix=respelled(at, name))
    movable = at.name == name and home[name].node is None
    return Problem(
        at,
        message,
        f"Move it to {home[name].dotted}.",
        Severity.ERROR,
        fix=Fix((Move(at, home),)) if movable else None,
    )


def _discarded(document: Document) -> Iterator[Problem]:
    if not document.duplicates:
        return
    mappings = {field.node: field for field in document.top.walk() if field.is_mapping}
    for key, mapping, lost_key, lost_value in document.duplicates:
        if (parent := mappings.get(mapping)) is None:
            continue
        kept, lost = parent[key], Field(document, lost_value, parent, key, lost_key)
        surviving = {
            field.route: field.data for field in kept.walk() if field.name in PLACEMENT_FIELDS
        }
        for field in lost.walk():
            if (
                field.name in PLACEMENT_FIELDS
                and field.data
                and field.data != surviving.get(field.route)
            ):
                yield Problem(
                    kept,
                    f"{key} is written twice here. The last wins in silence, so the earlier "
                    f"{field.name} never reaches the cluster.",
                    f"Merge the two into one {key}.",
                    related=(Related(field, "this is discarded"),),
                )
                break
