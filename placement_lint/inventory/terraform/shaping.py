"""A resource's arguments, made into what its provider would report of them."""

from dataclasses import replace

from placement_lint.inventory.terraform.resources import GKE_CLUSTER, GKE_POOL, SELF_MANAGED
from placement_lint.inventory.terraform.user_data import kubelet_settings
from placement_lint.terraform.conversion import to_text
from placement_lint.terraform.modules import Instance
from placement_lint.terraform.values import (
    Bool,
    Entries,
    Entry,
    Items,
    Null,
    Number,
    Text,
    UndecidedError,
    Unknown,
    Value,
    because,
    members,
    number,
    rest_of,
)

_STRINGS = frozenset(
    {"availability_zones", "labels", "name", "node_labels", "selector", "tag", "tags", "zones"}
    | {"kubelet_labels", "startup_taints", "taint", "taints"}
)
_LISTS_OF_BLOCKS = ("node_pool", "pool", "selector", "tag", "taint", "taints")
_NO_TEMPLATE = "its launch template is not declared here"


def shaped(kind: str, arguments: Value, cluster: Value | None) -> Value:
    """`cluster` holds the arguments of the pool's cluster."""
    if not isinstance(arguments, Entries):
        return arguments
    if kind in (SELF_MANAGED, "aws_eks_node_group"):
        arguments = _with_launch_template(arguments, kind == SELF_MANAGED)
    if kind in (GKE_CLUSTER, GKE_POOL) and cluster:
        arguments = _with_zones(arguments, cluster, kind == GKE_CLUSTER)
    return _converted(arguments, False)


def _converted(value: Value, as_strings: bool) -> Value:
    """A provider's schema takes `true` for a string, and `"true"` for a boolean."""
    match value:
        case Bool() | Number() if as_strings:
            try:
                return to_text(value)
            except UndecidedError:
                return Unknown(value.span, "the number has no end to its digits")
        case Text(value="true" | "false") if not as_strings:
            return Bool(value.span, value.value == "true")
        case Text(value="0") if not as_strings:
            return number(value.span, 0)
        case Items():
            return replace(value, items=tuple(_converted(one, as_strings) for one in value.items))
        case Entries():
            held = {
                name: Entry(key, _converted(_listed(name, member), as_strings or name in _STRINGS))
                for name, (key, member) in value.entries.items()
                if not isinstance(member, Null)
            }
            return replace(value, entries=held)
    return value


def _listed(name: str, value: Value) -> Value:
    """In the JSON syntax, a block that is written once is an object."""
    is_block = isinstance(value, Entries) and not {
        "effect",
        "name",
        "namespace",
        "key",
        "type",
    }.isdisjoint(value.entries)
    return (
        Items(value.span, (value,), "list", None, 1)
        if is_block and name in _LISTS_OF_BLOCKS
        else value
    )


def _get(value: Value | None, name: str) -> Value | None:
    """An attribute of an object, or of the first of some blocks."""
    if isinstance(value, Items):
        value = value.items[0] if value.items else value.rest
    found = value.entries.get(name) if isinstance(value, Entries) else None
    if found is None:
        return because(value) if isinstance(value, Unknown) else None
    is_empty = isinstance(found.value, Items) and not (found.value.items or found.value.rest)
    return None if is_empty or isinstance(found.value, Null) else found.value


def _with(arguments: Entries, **more: Value | None) -> Entries:
    """With those that it does not set itself."""
    added = {k: Entry(v.span, v) for k, v in more.items() if v and not _get(arguments, k)}
    return replace(arguments, entries={**arguments.entries, **added})


def _with_zones(arguments: Entries, cluster: Value, is_cluster: bool) -> Entries:
    """A GKE pool runs in its cluster's zones unless it names its own."""
    location, others = _get(cluster, "location"), _get(cluster, "node_locations")
    if not isinstance(location, Text) or isinstance(others, Unknown):
        zones = None
    elif location.value.count("-") == 2:
        rest = others.rest if isinstance(others, Items) else None
        zones = Items(
            location.span, (location, *(members(others) if others else ())), "list", rest, 1
        )
    else:
        zones = others if isinstance(others, Items) and others.items else None
    if not is_cluster:
        return _with(arguments, node_locations=zones)
    own = {name: entry for name, entry in arguments.entries.items() if name != "node_locations"}
    if isinstance(pools := _get(arguments, "node_pool"), Items):
        inline = (
            _with(p, node_locations=zones) if isinstance(p, Entries) else p for p in pools.items
        )
        own["node_pool"] = Entry(pools.span, replace(pools, items=tuple(inline)))
    return _with(replace(arguments, entries=own), node_locations=zones)


def _template_in(value: Value) -> Instance | None:
    source = value.source if isinstance(value, Unknown) else None
    if isinstance(source, Instance) and source.block.labels[0].startswith("aws_launch_"):
        return source if source.block.kind == "resource" else None
    return next(filter(None, map(_template_in, members(value))), None)


def _with_launch_template(group: Entries, is_self_managed: bool) -> Entries:
    mixed = _get(group, "mixed_instances_policy")
    named = _get(group, "launch_template") or _get(group, "launch_configuration") or mixed
    template = _template_in(named) if named else None
    user_data = _get(group, "user_data")
    if template:
        user_data = template.argument("user_data") or template.argument("user_data_base64")
        overrides = _get(_get(mixed, "launch_template"), "override")
        machine = _types_of(overrides) if overrides else template.argument("instance_type")
        group = _with(group, instance_types=machine, instance_type=machine)
    elif named and is_self_managed:
        user_data = Unknown(named.span, _NO_TEMPLATE)
    settings = kubelet_settings(user_data or Null(group.span), group.span, is_self_managed)
    group = replace(group, entries={**group.entries, **settings})
    return _with_tags(group) if is_self_managed else group


def _types_of(overrides: Value) -> Value | None:
    types = [_get(override, "instance_type") for override in members(overrides)]
    if rest_of(overrides) or not types or not all(types):
        return None
    return Items(overrides.span, tuple(filter(None, types)), "list", None, 1)


def _with_tags(group: Entries) -> Entries:
    """An Auto Scaling group's tags are a list of `key` and `value`. Make them a map."""
    listed = _get(group, "tag") or _get(group, "tags")
    if not isinstance(listed, Items):
        return _with(group, tags=listed)
    held, rest = {}, listed.rest
    for tag in listed.items:
        key = _get(tag, "key")
        if isinstance(key, Text):
            held[key.value] = Entry(key.span, _get(tag, "value") or Text(key.span, ""))
        elif isinstance(key, Unknown):
            is_own = key.sketch and key.sketch.value.startswith("kubernetes.io/cluster/")
            held |= {"kubernetes.io/cluster/": Entry(key.span, key)} if is_own else {}
            rest = rest if is_own else because(key)
    tags = Entry(listed.span, Entries(listed.span, held, "map", rest, 1))
    return replace(group, entries={**group.entries, "tags": tags})
