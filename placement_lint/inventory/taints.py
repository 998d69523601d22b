"""Taints in their several spellings. Each reader yields None for a taint that it cannot read."""

from collections.abc import Iterator, Mapping

from placement_lint.inventory.reading import said, string
from placement_lint.model.document import Field
from placement_lint.model.pod import EFFECTS
from placement_lint.model.pool import Taint
from placement_lint.scheduling.validation.names import key_fault, value_fault

Taints = Iterator[Taint | None]

KUBERNETES = {effect: effect for effect in EFFECTS}
UPPER_CASE = dict(zip(("NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"), EFFECTS, strict=True))
HYPHENATED = dict(zip(("no-schedule", "prefer-no-schedule", "no-execute"), EFFECTS, strict=True))


def from_objects(field: Field, effects: Mapping[str, str] = KUBERNETES) -> Taints:
    """A list of `{key, value, effect}`."""
    if said(field) and not field.is_list:
        yield None
    for item in field.items():
        yield from_object(item, effects)


def from_strings(field: Field) -> Taints:
    """A list of `key=value:Effect`."""
    if said(field) and not field.is_list:
        yield None
    for item in field.items():
        yield from_text(item, item.text or "")


def from_map(field: Field) -> Taints:
    """A mapping of each key to `value:Effect`, or to the effect alone."""
    if said(field) and not field.is_mapping:
        yield None
    for key, entry in field.entries().items():
        value, _, effect = (entry.text or "").rpartition(":")
        yield _valid(entry, key, value, effect)


def from_flag(field: Field) -> Taints:
    """The kubelet's `--register-with-taints`: `key=value:Effect`, joined by commas."""
    text = string(field)
    if text is None:
        yield None
    elif text:
        yield from (from_text(field, part.strip()) for part in text.split(","))


def from_object(item: Field, effects: Mapping[str, str] = KUBERNETES) -> Taint | None:
    effect = effects.get(item["effect"].raw, "")
    return _valid(item, item["key"].text or "", string(item["value"]), effect)


def from_text(at: Field, text: str) -> Taint | None:
    subject, _, effect = text.rpartition(":")
    key, _, value = subject.partition("=")
    return _valid(at, key, value, effect)


def _valid(at: Field, key: str, value: str | None, effect: str) -> Taint | None:
    if value is None or effect not in EFFECTS or key_fault(key) or value_fault(value):
        return None
    return Taint(at, key, value, effect)
