from collections.abc import Iterator

from placement_lint.rule_api import Field, Problem, Related, Survey, rule

_SETTING = "ENABLE_PREFIX_DELEGATION"


@rule("max-pods-above-addresses", on=Survey, needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    limited = [pool for pool in survey.cluster.pools if pool.spec.max_pods and pool.machines]
    settings = list(_settings(survey)) if limited else []
    if not settings or any(setting.raw != "false" for setting in settings):
        return
    for pool in limited:
        short = [
            (machine.addresses, machine.name, machine.allocatable["pods"] // 1000)
            for machine in (pool.machines.types if pool.machines else ())
            if machine.addresses and machine.allocatable.get("pods", 0) > machine.addresses * 1000
        ]
        if short and pool.spec.max_pods:
            addresses, name, pods = min(short)
            others = f" ({len(short):,} of its types fall short)" if short[1:] else ""
            yield Problem(
                pool.spec.max_pods,
                f"A node of {pool} takes {pods} pods, but {name} has addresses for {addresses}"
                f"{others}. The rest are scheduled, and never leave ContainerCreating.",
                f"Remove the limit, which then follows the instance type, or set {_SETTING}.",
                related=(Related(settings[0], "prefix delegation is off"),),
            )


def _settings(survey: Survey) -> Iterator[Field]:
    """Each place that sets prefix delegation: an add-on's values, or the CNI's own DaemonSet."""
    for pool in survey.cluster.pools:
        if pool.spec.prefix_delegation:
            yield pool.spec.prefix_delegation
    for placement in survey.placements:
        workload = placement.workload
        for container in workload.at["containers"].items() if workload.is_daemon_set else ():
            variables = container["env"].items()
            yield from (one["value"] for one in variables if one["name"].raw == _SETTING)
