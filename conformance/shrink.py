"""Cuts a scenario down to what makes it disagree."""

import json
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace

from conformance.scenario import Json, Scenario, template_of

_OPTIONAL_PARTS = (
    "affinity.nodeAffinity",
    "affinity.podAffinity",
    "affinity.podAntiAffinity",
    "affinity",
    "containers.ports",
    "containers.resources",
    "hostNetwork",
    "initContainers",
    "nodeSelector",
    "resources",
    "runtimeClassName",
    "taints",
    "tolerations",
    "topologySpreadConstraints",
    "unschedulable",
    "volumes",
)


def shrink(scenario: Scenario, disagrees: Callable[[Scenario], bool]) -> Scenario:
    """Drops objects, then parts of those that are left, for as long as the disagreement stays."""
    for manifest in reversed(scenario.world):
        fewer = replace(scenario, world=tuple(m for m in scenario.world if m is not manifest))
        if not _is_needed(manifest, fewer) and disagrees(fewer):
            scenario = fewer
    for manifest in reversed(scenario.beside):
        fewer = replace(scenario, beside=tuple(m for m in scenario.beside if m is not manifest))
        scenario = fewer if disagrees(fewer) else scenario
    for index, manifest in enumerate(scenario.manifests):
        for part in () if manifest["kind"] == "PersistentVolumeClaim" else _OPTIONAL_PARTS:
            plainer = deepcopy(scenario)
            if any([*_remove(template_of(plainer.manifests[index]).get("spec"), part)]):
                scenario = plainer if disagrees(plainer) else scenario
    return _without_unused(scenario)


def _is_needed(manifest: Json, rest: Scenario) -> bool:
    """Nodes may go unless a pod runs on them or they are the last. Pods may always go."""
    name = manifest["metadata"]["name"]
    if manifest["kind"] == "Node":
        hosts = {m["spec"].get("nodeName") for m in rest.manifests if m["kind"] == "Pod"}
        return name in hosts or not any(m["kind"] == "Node" for m in rest.world)
    return manifest["kind"] != "Pod" and json.dumps(name) in json.dumps(rest.manifests)


def _without_unused(scenario: Scenario) -> Scenario:
    """A claim goes before its volume, which it names."""
    for manifest in reversed(scenario.world):
        rest = replace(scenario, world=tuple(m for m in scenario.world if m is not manifest))
        if manifest["kind"] not in ("Node", "Pod") and not _is_needed(manifest, rest):
            scenario = rest
    return scenario


def _remove(holder: object, dotted: str) -> Iterator[bool]:
    """Yields True for each place from which the part was removed."""
    key, _, rest = dotted.partition(".")
    if isinstance(holder, list):
        for item in holder:
            yield from _remove(item, dotted)
    elif isinstance(holder, dict) and key in holder:
        if rest:
            yield from _remove(holder[key], rest)
        else:
            del holder[key]
            yield True
