"""EKS Fargate makes a node for each pod that a profile selects, and has room for no other."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from placement_lint.model.pod import Pod
from placement_lint.model.pool import COMPUTE_TYPE, PodFilter, Pool
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason


def _selects(profile: PodFilter, pod: Pod) -> bool:
    return fnmatchcase(pod.namespace, profile.namespace) and all(
        any(fnmatchcase(k, key) and fnmatchcase(v, value) for k, v in pod.labels.items())
        for key, value in profile.labels
    )


def serves(pool: Pool, pod: Pod) -> bool:
    """Whether a Fargate profile takes the pod, which then need not tolerate the node's taint."""
    return pod.fargate is not False and any(_selects(one, pod) for one in pool.serves or ())


def opening(pool: Pool, pod: Pod) -> str:
    return f"select the namespace {pod.namespace} in {pool}"


def _taking(pod: Pod, state: ClusterState) -> Pool | None:
    """The profile that surely takes the pod, which only Fargate's scheduler will then see."""
    for pool in state.pools if pod.fargate and state.has_fargate else ():
        if any(profile.sure and _selects(profile, pod) for profile in pool.serves or ()):
            return pool
    return None


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    taker = _taking(pod, state)

    def reasons(pool: Pool) -> Iterator[Reason]:
        if taker and not pool.is_fargate and taker.cluster == (pool.cluster or taker.cluster):
            yield Reason(
                f"{taker} selects the pod, which can then run only on Fargate",
                "node(s) were not Fargate's",
                f"annotate the pod with {COMPUTE_TYPE}: ec2, or narrow the profile's selectors",
                offered=taker.at,
            )
        if pool.serves is None or serves(pool, pod):
            return
        if not pod.namespace or "labels" in pod.unknown:
            yield Reason("whether it selects the pod is not known")
        else:
            change = opening(pool, pod)
            yield Reason("it does not select the pod", "Too many pods", change, offered=pool.at)

    return reasons


GATE = Gate("Fargate", lambda pod: None, _prepare, personal=lambda state: state.has_fargate)
