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
    Survey,
    rule,
)
from placement_lint.rule_api.advice import respelled
from placement_lint.rule_api.names import PLACEMENT_FIELDS
from placement_lint.rule_api.pools import Stray, with_victims
from placement_lint.rule_api.questions import (
    has_labels,
    misplaced,
    misplaced_in_pod,
    misplaced_in_prow_job,
    misplaced_in_resource,
    misplaced_in_values,
)
from placement_lint.rule_api.values import Misplaced, Pool, Requirement


@rule("misplaced-field", on=Document, supersedes=("no-eligible-node",))
def check(document: Document) -> Iterator[Problem]:
    for stray in misplaced(document):
        if stray.at:
            message = (
                f"The API server refuses {document.kind} {document.name}: {_fault(stray)}. Where "
                "validation is off, it is dropped in silence."
            )
            yield _problem(stray, message, Severity.ERROR)
    for stray in misplaced_in_resource(document):
        message = (
            f"In this {document.kind} {_fault(stray)}, so it is refused or dropped in silence."
        )
        yield replace(_problem(stray, message, Severity.WARNING), fix=None)
    yield from _discarded(document)


@check.also(on=Placement)
def _in_fragment(placement: Placement) -> Iterator[Problem]:
    """What reads such a pod spec may refuse the field, drop it, or take it in any letter case."""
    workload, spec = placement.workload, placement.workload.pod_spec
    for stray in () if spec or workload.whole else misplaced_in_values(workload.at):
        message = f"{stray.at.name} is not read here, so it does nothing for {workload}."
        yield replace(_problem(stray, message, Severity.WARNING), fix=None)
    for stray in misplaced_in_prow_job(workload.at):
        message = (
            f"Prow does not read {stray.name} beside a job's spec, so the pod goes without it."
        )
        yield _problem(stray, message, Severity.WARNING)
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


@check.also(on=Survey)
def _in_pools(survey: Survey) -> Iterator[Problem]:
    """Fields of a pool's declaration that never reach its nodes."""
    for pool in survey.cluster.pools:
        for stray in pool.spec.strays:
            if all(told.at.node is not stray.at.node for told in misplaced(stray.at.document)):
                yield _stray(survey, pool, stray)
        for mapping in pool.spec.not_labels:
            for key, entry in mapping.entries().items():
                if pool.label(key) is None:
                    yield from _not_a_label(survey, pool, key, entry)


def _stray(survey: Survey, pool: Pool, stray: Stray) -> Problem:
    at, name, home = stray
    is_home = at.parent is not None and at.parent.node is home.node
    problem = Problem(
        at,
        f"{at.name} is not a field here, so {pool} is refused, or made without it.",
        f"Write {name}." if is_home else f"Move it to {home[name].dotted}.",
    )
    keys = at.entries().keys()
    return with_victims(problem, survey, pool, lambda r: bool(r.demand and r.demand.key in keys))


def _not_a_label(survey: Survey, pool: Pool, key: str, entry: Field) -> Iterator[Problem]:
    """Objects and cloud resources have labels of their own, so it takes a pod that asks for it."""
    asking = [
        demand
        for placement in survey.placements
        for demand in placement.pod.demands
        if demand.key == key and (demand.operator == "Exists" or _names(demand, entry.raw))
    ]
    if not asking or any(has_labels(other, (asking[0],)) for other in survey.cluster.pools):
        return
    home = pool.spec.labels_at
    where = entry.parent.dotted if entry.parent is not None else ""
    problem = Problem(
        entry,
        f"{key}={entry.raw} under {where} does not reach the nodes of {pool}, and pods select it.",
        f"Write it under {home.dotted}." if home is not None else "Write it among the node labels.",
        related=tuple(Related(demand.at, "this selects it") for demand in asking[:4]),
    )
    yield with_victims(problem, survey, pool, lambda reason: reason.demand in asking)


def _names(demand: Requirement, value: str) -> bool:
    return demand.operator == "In" and value in demand.values
