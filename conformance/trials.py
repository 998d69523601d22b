"""For each kind of scenario: what Kubernetes does, held against what placement-lint says."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from conformance import policy_trials
from conformance.api import address, until
from conformance.cluster import Cluster, failure, is_bound
from conformance.generate.pods import REQUIRED
from conformance.generate.worlds import pod
from conformance.product import Product
from conformance.scenario import (
    Comparison,
    Difference,
    Json,
    Kind,
    Scenario,
    template_of,
    unless_equal,
)

_REFUSING_RULES = ("invalid-", "misplaced-field", "toleration-seconds-misuse")


def compare(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    """The cluster must hold the scenario's world."""
    if scenario.kind not in ("admission", "disruption", "headroom"):
        template, namespace = (
            template_of(scenario.subject),
            scenario.subject["metadata"]["namespace"],
        )
        labels = template["metadata"]["labels"]
        refusal = cluster.api.refusal(pod("subject", namespace, labels, template["spec"]))
        if refusal and "conflict" in refusal:
            placed = product.explain(scenario.manifests, scenario.subject)["replicas"]["placed"]
            return Comparison(
                ["selectors conflict at admission"], [*unless_equal("placed", 0, placed)]
            )
    return _TRIALS[scenario.kind](scenario, cluster, product)


def _same_nodes(real: list[str], ours: Json, of: str = "") -> Iterator[Difference]:
    def having(verdict: str) -> list[str]:
        return [node["name"] for node in ours["nodes"] if node["verdict"] == verdict]

    yield from unless_equal(f"nodes without a verdict{of}", [], having("unknown"))
    yield from unless_equal(f"nodes{of}", sorted(real), having("schedules"))


def _pod(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    """The feasible nodes and the event, from the manifests as written and from a dump."""
    with cluster.holding(scenario.subject) as live:
        nodes, event = cluster.attempt(live)
    names = [node["metadata"]["name"] for node in nodes]
    differences: list[Difference] = []
    for of, ours in (
        ("", product.explain(scenario.manifests, scenario.subject)),
        (" of the dump", product.explain([*cluster.dump, live], live)),
    ):
        differences += _same_nodes(names, ours, of)
        differences += unless_equal(f"event{of}", event, ours["event"])
    if event is None:
        return Comparison(["has a node"], differences)
    reasons = event.partition(": ")[2].removesuffix(".").split(", ")
    return Comparison([re.sub(r"^[0-9]+ ", "", reason) for reason in reasons], differences)


def _required(subject: Json, kind: str) -> list[Json]:
    affinity = template_of(subject)["spec"].get("affinity", {})
    return [*affinity.get(kind, {}).get(REQUIRED, ())]


def _order_can_matter(subject: Json) -> bool:
    """With two hard rules among its own pods, or an affinity to them, the first node counts."""
    template = template_of(subject)
    spec, labels = template["spec"], template["metadata"]["labels"]

    def own(rules: list[Json]) -> int:
        wanted = (rule.get("labelSelector", {}).get("matchLabels", {}) for rule in rules)
        return sum(selector.items() <= labels.items() for selector in wanted)

    attracting, repelling = _required(subject, "podAffinity"), _required(subject, "podAntiAffinity")
    spreads = spec.get("topologySpreadConstraints", [])
    spreading = [spread for spread in spreads if spread["whenUnsatisfiable"] == "DoNotSchedule"]
    return own(attracting) > 0 or own(repelling + spreading) > 1


def _replicas(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    wanted = scenario.subject["spec"]["replicas"]
    with cluster.holding(scenario.subject, scenario.order) as live:
        real = sum(map(is_bound, cluster.tried(live, wanted)))
    placed = product.explain(scenario.manifests, scenario.subject)["replicas"]["placed"]
    findings = product.findings(scenario.manifests, "--select=replicas-do-not-fit")
    claims = [int(n) for f in findings for n in re.findall(r"at most ([0-9]+) of", f["message"])]
    outcome = {0: "none placed", wanted: "all placed"}.get(real, "some placed")
    differences = [Difference("the most that fit", real, most) for most in claims if most < real]
    if _order_can_matter(scenario.subject):
        differences += unless_equal("any placed", real > 0, placed > 0)
        return Comparison([f"{outcome}, where order can matter"], differences)
    differences += unless_equal("placed", real, placed)
    differences += unless_equal("shortfall", [real] if 0 < real < wanted else [], claims)
    return Comparison([outcome], differences)


def _rollout(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    """Replicas that do not fit are cut to as many as do, which leaves the nodes just full."""
    subject, wanted = scenario.subject, scenario.subject["spec"]["replicas"]
    with cluster.holding(subject, scenario.order) as live:
        running = [*filter(is_bound, cluster.tried(live, wanted))]
        stuck = len(running) == wanted and _update_sticks(live, running, cluster)
    if 0 < len(running) < wanted:
        fewer = {**subject, "spec": {**subject["spec"], "replicas": len(running)}}
        return _rollout(replace(scenario, subject=fewer), cluster, product)
    claimed = bool(product.findings(scenario.manifests, "--select=rollout-deadlock"))
    # How many domains the old pods bar to a new revision depends on where they landed.
    scattered = wanted > 1 and any(
        "pod-template-hash" in term.get("mismatchLabelKeys", ())
        for term in _required(subject, "podAntiAffinity")
    )
    if stuck and not claimed and (scattered or _order_can_matter(subject)):
        return Comparison(["stuck without a finding, where order can matter"], [])
    outcome = "stuck" if stuck else "advances" if running else "none placed"
    return Comparison([outcome], [*unless_equal("stuck", stuck, claimed)])


def _update_sticks(deployment: Json, old: list[Json], cluster: Cluster) -> bool:
    """Whether, after a change to the template, no new pod gets a node and no old one leaves."""
    api, path = cluster.api, address(deployment)
    ready = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}
    for live in old:
        api.patch(f"{address(live)}/status", ready)
    until("ready pods", lambda: api.get(path)["status"].get("availableReplicas") == len(old))
    change = {"spec": {"template": {"metadata": {"annotations": {"revised": "yes"}}}}}
    generation = api.patch(path, change)["metadata"]["generation"]

    def outcome() -> str | None:
        # The controller counts a new pod in a pass in which it has also tried to scale down.
        status = api.get(path)["status"]
        counted = status["observedGeneration"] == generation and status.get("updatedReplicas")
        pods = cluster.pods_of(deployment)
        new = [live for live in pods if "annotations" in live["metadata"]]
        if len(pods) - len(new) < len(old) or any(map(is_bound, new)):
            return "advances"
        return "stuck" if counted and new and all(map(failure, new)) else None

    return until("the update's first step", outcome) == "stuck"


def _daemonset(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    with cluster.holding(scenario.subject, "scored") as live:

        def desired() -> list[int] | None:
            status = cluster.api.get(address(live))["status"]
            return [status["desiredNumberScheduled"]] if "observedGeneration" in status else None

        pods = cluster.tried(live, *until("the DaemonSet's status", desired))
    terms = (p["spec"]["affinity"]["nodeAffinity"][REQUIRED]["nodeSelectorTerms"][0] for p in pods)
    names = [term["matchFields"][0]["values"][0] for term in terms]
    real = {"wanted": len(pods), "placed": sum(map(is_bound, pods))}
    ours = product.explain(scenario.manifests, scenario.subject)
    outcome = "some pods stay Pending" if real["placed"] < len(pods) else "every pod is placed"
    differences = [*_same_nodes(names, ours), *unless_equal("replicas", real, ours["replicas"])]
    return Comparison([outcome if pods else "makes no pod"], differences)


def _eviction(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    """A second pod, whose time is up at once, shows when the controller has seen the first."""

    def evicted(live: Json) -> bool:
        return "deletionTimestamp" in cluster.api.get(address(live))["metadata"]

    expired = [{"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 0}]
    spec = {"nodeName": scenario.subject["spec"]["nodeName"], "tolerations": expired}
    with (
        cluster.holding(scenario.subject) as live,
        cluster.holding(pod("marker", "kube-system", {}, spec)) as marker,
    ):
        until("an eviction", lambda: evicted(marker))
        real = evicted(live)
    (node,) = product.explain(scenario.manifests, scenario.subject)["nodes"]
    ours = node["verdict"] == "evicted" and node["eviction"].startswith("evicted at once")
    outcome = "evicted at once" if real else "stays for now"
    return Comparison([outcome], [*unless_equal("evicted at once", real, ours)])


def _admission(scenario: Scenario, cluster: Cluster, product: Product) -> Comparison:
    refusal = cluster.api.refusal(scenario.subject)
    errors = [
        finding["message"]
        for finding in product.findings(scenario.manifests)
        if finding["severity"] == "error" and finding["rule"].startswith(_REFUSING_RULES)
    ]
    aspect = "missed refusal" if refusal else "false refusal"
    differences = [] if bool(refusal) == bool(errors) else [Difference(aspect, refusal, errors)]
    return Comparison(["refused" if refusal else "accepted"], differences)


_TRIALS: dict[Kind, Callable[[Scenario, Cluster, Product], Comparison]] = {
    "pod": _pod,
    "replicas": _replicas,
    "rollout": _rollout,
    "daemonset": _daemonset,
    "eviction": _eviction,
    "admission": _admission,
    "disruption": policy_trials.disruption,
    "headroom": policy_trials.headroom,
}
