"""Version ranges, as Helm, Flux and Argo CD read them with Masterminds/semver."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_SUFFIXES = r"(?:-([\w.-]+))?(?:\+[\w.-]+)?"
_VERSION = re.compile(rf"v?(\d{{1,18}})(?:\.(\d{{1,18}}))?(?:\.(\d{{1,18}}))?{_SUFFIXES}", re.A)
_PART = r"(\d{1,18}|[xX*])"
_COMPARISON = re.compile(
    rf"[\s,]*(!=|>=|=>|<=|=<|~>|[=><~^]|)\s*v?{_PART}(?:\.{_PART})?(?:\.{_PART})?{_SUFFIXES}"
    r"(?:[\s,]+|$)",
    re.A,
)
_SPAN = re.compile(r"(\S+)\s+-\s+(\S+)")
_SPELLINGS = {"=>": ">=", "=<": "<=", "~>": "~", "": "="}


class _Version(NamedTuple):
    numbers: tuple[int, ...]
    is_release: bool
    prerelease: tuple[tuple[bool, int, str], ...]


def newest(versions: Iterable[str], wanted: str) -> str | None:
    """The version that is spelled as `wanted`, else the newest within that range."""
    parsed = {text: _VERSION.fullmatch(text) for text in versions}
    if wanted in parsed:
        return wanted
    choices = [_comparisons(choice) for choice in (wanted[:500] or "*").split("||")]
    known = {text: _version(m.groups()[:3], m[4]) for text, m in parsed.items() if m}
    fitting = [text for text in known if any(_fits(known[text], choice) for choice in choices)]
    return max(fitting, key=known.__getitem__, default=None)


def _version(numbers: Iterable[str | None], prerelease: str | None) -> _Version:
    words = prerelease.split(".") if prerelease else []
    rank = ((False, int(w[:18]), "") if w.isdigit() else (True, 0, w) for w in words)
    return _Version(tuple(int(number or 0) for number in numbers), not words, tuple(rank))


def _comparisons(text: str) -> list[re.Match[str]]:
    """None of them, if it is no range."""
    text, found = _SPAN.sub(r">=\1 <=\2", text.strip()), list[re.Match[str]]()
    while (start := found[-1].end() if found else 0) < len(text):
        if not (match := _COMPARISON.match(text, start)):
            return []
        found.append(match)
    return found


def _fits(version: _Version, comparisons: list[re.Match[str]]) -> bool:
    """A prerelease is left out unless the range mentions one."""
    if not comparisons or not (version.is_release or any(match[5] for match in comparisons)):
        return False
    return all(_holds(version, match) for match in comparisons)


def _holds(version: _Version, match: re.Match[str]) -> bool:
    parts = match.groups()[1:4]
    given = next((n for n, part in enumerate(parts) if not (part or "").isdigit()), 3)
    bound = _version((*parts[:given], *[None] * (3 - given)), match[5])

    def shares(count: int) -> bool:
        return version.numbers[:count] == bound.numbers[:count]

    same = version == bound if given == 3 else version >= bound and shares(given)
    match _SPELLINGS.get(match[1], match[1]):
        case "=":
            return same
        case "!=":
            return not same
        case ">":
            return version > bound and (not same or not given)
        case ">=":
            return version >= bound
        case "<":
            return version < bound
        case "<=":
            return version <= bound or same
        case "~":
            return version >= bound and (shares(min(given, 2)) or parts == ("0", "0", "0"))
    leading = next((n for n, number in enumerate(bound.numbers, 1) if number), 3)
    return version >= bound and shares(min(given, leading))
