"""A cluster before its workloads have joined it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from placement_lint.model.document import Document
from placement_lint.model.origins import deploying_files, terraform_target
from placement_lint.model.pool import Pool
from placement_lint.model.version import Version
from placement_lint.sources.tables import table

Claim = Callable[[Document], int]
WEAK = 1
"""The claim of a cluster on what nothing speaks for or against."""
BY_PATH, BY_FOLDER, BY_NAME, BY_ROOT, BY_PROVIDER = 2, 5, 6, 8, 9
_SEPARATOR = "[-_.]"


@dataclass(slots=True, eq=False)
class Site:
    """`claim` says how strongly a document belongs here. It joins the sites with the highest."""

    name: str
    pools: list[Pool] = field(default_factory=list)
    complete: bool | None = None
    claim: Claim = lambda document: WEAK
    version: Version | None = None
    aliases: set[str] = field(default_factory=set)
    """The names that one of Terraform's clusters goes by."""
    is_guess: Callable[[Document], bool] = lambda document: False
    """Whether its claim on a document rests on a sign that may well be chance."""


def is_from_terraform(pool: Pool) -> bool:
    return terraform_target(pool.at.document) is not None


def name_pattern(name: str) -> re.Pattern[str]:
    """Finds the name in a path as a folder, a file, or a file's suffix as in `values-prod.yaml`."""
    name = re.escape(name)
    return re.compile(rf"(?:^|/){name}/|(?:^|/|{_SEPARATOR}){name}\.(?:ya?ml|json)$")


def environments_in(text: str) -> set[str]:
    """The environments that a name or a path has words for, in each of their spellings."""
    known = table("clusters/clusters")
    words = set(re.split(r"[^a-z]+", text.lower())).intersection(known["environments"])
    return words.union(*(same for same in known["same_environments"] if words.intersection(same)))


def is_for_another_environment(document: Document, names: Iterable[str]) -> bool:
    """Whether it is deployed to an environment, and a cluster of these names is of another."""
    steps = [s for file in deploying_files(document) for s in re.split(r"[/.]|values-", file)]
    steps += [target.environment] if (target := terraform_target(document)) else []
    theirs = {step for step in steps if step in environments_in(step)}
    own = environments_in(" ".join(names))
    return bool(own and theirs) and own.isdisjoint(theirs)
