"""The lines around a syntax error. The file has no tree, so its text must show what is secret."""

import re
from collections.abc import Iterator, Sequence

_ABOVE, _BELOW = 3, 2
_LONGEST = 140

_ENTRY = re.compile(r"""([ \t-]*)(?:(["']?[\w./-]{1,80}["']?:)(?:\s+|$))?(.*)""")
_SECRET_OBJECT = re.compile(r"""\s*["']?(kind["']?:.*Secret|(stringData|sops)["']?:)""")
_SECRET_WORD = re.compile(
    r"(?i:secret|passw|passphrase|pwd|token|credential|auth|cert|private|[_.-](key|pass)\b|apikey)"
    r"|[a-z](?<!topology)(?<!Label)Key|(?i:\b(pass|dsn|url|uri)\b)"
)
_HOLDS_ANYTHING = re.compile(r"(?i)env|data\b(?<!metadata)|args|command|config|annotations")
# Long and without a break, or a URL with a user: the looks of a credential under any key.
_OPAQUE = re.compile(r"[\w+=]{24}|://\S*@")
_PLACEMENT = re.compile(r"(?i)toleration|taint")


def surroundings(path: str, lines: Sequence[str], number: int) -> dict[int, str]:
    """The lines by number, within one document. One that may be secret keeps only its key."""
    start = next((n for n in range(number - 1, 0, -1) if lines[n - 1].startswith("---")), 0)
    end = next((n for n in range(number, len(lines)) if lines[n].startswith("---")), len(lines))
    if "secret" in path.lower().rpartition("/")[2] or any(
        map(_SECRET_OBJECT.match, lines[start:end])
    ):
        return {number: ""}
    last = min(number + _BELOW, end)
    while last > number and not lines[last - 1].strip():
        last -= 1
    first = max(number - _ABOVE, start + 1)
    return {n: _shown(lines[n - 1].rstrip(), lines[start : n - 1]) for n in range(first, last + 1)}


def _shown(line: str, above: Sequence[str]) -> str:
    indent, key, value = _parts(line)
    parents = list(_parents(len(indent), above))
    is_secret = (
        len(line) > _LONGEST
        or _SECRET_WORD.search(line)
        or _OPAQUE.search(value)
        or _HOLDS_ANYTHING.search(key)
        or any(_SECRET_WORD.search(k) or _HOLDS_ANYTHING.search(k) for k, _ in parents)
        or any(text.startswith(("|", ">")) for _, text in parents)
        # An environment variable's, should its indentation be what is broken.
        or (key.strip("\"':") == "value" and not any(_PLACEMENT.search(k) for k, _ in parents))
        or (value.startswith("{") and _HOLDS_ANYTHING.search(value))
    )
    return f"{indent[:_LONGEST]}{key}{' ' * bool(key)}…" if is_secret and value else line[:_LONGEST]


def _parents(depth: int, above: Sequence[str]) -> Iterator[tuple[str, str]]:
    for line in reversed(above):
        indent, key, value = _parts(line)
        if key and len(indent) < depth:
            depth = len(indent)
            yield key, value


def _parts(line: str) -> tuple[str, ...]:
    """The indentation with any dashes, the key with its colon, and the rest."""
    match = _ENTRY.match(line)
    return match.groups("") if match else ("", "", line)
