"""Functions that treat collections as sets."""

from itertools import product
from math import prod

from placement_lint.terraform import limits
from placement_lint.terraform.conversion import (
    ANY,
    Type,
    as_set,
    convert,
    unify,
)
from placement_lint.terraform.functions.table import (
    Site,
    all_items,
    function,
    some_items,
)
from placement_lint.terraform.values import (
    TOO_LARGE,
    UndecidedError,
    Value,
    items,
    plain,
)


def _sets(values: tuple[Value, ...]) -> list[dict[object, Value]]:
    unified = unify([convert(some_items(value), Type("set", (ANY,))) for value in values])
    return [{plain(item): item for item in all_items(one)} for one in unified]


@function("setunion")
def _setunion(site: Site, first: Value, *others: Value) -> Value:
    return as_set(site.span, (item for one in _sets((first, *others)) for item in one.values()))


@function("setintersection")
def _setintersection(site: Site, first: Value, *others: Value) -> Value:
    held, *rest = _sets((first, *others))
    return as_set(site.span, (v for key, v in held.items() if all(key in one for one in rest)))


@function("setsubtract")
def _setsubtract(site: Site, first: Value, second: Value) -> Value:
    held, taken = _sets((first, second))
    return as_set(site.span, (item for key, item in held.items() if key not in taken))


@function("setproduct")
def _setproduct(site: Site, first: Value, second: Value, *others: Value) -> Value:
    factors = [unify(all_items(one)) for one in (first, second, *others)]
    if prod(map(len, factors)) * len(factors) > limits.SIZE:
        raise UndecidedError(TOO_LARGE)
    rows = [items(site.span, row) for row in product(*factors)]
    if any(some_items(one).kind == "set" for one in (first, second, *others)):
        return as_set(site.span, rows)
    return items(site.span, rows, "list")
