"""The workloads under test."""

from conformance.generate import pods, worlds
from conformance.generate.dice import Dice
from conformance.scenario import SUBJECT, Json

World = tuple[Json, ...]


def _pod(dice: Dice, world: World, picky: float, social: float) -> Json:
    # With no running pod in its input, placement-lint does not assume that an affinity finds none.
    attracted = social * 0.4 if worlds.of_kind("Pod", world) else 0
    spec = pods.containers(dice, hungry=picky * 1.5, listening=0.15)
    spec |= pods.placement(dice, picky, social, attracted)
    namespace = worlds.namespace(dice)
    for runtime in worlds.of_kind("RuntimeClass", world):
        spec |= dice.some(runtimeClassName=(picky / 2, runtime["metadata"]["name"]))
    for claim in worlds.of_kind("PersistentVolumeClaim", world):
        if claim["metadata"]["namespace"] == namespace and dice.chance(picky / 2):
            source = {"claimName": claim["metadata"]["name"]}
            spec["volumes"] = [{"name": "data", "persistentVolumeClaim": source}]
    return worlds.pod("subject", namespace, pods.pod_labels(dice, "web") | SUBJECT, spec)


def controller(kind: str, pod: Json, **spec: object) -> Json:
    metadata = pod["metadata"]
    template = {"metadata": {"labels": metadata["labels"]}, "spec": pod["spec"]}
    return worlds.manifest(
        "apps/v1",
        kind,
        {"name": metadata["name"], "namespace": metadata["namespace"]},
        spec={**spec, "selector": {"matchLabels": SUBJECT}, "template": template},
    )


def _easygoing(dice: Dice, world: World) -> Json:
    """Few nodes refuse it on their own account, so that it is other pods that decide."""
    made = _pod(dice, world, picky=0.08, social=0.55)
    made["spec"] |= dice.some(tolerations=(0.7, [{"operator": "Exists"}]))
    return made


def pod(dice: Dice, world: World) -> Json:
    return _easygoing(dice, world) if dice.chance(0.4) else _pod(dice, world, picky=0.4, social=0.3)


def deployment(dice: Dice, world: World) -> Json:
    template = _easygoing(dice, world) if dice.chance(0.7) else _pod(dice, world, 0.25, 0.3)
    return controller("Deployment", template, replicas=dice.randint(2, 8))


def rolling_deployment(dice: Dice, world: World) -> Json:
    template = _easygoing(dice, world)
    template["spec"]["terminationGracePeriodSeconds"] = 0
    pace = dice.some(maxSurge=(0.3, dice.one(1, "50%")), maxUnavailable=(0.4, dice.one(0, 0, 1)))
    strategy = {"rollingUpdate": pace}
    return controller("Deployment", template, replicas=dice.randint(1, 6), strategy=strategy)


def daemon_set(dice: Dice, world: World) -> Json:
    return controller("DaemonSet", _pod(dice, world, picky=0.35, social=0))


def pinned_pod(dice: Dice, node: Json) -> Json:
    """Its tolerations are mostly for this node's taints, with timers that are up or far off."""

    def toleration(dice: Dice) -> Json:
        taint = dice.choice(node["spec"]["taints"])
        fitting = {"key": taint["key"], "operator": "Exists", "effect": "NoExecute"}
        fitting |= dice.some(tolerationSeconds=(0.7, dice.one(-1, 0, 3600)))
        return fitting if dice.chance(0.5) else pods.toleration(dice, timers=(0, 3600))

    spec = {"nodeName": node["metadata"]["name"]}
    spec |= dice.some(tolerations=(0.9, dice.several(toleration, 4)))
    return worlds.pod("subject", "shop", dict(SUBJECT), spec)
