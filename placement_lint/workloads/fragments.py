"""Fragments: placement fields in Helm values, custom resources, patches and strings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from placement_lint.model.document import BesideRendering, Document, Field
from placement_lint.model.inputs import Block, BlockKind
from placement_lint.model.origins import terraform_target
from placement_lint.model.pod import Pod
from placement_lint.model.tree import Mapping, Scalar, Sequence
from placement_lint.model.version import Version
from placement_lint.model.workload import FRAGMENT, Workload
from placement_lint.scheduling.resources import is_extended
from placement_lint.scheduling.validation.layout import is_pod_spec, pod_template
from placement_lint.sources.embedded import embedded_documents
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.tables import table
from placement_lint.workloads import agents, system_spellings
from placement_lint.workloads.constraints import Constraints
from placement_lint.workloads.placement_keys import Spellings, has_pod_shape, unwrapped
from placement_lint.workloads.sizes import sized
from placement_lint.workloads.whole import title_of

_Fields = list[tuple[BlockKind, Field]]
_ADD_ON_NAMESPACES = ("kube-system", "karpenter")
_UNKNOWN_PARTS = {
    "nodeSelector": "nodeSelector",
    "affinity": "nodeAffinity",
    "nodeAffinity": "nodeAffinity",
}


def is_foreign(holder: Field) -> bool:
    """Whether the mapping is an object whose placement fields are not a pod's."""
    group = "." + holder["apiVersion"].raw.rpartition("/")[0]
    return any(
        group.endswith("." + foreign) for foreign in table("workloads/fragments")["foreign_groups"]
    )


@dataclass
class Found:
    """`documents` are those inside strings. `extended` are the extended resources asked for."""

    fragments: list[Workload] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    extended: set[str] = field(default_factory=set)
    described: list[tuple[Field, system_spellings.Spelling]] = field(default_factory=list)


class FragmentFinder:
    def __init__(self, spellings: Spellings, vocabulary: Vocabulary, version: Version) -> None:
        self._spellings = spellings
        self._vocabulary = vocabulary
        self._version = version
        self._opaque = frozenset(table("workloads/fragments")["opaque_keys"])

    def search(self, top: Field) -> Found:
        """All fragments at and below a field."""
        found = Found()
        pending = [top]
        while pending:
            at = pending.pop()
            if type(at.node) is Mapping:
                pending += reversed(self._in_mapping(at, at.node, found))
            elif type(at.node) is Sequence:
                items = [item for item in at.items() if self._may_hold_more(item.node)]
                if fields := list(self._patched_fields(items)):
                    found.fragments += self.fragment(at, fields)
                pending += reversed(items)
            else:
                inner = embedded_documents(at)
                found.documents += inner
                pending += (document.top for document in reversed(inner))
        if found.described:
            found.fragments = system_spellings.with_spawned(
                found.fragments, found.described, self._bare
            )
        if found.extended:  # Some platforms tolerate the taint of a resource that a pod requests.
            found.fragments = [
                _may_tolerate(fragment, found.extended) for fragment in found.fragments
            ]
        return found

    def _may_hold_more(self, node: object) -> bool:
        if type(node) is Scalar:
            text = "" if node.is_word else node.text
            return (
                len(text) > 20 and (":" in text or "=" in text) and self._vocabulary.has_word(text)
            )
        return type(node) is Mapping or type(node) is Sequence

    def _in_mapping(self, holder: Field, node: Mapping, found: Found) -> list[Field]:
        """Take the mapping's fragments, and give the fields that remain to be searched."""
        if "apiVersion" in node.entries and is_foreign(holder):
            return []
        is_resource_list = str(holder.name).endswith(("limits", "requests", "guarantees"))
        if is_resource_list:
            found.extended.update(filter(is_extended, node.entries))
        elif holder.name == "gpu" and is_extended(holder["name"].raw):
            found.extended.add(holder["name"].raw)
        by_pod: dict[str, _Fields] = {}
        rest = []
        for key, (_, value) in node.entries.items():
            if spelled := self._spellings.read(key):
                at = unwrapped(holder[key])
                by_pod.setdefault(spelled[0], []).append((spelled[1], at))
                if not has_pod_shape(at, spelled[1]) and at.is_mapping:
                    rest.append(at)
            elif key not in self._opaque and self._may_hold_more(value):
                rest.append(holder[key])
        for prefix, fields in by_pod.items():
            # With a prefix, only tolerations are surely a pod's: think of `excludeNodeSelector`.
            if not prefix or any(kind == "tolerations" for kind, _ in fields):
                found.fragments += self.fragment(holder, fields, prefix)
        tells = not (is_resource_list or system_spellings.telling_keys().isdisjoint(node.entries))
        if (by_pod or tells) and (spelling := system_spellings.spelling_at(_place_of(holder))):
            found.described.append((holder, spelling))
        return rest

    def _patched_fields(self, operations: list[Field]) -> Iterator[tuple[BlockKind, Field]]:
        """The placement fields that a JSON patch sets."""
        for operation in operations:
            if operation["op"].raw in ("add", "replace"):
                *_, parent, last = ["", "", *operation["path"].raw.split("/")]
                if spelled := self._spellings.read(last):
                    yield spelled[1], operation["value"]
                elif parent == "tolerations":
                    yield "toleration", operation["value"]

    def fragment(self, holder: Field, fields: _Fields, prefix: str = "") -> list[Workload]:
        """The workload that these fields make, if any of them is surely a pod's."""
        shaped = [
            (kind, at) for kind, at in fields if kind == "toleration" or has_pod_shape(at, kind)
        ]
        return [self._fragment(holder, fields, shaped, prefix)] if shaped else []

    def _bare(self, holder: Field) -> Workload:
        spelled = ((self._spellings.read(key), at) for key, at in holder.entries().items())
        return self._fragment(holder, [(s[1], at) for s, at in spelled if s and not s[0]], [], "")

    def _fragment(self, holder: Field, fields: _Fields, shaped: _Fields, prefix: str) -> Workload:
        others = {
            kind for kind, at in fields if (at.unknown or at.data) and (kind, at) not in shaped
        }
        others |= {kind for kind in ("tolerations", "nodeSelector") if holder[kind].unknown}
        name, title = _names(holder, prefix)
        spec = _pod_spec_of(holder)
        blocks = tuple(
            Block(at, kind, title, False, self._version, spec is holder) for kind, at in shaped
        )
        outermost = holder.document.outermost
        if outermost.is_partial and not any(kind == "tolerations" for kind, _ in shaped):
            others.add("tolerations")
        target = outermost.top.at("spec.targetNamespace").raw  # Flux's.
        namespace = target or outermost.namespace
        may_tolerate = {""} if "tolerations" in others else set()
        if outermost.origin and not outermost.kind:
            may_tolerate |= usual_tolerations(namespace, fields)
        pod = Pod(
            namespace=namespace,
            node_name=holder["nodeName"].text or "",
            runtime_class=holder["runtimeClassName"].raw,
            scheduler=holder["schedulerName"].raw,
            unknown=frozenset(
                {"labels", *(_UNKNOWN_PARTS[k] for k in others & _UNKNOWN_PARTS.keys())}
            ),
            unknown_tolerations=frozenset(may_tolerate),
        )
        agent, long_running = agents.use_of(holder)
        workload = Workload(
            holder,
            FRAGMENT,
            name,
            title,
            Constraints(blocks).into(pod),
            blocks,
            whole=False,
            pod_spec=spec,
            agent=agent,
            long_running=long_running,
            replicas=None,
            disabled=any(map(_is_switched_off, (holder, *holder.ancestors()))),
        )
        if not (spec or workload.pod.tolerations):
            workload = _may_tolerate(workload, agents.devices_served(holder, workload.pod))
        return workload if prefix else sized(workload, self._version)


def _pod_spec_of(holder: Field) -> Field | None:
    """The holder, or the pod spec whose container it is. A workload's patch is only half of one."""
    around = islice(chain([holder], holder.ancestors()), 3)
    spec = next(filter(is_pod_spec, around), None)
    return spec if spec and pod_template(holder.document) is None else None


def usual_tolerations(namespace: str, fields: _Fields) -> set[str]:
    """The taints that a chart we do not have may tolerate, until a list replaces its own."""
    if any(kind == "tolerations" for kind, _ in fields):
        return set()
    # A device's plugin selects the nodes on which it is `present`, and tolerates their taint.
    labels = (key for kind, at in fields if kind == "nodeSelector" for key in at.entries())
    devices = {key.removesuffix(".present") for key in labels if key.endswith(".present")}
    return devices | ({"CriticalAddonsOnly"} if namespace in _ADD_ON_NAMESPACES else set())


def _is_switched_off(at: Field) -> bool:
    return at["enabled"].boolean is False or at["installed"].boolean is False


def _may_tolerate(fragment: Workload, keys: set[str]) -> Workload:
    pod = fragment.pod
    return replace(fragment, pod=replace(pod, unknown_tolerations=pod.unknown_tolerations | keys))


def is_judged(workload: Workload) -> bool:
    """Beside a rendered chart, its values count only for the pods that are made later."""
    origin = workload.document.outermost.origin
    if not isinstance(origin, BesideRendering):
        return True
    is_spawned = system_spellings.spelling_at(_place_of(workload.at)) is not None
    return origin.is_for_later(
        [workload.at] if is_spawned else [b.at for b in workload.blocks], is_spawned
    )


def without_echoes(workloads: list[Workload]) -> list[Workload]:
    """Less the copies of such values that the chart prints into a ConfigMap."""

    def identity(one: Workload) -> object:
        origin = one.document.outermost.origin
        return origin and (origin.label, one.pod.demands, one.pod.tolerations)

    def is_given(one: Workload) -> bool:
        return isinstance(one.document.outermost.origin, BesideRendering)

    given = {identity(one) for one in workloads if is_given(one)}
    return [
        one
        for one in workloads
        if not (given and one.document.host) or is_given(one) or identity(one) not in given
    ]


def key_path(holder: Field) -> str:
    """The route from the top of the file's document, through any strings."""
    host = holder.document.host
    outer, inner = "" if host is None else key_path(host), holder.dotted
    return f"{outer}.{inner}" if outer and inner and inner[0] != "[" else outer + inner


def _place_of(holder: Field) -> str:
    document = holder.document.outermost
    route = re.sub(r"\[\d+\]", "", key_path(holder))
    return f"{document.home} {document.kind} {document.name} {route}"


def _names(holder: Field, prefix: str) -> tuple[str, str]:
    """A fragment's name, which is its file and key path, and its title in messages."""
    document = holder.document.outermost
    route = ".".join(filter(None, (key_path(holder), prefix)))
    file = document.home
    is_object = bool(document.kind and document.name and document.top["apiVersion"])
    values = document.origin.label if document.origin else "/".join(file.split("/")[-2:])
    if terraform_target(document):  # Its label ends in the environment, and a finding has many.
        values = values.partition(" (")[0]
    owner = title_of(document) if is_object else values
    if route in ("spec", "spec.template.spec", "spec.values", ""):
        title = owner
    else:
        title = f"{route.removeprefix('spec.').removeprefix('values.')} in {owner}"
    return f"{file}:{route}" if route else file, title
