"""Workloads among budgets, DaemonSets, LimitRanges and quotas. Some of those are invalid."""

from conformance.generate import pods
from conformance.generate.dice import Dice
from conformance.generate.subjects import World
from conformance.generate.worlds import manifest
from conformance.scenario import Json, Scenario

OWN = "own"
"""Stands for the namespace that each trial makes."""

_AMOUNTS = {
    "cpu": ("100m", "250m", "500m", "1", "1500m", "2"),
    "memory": ("128Mi", "500M", "512Mi", "1Gi", "2Gi", "3Gi"),
}
_TOTALS = {"cpu": ("0", "1", "2500m", "4", "16"), "memory": ("1Gi", "3G", "4Gi", "32Gi")}
_LABELS = {"tier": ("edge", "data"), "track": ("stable", "canary")}
_CRITICAL = "system-cluster-critical"
_ANYWHERE = {"tolerations": [{"operator": "Exists"}]}


def nodes(dice: Dice) -> World:
    """The last has room for every pod that tolerates it."""

    def node(name: str, pool: str, room: Json, taint: str) -> Json:
        metadata = {"name": name, "labels": {pods.HOSTNAME: name, "pool": pool}}
        spec = {"taints": [{"key": taint, "effect": "NoSchedule"}] if taint else []}
        return manifest("v1", "Node", metadata, spec=spec, status={"allocatable": room})

    def ordinary(name: str) -> Json:
        pool = dice.one("small", "large")
        cpu, memory = ("2", "4Gi") if pool == "small" else ("3900m", "7500Mi")
        room = {"cpu": cpu, "memory": memory, "pods": dice.one("3", "110", "110")}
        return node(name, pool, room, dice.one("", "", "team"))

    spare = node("spare", "spare", {"pods": "110"}, "spare")
    return (*map(ordinary, pods.NODE_NAMES[: dice.randint(1, 4)]), spare)


def _workload(kind: str, name: str, labels: Json, pod: Json, **spec: object) -> Json:
    metadata, labels = {"name": name, "namespace": OWN}, {**labels, "owner": name}
    pod = {"containers": [{"name": "main", "image": "app"}], **pod}
    if kind == "Pod":
        return manifest("v1", kind, {**metadata, "labels": labels}, spec=pod)
    if kind == "Job":
        pod["restartPolicy"] = "Never"
    else:
        spec["selector"] = {"matchLabels": {"owner": name}}
    if kind == "StatefulSet":
        spec["podManagementPolicy"] = "Parallel"
    spec["template"] = {"metadata": {"labels": labels}, "spec": pod}
    return manifest("batch/v1" if kind == "Job" else "apps/v1", kind, metadata, spec=spec)


def _member(dice: Dice, name: str, app: str, least: int) -> Json:
    kinds = ("Deployment", "StatefulSet", "ReplicaSet", "Job", "Pod", "DaemonSet")
    (kind,) = dice.choices(kinds, weights=(8, 4, 1, 1, 1, 1))
    count = {"Job": "parallelism", "Pod": "", "DaemonSet": ""}.get(kind, "replicas")
    spec = {count: dice.randint(least, dice.one(2, 5))} if count and dice.chance(0.9) else {}
    pod = _ANYWHERE | {"nodeSelector": {"pool": "spare"}}
    return _workload(kind, name, {"app": app, **dice.pick(_LABELS, 0.8)}, pod, **spec)


def _budget(dice: Dice, name: str) -> Json:
    def share() -> object:
        odd = dice.one("1", -1, "101%", "half", 1.5)
        usual = dice.one(0, 1, 1, 2, 3, 5, f"{dice.one(0, 10, 34, 50, 51, 67, 80, 99, 100)}%")
        return odd if dice.chance(0.04) else dice.one(usual, f"{dice.randint(0, 100)}%", usual)

    key, operator = dice.choice([*_LABELS]), dice.one("In", "NotIn", "Exists", "DoesNotExist")
    values = {"values": [dice.choice(_LABELS[key])]} if operator.endswith("In") else {}
    selector = dice.some(
        matchLabels=(0.75, {"app": dice.one("web", "web", "web", "db")}),
        matchExpressions=(0.2, [{"key": key, "operator": operator, **values}]),
    )
    one, other = dice.sample(("minAvailable", "maxUnavailable"), 2)
    spec = dice.some(selector=(0.97, selector), **{one: (0.96, share()), other: (0.03, share())})
    spec |= dice.some(unhealthyPodEvictionPolicy=(0.2, dice.one("AlwaysAllow", "IfHealthyBudget")))
    return manifest("policy/v1", "PodDisruptionBudget", {"name": name, "namespace": OWN}, spec=spec)


def disruption(dice: Dice, world: World) -> Scenario:
    others = (
        _member(dice, f"other-{index}", dice.one("web", "db"), least=0)
        for index in range(dice.one(0, 0, 1, 1, 2))
    )
    budgets = (_budget(dice, f"budget-{index}") for index in range(dice.one(1, 1, 1, 1, 2)))
    subject = _member(dice, "subject", "web", least=1)
    return Scenario("disruption", world, subject, beside=(*others, *budgets))


def _container(dice: Dice, name: str) -> Json:
    resources: Json = {"requests": {}, "limits": {}}
    for resource, amounts in _AMOUNTS.items():
        low, high = sorted(dice.choices(range(len(amounts)), k=2))
        resources["requests"] |= dice.some(**{resource: (0.7, dice.one(*[amounts[low]] * 9, "0"))})
        resources["limits"] |= dice.some(**{resource: (0.5, amounts[high])})
    return {"name": name, "image": "app", **dice.some(resources=(0.85, resources))}


def _hungry(dice: Dice) -> Json:
    inits = [
        _container(dice, f"init-{index}") | dice.some(restartPolicy=(0.5, "Always"))
        for index in range(dice.one(1, 2))
    ]
    return {
        "containers": [_container(dice, f"main-{index}") for index in range(dice.one(1, 1, 1, 2))],
        **dice.some(
            initContainers=(0.2, inits),
            nodeSelector=(0.2, {"pool": dice.one("small", "large")}),
            tolerations=(0.5, [{"key": "team", "operator": "Exists"}]),
        ),
    }


def _limit_range(dice: Dice) -> Json:
    def item(kind: str, keys: tuple[str, ...]) -> Json:
        made: Json = {"type": kind}
        for resource, amounts in _AMOUNTS.items():
            picks = dice.choices(range(len(amounts)), k=len(keys))
            for key, pick in zip(keys, picks if dice.chance(0.05) else sorted(picks), strict=True):
                if dice.chance(0.3):
                    made.setdefault(key, {})[resource] = amounts[pick]
        ratios = {dice.choice([*_AMOUNTS]): dice.one("1", "2", "2500m", "10")}
        return made | dice.some(maxLimitRequestRatio=(0.15, ratios))

    items = [item("Container", ("min", "defaultRequest", "default", "max"))] * dice.chance(0.9)
    items += [item("Pod", ("min", "max"))] * dice.chance(0.25)
    return manifest(
        "v1", "LimitRange", {"name": "limits", "namespace": OWN}, spec={"limits": items}
    )


def _quota(dice: Dice, name: str) -> Json:
    choices: dict[str, tuple[str, ...]] = {
        f"{prefix}{resource}": totals
        for prefix in ("", "requests.", "limits.")
        for resource, totals in _TOTALS.items()
    }
    hard = dice.pick(choices, 0.2) | dice.pick(
        dict.fromkeys(("pods", "count/pods"), tuple("0235")), 0.2
    )
    hard |= dice.some(services=(0.1, "0"), **{"request.cpu": (0.02, "1")})
    operator = dice.one("In", "NotIn", "Exists", "DoesNotExist")
    values = {"values": [_CRITICAL]} if operator.endswith("In") else {}
    priority = {"scopeName": "PriorityClass", "operator": operator, **values}
    scopes = dice.some(
        scopes=(0.2, [dice.one("BestEffort", "NotBestEffort", "Terminating", "NotTerminating")]),
        scopeSelector=(0.2, {"matchExpressions": [priority]}),
    )
    metadata = {"name": name, "namespace": OWN}
    return manifest("v1", "ResourceQuota", metadata, spec={"hard": hard, **scopes})


def _agent(dice: Dice, name: str) -> Json:
    """Its namespace has no LimitRange or quota."""
    agent = _workload("DaemonSet", name, {}, _hungry(dice))
    agent["metadata"]["namespace"] = "batch"
    return agent


def headroom(dice: Dice, world: World) -> Scenario:
    """A critical pod would preempt the DaemonSets' pods, so it comes only without them."""
    agents = [_agent(dice, f"agent-{index}") for index in range(dice.one(0, 0, 1, 2, 3))]
    ranges = [_limit_range(dice)] * dice.chance(0.5)
    quotas = [_quota(dice, f"quota-{index}") for index in range(dice.one(0, 0, 1, 1, 2))]
    pod = _hungry(dice) | dice.some(priorityClassName=(0 if agents else 0.3, _CRITICAL))
    subject = _workload("Deployment", "subject", {}, pod, replicas=dice.randint(1, 7))
    return Scenario("headroom", world, subject, beside=(*agents, *ranges, *quotas))
