"""JUnit XML, for the test tab of a CI system. A finding is a failed test, a gap a skipped one."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from placement_lint.model.finding import Finding
from placement_lint.model.gap import Gap
from placement_lint.model.result import Result
from placement_lint.report.escaping import inert, printable, printable_lines
from placement_lint.report.text.check import format_summary
from placement_lint.report.wording import annotation

_NAME = "placement-lint"


def format_result(result: Result) -> str:
    cases = [_finding(finding, result.prefix) for finding in result.findings]
    failing = set(result.coverage.failing if result.failed else ())
    cases += (_gap(gap, gap in failing, result.prefix) for gap in result.coverage.gaps)
    if not result.findings and not failing:
        # Jenkins takes a report with no test for a broken one.
        cases.append(Element("testcase", classname=_NAME, name="no findings"))
    _number_repeats(cases)
    counts = {
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": "0",
        "skipped": str(sum(case.find("skipped") is not None for case in cases)),
    }
    report = Element("testsuites", {"name": _NAME, **counts})
    suite = SubElement(report, "testsuite", {"name": _NAME, **counts})
    suite.extend(cases)
    SubElement(suite, "system-out").text = printable_lines(format_summary(result))
    indent(report)
    return inert(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(report, "unicode")}\n')


def _finding(finding: Finding, prefix: str) -> Element:
    case = _case(finding.rule, annotation.from_root(finding.path, prefix), finding.line)
    failure = SubElement(case, "failure", type=finding.severity, message=printable(finding.message))
    failure.text = "\n".join(annotation.paragraphs(finding, prefix))
    return case


def _gap(gap: Gap, fails: bool, prefix: str) -> Element:
    path = annotation.from_root(gap.path, prefix) if gap.path else ""
    case = _case(annotation.gap_id(gap), path, gap.line or 1)
    SubElement(case, "failure" if fails else "skipped", message=annotation.not_judged(gap))
    return case


def _case(check: str, path: str, line: int) -> Element:
    place = {"file": printable(path), "line": str(line)} if path else {}
    name = printable(f"{check} at {path}:{line}") if path else check
    return Element("testcase", {"classname": f"{_NAME}.{check}", "name": name, **place})


def _number_repeats(cases: list[Element]) -> None:
    """GitLab keeps only one test of a name."""
    copies = Counter[str]()
    for case in cases:
        copies[name := case.attrib["name"]] += 1
        if copies[name] > 1:
            case.set("name", f"{name} ({copies[name]})")
