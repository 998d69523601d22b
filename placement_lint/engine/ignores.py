"""Ignore comments: `# placement-lint: ignore[rule-id] reason`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from placement_lint.engine.registry import all_rules
from placement_lint.model.finding import Finding
from placement_lint.model.inputs import Suppression
from placement_lint.model.tree import Span
from placement_lint.sources.documents import place
from placement_lint.sources.snapshot import Snapshot

IGNORE_MARK = "placement-lint:"
_COMMENT = re.compile(rf"(?<!\S)(?:#|//)\s*{IGNORE_MARK}\s*ignore\b\s*(?:\[([^\]]*)\])?")


@dataclass(slots=True, eq=False)
class _Ignore:
    span: Span
    rule: str
    used: bool = False


class Ignores:
    """A comment holds for its own line. Alone, or after a bare key or `{`, also for the next."""

    def __init__(self, snapshot: Snapshot, paths: Iterable[str]) -> None:
        self._snapshot = snapshot
        self._files: dict[str, dict[int, list[_Ignore]]] = {}
        for path in paths:
            self._by_line(path)

    def silences(self, finding: Finding) -> bool:
        former = (one.span for one in finding.former if one.rule == finding.rule)
        found = (i for span in (finding.location.span, *former) for i in self._within(span))
        matching = [ignore for ignore in found if ignore.rule == finding.rule]
        for ignore in matching:
            ignore.used = True
        return bool(matching)

    def suppressions(self) -> Iterator[Suppression]:
        known = tuple(all_rules())
        every = (i for by_line in self._files.values() for some in by_line.values() for i in some)
        for ignore in dict.fromkeys(every):
            at = place(ignore.span, ignore.rule)
            yield Suppression(at, "ignore comment", ignore.rule, ignore.used, known)

    def _within(self, span: Span) -> Iterator[_Ignore]:
        by_line = self._by_line(span.path)
        for line in range(span.line, span.end_line + 1) if by_line else ():
            yield from by_line.get(line, ())

    def _by_line(self, path: str) -> dict[int, list[_Ignore]]:
        if path not in self._files:
            text = self._snapshot.open(path)
            self._files[path] = _read(path, text.whole()) if text.has(IGNORE_MARK) else {}
        return self._files[path]


def _read(path: str, text: str) -> dict[int, list[_Ignore]]:
    by_line: dict[int, list[_Ignore]] = {}
    waiting: list[_Ignore] = []
    for number, line in enumerate(text.split("\n"), 1):
        own = []
        if match := _COMMENT.search(line):
            own = list(_ignores(path, number, match))
        code = (line[: match.start()] if match else line).strip()
        if code.startswith(("#", "//")) or (match and not code):
            waiting += own
        else:
            by_line[number] = waiting + own
            waiting = own if code.endswith((":", "{", "[")) else []
    by_line[0] = waiting
    return {number: ignores for number, ignores in by_line.items() if ignores}


def _ignores(path: str, line: int, comment: re.Match[str]) -> Iterator[_Ignore]:
    ids = list(re.finditer(r"[^\s,]+", comment[1] or ""))
    if not ids:
        yield _Ignore(Span(path, line, comment.start() + 1, line, comment.end() + 1), "")
    offset = comment.start(1) + 1
    for one in ids:
        yield _Ignore(Span(path, line, offset + one.start(), line, offset + one.end()), one[0])
