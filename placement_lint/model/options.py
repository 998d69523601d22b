"""What a run is asked to do. Each field is the flag of its name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from placement_lint.model.errors import PlacementLintError
from placement_lint.model.finding import Severity
from placement_lint.model.prose import listed
from placement_lint.model.record import record
from placement_lint.model.remote import Naming
from placement_lint.model.version import Version, parse_version

Mode = Literal["auto", "never", "always"]
Progress = Callable[[str, int, int], None]
"""Told the name of a stage, the steps done and the steps in all."""

SEVERITIES = tuple(severity.value for severity in Severity)
FAIL_LEVELS = (*SEVERITIES, "never")
RENDER_MODES = ("auto", "never", "always")


class TerraformChoice(NamedTuple):
    """Which environment of a Terraform root module is meant."""

    var_files: tuple[str, ...] = ()
    workspace: str | None = None


Choices = Mapping[str, Sequence[TerraformChoice]]
"""The environments that the user asks for, by the path of nodes that holds their root."""


@record
class Options:
    paths: tuple[str, ...] = (".",)
    nodes: tuple[str, ...] = ()
    var_file: tuple[str, ...] = ()
    workspace: str | None = None
    complete_inventory: bool = False
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    min_severity: str = "warning"
    fail_on: str = "warning"
    fail_on_gaps: bool = False
    config: str | None = None
    context: str | None = None
    cluster: str | None = None
    kubernetes_version: str | None = None
    render: Mode = "auto"
    cache_dir: str | None = None
    no_cache: bool = False
    baseline: str | None = None
    write_baseline: str | None = None
    since: str | None = None
    nodes_before: tuple[str, ...] = ()
    tracked_only: bool = False
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False
    with_explanation: bool = False
    """Also work out the matrix of workloads against nodes."""
    shortcuts: bool = True
    """Off, every file is parsed. Tests use that to show that shortcuts change no result."""
    names_only: bool = False
    """Render only what may name something remote. `download` needs no more."""
    withheld: frozenset[Naming] = frozenset()
    """What is not rendered from the cache, since the other side of `since` cannot be."""
    progress: Progress | None = None

    def __post_init__(self) -> None:
        for flag, value, choices in (
            ("--min-severity", self.min_severity, SEVERITIES),
            ("--fail-on", self.fail_on, FAIL_LEVELS),
            ("--render", self.render, RENDER_MODES),
        ):
            if value not in choices:
                raise PlacementLintError(f"{flag} cannot be {value!r}: use {listed(choices, 'or')}")
        if self.kubernetes_version is not None and self.version is None:
            given = self.kubernetes_version
            raise PlacementLintError(f"--kubernetes-version cannot be {given!r}: write it as 1.34")

    @property
    def version(self) -> Version | None:
        return parse_version(self.kubernetes_version or "")

    @property
    def terraform(self) -> TerraformChoice:
        return TerraformChoice(self.var_file, self.workspace)

    @property
    def fixing(self) -> bool:
        return self.fix or self.unsafe_fixes or self.diff

    def fails(self, severity: Severity) -> bool:
        return self.fail_on != "never" and severity.rank >= Severity(self.fail_on).rank

    def shows(self, severity: Severity) -> bool:
        """What fails a run is always shown."""
        return severity.rank >= Severity(self.min_severity).rank or self.fails(severity)
