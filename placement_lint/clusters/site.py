"""A cluster before its workloads have joined it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from placement_lint.model.document import Document
from placement_lint.model.origins import terraform_target
from placement_lint.model.pool import Pool
from placement_lint.model.version import Version

Claim = Callable[[Document], int]
_SEPARATOR = "[-_.]"


@dataclass(slots=True, eq=False)
class Site:
    """`claim` says how strongly a document belongs here. It joins the sites with the highest."""

    name: str
    pools: list[Pool] = field(default_factory=list)
    complete: bool | None = None
    claim: Claim = lambda document: 1
    version: Version | None = None
    aliases: set[str] = field(default_factory=set)
    """The names that one of Terraform's clusters goes by."""


def is_from_terraform(pool: Pool) -> bool:
    return terraform_target(pool.at.document) is not None


def name_pattern(name: str) -> re.Pattern[str]:
    """Finds the name in a path as a folder, a file, or a file's suffix as in `values-prod.yaml`."""
    name = re.escape(name)
    return re.compile(rf"(?:^|/){name}/|(?:^|/|{_SEPARATOR}){name}\.(?:ya?ml|json)$")
