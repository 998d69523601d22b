from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.names import OS


@rule("wrong-operating-system", on=Placement, notes_only=True, needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    windows = set(placement.index.label_values.get(OS, {}).get("windows", ()))
    if not windows or not workload.complete or placement.pinned or placement.foreign:
        return
    if any(demand.key.endswith((OS, "/windows-build")) for demand in placement.pod.demands):
        return
    pools = [pool for group in placement.usable for pool in group.members]
    strays = [pool for pool in pools if pool in windows]
    others = [pool for pool in pools if pool not in windows]
    if not strays or not others or placement.pod.runtime_class:
        return
    system = workload.at.at("os.name").text or "linux"
    wrong = others[0] if system == "windows" else strays[0]
    yield Problem(
        workload.written("nodeSelector"),
        f"{workload} selects no operating system, so it can land on {wrong}, "
        f"where a {system.title()} image does not run.",
        "Select the one that its images are for:",
        Severity.NOTE,
        {"nodeSelector": {OS: system}},
        (Related(wrong.labels.get(OS, wrong).at, "nothing keeps the pod off"),),
    )
