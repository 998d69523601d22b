"""Functions on strings. Those that Helm values pass through also work on a sketch."""

import re
from collections.abc import Callable, Iterator
from math import comb

from placement_lint.terraform import limits, texts
from placement_lint.terraform.conversion import to_integer, to_text
from placement_lint.terraform.functions.table import Site, all_items, function
from placement_lint.terraform.values import (
    TOO_LARGE,
    Bool,
    Entry,
    InvalidError,
    Items,
    Null,
    Number,
    Text,
    UndecidedError,
    Unknown,
    Value,
    entries,
    items,
)

_VERB = re.compile(r"(%(?:%|[^a-zA-Z%]*[a-zA-Z]?))")
_PLAIN_VERB = re.compile(r"%([-0]?(?:[1-9][0-9]?)?)([sdv])")
# Go matches in linear time and Python does not, so a repeated group with a choice in it is refused.
_RISKY = re.compile(r"[*+?}|][^(]*\)[*+{]|\)\)+[*+{]|\\[1-9pPzQCZ]|\(\?[=!<(#>]|\[:|[*+?}]\+")
_REFERENCE = re.compile(r"\$(?:(\$)|\{(\w+)\}|(\w+))")


def ascii_text(value: Value) -> str:
    """Terraform counts and cases other characters by tables that Python does not share."""
    if not (text := to_text(value).value).isascii():
        raise UndecidedError("the text is not ASCII")
    return text


def _register_change(name: str, change: Callable[[str], str]) -> None:
    function(name)(lambda _, value: Text(value.span, change(ascii_text(value))))


_register_change("lower", str.lower)
_register_change("upper", str.upper)
_register_change("title", lambda text: re.sub(r"\b[a-z]", lambda match: match[0].upper(), text))
_register_change("strrev", lambda text: text[::-1])


def _register_test(name: str, test: Callable[[str, str], bool]) -> None:
    function(name)(lambda site, a, b: Bool(site.span, test(to_text(a).value, to_text(b).value)))


_register_test("startswith", str.startswith)
_register_test("endswith", str.endswith)
_register_test("strcontains", str.__contains__)


def _trimmed(value: Value, left: Callable[[str], str], right: Callable[[str], str]) -> Value:
    text = texts.sketch_of(value)
    start = len(text.value) - len(rest := left(text.value))
    return texts.like(value, texts.cut(text, start, start + len(right(rest))))


@function("trimspace")
def _trimspace(_: Site, value: Value) -> Value:
    return _trimmed(value, str.lstrip, str.rstrip)


@function("chomp")
def _chomp(_: Site, value: Value) -> Value:
    return _trimmed(value, str, lambda text: text.rstrip("\r\n"))


@function("trim")
def _trim(_: Site, value: Value, characters: Value) -> Value:
    these = to_text(characters).value
    return _trimmed(to_text(value), lambda t: t.lstrip(these), lambda t: t.rstrip(these))


@function("trimprefix")
def _trimprefix(_: Site, value: Value, prefix: Value) -> Value:
    return _trimmed(to_text(value), lambda text: text.removeprefix(to_text(prefix).value), str)


@function("trimsuffix")
def _trimsuffix(_: Site, value: Value, suffix: Value) -> Value:
    return _trimmed(to_text(value), str, lambda text: text.removesuffix(to_text(suffix).value))


@function("substr")
def _substr(_: Site, value: Value, offset: Value, length: Value) -> Value:
    text, start, count = ascii_text(value), to_integer(offset), to_integer(length)
    if start < 0 and (count == 0 or start < -len(text)):
        raise UndecidedError("it starts before the text")
    return Text(value.span, text[start:] if count < 0 else text[start:][:count])


@function("split")
def _split(site: Site, separator: Value, value: Value) -> Value:
    by, text = to_text(separator).value, to_text(value)
    if (text.value.count(by) if by else len(text.value)) > limits.SIZE:
        raise UndecidedError(TOO_LARGE)
    parts, start = [], 0
    for part in text.value.split(by) if by else ascii_text(text):
        parts.append(texts.cut(text, start, start + len(part)))
        start += len(part) + len(by)
    return items(site.span, parts, "list")


@function("join")
def _join(site: Site, separator: Value, first: Value, *others: Value) -> Value:
    held = [item for one in (first, *others) for item in all_items(one)]
    between = to_text(separator)
    parts = [part for item in held for part in (between, item)]
    return texts.joined(held[0].span if held else site.span, parts[1:])


def _substituted(value: Value, found: Iterator[tuple[int, int, Value]]) -> Value:
    """The text with each stretch replaced."""
    text = texts.sketch_of(value)

    def parts() -> Iterator[Value]:
        done = 0
        for start, end, new in found:
            yield from (texts.cut(text, done, start), new)
            done = end
        yield texts.cut(text, done, len(text.value))

    whole = texts.joined(text.span, parts())
    return whole if isinstance(whole, Unknown) else texts.like(value, to_text(whole))


@function("indent")
def _indent(_: Site, width: Value, value: Value) -> Value:
    if not 0 <= (count := to_integer(width)) < 1000:
        raise UndecidedError(TOO_LARGE)
    text = texts.sketch_of(value)
    margin = Text(text.span, " " * count)
    return _substituted(value, ((m.end(), m.end(), margin) for m in re.finditer("\n", text.value)))


@function("replace")
def _replace(_: Site, value: Value, old: Value, new: Value) -> Value:
    sought = to_text(old).value
    if len(sought) > 1 and sought[0] == sought[-1] == "/":
        form = to_text(new).value
        found = _matches(sought[1:-1], to_text(value).value)
        return _substituted(value, ((*m.span(), Text(new.span, _expand(m, form))) for m in found))
    if isinstance(value, Unknown) and (not value.sketch or sought in texts.HOLE):
        raise UndecidedError(value)
    places = re.finditer(re.escape(sought), texts.sketch_of(value).value)
    by = texts.like(new, texts.sketch_of(new))
    return _substituted(value, ((*match.span(), by) for match in places))


def _expand(match: re.Match[str], form: str) -> str:
    """Mirrors `Regexp.Expand`."""
    groups = {str(i): text for i, text in enumerate((match[0], *match.groups()))}
    groups |= match.groupdict()
    if form.count("$") * len(match[0]) > limits.CHARACTERS:
        raise UndecidedError(TOO_LARGE)
    return _REFERENCE.sub(lambda ref: ref[1] or groups.get(ref[2] or ref[3]) or "", form)


def _matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """As Go finds them: an empty match right after another does not count."""
    repeats, choices = len(re.findall(r"[*+{]", pattern)), len(re.findall(r"[?|]", pattern))
    effort = comb(len(text) + repeats + 1, repeats + 1) * 2 ** min(choices, 64)
    if _RISKY.search(pattern) or "[[" in pattern or effort > 10**8:
        raise UndecidedError("the regular expression is not evaluated")
    if "(?m" not in pattern:
        pattern = re.sub(r"\\.|\[(?:\\.|[^]])*]|(\$)", lambda m: r"\Z" if m[1] else m[0], pattern)
    try:
        compiled = re.compile(pattern, re.ASCII)
    except (re.error, OverflowError):
        raise UndecidedError("the regular expression is not evaluated") from None
    position, last_end = 0, -1
    while position <= len(text) and (match := compiled.search(text, position)):
        if match[0] or match.start() != last_end:
            yield match
        position, last_end = match.end() + (not match[0]), match.end()


def _captures(match: re.Match[str], of: Value) -> Value:
    def capture(text: str | None) -> Value:
        return Null(of.span) if text is None else Text(of.span, text)

    if named := match.groupdict():
        return entries(of.span, {k: Entry(of.span, capture(v)) for k, v in named.items()})
    return items(of.span, map(capture, match.groups())) if match.groups() else capture(match[0])


@function("regex")
def _regex(_: Site, pattern: Value, value: Value) -> Value:
    for match in _matches(to_text(pattern).value, to_text(value).value):
        return _captures(match, value)
    raise InvalidError("the pattern does not match")


@function("regexall")
def _regexall(site: Site, pattern: Value, value: Value) -> Value:
    found = _matches(to_text(pattern).value, to_text(value).value)
    return items(site.span, (_captures(match, value) for match in found), "list")


@function("format")
def _format(site: Site, form: Value, *arguments: Value) -> Value:
    text, left = to_text(form), list(arguments)
    parts: list[Value] = []
    for position, part in enumerate(_VERB.split(text.value)):
        if position % 2 == 0 or part == "%%":
            parts.append(Text(text.span, part.replace("%%", "%")))
        elif not (verb := _PLAIN_VERB.fullmatch(part)):
            raise UndecidedError(f"the format {part} is not evaluated")
        elif not left:
            raise InvalidError("the format needs more arguments")
        else:
            parts.append(_formatted(left.pop(0), *verb.groups()))
    if left:
        raise InvalidError("the format has too many arguments")
    is_glue = arguments and not any(map(str.isalnum, _VERB.sub("", text.value)))
    return texts.joined(arguments[0].span if is_glue else site.span, parts)


def _formatted(value: Value, width: str, verb: str) -> Value:
    if verb == "d":
        return Text(value.span, f"%{width}d" % to_integer(value))
    is_small = isinstance(value, Number) and re.fullmatch("-?[0-9]{1,6}", to_text(value).value)
    if verb == "v" and not (is_small or isinstance(value, Text | Bool | Unknown)):
        raise UndecidedError("the format %v is evaluated only for plain values")
    if not width:
        return texts.like(value, texts.sketch_of(value))
    if width.startswith("0") or not isinstance(value, Text):
        raise UndecidedError("the padding is not evaluated")
    return Text(value.span, f"%{width}s" % ascii_text(value))


@function("formatlist")
def _formatlist(site: Site, form: Value, *arguments: Value) -> Value:
    for one in arguments:
        if isinstance(one, Unknown) and not one.sketch:
            raise UndecidedError(one)
    lengths = {len(all_items(one)) for one in arguments if isinstance(one, Items)} or {1}
    if len(lengths) > 1:
        raise InvalidError("the lists differ in length")
    rows = (
        [one.items[i] if isinstance(one, Items) else one for one in arguments]
        for i in range(lengths.pop())
    )
    return items(site.span, (_format(site, form, *row) for row in rows), "list")
