"""Functions on numbers."""

import math

from placement_lint.terraform.conversion import to_integer, to_number
from placement_lint.terraform.functions.table import Site, all_items, function
from placement_lint.terraform.operators import binary
from placement_lint.terraform.values import InvalidError, UndecidedError, Value, items, number

_LONGEST_RANGE = 1024  # Terraform's own limit.


@function("min")
def _min(_: Site, first: Value, *others: Value) -> Value:
    return min(map(to_number, (first, *others)), key=lambda one: one.value)


@function("max")
def _max(_: Site, first: Value, *others: Value) -> Value:
    return max(map(to_number, (first, *others)), key=lambda one: one.value)


@function("abs")
def _abs(site: Site, value: Value) -> Value:
    return number(site.span, abs(to_number(value).value))


@function("ceil")
def _ceil(site: Site, value: Value) -> Value:
    return number(site.span, math.ceil(to_number(value).value))


@function("floor")
def _floor(site: Site, value: Value) -> Value:
    return number(site.span, math.floor(to_number(value).value))


@function("signum")
def _signum(site: Site, value: Value) -> Value:
    whole = to_integer(value)
    return number(site.span, (whole > 0) - (whole < 0))


@function("sum")
def _sum(site: Site, values: Value) -> Value:
    if not (held := all_items(values)):
        raise InvalidError("the list is empty")
    total: Value = to_number(held[0])
    for item in held[1:]:
        total = binary(site.span, "+", total, item)
    return total


@function("range")
def _range(site: Site, first: Value, end: Value | None = None, by: Value | None = None) -> Value:
    if any(one and to_number(one).value.denominator != 1 for one in (first, end, by)):
        raise UndecidedError("it counts in fractions")
    start, stop = (to_integer(first), to_integer(end)) if end else (0, to_integer(first))
    step = to_integer(by) if by else 1 if start <= stop else -1
    if step == 0:
        raise UndecidedError("it counts in steps of zero")
    if not 0 <= (stop - start) / step <= _LONGEST_RANGE:
        raise InvalidError("the range is too long, or runs the wrong way")
    return items(site.span, (number(site.span, i) for i in range(start, stop, step)), "list")
