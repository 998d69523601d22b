import re
from collections.abc import Iterator

from placement_lint.rule_api import Problem, Related, Survey, rule
from placement_lint.rule_api.advice import listed
from placement_lint.rule_api.names import ARCH, INSTANCE_TYPE, KARPENTER
from placement_lint.rule_api.pools import Machines, with_victims
from placement_lint.rule_api.values import Pool

_CAPACITY_TYPES = ("on-demand", "spot", "reserved")
_FAMILY = re.compile(r"(?!c[a-z]+\d\d)[A-Za-z]{1,3}\d{1,2}[A-Za-z]{0,4}")
"""A name with no size after it, such as `m6i` or `SA3`. Hetzner's `cx22` is a whole type."""


@rule("no-instance-type", on=Survey, supersedes=("no-eligible-node",), needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    for pool in survey.cluster.pools:
        yield from _unknown_capacity_type(pool)
        if problem := _families_as_types(pool) or _types_as_families(pool):
            yield problem
        elif pool.machines and not pool.machines.types:
            yield _unmet(survey, pool, pool.machines)
        elif pool.machines:
            yield from _wrong_image(pool, pool.machines)


def _families_as_types(pool: Pool) -> Problem | None:
    label = pool.labels.get(INSTANCE_TYPE)
    if not (label and label.values and all(map(_FAMILY.fullmatch, label.values))):
        return None
    if label.set_by != KARPENTER:
        return None
    return Problem(
        label.at,
        f"{pool} launches no node: {listed(label.values, 'or')} names a family, and the value of "
        f"{INSTANCE_TYPE} is a whole type, with its size.",
        "Name whole types, or require the provider's instance-family label.",
    )


def _types_as_families(pool: Pool) -> Problem | None:
    for key, label in pool.labels.items():
        is_family = key.endswith(("/instance-family", "/instance-category"))
        if is_family and label.values and all(re.search(r"\.\d*x?large$", v) for v in label.values):
            return Problem(
                label.at,
                f"{pool} launches no node: {listed(label.values, 'or')} names a whole type, and "
                f"{key} has no size.",
                f"Drop the size, or require {INSTANCE_TYPE}.",
            )
    return None


def _unmet(survey: Survey, pool: Pool, machines: Machines) -> Problem:
    asked = {key: one for key, one in pool.labels.items() if key in machines.keys and one.set_by}
    problem = Problem(
        machines.at,
        f"{pool} launches no node: no instance type meets all its requirements on "
        f"{listed(key.rpartition('/')[2] for key in asked)}.",
        "Loosen or drop one of them.",
        related=tuple(Related(label.at, "this narrows the choice") for label in asked.values()),
    )
    return with_victims(problem, survey, pool, lambda reason: reason.offered is machines.at)


def _unknown_capacity_type(pool: Pool) -> Iterator[Problem]:
    """Mirrors Karpenter's `HasKnownValues`."""
    label = pool.labels.get("karpenter.sh/capacity-type")
    if (
        label
        and label.set_by == KARPENTER
        and label.values
        and set(label.values).isdisjoint(_CAPACITY_TYPES)
    ):
        message = f"{pool} launches no node: nothing is sold as {listed(label.values, 'or')}."
        yield Problem(label.at, message, f"Write {listed(_CAPACITY_TYPES, 'or')}.")


def _wrong_image(pool: Pool, machines: Machines) -> Iterator[Problem]:
    """EKS makes no node group whose AMI type and instance types differ in architecture."""
    label = pool.labels.get(ARCH)
    if label is None or label.value is None or "_64" not in label.at.raw:
        return
    if others := [one for one in machines.types if one.known and one.labels[ARCH] != label.value]:
        yield Problem(
            label.at,
            f"{pool} cannot be made: {label.at.raw} is an {label.value} image, and "
            f"{listed(one.name for one in others)} needs one for {others[0].labels[ARCH]}.",
            "Choose an AMI type and instance types of one architecture.",
            related=(Related(machines.at, "the instance types"),),
        )
