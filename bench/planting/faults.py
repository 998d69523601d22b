"""The faults, and the pools and nodes against which they are faults."""

import posixpath
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from bench.planting.sites import Kind, Site
from placement_lint import Severity
from placement_lint.model.tree import Plain

Fields = Mapping[str, Plain]
"""Values by their route from the site, where `^` goes up a level. None removes the field."""
Files = Mapping[str, Plain]


class Round(Enum):
    """Faults that would hide each other go into different copies."""

    TREE = auto()
    """The repository's own pools and `POOLS`: a partial inventory."""
    NODES = auto()
    """`NODES` as the complete inventory."""
    BROKEN = auto()
    """A broken file fails every rendering that holds it."""


class Fault(NamedTuple):
    """`line` is text put above the site's last key. `files` are added to the repository."""

    rule: str
    severity: Severity
    kinds: tuple[Kind, ...]
    fields: Fields
    round: Round = Round.TREE
    line: str = ""
    files: Callable[[Site], Files] = lambda site: {}


_POOL, _TAINT = "planted.example/pool", "planted.example/dedicated"
_HOSTNAME, _CONTROL_PLANE = "kubernetes.io/hostname", "node-role.kubernetes.io/control-plane"
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def _taint(value: str, effect: str = "NoSchedule", **more: Plain) -> Plain:
    return {"key": _TAINT, "value": value, "effect": effect, **more}


def _node_pool(name: str, *taints: Plain) -> Plain:
    spec: Plain = {"nodeClassRef": {"kind": "EC2NodeClass"}, "taints": [*taints]}
    return {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodePool",
        "metadata": {"name": f"planted-{name}"},
        "spec": {"template": {"metadata": {"labels": {_POOL: name}}, "spec": spec}},
    }


def _node(name: str, *taints: Plain) -> Plain:
    labels: Plain = {_HOSTNAME: name, "kubernetes.io/os": "linux", _POOL: name}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": [*taints]},
    }


POOLS = (
    _node_pool("general"),
    _node_pool("reserved"),
    _node_pool("learning", _taint("learning")),
    _node_pool("batch", _taint("batch", "NoExecute")),
)
NODES = (
    *(_node(f"worker-{number}") for number in range(3)),
    _node("batch", _taint("batch", "NoExecute")),
    _node("control", {"key": _CONTROL_PLANE, "effect": "NoSchedule"}),
)
CONFIG: Plain = {"reserved": [{"nodes": {_POOL: "reserved"}, "namespaces": ["planted"]}]}


def _placed(*tolerations: Plain, on: str = "", **others: Plain) -> Fields:
    """All of a pod's placement, so that nothing it had before excuses the fault."""
    blank = dict.fromkeys(("affinity", "topologySpreadConstraints", "nodeName"))
    selector: Plain = {_POOL: on} if on else None
    return {"tolerations": [*tolerations] or None, "nodeSelector": selector, **blank, **others}


def _terms(*demands: tuple[str, str, str]) -> Plain:
    terms: Plain = [
        {"matchExpressions": [{"key": key, "operator": operator, "values": [value]}]}
        for key, operator, value in demands
    ]
    return {"nodeAffinity": {_REQUIRED: {"nodeSelectorTerms": terms}}}


def _one_on_each_node(replicas: int) -> Fields:
    term: Plain = {"topologyKey": _HOSTNAME, "labelSelector": {"matchLabels": {"planted": "yes"}}}
    return {
        **_placed(affinity={"podAntiAffinity": {_REQUIRED: [term]}}),
        "^.metadata.labels.planted": "yes",
        "^.^.replicas": replicas,
        "^.^.strategy": {"rollingUpdate": {"maxUnavailable": 0}},
    }


def _dropping_overlay(site: Site) -> Files:
    patch: Plain = [{"op": "replace", "path": "/spec/template/spec/tolerations", "value": []}]
    folder = f"planted/{site.path.replace('/', '-')}"
    target: Plain = {"kind": "Deployment", "name": site.at.document.name}
    return {
        f"{folder}/patch.yaml": patch,
        f"{folder}/kustomization.yaml": {
            "resources": [f"../../{posixpath.dirname(site.path)}"],
            "patches": [{"path": "patch.yaml", "target": target}],
        },
    }


def _hasty_storage(site: Site) -> Files:
    storage: Plain = {
        "apiVersion": "storage.k8s.io/v1",
        "kind": "StorageClass",
        "metadata": {"name": "planted"},
        "provisioner": "ebs.csi.aws.com",
        "volumeBindingMode": "Immediate",
    }
    return {"planted/storage.yaml": storage}


_ERROR, _WARNING, _NOTE = Severity.ERROR, Severity.WARNING, Severity.NOTE
_DEPLOYMENT, _DAEMON_SET, _POOL_SPEC = (Kind.DEPLOYMENT,), (Kind.DAEMON_SET,), (Kind.POOL,)
_SERVICE = (Kind.DEPLOYMENT, Kind.STATEFUL_SET)
_WHOLE = (*_SERVICE, Kind.DAEMON_SET)
_ANY = (*_WHOLE, Kind.FRAGMENT)

_LEARNING = _taint("learning")
_SPREAD: dict[str, Plain] = {"topologyKey": _HOSTNAME, "whenUnsatisfiable": "DoNotSchedule"}
_ZONAL_DISK: Fields = {
    **_placed(nodeSelector={"topology.kubernetes.io/zone": "zone-a"}),
    "^.^.volumeClaimTemplates": [
        {"metadata": {"name": "data"}, "spec": {"storageClassName": "planted"}}
    ],
}
_LOG_READER = _placed(
    {"key": _CONTROL_PLANE, "operator": "Exists"},
    volumes=[{"name": "logs", "hostPath": {"path": "/var/log"}}],
)
_TOO_WIDE = _terms((_POOL, "In", "general"), ("kubernetes.io/arch", "NotIn", "arm64"))

FAULTS = (
    Fault("affinity-term-too-wide", _WARNING, _ANY, _placed(affinity=_TOO_WIDE)),
    Fault(
        "control-plane-toleration", _NOTE, _SERVICE, _placed({"key": _CONTROL_PLANE}), Round.NODES
    ),
    Fault("daemonset-misses-nodes", _WARNING, _DAEMON_SET, _LOG_READER),
    Fault(
        "deprecated-node-label",
        _WARNING,
        _ANY,
        _placed(nodeSelector={"karpenter.sh/provisioner-name": "planted-general"}),
    ),
    Fault(
        "misspelled-node-label",
        _WARNING,
        _ANY,
        _placed(nodeSelector={"kubernetes.io/arch": "aarch64"}),
    ),
    Fault("empty-key-exists", _WARNING, _SERVICE, {"tolerations": [{"operator": "Exists"}]}),
    Fault(
        "impossible-constraint",
        _ERROR,
        _ANY,
        _placed(on="general", affinity=_terms((_POOL, "NotIn", "general"))),
    ),
    Fault("invalid-constraint", _ERROR, _ANY, {"nodeSelector": {"planted.example/ssd": True}}),
    Fault("invalid-constraint", _ERROR, _ANY, {"affinity": _terms((_POOL, "in", "general"))}),
    Fault("invalid-taint", _ERROR, _POOL_SPEC, {"taints": [_taint("old", "NoScheduling")]}),
    Fault("invalid-toleration", _ERROR, _ANY, {"tolerations": [_taint("a", operator="Exists")]}),
    Fault("invalid-toleration", _ERROR, _ANY, {"tolerations": [_taint("a", "noschedule")]}),
    Fault("leftover-taint", _NOTE, _POOL_SPEC, {"taints": [{"key": "x", "effect": "NoSchedule"}]}),
    Fault("misplaced-field", _ERROR, _WHOLE, {"^.tolerations": [_LEARNING]}),
    Fault("misplaced-field", _ERROR, _WHOLE, {"nodeselector": {_POOL: "general"}}),
    Fault("no-eligible-node", _WARNING, _ANY, _placed(on="learning")),
    Fault("no-eligible-node", _WARNING, _ANY, _placed(on="genneral")),
    Fault("no-eligible-node", _ERROR, _SERVICE, _placed(on="control"), Round.NODES),
    Fault("noschedule-without-noexecute", _WARNING, _ANY, _placed(_taint("batch"), on="batch")),
    Fault(
        "patch-drops-toleration",
        _WARNING,
        (Kind.BASE,),
        _placed(_LEARNING, on="learning"),
        files=_dropping_overlay,
    ),
    Fault("pinned-pod-evicted", _ERROR, _SERVICE, _placed(nodeName="batch"), Round.NODES),
    Fault("replicas-do-not-fit", _WARNING, _SERVICE, _one_on_each_node(5), Round.NODES),
    Fault("reserved-pool", _WARNING, _SERVICE, _placed(on="reserved")),
    Fault("rollout-deadlock", _WARNING, _DEPLOYMENT, _one_on_each_node(3), Round.NODES),
    Fault(
        "selector-matches-no-pod",
        _WARNING,
        _SERVICE,
        {"topologySpreadConstraints": [{"maxSkew": 1, **_SPREAD}]},
    ),
    Fault(
        "single-control-plane-spelling",
        _WARNING,
        _ANY,
        _placed({"key": "node-role.kubernetes.io/master", "effect": "NoSchedule"}),
        Round.NODES,
    ),
    Fault("toleration-seconds-misuse", _ERROR, _ANY, _placed(_taint("a", tolerationSeconds=60))),
    Fault(
        "toleration-seconds-misuse",
        _WARNING,
        _ANY,
        _placed(_taint("a", "NoExecute", tolerationSeconds=0)),
    ),
    Fault("toleration-without-placement", _WARNING, _SERVICE, _placed(_LEARNING)),
    Fault("unread-value", _WARNING, (Kind.CHART,), {"planted.tolerations": [_LEARNING]}),
    Fault("unreadable-file", _ERROR, _ANY, {}, Round.BROKEN, line="planted: a: b"),
    Fault("unused-ignore", _WARNING, _ANY, {}, line="# placement-lint: ignore[no-such-rule]"),
    Fault("unused-toleration", _NOTE, _ANY, _placed(_taint("retired")), Round.NODES),
    Fault("volume-binding", _WARNING, (Kind.STATEFUL_SET,), _ZONAL_DISK, files=_hasty_storage),
)
