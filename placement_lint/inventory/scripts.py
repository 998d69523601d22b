"""The commands of a shell script that make nodes, as documents. Nothing is run.

Each has a `kind`, its `name`, and its `flags`. `rest` is there if a variable may add more flags.
"""

import re
from collections import Counter
from collections.abc import Iterator

from placement_lint.inventory.declarations.commands import COMMANDS
from placement_lint.model.document import Document, is_literal
from placement_lint.model.tree import Mapping, Node, Scalar, Span

_PIECE = r"""(?:"[^"]*+")|'[^']*+'|\$\([^()]*+\)|\\[^\r\n]|[^\s"'\\;|&<>()]"""
_WORD = re.compile(rf"(?:\\\r?\n|[ \t])*+((?!#)(?:{_PIECE})++)")
_ASSIGNMENT = re.compile(r"^[ \t]*(?:export |local |readonly )?(\w+)[ \t]*[:?+]?=(.*)", re.M)
_PLAIN = re.compile(r"""[ \t]*(["']?)([\w./:=,-]+)\1\s*(?:#.*)?""")
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\)|(\w+))")


def commands_in(text: str, path: str) -> list[Document]:
    constants = _constants(text)
    return [
        _document(kind, list(_words(text, path, found.end(), constants)), _span(text, path, found))
        for kind, pattern in COMMANDS.items()
        for found in re.finditer(pattern, text)
        if not re.search(
            r"#|\becho\b", text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        )
    ]


def _constants(text: str) -> dict[str, str]:
    """The variables that are set once, to plain text."""
    assignments = _ASSIGNMENT.findall(text)
    times = Counter(name for name, _ in assignments)
    plain = ((name, _PLAIN.fullmatch(value)) for name, value in assignments if times[name] == 1)
    return {name: value[2] for name, value in plain if value}


def _span(text: str, path: str, found: re.Match[str], group: int = 0) -> Span:
    def position(offset: int) -> tuple[int, int]:
        return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)

    return Span(path, *position(found.start(group)), *position(found.end(group)))


def _words(text: str, path: str, start: int, constants: dict[str, str]) -> Iterator[Scalar]:
    def filled(variable: re.Match[str]) -> str:
        return constants.get(variable[variable.lastindex or 0], "${unknown}")

    while found := _WORD.match(text, start):
        word = _VARIABLE.sub(filled, re.sub("[\"']", "", found[1]))
        yield Scalar(_span(text, path, found, 1), word, word)
        start = found.end()


def _document(kind: str, words: list[Scalar], at: Span) -> Document:
    whole = Span(*at[:3], *(words[-1].span if words else at)[3:])
    flags = Mapping(whole, {})
    top: dict[str, tuple[Span, Node]] = {"kind": (at, Scalar(at, kind, kind)), "flags": (at, flags)}
    open_flag, so_far = "", ""
    for word in words:
        name, is_joined, value = word.text.partition("=")
        if name.startswith("-"):
            flags.entries[name.lstrip("-")] = (
                word.span,
                word.with_value(value or not is_joined, value),
            )
            open_flag, so_far = "" if is_joined else name.lstrip("-"), ""
        elif open_flag and (is_joined or not so_far):  # Azure's labels are several words.
            so_far = f"{so_far},{word.text}".lstrip(",")
            flags.entries[open_flag] = flags.entries[open_flag][0], word.with_value(so_far, so_far)
        elif not flags.entries and "name" not in top:
            top["name"] = word.span, word
        elif not is_literal(word.text):
            top["rest"] = word.span, word
    return Document(Mapping(whole, top))
