"""The syntax of keys and values. Each function says what is wrong, or None."""

import re

_NAME = re.compile(r"[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?")
_DNS_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?")


def key_fault(key: str) -> str | None:
    """Mirrors `IsQualifiedName`."""
    prefix, slash, name = key.rpartition("/")
    if "/" in prefix:
        return "it has more than one '/'"
    if slash and subdomain_fault(prefix):
        return "the part before '/' must be a lower-case DNS name"
    return value_fault(name) if name else "the name is empty"


def value_fault(value: str) -> str | None:
    """Mirrors `IsValidLabelValue`."""
    if len(value) > 63:
        return "it is longer than 63 characters"
    if not value or _NAME.fullmatch(value):
        return None
    if stray := re.search(r"[^-A-Za-z0-9_.]", value):
        return f"it holds the character {stray[0]!r}"
    return "it must start and end with a letter or digit"


def subdomain_fault(name: str) -> str | None:
    if len(name) <= 253 and all(map(_DNS_LABEL.fullmatch, name.split("."))):
        return None
    return "it must be a lower-case DNS name"


def namespace_fault(name: str) -> str | None:
    if len(name) <= 63 and _DNS_LABEL.fullmatch(name):
        return None
    return "it must be up to 63 lower-case letters, digits and '-'"
