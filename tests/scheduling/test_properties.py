"""What holds for any cluster and workload, tried on those that the conformance round generates."""

import re
from dataclasses import replace
from functools import cache

import pytest
from ruamel.yaml import YAML

from conformance.generate import pods, subjects, worlds
from conformance.generate.dice import Dice
from placement_lint.engine.pipeline import analyse
from placement_lint.engine.start import start
from placement_lint.model.options import Options
from placement_lint.model.pod import PodTerm, Spread
from placement_lint.scheduling.capacity import Capacity, limits_of
from placement_lint.scheduling.gates import GATES, taints
from placement_lint.scheduling.gates.gate import verdict_of
from placement_lint.scheduling.labels import Verdict

pytestmark = pytest.mark.parametrize("seed", range(20))


def populated(dice, make, count):
    world = worlds.world(dice, 0)
    workloads = [make(dice, world) for _ in range(count)]
    for number, workload in enumerate(workloads):
        workload["metadata"]["name"] += f"-{number}"
    return [*world, *workloads]


def placements(lab, manifests):
    lab.write(manifests)
    return [p for p in analyse(*start(Options())).placements if not p.pinned]


def node_by_node(pod, state, gates=GATES):
    """The verdicts with no grouping and no sharing."""
    filters = [gate.prepare(pod, state) for gate in gates]
    return {node: max(verdict_of(reasons(node)) for reasons in filters) for node in state.pools}


def test_adding_a_toleration_never_closes_the_taint_gate(lab, seed):
    dice = Dice(seed)
    nodes = worlds.nodes(dice)
    for node in nodes:
        node["spec"]["taints"] = worlds.taints(dice)
    tolerations, growing = [], []
    for number in range(8):
        growing.append(lab.pod(f"web-{number}", tolerations=[*tolerations]))
        tolerations.insert(dice.randint(0, number), pods.toleration(dice, timers=(0, 60)))
    ordered = sorted(placements(lab, nodes + growing), key=lambda p: p.workload.name)
    verdicts = [node_by_node(p.workload.pod, p.state, [taints.GATE]) for p in ordered]
    for node in verdicts[0]:
        history = [verdict[node] for verdict in verdicts]
        assert history == sorted(history, reverse=True)


def test_the_suggested_tolerations_open_the_taint_gate(lab, seed):
    dice = Dice(seed)
    node = lab.node("only", taints=["reserved=yes:NoExecute"])
    node["spec"]["taints"] += worlds.taints(dice)
    written = [t for t in dice.several(pods.toleration, 3) if "key" in t]
    snippet = lab.explain(node, lab.pod(tolerations=written))["closest"]["snippet"]
    suggested = YAML(typ="safe").load(snippet)["tolerations"]
    assert lab.verdicts(node, lab.pod(tolerations=written + suggested)) == {"only": "schedules"}


def test_the_order_of_files_and_documents_changes_nothing(lab, repo, seed):
    dice = Dice(seed)
    manifests = populated(dice, dice.one(subjects.pod, subjects.deployment), 4)

    def answers():
        dice.shuffle(manifests)
        nodes = worlds.of_kind("Node", manifests)
        others = [manifest for manifest in manifests if manifest not in nodes]
        first, *rest = dice.sample(["a.yaml", "b.yaml", "c.yaml"], 3)
        lab.write(nodes, first)
        for index, file in enumerate(rest):
            lab.write(others[index::2], file)
        flags = ("--format=json", "--complete-inventory")
        explained = repo.run("explain", *flags).json["workloads"]
        found = repo.findings("--min-severity=note", *flags)
        return (
            [(w["name"], w["nodes"], w["event"], w["replicas"], w["closest"]) for w in explained],
            sorted(
                (f["rule"], f["severity"], re.sub(r"\w\.yaml", "", f["message"])) for f in found
            ),
        )

    assert answers() == answers()


def test_grouping_nodes_and_sharing_verdicts_change_no_verdict(lab, seed):
    for placement in placements(lab, populated(Dice(seed), subjects.pod, 25)):
        shared = placement.fit.verdicts
        by_node = {node: verdict for group, verdict in shared.items() for node in group.members}
        assert by_node == node_by_node(placement.pod, placement.state)


def counts_in_any_order(placement, wanted):
    """How many replicas end up placed, over every choice of a node for each."""

    @cache
    def from_here(hosts):
        state = placement.state
        for name in hosts:
            state = state.adding(replace(placement.pod, node_name=name), state.nodes[name])
        verdicts = node_by_node(placement.pod, state) if len(hosts) < wanted else {}
        choices = [node.name for node, v in verdicts.items() if v is not Verdict.CLOSED]
        onward = (from_here(tuple(sorted((*hosts, name)))) for name in choices)
        return set().union(*onward) or {len(hosts)}

    return from_here(())


def test_the_capacity_bound_holds_in_any_order_and_is_exact_with_one_rule(lab, seed):
    wanted = 5
    for placement in placements(lab, populated(Dice(seed), subjects.deployment, 8)):
        if not placement.usable:
            continue
        limits = limits_of(placement)
        bound = min(Capacity(placement, limits).most, wanted)
        counts = counts_in_any_order(placement, wanted)
        assert bound >= max(counts), placement.workload
        rules = sum(isinstance(limit, PodTerm | Spread) for limit in limits)
        if rules <= 1 and not placement.pod.affinity:
            assert counts == {bound}, placement.workload
