import html
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from placement_lint.model.finding import Severity
from placement_lint.report.formats import format_result
from tests.report.samples import DIFF, ERROR, HOSTILE, RESULT, at, everywhere, many, result_of


def rendered(result):
    renderer = MarkdownIt().enable(["table", "strikethrough"])
    return renderer.render(format_result("markdown", result))


def test_the_summary_leads_and_the_worst_finding_follows():
    report = format_result("markdown", RESULT)
    expected = """\
#### error `no-eligible-node` at `ml/train.yaml:12:5`

Job ml/train has no node: gpu-1 has the taint gpu:NoSchedule.

```yaml
    pool: gpu
```

See `nodes.yaml:7:5`: the taint

```yaml
  - key: gpu
```

**Remedy:** Tolerate the taint.

#### warning"""
    assert report.startswith("## placement-lint: Found 1 error and 1 warning. 3 of 4 workloads ")
    assert (
        "| remote-chart | apps/db.yaml:9: remote chart db | Run `placement-lint download`. |"
        in report
    )
    assert expected in report


def test_the_verdict_the_coverage_and_who_moves_come_first():
    report = format_result("markdown", replace(RESULT, diff=DIFF))
    parts = ["Found 1 new error", "Not judged", "Placement since", "### Findings", "Read 12 files"]
    assert sorted(parts, key=report.index) == parts


def test_the_placement_diff_is_a_table():
    assert (
        "| `-` | Job ml/train (cluster prod, overlays/prod): 2 -> 0 of 2 placed "
        "`ml/train.yaml:5:1` "
        "| gpu -> none | evicted from gpu by dedicated=ml:NoExecute<br>at `nodes.yaml:7:1` |"
    ) in format_result("markdown", result_of(diff=DIFF)).splitlines()


@pytest.mark.parametrize(
    "message",
    [
        *("# a", "- a", "+ a", "---", "12. a", "1) a", "> a", "    a", "```", "~~~"),
        *("<b>a</b> &amp; *b* _c_ __d__ ~~e~~ `f` \\*", "![a](b) [c]: d", "a_b -> c"),
    ],
)
def test_a_message_renders_as_it_is_written(message):
    page = rendered(result_of(replace(ERROR, message=message)))
    assert f"<p>{html.escape(message.strip())}</p>" in page


def test_no_one_is_mentioned_and_nothing_is_linked():
    page = rendered(result_of(replace(ERROR, message="@team #12 http://a.test")))
    assert "<code>@team</code> <code>#12</code> <code>http://a.test</code>" in page


def test_hostile_text_adds_no_element():
    def elements(text):
        return re.findall(r"<(?!code)\w+", rendered(everywhere(text)))

    assert elements(HOSTILE) == elements("plain")


def test_a_bar_stays_in_its_cell():
    last = replace(ERROR, severity=Severity.NOTE, message="a|b\\|c", location=at("d|e`", 1))
    page = rendered(result_of(*many(20), last))
    assert "<td><code>d|e`:1:1</code></td>\n<td>a|b\\|c</td>" in page


def test_every_finding_is_listed():
    report = format_result("markdown", result_of(*many(80)))
    assert all(f"warning-{index}-web" in report for index in range(80))


def test_a_huge_report_fits_a_comment_and_says_what_was_cut():
    findings = [replace(finding, message="界" * 500) for finding in many(1000)]
    diff = replace(
        DIFF,
        moves=tuple(replace(DIFF.moves[0], pools_after=(str(n),)) for n in range(2000)),
        resolved=tuple(findings),
    )
    result = result_of(*findings, ERROR, diff=diff, notices=("x" * 1000,) * 100)
    report = format_result("markdown", result)
    assert len(report.encode()) < 65_536
    assert ERROR.message in report
    cut = int(re.search(r"\*\*(\d+) findings cut\*\*", report)[1])
    assert report.count("`rule-") + cut == 1000
    assert " workloads cut**" in report
