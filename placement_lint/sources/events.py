"""Text to YAML events, bridging what kubectl reads and this libyaml refuses."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from _ruamel_yaml import CParser
from ruamel.yaml import events
from ruamel.yaml.error import MarkedYAMLError

# Private-use characters stand in, one for one, for the colon of `[nginx:1.0]` and the backslash of
# `"it\'s"`, so that no column moves.
_COLON, _BACKSLASH = "\uf8f0", "\uf8f1"
_CURABLE = ("found unexpected ':'", "found unknown escape character")
_INNER_COLON = re.compile(r""":(?:(?<![\s"']:)|(?<=\w :))(?=\S)""")
_ESCAPED_QUOTE = re.compile(r"\\(?<!\\\\)((?:\\\\)*+)(?=')")

_JSON_SPACE = re.compile(r"[ \t\r\n]*")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\n{}\[\]]|[-+.\w]+')


def events_of(text: str) -> Iterator[Any]:
    """The C parser's events. Raises ruamel's errors."""
    seen = 0
    try:
        for event in iter(CParser(text).get_event, None):
            seen += 1
            yield event
    except MarkedYAMLError as error:
        if error.problem not in _CURABLE or _COLON in text or _BACKSLASH in text:
            raise
        disguised = _ESCAPED_QUOTE.sub(rf"\1{_BACKSLASH}", _INNER_COLON.sub(_COLON, text))
        for event in islice(iter(CParser(disguised).get_event, None), seen, None):
            if type(event) is events.ScalarEvent:
                backslash = "" if event.style == '"' else "\\"
                event.value = event.value.replace(_COLON, ":").replace(_BACKSLASH, backslash)
            yield event


def is_json(text: str) -> bool:
    """Whether the text is one or more JSON objects or arrays."""
    decoder = json.JSONDecoder(object_pairs_hook=len, parse_int=len)  # The values are not needed.
    position = _after_space(text, 0)
    try:
        while text.startswith(("{", "["), position):
            position = _after_space(text, decoder.raw_decode(text, position)[1])
    except (ValueError, RecursionError):
        return False
    return position == len(text)


def _after_space(text: str, position: int) -> int:
    space = _JSON_SPACE.match(text, position)
    return space.end() if space else position


class _Mark(NamedTuple):
    index: int  # type: ignore[assignment]
    line: int
    column: int


def json_events(text: str) -> Iterator[Any]:
    """The events of text that `is_json`.

    This is the slow way, for JSON that is not YAML: surrogate pairs, very long keys, a line break
    before a colon, a leading tab, or several objects on one line.
    """
    line = line_start = depth = 0
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line, line_start = line + 1, match.end()
            continue
        marks = [_Mark(index, line, index - line_start) for index in match.span()]
        if not depth:
            yield events.DocumentStartEvent(*marks)
        depth += (token in "{[") - (token in "}]")
        yield _json_event(token, *marks)
        if not depth:
            yield events.DocumentEndEvent(*marks)


def _json_event(token: str, start: _Mark, end: _Mark) -> Any:
    match token[0]:
        case "{":
            return events.MappingStartEvent(None, None, True, start, end, flow_style=True)
        case "[":
            return events.SequenceStartEvent(None, None, True, start, end, flow_style=True)
        case "}":
            return events.MappingEndEvent(start, end)
        case "]":
            return events.SequenceEndEvent(start, end)
        case '"':
            # Like Go, take half a surrogate pair for U+FFFD.
            text = json.loads(token).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            return events.ScalarEvent(None, None, True, text, start, end, style='"')
    return events.ScalarEvent(None, None, True, token, start, end, style="")
