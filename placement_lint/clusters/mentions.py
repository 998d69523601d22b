"""Label values that no pool has, in files that could declare nodes and were not evaluated."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from placement_lint.model.cluster import Cluster
from placement_lint.model.gap import Gap
from placement_lint.model.origins import inputs_of
from placement_lint.model.paths import parent
from placement_lint.model.pod import Requirement
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed
from placement_lint.scheduling.gates.node_affinity import mismatches
from placement_lint.scheduling.index import ClusterIndex
from placement_lint.sources.file_names import is_manifest_name, is_terraform_name
from placement_lint.sources.scope import Scope
from placement_lint.sources.walk import walk

_DECLARING = re.compile(
    r"\.(tf|tofu|tfvars|tftpl|hcl|jsonnet|libsonnet|cue|bicep|nix|sh|py|ts|go|toml|j2|tpl|tmpl|gotmpl"
    r"|ya?ml|json|mdx?)$"
)
_SCRIPTS = (".sh", ".md", ".mdx")
_MAKES_NODES = re.compile(
    r"(node-?pools?|nodegroup|agent-?pool) +(create|add|update)|label +(nodes?|no)\b|--node-label"
    r"|create[- ]+(node-?pool|nodegroup|cluster|ig|instancegroup|machine-?pool)"
    r"|pool\b.*--labels|kind: *(ClusterConfig|Machine\w+|NodePool|Provisioner)"
)
_NAMES_NODES = re.compile(
    r"(?i)node[-_]?(pool|group|label)|agent[-_]?pool|machine[-_]?(set|deployment|pool)|\bpools\b"
    r"|instance[-_]?group|worker[-_]?(group|pool)|provisioners|kind: *(Node|Provisioner)\b"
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
    r"""|[\s-]*name: *["']?\w+ \w"""  # The title of a task or of a step.
    r"|\s*(//|(echo|printf|print|console\.log)\b[^|>]*$|description\s*=)"
)
_BUILT_IN = re.compile(
    r"""^apiVersion: *["']?(v1\b|(apps|autoscaling|batch|policy|(?!kops)[\w.]+\.k8s\.io)/)""", re.M
)
_MAY_HOLD_NODES = re.compile(r"^kind: *\W?(ConfigMap|Node|\w*List)\b|^patches", re.M)
_SEPARATOR = re.compile(r"^(?=---)", re.M)
_LOOK_BACK = 40
_REMEDY = "Declare the pool in a pool file, or give --nodes a dump of the cluster."


class Mentions:
    """Reads the repository once, and only if some pod's labels match no pool."""

    def __init__(
        self, scope: Scope, scanned: list[str], demands: Iterable[Requirement], pools: list[Pool]
    ) -> None:
        self._scope, self._scanned, self._demands, self._pools = scope, scanned, demands, pools
        self._suppliers = cache(self._find_suppliers)

    def of(self, cluster: Cluster) -> dict[str, Gap]:
        """Each value that its workloads seek in vain and such a file has, with the file's gap."""
        sought = set() if cluster.complete else set(_unoffered(cluster))
        by_path: dict[str, list[tuple[int, str]]] = {}
        for value in sought & self._mentioned.keys() if sought else ():
            path, line = self._mentioned[value]
            by_path.setdefault(path, []).append((line, value))
        gaps: dict[str, Gap] = {}
        for path, places in by_path.items():
            values = [value for _, value in sorted(places)]
            reason = f"not evaluated: it may declare nodes labelled {listed(values, 'or')}"
            gap = Gap("not-evaluated", path, min(places)[0], reason, _REMEDY)
            gaps |= dict.fromkeys(values, gap)
        return gaps

    def _paths(self) -> Iterable[str]:
        root, snapshot = self._scope.repository, self._scope.snapshot
        if root is None or (root == snapshot.directory and self._scope.is_whole_tree):
            return self._scanned
        files = walk(snapshot, root)
        return (snapshot.relative(root / path) for path, kind in files if isinstance(kind, str))

    def _unevaluated(self) -> Iterator[str]:
        """A file, or a Terraform module, from which some pools were read has no others."""
        read = {pool.at.trace().field.span.path for pool in self._pools}
        read = read.union(*(inputs_of(pool.at.document) for pool in self._pools))
        modules = {parent(path) for path in read if is_terraform_name(path)}
        for path in filter(_DECLARING.search, self._paths()):
            if path not in read and not (is_terraform_name(path) and parent(path) in modules):
                yield path

    @cached_property
    def _by_value(self) -> dict[str, list[Requirement]]:
        found: dict[str, list[Requirement]] = {}
        for demand in self._demands:
            for value in demand.words:
                found.setdefault(value, []).append(demand)
        return found

    def _find_suppliers(self, value: str) -> set[str]:
        """The files from which a rendering may have taken the value into a demand."""
        return set[str]().union(*(inputs_of(d.at.document) for d in self._by_value[value]))

    def _text(self, path: str) -> str:
        """Empty for most manifests, so that a stored result does not hang on all their words."""
        snapshot = self._scope.snapshot
        if is_manifest_name(path) and not (is_terraform_name(path) or _NAMES_NODES.search(path)):
            opened = snapshot.open(path)
            return opened.whole() if opened.matches(_NAMES_NODES.pattern) else ""
        return snapshot.text(path)

    @cached_property
    def _mentioned(self) -> dict[str, tuple[str, int]]:
        sought, found = set(self._by_value), {}
        for path in self._unevaluated():
            text = self._text(path)
            if sought.isdisjoint(_WORD.findall(text)) or _OUR_OWN.search(text):
                continue
            lines = _code(path, text)
            for index, line in enumerate(lines) if _could_declare(path, lines) else ():
                for value in sought.intersection(_WORD.findall(line)):
                    if path not in self._suppliers(value) and not _selects(lines, index):
                        found[value] = path, index + 1
                        sought.remove(value)
        return found


def _unoffered(cluster: Cluster) -> Iterator[str]:
    """The words of what no pool offers, for pods whose labels no pool meets."""
    index = ClusterIndex(cluster)
    for pod in (workload.pod for workload in cluster.workloads if not workload.disabled):
        values = [word for d in pod.demands if index.near_misses.of(d) for word in d.words]
        failures = (mismatches(pod.node_selector, pod.node_terms, pool) for pool in cluster.pools)
        if values and all(any(reason.closed for reason in reasons) for reasons in failures):
            yield from values


def _could_declare(path: str, lines: list[str]) -> bool:
    sign = _MAKES_NODES if path.endswith(_SCRIPTS) else _NAMES_NODES
    is_terraform = is_terraform_name(path)
    return bool(sign.search(path)) or any(
        (sign.search(line) or (is_terraform and "labels" in line)) and not _selects(lines, index)
        for index, line in enumerate(lines)
    )


def _code(path: str, text: str) -> list[str]:
    """The file's lines, with blanks for what surely declares no node."""
    if path.endswith((".md", ".mdx")):
        parts = enumerate(_COMMANDS.split(text))
        text = "".join(f"\n{part}" if index % 2 else _blank(part) for index, part in parts)
    elif path.endswith((".yaml", ".yml")):
        text = "".join(map(_unless_built_in, _SEPARATOR.split(text)))
    lines = (line.partition("#")[0] for line in text.split("\n"))
    return ["" if _OTHER_SUBJECT.match(line) else line for line in lines]


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def _unless_built_in(document: str) -> str:
    """Blank lines for an object of a kind that cannot declare nodes."""
    is_idle = _BUILT_IN.search(document) and not _MAY_HOLD_NODES.search(document)
    return _blank(document) if is_idle else document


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
