"""Placement fields where the schema of a well-known custom resource has none."""

import re
from collections.abc import Iterator

from placement_lint.model.document import Document, Field
from placement_lint.scheduling.validation.layout import Misplaced

_FIELDS = ("affinity", "nodeSelector", "tolerations", "topologySpreadConstraints")
# For each kind: the wrong places, the fields, and their home below the place's first group.
_LAYOUTS = {
    ("helm.toolkit.fluxcd.io", "HelmRelease"): (r"(spec)(\.chart(\.spec)?)?", _FIELDS, "values"),
    ("postgresql.cnpg.io", "Cluster"): (r"(spec)", ("nodeSelector", "tolerations"), "affinity"),
    ("postgresql.cnpg.io", "Pooler"): (r"(spec)(\.template)?", _FIELDS, "template.spec"),
    ("kafka.strimzi.io", "KafkaNodePool"): (
        r"(spec)((\.storage|\.resources)?(\.pod)?|\.template)",
        ("affinity", "tolerations", "topologySpreadConstraints"),
        "template.pod",
    ),
    ("elasticsearch.k8s.elastic.co", "Elasticsearch"): (
        r"(spec\.nodeSets\[\d+\])(\.podTemplate)?",
        _FIELDS,
        "podTemplate.spec",
    ),
    ("kibana.k8s.elastic.co", "Kibana"): (r"(spec)(\.podTemplate)?", _FIELDS, "podTemplate.spec"),
}
_DEEPEST = 4


def misplaced_in_resource(document: Document) -> Iterator[Misplaced]:
    if layout := _LAYOUTS.get((document.group, document.kind)):
        wrong, names, home = layout
        for holder in _mappings(document.top["spec"], _DEEPEST):
            written = [name for name in names if holder[name].data]
            if written and (place := re.fullmatch(wrong, holder.dotted)):
                base = next(at for at in (holder, *holder.ancestors()) if at.dotted == place[1])
                yield from (Misplaced(holder[name], name, base.at(home)) for name in written)


def _mappings(at: Field, depth: int) -> Iterator[Field]:
    yield at
    for child in at.children() if depth > 1 and at.name != "values" else ():
        if child.is_mapping or child.is_list:
            yield from _mappings(child, depth - 1)
