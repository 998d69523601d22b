"""A rule's remedy is for a manifest. This words it for one that a remote chart or base makes."""

from collections.abc import Sequence
from functools import reduce
from itertools import takewhile
from typing import NamedTuple

from placement_lint.model.document import Field, Inherited
from placement_lint.model.finding import Problem, Severity
from placement_lint.model.paths import download_of
from placement_lint.model.prose import listed
from placement_lint.model.tree import Plain
from placement_lint.model.workload import RELEASE, Workload
from placement_lint.render.helm import keys
from placement_lint.render.helm.origin import HelmOrigin
from placement_lint.render.helm.remedy import joined, values_that_add
from placement_lint.render.helm.values import route_of
from placement_lint.render.tracing import stages, written
from placement_lint.sources import emit
from placement_lint.sources.file_names import is_terraform_name

_Given = tuple[str, Plain]


class Advice(NamedTuple):
    """`workloads` are all that have this problem at one place."""

    problem: Problem
    workloads: Sequence[Workload]

    def given(self) -> _Given:
        problem = self.problem
        paste = problem.paste if isinstance(problem.paste, dict) else {}
        name = next(iter(paste), "")
        is_pod_field = len(paste) == 1 and keys.field_of(name) == name
        # Proof takes some renderings, which notes are too many to be worth.
        if is_pod_field and self.workloads and problem.severity is not Severity.NOTE:
            fields = {w.written(name): w for w in self.workloads}
            if found := self._values(fields, paste[name]) or self._patches(fields, paste[name]):
                return found
        if is_pod_field and (route := _beside_set(written(problem.at).field)) is not None:
            values = reduce(lambda inner, key: {key: inner}, reversed(route), problem.paste)
            return f"{problem.remedy.removesuffix(':')}, in `values` with `yamlencode`:", values
        is_unset = is_pod_field and any(workload.kind == RELEASE for workload in self.workloads)
        if is_unset and is_terraform_name(written(problem.at).field.span.path):
            where = "in its `values`, or an add-on's `configuration_values`"
            return f"{problem.remedy.removesuffix(':')}, {where}:", problem.paste
        if not isinstance(written(problem.at), Inherited):
            return problem.remedy, problem.paste
        origin, field = _in_chart(problem.at) or (None, problem.at)
        if origin is None:
            source = "It comes from a remote base, so it takes a patch to change it."
        elif key := origin.key_of(field):
            source = f"It is the chart's default for {keys.dotted(key)}."
        else:
            source = "It comes from the chart, so change it through the values or a post-renderer."
        return f"{source} {problem.remedy}", problem.paste

    def _values(self, fields: dict[Field, Workload], addition: Plain) -> _Given | None:
        """One release speaks for the others, which have the same place in common."""
        found = {at: pair for at in fields if (pair := _in_chart(at))}
        if not found:
            return None
        origin = min((origin for origin, _ in found.values()), key=lambda origin: origin.label)
        pods = {field: fields[at] for at, (own, field) in found.items() if own is origin}
        values, beyond = values_that_add(origin, list(pods), addition)
        lead = self.problem.remedy.removesuffix(":")
        others = listed((str(pods[field]) for field in beyond), "or")
        lack = f"No value of the chart was found that reaches {others}"
        if not values:
            return f"{lack}, so it takes a post-renderer's patch. {lead}:", self.problem.paste
        rest = f"{lack}, which takes a post-renderer's patch. " if beyond else ""
        return f"{rest}{lead}, with these values for the chart {origin.title}:", values

    def _patches(self, fields: dict[Field, Workload], addition: Plain) -> _Given | None:
        """For objects of a remote base. A patch replaces a list of tolerations whole."""
        patches: list[Plain] = []
        for field in fields:
            *_, first = stages(field.document.top)
            is_plain = (
                all(isinstance(step, str) for step in field.route) and not field.document.host
            )
            if not (is_plain and download_of(first.span.path)):
                return None
            if not isinstance(written(field), Inherited):
                return None
            body = joined(field.data if isinstance(addition, list) else None, addition)
            for step in reversed(field.route):
                body = {str(step): body}
            source = first.document
            head: dict[str, Plain] = {
                "apiVersion": source.top["apiVersion"].raw,
                "kind": source.kind,
                "metadata": {"name": source.name},
            }
            text = "\n".join(emit.block(joined(head, body))) + "\n"
            patch: Plain = {"target": {"kind": source.kind, "name": source.name}, "patch": text}
            patches += [] if patch in patches else [patch]
        return f"{self.problem.remedy.removesuffix(':')}, in the kustomization:", {
            "patches": patches
        }


def _beside_set(source: Field) -> list[str] | None:
    """For a value in the `set` of a Terraform release, the keys that lead to its pod's fields."""
    if source.document.syntax != "hcl" or not source.dotted.startswith("set"):
        return None
    steps = map(
        str, route_of(next(filter(None, (at["name"].raw for at in source.ancestors())), ""))
    )
    return [*takewhile(lambda step: not keys.field_of(step), steps)]


def _in_chart(field: Field) -> tuple[HelmOrigin, Field] | None:
    """The field as somebody else's chart printed it, unless a patch has set it since."""
    for stage in stages(field):
        origin = stage.document.origin
        if isinstance(origin, HelmOrigin):
            is_others = isinstance(origin.trace(stage.document.top["kind"]), Inherited)
            return (origin, stage) if is_others and stage.name == field.name else None
    return None
