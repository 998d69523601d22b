"""Placement fields where the schema of a well-known custom resource, or a chart, has none."""

import re
from collections.abc import Iterator

from placement_lint.model.document import Document, Field
from placement_lint.scheduling.validation.layout import Misplaced

_FIELDS = ("affinity", "nodeSelector", "tolerations", "topologySpreadConstraints")
_STRIMZI = ("affinity", "tolerations", "topologySpreadConstraints")
# For each kind: the wrong places, the fields, and their home below the place's first group.
_LAYOUTS = {
    ("helm.toolkit.fluxcd.io", "HelmRelease"): (r"(spec)(\.chart(\.spec)?)?", _FIELDS, "values"),
    ("postgresql.cnpg.io", "Cluster"): (r"(spec)", ("nodeSelector", "tolerations"), "affinity"),
    ("postgresql.cnpg.io", "Pooler"): (r"(spec)(\.template)?", _FIELDS, "template.spec"),
    ("kafka.strimzi.io", "KafkaNodePool"): (
        r"(spec)((\.storage|\.resources)?(\.pod)?|\.template)",
        _STRIMZI,
        "template.pod",
    ),
    ("elasticsearch.k8s.elastic.co", "Elasticsearch"): (
        r"(spec\.nodeSets\[\d+\])(\.podTemplate)?",
        _FIELDS,
        "podTemplate.spec",
    ),
    ("kafka.strimzi.io", "Kafka"): (
        r"(spec\.(?:kafka|zookeeper|entityOperator|cruiseControl|kafkaExporter))(\.pod|\.template)?",
        _STRIMZI,
        "template.pod",
    ),
    ("kafka.strimzi.io", "KafkaConnect"): (r"(spec)(\.pod|\.template)?", _STRIMZI, "template.pod"),
    ("keda.sh", "ScaledJob"): (
        r"(spec)(\.jobTargetRef(\.template)?)?",
        _FIELDS,
        "jobTargetRef.template.spec",
    ),
    ("serving.knative.dev", "Service"): (r"(spec)(\.template)?", _FIELDS, "template.spec"),
    ("actions.summerwind.dev", "RunnerDeployment"): (
        r"(spec)(\.template)?",
        _FIELDS,
        "template.spec",
    ),
    ("tekton.dev", "TaskRun"): (r"(spec)", _FIELDS, "podTemplate"),
    ("ceph.rook.io", "CephCluster"): (r"(spec)(\.placement)?", ("tolerations",), "placement.all"),
    ("kibana.k8s.elastic.co", "Kibana"): (r"(spec)(\.podTemplate)?", _FIELDS, "podTemplate.spec"),
}
_RENAMED = {
    ("postgresql.cnpg.io", "Cluster"): {
        "spec.affinity.podAffinity": "additionalPodAffinity",
        "spec.affinity.podAntiAffinity": "additionalPodAntiAffinity",
    },
}
_DEEPEST = 4
_TRAITLETS = ("kubespawner_override", "KubeSpawner", "KubernetesBuildExecutor")
"""Settings of Python classes, which ignore a name that they do not have."""
_PROW_JOBS = (("presubmits",), ("postsubmits",), ("periodics",))
_OWN_LAYOUT = re.compile(r"affinit|placement|schedul", re.IGNORECASE)


def misplaced_in_resource(document: Document) -> Iterator[Misplaced]:
    for route, name in _RENAMED.get((document.group, document.kind), {}).items():
        if (at := document.top.at(route)).data and at.parent is not None:
            yield Misplaced(at, name, at.parent)
    if layout := _LAYOUTS.get((document.group, document.kind)):
        wrong, names, home = layout
        for holder in _mappings(document.top["spec"], _DEEPEST):
            written = [name for name in names if holder[name].data]
            if written and (place := re.fullmatch(wrong, holder.dotted)):
                base = next(at for at in (holder, *holder.ancestors()) if at.dotted == place[1])
                yield from (Misplaced(holder[name], name, base.at(home)) for name in written)


def misplaced_in_values(holder: Field) -> Iterator[Misplaced]:
    """In the mapping that holds a fragment's fields."""
    if holder.name in _TRAITLETS and holder["nodeSelector"].data:
        yield Misplaced(holder["nodeSelector"], "node_selector", holder)
    # A chart that has this key takes a word, such as `hard`, or settings of its own.
    terms, document = holder["podAntiAffinity"], holder.document
    is_values = "values" in holder.route or (document.origin and not document.kind)
    has_terms = any(key.endswith("DuringExecution") for key in terms.entries())
    if has_terms and is_values and not _OWN_LAYOUT.search(holder.dotted):
        yield Misplaced(terms, "podAntiAffinity", holder["affinity"])


def misplaced_in_prow_job(holder: Field) -> Iterator[Misplaced]:
    """Beside the job's `spec`. `holder` is the job, or that spec."""
    job = holder.parent if holder.name == "spec" else holder
    if job and job.route[:1] in _PROW_JOBS and job.at("spec.containers").is_list:
        for name in (*_FIELDS, "priorityClassName", "runtimeClassName"):
            if job[name].data and job[name].data != job["spec"][name].data:
                yield Misplaced(job[name], name, job["spec"])


def _mappings(at: Field, depth: int) -> Iterator[Field]:
    yield at
    for child in at.children() if depth > 1 and at.name != "values" else ():
        if child.is_mapping or child.is_list:
            yield from _mappings(child, depth - 1)
