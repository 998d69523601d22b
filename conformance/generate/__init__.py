"""An endless, seeded stream of scenarios."""

from collections.abc import Iterator
from itertools import count
from typing import get_args

from conformance.generate import mutations, policies, subjects, worlds
from conformance.generate.dice import Dice
from conformance.scenario import Order, Scenario


def scenarios(seed: int) -> Iterator[Scenario]:
    """Building a world costs more than trying a workload, so each world serves several."""
    for number in count():
        dice = Dice(f"{seed}/{number}")
        world = worlds.world(dice, number)
        for _ in range(10):
            yield Scenario("pod", world, subjects.pod(dice, world))
        for order in get_args(Order):
            yield Scenario("replicas", world, subjects.deployment(dice, world), order)
        order = dice.choice(get_args(Order))
        yield Scenario("rollout", world, subjects.rolling_deployment(dice, world), order)
        yield Scenario("daemonset", world, subjects.daemon_set(dice, world))
        for node in worlds.of_kind("Node", world):
            if any(taint["effect"] == "NoExecute" for taint in node["spec"].get("taints", ())):
                yield Scenario("eviction", world, subjects.pinned_pod(dice, node))
        for _ in range(8):
            yield Scenario("admission", (), mutations.mutated(dice))
        nodes = policies.nodes(dice)
        for _ in range(4):
            yield policies.disruption(dice, nodes)
            yield policies.headroom(dice, nodes)
