"""Clusters to try a workload in: nodes, running pods, a RuntimeClass and a bound volume."""

from conformance.generate import pods
from conformance.generate.dice import Dice
from conformance.scenario import Json


def manifest(version: str, kind: str, metadata: Json, **rest: object) -> Json:
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **rest}


def pod(name: str, namespace: str, labels: Json, spec: Json) -> Json:
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    spec = {"containers": [{"name": "main", "image": "app"}], **spec}
    return manifest("v1", "Pod", metadata, spec=spec)


_SHARED_STORAGE = {"accessModes": ["ReadWriteMany"], "storageClassName": ""}
_FENCE = {"scheduler.alpha.kubernetes.io/node-selector": "disk=ssd"}
NAMESPACES = (
    manifest("v1", "Namespace", {"name": "shop", "labels": {"team": "a"}}),
    manifest("v1", "Namespace", {"name": "batch", "labels": {"team": "b"}}),
    manifest("v1", "Namespace", {"name": "fenced", "annotations": _FENCE}),
)


def namespace(dice: Dice) -> str:
    return dice.choices(pods.NAMESPACE_NAMES, weights=(7, 2, 1))[0]


def taints(dice: Dice) -> list[Json]:
    return [*{(t["key"], t["effect"]): t for t in dice.several(pods.taint, 3)}.values()]


def _shape(dice: Dice) -> Json:
    """What the nodes of one pool have in common."""
    room = {
        "cpu": dice.one("1", "2", "3500m", "8"),
        "memory": dice.one("2Gi", "4Gi", "16Gi"),
        "pods": dice.one("2", "3", "110", "110"),
        **dice.pick({pods.GPU: ("1", "4"), "ephemeral-storage": ("10Gi",)}, 0.6),
    }
    return {
        "labels": dice.pick(pods.NODE_LABELS, 0.85),
        "spec": dice.some(taints=(0.35, taints(dice))),
        "status": {dice.one("allocatable", "allocatable", "capacity"): room},
    }


def nodes(dice: Dice) -> list[Json]:
    """Several are alike, since placement-lint judges those together."""
    shapes = [_shape(dice) for _ in range(dice.randint(1, 4))]

    def node(name: str) -> Json:
        shape = dice.choice(shapes)
        labels = shape["labels"] | dice.pick({pods.ZONE: pods.NODE_LABELS[pods.ZONE]}, 0.6)
        if dice.chance(0.95):
            labels[pods.HOSTNAME] = name if dice.chance(0.95) else pods.NODE_NAMES[0]
        spec = shape["spec"] | dice.some(unschedulable=(0.07, True))
        metadata = {"name": name, "labels": labels}
        return manifest("v1", "Node", metadata, spec=spec, status=shape["status"])

    return [node(name) for name in pods.NODE_NAMES[: dice.randint(2, 6)]]


def _resident(dice: Dice, name: str, node: Json, may_end: bool) -> Json:
    """It tolerates everything, or the eviction controller would take it away."""
    spec = {
        "nodeName": node["metadata"]["name"],
        "tolerations": [{"operator": "Exists"}],
        **pods.containers(dice, hungry=0.4, listening=0.3),
        **dice.some(affinity=(0.25, {"podAntiAffinity": pods.pod_affinity(dice)})),
    }
    resident = pod(name, namespace(dice), pods.pod_labels(dice), spec)
    if may_end and dice.chance(0.1):
        resident["status"] = {"phase": dice.one("Succeeded", "Failed")}
    elif dice.chance(0.1):
        resident["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z"
    return resident


def _runtime_class(dice: Dice, name: str) -> Json:
    scheduling = dice.some(
        nodeSelector=(0.5, pods.node_selector(dice)), tolerations=(0.7, [pods.toleration(dice)])
    )
    overhead = dice.some(overhead=(0.7, {"podFixed": {"cpu": "500m", "memory": "512Mi"}}))
    rest = {"handler": "sandbox", "scheduling": scheduling, **overhead}
    return manifest("node.k8s.io/v1", "RuntimeClass", {"name": name}, **rest)


def volume_spec(dice: Dice) -> Json:
    return {
        **_SHARED_STORAGE,
        "capacity": {"storage": "1Gi"},
        "csi": {"driver": "disk.example.com", "volumeHandle": "disk"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": dice.several(pods.node_term, 2)}},
    }


def _bound_volume(dice: Dice, suffix: int) -> list[Json]:
    """As the binder leaves them, but for the volume's claimRef, which the scheduler never reads."""
    name = f"volume-{suffix}"
    claim = {**_SHARED_STORAGE, "resources": {"requests": {"storage": "1Gi"}}, "volumeName": name}
    bound = {"pv.kubernetes.io/bind-completed": "yes"}
    metadata = {"name": f"claim-{suffix}", "namespace": "shop", "annotations": bound}
    return [
        manifest("v1", "PersistentVolume", {"name": name}, spec=volume_spec(dice)),
        manifest("v1", "PersistentVolumeClaim", metadata, spec=claim),
    ]


def world(dice: Dice, number: int) -> tuple[Json, ...]:
    """Names carry the world's `number`, so that no cache can answer with an earlier object."""
    hosts = nodes(dice)
    residents = [
        _resident(dice, f"resident-{index}", dice.choice(hosts), may_end=index > 0)
        for index in range(dice.one(0, 2, 4, 6, 8))
    ]
    runtime = _runtime_class(dice, f"runtime-{number}")
    return (*NAMESPACES, runtime, *_bound_volume(dice, number), *hosts, *residents)


def of_kind(kind: str, manifests: tuple[Json, ...]) -> list[Json]:
    return [manifest for manifest in manifests if manifest["kind"] == kind]
