"""Places problems in the source, and makes one finding of those that meet there."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from placement_lint.engine.inherited import advised, is_inherited
from placement_lint.engine.judging import RuleProblem
from placement_lint.model.document import Field, Inherited, Trace
from placement_lint.model.edit import Append, Edit, Fix, Move
from placement_lint.model.finding import Finding, Former, Location, Severity
from placement_lint.model.inputs import Unreadable, UnreadValue
from placement_lint.model.origins import inputs_of
from placement_lint.model.prose import listed
from placement_lint.model.tree import Span
from placement_lint.rule_api import Placement, Related, Survey
from placement_lint.sources import emit
from placement_lint.sources.excerpts import Excerpts, unquoted
from placement_lint.sources.scope import Scope
from placement_lint.workloads.fragments import key_path

if TYPE_CHECKING:
    from placement_lint.edits import Editor

_MOST_RELATED = 8
_UNSURE = " The field itself was not found in the source; this is the nearest sure place."


def source_of(field: Field) -> Trace:
    """Where a field was written, through renderings and the YAML in their strings."""
    if field.document.outermost.origin is None:
        return Trace(field)
    from placement_lint.render.tracing import written

    return written(field)


def location_of(placement: Placement) -> Location:
    workload = placement.workload
    name = workload.document.top.at("metadata.name")
    first = next((block.at for block in workload.blocks), workload.at)
    at = (name or workload.at) if workload.whole else first
    return Location(*source_of(at).field.head)


def identity_of(field: Field) -> str:
    """The object, the keys and the value, with no path, line or list index."""
    document = field.document.outermost
    keys = re.sub(r"\[\d+\]", "", key_path(field))
    facts = [document.kind, document.namespace, document.name, keys, field.data]
    return digest(json.dumps(facts, sort_keys=True))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


class Locator:
    """A finding gets its source lines and its fix only if it `is_quoted`, by rule and severity."""

    def __init__(
        self, scope: Scope, is_quoted: Callable[[str, Severity], bool] = lambda *_: True
    ) -> None:
        self._scope, self._is_quoted = scope, is_quoted
        self._excerpts = Excerpts(scope.snapshot)
        self._editor = cache(self._open_editor)

    def findings(self, found: Iterable[RuleProblem]) -> list[Finding]:
        """With `--context`, only those that touch the PATHs."""
        meeting: dict[tuple[str, Span, str], list[tuple[Trace, RuleProblem]]] = {}
        for one in found:
            if self._scope.context is None or self._touches(one):
                trace = source_of(one.problem.at)
                if self._scope.is_excluded(
                    trace.field.span.path
                ):  # A rendering has read it even so.
                    continue
                missing = "" if trace.field.node else str(trace.field.name)
                if isinstance(trace, Inherited):  # All of a chart meets there, whatever the cause.
                    missing = f"{one.problem.remedy} {one.problem.paste}"
                meeting.setdefault((one.rule.id, trace.field.span, missing), []).append(
                    (trace, one)
                )
        return [self._finding(group) for group in meeting.values()]

    def _touches(self, found: RuleProblem) -> bool:
        """What a file has taken out of a rendering leaves no field, yet can strand a pod."""
        asked, problem = self._scope.is_asked_about, found.problem
        return (
            any(asked(source_of(field).field.span.path) for field in found.places)
            or any(any(map(asked, paths)) for paths in problem.involves)
            or (problem.strands and any(map(asked, inputs_of(problem.at.document))))
        )

    def _finding(self, group: list[tuple[Trace, RuleProblem]]) -> Finding:
        trace, worst = min(group, key=lambda p: (-p[1].problem.severity.rank, p[1].problem.message))
        problem = worst.problem
        alike = [one for _, one in group if one.problem.severity is problem.severity]
        renderings = sorted({label for one in alike for label in _renderings(one)} - {"."})
        subjects = [one.subject for one in alike]
        workloads = sorted({s.workload.key for s in subjects if isinstance(s, Placement)})
        is_quoted = self._is_quoted(worst.rule.id, problem.severity)
        location = self._excerpts.locate(trace.field) if is_quoted else unquoted(trace.field)
        if isinstance(worst.subject, Unreadable):
            location = self._excerpts.in_context(location)
        agreed = all(one.problem.paste == problem.paste for one in alike)
        subject = str(worst.subject.workload) if isinstance(worst.subject, Placement) else ""
        before, _, predicate = problem.message.partition(f"{subject} ")
        same = (one.subject for one in alike if one.problem.paste == problem.paste)
        pods = [s.workload for s in same if isinstance(s, Placement)]
        advice, paste = advised(problem, pods)
        # In a remote chart or base, the user has no file in which to look up the others.
        others = {str(w) for w in pods if is_inherited(w.document.top["kind"])} - {subject}
        also = f" The same holds for {listed(sorted(others), limit=8)}." if others else ""
        former = [place for one in alike for place in _former(one)]
        former += self._as_written(worst.rule.id, trace.field)
        return Finding(
            worst.rule.id,
            problem.severity,
            problem.message + also + _reach(alike, renderings) + ("" if trace.sure else _UNSURE),
            advice,
            location,
            "" if paste is None else emit.snippet(paste, trace.field.document.syntax),
            self._related([worst, *alike], location) if is_quoted else (),
            clusters=tuple(
                sorted(
                    {s.cluster.name for s in subjects if isinstance(s, Placement | Survey)} - {""}
                )
            ),
            renderings=tuple(renderings),
            fix=self._fix(problem.fix, trace.field)
            if is_quoted and trace.sure and agreed
            else None,
            identity=identity_of(trace.field),
            workloads=tuple(workloads),
            harm=max(one.problem.harm for one in alike),
            strands=any(one.problem.strands for one in alike),
            subject=subject,
            predicate=predicate if subject and not (before or also) else "",
            former=tuple(dict.fromkeys(former)),
        )

    def _as_written(self, rule: str, at: Field) -> Iterator[Former]:
        """The fields on a line of a chart's template, as it is read when it is not rendered."""
        if at.parent is None and "templates/" in at.span.path:
            for document in self._scope.snapshot.documents(at.span.path):
                on_it = (field for field in document.top.walk() if field.span.line == at.span.line)
                yield from (Former(rule, field.span, identity_of(field)) for field in on_it)

    def _related(self, found: list[RuleProblem], primary: Location) -> tuple[Location, ...]:
        places: dict[Span, Location] = {}
        related = [pair for one in found[:_MOST_RELATED] for pair in one.problem.related]
        # A template may spell out a requirement and take its values from another file.
        values = found[0].problem.at["values"]
        if values.is_list and source_of(values).field.span.path != primary.span.path:
            related.append(Related(values, "its values"))
        for at, label in related:
            field = source_of(at).field
            if (
                field.span != primary.span
                and field.span not in places
                and len(places) < _MOST_RELATED
            ):
                places[field.span] = self._excerpts.locate(field, label)
        return tuple(places.values())

    def _open_editor(self, path: str) -> "Editor":
        from placement_lint.edits import Editor

        return Editor(self._scope.snapshot.text(path))

    def _fix(self, fix: Fix | None, at: Field) -> Fix | None:
        """The fix on the source's own fields, if they are all certain and in the finding's file."""
        path = at.span.path
        edits = [_in_layer_of(at, _in_source(edit)) for edit in fix.edits] if fix else []
        made = tuple(edit for edit in edits if edit and edit.at.document.path == path)
        if fix is None or not made or len(made) < len(edits) or not made[0].at.document.quotable:
            return None
        if any(edit.at.document.outermost.template for edit in made):
            return None  # An edit that suits one branch may break another.
        fix = replace(fix, edits=made)
        return fix if self._editor(path).can_apply(fix) else None


def _former(found: RuleProblem) -> Iterator[Former]:
    own = ((found.rule.id, at) for at in found.problem.formerly)
    for rule, at in (*own, *found.problem.speaks_for):
        field = source_of(at).field
        yield Former(rule, field.span, identity_of(field))
    if is_inherited(found.problem.at.document.top["kind"]):
        # Before its chart or base was downloaded, it was a fragment, which proves no error.
        field = source_of(found.problem.at).field
        yield Former(found.rule.id, field.span, identity_of(field), Severity.WARNING)


def _in_source(edit: Edit) -> Edit | None:
    def same(field: Field) -> Field | None:
        source, sure = trace = source_of(field)
        if isinstance(trace, Inherited):
            return None
        alike = source.data == field.data or (source.data == [] and not field) or source.is_mapping
        return source if sure and alike and source.name == field.name else None

    if (at := same(edit.at)) is None:
        return None
    if not isinstance(edit, Move):
        return replace(edit, at=at)
    into = same(edit.into)
    return None if into is None else Move(at, into)


def _in_layer_of(at: Field, edit: Edit | None) -> Edit | None:
    """A list that weaker layers leave empty is begun beside the selector at `at`."""
    if not isinstance(edit, Append) or edit.at.items() or edit.at.span.path == at.span.path:
        return edit
    holder = edit.at.route[:-1]
    for field in at.ancestors():
        if field.name in ("nodeSelector", "affinity") and field.parent is not None:
            route = field.parent.route
            if route[len(route) - len(holder) :] == holder:
                return replace(edit, at=field.parent[str(edit.at.name)])
    return edit


def _reach(found: list[RuleProblem], renderings: list[str]) -> str:
    """A sentence on how many objects and which overlays one place affects."""
    documents = (
        one.subject.workload.document
        if isinstance(one.subject, Placement)
        else one.problem.at.document
        for one in found
    )
    objects = len({(document.kind, document.name) for document in documents})
    if not renderings:
        return ""
    return (
        f" Affects {f'{objects} objects in ' if objects > 1 else ''}{listed(renderings, limit=5)}."
    )


def _renderings(found: RuleProblem) -> Iterator[str]:
    subject = found.subject
    if isinstance(subject, UnreadValue):
        yield from subject.renderings
    at = subject.workload.at if isinstance(subject, Placement) else found.problem.at
    if (
        (origin := at.document.outermost.origin)
        and origin.rendered
        and origin.label != source_of(at).field.span.path
    ):
        yield origin.label


def in_order(findings: Iterable[Finding], scope: Scope) -> list[Finding]:
    """Sorted by place, each with a fingerprint of its own."""
    copies: Counter[str] = Counter()
    ordered = []
    for finding in sorted(findings, key=lambda f: (f.location.span, f.rule, f.message)):
        key = f"{finding.rule}\0{scope.stable_path(finding.path)}\0{finding.identity}"
        copies[key] += 1
        ordered.append(replace(finding, fingerprint=digest(f"{key}\0{copies[key]}")))
    return ordered
