"""Changed files that may move workloads, though they could not be judged."""

import re
from collections.abc import Iterator

from placement_lint.engine.analysis import Analysis
from placement_lint.model.inputs import Skipped
from placement_lint.sources.revision import Revision
from placement_lint.sources.walk import is_noise

_TERRAFORM: tuple[str, ...] = (
    ".tf",
    ".tfvars",
    ".tf.json",
    ".tfvars.json",
    ".tofu",
    "terragrunt.hcl",
)
_JSONNET: tuple[str, ...] = (".jsonnet", ".libsonnet")
_PLACEMENT = re.compile(
    r"(?<![a-z])taint|[a-z](?-i:Taint)|toleration|node[-_ ]?(label|selector|affinity)", re.I
)
_POOL = re.compile(r"node[-_]?(group|pool|config)|worker[-_]?(group|pool)|machine[-_]?set", re.I)
_LABELS = re.compile("labels", re.I)

_PLAN = "Terraform is not evaluated; give --nodes the output of `terraform show -json PLAN`"
_GENERATE = "jsonnet is not evaluated; check its output, with the earlier nodes as --nodes-before"
_FETCH = "this clone lacks its earlier text, so its findings count as new; fetch it with git"


def unchecked(analysis: Analysis, revision: Revision) -> Iterator[Skipped]:
    run = analysis.run
    advice: dict[tuple[str, ...], str] = {}
    if not run.options.nodes_before:
        advice = {_JSONNET: _GENERATE} | ({} if run.has_plan else {_TERRAFORM: _PLAN})
    excluded = run.config.matcher(run.config.exclude)
    reading = analysis.reading
    reasons = dict(skip for skip in reading.skipped if skip.path in analysis.unread)

    for path in sorted(revision.changed | revision.deleted):
        if excluded(path) or is_noise(path):
            continue
        how = next((text for endings, text in advice.items() if path.endswith(endings)), "")
        if how and any(map(_speaks_of_nodes, _texts(path, revision))):
            yield Skipped(path, how)
        elif path in revision.missing:
            yield Skipped(path, _FETCH)
        elif path in reasons and any(map(_PLACEMENT.search, _changed_blocks(path, revision))):
            yield Skipped(path, reasons[path])


def _speaks_of_nodes(text: str) -> bool:
    """Terraform labels many things, so labels count only beside a pool."""
    return bool(_PLACEMENT.search(text) or (_POOL.search(text) and _LABELS.search(text)))


def _texts(path: str, revision: Revision) -> tuple[str, str]:
    former = revision.former_names.get(path, path)
    return revision.workspace.text(former), revision.current.text(path)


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
