"""The audit page in the Chromium on PATH."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.manifests import BLANKET, TAINTED_GPU, deployment, documents, node_pool

OFFLINE = [
    "--disable-gpu",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: grafana, namespace: monitoring}
spec:
  chart: {spec: {chart: grafana, sourceRef: {kind: HelmRepository, name: charts}}}
  values:
    server: {nodeSelector: {pool: general}}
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
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def tab(browser):
    """One for all tests, since a new one costs more than most of them. It lists its faults."""
    expect.set_options(timeout=60_000)
    tab, faults = browser.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda said: said.type == "error" and faults.append(said.text))
    tab.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
    return tab, faults


@pytest.fixture
def visit(tab, tmp_path):
    """Loads an address, or a page's text, afresh. A script's error or a request fails the test."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(media="null", color_scheme="light")

    def visit(address, view=""):
        if address.startswith("file:"):
            page.goto("about:blank")
        else:
            (tmp_path / "audit.html").write_text(address, "utf-8")
            address = (tmp_path / "audit.html").as_uri() + view
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        return page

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
