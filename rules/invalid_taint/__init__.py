from collections.abc import Iterator

from placement_lint.rule_api import Block, Problem, rule
from placement_lint.rule_api.questions import refused


@rule("invalid-taint", on=Block)
def check(block: Block) -> Iterator[Problem]:
    if block.kind == "taints":
        yield from refused(block)
