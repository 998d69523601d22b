"""Whether a patch is meant for an object."""

import re
from dataclasses import dataclass
from functools import lru_cache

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
            patch.kind == self.source.kind
            and patch.name in self.names
            and patch.group == self.source.group
            and patch.top["metadata"]["namespace"].raw in ("", *self.namespaces)
        )

    def is_selected_by(self, target: Field) -> bool:
        source = self.source
        return (
            _matches(target["name"].raw, self.names)
            and _matches(target["kind"].raw, [source.kind])
            and _matches(target["namespace"].raw, self.namespaces)
            and _matches(target["group"].raw, [source.group])
            and _matches(target["version"].raw, [source.top["apiVersion"].raw.rpartition("/")[2]])
            and _selects(target["labelSelector"].raw, self.value["metadata"]["labels"])
            and _selects(target["annotationSelector"].raw, self.value["metadata"]["annotations"])
        )


def _matches(pattern: str, texts: list[str]) -> bool:
    """A pattern that Python cannot run safely is taken to match; the output has the last word."""
    if not pattern or pattern in texts or (compiled := _compiled(pattern)) is None:
        return True
    return any(compiled.fullmatch(text[:_LONGEST]) for text in texts)


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> re.Pattern[str] | None:
    if len(pattern) > _LONGEST or _REPEATED_GROUP_OR_ODD_SET.search(pattern):
        return None
    if len(_REPETITION.findall(pattern)) > _MOST_REPETITIONS:
        return None
    try:
        return re.compile(pattern)
    except (re.error, OverflowError):
        return None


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
