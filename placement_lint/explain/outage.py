"""`explain --without`: as if the nodes with some labels were gone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from placement_lint.engine.findings import location_of
from placement_lint.explain import pools as pool_names
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.explanation import Loss, LossKind, Outage
from placement_lint.model.origins import rendering_of
from placement_lint.model.pod import Requirement
from placement_lint.model.pool import ZONE, Pool
from placement_lint.model.prose import counted, listed, near_spelling
from placement_lint.model.workload import Workload
from placement_lint.rule_api import Placement, Survey
from placement_lint.rule_api.advice import overcommitted
from placement_lint.scheduling import replicas, room
from placement_lint.scheduling.admission import class_of
from placement_lint.scheduling.eviction import drain
from placement_lint.scheduling.gates import volumes
from placement_lint.scheduling.labels import Verdict, offers

_ZONES = (ZONE, "failure-domain.beta.kubernetes.io/zone")
_ORDER: tuple[LossKind, ...] = ("no-node", "fewer-replicas", "volume-stuck", "drain-held")


class Pair(NamedTuple):
    """One workload with and without the nodes. `touched`, if it may have a pod on them."""

    before: Placement
    after: Placement
    touched: bool


class Remnant:
    """What is left of one cluster. Each pool is mapped to its rest, or to None."""

    def __init__(self, before: Survey, rests: dict[Pool, Pool | None]) -> None:
        self.before, self.rests = before, rests
        pools = (rests.get(pool, pool) for pool in before.cluster.pools)
        kept = dict(self._workloads())
        self.after = Survey(
            replace(before.cluster, pools=tuple(filter(None, pools)), workloads=(*kept.values(),))
        )
        self.pairs = [
            Pair(old, new, any(pool in rests for group in old.usable for pool in group.members))
            for old, new in zip(kept, self.after.placements, strict=True)
        ]

    def _workloads(self) -> Iterator[tuple[Placement, Workload]]:
        """In a dump, a controller makes the pods of the lost nodes again, all alike."""
        displaced: dict[str, list[Placement]] = {}
        for one in self.before.placements:
            workload = one.workload
            if not (workload.owner and one.node in self.rests):
                yield one, workload
            elif not workload.agent:
                has_own_volume = workload.owner == "StatefulSet" and workload.pod.mounts
                title = workload.title if has_own_volume else workload.controller
                displaced.setdefault(title, []).append(one)
        for title, (first, *others) in displaced.items():
            pod = replace(first.workload.pod, node_name="")
            yield first, replace(first.workload, title=title, pod=pod, replicas=1 + len(others))


def remnants(surveys: Sequence[Survey], without: Sequence[str]) -> list[Remnant]:
    rests: dict[Pool, Pool | None] = {}
    every = dict.fromkeys(pool for survey in surveys for pool in survey.cluster.pools)
    for text in without:
        key, is_label, value = text.partition("=")
        if not is_label:
            for _, (_, pools) in pool_names.named(surveys, text):
                rests |= dict.fromkeys(pools)
            continue
        having = [pool for pool in every if key and _may_have(pool, key, value)]
        if not having:
            raise PlacementLintError(f"no node has the label {text}; {_hint(surveys, key, value)}")
        for pool in having:
            rest = rests.get(pool, pool)
            rests[pool] = rest and _less(rest, key, value)
    return [Remnant(survey, rests) for survey in surveys]


def _may_have(pool: Pool, key: str, value: str) -> bool:
    """A pool that leaves every label open would else answer to any slip of the pen."""
    label = pool.labels.get(key) if "" in pool.open_labels else pool.label(key)
    return offers(label, (Requirement(pool.at, key, "In", (value,)),)) is not Verdict.CLOSED


def _hint(surveys: Sequence[Survey], key: str, value: str) -> str:
    known = [survey.index.label_values for survey in surveys if survey.cluster.pools]
    if values := sorted({one for labels in known for one in labels.get(key, ())}):
        return f"its values are {listed(values, limit=8)}"
    keys = {k for labels in known for k in labels}
    near = next((k for k in sorted(keys) if k.endswith(f"/{key}")), near_spelling(key, keys, 0.6))
    if near:
        return f"did you mean {near}={value}?"
    return "`placement-lint nodes` shows their labels" if known else "no nodes are known"


def _less(pool: Pool, key: str, value: str) -> Pool | None:
    label = pool.label(key)
    if label is None or label.value == value:
        return None if label else pool
    if label.values is None:
        label = replace(label, limits=(*label.limits, Requirement(pool.at, key, "NotIn", (value,))))
    else:
        values = tuple(one for one in label.values if one != value)
        if pool.platform == "gke" and key in _ZONES and pool.max_size and values:
            # GKE keeps a number of nodes in each zone; other clouds make up for a lost one.
            pool = replace(pool, max_size=pool.max_size * len(values) // len(label.values))
        label = replace(label, values=values)
    machines = pool.machines
    if machines and key in machines.keys:
        types = tuple(one for one in machines.types if one.labels.get(key) != value)
        if not types:
            return None
        machines = replace(machines, types=types)
    return replace(pool, labels={**pool.labels, key: label}, machines=machines)


def outage(remnants: Sequence[Remnant], without: Sequence[str], asked: set[Placement]) -> Outage:
    """Of the workloads, only those `asked` about are judged."""
    is_zone = any(text.partition("=")[0] in _ZONES for text in without)
    pairs = [pair for remnant in remnants for pair in remnant.pairs if pair.before in asked]
    judged = [pair for pair in pairs if pair.before.usable and not pair.before.foreign]
    found = [[*_losses(pair, is_zone)] if pair.touched else [] for pair in judged]
    losses = sorted(
        (loss for some in found for loss in some),
        key=lambda loss: (_ORDER.index(loss.kind), loss.cluster, loss.workload, loss.rendering),
    )
    rests = remnants[0].rests
    return Outage(
        tuple(without),
        tuple(sorted(pool.name for pool, rest in rests.items() if rest is None)),
        tuple(sorted(pool.name for pool, rest in rests.items() if rest)),
        tuple(losses),
        found.count([]),
        len(pairs) - len(judged),
        tuple(clause for remnant in remnants for clause in _crowding(remnant)),
    )


def _crowding(remnant: Remnant) -> Iterator[str]:
    if any(pair.touched for pair in remnant.pairs):
        for found in room.overcommitments(remnant.after, room.tenants(remnant.after)):
            if len(found.shares) > 1:
                yield overcommitted(found)


def _losses(pair: Pair, is_zone: bool) -> Iterator[Loss]:
    before, after, workload = pair.before, pair.after, pair.after.workload
    if workload.agent:
        return
    is_displaced = before.pinned and not after.pinned
    had = workload.replicas if is_displaced else replicas.placed(before)
    has = replicas.placed(after) if after.usable else 0

    def loss(kind: LossKind, reason: str) -> Loss:
        where = location_of(before), before.cluster.name, rendering_of(workload.document)
        return Loss(kind, str(workload), *where, reason, had, has)

    if had == 0:
        return
    if not after.usable:
        yield loss(*_why_stranded(after))
    elif had is not None and has is not None and has < had:
        short = replicas.shortfall(after)
        why = f": {short.cause(after)}" if short else ""
        yield loss("fewer-replicas", f"{has:,} of its {counted(had, 'pod')} would have a node{why}")
    if after.usable and is_zone and (claims := _zonal_claims(before)):
        reason = f"a disk that was made in that zone for {listed(claims)} cannot leave it"
        yield loss("volume-stuck", reason)
    found, lost = drain(before), (had or 0) - (has or 0)
    if found.verdict == "blocked":
        yield loss("drain-held", found.reason)
    elif found.needed and has is not None and found.healthy - lost < found.needed:
        yield loss("drain-held", f"{found.reason}, and {lost:,} would not be replaced")


def _why_stranded(after: Placement) -> tuple[LossKind, str]:
    if after.pinned:
        return "no-node", f"it is bound to {after.pod.node_name}"
    if not after.cluster.pools:
        return "no-node", "no node is left"
    reasons = after.fit_of((volumes.GATE,))
    if not reasons.passing:
        return "volume-stuck", listed(r.text for r in reasons.blockers(after.closest))
    why = "; ".join(reason.text for reason in after.blockers(after.closest))
    return "no-node", f"the closest is {after.closest}: {why}"


def _zonal_claims(placement: Placement) -> list[str]:
    """Claims whose disk is made in whichever zone the pod first lands."""
    return [
        f"the claim {mount.claim}"
        for mount in placement.pod.mounts
        if (claim := placement.claim(mount))
        and not (claim.volume and mount.settled)
        and all(mode.startswith("ReadWriteOnce") for mode in claim.access_modes)
        and not ((storage := class_of(claim, placement.cluster)) and storage.spans_zones)
    ]
