import pytest

ZONE = "topology.kubernetes.io/zone"


def spread(key, app="web"):
    return {
        "topologyKey": key,
        "maxSkew": 1,
        "whenUnsatisfiable": "DoNotSchedule",
        "labelSelector": {"matchLabels": {"app": app}},
    }


@pytest.fixture
def forgotten_taint(lab):
    """Six workers in three zones, of which c is tainted, and three replicas spread over them."""

    def manifests(taints=("maintenance:NoSchedule",), **changes):
        pod = lab.pod(topologySpreadConstraints=[spread(ZONE) | changes])
        nodes = [
            lab.node(f"{zone}{number}", {ZONE: zone}, taints if zone == "c" else ())
            for zone in "abc"
            for number in (1, 2)
        ]
        return *nodes, lab.controller("Deployment", pod, replicas=3)

    return manifests


def test_a_spread_and_a_forgotten_taint_leave_one_replica_pending(lab, forgotten_taint):
    explained = lab.explain(*forgotten_taint())
    assert (explained["replicas"], explained["event"]) == ({"wanted": 3, "placed": 2}, None)
    (finding,) = lab.findings(*forgotten_taint(), flags=["--select=replicas-do-not-fit"])
    assert (finding["severity"], finding["line"]) == ("warning", 13)
    for words in ("at most 2 of 3", f"spread over {ZONE}", "taint maintenance:NoSchedule"):
        assert words in finding["message"]
    for words in ("Remove the taint", "ScheduleAnyway", "nodeTaintsPolicy: Honor"):
        assert words in finding["remedy"]
    assert 9 in [place["line"] for place in finding["related"]]


@pytest.mark.parametrize(
    "remedy",
    [{"taints": ()}, {"whenUnsatisfiable": "ScheduleAnyway"}, {"nodeTaintsPolicy": "Honor"}],
)
def test_each_remedy_places_all_three(lab, forgotten_taint, remedy):
    assert lab.explain(*forgotten_taint(**remedy))["replicas"] == {"wanted": 3, "placed": 3}
    assert lab.findings(*forgotten_taint(**remedy)) == []


@pytest.mark.parametrize(("app", "placed"), [("web", 4), ("db", 1)])
def test_running_pods_close_a_domain_for_good_only_if_replicas_do_not_count(lab, app, placed):
    nodes = [lab.node(name, {ZONE: name}, cpu="3") for name in "ab"]
    running = [lab.pod(f"old-{number}", app=app, nodeName="a") for number in (1, 2)]
    spreads = [
        spread(ZONE, app),
        spread("kubernetes.io/hostname") | {"maxSkew": 1 + (app == "web")},
    ]
    pod = lab.pod(topologySpreadConstraints=spreads)
    explained = lab.explain(*nodes, *running, lab.controller("Deployment", pod, replicas=4))
    assert explained["replicas"]["placed"] == placed


@pytest.mark.parametrize(("zones", "rules"), [("aa", ["rollout-deadlock"]), ("ab", [])])
def test_repelling_other_revisions_sticks_a_rollout_in_one_domain(lab, zones, rules):
    term = {"topologyKey": ZONE, "labelSelector": {}, "mismatchLabelKeys": ["pod-template-hash"]}
    repelling = {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
    nodes = [lab.node(f"n{number}", {ZONE: zone}) for number, zone in enumerate(zones)]
    deployment = lab.controller("Deployment", lab.pod(affinity={"podAntiAffinity": repelling}))
    assert [finding["rule"] for finding in lab.findings(*nodes, deployment)] == rules
