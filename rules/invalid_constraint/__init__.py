from collections.abc import Iterator

from placement_lint.rule_api import Block, Problem, rule
from placement_lint.rule_api.questions import refused


@rule("invalid-constraint", on=Block)
def check(block: Block) -> Iterator[Problem]:
    if block.kind not in ("tolerations", "toleration", "taints"):
        yield from refused(block)
