"""Flux's `postBuild` variables. One that we cannot resolve stays as it is, and so is unknown."""

import re
from dataclasses import dataclass

_VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_]\w*)([^{}]*)\}")
_DEFAULT = re.compile(r"(:?)[=-](.*)", re.S)
_SUBSTRING = re.compile(r":(\d{1,4})(?::(\d{1,4}))?")
_REPLACEMENT = re.compile(r"/(/?)([^/*?#%]+)/([^/]*)")
_OPTED_OUT = re.compile(r"(?m)^    kustomize\.toolkit\.fluxcd\.io/substitute: disabled$")


@dataclass(frozen=True)
class Variables:
    """Unless they are `complete`, a variable that is not here may still be set in the cluster."""

    values: dict[str, str]
    complete: bool

    def substitute(self, text: str) -> str:
        if "${" not in text or _OPTED_OUT.search(text):
            return text
        return _VARIABLE.sub(self._expand, text)

    def _expand(self, match: re.Match[str]) -> str:
        escape, name, form = match.groups()
        value = self.values.get(name)
        if escape:
            return match[0][1:]
        if (default := _DEFAULT.fullmatch(form)) and (value is not None or self.complete):
            return value or default[2]
        if value is None:
            return match[0]
        if substring := _SUBSTRING.fullmatch(form):
            return value[int(substring[1]) :][: int(substring[2] or len(value))]
        if replacement := _REPLACEMENT.fullmatch(form):
            return value.replace(replacement[2], replacement[3], -1 if replacement[1] else 1)
        return {"": value, "^^": value.upper(), ",,": value.lower()}.get(form, match[0])
