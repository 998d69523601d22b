from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.names import MASTER, MASTER_LABEL_DROPPED
from placement_lint.rule_api.questions import label_uses
from placement_lint.rule_api.values import Deprecation, LabelUse


@rule("deprecated-node-label", on=Placement, supersedes=("no-eligible-node",))
def check(placement: Placement) -> Iterator[Problem]:
    deprecated = placement.cluster.settings.deprecated_labels
    uses = list(label_uses(placement.workload.pod))
    for use in uses:
        deprecation = deprecated.get(use.key)
        # Naming the old label beside the new one is how charts support old and new clusters.
        if deprecation and (
            placement.stranded_by(use.part_of)
            or not any(other.key == deprecation.replacement for other in uses)
        ):
            yield _problem(placement, use, deprecation)


def _problem(placement: Placement, use: LabelUse, deprecation: Deprecation) -> Problem:
    cluster, new = placement.cluster, deprecation.replacement
    successors = [
        pool for pools in placement.index.label_values.get(new, {}).values() for pool in pools
    ]
    if successors:
        gone = not any(pool.label(use.key) for pool in successors)
    else:
        kept = cluster.openshift or cluster.k3s or cluster.settings.version < MASTER_LABEL_DROPPED
        carried = use.key in placement.index.label_values or (use.key == MASTER and kept)
        gone = deprecation.gone and use.needed and not carried
    strands = gone and placement.stranded_by(use.part_of)
    severity = Severity.WARNING if gone and use.hard else Severity.NOTE
    outcome = "which current nodes no longer carry" if gone else "which nodes may stop carrying"
    return Problem(
        use.at,
        f"{placement.workload} uses the deprecated label {use.key}, {outcome}"
        + (", so no node takes it." if strands else "."),
        f"Write {new}.",
        placement.severity if strands else severity,
        related=tuple(Related(p.labels[new].at, f"{p} has the new label") for p in successors[:1]),
        fix=use.rewritten(new),
        strands=strands,
    )
