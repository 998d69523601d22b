"""Unquoted scalars as kubectl resolves them, which is neither YAML 1.1 nor 1.2.

Mirrors `resolve` in go-yaml v2, less timestamps, which reach the API server as strings.
"""

import re
from functools import lru_cache

from placement_lint.model.tree import Value

_WORDS: dict[str, Value] = {
    **dict.fromkeys(("y", "Y", "yes", "Yes", "YES", "on", "On", "ON"), True),
    **dict.fromkeys(("n", "N", "no", "No", "NO", "off", "Off", "OFF"), False),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    **{
        sign + inf: float(sign + "inf")
        for sign in ("", "+", "-")
        for inf in (".inf", ".Inf", ".INF")
    },
    **dict.fromkeys((".nan", ".NaN", ".NAN"), float("nan")),
}
_INTEGER = re.compile(
    r"[-+]?(0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|[1-9][0-9]*|(?P<octal>0[0-7]*))"
)
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_LONGEST_NUMBER = 400


def resolve(text: str) -> Value:
    """The value of an unquoted scalar."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in "0123456789+-." and len(text) < _LONGEST_NUMBER:
        return _number(text)
    return text


@lru_cache(maxsize=4096)
def _number(text: str) -> Value:
    digits = text.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        whole = int(digits, 8 if match["octal"] else 0)
        if -(2**63) <= whole < 2**64:
            return whole
    # Go gives up on a float that overflows, such as the commit id 12e4567, and keeps the string.
    if _FLOAT.fullmatch(digits) and abs(number := float(digits)) != float("inf"):
        return number
    return text


def as_key(value: Value) -> str:
    """The string that a resolved scalar becomes as a mapping key: `on` is `true`, `1.0` is `1`."""
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    return f"{value:g}" if isinstance(value, float) else str(value)
