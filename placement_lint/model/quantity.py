"""Resource quantities, such as `500m` and `2Gi`."""

import re

_BINARY = {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40, "Pi": 2**50, "Ei": 2**60}
_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_QUANTITY = re.compile(
    r"\+?([0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(?:[eE]([-+]?[0-9]{1,2})|([KMGTPE]i|[numkMGTPE]?))"
)


def parse_milli(quantity: object) -> int | None:
    """A string or a number in thousandths, rounded up; None if it is no quantity."""
    if isinstance(quantity, bool) or not isinstance(quantity, str | int | float):
        return None
    match = _QUANTITY.fullmatch(str(quantity).strip())
    if not match:
        return None
    number, exponent, suffix = match.groups()
    whole, _, fraction = number.partition(".")
    binary = _BINARY.get(suffix)
    power = 3 - len(fraction) + (0 if binary else int(exponent or _DECIMAL[suffix]))
    digits = int(whole + fraction) * (binary or 1)
    return digits * int(10**power) if power >= 0 else -(-digits // int(10**-power))


def format_milli(milli: int) -> str:
    """The shortest exact spelling among the usual ones."""
    units, rest = divmod(milli, 1000)
    if rest:
        return f"{milli}m"
    scales = {**_BINARY, **{suffix: 10**power for suffix, power in _DECIMAL.items() if power > 3}}
    exact = [f"{units // scale}{suffix}" for suffix, scale in scales.items() if units % scale == 0]
    return min([str(units), *exact], key=len)


def about(resource: str, milli: int, down: bool = False) -> str:
    """Rounded, so that two amounts can be compared at a glance; `down`, so that it still fits."""
    if resource not in ("memory", "ephemeral-storage") and not resource.startswith("hugepages-"):
        return format_milli(milli) if down else f"{milli / 1000:,.3f}".rstrip("0").rstrip(".")
    suffix = next((s for s, scale in reversed(_BINARY.items()) if milli >= scale * 1000), "")
    tenths = milli / 100 / _BINARY.get(suffix, 1)
    return f"{(int(tenths) if down else round(tenths)) / 10:g}{suffix}"
