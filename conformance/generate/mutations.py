"""Objects with one random change to a placement field, which may or may not make them invalid."""

import json
from collections.abc import Iterator
from typing import Any

from conformance.generate import pods, subjects, worlds
from conformance.generate.dice import Dice
from conformance.scenario import SUBJECT, Json, template_of

_Slot = tuple[Any, str | int]
"""A mapping with one of its keys, or a list with one of its indices."""

_ODD_VALUES: tuple[object, ...] = (
    *(None, None, None, True, 0, 1, -1, 101, 1.5, 2**31, [], {}, [None], [""], ["a", "b"]),
    *("", "", "5", "-1", "a b", "-a", "a/b", "a/b/c", "A.b/c", "/a", "UPPER", "x" * 64),
    *("Exists", "Equal", "In", "Gt", "exists", "NoExecute", "ScheduleAnyway", "Honor", "app"),
)
_EXTRAS: tuple[tuple[str, object], ...] = (
    ("tolerationSeconds", 60),
    ("value", "x"),
    ("values", ["x"]),
    ("minDomains", 2),
    ("weight", 1),
    ("namespaces", ["shop"]),
    ("timeAdded", "2024-01-01T00:00:00Z"),
    ("timeAdded", "soon"),
)


def mutated(dice: Dice) -> Json:
    (make,) = dice.choices((_workload, _node, _runtime_class, _volume), weights=(16, 2, 1, 1))
    valid, name = make(dice)
    manifest: Json = json.loads(json.dumps(valid))
    holder = manifest.get("scheduling") or template_of(manifest)["spec"]
    slots = [*_slots(holder, name)]
    rules = [rule for rule, key in slots if key == "labelSelector"]
    if make in (_workload, _node) and dice.chance(0.12):
        _misplace(dice, manifest, holder, name)
    elif rules and dice.chance(0.3):
        _overlap(dice, dice.choice(rules))
    else:
        _change(dice, *dice.choice(slots))
    return manifest


def _workload(dice: Dice) -> tuple[Json, str]:
    blocks: tuple[Json, ...] = (
        {"tolerations": dice.several(pods.toleration, 2)},
        {"nodeSelector": pods.node_selector(dice)},
        {"affinity": {"nodeAffinity": pods.node_affinity(dice)}},
        {"affinity": {dice.one("podAffinity", "podAntiAffinity"): pods.pod_affinity(dice)}},
        {"topologySpreadConstraints": pods.spreads(dice)},
    )
    (block,) = dice.choices(blocks, weights=(3, 1, 3, 3, 3))
    pod = worlds.pod("subject", "shop", pods.pod_labels(dice) | SUBJECT, block)
    kind = dice.one("Pod", "Pod", "Deployment", "DaemonSet")
    return pod if kind == "Pod" else subjects.controller(kind, pod), next(iter(block))


def _node(dice: Dice) -> tuple[Json, str]:
    spec = {"taints": worlds.taints(dice)}
    return worlds.manifest("v1", "Node", {"name": "subject"}, spec=spec), "taints"


def _runtime_class(dice: Dice) -> tuple[Json, str]:
    scheduling = {"nodeSelector": pods.node_selector(dice), "tolerations": [pods.toleration(dice)]}
    rest = {"handler": "sandbox", "scheduling": scheduling}
    runtime = worlds.manifest("node.k8s.io/v1", "RuntimeClass", {"name": "subject"}, **rest)
    return runtime, dice.choice([*scheduling])


def _volume(dice: Dice) -> tuple[Json, str]:
    spec = worlds.volume_spec(dice)
    return worlds.manifest("v1", "PersistentVolume", {"name": "subject"}, spec=spec), "nodeAffinity"


def _slots(holder: Any, key: str | int) -> Iterator[_Slot]:
    yield holder, key
    value = holder[key]
    if isinstance(value, dict | list):
        for inner in value if isinstance(value, dict) else range(len(value)):
            yield from _slots(value, inner)


def _change(dice: Dice, holder: Any, key: str | int) -> None:
    value = holder[key]
    match dice.one("replace", "replace", "replace", "remove", "respell", "extend", "wrap"):
        case "remove":
            del holder[key]
        case "respell" if isinstance(key, str):
            holder[dice.one(key.lower(), key.capitalize(), key[:-1], key + "s")] = holder.pop(key)
        case "extend" if isinstance(value, list):
            value.append(dice.one(None, *value))
        case "extend" if isinstance(value, dict):
            value.update([dice.choice(_EXTRAS)])
        case "wrap":
            holder[key] = value[0] if isinstance(value, list) and value else [value]
        case _:
            holder[key] = dice.choice(_ODD_VALUES)


def _overlap(dice: Dice, rule: Json) -> None:
    """Names, in `matchLabelKeys` and its like, keys that the selector or the pod may have too."""
    keys = ("app", *pods.POD_LABELS)
    names = ("matchLabelKeys",) if "maxSkew" in rule else ("matchLabelKeys", "mismatchLabelKeys")
    for name in dice.sample(names, dice.randint(1, len(names))):
        rule[name] = dice.choices(keys, k=dice.one(1, 1, 2))
    if dice.chance(0.4):
        expressions = rule["labelSelector"].setdefault("matchExpressions", [])
        expressions.append({"key": dice.choice(keys), "operator": "Exists"})


def _misplace(dice: Dice, manifest: Json, spec: Json, name: str) -> None:
    block = spec.pop(name)
    homes = [manifest, manifest["metadata"], manifest["spec"], template_of(manifest)]
    homes += spec.get("containers", ())
    if name == "affinity" and dice.chance(0.3):
        spec.update(block)
    else:
        # Never null: `kubectl apply` drops such a field, so it is not surely refused.
        dice.choice(homes)[name] = dice.one(block, block, type(block)())
