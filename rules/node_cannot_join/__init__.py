from collections.abc import Iterator

from placement_lint.rule_api import Problem, Severity, Survey, rule
from placement_lint.rule_api.advice import near_spelling
from placement_lint.rule_api.names import ARCH, HOSTNAME, OS, ZONE
from placement_lint.rule_api.pools import INSTANCE_TYPE, REGION, Label
from placement_lint.rule_api.values import Pool

_KUBERNETES = ("kubernetes.io", "k8s.io")
_WELL_KNOWN = {
    *(OS, ARCH, ZONE, REGION, INSTANCE_TYPE),
    *(f"beta.kubernetes.io/{name}" for name in ("os", "arch", "instance-type")),
    *(f"failure-domain.beta.kubernetes.io/{name}" for name in ("zone", "region")),
}
_KUBELETS_DOMAINS = ("kubelet.kubernetes.io", "node.kubernetes.io")
_KARPENTERS_EXCEPTIONS = ("kops.k8s.io", "node.kubernetes.io", "node-restriction.kubernetes.io")
_AWS = "karpenter.k8s.aws"
_OWN_DOMAIN = "Use a key in a domain of your own, here and where pods select it."


@rule("node-cannot-join", on=Survey, needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    for pool in survey.cluster.pools:
        for key, label in pool.labels.items():
            if label.set_by == "Karpenter":
                yield from _by_karpenter(pool, key, label)
            elif label.set_by and not _is_kubelets(key):
                yield _by_kubelet(pool, key, label)


def _is_in(key: str, domains: tuple[str, ...]) -> bool:
    domain, slash, _ = key.partition("/")
    return bool(slash) and f".{domain}".endswith(tuple(f".{one}" for one in domains))


def _is_kubelets(key: str) -> bool:
    """Mirrors `IsKubeletLabel`, which the kubelet and the NodeRestriction plugin both go by."""
    is_free = not _is_in(key, _KUBERNETES) or _is_in(key, _KUBELETS_DOMAINS)
    return is_free or key == HOSTNAME or key in _WELL_KNOWN


def _by_kubelet(pool: Pool, key: str, label: Label) -> Problem:
    if label.set_by == "kubelet":
        message = f"No node of {pool} can join: a kubelet may not give itself the label {key}."
        return Problem(label.at, message, _OWN_DOMAIN, Severity.ERROR)
    message = f"{pool} will not get the label {key}: a worker may not give it to itself."
    return Problem(label.at, message, f"{_OWN_DOMAIN} Or set it with kubectl label.")


def _by_karpenter(pool: Pool, key: str, label: Label) -> Iterator[Problem]:
    refusal = f"refuses {pool}, so it launches no node: the label {key} is restricted."
    if key == HOSTNAME or (_is_in(key, ("karpenter.sh",)) and key != "karpenter.sh/capacity-type"):
        yield Problem(label.at, f"Karpenter {refusal}", _OWN_DOMAIN, Severity.ERROR)
    elif _is_in(key, (_AWS,)) and pool.machines and key not in pool.machines.keys:
        # Its own labels grow in number, so only a slip for one of them is surely refused.
        name = key.partition("/")[2]
        names = (own.partition("/")[2] for own in pool.machines.keys if own.startswith(_AWS))
        if meant := near_spelling(name, names, 0.9):
            yield Problem(label.at, f"Karpenter {refusal}", f"Did you mean {_AWS}/{meant}?")
    elif _is_in(key, _KUBERNETES) and not (
        _is_in(key, _KARPENTERS_EXCEPTIONS) or key in _WELL_KNOWN
    ):
        if pool.at.document.top["apiVersion"].raw.endswith(("alpha5", "beta1")):
            yield Problem(label.at, f"Karpenter {refusal}", _OWN_DOMAIN, Severity.ERROR)
        else:
            yield Problem(label.at, f"Karpenter before 1.9 {refusal}", _OWN_DOMAIN)
