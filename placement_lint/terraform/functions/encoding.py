"""YAML, JSON and Base64. Encoded text keeps the place of each key and value."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.tree import Mapping, Node
from placement_lint.sources.parser import ParseError
from placement_lint.terraform import limits, texts
from placement_lint.terraform.conversion import loosened, to_text
from placement_lint.terraform.decoding import trees_in, value_of
from placement_lint.terraform.functions.table import Site, function
from placement_lint.terraform.values import (
    LOOSE,
    TOO_LARGE,
    Entries,
    InvalidError,
    Items,
    Null,
    Text,
    UndecidedError,
    Unknown,
    Value,
    because,
    is_loose,
    items,
    members,
    pairs,
    rest_of,
)

_ESCAPED_BY_GO = re.compile("[<>&\u2028\u2029]")
_FOLDED_AFTER = 80


def _scalar(value: Value) -> Value:
    """As JSON spells it, which YAML reads too."""
    if isinstance(value, Text | Unknown):
        text = texts.sketch_of(value)
        return texts.like(value, Text(text.span, json.dumps(text.value, ensure_ascii=False)))
    if is_loose(value):
        return Unknown(value.span, LOOSE, to_text(value))
    return Text(value.span, "null") if isinstance(value, Null) else to_text(value)


def _members(value: Items | Entries) -> list[tuple[Value, Value]]:
    """With a placeholder for the members that are not known."""
    return pairs(value) + ([(because(value.rest),) * 2] if value.rest else [])


def _json(value: Value) -> Iterator[Value]:
    if not isinstance(value, Items | Entries):
        text = texts.sketch_of(scalar := _scalar(value))
        safe = _ESCAPED_BY_GO.sub(lambda match: f"\\u{ord(match[0]):04x}", text.value)
        yield texts.like(scalar, Text(text.span, safe))
        return
    opening, closing = "{}" if isinstance(value, Entries) else "[]"
    yield Text(value.span, opening)
    for position, (key, member) in enumerate(_members(value)):
        yield Text(value.span, "," if position else "")
        if isinstance(value, Entries):
            yield from (*_json(key), Text(key.span, ":"))
        yield from _json(member)
    yield Text(value.span, closing)


@function("jsonencode")
def _jsonencode(site: Site, value: Value) -> Value:
    return texts.joined(site.span, _json(value))


def _is_block(value: Value) -> bool:
    return bool(members(value) or rest_of(value))


def _yaml(value: Value, margin: str) -> Iterator[Value]:
    """The value from where the line has got to, with `margin` before each further line."""
    if not isinstance(value, Items | Entries) or not _is_block(value):
        yield from _json(value) if isinstance(value, Items | Entries) else [_scalar(value)]
        yield Text(value.span, "\n")
        return
    for position, (key, member) in enumerate(_members(value)):
        yield Text(value.span, margin if position else "")
        if isinstance(value, Items):
            yield from (Text(member.span, "- "), *_yaml(member, margin + "  "))
            continue
        inner = margin + "  " * isinstance(member, Entries)
        yield from (_scalar(key), Text(key.span, f":\n{inner}" if _is_block(member) else ": "))
        yield from _yaml(member, inner)


@function("yamlencode")
def _yamlencode(site: Site, value: Value) -> Value:
    """Long lines, escapes and lone scalars are spelled otherwise than Terraform spells them."""
    encoded = texts.joined(site.span, _yaml(value, ""))
    if isinstance(encoded, Text):
        is_short = all(len(line) < _FOLDED_AFTER for line in encoded.value.split("\n"))
        is_plain = encoded.value.isascii() and "\\" not in encoded.value
        if not (is_short and is_plain and isinstance(value, Items | Entries)):
            return Unknown(site.span, "the layout of this YAML is not evaluated", encoded)
    return encoded


def _yaml_in(source: Value) -> tuple[list[Node], Unknown | None]:
    """Its documents, and why a part of its text is not known."""
    cause = source if isinstance(source, Unknown) else None
    try:
        return trees_in(texts.sketch_of(source)), cause
    except ParseError:
        raise UndecidedError(cause or "its text cannot be read as YAML") from None


@function("yamldecode")
def _yamldecode(_: Site, source: Value) -> Value:
    roots, cause = _yaml_in(source)
    if len(roots) != 1:
        raise UndecidedError(cause or "its text is not one YAML document")
    return loosened(value_of(roots[0], cause)) if cause else value_of(roots[0])


@function("jsondecode")
def _jsondecode(site: Site, source: Value) -> Value:
    try:
        if not isinstance(source, Unknown):
            json.loads(to_text(source).value)
    except ValueError:
        raise InvalidError("the text is not JSON") from None
    return _yamldecode(site, source)


@function("base64encode")
def base64encode(_: Site, value: Value) -> Value:
    if isinstance(value, Unknown):
        return replace(because(value), encodes=value)
    text = to_text(value)
    if len(text.value) > limits.CHARACTERS:
        raise UndecidedError(TOO_LARGE)
    encoded = base64.b64encode(text.value.encode("utf-8", "replace")).decode()
    return Text(value.span, encoded, encodes=text)


def _register_hash(name: str) -> None:
    def digest(_: Site, value: Value) -> Value:
        data = to_text(value).value.encode("utf-8", "replace")
        return Text(value.span, hashlib.new(name, data, usedforsecurity=False).hexdigest())

    function(name)(digest)


for _name in ("md5", "sha1", "sha256"):  # Pools are named for a hash of their settings.
    _register_hash(_name)


@function("base64decode")
def _base64decode(_: Site, value: Value) -> Value:
    if isinstance(value, Text | Unknown) and value.encodes:
        return value.encodes
    try:
        return Text(value.span, base64.b64decode(to_text(value).value, validate=True).decode())
    except ValueError:
        raise UndecidedError("the text is not plain Base64") from None


@function("provider::kubernetes::manifest_decode_multi")
def _manifest_decode_multi(site: Site, source: Value) -> Value:
    roots, cause = _yaml_in(source)
    objects = [value_of(root, cause) for root in roots if isinstance(root, Mapping)]
    if cause and not objects:
        raise UndecidedError(cause)
    return items(site.span, objects)


function("provider::kubernetes::manifest_decode")(_yamldecode)
function("provider::kubernetes::manifest_encode")(_yamlencode)
