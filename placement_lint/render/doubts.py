"""What a deployer does that we cannot follow: it is a gap, and all that it may change is unknown.

Only the values that decide where a pod fits are hidden. The shape around them is still checked.
"""

from collections.abc import Sequence as Many
from dataclasses import dataclass, replace
from functools import cached_property

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Mapping, Node, Opaque, Sequence, Span
from placement_lint.render.helm.values import Values
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import written

_DEMANDS = (
    "affinity",
    "nodeAffinity",
    "podAffinity",
    "podAntiAffinity",
    "requirements",
    "taints",
    "topologySpreadConstraints",
)
_COUNTS = ("replicas", "replicaCount")


@dataclass(eq=False)
class Doubt:
    """With `values`, it is a layer of them that cannot be read, and that is added at this point.

    What the later layers set then stands, and so does what a template spells out. `why` is None
    if the gap is reported elsewhere. Unless it `hides`, it is presumed to set no placement, and
    only keeps an error from being proven.
    """

    why: NotRenderedError | None
    values: Values | None = None
    hides: bool = True

    def __post_init__(self) -> None:
        if self.values:
            self.values.is_doubted = True
        merged = self.values.merged.walk() if self.values else ()
        self._weaker = {value.source.node for _, value in merged}

    @cached_property
    def _stronger(self) -> set[Span]:
        sources = (value.source for _, value in (self.values.merged.walk() if self.values else ()))
        return {written(at).field.span for at in sources if at.node not in self._weaker}

    def is_overridden(self, field: Field) -> bool:
        return bool(self._stronger) and written(field).field.span in self._stronger

    def reaches(self, field: Field) -> bool:
        is_spelled_out = self.values and "templates/" in written(field).field.span.path
        return not (is_spelled_out or self.is_overridden(field))


def doubted(document: Document, doubts: Many[Doubt]) -> Document:
    hiding = [doubt for doubt in doubts if doubt.hides]
    root = _doubted(document.top, hiding) if hiding else None
    return replace(document, root=root or document.root, presumed=len(hiding) < len(doubts))


def _doubted(field: Field, doubts: Many[Doubt]) -> Node | None:
    node = field.node
    if isinstance(node, Sequence):
        items = zip(field.items(), node.items, strict=True)
        return node.with_items([_doubted(item, doubts) or own for item, own in items])
    if not isinstance(node, Mapping):
        is_hidden = field.raw and _decides(field) and any(d.reaches(field) for d in doubts)
        return Opaque(field.span, has_gap=True) if is_hidden else node
    entries = {
        name: (key, _doubted(field[name], doubts) or own)
        for name, (key, own) in node.entries.items()
    }
    tolerations = field["tolerations"]
    if field["containers"].is_list or tolerations or field["nodeSelector"] or field["affinity"]:
        unknown = Opaque(field.head, has_gap=True)
        if not field["nodeSelector"].data:
            entries["nodeSelector"] = (field.head, unknown)
        if not tolerations.data:
            entries["tolerations"] = (field.head, unknown)
        elif isinstance(own := tolerations.node, Sequence) and not _is_final(tolerations, doubts):
            entries["tolerations"] = (tolerations.head, own.with_items([*own.items, unknown]))
    return node.with_entries(entries)


def _decides(field: Field) -> bool:
    """Whether a scalar is a label, a taint or a size that placement turns on."""
    *above, holder, name = ("", "", *field.route)
    if name in _COUNTS or (holder in ("requests", "limits") and above[-1] == "resources"):
        return True
    is_label = name in ("key", "topologyKey") or holder == "values"
    return field.text is not None and (
        holder == "nodeSelector" or (is_label and any(step in _DEMANDS for step in above))
    )


def _is_final(tolerations: Field, doubts: Many[Doubt]) -> bool:
    """Helm replaces a list whole, so the strongest layer that sets one has the last word."""
    leaves = [leaf for leaf in tolerations.walk() if leaf.raw]
    return all(any(map(doubt.is_overridden, leaves)) for doubt in doubts)
