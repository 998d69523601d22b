"""What a run of `download` did."""

from typing import Literal

from placement_lint.model.gap import Gap
from placement_lint.model.record import record
from placement_lint.model.remote import Remote


@record
class Outcome:
    """It is `wanted` in a dry run. `reason` is a clause on why it failed."""

    remote: Remote
    status: Literal["downloaded", "present", "wanted", "failed"]
    resolved: str = ""
    hosts: tuple[str, ...] = ()
    reason: str = ""


@record
class Summary:
    """`unnamed` are the remotes that the repository does not name well enough to be had.

    `pruned` has the title of each entry removed; None unless pruning was asked for and done.
    """

    outcomes: tuple[Outcome, ...]
    unnamed: tuple[Gap, ...]
    dry_run: bool
    pruned: tuple[str, ...] | None = None

    @property
    def failed(self) -> bool:
        return any(outcome.status == "failed" for outcome in self.outcomes)

    @property
    def hosts(self) -> list[str]:
        """Stars come last, since one at the start of a YAML value would be an alias."""
        hosts = {host for outcome in self.outcomes for host in outcome.hosts} - {""}
        return sorted(hosts, key=lambda host: (host.startswith("*"), host))
