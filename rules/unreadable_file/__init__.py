from collections.abc import Iterator

from placement_lint.rule_api import Problem, Severity, Unreadable, rule


@rule("unreadable-file", on=Unreadable)
def check(file: Unreadable) -> Iterator[Problem]:
    message = f"This could not be checked, because {file.reason}."
    yield Problem(file.at, message, file.remedy, Severity.ERROR)
