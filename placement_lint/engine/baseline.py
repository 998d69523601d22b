"""Baselines: the findings that a team has accepted for now."""

import json
import os
from collections.abc import Iterable, Iterator

from placement_lint.engine.registry import all_rules
from placement_lint.model.document import Field
from placement_lint.model.finding import Finding, Former, Severity
from placement_lint.model.inputs import Suppression
from placement_lint.sources.own_files import load, reject, validate
from placement_lint.sources.scope import Scope
from placement_lint.sources.writing import write_whole

_VERSION = 1


def write_baseline(scope: Scope, path: str, findings: Iterable[Finding]) -> None:
    """An entry has no line number, so the file changes only when the findings do."""
    target = scope.snapshot.absolute(path)
    entries = [
        {
            "path": scope.stable_path(finding.path, target.parent),
            "rule": finding.rule,
            "severity": finding.severity.value,
            "id": finding.identity,
            "message": finding.message,
        }
        for finding in findings
    ]
    entries.sort(key=lambda entry: tuple(entry.values()))
    text = json.dumps({"version": _VERSION, "findings": entries}, indent=2)
    write_whole(target, f"{text}\n".encode())


class Baseline:
    """Each entry accepts one finding, so a second copy of an accepted fault is still reported."""

    def __init__(self, scope: Scope, path: str) -> None:
        self._scope = scope
        self._folder = scope.snapshot.absolute(path).parent
        top = load(scope.snapshot, path)
        if top["version"] and top["version"].integer != _VERSION:
            version = top["version"].raw
            reject(
                top["version"], f"this release reads baselines of version {_VERSION}, not {version}"
            )
        validate(top, "baseline")
        self._unused: dict[tuple[str, ...], list[Field]] = {}
        for entry in top["findings"].items():
            key = tuple(entry[name].raw for name in ("path", "rule", "id"))
            self._unused.setdefault(key, []).append(entry)

    def unaccepted(self, findings: list[Finding]) -> list[Finding]:
        """An entry goes to the finding that it names, or else to one that has since moved."""
        left = [
            f for f in findings if not self._take(f, Former(f.rule, f.location.span, f.identity))
        ]
        return [f for f in left if not any(self._take(f, former) for former in f.former)]

    def _take(self, finding: Finding, named: Former) -> bool:
        """A finding that is graver than when it was accepted is not."""
        path = self._scope.stable_path(named.span.path, self._folder)
        entries = self._unused.get((path, named.rule, named.identity), [])
        rank = min(finding.severity.rank, named.gravest.rank)
        for entry in entries:
            if Severity(entry["severity"].raw).rank >= rank:
                entries.remove(entry)
                return True
        return False

    def suppressions(self) -> Iterator[Suppression]:
        """The entries that accepted nothing, though their file was checked."""
        scope, known = self._scope, tuple(all_rules())
        for (path, rule, _), entries in self._unused.items():
            shown = scope.snapshot.relative(os.path.join(scope.repository or self._folder, path))
            if scope.is_asked_about(shown):
                yield from (
                    Suppression(e["id"], "baseline entry", rule, False, known, shown)
                    for e in entries
                )
