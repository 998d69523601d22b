"""Which keys of a mapping are a pod's placement fields, however a chart spells them."""

import re
from collections.abc import Mapping
from functools import cache

from placement_lint.model.document import Field
from placement_lint.model.inputs import BlockKind
from placement_lint.scheduling.validation.node_terms import PREFERRED, REQUIRED
from placement_lint.scheduling.validation.taints import TOLERATION_KEYS
from placement_lint.sources.embedded import embedded_documents
from placement_lint.sources.tables import table

# A label selector, or a chart's own settings, as in Longhorn's `defaultNodeSelector`.
_NO_LABELS = {
    "matchLabels",
    "matchExpressions",
    "nodeSelectorTerms",
    "enable",
    "enabled",
    "selector",
}
_AFFINITY_KEYS = {"nodeaffinity", "podaffinity", "podantiaffinity"}
_TERMS = {REQUIRED, PREFERRED}
# CloudNativePG's `affinity` is a mapping of its own, with a pod's fields among its settings.
_OWN_SETTING = re.compile(r"..(?:node|pod|podanti)affinity|^(?:nodeselector|tolerations)$")
_WORD = re.compile(r"[a-z][\w./-]*")


class Spellings:
    def __init__(self, configured: Mapping[str, BlockKind]) -> None:
        self._configured = configured
        self._fields: dict[str, BlockKind] = table("workloads/fragments")["fields"]
        self._neutral = table("workloads/fragments")["neutral_prefixes"]
        self.read = cache(self._read)

    def _read(self, key: str) -> tuple[str, BlockKind] | None:
        """The pod that a key belongs to, empty for the mapping's own, and the field it means."""
        if key in self._configured:
            return "", self._configured[key]
        word = key.lower().replace("_", "").replace("-", "")
        if word in self._fields:
            return "", self._fields[word]
        for name, kind in self._fields.items():
            if word.endswith(name) and not word.endswith("antiaffinity"):
                prefix = word.removesuffix(name)
                return "" if prefix in self._neutral else prefix, kind
        return None


def unwrapped(field: Field) -> Field:
    """The YAML inside a string, for charts that take these fields as text.

    OpenShift's `nodePlacement` takes a label selector, whose labels become the pod's nodeSelector.
    """
    if field.route[-2:-1] == ("nodePlacement",) and field.entries().keys() == {"matchLabels"}:
        return field["matchLabels"]
    inner = embedded_documents(field) if ":" in field.raw else []
    return inner[0].top if len(inner) == 1 else field


def has_pod_shape(field: Field, kind: BlockKind) -> bool:
    """Whether the value is surely meant as a pod's field. Custom resources reuse these names."""
    entries = field.entries()
    match kind:
        case "tolerations":
            items = field.items() or [field]
            return any(
                not item.entries().keys().isdisjoint(TOLERATION_KEYS) for item in items
            ) and (field.is_list or "operator" in entries or "effect" in entries)
        case "nodeSelector":
            # Charts take it as a mapping, or as text with `=` or `:`, and not as a word.
            if _WORD.fullmatch(field.text or "") and _is_chart_value(field, kind):
                return True
            nested = any(entry.is_mapping or entry.is_list for entry in entries.values())
            return bool(entries) and not nested and _NO_LABELS.isdisjoint(entries)
        case "affinity":
            if entries and _TERMS.issuperset(entries):  # The level between is left out.
                return _is_chart_value(field, kind)
            keys = {key.lower() for key in entries}
            return not keys.isdisjoint(_AFFINITY_KEYS) and not any(map(_OWN_SETTING.search, keys))
        case "topologySpreadConstraints":
            return any(item["topologyKey"] or item["maxSkew"] for item in field.items())
    return any(key.startswith(("requiredDuring", "preferredDuring")) for key in entries)


def _is_chart_value(field: Field, name: str) -> bool:
    document = field.document
    is_merged = document.origin is not None and not document.kind
    return field.name == name and (is_merged or field.route[:2] == ("spec", "values"))
