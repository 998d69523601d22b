"""Keeps text from manifests and file names from acting on a terminal or a CI runner."""

import re

# GitHub's runner obeys `##[name]` anywhere in a log line, and Azure's `##vso[name]`.
_INLINE_COMMAND = re.compile(r"(##(?:vso)?)\[")
# It also obeys `::name::` after any indentation. A log filter may strip the colours before it.
_LEADING_COMMAND = re.compile(r"^((?:[^\S\n]|\x1b\[[0-9;]*m)*):(?=:)", re.MULTILINE)


def printable(text: str) -> str:
    """The text on one line, with controls, bidi overrides and lone surrogates as escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """Like `printable`, for text whose line breaks are our own: YAML to paste."""
    return "\n".join(map(printable, text.split("\n")))


def inert(log: str) -> str:
    """The lines with nothing that a CI runner would take for a command.

    The escapes are those of YAML's double quotes, so a snippet still pastes as the same value.
    """
    return _LEADING_COMMAND.sub(r"\1\\x3a", without_inline_commands(log))


def without_inline_commands(text: str) -> str:
    return _INLINE_COMMAND.sub(r"\1\\u005b", text)


def clipped(text: str, most: int) -> str:
    """At most `most` characters, the last of them an ellipsis if any were cut."""
    return text if len(text) <= most else text[: most - 1] + "…"
