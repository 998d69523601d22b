"""Workloads and pools as the page's scripts take them: in final words, and each verdict once."""

import base64
import hashlib
import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from placement_lint.model.explanation import (
    Explanation,
    GroupOutcome,
    PoolExplanation,
    Tenant,
    WorkloadExplanation,
)
from placement_lint.model.finding import Finding, Location
from placement_lint.report.escaping import printable
from placement_lint.report.html.matrix import Column, cells, columns
from placement_lint.report.wording import pools as pool_words
from placement_lint.report.wording import verdicts

_LARGEST_PLAIN = 200_000
_TITLE = re.compile(r"(?:(\S+) in )?(.+?)(?: (via .+))?")
_NOT_TRIED = GroupOutcome((), "blocked", ("the pod names another node",))

T = TypeVar("T", bound=Hashable)
_Object = dict[str, object]


class Placements:
    """Ids are made of names, so that a link to a workload or a pool holds in the next audit."""

    def __init__(self, explanation: Explanation, findings: Iterable[Finding] = ()) -> None:
        self._explanation = explanation
        self._findings = defaultdict(list)
        for finding in findings:
            for key in finding.workloads:
                self._findings[key].append(finding)
        self._copies: Counter[str] = Counter()
        self._outcomes: dict[tuple[str, tuple[str, ...]], int] = {}
        self._rows: dict[tuple[int, ...], int] = {}
        self._ids: dict[tuple[str, Location, str, str], str] = {}
        self._printable = cache(printable)

    def packed(self) -> str:
        """JSON that is safe in a script element; if it is large, deflated and in base64."""
        text = json.dumps(self._data(), separators=(",", ":"))
        if len(text) > _LARGEST_PLAIN:
            return base64.b64encode(zlib.compress(text.encode())).decode()
        return text.replace("<", "\\u003c").replace("#", "\\u0023")

    def _data(self) -> _Object:
        workloads, pools = defaultdict(list), defaultdict(list)
        for workload in self._explanation.workloads:
            workloads[workload.cluster].append(workload)
        for pool in self._explanation.pools:
            pools[pool.cluster].append(pool)
        names = sorted({*workloads, *pools}, key=lambda name: (not name, name))
        clusters = [self._cluster(name, workloads[name], pools[name]) for name in names]
        outcomes = [[verdict, [*map(self._printable, why)]] for verdict, why in self._outcomes]
        return {"clusters": clusters, "outcomes": outcomes, "rows": list(self._rows)}

    def _cluster(
        self, name: str, workloads: list[WorkloadExplanation], pools: list[PoolExplanation]
    ) -> _Object:
        table = columns(workloads, pools)
        parts = Counter(id(column.pool) for column in table)
        numbers = {id(pool): number for number, pool in enumerate(pools)}
        heads = [
            {"pool": numbers.get(id(column.pool)), "title": _title(column, parts[id(column.pool)])}
            for column in table
        ]
        return {
            "name": printable(name),
            "columns": heads,
            "workloads": [self._workload(workload, table) for workload in workloads],
            "pools": [self._pool(pool) for pool in pools],
        }

    def _workload(self, workload: WorkloadExplanation, table: Sequence[Column]) -> _Object:
        title = workload.title or verdicts.title(workload)
        own = self._id(workload.cluster, verdicts.title(workload), workload.rendering)
        self._ids[workload.cluster, workload.location, workload.rendering, title] = own
        numbers = {id(group): self._outcome(group) for group in workload.groups}
        row = tuple(
            numbers[id(group)] if group else self._outcome(_NOT_TRIED)
            for group in (cells(workload, table) if workload.groups else ())
        )
        closest = (n for n, c in enumerate(table) if workload.closest_member in c.members)
        facts = verdicts.facts(replace(workload, closest=workload.closest_title))
        return {
            "id": own,
            **_names(title, workload.rendering),
            "namespace": printable(workload.namespace),
            "rendering": printable(workload.rendering),
            "source": self._source(workload.location),
            "verdict": verdicts.overall(workload),
            "replicas": verdicts.replicas(workload),
            "drain": workload.disruption.verdict,
            "closest": printable(workload.closest_title),
            "closestColumn": next(closest, None) if workload.closest else None,
            "facts": [
                [label, [*map(self._printable, lines)], [*map(printable, snippet.split("\n"))]]
                for label, lines, snippet in facts
            ],
            "findings": [finding.fingerprint for finding in self._findings_of(workload)],
            "row": _number(self._rows, row),
        }

    def _findings_of(self, workload: WorkloadExplanation) -> list[Finding]:
        return [
            finding
            for finding in self._findings[f"{workload.kind} {workload.namespace}/{workload.name}"]
            if not finding.clusters or workload.cluster in finding.clusters
            if not finding.renderings or workload.rendering in (*finding.renderings, ".")
        ]

    def _outcome(self, group: GroupOutcome) -> int:
        return _number(self._outcomes, (group.outcome, verdicts.reasons(group)))

    def _pool(self, pool: PoolExplanation) -> _Object:
        return {
            "id": self._id(pool.cluster, pool.kind, pool.name, pool.location.path),
            "name": printable(pool.name),
            "kind": printable(pool.kind),
            "source": self._source(pool.location),
            "size": pool_words.size(pool),
            "labels": [*map(printable, pool.labels)],
            "taints": [*map(printable, pool.taints)],
            "estimated": pool.estimated,
            "room": [
                {
                    "resource": printable(room.resource),
                    "share": room.requested / room.largest if room.largest else None,
                    "isAsked": bool(room.requested),
                    "text": pool_words.room(room),
                }
                for room in pool.room
            ],
            "dependants": [self._tenant(pool, tenant) for tenant in pool.dependants],
        }

    def _tenant(self, pool: PoolExplanation, tenant: Tenant) -> _Object:
        return {
            "id": self._ids.get((pool.cluster, tenant.location, tenant.rendering, tenant.workload)),
            **_names(tenant.workload, tenant.rendering),
            "replicas": tenant.replicas,
            "requests": printable(pool_words.requests(tenant.requests)) if tenant.requests else "",
        }

    def _source(self, place: Location) -> list[str]:
        provenance = self._explanation.provenance
        url = provenance.link(place.path, place.line) if provenance else ""
        return [printable(f"{place.path}:{place.line}"), url]

    def _id(self, *names: str) -> str:
        digest = hashlib.sha256(ascii(names).encode()).hexdigest()[:10]
        self._copies[digest] += 1
        return digest if self._copies[digest] == 1 else f"{digest}-{self._copies[digest]}"


def _names(title: str, rendering: str) -> _Object:
    """People look for a release, so `web in HelmRelease shop via prod` goes by its middle part."""
    said = _TITLE.fullmatch(title)
    part, owner, via = said.groups("") if said else ("", title, "")
    details = (part, via or ("" if title.endswith(rendering) else rendering))
    return {"title": printable(owner), "detail": printable(" · ".join(filter(None, details)))}


def _title(column: Column, parts: int) -> str:
    nodes = verdicts.node_names(column.nodes, 2)
    if column.pool is None:
        return printable(nodes)
    is_whole = parts == 1 and len(column.members) == len(column.pool.members)
    return printable(column.pool.name if is_whole else f"{column.pool.name}: {nodes}")


def _number(numbers: dict[T, int], value: T) -> int:
    return numbers.setdefault(value, len(numbers))
