"""The audit page in the Chromium on PATH."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.manifests import BLANKET, TAINTED_GPU, deployment, documents, node_pool

OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: grafana, namespace: monitoring}
spec:
  chart: {spec: {chart: grafana, sourceRef: {kind: HelmRepository, name: charts}}}
  values:
    nodeSelector: {pool: general}
"""
FLEET = {
    "clusters/east/general.yaml": node_pool("general"),
    "clusters/east/gpu.yaml": TAINTED_GPU,
    "clusters/east/apps/ml.yaml": documents(
        *(deployment(name, "ml", nodeSelector={"pool": "gpu"}) for name in ("train", "infer"))
    ),
    "clusters/east/apps/grafana.yaml": RELEASE,
    "clusters/west/general.yaml": node_pool("general"),
    "clusters/west/apps/web.yaml": BLANKET,
    "apps/stray.yaml": deployment("stray", nodeSelector={"pool": "${POOL}"}),
}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens an address, or a page's text, in a new tab. A script's error or a request fails."""
    faults = []

    def visit(page, view=""):
        if not page.startswith("file:"):
            (tmp_path / "audit.html").write_text(page, "utf-8")
            page = (tmp_path / "audit.html").as_uri() + view
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", lambda said: said.type == "error" and faults.append(said.text))
        tab.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
        tab.goto(page)
        tab.wait_for_selector("body[data-ready]")
        return tab

    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        yield visit
    assert faults == []


@pytest.fixture
def audit(repo, visit):
    """Checks some files, by default two clusters, and opens the page at a view."""

    def audit(view="", files=FLEET, flags=()):
        outcome = repo.write(files).run("check", "--format=html", "--min-severity=note", *flags)
        assert outcome.err == ""
        return visit(outcome.out, view)

    return audit
