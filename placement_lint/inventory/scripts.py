"""The commands of a shell script that make nodes, as documents. Nothing is run.

Each has a `kind`, its `name`, and its `flags`. `rest` is there if a variable may add more flags.
"""

import re
from collections.abc import Iterator

from placement_lint.inventory.declarations.commands import COMMANDS
from placement_lint.model.document import Document, Field, is_literal
from placement_lint.model.tree import Mapping, Node, Scalar, Span
from placement_lint.sources.shell import commands


def commands_in(text: str, path: str) -> list[Document]:
    making = commands(path, text, "^(add|create)$")
    return [found for words, _ in making for found in _documents(words)]


def _documents(words: list[Field]) -> Iterator[Document]:
    """The command may follow a wrapper, such as `retry 3`."""
    line = "\n".join(word.raw.replace("\n", " ") for word in words).lstrip("@")
    for kind, pattern in COMMANDS.items() if not line.startswith(("echo", "printf")) else ():
        if found := re.search(f"(?m)^{pattern}$".replace(" ", "\n"), line):
            first, last = (line.count("\n", 0, offset) for offset in found.span())
            at = Span(*words[first].span[:3], *words[last].span[3:])
            yield _document(kind, [Scalar(w.span, w.raw, w.raw) for w in words[last + 1 :]], at)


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
