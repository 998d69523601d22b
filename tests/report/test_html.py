import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from placement_lint.model.finding import Severity
from placement_lint.report.escaping import printable
from placement_lint.report.formats import format_explanation, format_result
from tests.report.samples import DIFF, EXPLANATION, HOSTILE, RESULT, everywhere, many, result_of

CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
)

# The page's own policy would refuse a script added to it, so it is driven from a frame around it.
DRIVER = """<!doctype html><meta charset="utf-8"><iframe srcdoc="%s"></iframe><script>
addEventListener("load", () => {
  const page = frames[0].document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const visible = (selector) => all(selector).filter((each) => each.checkVisibility());
  const texts = (selector) => visible(selector).map((each) => each.textContent.trim());
  const enter = (name, value) => {
    const control = page.forms.filters.elements[name];
    control.value = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  };
  document.body.textContent = JSON.stringify((() => { %s })());
});
</script>"""


@pytest.fixture
def browse(tmp_path):
    """Opens a page in Chromium, runs a function body against it and gives what that returns."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")

    def browse(page, script):
        driver = tmp_path / "driver.html"
        driver.write_text(DRIVER % (html.escape(page), script), "utf-8")
        profile = f"--user-data-dir={tmp_path / 'profile'}"
        command = [chromium, *CHROMIUM_FLAGS, profile, "--dump-dom", driver.as_uri()]
        run = subprocess.run(command, capture_output=True, check=True, timeout=120)
        return json.loads(html.unescape(re.search("<body>(.*)</body>", run.stdout.decode())[1]))

    return browse


def words(page):
    body = page.partition("<body>")[2].partition("<script>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def test_the_audit_page_has_every_section():
    page = format_result("html", replace(RESULT, diff=DIFF, explanation=EXPLANATION))
    text = words(page)
    assert "Errors 1 Warnings 1 Notes (hidden) 3 Workloads 4 Files 12 Skipped 3" in text
    assert "gpu -> none 2 -> 0 of 2 placed evicted from gpu by dedicated=ml:NoExecute" in text
    assert "prod 4 3 Nodes complete inventory nodes.yaml" in text
    assert "chart/b.yaml template: only its literal values were checked" in text
    assert "Workload a-1 and b-1 gpu-1 gpu-2" in text
    assert '<span data-line="12">    <mark>pool: gpu</mark></span>' in page
    assert '<pre class="snippet">\nnodeSelector:\n  pool: web\n</pre>' in page


def test_the_page_refers_to_nothing_outside_itself():
    assert not re.search(r'src=|href="[^#]|url\(|@import|://', format_result("html", RESULT))


def test_explain_gives_each_cell_its_reasons():
    text = words(format_explanation("html", EXPLANATION))
    assert "schedules evicted after 30 s by spot:NoExecute blocked untolerated taint" in text
    assert "blocked not named gpu-1 too little memory" in text
    assert "Closest gpu-1 - tolerate gpu:NoSchedule" in text


def test_the_filters_filter(browse):
    result = result_of(*many(10), *many(5, Severity.ERROR))
    script = """
        const seen = [visible(".finding").length];
        all("[value=warning]")[0].click();
        seen.push(texts(".badge"));
        all("[value=warning]")[0].click();
        enter("rule", "rule-2");
        seen.push(texts("h3"), texts("h4"), texts("output"));
        enter("text", "TEAM-7 dedicated");
        seen.push(texts("figcaption"), texts("h4"), texts(".count"));
        enter("text", "nowhere");
        return [...seen, texts(".rule, #no-match")];
    """
    assert browse(format_result("html", result), script) == [
        15,
        ["error"] * 5,
        *(["rule-2"], ["team-2/", "team-7/"], ["3 of 15"]),
        *(["team-7/warning-7.yaml:9:5"], ["team-7/"], ["1"]),
        ["No finding matches the filters."],
    ]


def test_5000_findings_start_folded_and_open_on_a_search(browse):
    script = """
        const folded = [texts(".count"), visible(".finding").length];
        enter("text", "warning-4321-");
        return [...folded, texts("figcaption")];
    """
    assert browse(format_result("html", result_of(*many(5000))), script) == [
        ["1,000"] * 5,
        0,
        ["team-21/warning-4321.yaml:9:5"],
    ]


def test_hostile_text_stays_text(browse):
    page = format_result("html", everywhere(HOSTILE))
    assert page.replace("\n", "").isprintable()
    script = """
        const isStyled = frames[0].getComputedStyle(page.body).margin === "0px";
        return [page.title, all("script, img").length, texts(".remedy p")[0], isStyled];
    """
    assert browse(page, script) == ["placement-lint audit", 1, printable(HOSTILE), True]
