"""`explain --without` and `explain --pool` for a terminal."""

from collections.abc import Sequence
from itertools import groupby

from placement_lint.model.explanation import LossKind, Outage, PoolExplanation, PoolRoom, Tenant
from placement_lint.model.prose import counted, listed, sentence
from placement_lint.model.quantity import about
from placement_lint.report.text.terminal import Screen, Style
from placement_lint.report.wording import pools, verdicts

_HEADINGS: dict[LossKind, tuple[str, Style]] = {
    "no-node": ("No node", Style.RED),
    "fewer-replicas": ("Fewer replicas", Style.YELLOW),
    "volume-stuck": ("A volume is stuck there", Style.YELLOW),
    "drain-held": ("A budget would hold the drain", Style.YELLOW),
}


def write_outage(screen: Screen, outage: Outage) -> None:
    harmed = len({(loss.workload, loss.cluster, loss.rendering) for loss in outage.losses})
    verdict = f"{counted(harmed, 'workload') if harmed else 'no single workload'} would suffer"
    screen.write(Style.BOLD.on(f"Without {listed(outage.without)}, {verdict}."))
    for kind, losses in groupby(outage.losses, lambda loss: loss.kind):
        heading, style = _HEADINGS[kind]
        screen.gap()
        screen.write(style.on(heading))
        for loss in losses:
            context = verdicts.deployed_as(loss.cluster, loss.rendering)
            screen.write("  ", loss.workload, context and f" ({context})", f"  {loss.location}")
            screen.write("    - ", loss.reason)
    if outage.crowding:
        screen.gap()
        screen.write(Style.YELLOW.on("Not enough room for all"))
        for clause in outage.crowding:
            screen.write("  ", sentence(clause))
    screen.gap()
    if outage.gone:
        screen.write(f"Gone: {verdicts.node_names(outage.gone)}.")
    if outage.narrowed:
        screen.write(f"Left with their other nodes: {verdicts.node_names(outage.narrowed)}.")
    unknown = f" Not judged, or with no node even now: {outage.unknown:,}." * bool(outage.unknown)
    screen.write(f"Unharmed: {counted(outage.unharmed, 'workload')}.{unknown}")


def write_pool(screen: Screen, pool: PoolExplanation) -> None:
    context = f" (cluster {pool.cluster})" if pool.cluster else ""
    screen.write(Style.BOLD.on(f"{pool.kind} {pool.name}"), context, f"  {pool.location}")
    tainted = f", tainted {listed(pool.taints)}" if pool.taints else ""
    screen.write(f"  {pools.size(pool)}{tainted}")
    screen.gap()
    header = ("", "Requested", "Room at its smallest", "Room at its largest")
    _write_table(screen, [header, *map(_room, pool.room)])
    screen.write(
        Style.DIM.on(
            "  Requested by those that can land nowhere else, at their fewest replicas. Room is "
            f"{'an estimate, ' if pool.estimated else ''}after DaemonSets and running pods."
        )
    )
    for heading, tenants in (
        ("Can land nowhere else", pool.dependants),
        ("May land here, or run here now", pool.others),
        ("On each node", pool.daemon_sets),
    ):
        screen.gap()
        screen.write(Style.BOLD.on(f"{heading}: {len(tenants):,}"))
        _write_table(screen, [*map(_tenant, tenants)])


def _room(room: PoolRoom) -> tuple[str, ...]:
    def size(milli: int | None, unknown: str) -> str:
        if milli is None:
            return unknown
        share = f" ({room.requested / milli:.0%} full)" if milli and room.requested else ""
        return about(room.resource, milli) + share

    asked = about(room.resource, room.requested)
    return (
        room.resource,
        asked,
        size(room.smallest, "not known"),
        size(room.largest, "no known limit"),
    )


def _tenant(tenant: Tenant) -> tuple[str, ...]:
    name = tenant.workload + (f" ({tenant.rendering})" if tenant.rendering else "")
    pods = "" if tenant.replicas is None else counted(tenant.replicas, "pod")
    each = f"each {pools.requests(tenant.requests)}" if tenant.requests else "no requests"
    return name, pods, each, str(tenant.location)


def _write_table(screen: Screen, rows: Sequence[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        screen.write(*(f"  {cell:{width}}" for cell, width in zip(row, widths, strict=True)))
