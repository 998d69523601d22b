"""Whether a label value occurs where nodes may be declared that we cannot read, as in Terraform."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from placement_lint.model.cluster import Cluster
from placement_lint.model.origins import inputs_of
from placement_lint.model.pod import Requirement
from placement_lint.scheduling.gates.node_affinity import mismatches
from placement_lint.scheduling.index import ClusterIndex
from placement_lint.sources.scope import Scope
from placement_lint.sources.walk import walk

_DECLARING = re.compile(
    r"\.(tf|tfvars|tftpl|hcl|jsonnet|libsonnet|cue|bicep|nix|sh|py|ts|go|toml|j2|tpl|tmpl|gotmpl"
    r"|ya?ml|json|mdx?)$"
)
# A guide may make a pool by a command. Its prose, and any output that it shows, make none.
_COMMANDS = re.compile(r"^ *```(?:bash|sh|shell|hcl|terraform|tf)\b.*\n((?:(?! *```).*\n)*)", re.M)
_WORD = re.compile(r"[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?")
_SELECTING = re.compile(r"selector|affinity|toleration|substitute:", re.IGNORECASE)
# A baseline or a report quotes the very value that a finding says is declared nowhere.
_OUR_OWN = re.compile(r'"(findings|check_name|placementLint/v1)":')
# Pools are often called by ordinary words, such as `batch`, which these have for other reasons.
_OTHER_SUBJECT = re.compile(
    r"""[\s"-]*(apiVersion|chart|image|path|releaseName|\w*(?i:namespace|nameOverride))"?:"""
)
_BUILT_IN = re.compile(
    r"""^apiVersion: *["']?(v1\b|(apps|autoscaling|batch|policy|(?!kops)[\w.]+\.k8s\.io)/)""", re.M
)
_MAY_HOLD_NODES = re.compile(r"^kind: *\W?(ConfigMap|Node|\w*List)\b|^patches", re.M)
_SEPARATOR = re.compile(r"^(?=---)", re.M)
_LOOK_BACK = 40


class Mentions:
    """Reads the repository once, and only if it is asked about a value of the `demands`."""

    def __init__(self, scope: Scope, scanned: list[str], demands: Iterable[Requirement]) -> None:
        self._scope, self._scanned, self._demands = scope, scanned, demands
        self._suppliers = cache(self._find_suppliers)

    def of(self, cluster: Cluster) -> frozenset[str]:
        """The values that its workloads seek in vain, and that some other file mentions."""
        sought = () if cluster.complete else _unoffered(cluster)
        return frozenset(v for v in sought if not _WORD.fullmatch(v) or v in self._mentioned)

    def _paths(self) -> Iterable[str]:
        root, snapshot = self._scope.repository, self._scope.snapshot
        if root is None or (root == snapshot.directory and self._scope.is_whole_tree):
            return self._scanned
        files = walk(snapshot, root)
        return (snapshot.relative(root / path) for path, error in files if not error)

    @cached_property
    def _by_value(self) -> dict[str, list[Requirement]]:
        found: dict[str, list[Requirement]] = {}
        for demand in self._demands:
            for value in demand.values:
                found.setdefault(value, []).append(demand)
        return found

    def _find_suppliers(self, value: str) -> set[str]:
        """The files from which a rendering may have taken the value into a demand."""
        return set[str]().union(*(inputs_of(d.at.document) for d in self._by_value[value]))

    @cached_property
    def _mentioned(self) -> set[str]:
        sought, found = set(self._by_value), set()
        for path in filter(_DECLARING.search, self._paths()):
            text = self._scope.snapshot.text(path)
            if path.endswith((".md", ".mdx")):
                text = "".join(_COMMANDS.findall(text))
            if sought.isdisjoint(_WORD.findall(text)) or _OUR_OWN.search(text):
                continue
            if path.endswith((".yaml", ".yml")):
                text = "".join(map(_unless_built_in, _SEPARATOR.split(text)))
            lines = text.split("\n")
            for number, line in enumerate(lines):
                words = sought.intersection(_WORD.findall(line.partition("#")[0]))
                if words and not _OTHER_SUBJECT.match(line) and not _selects(lines, number):
                    words = {w for w in words if path not in self._suppliers(w)}
                    found |= words
                    sought -= words
        return found


def _unoffered(cluster: Cluster) -> Iterator[str]:
    """The values demanded of a label that pools have, by pods whose labels no pool meets."""
    offered = ClusterIndex(cluster).label_values
    for pod in (workload.pod for workload in cluster.workloads):
        named = (d for d in pod.demands if d.key in offered and d.operator == "In")
        values = [v for d in named if offered[d.key].keys().isdisjoint(d.values) for v in d.values]
        failures = (mismatches(pod.node_selector, pod.node_terms, pool) for pool in cluster.pools)
        if values and all(any(reason.closed for reason in reasons) for reasons in failures):
            yield from values


def _unless_built_in(document: str) -> str:
    """Blank lines for an object of a kind that cannot declare nodes."""
    is_idle = _BUILT_IN.search(document) and not _MAY_HOLD_NODES.search(document)
    return "\n" * document.count("\n") if is_idle else document


def _selects(lines: list[str], number: int) -> bool:
    """Whether a line is part of a pod's demand. Going by indentation also serves for templates."""
    depth = len(lines[number]) + 1
    for line in reversed(lines[max(number - _LOOK_BACK, 0) : number + 1]):
        indent = len(line) - len(line.lstrip(" \t-"))
        if line.strip() and indent < depth and not line.lstrip().startswith(("#", "{{", "%{")):
            if _SELECTING.search(line):
                return True
            depth = indent
    return False
