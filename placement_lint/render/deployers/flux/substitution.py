"""Flux's `postBuild` variables. One that we cannot resolve stays as it is, and so is unknown."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from placement_lint.sources.text import Text

_VARIABLE = re.compile(r"\$(\$?)\{(#?)([A-Za-z_]\w*)((?:[^{}$]|\$\{\w+\}|\$(?!\{))*+)\}")
_DEFAULT = re.compile(r"(?::?[=-]|:[?+])(.*)", re.S)  # Unlike a shell, Flux takes these alike.
_SUBSTRING = re.compile(r":(\d{1,4})(?::(\d{1,4}))?")
_REPLACEMENT = re.compile(r"/([/#%]?)([^/]+)/([^/]*)")
_TRIM = re.compile(r"(##?|%%?)(.{1,200})")
_OPTED_OUT = re.compile(r"(?m)^    kustomize\.toolkit\.fluxcd\.io/substitute: disabled$")
_LONGEST_TRIMMED = 2000


class Variables(NamedTuple):
    """Unless they are `complete`, a variable that is not here may still be set in the cluster.

    One that is None is set, and encrypted.
    """

    values: dict[str, str | None]
    complete: bool

    def filled(self, printed: Text) -> str | None:
        """None for an object that has no variable."""
        return self.substitute(printed.whole()) if printed.has("${") else None

    def substitute(self, text: str) -> str:
        if _OPTED_OUT.search(text):
            return text
        return _VARIABLE.sub(self._expand, text)

    def _expand(self, match: re.Match[str]) -> str:
        escape, length, name, form = match.groups()
        value = self.values.get(name)
        if escape:
            return match[0][1:]
        is_unset = self.complete and name not in self.values
        if (default := _DEFAULT.fullmatch(form)) and (value is not None or is_unset):
            return value or self.substitute(default[1])
        changed = None if value is None or "${" in form else _changed(value, form)
        return match[0] if changed is None else str(len(changed)) if length else changed


def _changed(value: str, form: str) -> str | None:
    """Mirrors the functions of Flux's `envsubst`."""
    if substring := _SUBSTRING.fullmatch(form):
        return value[int(substring[1]) :][: int(substring[2] or len(value))]
    if replacement := _REPLACEMENT.fullmatch(form):
        where, old, new = replacement.groups()
        if where == "#":
            return new + value.removeprefix(old) if value.startswith(old) else value
        if where == "%":
            return value.removesuffix(old) + new if value.endswith(old) else value
        return value.replace(old, new, -1 if where else 1)
    if (trim := _TRIM.fullmatch(form)) and len(value) < _LONGEST_TRIMMED:
        sign, glob = trim.groups()
        cuts = [(value[:at], value[at:]) for at in range(len(value) + 1)]
        parts = cuts if sign[0] == "#" else [(tail, head) for head, tail in reversed(cuts)]
        rests = [rest for trimmed, rest in parts if fnmatchcase(trimmed, glob)] or [value]
        return rests[0] if len(sign) == 1 else rests[-1]
    first, rest = value[:1], value[1:]
    cases = {"^^": value.upper(), ",,": value.lower(), "": value}
    return (cases | {"^": first.upper() + rest, ",": first.lower() + rest}).get(form)
