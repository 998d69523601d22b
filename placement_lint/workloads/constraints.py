"""A pod's placement fields, read into the model. What is not sound is left out, as unknown."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from placement_lint.model.document import Field, is_literal
from placement_lint.model.inputs import Block, BlockKind
from placement_lint.model.pod import (
    NodeTerm,
    Pod,
    PodTerm,
    Requirement,
    Selector,
    Spread,
    Toleration,
)
from placement_lint.scheduling.validation import names, refusals
from placement_lint.scheduling.validation.layout import AFFINITIES
from placement_lint.scheduling.validation.node_terms import PREFERRED, REQUIRED


def match_labels(mapping: Field, added_by: str = "") -> Selector:
    entries = mapping.entries().items()
    return tuple(Requirement(entry, key, "In", (entry.raw,), added_by) for key, entry in entries)


def selector_string(field: Field, added_by: str = "") -> Selector:
    """`key=value,key=value`."""
    pairs = (part.partition("=") for part in (field.text or "").split(",") if "=" in part)
    return tuple(Requirement(field, k.strip(), "In", (v.strip(),), added_by) for k, _, v in pairs)


def _expression(item: Field) -> Requirement:
    return Requirement(item, item["key"].raw, item["operator"].raw, item["values"].strings)


def label_selector(field: Field) -> Selector | None:
    if not field:
        return None
    expressions = map(_expression, field["matchExpressions"].items())
    return (*match_labels(field["matchLabels"]), *expressions)


class Constraints:
    """Gathers blocks one by one, then puts them into a pod."""

    def __init__(self, blocks: Iterable[Block], added_by: str = "") -> None:
        self._added_by = added_by
        self._refused: set[int] = set()
        self.unknown: set[str] = set()
        self.unknown_tolerations: set[str] = set()
        self.tolerations: list[Toleration] = []
        self.node_selector: list[Requirement] = []
        self.node_terms: list[NodeTerm] = []
        self._preferred: list[NodeTerm] = []
        self._pod_terms: dict[str, list[PodTerm]] = {"podAffinity": [], "podAntiAffinity": []}
        self._spreads: list[Spread] = []
        for block in blocks:
            for refusal in refusals(replace(block, strict=True)):
                if not refusal.outcome:
                    self._refused.update(id(f.node) for f in (refusal.at, *refusal.at.ancestors()))
            self._read(block.kind, block.at, block.strict)

    def into(self, pod: Pod) -> Pod:
        return replace(
            pod,
            node_selector=tuple(self.node_selector),
            node_terms=tuple(self.node_terms),
            preferred_terms=tuple(self._preferred),
            tolerations=tuple(self.tolerations),
            affinity=tuple(self._pod_terms["podAffinity"]),
            anti_affinity=tuple(self._pod_terms["podAntiAffinity"]),
            spreads=tuple(self._spreads),
            unknown=pod.unknown | self.unknown,
            unknown_tolerations=pod.unknown_tolerations | self.unknown_tolerations,
        )

    def _is_sound(self, field: Field) -> bool:
        return not field or (id(field.node) not in self._refused and field.literal)

    def _sound_items(self, field: Field, part: str) -> Iterator[Field]:
        if not self._is_sound(field):
            self.unknown.add(part)
        return (item for item in field.items() if item and self._is_sound(item))

    def _read(self, kind: BlockKind, field: Field, strict: bool) -> None:
        match kind:
            case "tolerations":
                if field and not field.is_list and (field.unknown or field.data):
                    self.unknown_tolerations.add("")
                for item in field.items():
                    self._toleration(item)
            case "toleration":
                self._toleration(field)
            case "nodeSelector":
                self._selector(field, strict)
            case "affinity":
                for name in AFFINITIES:
                    self._read(name, field[name], strict)
                if field and (not field.is_mapping or field.entries().keys() - set(AFFINITIES)):
                    self.unknown |= {"nodeAffinity", "podAffinity"}
            case "nodeAffinity":
                self._node_affinity(field)
            case "volumeAffinity":
                self._required_terms(field["required"])
            case "podAffinity" | "podAntiAffinity":
                self._pod_affinity(kind, field)
            case "topologySpreadConstraints":
                self._spreads += map(_spread, self._sound_items(field, "spread"))

    def _toleration(self, item: Field) -> None:
        if item and self._is_sound(item):
            self.tolerations.append(Toleration.read(item, self._added_by))
        else:
            key = item["key"].text or ""
            self.unknown_tolerations.add("" if names.key_fault(key) else key)

    def _selector(self, field: Field, strict: bool) -> None:
        if field and not field.is_mapping:
            self.unknown.add("nodeSelector")
        for demand in match_labels(field, self._added_by):
            if demand.at and self._is_sound(demand.at) and is_literal(demand.key):
                self.node_selector.append(demand)
            elif demand.at or strict:
                # Helm deletes a null entry. kubectl drops it or sends "", depending on the verb.
                self.unknown.add("nodeSelector")

    def _node_affinity(self, field: Field) -> None:
        if field and (not field.is_mapping or field.entries().keys() - {REQUIRED, PREFERRED}):
            self.unknown.add("nodeAffinity")
        self._required_terms(field[REQUIRED])
        for item in self._sound_items(field[PREFERRED], "preference"):
            self._preferred.append(self._node_term(item["preference"]))

    def _required_terms(self, selector: Field) -> None:
        terms = selector["nodeSelectorTerms"].items()
        self.node_terms += map(self._node_term, terms)
        if selector and not terms:
            self.unknown.add("nodeAffinity")

    def _node_term(self, term: Field) -> NodeTerm:
        labels, fields = (
            tuple(_expression(item) for item in term[key].items() if item and self._is_sound(item))
            for key in ("matchExpressions", "matchFields")
        )
        return NodeTerm(term, labels, fields, partial=not self._is_sound(term))

    def _pod_affinity(self, kind: str, field: Field) -> None:
        required = self._sound_items(field[REQUIRED], "podAffinity")
        self._pod_terms[kind] += (_pod_term(item, required=True) for item in required)
        for item in field[PREFERRED].items():
            if item and self._is_sound(item):
                self._pod_terms[kind].append(_pod_term(item["podAffinityTerm"], required=False))


def _pod_term(term: Field, required: bool) -> PodTerm:
    return PodTerm(
        term,
        term["topologyKey"].raw,
        label_selector(term["labelSelector"]),
        term["namespaces"].strings,
        label_selector(term["namespaceSelector"]),
        term["matchLabelKeys"].strings,
        term["mismatchLabelKeys"].strings,
        required,
    )


def _spread(item: Field) -> Spread:
    return Spread(
        item,
        item["topologyKey"].raw,
        label_selector(item["labelSelector"]),
        item["maxSkew"].integer or 1,
        item["minDomains"].integer or 1,
        honors_affinity=item["nodeAffinityPolicy"].raw != "Ignore",
        honors_taints=item["nodeTaintsPolicy"].raw == "Honor",
        match_label_keys=item["matchLabelKeys"].strings,
        required=item["whenUnsatisfiable"].raw == "DoNotSchedule",
    )
