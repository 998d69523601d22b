"""Trials of a workload among budgets, DaemonSets, LimitRanges and quotas."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from conformance.api import RefusedError, address, collection, until
from conformance.cluster import Cluster, failure, is_bound
from conformance.generate.policies import OWN
from conformance.product import Product
from conformance.scenario import Comparison, Json, Scenario, unless_equal

_READY = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}
_READY_COUNTS = {"DaemonSet": "numberReady", "Job": "ready"}
_POLICIES = ("PodDisruptionBudget", "LimitRange", "ResourceQuota")
_REFUSALS = "exceeded quota|must specify|minimum|maximum|ratio|less than or equal"


class _Stage:
    """A namespace of one scenario's own."""

    def __init__(self, cluster: Cluster, namespace: str) -> None:
        self._cluster, self.api, self._namespace = cluster, cluster.api, namespace
        self.made: list[Json] = []
        self.refused: list[str] = []

    def create(self, manifest: Json) -> Json:
        """Names in a shared namespace carry the stage's, so that no controller confuses two."""
        name, namespace = manifest["metadata"]["name"], manifest["metadata"]["namespace"]
        place = {"namespace": self._namespace}
        if namespace != OWN:
            place = {"name": f"{name}-{self._namespace}"}
        self.made.append(self.api.create({**manifest, "metadata": manifest["metadata"] | place}))
        return self.made[-1]

    def enact(self, policy: Json) -> None:
        """Waits until its controller has worked out its status, unless it is refused."""
        try:
            live = self.create(policy)
        except RefusedError:
            self.refused.append(policy["metadata"]["name"])
            return
        if live["kind"] == "PodDisruptionBudget" or live["spec"].get("hard"):
            until("a status", lambda: any(map(self.status(live).get, ("conditions", "used"))))

    def status(self, live: Json) -> Json:
        status: Json = self.api.get(address(live))["status"]
        return status

    def settled(self, live: Json) -> tuple[list[Json], str]:
        """A workload's pods, once each is bound or has failed, and why no more were made."""
        spec, metadata = live["spec"], live["metadata"]
        owner = spec.get("template", live)["metadata"]["labels"]["owner"]
        path = f"{collection('v1', 'Pod', metadata['namespace'])}?labelSelector=owner%3D{owner}"

        def look() -> tuple[list[Json], str] | None:
            status = self.status(live)
            wanted = status.get(
                "desiredNumberScheduled", spec.get("replicas", spec.get("parallelism", 1))
            )
            if live["kind"] == "DaemonSet" and "observedGeneration" not in status:
                return None
            said = (
                c["message"] for c in status.get("conditions", ()) if c["type"] == "ReplicaFailure"
            )
            refusal = next((found[0] for m in said if (found := re.search(_REFUSALS, m))), "")
            pods = [{"apiVersion": "v1", "kind": "Pod", **p} for p in self.api.get(path)["items"]]
            tried = all(is_bound(pod) or failure(pod) for pod in pods)
            return (pods, refusal) if tried and (refusal or len(pods) >= wanted) else None

        return until(f"the pods of {metadata['name']}", look)

    def make_ready(self, live: Json) -> list[Json]:
        """Its controller shares a cache of pods with the budgets' controller."""
        pods, _ = self.settled(live)
        for pod in pods:
            self.api.patch(f"{address(pod)}/status", _READY)
        key = _READY_COUNTS.get(live["kind"], "readyReplicas")
        if live["kind"] != "Pod":
            until("ready pods", lambda: self.status(live).get(key, 0) == len(pods))
        return pods

    def clear(self) -> None:
        for live in reversed(self.made):
            self.api.delete(address(live))
        self._cluster.sweep()


@contextmanager
def _staged(scenario: Scenario, cluster: Cluster) -> Iterator[_Stage]:
    cluster.sweep()
    stage = _Stage(cluster, cluster.new_namespace(scenario.order))
    yield stage
    stage.clear()


def _parts(scenario: Scenario) -> tuple[list[Json], list[Json]]:
    """The other workloads, and the policies."""
    policies = [manifest for manifest in scenario.beside if manifest["kind"] in _POLICIES]
    return [manifest for manifest in scenario.beside if manifest not in policies], policies


def _errors(findings: list[Json], rule: str) -> list[str]:
    return [f["message"] for f in findings if (f["rule"], f["severity"]) == (rule, "error")]


def _compare(stage: _Stage, findings: list[Json], policies: list[Json], outcome: str) -> Comparison:
    """Begins a comparison with which of the policies are invalid."""
    errors = " ".join(_errors(findings, "invalid-constraint"))
    ours = [name for policy in policies if f"/{(name := policy['metadata']['name'])}:" in errors]
    outcomes = [outcome, *["an invalid policy"] * bool(stage.refused)]
    return Comparison(outcomes, [*unless_equal("invalid", stage.refused, ours)])


def disruption(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    others, budgets = _parts(scenario)
    with _staged(scenario, cluster) as stage:
        lives = [stage.create(manifest) for manifest in (*others, scenario.subject)]
        *_, pods = map(stage.make_ready, lives)
        for budget in budgets:
            stage.enact(budget)
        real = "allowed" if stage.api.may_evict(pods[0]) else "blocked"
    ours = product.explain(scenario.manifests, scenario.subject)["disruption"]["verdict"]
    findings = product.findings(scenario.manifests, "--select=invalid-constraint")
    comparison = _compare(stage, findings, budgets, real)
    comparison.differences.extend(unless_equal("eviction", real, ours))
    return comparison


def headroom(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    """The DaemonSets' pods are bound first, one DaemonSet after another."""
    agents, policies = _parts(scenario)
    with _staged(scenario, cluster) as stage:
        for agent in agents:
            stage.settled(stage.create(agent))
        for policy in policies:
            stage.enact(policy)
        pods, refusal = stage.settled(stage.create(scenario.subject))
    real, wanted = sum(map(is_bound, pods)), scenario.subject["spec"]["replicas"]
    ours = product.explain(scenario.manifests, scenario.subject)["replicas"]["placed"]
    findings = product.findings(scenario.manifests, "--select=invalid-constraint,pods-refused")
    placed = {0: "none placed", wanted: "all placed"}.get(real, "some placed")
    comparison = _compare(stage, findings, policies, f"refused: {refusal}" if refusal else placed)
    said = any(finding["rule"] == "pods-refused" for finding in findings)
    comparison.differences.extend(unless_equal("placed", real, ours))
    comparison.differences.extend(unless_equal("refused", bool(refusal), said))
    return comparison
