"""When behaviour changed between Kubernetes versions, with default feature gates."""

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
