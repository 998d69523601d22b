from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Survey, rule
from placement_lint.rule_api.advice import listed
from placement_lint.rule_api.pools import NodeTemplate
from placement_lint.rule_api.questions import meets
from placement_lint.rule_api.values import Group, Plain, Pool, Requirement

_TAG = "k8s.io/cluster-autoscaler/node-template"
# Cluster Autoscaler works these out from the group itself.
_DERIVED = ("kubernetes.io/", "node.kubernetes.io/instance-type", "topology.", "beta.", "failure-")


@rule("autoscaler-cannot-see-pool", on=Survey, needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    for pool in survey.cluster.pools:
        template = pool.spec.node_template
        if template and pool.min_size == 0 and pool.max_size != 0:
            users = [p for p in survey.placements if _depends_on(p, pool)]
            if (users and (problem := _unseen_labels(pool, template, users))) or (
                users and (problem := _unseen_taints(pool, template, survey))
            ):
                yield problem


def _depends_on(placement: Placement, pool: Pool) -> bool:
    """Whether no pool will have a node for it unless this one, or another as hidden, is grown."""
    workload = placement.workload
    if workload.agent or workload.disabled or placement.foreign or not placement.aims:
        return False
    return any(group.pool is pool for group in placement.usable) and all(
        group.pool is pool or _hidden_demands(placement, group.pool) for group in placement.usable
    )


def _hidden_demands(placement: Placement, pool: Pool) -> list[Requirement]:
    """The demands that the pool meets and its tags do not; none if any affinity term is clear."""
    template, pod = pool.spec.node_template, placement.pod
    if template is None or pool.min_size:
        return []

    def is_met(demand: Requirement) -> bool:
        label = pool.label(demand.key)
        return (
            meets(demand, None)
            if label is None
            else label.value is None or meets(demand, label.value)
        )

    def is_hidden(demand: Requirement) -> bool:
        label, tag = pool.labels.get(demand.key), template.labels.get(demand.key)
        is_unread = tag is None and demand.key in template.labels
        is_declared = label is not None and label.value is not None
        return (
            is_declared
            and not (is_unread or demand.key.startswith(_DERIVED))
            and not meets(demand, tag)
        )

    ways = [pod.node_selector + term.labels for term in pod.node_terms] or [pod.node_selector]
    hidden = (list(filter(is_hidden, way)) for way in ways if all(map(is_met, way)))
    return min(hidden, key=len, default=[])


def _unseen_labels(pool: Pool, template: NodeTemplate, users: list[Placement]) -> Problem | None:
    waiting = {p: demands for p in users if (demands := _hidden_demands(p, pool))}
    if not waiting:
        return None
    keys = sorted({demand.key for demands in waiting.values() for demand in demands})
    return Problem(
        pool.labels[keys[0]].at,
        f"While {pool} has no node, Cluster Autoscaler cannot tell that it has the label "
        f"{listed(keys)}. It will not grow it for {listed(str(p.workload) for p in waiting)}.",
        "Tag the group, or with eksctl set propagateASGTags: true.",
        paste=_tags(pool, template, keys),
        related=tuple(Related(d[0].at, f"{p.workload} needs this") for p, d in waiting.items()),
    )


def _unseen_taints(pool: Pool, template: NodeTemplate, survey: Survey) -> Problem | None:
    """The group is grown in vain only for a pod that its tags would admit."""

    def is_misled(placement: Placement, group: Group) -> bool:
        blockers = placement.blockers(group)
        return (
            bool(blockers)
            and all(reason.taint and reason.taint.key not in template.taints for reason in blockers)
            and not (placement.workload.agent or _hidden_demands(placement, pool))
        )

    for placement in survey.placements:
        for group in placement.groups:
            if group.pool is pool and placement.workload.whole and is_misled(placement, group):
                taint = next(r.taint for r in placement.blockers(group) if r.taint)
                return Problem(
                    taint.at,
                    f"While {pool} has no node, Cluster Autoscaler cannot tell that it has the "
                    f"taint {taint}. It may grow it for {placement.workload}, which stays Pending.",
                    "Tag the group:",
                    paste=_tags(pool, template, []),
                )
    return None


def _tags(pool: Pool, template: NodeTemplate, keys: list[str]) -> Plain:
    tags: dict[str, Plain] = {f"{_TAG}/label/{key}": pool.labels[key].value for key in keys}
    for taint in pool.taints:
        if taint.repels and taint.key not in template.taints:
            tags[f"{_TAG}/taint/{taint.key}"] = f"{taint.value}:{taint.effect}"
    return {"tags": tags}
