"""JSON for other programs. Fields are public: add to them, and never rename one."""

import json
from collections.abc import Sequence

from placement_lint.model.explanation import (
    Explanation,
    InForce,
    WorkloadExplanation,
    replicas_together,
)
from placement_lint.model.finding import Finding, Location
from placement_lint.model.gap import Coverage, Skipped
from placement_lint.model.result import ClusterSummary, Move, PlacementDiff, Result, RulePage
from placement_lint.report import json_what_if
from placement_lint.report.escaping import without_inline_commands
from placement_lint.report.json_what_if import start

_VERSION = 1

_Object = dict[str, object]


def dumps(data: object) -> str:
    """JSON in ASCII alone, so that it is safe on a terminal and in a CI log."""
    return without_inline_commands(json.dumps(data, indent=2)) + "\n"


def format_result(result: Result) -> str:
    report: _Object = {
        "version": _VERSION,
        "findings": [_finding(finding) for finding in result.findings],
        "skipped": _skipped(result.skipped),
        "summary": {
            "errors": result.errors,
            "warnings": result.warnings,
            "notes": result.notes,
            "files": result.files,
            "skipped": len(result.skipped),
            "manifests": result.manifests,
            "workloads": result.workloads,
            "hidden": dict(sorted(result.hidden.items())),
            "ignored": result.ignored,
            "baselined": result.baselined,
            "fixed": result.fixed,
            "failed": result.failed,
        },
        "clusters": [_cluster(cluster) for cluster in result.clusters],
        "notices": result.notices,
        "coverage": _coverage(result.coverage),
    }
    if result.diff:
        report["placement_diff"] = _diff(result.diff)
    return dumps(report)


def format_explanation(explanation: Explanation) -> str:
    report: _Object = {"version": _VERSION}
    if explanation.outage:
        report["without"] = json_what_if.outage(explanation.outage)
    if explanation.pools:
        report["pools"] = [*map(json_what_if.pool, explanation.pools)]
    report["workloads"] = [_workload(workload) for workload in explanation.workloads]
    if alike := [pods for pods in replicas_together(explanation.workloads) if pods[0].controller]:
        report["replica_groups"] = list(map(_replica_group, alike))
    return dumps(
        report | {"skipped": _skipped(explanation.skipped), "notices": explanation.notices}
    )


def format_rules(pages: Sequence[RulePage]) -> str:
    rules = [{"id": page.id, "summary": page.summary, "page": page.text} for page in pages]
    return dumps({"version": _VERSION, "rules": rules})


def _finding(finding: Finding) -> _Object:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "remedy": finding.remedy,
        "fingerprint": finding.fingerprint,
        **finding.location.span._asdict(),
        "clusters": finding.clusters,
        "related": [_related(place) for place in finding.related],
        "renderings": finding.renderings,
        "fix": finding.fix and ("safe" if finding.fix.safe else "unsafe"),
    }


def _related(place: Location) -> _Object:
    return {**place.span._asdict(), "message": place.message}


def _skipped(skipped: Sequence[Skipped]) -> list[_Object]:
    return [file._asdict() for file in skipped]


def _coverage(coverage: Coverage) -> _Object:
    accepted, failing = set(coverage.accepted), set(coverage.failing)
    gaps = [
        {
            "kind": gap.kind,
            "path": gap.path,
            "line": gap.line,
            "reason": gap.reason,
            "remedy": gap.remedy,
            "accepted": gap in accepted,
            "failing": gap in failing,
        }
        for gap in coverage.gaps
    ]
    return {"workloads": coverage.workloads, "with_nodes": coverage.with_nodes, "gaps": gaps}


def _cluster(cluster: ClusterSummary) -> _Object:
    return {
        "name": cluster.name,
        "complete": cluster.complete,
        "workloads": cluster.workloads,
        "pools": dict(sorted(cluster.pools.items())),
        "sources": cluster.sources,
    }


def _diff(diff: PlacementDiff) -> _Object:
    return {
        "base": diff.base,
        "moves": [_move(move) for move in diff.moves],
        "resolved": [_finding(finding) for finding in diff.resolved],
        "unchecked": _skipped(diff.unchecked),
    }


def _move(move: Move) -> _Object:
    return {
        "workload": move.workload,
        **start(move.location),
        "cluster": move.cluster,
        "rendering": move.rendering,
        "pools": {"before": move.pools_before, "after": move.pools_after},
        "replicas": {
            "wanted": move.wanted,
            "before": move.placed_before,
            "after": move.placed_after,
        },
        "evictions": move.evictions,
        "causes": [start(cause) for cause in move.causes],
    }


def _workload(workload: WorkloadExplanation) -> _Object:
    nodes = [(name, group) for group in workload.groups for name in group.nodes]
    closest = {"node": workload.closest, "changes": workload.changes, "snippet": workload.snippet}
    return {
        "kind": workload.kind,
        "namespace": workload.namespace,
        "name": workload.name,
        "nodes": [
            {
                "name": name,
                "verdict": group.outcome,
                "reasons": group.reasons,
                "eviction": group.eviction or None,
            }
            for name, group in sorted(nodes, key=lambda node: node[0])
        ],
        "event": workload.event,
        "replicas": {"wanted": workload.wanted, "placed": workload.placed},
        "disruption": {
            "verdict": workload.disruption.verdict,
            "reasons": workload.disruption.reasons,
        },
        **start(workload.location),
        "cluster": workload.cluster,
        "rendering": workload.rendering,
        "closest": closest if workload.closest else None,
        "tolerations": _in_force(workload.tolerations),
        "selectors": _in_force(workload.selectors),
        "notes": workload.notes,
        "obstacle": workload.obstacle or None,
        "holders": workload.holders,
        "controller": workload.controller or None,
    }


def _replica_group(pods: list[WorkloadExplanation]) -> _Object:
    return {
        "controller": pods[0].controller,
        "namespace": pods[0].namespace,
        "cluster": pods[0].cluster,
        "pods": [pod.name for pod in pods],
    }


def _in_force(items: Sequence[InForce]) -> list[_Object]:
    return [{"text": item.text, "source": item.source} for item in items]
