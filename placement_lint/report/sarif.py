"""SARIF 2.1.0, within what GitHub code scanning reads and accepts."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

import sarif_om as om

from placement_lint.model.finding import Finding, Location
from placement_lint.model.prose import counted
from placement_lint.model.result import Result, RulePage
from placement_lint.model.version import VERSION
from placement_lint.report.escaping import clipped, printable, without_inline_commands
from placement_lint.report.wording import annotation, coverage, summary

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# Not `primaryLocationLineHash`: the upload action computes that one, and warns if ours differs.
_FINGERPRINT_KEY = "placementLint/v1"

# Code scanning refuses a run with more results than the one, and shows only so many as the other.
_MOST_RESULTS = 25_000
_MOST_SHOWN = 5_000
_MOST_RELATED = 100
_LONGEST_DESCRIPTION = 1024


def format_result(result: Result) -> str:
    pages = _pages(result)
    indexes = {page.id: index for index, page in enumerate(pages)}
    alerts = _alerts(result.findings)
    kept = _within_limit(alerts)
    notifications = list(_notifications(result, len(alerts)))
    reach = result.coverage
    driver = om.ToolComponent(
        name="placement-lint",
        version=VERSION,
        semantic_version=VERSION,
        rules=[_rule(page) for page in pages],
    )
    run = om.Run(
        tool=om.Tool(driver=driver),
        column_kind="unicodeCodePoints",
        invocations=[
            om.Invocation(execution_successful=True, tool_execution_notifications=notifications)
        ],
        results=[_result(alert, indexes[alert[0].rule], result.prefix) for alert in kept],
        properties={"coverage": {"workloads": reach.workloads, "withNodes": reach.with_nodes}},
    )
    log = om.SarifLog(schema_uri=_SCHEMA, version="2.1.0", runs=[run])
    return without_inline_commands(json.dumps(log, indent=2, default=_properties)) + "\n"


def _pages(result: Result) -> list[RulePage]:
    """The rules that ran, and a bare page for any other that has a finding."""
    bare = {each.rule: RulePage(each.rule, "", "") for each in result.findings}
    pages = bare | {page.id: page for page in result.rules}
    return [pages[rule] for rule in sorted(pages)]


def _alerts(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Findings of one rule on one line together, worst first: GitHub would keep only one."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.path, finding.line, finding.rule].append(finding)
    return [summary.worst_first(group) for group in groups.values()]


def _within_limit(alerts: list[list[Finding]]) -> list[list[Finding]]:
    """The gravest first, so that whoever cuts the list short cuts the mildest."""
    return sorted(alerts, key=lambda alert: -alert[0].severity.rank)[:_MOST_RESULTS]


def _rule(page: RulePage) -> Any:
    description = " ".join(page.summary.split()) or page.id
    first_sentence, stop, _ = description.partition(". ")
    help_text = page.text or description
    return om.ReportingDescriptor(
        id=page.id,
        name=page.id.title().replace("-", ""),
        short_description=_description(first_sentence + stop.strip()),
        full_description=_description(description),
        help=om.MultiformatMessageString(text=help_text, markdown=help_text),
        properties={"tags": ["kubernetes", "scheduling"]},
    )


def _description(text: str) -> Any:
    return om.MultiformatMessageString(text=clipped(text, _LONGEST_DESCRIPTION))


def _result(alert: Sequence[Finding], rule_index: int, prefix: str) -> Any:
    worst = alert[0]
    related = list(dict.fromkeys(place for finding in alert for place in finding.related))
    numbered = list(enumerate(related[:_MOST_RELATED], 1))
    remedies = dict.fromkeys("\n".join(annotation.message_with_remedy(each)) for each in alert)
    lines = [_literal("\n\n".join(remedies)), *(_link(*each, prefix) for each in numbered)]
    return om.Result(
        rule_id=worst.rule,
        rule_index=rule_index,
        level=worst.severity.value,
        message=om.Message(text="\n".join(lines)),
        locations=[om.Location(physical_location=_physical(worst.location, prefix))],
        related_locations=[_related(*each, prefix) for each in numbered] or None,
        partial_fingerprints={_FINGERPRINT_KEY: worst.fingerprint},
    )


def _link(number: int, place: Location, prefix: str) -> str:
    """GitHub shows a related location only where the message links to it."""
    text = annotation.line_from_root(place, prefix).replace("\\", "\\\\")
    text = _literal(text.replace("[", "\\[").replace("]", "\\]"))
    return f"See [{text}]({number}){_literal(annotation.labelled(place, ''))}"


def _related(number: int, place: Location, prefix: str) -> Any:
    message = _message(place.message) if place.message else None
    return om.Location(id=number, physical_location=_physical(place, prefix), message=message)


def _physical(place: Location, prefix: str) -> Any:
    region = om.Region(
        start_line=place.line,
        start_column=place.column,
        end_line=place.end_line,
        end_column=place.end_column,
    )
    return om.PhysicalLocation(artifact_location=_artifact(place.path, prefix), region=region)


def _artifact(path: str, prefix: str) -> Any:
    return om.ArtifactLocation(uri=quote(os.fsencode(annotation.from_root(path, prefix))))


def _notifications(result: Result, alerts: int) -> Iterator[Any]:
    """What the run could not check, so that a log with no results does not pass for clean."""
    if alerts > _MOST_SHOWN:
        text = (
            f"There are {alerts:,} results, the gravest first. GitHub code scanning keeps only "
            f"{_MOST_SHOWN:,} of a run; check each cluster or folder in a run of its own."
        )
        if alerts > _MOST_RESULTS:
            text += f" Left out {counted(alerts - _MOST_RESULTS, 'result')}, which it would refuse."
        yield om.Notification(level="warning", message=_message(text))
    is_empty = not result.manifests and not result.diff
    level = "warning" if is_empty or summary.evictions(result) else "note"
    yield om.Notification(level=level, message=_message(summary.headline(result)))
    levels = dict.fromkeys(coverage.unaccepted(result.coverage), "warning")
    levels |= dict.fromkeys(result.coverage.failing, "error")
    for gap in result.coverage.gaps:
        yield om.Notification(
            descriptor=om.ReportingDescriptorReference(id=annotation.gap_id(gap)),
            level=levels.get(gap, "note"),
            message=_message(annotation.not_judged(gap)),
            locations=_file(gap.path, gap.line, result.prefix) if gap.path else None,
        )
    for notice in summary.notices(result):
        yield om.Notification(level="note", message=_message(notice))
    for path, reason in (*summary.skipped(result), *(result.diff.unchecked if result.diff else ())):
        message = _message(f"Not fully checked: {reason}")
        locations = _file(path, None, result.prefix)
        yield om.Notification(level="note", message=message, locations=locations)


def _file(path: str, line: int | None, prefix: str) -> list[Any]:
    region = om.Region(start_line=line) if line else None
    file = om.PhysicalLocation(artifact_location=_artifact(path, prefix), region=region)
    return [om.Location(physical_location=file)]


def _message(text: str) -> Any:
    return om.Message(text=_literal(printable(text)))


def _literal(text: str) -> str:
    """Text in which SARIF sees neither a `{0}` placeholder nor a `[text](target)` link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")


def _properties(value: Any) -> dict[str, object]:
    """A sarif-om object's fields under the schema's names, which the library leaves to its user.

    Defaults are left out, except for `level`, since readers differ on what its absence means.
    """
    properties = {}
    for field in value.__attrs_attrs__:
        item, default = getattr(value, field.name), field.default
        if hasattr(default, "factory"):
            default = default.factory()
        if item != default or field.name == "level":
            properties[field.metadata["schema_property_name"]] = item
    return properties
