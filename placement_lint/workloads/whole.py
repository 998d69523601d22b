"""Whole workloads: the built-in kinds, with a complete pod spec."""

import math
import re
from dataclasses import replace

from placement_lint.model.document import Document, Field, is_literal
from placement_lint.model.inputs import Block, BlockKind
from placement_lint.model.pod import Mount, Pod
from placement_lint.model.pool import COMPUTE_TYPE
from placement_lint.model.version import Version
from placement_lint.model.workload import REVISION, Rollout, Workload
from placement_lint.scheduling.resources import total
from placement_lint.scheduling.validation.layout import misplaced
from placement_lint.workloads import agents, containers
from placement_lint.workloads.constraints import Constraints
from placement_lint.workloads.objects import claim

_BLOCKS: tuple[BlockKind, ...] = (
    "tolerations",
    "nodeSelector",
    "affinity",
    "topologySpreadConstraints",
)
_REVISION_LABELS = {
    "Deployment": "pod-template-hash",
    "Rollout": "rollouts-pod-template-hash",
    "StatefulSet": "controller-revision-hash",
    "DaemonSet": "controller-revision-hash",
}
_NAME_LABELS = {
    "Job": ("job-name", "batch.kubernetes.io/job-name"),
    "DeploymentConfig": ("deploymentconfig",),
}
_ROLLING = {
    "Deployment": ("RollingUpdate", "rollingUpdate"),
    "DeploymentConfig": ("Rolling", "rollingParams"),
}
_UNKNOWN_WHEN_MISPLACED = {
    "nodeSelector": "nodeSelector",
    "affinity": "nodeAffinity",
    "nodeAffinity": "nodeAffinity",
    "nodeName": "nodeName",
}


def is_complete(template: Field) -> bool:
    """A patch, or half a Pod for Spark to fill in, lacks containers or their images."""
    document = template.document
    specs = template.at("spec.containers").items()
    if document.origin and document.origin.rendered:
        return template["spec"].is_mapping
    # Image triggers fill in a DeploymentConfig's images.
    return bool(specs) and (document.kind == "DeploymentConfig" or all(c["image"] for c in specs))


def title_of(document: Document) -> str:
    namespace = f"{document.namespace}/" if document.namespace else ""
    return f"{document.kind} {namespace}{document.name}".rstrip()


def whole_workload(template: Field, version: Version) -> Workload:
    document, spec = template.document, template["spec"]
    top, kind, title = document.top, document.kind, title_of(document)
    blocks = tuple(Block(spec[name], name, title, True, version) for name in _BLOCKS if spec[name])
    owners = (
        item for item in top.at("metadata.ownerReferences").items() if item["controller"].boolean
    )
    owner = next((item["kind"].raw for item in owners), "")
    live = kind == "Pod" and bool(top.at("metadata.uid") or top.at("status.phase"))
    templates = {
        item.at("metadata.name").raw: claim(item)
        for item in top.at("spec.volumeClaimTemplates").items()
    }
    pod = Constraints(blocks).into(_bare_pod(template, version, live))
    pod = replace(
        pod, mounts=pod.mounts + tuple(Mount(c.at, name) for name, c in templates.items())
    )
    replicas_at = _replicas_field(template)
    replicas = _replicas(kind, replicas_at)
    agent = "DaemonSet" in (kind, owner) or owner == "Node"
    service = agents.node_service(document.name, spec) if kind == "DaemonSet" else ""
    return Workload(
        spec,
        kind,
        document.name,
        title,
        pod,
        blocks,
        patched=document.is_partial or document.presumed or document.template == "branch",
        agent=agent,
        node_service=service,
        device=agents.device_of(service),
        long_running=kind not in ("Job", "CronJob") and spec["restartPolicy"].raw in ("", "Always"),
        replicas=replicas,
        replicas_at=replicas_at or None,
        rollout=_rollout(document, replicas),
        claim_templates=templates,
        live=live,
        owner=owner,
        finished=top.at("status.phase").text in ("Succeeded", "Failed"),
    )


def _bare_pod(template: Field, version: Version, live: bool) -> Pod:
    """All but the placement blocks."""
    document, spec, written = template.document, template["spec"], template.at("metadata.labels")
    labels = {key: entry.raw for key, entry in written.entries().items() if not entry.unknown}
    labels |= dict.fromkeys(_NAME_LABELS.get(document.kind, ()), document.name)
    if key := _REVISION_LABELS.get(document.kind):
        labels[key] = REVISION
    strays = {str(name) for s in misplaced(document) for name in (s.name, s.home.name)}
    unknown = {_UNKNOWN_WHEN_MISPLACED[name] for name in strays & _UNKNOWN_WHEN_MISPLACED.keys()}
    doubts = {
        "labels": not written.literal,
        "nodeName": spec["nodeName"].unknown,
        "priorityClass": spec["priorityClassName"].unknown,
        "resources": containers.has_unreadable_requests(spec),
    }
    may_tolerate = "tolerations" in strays or document.is_partial
    resources = containers.resources(spec, version, live)
    return Pod(
        namespace=document.namespace or "default",
        labels=labels,
        node_name=spec["nodeName"].text or "",
        requests=total(resources),
        resources=resources,
        host_ports=tuple(containers.host_ports(spec)),
        mounts=tuple(containers.mounts(spec)),
        runtime_class=spec["runtimeClassName"].raw,
        priority_class=spec["priorityClassName"].text or "",
        has_deadline=bool(spec["activeDeadlineSeconds"]),
        scheduler=spec["schedulerName"].raw,
        host_network=bool(spec["hostNetwork"].boolean),
        fargate=None if live else _goes_to_fargate(template),
        terminating=bool(document.top.at("metadata.deletionTimestamp")),
        unknown=frozenset(unknown | {part for part, doubtful in doubts.items() if doubtful}),
        unknown_tolerations=frozenset({""} if may_tolerate else ()),
    )


def _goes_to_fargate(template: Field) -> bool | None:
    document, choice = template.document, template.at("metadata.annotations")[COMPUTE_TYPE]
    if choice.raw == "ec2":
        return False
    is_plain = document.namespace and is_literal(document.namespace) and not choice.unknown
    return True if is_plain and document.kind != "DaemonSet" else None


def _replicas_field(template: Field) -> Field:
    holder = template.parent if template.parent is not None else template["spec"]
    if template.document.kind not in ("Job", "CronJob"):
        return holder["replicas"]
    at_once, in_all = holder["parallelism"], holder["completions"]
    return in_all if 0 < (in_all.integer or 0) < (at_once.integer or 0) else at_once


def _replicas(kind: str, field: Field) -> int | None:
    if kind == "DaemonSet":
        return None
    if not field:
        return 1
    return field.integer if field.integer is not None and field.integer >= 0 else None


def _rollout(document: Document, replicas: int | None) -> Rollout | None:
    """Mirrors `ResolveFenceposts`: the surge rounds up, and the unavailable share down.

    If both come to 0, one pod may be unavailable.
    """
    strategy = document.top.at("spec.strategy")
    rolling, parameters = _ROLLING.get(document.kind, ("", ""))
    if (
        not rolling
        or replicas is None
        or strategy.unknown
        or strategy["type"].raw not in ("", rolling)
    ):
        return None
    surge = _share(strategy[parameters]["maxSurge"], replicas)
    unavailable = _share(strategy[parameters]["maxUnavailable"], replicas)
    if surge is None or unavailable is None:
        return None
    return Rollout(strategy, math.floor(unavailable) or int(not math.ceil(surge)))


def _share(field: Field, replicas: int) -> float | None:
    if percent := re.fullmatch(r"([0-9]{1,6})%", field.raw if field else "25%"):
        return int(percent[1]) * min(replicas, 2**31) / 100
    return field.integer
