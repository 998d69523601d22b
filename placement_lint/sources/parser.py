"""One YAML document to a located tree.

The tree is built from the C parser's events. That is several times faster than ruamel's loaders,
needs no recursion, and lets depth and alias expansion be counted on the way.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from sys import intern
from typing import Any

from _ruamel_yaml import CParser
from ruamel.yaml import events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from placement_lint.model.document import Duplicate
from placement_lint.model.tree import Entries, Mapping, Node, Opaque, Scalar, Sequence, Span
from placement_lint.sources import limits
from placement_lint.sources.events import events_of, is_json, json_events
from placement_lint.sources.scalars import as_key, resolve

_CORE_TAG = "tag:yaml.org,2002:"
_RESOLVED_TAGS = {_CORE_TAG + name for name in ("bool", "int", "float", "null", "merge")}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_ALIAS = re.compile(r"\*[\w-]")
_CHARACTERS_PER_VALUE = 32  # An alias to a long string costs as much as one to many values.
_new_span = tuple.__new__  # Skips NamedTuple's Python-level constructor, on the hottest path.


class ParseError(Exception):
    """`since` is the line where the construct that broke began."""

    def __init__(self, problem: str, span: Span, since: int = 0) -> None:
        super().__init__(problem)
        self.problem = problem
        self.span = span
        self.since = since or span.line


class LimitError(ParseError):
    """The document is past one of the `limits`."""


@dataclass(slots=True)
class Tree:
    root: Node
    duplicates: list[Duplicate] = field(default_factory=list)
    custom_tag: str = ""
    templated: bool = False
    """An unquoted `{{ ... }}` parsed as a mapping inside a mapping."""


@dataclass(slots=True)
class _Open:
    """A collection whose end has not come yet. A mapping's keys and values alternate."""

    start: Any
    first_value: int
    children: list[Node]
    end: Span | None = None
    height: int = 0


def is_plainly_valid(text: str) -> bool:
    """Whether `Parser.parse` is sure to succeed. Making no events, it is ten times as fast."""
    if text.count("[") + text.count("{") > limits.DEPTH // 2 or _ALIAS.search(text):
        return False
    if "<<" in text or " " * (limits.DEPTH // 4) in text or "- - " in text or "? " in text:
        return False
    try:
        CParser(text).raw_parse()
    except (YAMLError, UnicodeError):
        return False
    return True


def _bulk(first: Any, last: Any) -> int:
    return int(last.end_mark.index - first.start_mark.index) // _CHARACTERS_PER_VALUE


class Parser:
    """Parses the documents of one file, which share one budget for alias expansion.

    `shift` is added to every column. With `pinned`, every node gets that span instead of its own:
    both serve YAML inside a string.
    """

    def __init__(self, path: str, shift: int = 0, pinned: Span | None = None) -> None:
        self._path = path
        self._shift = shift + 1
        self._pinned = pinned
        self._aliased = self._allowance = 0

    def parse(self, text: str, first_line: int = 1) -> list[Tree]:
        """The trees in `text`, which starts at `first_line` of the file. Raises `ParseError`."""
        self._text, self._first_line = text, first_line
        self.__dict__.pop("_lines", None)
        earned = self._allowance + limits.ALIASED_PER_CHARACTER * len(text)
        self._allowance = min(earned, limits.ALIASED_VALUES)
        try:
            return self._build_either(text)
        except MarkedYAMLError as error:
            mark = error.problem_mark
            since = (error.context_mark or mark).line + first_line
            problem = " ".join(filter(None, (error.problem, error.context)))
            raise ParseError(problem, self._point(mark.line, mark.column), since) from None
        except (ReaderError, UnicodeError):
            before = _UNPRINTABLE.split(text, maxsplit=1)[0]
            point = self._point(before.count("\n"), len(before.rpartition("\n")[2]))
            raise ParseError("found a control character or binary data", point) from None

    def _build_either(self, text: str) -> list[Tree]:
        try:
            return self._build(events_of(text))
        except YAMLError:
            if not is_json(text):
                raise
        return self._build(json_events(text))

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    def _point(self, line: int, column: int) -> Span:
        """One character; the last one, if the text ended too soon."""
        last = self._text.rstrip().count("\n")
        if line > last:
            line, column = last, max(len(self._lines[last].rstrip()) - 1, 0)
        line, column = line + self._first_line, column + self._shift
        return self._pinned or Span(self._path, line, column, line, column + 1)

    def _span(self, start: Any, end: Any) -> Span:
        line, shift = self._first_line, self._shift
        return self._pinned or _new_span(
            Span,
            (
                self._path,
                start.line + line,
                start.column + shift,
                end.line + line,
                end.column + shift,
            ),
        )

    def _build(self, stream: Iterable[Any]) -> list[Tree]:
        trees: list[Tree] = []
        anchors: dict[str, tuple[Node, int, int]] = {}
        stack: list[_Open] = []
        children: list[Node] = []
        values = 0
        node: Node
        path, line, shift, pinned = (self._path,), self._first_line, self._shift, self._pinned
        for event in stream:
            kind = type(event)
            if kind is events.ScalarEvent:
                if event.style or event.ctag is not None or pinned:
                    node = self._scalar(event)
                else:  # Most events, so `_scalar` and `_span` are written out.
                    start, end, text = event.start_mark, event.end_mark, intern(event.value)
                    ends = (
                        start.line + line,
                        start.column + shift,
                        end.line + line,
                        end.column + shift,
                    )
                    node = Scalar(_new_span(Span, path + ends), resolve(text), text)
                values += 1
                if event.anchor:
                    anchors[event.anchor] = (node, 1 + _bulk(event, event), 0)
            elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
                children = []
                stack.append(_Open(event, values, children))
                values += 1
                if len(stack) > limits.DEPTH:
                    self._check_depth(len(stack) - 1, event)
                continue
            elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
                done = stack.pop()
                node = self._collection(done, event)
                children = (outer := stack[-1]).children
                if outer.height <= done.height:
                    outer.height = done.height + 1
                if done.start.anchor:
                    size = values - done.first_value + _bulk(done.start, event)
                    anchors[done.start.anchor] = (node, size, done.height + 1)
            elif kind is events.AliasEvent:
                node, size, height = self._alias(event, anchors)
                values += size
                self._check_depth(len(stack) - 1 + height, event)
                stack[-1].height = max(stack[-1].height, height)
                stack[-1].end = self._span(event.start_mark, event.end_mark)
            elif kind is events.DocumentStartEvent:
                anchors, children = {}, []
                stack = [_Open(event, 0, children)]
                self._tree = Tree(Opaque(self._span(event.start_mark, event.end_mark)))
                continue
            else:
                if kind is events.DocumentEndEvent:
                    self._tree.root = children[0]
                    trees.append(self._tree)
                continue
            children.append(node)
        return trees

    def _check_depth(self, depth: int, event: Any) -> None:
        if depth > limits.DEPTH:
            span = self._span(event.start_mark, event.end_mark)
            raise LimitError(f"it is nested more than {limits.DEPTH} levels deep", span)

    def _alias(
        self, event: Any, anchors: dict[str, tuple[Node, int, int]]
    ) -> tuple[Node, int, int]:
        """The anchored node, with the number of values in it and its height."""
        span = self._span(event.start_mark, event.end_mark)
        if event.anchor not in anchors:
            problem = f"the alias *{event.anchor} is inside its own anchor, or has none before it"
            raise ParseError(problem, span)
        node, size, _ = anchored = anchors[event.anchor]
        node.shared = True
        self._aliased += size
        if self._aliased > self._allowance:
            raise LimitError("its aliases expand to too many values", span)
        return anchored

    def _scalar(self, event: Any) -> Node:
        text, style = event.value, event.style
        span = self._span(event.start_mark, event.end_mark)
        if event.ctag is not None:
            if self._is_custom(event):
                return Opaque(span)
            return Scalar(span, resolve(text) if event.tag in _RESOLVED_TAGS else text, text, style)
        if not style:
            return Scalar(span, resolve(text), text)
        if style in "|>" and not self._pinned:
            return self._block_scalar(event, span)
        return Scalar(span, text, text, style)

    def _block_scalar(self, event: Any, span: Span) -> Scalar:
        """The parser ends a block scalar at the next token; we end it with its last character."""
        first, end = event.start_mark.line, event.end_mark
        last = min(end.line if end.column else end.line - 1, len(self._lines) - 1)
        while last > first and not self._lines[last].strip():
            last -= 1
        line = self._lines[last].rstrip()
        indent = len(line) - len(event.value.rstrip().rpartition("\n")[2]) + self._shift - 1
        span = Span(*span[:3], last + self._first_line, len(line) + self._shift)
        return Scalar(span, event.value, event.value, event.style, indent)

    def _is_custom(self, event: Any) -> bool:
        custom = event.tag != "!" and not event.tag.startswith(_CORE_TAG)
        if custom:
            self._tree.custom_tag = self._tree.custom_tag or event.tag
        return bool(custom)

    def _collection(self, done: _Open, end: Any) -> Node:
        start, children = done.start, done.children
        flow = bool(start.flow_style)
        if flow or self._pinned:
            span = self._span(start.start_mark, end.end_mark)
        else:  # A block ends with its last child, which for an alias is not where its node stands.
            mark, last = start.start_mark, children[-1].span[3:]
            begins = (self._path, mark.line + self._first_line, mark.column + self._shift)
            span = _new_span(Span, begins + (max(last, done.end[3:]) if done.end else last))
        if start.ctag is not None and self._is_custom(start):
            return Opaque(span)
        if type(start) is events.SequenceStartEvent:
            return Sequence(span, children, flow)
        return self._mapping(span, children, flow)

    def _mapping(self, span: Span, children: list[Node], flow: bool) -> Node:
        entries: Entries = {}
        mapping = Mapping(span, entries, flow)
        merged: set[str] = set()
        pairs = iter(children)
        for key, value in zip(pairs, pairs, strict=True):
            if type(key) is not Scalar:
                self._tree.templated |= type(key) is Mapping and key.flow
                return Opaque(mapping.span)
            name = word if type(word := key.value) is str else as_key(word)
            if name == "<<" and not key.style:
                # kubectl applies a merge where it stands, so it overrides the keys before it.
                # Among several merged mappings the first wins.
                for source in reversed(value.items) if type(value) is Sequence else (value,):
                    if type(source) is not Mapping:
                        return self._bad_merge(mapping, key, source)
                    entries.update(source.entries)
                    merged.update(source.entries)
                continue
            if name in entries and name not in merged:
                self._tree.duplicates.append(Duplicate(name, mapping, *entries[name]))
            if merged:
                merged.discard(name)
            entries[name] = (key.span, value)
        return mapping

    def _bad_merge(self, mapping: Mapping, key: Scalar, source: Node) -> Opaque:
        if type(source) is Opaque:
            return Opaque(mapping.span)
        raise ParseError("a merge key needs a mapping or a list of mappings", key.span)
