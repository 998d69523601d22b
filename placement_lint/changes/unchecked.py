"""Changed files that may move workloads, though they could not be judged."""

import re
from collections.abc import Iterable, Iterator

from placement_lint.changes.before_after import BeforeAfter
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import source_of
from placement_lint.model.gap import Gap, Skipped
from placement_lint.model.options import Options
from placement_lint.model.origins import inputs_of, terraform_target
from placement_lint.model.pod import Requirement, Toleration
from placement_lint.rule_api import Field, Placement
from placement_lint.sources.file_names import (
    is_jsonnet_name,
    is_manifest_name,
    is_noise,
    is_program_name,
    is_template_name,
    is_terraform_name,
)
from placement_lint.sources.revision import Revision

_PROSE = (".md", ".mdx", ".rst", ".adoc")
_PLACEMENT = re.compile(
    r"(?<![a-z])taint|[a-z](?-i:Taint)|toleration|node[-_ ]?(label|selector|affinity)", re.I
)
_POOL = re.compile(r"node[-_]?(group|pool|config)|worker[-_]?(group|pool)|machine[-_]?set", re.I)
_LABELS = re.compile("labels", re.I)

_PLAN = "no pool or workload is read from it; give --nodes its root module, or the plan as JSON"
_GENERATE = "some jsonnet failed; check its output, with the earlier nodes as --nodes-before"
_HIDDEN_POOLS = "it is no longer read, so what became of its pools is not known"
_NO_NODES = "it alters where {} may run, but no nodes are known for it; give them with --nodes"
_DEFAULTS = "it starts or stops placing {}, and what its chart or operator does alone is not known"
_FETCH = "this clone lacks its earlier text, so it was not compared; use a full clone"


def shows_all(revision: Revision, options: Options) -> bool:
    """Whether a change that alters nothing which is read can alter nothing at all."""
    edited = revision.changed | revision.deleted
    is_code = any(map(is_program_name, edited))
    if is_code or options.nodes_before or revision.gaps or revision.missing:
        return False
    manifests = (path for path in edited if is_manifest_name(path) or is_template_name(path))
    return options.shortcuts and not any(_edits_placement(path, revision) for path in manifests)


def new_gaps(then: Iterable[Gap], today: Iterable[Gap], revision: Revision) -> list[Gap]:
    """Those that the earlier state lacks, and those in a changed file."""
    known = {(gap.kind, gap.path and revision.name_today(gap.path), gap.reason) for gap in then}
    return [
        gap
        for gap in today
        if (gap.kind, gap.path, gap.reason) not in known or revision.hunks(gap.path or "")
    ]


def unchecked(before: Analysis, analysis: Analysis, revision: Revision) -> Iterator[Skipped]:
    is_compared = bool(analysis.options.nodes_before)
    has_jsonnet = any(gap.path and is_jsonnet_name(gap.path) for gap in analysis.scan.gaps)
    evaluated = _evaluated(before) | _evaluated(analysis)

    def advice(path: str) -> str:
        if is_terraform_name(path) and not (analysis.nodes.has_plan or path in evaluated):
            return _PLAN
        return _GENERATE if has_jsonnet and is_jsonnet_name(path) else ""

    # A gap at a variable hides the pools of every file that uses it.
    gaps = (gap for one in (analysis.in_terraform, *analysis.nodes.values()) for gap in one.gaps)
    reasons = {path: gap.reason for gap in gaps for path in gap.hides}
    reasons |= (skip for skip in analysis.skipped if skip.path in analysis.unread)

    for path in sorted(revision.changed | revision.deleted):
        if analysis.scope.is_excluded(path) or is_noise(path):
            continue
        how = "" if is_compared else advice(path)
        if how and any(map(_speaks_of_nodes, _texts(path, revision))):
            yield Skipped(path, how)
        elif path in revision.missing and not path.endswith(_PROSE):
            yield Skipped(path, _FETCH)
        elif path in reasons and _edits_placement(path, revision):
            yield Skipped(path, reasons[path])
    if any(not path.endswith(_PROSE) for path in revision.changed | revision.deleted):
        yield from (
            g.as_skipped for g in revision.gaps if not analysis.scope.is_excluded(g.files[0])
        )


def _evaluated(analysis: Analysis) -> set[str]:
    """The Terraform from which pools or workloads were read."""
    documents = [p.workload.document for p in analysis.placements]
    documents += (pool.at.document for cluster in analysis.clusters for pool in cluster.pools)
    documents += (pool.at.document for pool in analysis.in_terraform.pools)
    return {path for one in documents if terraform_target(one) for path in inputs_of(one)}


def unfollowed(
    before: Analysis, after: Analysis, changes: BeforeAfter, revision: Revision
) -> list[Skipped]:
    """Files that alter a workload's placement, where its pools are unknown on a side."""
    former = changes.former
    followed = {*former, *former.values()}
    edited = {revision.name_today(path) for path in revision.replaced} - revision.deleted
    found = [Skipped(path, _HIDDEN_POOLS) for path in changes.hiding_files]
    origins = filter(None, (p.workload.document.outermost.origin for p in before.placements))
    rendered = {revision.name_today(path) for o in origins if o.rendered for path in o.entry_points}
    failures = {gap.as_skipped for gap in after.rendered.gaps}
    failures -= {gap.as_skipped for gap in before.rendered.gaps}
    rendered |= {gap.path or "" for gap in after.rendered.gaps if gap.kind == "missing-file"}
    found += (skip for skip in failures if skip.path in rendered)
    for placement in (*before.placements, *after.placements):
        if placement in former:
            if placement.cluster.pools or former[placement].cluster.pools:
                continue
            old, new = _asks(former[placement]), _asks(placement)
            fields, reason = [(old | new)[ask] for ask in old.keys() ^ new.keys()], _NO_NODES
        elif placement not in followed and not placement.workload.whole:
            fields, reason = list(_asks(placement).values()), _DEFAULTS
        else:
            continue
        paths = {revision.name_today(source_of(field).field.span.path) for field in fields}
        found += (Skipped(path, reason.format(placement.workload)) for path in paths & edited)
    return sorted(found)


def _asks(placement: Placement) -> dict[object, Field]:
    pod = placement.workload.pod
    asks: tuple[Toleration | Requirement, ...] = (*pod.tolerations, *pod.demands)
    return {ask: ask.at for ask in asks}


def _speaks_of_nodes(text: str) -> bool:
    """Terraform labels many things, so labels count only beside a pool."""
    return bool(_PLACEMENT.search(text) or (_POOL.search(text) and _LABELS.search(text)))


def _texts(path: str, revision: Revision) -> tuple[str, str]:
    return revision.earlier_text(path), revision.current.text(path)


def _edits_placement(path: str, revision: Revision) -> bool:
    return any(map(_PLACEMENT.search, _texts(path, revision))) and any(
        map(_PLACEMENT.search, _changed_blocks(path, revision))
    )


def _changed_blocks(path: str, revision: Revision) -> Iterator[str]:
    """The added and removed lines of a template, each after the keys that it is indented under."""
    hunks = revision.hunks(path)
    sides = ({n for hunk in hunks for n in hunk.old}, {n for hunk in hunks for n in hunk.new})
    for text, numbers in zip(_texts(path, revision), sides, strict=True):
        above: list[tuple[int, str]] = []
        for number, line in enumerate(text.split("\n"), 1):
            indent = len(line) - len(line.lstrip(" -"))
            if line.strip() and not line.lstrip().startswith(("{{", "{%", "#")):
                above = [*(entry for entry in above if entry[0] < indent), (indent, line)]
            if number in numbers:
                yield "\n".join((*(key for _, key in above), line))
