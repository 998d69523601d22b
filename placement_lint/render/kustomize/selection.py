"""Whether a patch is meant for an object."""

import re
from dataclasses import dataclass

from placement_lint.model.document import Document, Field
from placement_lint.render.merging import Layered

_REQUIREMENT = re.compile(r"(!?)\s*([\w./-]+)\s*(?:(!=|==?)\s*([\w.-]*)|(in|notin)\s*\(([^)]*)\))?")
_REPETITION = re.compile(r"[*+?{]")
_REPEATED_GROUP_OR_ODD_SET = re.compile(r"\)[*+{]|\[.*(?:\[[:\[]|--|&&|\|\||~~)|\[\[", re.S)
_MOST_REPETITIONS = 3
_LONGEST = 253


@dataclass
class Subject:
    """An object on its way through a build. It answers to every name that it has had."""

    source: Document
    value: Layered
    names: list[str]
    namespaces: list[str]
    is_generated: bool = False

    @classmethod
    def of(cls, source: Document) -> "Subject":
        namespace = source.top["metadata"]["namespace"].raw
        return cls(source, Layered(source.top), [source.name], [namespace or "default"])

    def is_named_by(self, patch: Document) -> bool:
        """For a strategic merge patch that has no target."""
        return (
            (patch.group, patch.kind) == (self.source.group, self.source.kind)
            and patch.name in self.names
            and patch.top["metadata"]["namespace"].raw in ("", *self.namespaces)
        )

    def is_selected_by(self, target: Field) -> bool:
        candidates = {
            "kind": [self.source.kind],
            "name": self.names,
            "namespace": self.namespaces,
            "group": [self.source.group],
            "version": [self.source.top["apiVersion"].raw.rpartition("/")[2]],
        }
        metadata = self.value["metadata"]
        return (
            all(_matches(target[key].raw, texts) for key, texts in candidates.items())
            and _selects(target["labelSelector"].raw, metadata["labels"])
            and _selects(target["annotationSelector"].raw, metadata["annotations"])
        )


def _matches(pattern: str, texts: list[str]) -> bool:
    """A pattern that Python cannot run safely is taken to match; the output has the last word."""
    if not pattern or pattern in texts:
        return True
    if len(pattern) > _LONGEST or _REPEATED_GROUP_OR_ODD_SET.search(pattern):
        return True
    if len(_REPETITION.findall(pattern)) > _MOST_REPETITIONS:
        return True
    try:
        return any(re.fullmatch(pattern, text[:_LONGEST]) for text in texts)
    except (re.error, OverflowError):
        return True


def _selects(selector: str, labels: Layered) -> bool:
    for absent, key, comparison, value, membership, values in _REQUIREMENT.findall(selector):
        label = labels[key].source.raw if labels[key] else None
        if comparison:
            holds = (label == value) != (comparison == "!=")
        elif membership:
            holds = (label in values.replace(" ", "").split(",")) == (membership == "in")
        else:
            holds = (label is None) == bool(absent)
        if not holds:
            return False
    return True
