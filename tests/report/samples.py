"""Results and explanations built by hand, so that the reports are tested apart from the engine."""

from dataclasses import replace

from placement_lint.model.edit import Fix
from placement_lint.model.explanation import (
    Explanation,
    GroupOutcome,
    InForce,
    PoolExplanation,
    PoolRoom,
    Tenant,
    WorkloadExplanation,
)
from placement_lint.model.finding import Finding, Location, Severity, SourceLine
from placement_lint.model.gap import Coverage, Gap, Skipped
from placement_lint.model.provenance import Provenance
from placement_lint.model.result import ClusterSummary, Move, PlacementDiff, Result, RulePage


def at(path, line, *texts, start=None, message=""):
    """A span over `texts`, from `start` or the first line's indentation to the last line's end."""
    starts = [len(text) - len(text.lstrip()) for text in texts] or [0]
    starts[0] = starts[0] if start is None else start
    lines = tuple(SourceLine(line + i, text, starts[i], len(text)) for i, text in enumerate(texts))
    end = (lines[-1].number, len(texts[-1]) + 1) if texts else (line, 1)
    return Location(path, line, starts[0] + 1, *end, message, lines)


def result_of(*findings, **fields):
    severities = [finding.severity for finding in findings]
    counts = {f"{severity}s": severities.count(severity) for severity in Severity}
    read = {"files": 1, "manifests": 1, "workloads": 1, "coverage": Coverage(1, 1)}
    return Result(findings, **{**read, **counts, **fields})


def many(number, severity=Severity.WARNING):
    return [
        replace(
            WARNING,
            severity=severity,
            rule=f"rule-{index % 5}",
            message=f"Deployment {severity}-{index}-web may run on any node.",
            location=replace(WARNING.location, path=f"team-{index % 50}/{severity}-{index}.yaml"),
        )
        for index in range(number)
    ]


WARNING = Finding(
    "toleration-without-placement",
    Severity.WARNING,
    "Deployment shop/web tolerates dedicated=web, but nothing sends it there.",
    "Select those nodes.",
    at("apps/web.yaml", 9, "  - key: dedicated", "    value: web", start=4),
    snippet="nodeSelector:\n  pool: web",
    fingerprint="f1",
    renderings=("overlays/prod",),
    fix=Fix(()),
)
ERROR = Finding(
    "no-eligible-node",
    Severity.ERROR,
    "Job ml/train has no node: gpu-1 has the taint gpu:NoSchedule.",
    "Tolerate the taint.",
    at("ml/train.yaml", 12, "    pool: gpu"),
    related=(at("nodes.yaml", 7, "  - key: gpu", start=4, message="the taint"),),
    fingerprint="f2",
    clusters=("prod",),
)
PAGE = RulePage(
    "no-eligible-node",
    "No node can take\nthe pod. It stays Pending.",
    "# no-eligible-node\n\nNo node can take\nthe pod. It stays Pending.\n",
)
NO_NODES = Gap("no-nodes", None, None, "no nodes are known for cluster dev", "Give --nodes.")
REMOTE = Gap("remote-chart", "apps/db.yaml", 9, "remote chart db", "Run `placement-lint download`.")
TEMPLATE = Gap("template", "chart/a.yaml", 1, "template", "Install helm to check 1 chart.")
RESULT = result_of(
    WARNING,
    ERROR,
    notes=3,
    hidden={"unused-toleration": 2, "empty-key-exists": 1},
    failed=True,
    files=12,
    manifests=9,
    workloads=4,
    skipped=(
        Skipped("chart/a.yaml", "template"),
        Skipped("chart/b.yaml", "template: only its literal values were checked"),
        Skipped("secret.yaml", "encrypted"),
    ),
    baselined=2,
    clusters=(ClusterSummary("prod", True, 4, {"Node": 3}, ("nodes.yaml",)),),
    notices=("With helm on PATH, 1 chart would be checked.",),
    about_gaps=("With helm on PATH, 1 chart would be checked.",),
    rules=(PAGE,),
    coverage=Coverage(4, 3, (NO_NODES, REMOTE, TEMPLATE)),
)
DIFF = PlacementDiff(
    "main",
    moves=(
        Move("Deployment shop/web", at("apps/web.yaml", 3), "", "", ("a", "b", "c"), ("a", "b")),
        Move(
            "Job ml/train",
            at("ml/train.yaml", 5),
            "prod",
            "overlays/prod",
            ("gpu",),
            (),
            placed_before=2,
            placed_after=0,
            wanted=2,
            evictions=("evicted from gpu by dedicated=ml:NoExecute",),
            causes=(at("nodes.yaml", 7),),
        ),
    ),
    resolved=(WARNING,),
    unchecked=(Skipped("eks.tf", "pass its plan to --nodes"),),
)

WEB = WorkloadExplanation(
    "Deployment",
    "shop",
    "web",
    at("apps/web.yaml", 3),
    "",
    "",
    groups=(
        GroupOutcome(
            ("b-1", "a-1"), "schedules", (), "evicted after 30 s by spot:NoExecute", (1, 0)
        ),
        GroupOutcome(
            ("gpu-1", "gpu-2"), "blocked", ("untolerated taint gpu:NoSchedule",), "", (2, 3)
        ),
    ),
    tolerations=(InForce("spot:NoExecute for 30 s", "written"),),
    wanted=3,
    placed=2,
    notes=("The zone spread leaves 1 replica Pending.",),
)
TRAIN = WorkloadExplanation(
    "Job",
    "ml",
    "train",
    at("ml/train.yaml", 5),
    "",
    "overlays/prod",
    groups=(
        GroupOutcome(("gpu-1",), "blocked", ("untolerated taint gpu:NoSchedule",), "", (2,)),
        GroupOutcome(
            ("a-1", "b-1", "gpu-2"),
            "blocked",
            ("not named gpu-1", "too little memory"),
            "",
            (0, 1, 3),
        ),
    ),
    selectors=(InForce("metadata.name=gpu-1", "added by RuntimeClass gpu"),),
    event="0/4 nodes are available: 1 node(s) had untolerated taint {gpu: }.",
    wanted=1,
    placed=0,
    closest="gpu-1",
    changes=("tolerate gpu:NoSchedule",),
    snippet="tolerations:\n  - key: gpu",
)
EXPLANATION = Explanation((WEB, TRAIN), ("The nodes were taken as empty.",))

HOSTILE = (
    "::error::x ##[error]y \x1b[2J\x9b\u202e\udc80\r\n::warning::z\u2028"
    "</pre><script>document.title='run'</script><img src=x> [a](b) ``` | @someone %0A"
)


def everywhere(text):
    """A result with `text` in each field that a manifest or a file name can fill."""
    place = at(text, 1, text, message=text)
    finding = replace(
        WARNING,
        message=text,
        advice=text,
        snippet=text,
        location=place,
        related=(place,),
        clusters=(text,),
        renderings=(text,),
        subject=text,
        predicate=text,
    )
    texts, skipped, in_force = (text,), (Skipped(text, text),), (InForce(text, text),)
    workload = WorkloadExplanation(
        *(text, text, text, place, text, text),
        groups=(GroupOutcome(texts, "blocked", texts, text, (0,)),),
        tolerations=in_force,
        selectors=in_force,
        event=text,
        closest=text,
        changes=texts,
        snippet=text,
        notes=texts,
        title=text,
        closest_title=text,
        closest_member=0,
    )
    tenants = (Tenant(text, place, text, 1, {text: 1}),)
    pool = PoolExplanation(
        *(text, text, text, place, 1, 2, tenants),
        room=(PoolRoom(text, 1, 2, 3),),
        members=(0,),
        labels=texts,
        taints=texts,
    )
    provenance = Provenance(text, text, text, True)
    move = Move(text, place, text, text, texts, (), evictions=texts, causes=(place,))
    gaps = (Gap("template", text, 1, text, text),)
    return result_of(
        finding,
        *(replace(finding, severity=Severity.NOTE, location=at(text, n)) for n in (2, 3)),
        failed=True,
        coverage=Coverage(1, 1, gaps, failing=gaps),
        skipped=skipped,
        clusters=(ClusterSummary(text, False, 1, {text: 1}, texts),),
        notices=texts,
        diff=PlacementDiff(text, (move, move), (finding,), skipped),
        explanation=Explanation((workload,), texts, skipped, (pool,), provenance=provenance),
    )
