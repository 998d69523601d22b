"""When behaviour changed between Kubernetes versions, with default feature gates."""

from dataclasses import replace

from placement_lint.model.pod import Pod
from placement_lint.model.version import Version

MASTER_LABEL_DROPPED = (1, 24)
MASTER_TAINT_DROPPED = (1, 25)
SPREAD_POLICIES = (1, 26)
MIN_DOMAINS = (1, 27)
SPREAD_LABEL_KEYS = (1, 27)
SIDECARS = (1, 29)
AFFINITY_LABEL_KEYS = (1, 31)
AFFINITY_VALUES_CHECKED = (1, 33)
POD_RESOURCES = (1, 34)
EVENT_HIDES_TAINTS = (1, 34)
TOLERATION_COMPARISONS = (1, 35)
EXCLUDES_NO_NAMESPACE = ((1, 34), (1, 35))
"""The versions with the flaw that `peers.incoming_term_matches` mirrors."""


def as_understood(pod: Pod, version: Version) -> Pod:
    """The pod less the fields that an API server of this version drops."""
    if version >= AFFINITY_LABEL_KEYS:
        return pod
    affinity, anti_affinity = (
        tuple(replace(term, match_label_keys=(), mismatch_label_keys=()) for term in terms)
        for terms in (pod.affinity, pod.anti_affinity)
    )
    spreads = list(pod.spreads)
    if version < SPREAD_LABEL_KEYS:
        spreads = [replace(spread, match_label_keys=()) for spread in spreads]
    if version < MIN_DOMAINS:
        spreads = [replace(spread, min_domains=1) for spread in spreads]
    if version < SPREAD_POLICIES:
        spreads = [replace(s, honors_affinity=True, honors_taints=False) for s in spreads]
    return replace(pod, affinity=affinity, anti_affinity=anti_affinity, spreads=tuple(spreads))
