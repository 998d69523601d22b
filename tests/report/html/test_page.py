"""The audit page as a team uses it."""

import re
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from placement_lint.model.explanation import Explanation, GroupOutcome, PoolExplanation
from placement_lint.model.finding import Severity
from placement_lint.report.escaping import printable
from placement_lint.report.formats import format_explanation, format_result
from tests.manifests import deployment, documents, node, node_pool, yaml
from tests.report.samples import HOSTILE, RESULT, WEB, at, everywhere, many, result_of

VIEWS = ("Findings", "Not checked", "Workloads", "Pools", "Matrix")
MANY = [replace(f, fingerprint=f"f{n}") for n, f in enumerate(many(60) + many(9, Severity.ERROR))]


def seen(page, selector):
    texts = page.locator(selector).locator("visible=true").all_inner_texts()
    return [" ".join(text.split()) for text in texts]


def control(page, name):
    return page.locator(f"[name={name}]:visible")


def go(page, view):
    tab = page.locator("nav").get_by_role("link", name=view)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def follow(page, name):
    page.evaluate('void (arrived = new Promise((done) => addEventListener("hashchange", done)))')
    page.get_by_role("link", name=name).first.click()
    page.evaluate("arrived.then(() => {})")


def every_screen(page):
    """Goes to each view, and to a workload's and a pool's own page."""
    for view in VIEWS:
        go(page, view)
        yield view
        if view in ("Workloads", "Pools"):
            page.locator("tbody th a:visible").first.click()
            expect(page.locator(".subject:visible")).to_be_visible()
            yield f"one of the {view}"


def fleet(workloads, pools):
    """Each workload selects one pool, and so has a reason of its own against every other."""
    names = [f"pool-{n}" for n in range(pools)]
    rows = [
        tuple(
            GroupOutcome((has,), "blocked", (f"it needs {own} and it has {has}",), members=(n,))
            if has != own
            else GroupOutcome((has,), "schedules", members=(n,))
            for n, has in enumerate(names)
        )
        for own in names
    ]
    return Explanation(
        tuple(replace(WEB, name=f"w{n}", groups=rows[n % pools]) for n in range(workloads)),
        pools=tuple(
            PoolExplanation(name, "NodePool", "", at("pools.yaml", n + 1), 0, 9, members=(n,))
            for n, name in enumerate(names)
        ),
    )


def test_an_address_opens_the_same_view(visit):
    page = visit(format_result("html", result_of(*MANY)))
    control(page, "severity").select_option("warning")
    control(page, "text").fill("team-1")
    page.locator("#rule-rule-0 > summary").click()
    page.locator("#f19 > summary").click()
    before, again = seen(page, "main"), visit(page.url)
    assert seen(again, "main") == before
    assert seen(again, "figcaption") == ["team-19/warning-19.yaml:9:5"]
    assert control(again, "text").input_value() == "team-1"
    expect(again.locator("#f19")).to_be_in_viewport()


def test_a_finding_a_workload_and_a_pool_link_to_each_other(audit, visit):
    page = audit("#workloads?name=train")
    follow(page, "Deployment ml/train")
    page = visit(page.url)
    assert seen(page, ".subject") == ["Deployment ml/train blocked"]
    follow(page, "Each of 2 workloads")
    expect(page.locator(".target")).to_be_in_viewport()
    page.locator(".target").get_by_role("link", name="Where they can run").click()
    expect(page.locator("output:visible")).to_have_text(re.compile("^2 of "))
    follow(page, "NodePool gpu")
    assert seen(visit(page.url), ".subject") == ["NodePool gpu"]


def test_a_pool_has_its_facts_its_dependants_and_their_share_of_its_room(audit):
    containers = [{"name": "main", "image": "app:1", "resources": {"requests": {"cpu": "1"}}}]
    tolerations = [{"key": "db", "operator": "Exists"}]
    db = deployment("db", replicas=3, containers=containers, tolerations=tolerations)
    page = audit("#pools", {"nodes.yaml": node("a", "db:NoSchedule", disk="ssd"), "db.yaml": db})
    follow(page, "nodes")
    (text,) = seen(page, ".facts")
    assert text.startswith("Source nodes.yaml:4 Size 1 node Taints db:NoSchedule Labels disk=ssd")
    assert "cpu: 3 of 4 (75%)" in text
    assert page.get_by_role("meter", name="cpu").get_attribute("value") == "0.75"
    assert seen(page, "tbody tr") == ["Deployment shop/db 3 cpu 1"]


def test_a_workload_says_whether_it_can_be_drained(audit):
    budget = {"minAvailable": 1, "selector": {"matchLabels": {"app": "web"}}}
    metadata = {"name": "web", "namespace": "shop"}
    kind = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata}
    files = {"all.yaml": documents(node("a"), deployment(), yaml({**kind, "spec": budget}))}
    page = audit("#workloads", files)
    assert seen(page, "tbody td") == ["schedules", "nodes", "1 of 1 placed", "blocked"]
    follow(page, "Deployment shop/web")
    assert re.search("Drain blocked: .*PodDisruptionBudget", seen(page, ".facts")[0])


def test_a_link_to_what_is_gone_says_so(audit):
    assert seen(audit("#findings?at=0"), ".empty") == [
        "The finding in the link is not in this audit."
    ]


def test_filtering_from_far_down_shows_the_results_and_a_way_back(visit):
    page = visit(format_result("html", result_of(*MANY)))
    page.locator("footer").scroll_into_view_if_needed()
    control(page, "text").fill("warning-1")
    expect(page.locator(".cause:visible").first).to_be_in_viewport()
    control(page, "text").fill("nowhere")
    expect(page.get_by_text("No finding matches the filters.")).to_be_in_viewport()
    page.get_by_role("button", name="Clear filters").click()
    assert seen(page, "output") == ["69 of 69 findings"]


def test_a_path_finds_only_the_findings_in_that_file(audit):
    page = audit("#findings?text=clusters/east/apps/ml.yaml&rule=no-eligible-node")
    assert seen(page, "output")[0].startswith("2 of ")
    assert seen(page, ".related code") == ["clusters/east/gpu.yaml:12:11"]
    control(page, "text").fill("clusters/east/gpu.yaml")
    assert seen(page, ".cause") == []


def test_a_folded_group_stays_folded(visit):
    page = visit(format_result("html", result_of(*MANY)))
    page.locator("#rule-rule-2 > summary").click()
    control(page, "text").fill("warning-2")
    assert page.locator("#rule-rule-2").is_visible()
    assert seen(page, "#rule-rule-2 .cause") == [] != seen(page, "#rule-rule-1 .cause")


def test_the_coverage_is_at_the_top_and_leads_to_each_gap_and_its_remedy(audit, repo):
    page = audit()
    coverage = repo.run("check", "--format=json").json["coverage"]
    assert seen(page, "#judged") == ["4 of 5 workloads were judged against nodes."]
    follow(page, "1 unknown-value")
    assert seen(page, ".step td")[0].startswith("apps/stray.yaml:")
    page.get_by_role("button", name="Clear filters").click()
    text = page.locator("#coverage").text_content()
    assert all(
        g["reason"] in text and g["remedy"].replace("`", "") in text for g in coverage["gaps"]
    )


def test_a_stranded_row_names_the_pool_of_its_finding(audit, repo):
    twins = [node_pool("default", team="a"), node_pool("default", "gpu:NoSchedule", team="b")]
    twins += [node_pool("spare", "gpu:NoSchedule", team="b")]
    files = {"pools.yaml": documents(*twins), "web.yaml": deployment(nodeSelector={"team": "b"})}
    page = audit("#workloads", files)
    closest = re.search("The closest is (.*?):", repo.findings()[0]["message"])[1]
    assert (
        f"blocked None known. The closest is {closest}. 0 of 1 placed" in seen(page, "tbody tr")[0]
    )
    go(page, "Matrix")
    assert seen(page, ".matrix td")[:2] == [
        "✕ blocked the pod needs team=b and it has team=a",
        "✕ blocked, closest its taint gpu:NoSchedule is not tolerated",
    ]


def test_no_row_claims_replicas_that_no_cell_takes_and_no_cell_is_blank(audit):
    unsure = deployment("unsure", nodeSelector={"pool": "${POOL}"})
    nodes = [node(name, pool=name) for name in "abc"]
    page = audit("#matrix", {"all.yaml": documents(*nodes, unsure, deployment(nodeName="a"))})
    assert seen(page, ".matrix tbody th")[0].endswith(" 1 wanted; how many fit is not known")
    assert seen(page, ".matrix tr:last-child td") == [
        "✓ stays",
        "✕ blocked the pod names another node",
    ]


def test_a_release_goes_by_its_name(audit):
    page = audit("#workloads?name=grafana")
    assert seen(page, "tbody th") == ["HelmRelease monitoring/grafana server"]


def test_the_matrix_is_filtered_by_cluster_namespace_pool_and_verdict(audit):
    page = audit("#matrix")
    assert seen(page, "h3") == ["east", "west"]
    assert "✓schedules" in seen(page, ".legend li")
    control(page, "cluster").select_option("west")
    assert seen(page, "[name=pool]") == ["Any pool general"]
    control(page, "cluster").select_option("east")
    control(page, "pool").select_option("general")
    assert seen(page, "thead th") == ["Workload", "general"]
    control(page, "verdict").select_option("schedules")
    assert seen(page, "tbody th a") == ["HelmRelease monitoring/grafana"]
    control(page, "namespace").select_option("ml")
    assert seen(page, ".empty") == ["No workload matches the filters."]


def test_the_header_names_the_commit_and_places_link_to_its_lines(audit, repo):
    repo.commit({"my app/web.yaml": deployment(tolerations=[{"operator": "Exists"}])})
    repo.git("remote", "add", "origin", "https://me:hunter2@github.com/acme/fleet.git")
    commit, date = repo.git("log", "-1", "--format=%H %cs").split()
    page = audit(files={})
    assert seen(page, "#provenance") == [f"acme/fleet at {commit[:7]} of {date}"]
    assert page.locator("figcaption a").first.get_attribute("href") == (
        f"https://github.com/acme/fleet/blob/{commit}/my%20app/web.yaml#L17"
    )
    assert "hunter2" not in page.content()


def test_an_eviction_has_the_line_that_causes_it(audit, repo):
    repo.commit({"a.yaml": node_pool("a"), "b.yaml": node_pool("b"), "web.yaml": deployment()})
    page = audit(files={"a.yaml": node_pool("a", "old:NoExecute")}, flags=["--since=HEAD"])
    assert seen(page, "#diff td")[-1] == "evicted from a by old:NoExecute a.yaml:12:11"
    assert "1 new eviction" in seen(page, "h1")[0]


def test_print_has_whole_tables(visit):
    page = visit(format_result("html", result_of(*MANY, explanation=fleet(110, 30))))
    page.set_viewport_size({"width": 700, "height": 990})
    page.emulate_media(media="print")
    expect(page.locator(".matrix").last).to_be_visible()
    assert page.evaluate("document.querySelectorAll('.matrix td').length") == 110 * 30
    assert page.locator("#workloads tbody tr:visible").count() == 110
    assert page.locator("figure:visible").count() == len(MANY)
    cut = """[...document.querySelectorAll("html, .panel")].filter((each) =>
        each.scrollWidth > each.clientWidth + 1 || each.matches(".panel") && each.scrollHeight > each.clientHeight + 1
    ).length"""  # noqa: E501
    assert page.evaluate(cut) == 0


def test_2000_workloads_on_200_pools_make_a_small_page_with_fixed_headers(visit):
    text = format_explanation("html", fleet(2000, 200))
    assert len(text) < 1_000_000
    page = visit(text)
    assert page.evaluate("document.querySelectorAll('td').length") <= 5000
    page.locator(".scroll").evaluate("box => { box.scrollIntoView(); box.scrollTo(1e5, 1e5) }")
    expect(page.locator(".matrix thead th").last).to_be_in_viewport()
    expect(page.locator(".matrix tbody th").last).to_be_in_viewport()
    control(page, "name").fill("w1999")
    assert page.locator(".matrix td.schedules").get_attribute("title") == "pool-199: schedules"


def test_many_findings_start_folded_and_open_on_a_search(visit):
    findings = [replace(finding, fingerprint=f"f{n}") for n, finding in enumerate(many(500))]
    page = visit(format_result("html", result_of(*findings)))
    assert (seen(page, ".group .count"), seen(page, ".cause")) == (["100"] * 5, [])
    control(page, "text").fill("warning-321-")
    assert seen(page, "figcaption") == ["team-21/warning-321.yaml:9:5"]


def test_on_a_phone_nothing_scrolls_sideways_and_the_matrix_is_a_list(audit):
    page = audit()
    page.set_viewport_size({"width": 360, "height": 740})
    too_wide = """[...document.querySelectorAll("html, .panel")]
        .filter((each) => each.scrollWidth > each.clientWidth).length"""
    assert [screen for screen in every_screen(page) if page.evaluate(too_wide)] == []
    assert seen(page, ".matrix") == []
    assert len(seen(page, "#matrix tbody tr")) == 5


def test_the_keyboard_is_enough(audit):
    page = audit()

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("[name=text]")
    page.keyboard.type("train")
    tab_to(".cause > summary")
    page.keyboard.press("Enter")
    assert "shut=" in page.url and "text=train" in page.url
    page.keyboard.press("Enter")
    tab_to(".links a")
    page.keyboard.press("Enter")
    expect(page.locator("#workloads h2")).to_be_focused()
    tab_to("tbody th a")
    page.keyboard.press("Enter")
    expect(page.locator(".subject")).to_contain_text("Deployment ml/infer")


def test_axe_finds_nothing_on_any_screen_and_the_dark_colours_have_contrast(audit):
    page, found = audit(), []
    page.evaluate(Axe().axe_script)
    run = "only => axe.run({resultTypes: ['violations'], ...only}).then((all) => all.violations)"
    for screen in every_screen(page):
        found += [(screen, v["id"], v["nodes"][0]["html"]) for v in page.evaluate(run, {})]
    page.emulate_media(color_scheme="dark")
    for view in ("Matrix", "Findings"):
        go(page, view)
        found += page.evaluate(run, {"runOnly": ["color-contrast"]})
    assert found == []


def test_hostile_text_stays_text(visit):
    text = format_result("html", everywhere(HOSTILE))
    assert text.replace("\n", "").isprintable()
    page = visit(text)
    for screen in every_screen(page):
        assert printable(HOSTILE) in seen(page, "main")[0], screen
        assert page.locator("script, img").count() == 2
    assert page.title() != "run"


def test_the_page_refers_to_nothing_outside_itself():
    assert not re.search(r'src=|href="[^#]|url\(|@import|://', format_result("html", RESULT))


def test_findings_and_gaps_need_no_script(browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.set_content(format_result("html", RESULT))
        (text,) = seen(page, "main")
    assert RESULT.findings[0].message in text and "remote chart db" in text
