"""An entry of a pool file as data, and as lines. `pool_file` reads them back as the same pools."""

from typing import Any

from placement_lint.inventory.draft import KUBELET_LABELS
from placement_lint.inventory.known_labels import known_labels
from placement_lint.inventory.pool_file.format import ANY, LIMITS, Entry
from placement_lint.model.pool import HOSTNAME, ZONE, Label, Pool
from placement_lint.model.quantity import format_milli
from placement_lint.model.tree import Plain
from placement_lint.sources.emit import flow

Data = dict[str, Any]

NODE_KEYS = (
    "zones",
    "labels",
    "taints",
    "unknownTaints",
    "cordoned",
    "capacity",
    "exact",
    "openLabels",
    "absentLabels",
    "variants",
    "nodes",
)
"""The keys that follow from what the nodes are like, in the order written."""

_WIDTH = 88
_NEVER_INLINE = ("pools", "labels", "variants")


def entry_data(entry: Entry) -> Data:
    """What all its pools share, with the rest under `nodes` or `variants`."""
    pools, sample = entry.pools, entry.pools[0]
    exact = any(map(is_exact, pools))
    members = sorted({flow(traits := _traits(pool, exact)): traits for pool in pools}.items())
    own = [traits for _, traits in members]
    shared = _hoist(own)
    shared["exact"] = exact
    zones = shared["labels"].get(ZONE, ANY)
    if zones != ANY and not isinstance(zones, dict):
        shared["zones"] = (
            shared["labels"].pop(ZONE) if isinstance(zones, list) else [shared["labels"].pop(ZONE)]
        )
    own = list(map(_without_blanks, own))
    if sample.is_node:
        shared["nodes"] = [node if len(node) > 1 else node["name"] for node in own]
    elif len(own) > 1:
        shared["variants"] = own
    settings = {
        "name": entry.name,
        "cluster": entry.cluster,
        "platform": max(pool.platform for pool in pools),
        "size": None if sample.is_node else _size(sample),
    }
    extras = {
        "startupTaints": list(map(str, sample.startup_taints)),
        "serves": [
            _without_blanks({"namespace": pods.namespace, "labels": dict(pods.labels)})
            for pods in sample.serves or ()
        ],
    }
    return _without_blanks(settings | {key: shared.get(key) for key in NODE_KEYS} | extras)


def is_exact(pool: Pool) -> bool:
    """Whether it rules out labels that a pool of its platform is otherwise taken to allow."""
    return not set(pool.open_labels).issuperset(known_labels().platforms[pool.platform].open)


def lines(data: Data, margin: int = 0) -> list[str]:
    """Block YAML, in which short lists and mappings stay on one line."""
    written = []
    for key, value in data.items():
        inline = f"{flow(key)}: {flow(value)}"
        short = margin + len(inline) <= _WIDTH and key not in _NEVER_INLINE
        if short or not value or not isinstance(value, dict | list):
            written.append(inline)
            continue
        below = lines(value, margin + 2) if isinstance(value, dict) else _items(value, margin + 4)
        written += [f"{flow(key)}:", *(f"  {line}" for line in below)]
    return written


def _items(items: list[Any], margin: int) -> list[str]:
    written = []
    for item in items:
        first, *rest = lines(item, margin) if item and isinstance(item, dict) else [flow(item)]
        written += [f"- {first}", *(f"  {line}" for line in rest)]
    return written


def _traits(pool: Pool, exact: bool) -> Data:
    """All that an item of `nodes` or `variants` can say, less what reading it takes for granted."""
    labels = {key: label_data(pool.labels[key]) for key in sorted(pool.labels)}
    granted = {} if exact else dict.fromkeys(KUBELET_LABELS, ANY)
    granted[HOSTNAME] = pool.name if pool.is_node else ANY
    opened, absent = set(pool.open_labels), pool.absent_labels | ({HOSTNAME} - labels.keys())
    if not exact:
        platform = known_labels().platforms[pool.platform]
        opened, absent = opened.difference(platform.open), absent - platform.lacking
    return {
        "name": pool.name if pool.is_node else "",
        "labels": {key: value for key, value in labels.items() if granted.get(key) != value},
        "taints": sorted(map(str, pool.taints)),
        "unknownTaints": pool.unknown_taints,
        "cordoned": pool.cordon is not None,
        "capacity": {
            name: _quantity(milli) for name, milli in sorted((pool.allocatable or {}).items())
        },
        "openLabels": sorted(prefix or ANY for prefix in opened),
        "absentLabels": sorted(absent),
    }


def label_data(label: Label) -> Plain:
    if not label.limits and not label.optional:
        return (
            ANY
            if label.values is None
            else label.values[0]
            if len(label.values) == 1
            else list(label.values)
        )
    data: Data = {"in": list(label.values or ())}
    for name, operator in LIMITS.items():
        values = [
            value for limit in label.limits if limit.operator == operator for value in limit.values
        ]
        if values and operator == "NotIn":
            data[name] = list(dict.fromkeys(values))
        elif values:
            data[name] = (max if operator == "Gt" else min)(map(int, values))
    return _without_blanks(data | {"optional": label.optional})


def _hoist(members: list[Data]) -> Data:
    """Take out of the members what they all say, and return it."""
    shared: Data = {}
    for key in members[0].keys() - {"name"}:
        sample, values = members[0][key], [member[key] for member in members]
        if isinstance(sample, dict):
            common = {k: v for k, v in sample.items() if all(each.get(k) == v for each in values)}
            rests: list[Any] = [
                {k: v for k, v in each.items() if k not in common} for each in values
            ]
            shared[key] = common
        elif isinstance(sample, list):
            shared[key] = [item for item in sample if all(item in each for each in values)]
            rests = [[item for item in each if item not in shared[key]] for each in values]
        else:
            shared[key] = all(values)
            rests = [each and not shared[key] for each in values]
        for member, rest in zip(members, rests, strict=True):
            member[key] = rest
    return shared


def _size(pool: Pool) -> int | Data:
    if pool.min_size == pool.max_size:
        return pool.min_size
    return _without_blanks({"min": pool.min_size or None, "max": pool.max_size})


def _quantity(milli: int) -> int | str:
    text = format_milli(milli)
    return int(text) if text.isdigit() else text


def _without_blanks(data: Data) -> Data:
    return {key: value for key, value in data.items() if value or type(value) is int}
