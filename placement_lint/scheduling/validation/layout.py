"""Where the built-in kinds keep their placement fields, and which fields stand elsewhere."""

from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.model.document import Document, Field, is_literal
from placement_lint.model.inputs import BlockKind
from placement_lint.model.prose import near_spelling
from placement_lint.model.tree import Mapping, Node, Sequence

_APPS = ("apps", "extensions")
TEMPLATES = {
    "Pod": (("",), ""),
    "Deployment": (_APPS, "spec.template"),
    "StatefulSet": (_APPS, "spec.template"),
    "DaemonSet": (_APPS, "spec.template"),
    "ReplicaSet": (_APPS, "spec.template"),
    "ReplicationController": (("",), "spec.template"),
    "Job": (("batch",), "spec.template"),
    "CronJob": (("batch",), "spec.jobTemplate.spec.template"),
    "DeploymentConfig": (("apps.openshift.io", ""), "spec.template"),
    "Rollout": (("argoproj.io",), "spec.template"),
}
"""Each workload kind's API groups, and the route to its pod template."""

_POD_FIELDS = ("tolerations", "nodeSelector", "affinity", "topologySpreadConstraints", "nodeName")
AFFINITIES: tuple[BlockKind, ...] = ("nodeAffinity", "podAffinity", "podAntiAffinity")
PLACEMENT_FIELDS = frozenset({*_POD_FIELDS, *AFFINITIES, "taints", "nodeSelectorTerms"})
_OTHER_HOLDERS = {
    ("v1", "Node"): ("spec", ("taints",)),
    ("v1", "PersistentVolume"): ("spec", ("nodeAffinity",)),
    ("node.k8s.io/v1", "RuntimeClass"): ("scheduling", ("nodeSelector", "tolerations")),
    ("karpenter.sh/v1", "NodePool"): ("spec.template.spec", ("taints",)),
    ("karpenter.sh/v1beta1", "NodePool"): ("spec.template.spec", ("taints",)),
}
_POD_SCALARS = frozenset(
    {"activeDeadlineSeconds", "automountServiceAccountToken", "dnsPolicy", "enableServiceLinks"}
    | {"hostIPC", "hostNetwork", "hostPID", "hostUsers", "hostname", "hostnameOverride"}
    | {"nodeName", "preemptionPolicy", "priority", "priorityClassName", "restartPolicy"}
    | {"runtimeClassName", "schedulerName", "serviceAccount", "serviceAccountName", "subdomain"}
    | {"setHostnameAsFQDN", "shareProcessNamespace", "terminationGracePeriodSeconds"}
)
_POD_PARTS = frozenset(
    {"containers", "dnsConfig", "ephemeralContainers", "hostAliases", "imagePullSecrets", "os"}
    | {"initContainers", "overhead", "readinessGates", "resourceClaims", "resources", "volumes"}
    | {"schedulingGates", "securityContext"}
)
_POD_KEYS = {key.lower() for key in (*_POD_SCALARS, *_POD_PARTS, *_POD_FIELDS, *AFFINITIES)}
_FREE_FORM = frozenset(
    {"annotations", "labels", "managedFields", "matchLabels", "options", "selector", "status"}
    | {"strategy", "volumeAttributes"}
)


class Misplaced(NamedTuple):
    """A field that would be right as `name` inside `home`."""

    at: Field
    name: str
    home: Field


def pod_template(document: Document) -> Field | None:
    """The mapping with a pod's `metadata` and `spec`, if the document is of a workload kind."""
    groups, route = TEMPLATES.get(document.kind, ((), ""))
    if not groups or not document.top["apiVersion"] or document.group not in groups:
        return None
    return document.top.at(route) if route else document.top


def is_pod_spec(holder: Field) -> bool:
    """A mapping with a list of containers, and nothing beside it that only a chart would have."""
    containers = holder["containers"].items()
    return (
        bool(containers)
        and all(item["name"] or item["image"] for item in containers)
        and all(key.lower() in _POD_KEYS for key in holder)
        and not any(holder[key].raw for key in AFFINITIES)  # A preset, such as `hard`.
    )


def misplaced(document: Document) -> Iterator[Misplaced]:
    if (template := pod_template(document)) is not None:
        yield from misplaced_in_pod(template["spec"], document.top)
    elif holder := _OTHER_HOLDERS.get((document.top["apiVersion"].raw, document.kind)):
        spec = document.top.at(holder[0])
        yield from _strays(document.top, spec, dict.fromkeys(holder[1], spec), {})


def misplaced_in_pod(spec: Field, within: Field) -> Iterator[Misplaced]:
    """The fields, at or below `within`, that belong elsewhere in the pod spec."""
    homes = dict.fromkeys(_POD_FIELDS, spec) | dict.fromkeys(AFFINITIES, spec["affinity"])
    yield from _outdented_labels(spec)
    yield from _strays(within, spec, homes, {"taints": "tolerations"})


def _strays(
    top: Field, spec: Field, homes: dict[str, Field], mistaken: dict[str, str]
) -> Iterator[Misplaced]:
    by_lower = {name.lower(): name for name in homes} | mistaken
    # Routes, since fields cost more to make and nearly none is needed.
    pending: list[tuple[Node | None, tuple[str | int, ...]]] = [(top.node, ())]
    while pending:
        node, route = pending.pop()
        if type(node) is Sequence:
            items = enumerate(node.items)
            pending += ((item, (*route, i)) for i, item in items if type(item) is Mapping)
        elif type(node) is Mapping:
            in_spec = node is spec.node
            for key, (_, value) in node.entries.items():
                name = by_lower.get(key.lower())
                if in_spec and not name and key[:1].lower() in "tnap":
                    name = near_spelling(key, homes)
                if name is None:
                    if type(value) in (Mapping, Sequence) and key not in _FREE_FORM:
                        pending.append((value, (*route, key)))
                elif key != name or homes[name].node is not node:
                    yield Misplaced(_follow(top, route)[key], name, homes[name])


def _outdented_labels(spec: Field) -> Iterator[Misplaced]:
    """Labels beside a blank `nodeSelector` and not below it, as a short `nindent` leaves them."""
    selector = spec["nodeSelector"]
    if selector or selector.node is None:
        return
    for key, entry in spec.entries().items():
        is_label = entry.raw and not entry.unknown and is_literal(key) and key not in _POD_SCALARS
        if is_label:
            yield Misplaced(entry, key, selector)


def _follow(field: Field, route: tuple[str | int, ...]) -> Field:
    for step in route:
        field = field[step] if isinstance(step, str) else field.items()[step]
    return field
