"""What `placement-lint nodes` prints: the pools that were found, where, and in which cluster."""

from collections import Counter
from collections.abc import Sequence

from placement_lint.inventory.pool_file.condense import family
from placement_lint.inventory.pool_file.spelling import label_data
from placement_lint.model.cluster import Cluster
from placement_lint.model.document import Field
from placement_lint.model.pool import HOSTNAME, ZONE, Label, Pool, Taint
from placement_lint.model.prose import counted, listed
from placement_lint.model.quantity import about, format_milli
from placement_lint.report.json import dumps
from placement_lint.report.text.terminal import Screen, Style
from placement_lint.scheduling.machines import exceeded_limit

_VERSION = 1
_MOST_LABELS = 12
# What the kubelet and the cloud say of every node tells least about a pool, so it is listed last.
_ROUTINE = ("kubernetes.io/", "beta.", "failure-domain.", "node.kubernetes.io/", "topology.")
_NO_NODES = (
    "No nodes were found. Give Node objects, pool declarations, a pool file, "
    "a Terraform root module or the output of `terraform show -json`."
)


def format_inventory(clusters: Sequence[Cluster], color: bool = False) -> str:
    screen = Screen(color)
    if not any(cluster.pools for cluster in clusters):
        screen.write(_NO_NODES)
        return str(screen)
    for cluster in clusters:
        if cluster.pools or cluster.name:
            screen.gap()
            screen.write(Style.BOLD.on(_heading(cluster)))
        for group in _alike(cluster.pools):
            screen.gap()
            _write_group(screen, group)
    return str(screen)


def format_inventory_json(clusters: Sequence[Cluster]) -> str:
    described = [
        {
            "name": cluster.name,
            "complete": cluster.complete,
            "pools": list(map(_pool, cluster.pools)),
        }
        for cluster in clusters
        if cluster.pools or cluster.name
    ]
    return dumps({"version": _VERSION, "clusters": described})


def _heading(cluster: Cluster) -> str:
    subject = f"Cluster {cluster.name}" if cluster.name else "Inventory"
    if not cluster.pools:
        return f"{subject}: no nodes are known"
    nodes = sum(pool.is_node for pool in cluster.pools)
    amounts = {"pool": len(cluster.pools) - nodes, "node": nodes}
    found = listed(counted(number, noun) for noun, number in amounts.items() if number)
    return (
        f"{subject}: {found}, {'complete' if cluster.complete else 'partial (there may be more)'}"
    )


def _alike(pools: Sequence[Pool]) -> list[list[Pool]]:
    """Nodes of one pool or role, with the same taints, go together. Other pools stand alone."""
    groups: dict[object, list[Pool]] = {}
    for pool in pools:
        state = (frozenset(pool.taints), pool.unknown_taints, pool.cordon is None, pool.stub)
        groups.setdefault((family(pool), state) if pool.is_node else pool, []).append(pool)
    return list(groups.values())


def _write_group(screen: Screen, group: list[Pool]) -> None:
    pool = group[0]
    title = str(pool) if len(group) == 1 else counted(len(group), "Node")
    files = len({member.at.document.path for member in group})
    more = f" and {counted(files - 1, 'more file')}" if files > 1 else ""
    span = pool.at.trace().field.head
    screen.write("  ", Style.CYAN.on(title), "  ", Style.DIM.on(f"{span.path}:{span.line}{more}"))
    taints = [f"{t} (added by {t.added_by})" if t.added_by else str(t) for t in pool.taints]
    taints += ["cordoned"] * (pool.cordon is not None)
    taints += ["others that could not be read" if taints else "not known"] * pool.unknown_taints
    zones = (
        zone
        for member in group
        if ZONE in member.labels
        for zone in member.labels[ZONE].values or ()
    )
    rows = {
        "names": [listed(member.name for member in group)] if len(group) > 1 else [],
        "note": ["only a label or two: perhaps a patch on a node that is not shown"] * pool.stub,
        "size": [] if pool.is_node else _size(pool),
        "machines": _machines(pool),
        "limits": [", ".join(f"{one.resource} {format_milli(one.milli)}" for one in pool.limits)],
        "zones": [", ".join(sorted(set(zones)))],
        "labels": _labels(group),
        "taints": taints or ["none"] * (not pool.stub),
        "startup": list(map(str, pool.startup_taints)),
        "serves": [
            " ".join((f"namespace {pods.namespace}", *map("=".join, pods.labels)))
            for pods in pool.serves or ()
        ],
    }
    for name, values in rows.items():
        for number, value in enumerate(filter(None, values)):
            screen.write("    ", Style.DIM.on(f"{'' if number else name:<9}"), value)


def _machines(pool: Pool) -> list[str]:
    """The types, and what pods can have of the largest that the pool's limits allow."""
    if pool.machines is None:
        return []
    types = [one for one in pool.machines.types if not exceeded_limit(pool, one)]
    if pool.machines.types and not types:
        return ["no instance type is within its limits"]
    lines = [listed(machine.name for machine in types) or "no instance type meets its requirements"]
    if types and (room := types[0].allocatable):
        amounts = ", ".join(f"{name} {about(name, n)}" for name, n in room.items() if n)
        lines.append(f"estimated room on {types[0].name}: {amounts}")
    return lines


def _size(pool: Pool) -> list[str]:
    if pool.max_size is None:
        return [f"{pool.min_size:,} or more"] if pool.min_size else []
    return [
        f"{pool.min_size:,}" + (f" to {pool.max_size:,}" if pool.max_size > pool.min_size else "")
    ]


def _labels(group: list[Pool]) -> list[str]:
    """The labels with known values that all of the group share."""
    tally = Counter(item for pool in group for item in pool.labels.items())
    shared = [
        (key, label)
        for (key, label), number in tally.items()
        if number == len(group) and key not in (HOSTNAME, ZONE) and (label.values or label.limits)
    ]
    shared.sort(key=lambda item: (item[0].startswith(_ROUTINE), item[0]))
    shown = [_label(key, label) for key, label in shared]
    if len(shown) > _MOST_LABELS + 1:
        shown[_MOST_LABELS:] = [f"and {len(shown) - _MOST_LABELS} more"]
    return shown


def _label(key: str, label: Label) -> str:
    if label.values is None:
        return ", ".join(map(str, label.limits))
    return f"{key}={listed(label.values, 'or', limit=6)}"


def _pool(pool: Pool) -> dict[str, object]:
    capacity = pool.allocatable
    return {
        "kind": pool.kind,
        "name": pool.name,
        **_place(pool.at),
        "platform": pool.platform or None,
        "min_size": pool.min_size,
        "max_size": pool.max_size,
        "labels": {key: label_data(pool.labels[key]) for key in sorted(pool.labels)},
        "open_labels": pool.open_labels,
        "absent_labels": sorted(pool.absent_labels),
        "taints": list(map(_taint, pool.taints)),
        "startup_taints": list(map(_taint, pool.startup_taints)),
        "unknown_taints": pool.unknown_taints,
        "cordoned": pool.cordon is not None,
        "capacity": capacity and {name: format_milli(capacity[name]) for name in sorted(capacity)},
        "instance_types": pool.machines and sorted(one.name for one in pool.machines.types),
        "limits": {limit.resource: format_milli(limit.milli) for limit in pool.limits},
    }


def _taint(taint: Taint) -> dict[str, object]:
    written = {"key": taint.key, "value": taint.value, "effect": taint.effect}
    return {**written, "added_by": taint.added_by or None, **_place(taint.at)}


def _place(field: Field) -> dict[str, object]:
    span = field.trace().field.head
    return {"path": span.path, "line": span.line, "column": span.column}
