"""Functions on lists, sets and maps, and conversions."""

from collections.abc import Iterator

from placement_lint.terraform.conversion import (
    ANY,
    Type,
    convert,
    to_bool,
    to_integer,
    to_text,
    unify,
)
from placement_lint.terraform.functions.strings import ascii_text
from placement_lint.terraform.functions.table import (
    Site,
    all_items,
    function,
    some_entries,
    some_items,
)
from placement_lint.terraform.operators import equal, index
from placement_lint.terraform.values import (
    Bool,
    Entries,
    Entry,
    InvalidError,
    Items,
    Null,
    Text,
    UndecidedError,
    Unknown,
    Value,
    because,
    entries,
    first_unknown,
    items,
    members,
    number,
    pairs,
    plain,
    rest_of,
)


def _register_conversion(to: Type) -> None:
    function(f"to{to.name}")(lambda _, value: convert(value, to))


for _name in ("string", "number", "bool", "list", "set", "map"):
    _register_conversion(Type(_name, (ANY,)))


@function("nonsensitive")
def _same(_: Site, value: Value) -> Value:
    return value


@function("length")
def _length(site: Site, value: Value) -> Value:
    if isinstance(value, Text):
        return number(site.span, len(ascii_text(value)))
    if rest := rest_of(value):
        raise UndecidedError(rest)
    return number(site.span, len(pairs(value)))


@function("merge")
def _merge(site: Site, *maps: Value) -> Value:
    """A later map that is not known whole may replace any value, and takes no key away."""
    held: dict[str, Entry] = {}
    rest = None
    for one in maps:
        if hidden := because(one) if isinstance(one, Unknown) else rest_of(one):
            held, rest = {name: Entry(key, hidden) for name, (key, _) in held.items()}, hidden
        if isinstance(one, Items):  # Beside a null, Terraform does not check.
            raise UndecidedError("it merges a list")
        if not isinstance(one, Null | Unknown):
            held |= some_entries(one).entries
    if maps and all(isinstance(one, Null) for one in maps):
        raise UndecidedError("it merges only nulls")
    only_maps = bool(maps) and all(isinstance(m, Entries) and m.kind == "map" for m in maps)
    return entries(site.span, held, "map" if only_maps else "object", rest)


@function("lookup")
def _lookup(site: Site, holder: Value, key: Value, default: Value | None = None) -> Value:
    if isinstance(holder, Unknown):
        return index(site.span, holder, key)
    known = some_entries(holder)
    is_absent = isinstance(key, Unknown) and key.unlike and key.unlike.issuperset(known.entries)
    if default is None or known.rest or (not is_absent and to_text(key).value in known.entries):
        return index(site.span, known, key)
    if known.kind == "object":
        return default
    return unify([default, *members(known)])[0]


@function("keys")
def _keys(site: Site, holder: Value) -> Value:
    return _from_map(site, some_entries(holder), 0)


@function("values")
def _values(site: Site, holder: Value) -> Value:
    return _from_map(site, some_entries(holder), 1)


def _from_map(site: Site, holder: Entries, side: int) -> Value:
    found = (pair[side] for pair in pairs(holder))
    return items(site.span, found, "list" if holder.kind == "map" else "tuple", holder.rest)


@function("zipmap")
def _zipmap(site: Site, keys: Value, values: Value) -> Value:
    names, held = all_items(keys), _ordered(values)
    if len(names) != len(held):
        raise InvalidError("the lists differ in length")
    named = {to_text(k).value: Entry(k.span, v) for k, v in zip(names, held, strict=True)}
    return entries(site.span, named, "object" if some_items(values).kind == "tuple" else "map")


@function("concat")
def _concat(site: Site, first: Value, *others: Value) -> Value:
    lists = (first, *others)
    known = [some_items(one) for one in lists if not isinstance(one, Unknown)]
    if any(one.kind == "set" for one in known):
        raise InvalidError("sets cannot be joined")
    hidden = (because(one) if isinstance(one, Unknown) else rest_of(one) for one in lists)
    rest = next(filter(None, hidden), None)
    held = [item for one in known for item in one.items]
    if all(one.kind == "list" for one in known):
        try:
            return items(site.span, unify(held, rest), "list", rest)
        except InvalidError:
            pass
    return items(site.span, held, rest=rest)


@function("flatten")
def _flatten(site: Site, nested: Value) -> Value:
    hidden: list[Unknown] = []

    def leaves(value: Value) -> Iterator[Value]:
        if isinstance(value, Items):
            hidden.extend(filter(None, [value.rest]))
            for item in value.items:
                yield from leaves(item)
        elif isinstance(value, Unknown) and not (value.sketch or value.attribute):
            hidden.append(value)
        else:
            yield value

    found = list(leaves(some_items(nested)))
    return items(site.span, found, rest=hidden[0] if hidden else None)


@function("compact")
def _compact(site: Site, strings: Value) -> Value:
    given = some_items(strings)
    doubtful = [one for one in given.items if isinstance(one, Unknown) and not one.sketch]
    held = [one for one in given.items if not isinstance(one, Null) and one not in doubtful]
    converted = (convert(one, Type("string")) for one in held)
    kept = (one for one in converted if not (isinstance(one, Text) and one.value == ""))
    return items(site.span, kept, "list", given.rest or first_unknown(*doubtful))


@function("distinct")
def _distinct(site: Site, values: Value) -> Value:
    given = some_items(values)
    unique: dict[object, Value] = {}
    for item in unify(given.items, given.rest):
        unique.setdefault(item if given.rest or first_unknown(item) else plain(item), item)
    return items(site.span, unique.values(), "list", first_unknown(given))


@function("coalesce")
def _coalesce(_: Site, *choices: Value) -> Value:
    for choice in unify(choices):
        if isinstance(choice, Unknown):
            raise UndecidedError(choice)
        if not isinstance(choice, Null) and not (isinstance(choice, Text) and choice.value == ""):
            return choice
    raise InvalidError("every choice is null or empty")


@function("coalescelist")
def _coalescelist(_: Site, *choices: Value) -> Value:
    for choice in [one for one in choices if isinstance(one, Unknown) or _is_sequence(one)]:
        if some_items(choice).items or all_items(choice):
            return choice
    raise InvalidError("every list is empty")


def _is_sequence(value: Value) -> bool:
    if isinstance(value, Null):
        raise UndecidedError("it depends on the type of a null")
    if some_items(value).kind == "set":
        raise InvalidError("a list is needed")
    return True


def _ordered(value: Value) -> tuple[Value, ...]:
    _is_sequence(value)
    return all_items(value)


@function("contains")
def _contains(site: Site, values: Value, sought: Value) -> Value:
    given = some_items(values)
    if isinstance(sought, Null):
        raise UndecidedError("it depends on the type of a null")
    found = any(equal(item, sought) for item in given.items if not first_unknown(item))
    if not found and (unknown := first_unknown(given)):
        raise UndecidedError(unknown)
    return Bool(site.span, found)


@function("index")
def _index(site: Site, values: Value, sought: Value) -> Value:
    for position, item in enumerate(_ordered(values)):
        if equal(item, sought):
            return number(site.span, position)
    raise InvalidError("the item is not there")


@function("element")
def _element(_: Site, values: Value, position: Value) -> Value:
    held, at = _ordered(values), to_integer(position)
    if not held:
        raise InvalidError("the list is empty")
    if at < 0:
        raise UndecidedError("only some versions take a negative index")
    return held[at % len(held)]


@function("slice")
def _slice(site: Site, values: Value, start: Value, end: Value) -> Value:
    held, low, high = _ordered(values), to_integer(start), to_integer(end)
    if not 0 <= low <= high <= len(held):
        raise InvalidError("the slice is out of range")
    return items(site.span, held[low:high], some_items(values).kind)


@function("chunklist")
def _chunklist(site: Site, values: Value, size: Value) -> Value:
    held, step = unify(all_items(values)), to_integer(size)
    if step <= 0:
        raise UndecidedError("its chunks have no size")
    chunks = (items(site.span, held[i : i + step], "list") for i in range(0, len(held), step))
    return items(site.span, chunks, "list")


@function("one")
def _one(site: Site, values: Value) -> Value:
    if len(held := all_items(values)) > 1:
        raise InvalidError("there is more than one item")
    return held[0] if held else Null(site.span)


@function("reverse")
def _reverse(site: Site, values: Value) -> Value:
    given = some_items(values)
    kind = given.kind
    return items(site.span, reversed(given.items), "list" if kind == "set" else kind, given.rest)


@function("sort")
def _sort(site: Site, values: Value) -> Value:
    strings = sorted(map(to_text, all_items(values)), key=lambda text: text.value)
    return items(site.span, strings, "list")


@function("alltrue")
def _alltrue(site: Site, values: Value) -> Value:
    return Bool(site.span, all(_truths(values)))


@function("anytrue")
def _anytrue(site: Site, values: Value) -> Value:
    return Bool(site.span, any(_truths(values)))


def _truths(values: Value) -> list[bool]:
    return [not isinstance(one, Null) and to_bool(one).value for one in all_items(values)]
