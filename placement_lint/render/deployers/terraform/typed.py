"""The Kubernetes provider's typed resources, such as `kubernetes_deployment`, as objects.

The provider spells a field in snake case, an object as a block, and a list as a repeated block. It
also converts between strings, numbers and booleans.
"""

import re

from placement_lint.model.document import Field
from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence, Span

_OBJECTS = {
    "config_map": ("v1", "ConfigMap"),
    "cron_job": ("batch/v1", "CronJob"),
    "daemon_set": ("apps/v1", "DaemonSet"),
    "daemonset": ("apps/v1", "DaemonSet"),
    "deployment": ("apps/v1", "Deployment"),
    "horizontal_pod_autoscaler": ("autoscaling/v2", "HorizontalPodAutoscaler"),
    "job": ("batch/v1", "Job"),
    "limit_range": ("v1", "LimitRange"),
    "persistent_volume_claim": ("v1", "PersistentVolumeClaim"),
    "pod": ("v1", "Pod"),
    "pod_disruption_budget": ("policy/v1", "PodDisruptionBudget"),
    "priority_class": ("scheduling.k8s.io/v1", "PriorityClass"),
    "replication_controller": ("v1", "ReplicationController"),
    "resource_quota": ("v1", "ResourceQuota"),
    "stateful_set": ("apps/v1", "StatefulSet"),
}
TYPES = {
    f"kubernetes_{name}{version}": kind
    for name, kind in _OBJECTS.items()
    for version in ("", "_v1", "_v2", "_v2beta2")
}
# The blocks that repeat, with the ending that their list has. Any other block is one object.
_REPEATED = {
    **dict.fromkeys(("container", "init_container", "limit", "metric", "port", "volume"), "s"),
    **dict.fromkeys(("node_selector_term", "toleration", "topology_spread_constraint"), "s"),
    **dict.fromkeys(("match_expression", "volume_claim_template", "volume_mount"), "s"),
    **dict.fromkeys(("env", "match_expressions", "match_fields"), ""),
    "preferred_during_scheduling_ignored_during_execution": "",
    "required_during_scheduling_ignored_during_execution": "",
}
_DEFAULTS: dict[str, dict[str, str | int]] = {
    "topology_spread_constraint": {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"},
}
_NUMBERS = re.compile(
    r"(?:\w+_)?(?:replicas|seconds|port|weight|skew|domains|surge|(?:un)?available)"
    r"|completions|parallelism|priority"
)
_BOOLEANS = ("global_default", "host_network")
_UNDERSCORE = re.compile(r"_([a-z])")


def object_of(resource_type: str, arguments: Field) -> Node:
    body, at = _block(arguments), arguments.span
    at = Span(*at[:3], at.line, at.end_column if at.end_line == at.line else at.column + 8)
    api_version, kind = TYPES[resource_type]
    if not isinstance(body, Mapping):
        return body
    known = {"apiVersion": _constant(at, api_version), "kind": _constant(at, kind)}
    if kind == "PriorityClass" and isinstance(value := arguments["value"].node, Scalar):
        body.entries["value"] = (arguments["value"].head, _number(value))
    return body.with_entries(known | body.entries)


def _constant(at: Span, value: str | int) -> tuple[Span, Node]:
    return at, Scalar(at, value, str(value))


def _block(block: Field, kind: str = "") -> Node:
    if not block.is_mapping or block.node is None:
        return Opaque(block.span)
    entries: dict[str, tuple[Span, Node]] = {}
    for name, entry in block.entries().items():
        key = _UNDERSCORE.sub(lambda letter: letter[1].upper(), name).replace("hostIp", "hostIP")
        items = entry.items()
        # Only a node affinity has one selector under this name, and not a list of terms.
        repeats = name in _REPEATED and not (kind == "node_affinity" and name.startswith("req"))
        if not (entry.unknown or items or entry.is_mapping or entry.raw):
            continue
        if repeats and entry.node and items:
            blocks = [_block(item, name) for item in items]
            entries[key + _REPEATED[name]] = (entry.head, Sequence(entry.node.span, blocks))
        elif items and items[0].is_mapping:
            entries[key] = (entry.head, _block(items[0], name))
        elif items and all(item.unknown for item in items) and name != "values":
            entries[key] = (entry.head, Opaque(entry.span))
        else:
            entries[key] = (entry.head, _attribute(entry, name))
    defaults = {key: _constant(block.head, v) for key, v in _DEFAULTS.get(kind, {}).items()}
    return Mapping(block.node.span, entries | {k: defaults[k] for k in defaults.keys() - entries})


def _attribute(field: Field, name: str = "") -> Node:
    """The keys of a map are the user's own, and all values in one are strings."""
    node = field.node
    if isinstance(node, Mapping):
        given = {key: at for key, at in field.entries().items() if at}
        return Mapping(node.span, {key: (at.head, _attribute(at)) for key, at in given.items()})
    if isinstance(node, Sequence):
        return Sequence(node.span, [_attribute(item) for item in field.items()])
    if not isinstance(node, Scalar):
        return node or Opaque(field.span)
    if name in _BOOLEANS:
        return node.with_value(node.text == "true", node.text)
    if _NUMBERS.fullmatch(name):
        return _number(node)
    return node if isinstance(node.value, str) else node.with_value(node.text, node.text, '"')


def _number(node: Scalar) -> Scalar:
    is_whole = re.fullmatch(r"-?[0-9]{1,18}", node.text)
    return node.with_value(int(node.text), node.text, "") if is_whole else node
