"""Which other pods an affinity term or a spread means."""

from placement_lint.model.pod import Pod, PodTerm, Spread
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.labels import Verdict, selects
from placement_lint.scheduling.versions import EXCLUDES_NO_NAMESPACE

_NAME_LABEL = "kubernetes.io/metadata.name"


def _agree(keys: tuple[str, ...], owner: Pod, other: Pod) -> list[bool]:
    """For `matchLabelKeys`. A key that the owner does not carry is passed over."""
    return [other.labels.get(key) == owner.labels[key] for key in keys if key in owner.labels]


def labels_match(term: PodTerm, owner: Pod, other: Pod) -> bool:
    return (
        selects(term.selector, other.labels)
        and all(_agree(term.match_label_keys, owner, other))
        and not any(_agree(term.mismatch_label_keys, owner, other))
    )


def looks_in(term: PodTerm, owner: Pod, namespace: str, state: ClusterState) -> Verdict:
    selector = term.namespace_selector
    own = () if term.namespaces or selector is not None else (owner.namespace,)
    if namespace in term.namespaces + own:
        return Verdict.OPEN
    if selector is None:
        return Verdict.CLOSED
    labels = state.namespace_labels(namespace)
    if labels is None and any(requirement.key != _NAME_LABEL for requirement in selector):
        return Verdict.UNKNOWN
    chosen = selects(selector, {**(labels or {}), _NAME_LABEL: namespace})
    return Verdict.OPEN if chosen else Verdict.CLOSED


def term_matches(term: PodTerm, owner: Pod, other: Pod, state: ClusterState) -> Verdict:
    """Whether a term of `owner` means `other`. Mirrors `AffinityTerm.Matches`."""
    if labels_match(term, owner, other):
        return looks_in(term, owner, other.namespace, state)
    return Verdict.UNKNOWN if "labels" in other.unknown else Verdict.CLOSED


def incoming_term_matches(term: PodTerm, pod: Pod, other: Pod, state: ClusterState) -> Verdict:
    """The same, for a term of the pod that is being scheduled.

    Some schedulers also try its namespaceSelector on an empty set of labels, so one that only
    excludes selects every namespace (seen on v1.34.3).
    """
    everywhere = state.version in EXCLUDES_NO_NAMESPACE and selects(term.namespace_selector, {})
    if everywhere and labels_match(term, pod, other):
        return Verdict.OPEN
    return term_matches(term, pod, other, state)


def spread_counts(spread: Spread, owner: Pod, other: Pod) -> bool:
    """Mirrors `countPodsMatchSelector`, for which an empty selector counts nothing."""
    agreements = _agree(spread.match_label_keys, owner, other)
    return (
        other.namespace == owner.namespace
        and not other.terminating
        and bool(spread.selector or agreements)
        and selects(spread.selector, other.labels)
        and all(agreements)
    )
