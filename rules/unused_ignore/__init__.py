from collections.abc import Iterator

from placement_lint.rule_api import Problem, Severity, Suppression, rule
from placement_lint.rule_api.advice import near_spelling, quoted


@rule("unused-ignore", on=Suppression)
def check(ignore: Suppression) -> Iterator[Problem]:
    if ignore.rule not in ignore.known_rules:
        near = near_spelling(ignore.rule, ignore.known_rules, 0.6)
        names = f"the unknown rule {quoted(ignore.rule)}" if ignore.rule else "no rule"
        yield Problem(
            ignore.at,
            f"This {ignore.source} names {names}, so it silences nothing.",
            f"Did you mean {near}?"
            if near
            else "Write ignore[rule-id]; `placement-lint rules` lists the ids.",
        )
    elif not ignore.used:
        message = f"This {ignore.source} silences no {ignore.rule} finding."
        yield Problem(ignore.at, message, "Remove it.", Severity.NOTE)
