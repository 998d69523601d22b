from collections.abc import Iterator
from dataclasses import replace

from placement_lint.rule_api import (
    Document,
    Field,
    Fix,
    Move,
    Placement,
    Problem,
    Related,
    Severity,
    rule,
)
from placement_lint.rule_api.advice import respelled
from placement_lint.rule_api.names import PLACEMENT_FIELDS
from placement_lint.rule_api.questions import misplaced, misplaced_in_pod
from placement_lint.rule_api.values import Misplaced


@rule("misplaced-field", on=Document)
def check(document: Document) -> Iterator[Problem]:
    for stray in misplaced(document):
        if stray.at:
            message = (
                f"The API server refuses {document.kind} {document.name}: {_fault(stray)}. Where "
                "validation is off, it is dropped in silence."
            )
            yield _problem(stray, message, Severity.ERROR)
    yield from _discarded(document)


@check.also(on=Placement)
def _in_embedded_pod(placement: Placement) -> Iterator[Problem]:
    """What reads such a pod spec may refuse the field, drop it, or take it in any letter case."""
    spec = placement.workload.pod_spec
    for stray in misplaced_in_pod(spec, spec) if spec else ():
        if stray.at:
            message = f"In this pod spec {_fault(stray)}, so it is refused or dropped in silence."
            problem = _problem(stray, message, Severity.WARNING)
            yield replace(problem, fix=problem.fix and Fix(problem.fix.edits))


def _fault(stray: Misplaced) -> str:
    where = stray.at.parent.dotted if stray.at.parent is not None else ""
    return f"{stray.at.name} is not a field of {where or 'its top level'}"


def _problem(stray: Misplaced, message: str, severity: Severity) -> Problem:
    at, name, home = stray
    if at.parent is not None and at.parent.route == home.route:
        return Problem(at, message, f"Write {name}.", severity, fix=respelled(at, name))
    fix = Fix((Move(at, home),)) if at.name == name and home[name].node is None else None
    return Problem(at, message, f"Move it to {home[name].dotted}.", severity, fix=fix)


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
