"""The resources in the output of `terraform show -json`, for a state or a plan.

The file holds secrets, may be huge, and is usually one line. So it is read as plain JSON, every
value is placed at its resource's address, and no message quotes it.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from placement_lint.model.document import Document, Field
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence, Span

_HEADER = re.compile(r'\s*\{[^{\[]{0,2000}"(?:format|terraform)_version"\s*:')
_ADDRESS = re.compile(r'"address"\s*:\s*("(?:[^"\\]|\\.){0,2000}")')
_DEEPEST_FIELD = 12


class Resource(NamedTuple):
    """`masks` mirror `values`, with true for what is sensitive or not known until applied."""

    address: str
    type: str
    values: Any
    masks: tuple[Any, ...]


def is_terraform_json(text: str) -> bool:
    if _HEADER.match(text):
        return True
    # A tool that sorts the keys may put a mapping first.
    return (
        text[:100].lstrip()[:1] == "{"
        and '"terraform_version"' in text
        and '"apiVersion"' not in text[:100]
    )


@dataclass
class TerraformFile:
    text: str
    path: str

    @cached_property
    def _top(self) -> dict[str, Any]:
        try:
            top = _mapping(json.loads(self.text))
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", 1)
            raise PlacementLintError(f"{self.path}:{line}: cannot be read as JSON") from None
        if "format_version" not in top and "lineage" in top:
            raise PlacementLintError(
                f"{self.path}: is a raw state file; give the output of `terraform show -json`"
            )
        return top

    @property
    def is_plan(self) -> bool:
        return "planned_values" in self._top or "resource_changes" in self._top

    def after(self) -> list[Resource]:
        """The resources of a state, or of a plan once it is applied."""
        return self._resources(
            self._top.get("planned_values" if self.is_plan else "values"), "after"
        )

    def before(self) -> list[Resource]:
        return self._resources(_mapping(self._top.get("prior_state")).get("values"), "before")

    def _resources(self, snapshot: Any, side: str) -> list[Resource]:
        """A snapshot leaves out what is not known yet. Only the list of changes tells which."""
        found = {}
        for entry in _managed(_in_modules(snapshot)):
            masks = (entry.get("sensitive_values"),)
            found[entry["address"]] = _resource(entry, entry.get("values"), masks)
        for entry in _managed(_mappings(self._top.get("resource_changes"))):
            change = _mapping(entry.get("change"))
            if side == "before" and isinstance(moved := entry.get("previous_address"), str):
                found.pop(moved, None)
            if "deposed" not in entry and side in change:
                both = (change.get(f"{side}_unknown"), change.get(f"{side}_sensitive"))
                found[entry["address"]] = _resource(entry, change[side], both)
        return [found[key] for key in sorted(found) if isinstance(found[key].values, dict)]

    def field(self, resource: Resource) -> Field:
        """The resource's values, as a document that may not be quoted."""
        span = self._spans.get(json.dumps(resource.address)) or Span(self.path, 1, 1, 1, 1)
        root = _node(resource.values, resource.masks, span, _DEEPEST_FIELD)
        return Document(root, quotable=False).top

    @cached_property
    def _spans(self) -> dict[str, Span]:
        """Where each address, as JSON spells it, first occurs."""
        spans: dict[str, Span] = {}
        line, line_start, seen = 1, 0, 0
        for match in _ADDRESS.finditer(self.text):
            start, end = match.span(1)
            if breaks := self.text.count("\n", seen, start):
                line, line_start = line + breaks, self.text.rindex("\n", seen, start) + 1
            seen = start
            span = Span(self.path, line, start - line_start + 1, line, end - line_start + 1)
            spans.setdefault(match[1], span)
        return spans


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _mappings(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _in_modules(snapshot: Any) -> list[dict[str, Any]]:
    entries, modules = [], [_mapping(_mapping(snapshot).get("root_module"))]
    while modules:
        module = modules.pop()
        entries += _mappings(module.get("resources"))
        modules += _mappings(module.get("child_modules"))
    return entries


def _managed(entries: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Not data sources, and not objects that wait to be destroyed."""
    for entry in entries:
        live = entry.get("mode") != "data" and "deposed_key" not in entry
        if live and isinstance(entry.get("address"), str):
            yield entry


def _resource(entry: dict[str, Any], values: Any, masks: tuple[Any, ...]) -> Resource:
    return Resource(entry["address"], str(entry.get("type")), values, masks)


def _node(value: Any, masks: tuple[Any, ...], span: Span, depth: int) -> Node:
    if depth == 0 or any(mask is True for mask in masks):
        return Opaque(span)
    if isinstance(value, dict):
        maps = [_mapping(mask) for mask in masks]
        masked = (key for mask in maps for key, inner in mask.items() if inner is True)
        entries = {
            key: (span, _node(value.get(key), tuple(m.get(key) for m in maps), span, depth - 1))
            for key in (*value, *masked)
        }
        return Mapping(span, entries)
    if isinstance(value, list):
        lists = [mask for mask in masks if isinstance(mask, list)]
        items = [
            _node(item, tuple(mask[i] for mask in lists if i < len(mask)), span, depth - 1)
            for i, item in enumerate(value)
        ]
        return Sequence(span, items)
    return Scalar(span, value, value if isinstance(value, str) else json.dumps(value))
