"""Valid pod specs. The vocabulary is small, so that pods, nodes and each other often meet."""

from conformance.generate.dice import Dice
from conformance.scenario import Json

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
HOSTNAME, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
GPU = "example.com/gpu"
NODE_NAMES = tuple(f"node-{number}" for number in range(1, 7))
NODE_LABELS = {
    ZONE: ("a", "b", "c"),
    "disk": ("ssd", "ssd", "hdd"),
    "rack": ("r1", "r2", ""),
    "cores": ("4", "16", "007", "many"),
}
TAINTS = {
    "dedicated": ("ml", "db", ""),
    "spot": ("true", ""),
    "node.kubernetes.io/not-ready": ("",),
    "node.kubernetes.io/unschedulable": ("",),
    "node.kubernetes.io/disk-pressure": ("",),
    "node.kubernetes.io/network-unavailable": ("",),
}
EFFECTS = ("NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule")
APPS = ("web", "web", "db", "cache")
POD_LABELS = {"tenant": ("x", "y"), "track": ("stable", "canary")}
NAMESPACE_NAMES = ("shop", "batch", "fenced")


def pod_labels(dice: Dice, app: str = "") -> dict[str, str]:
    return {"app": app or dice.choice(APPS), **dice.pick(POD_LABELS, 0.6)}


def taint(dice: Dice) -> Json:
    key = dice.one("dedicated", "spot", dice.choice([*TAINTS]))
    value = dice.choice(TAINTS[key])
    return {"key": key, **({"value": value} if value else {}), "effect": dice.choice(EFFECTS)}


def toleration(dice: Dice, timers: tuple[int, ...] = (3600,)) -> Json:
    written = taint(dice)
    if dice.chance(0.3):
        del written["effect"]
    elif written["effect"] == "NoExecute" and dice.chance(0.6):
        written["tolerationSeconds"] = dice.choice(timers)
    if dice.chance(0.4):
        return written | dice.some(operator=(0.5, "Equal"))
    dropped = ("value", "key") if dice.chance(0.25) else ("value",)
    return {k: v for k, v in written.items() if k not in dropped} | {"operator": "Exists"}


def node_selector(dice: Dice) -> Json:
    key, values = dice.choice([*NODE_LABELS.items(), (HOSTNAME, NODE_NAMES[:3])])
    return {key: dice.choice(values)}


def _node_expression(dice: Dice) -> Json:
    operator = dice.one("In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
    key, values = dice.choice([*NODE_LABELS.items(), (HOSTNAME, NODE_NAMES)])
    if operator in ("Gt", "Lt"):
        return {"key": "cores", "operator": operator, "values": [dice.one("4", "7", "10")]}
    if operator in ("In", "NotIn"):
        return {"key": key, "operator": operator, "values": dice.sample(values, dice.one(1, 2))}
    return {"key": key, "operator": operator}


def _name_expression(dice: Dice) -> Json:
    operator, name = dice.one("In", "In", "NotIn"), dice.choice(NODE_NAMES)
    return {"key": "metadata.name", "operator": operator, "values": [name]}


def node_term(dice: Dice) -> Json:
    return dice.some(
        matchExpressions=(0.85, dice.several(_node_expression, 2)),
        matchFields=(0.25, dice.several(_name_expression, 2)),
    )


def node_affinity(dice: Dice) -> Json:
    preference = {"weight": 10, "preference": {"matchExpressions": [_node_expression(dice)]}}
    required = {"nodeSelectorTerms": dice.several(node_term, 3)}
    return dice.some(**{REQUIRED: (0.85, required), PREFERRED: (0.3, [preference])})


def _peers(dice: Dice, own_keys: tuple[str, ...]) -> Json:
    """A selector of pods, which mostly means the subject's own."""
    if dice.chance(0.04):
        return {}
    operator = dice.one("In", "NotIn", "Exists", "DoesNotExist")
    values = {"values": [dice.choice(POD_LABELS["track"])]} if operator.endswith("In") else {}
    selector = dice.some(
        matchLabels=(0.85, {"app": dice.one("web", dice.choice(APPS))}),
        matchExpressions=(0.15, [{"key": "track", "operator": operator, **values}]),
    )
    keys = dice.some(
        **{name: (0.15, [dice.one("tenant", "pod-template-hash")]) for name in own_keys}
    )
    return {"labelSelector": selector, **dict([*keys.items()][:1])}


def _topology(dice: Dice) -> str:
    return dice.one(HOSTNAME, HOSTNAME, ZONE, ZONE, "rack")


def _pod_term(dice: Dice) -> Json:
    by_name = {"kubernetes.io/metadata.name": dice.choice(NAMESPACE_NAMES)}
    teamless = [{"key": "team", "operator": "DoesNotExist"}]
    namespace_selector: Json = dice.one(
        {},
        {"matchLabels": {"team": dice.one("a", "b")}},
        {"matchLabels": by_name},
        {"matchExpressions": teamless},
    )
    return {
        "topologyKey": _topology(dice),
        **_peers(dice, ("matchLabelKeys", "mismatchLabelKeys")),
        **dice.some(
            namespaces=(0.2, dice.sample(NAMESPACE_NAMES, dice.one(1, 2))),
            namespaceSelector=(0.25, namespace_selector),
        ),
    }


def pod_affinity(dice: Dice) -> Json:
    preferred = [{"weight": 50, "podAffinityTerm": _pod_term(dice)}]
    return dice.some(**{REQUIRED: (0.9, dice.several(_pod_term, 2)), PREFERRED: (0.2, preferred)})


def _spread(dice: Dice) -> Json:
    hard = dice.chance(0.85)
    return {
        "topologyKey": _topology(dice),
        "maxSkew": dice.one(1, 1, 1, 2),
        "whenUnsatisfiable": "DoNotSchedule" if hard else "ScheduleAnyway",
        **_peers(dice, ("matchLabelKeys",)),
        **dice.some(
            minDomains=(0.25 * hard, dice.randint(1, 5)),
            nodeAffinityPolicy=(0.4, dice.one("Honor", "Ignore")),
            nodeTaintsPolicy=(0.4, dice.one("Honor", "Ignore")),
        ),
    }


def spreads(dice: Dice) -> list[Json]:
    return [*{spread["topologyKey"]: spread for spread in dice.several(_spread, 2)}.values()]


def _resources(dice: Dice) -> Json:
    amounts = {"cpu": ("0", "250m", "0.5", 1, "1500m"), "memory": ("512Mi", "1Gi", "2G", "1e9")}
    rarer = {GPU: (1, "2"), "ephemeral-storage": ("1Gi", "6Gi")}
    limits = dice.pick(rarer, 0.1)
    if dice.chance(0.3):
        return {"limits": dice.pick(amounts, 0.7) | limits}
    return {"requests": dice.pick(amounts, 0.7), "limits": dice.some(cpu=(0.2, 2)) | limits}


def _port(dice: Dice, port: int, host_network: bool) -> Json:
    return {"containerPort": port} | dice.some(
        hostPort=(0.5 if host_network else 0.9, port),
        protocol=(0.3, dice.one("TCP", "UDP")),
        hostIP=(0.3, dice.one("0.0.0.0", "192.0.2.1", "192.0.2.2")),
    )


def containers(dice: Dice, hungry: float, listening: float) -> Json:
    """Containers, init containers and sidecars, which request and listen with these odds."""
    host_network = dice.chance(listening / 3)
    ports = [*dice.sample((80, 443), 2), 8001, 8002, 8003]

    def container(name: str) -> Json:
        port = _port(dice, ports.pop(0), host_network)
        asks = dice.some(resources=(hungry, _resources(dice)), ports=(listening, [port]))
        return {"name": name, "image": "app", **asks}

    inits = [
        container(f"init-{number}") | dice.some(restartPolicy=(0.5, "Always"))
        for number in range(dice.one(0, 0, 0, 1, 2, 3))
    ]
    mains = [container(f"main-{number}") for number in range(dice.one(1, 1, 2))]
    spec: Json = {"containers": mains} | ({"initContainers": inits} if inits else {})
    if len(inits) + len(mains) <= 2 and dice.chance(hungry / 3):
        # No less than two containers can ask for together, or it would be refused.
        whole = dice.pick({"cpu": (4, "4500m"), "memory": ("4Gi", "5Gi")}, 0.7)
        spec["resources"] = {dice.one("requests", "limits"): whole}
    return spec | ({"hostNetwork": True} if host_network else {})


def placement(dice: Dice, picky: float, social: float, attracted: float) -> Json:
    """The odds are those of demands on nodes, of keeping apart, and of keeping together."""
    affinity = dice.some(
        nodeAffinity=(picky, node_affinity(dice)),
        podAffinity=(attracted, pod_affinity(dice)),
        podAntiAffinity=(social, pod_affinity(dice)),
    )
    return dice.some(
        tolerations=(0.6, dice.several(toleration, 4)),
        nodeSelector=(picky * 0.7, node_selector(dice)),
        affinity=(bool(affinity), affinity),
        topologySpreadConstraints=(social, spreads(dice)),
    )
