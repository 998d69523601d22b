"""`explain --without` and `explain --pool` as JSON. Amounts are in cores, bytes or pieces."""

from placement_lint.model.explanation import Outage, PoolExplanation, Tenant
from placement_lint.model.finding import Location

_Object = dict[str, object]


def outage(found: Outage) -> _Object:
    return {
        "labels": found.without,
        "gone": found.gone,
        "narrowed": found.narrowed,
        "losses": [
            {
                "kind": loss.kind,
                "workload": loss.workload,
                **start(loss.location),
                "cluster": loss.cluster,
                "rendering": loss.rendering,
                "reason": loss.reason,
                "replicas": {"before": loss.placed_before, "after": loss.placed_after},
            }
            for loss in found.losses
        ],
        "crowding": found.crowding,
        "unharmed": found.unharmed,
        "unknown": found.unknown,
    }


def pool(found: PoolExplanation) -> _Object:
    return {
        "name": found.name,
        "kind": found.kind,
        "cluster": found.cluster,
        **start(found.location),
        "nodes": {"smallest": found.min_size, "largest": found.max_size},
        "room": {
            room.resource: {
                "requested": _units(room.requested),
                "smallest": _units(room.smallest),
                "largest": _units(room.largest),
            }
            for room in found.room
        },
        "estimated": found.estimated,
        "dependants": [*map(_tenant, found.dependants)],
        "others": [*map(_tenant, found.others)],
        "daemon_sets": [*map(_tenant, found.daemon_sets)],
    }


def _tenant(tenant: Tenant) -> _Object:
    return {
        "workload": tenant.workload,
        **start(tenant.location),
        "rendering": tenant.rendering,
        "replicas": tenant.replicas,
        "requests": {resource: _units(milli) for resource, milli in tenant.requests.items()},
    }


def _units(milli: int | None) -> float | None:
    if milli is None:
        return None
    return milli / 1000 if milli % 1000 else milli // 1000


def start(place: Location) -> _Object:
    return {"path": place.path, "line": place.line, "column": place.column}
