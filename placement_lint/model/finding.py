"""A `Problem` is what a rule yields. The engine places it in the source, as a `Finding`."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.edit import Fix
from placement_lint.model.tree import Plain, Span


class Severity(StrEnum):
    NOTE = "note"
    """The pattern is there, but nothing shows that it hurts."""
    WARNING = "warning"
    """The files give good reason to expect harm."""
    ERROR = "error"
    """Proven: the API server refuses it, or a complete inventory has no place for it."""

    @property
    def rank(self) -> int:
        return ("note", "warning", "error").index(self)


class Related(NamedTuple):
    """Another field that contributes, with a few words on its part."""

    at: Field
    label: str


@dataclass(frozen=True, slots=True)
class Problem:
    at: Field
    """The entry that a person would edit."""
    message: str
    """What will happen to which workload."""
    remedy: str
    severity: Severity = Severity.WARNING
    paste: Plain = None
    """Data that is shown after the remedy, as YAML."""
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    strands: bool = False
    """This is why the workload has no node."""
    harm: int = 0
    """A measure such as replicas left Pending. Under `--since`, a problem that grew is new."""
    involves: tuple[Collection[str], ...] = ()
    """Sets of further files that contribute, too many to list as related."""
    formerly: tuple[Field, ...] = ()
    """Where the rule may have pointed before. Baselines and ignore comments still hold there."""
    speaks_for: tuple[tuple[str, Field], ...] = ()
    """The rules and places of the problems that gave way to this one. The engine fills it in."""
    victims: tuple[object, ...] = ()
    """The `Placement`s that a fault in a pool leaves with no node, and that it speaks for."""


class Former(NamedTuple):
    """What a finding may have been when a baseline or an ignore comment was written."""

    rule: str
    span: Span
    identity: str
    gravest: Severity = Severity.ERROR
    """What could be proven of it then."""


class SourceLine(NamedTuple):
    """A quoted line, cut to the span's surroundings. `text[start:end]` is the marked part."""

    number: int
    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Location:
    """A span as reports show it. `lines` is empty where the file may not be quoted."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str = ""
    lines: tuple[SourceLine, ...] = field(default=(), repr=False)
    around: tuple[SourceLine, ...] = field(default=(), repr=False)
    """For a syntax error, the lines above and below, less any value that may be secret."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"

    @property
    def span(self) -> Span:
        return Span(self.path, self.line, self.column, self.end_line, self.end_column)


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    advice: str
    """The remedy's words."""
    location: Location
    snippet: str = ""
    """The remedy's YAML, ready to paste."""
    related: tuple[Location, ...] = ()
    fingerprint: str = ""
    """Unique in a run, and the same after lines move or the working directory changes."""
    clusters: tuple[str, ...] = ()
    renderings: tuple[str, ...] = ()
    """Every overlay or environment affected. The message names the first few."""
    fix: Fix | None = field(default=None, repr=False, compare=False)
    identity: str = field(default="", repr=False)
    """The object, keys and value at fault: what stays when the file is renamed or reformatted."""
    workloads: tuple[str, ...] = field(default=(), repr=False)
    """The `Workload.key` of each workload affected."""
    harm: int = field(default=0, repr=False)
    strands: bool = field(default=False, repr=False)
    subject: str = field(default="", repr=False)
    """The workload that the message is about, as it names it."""
    predicate: str = field(default="", repr=False)
    """What the rule says after that name, if it begins with it. One cause's victims share this."""
    former: tuple[Former, ...] = field(default=(), repr=False, compare=False)

    @property
    def remedy(self) -> str:
        return f"{self.advice}\n{self.snippet}" if self.snippet else self.advice

    @property
    def path(self) -> str:
        return self.location.path

    @property
    def line(self) -> int:
        return self.location.line

    @property
    def column(self) -> int:
        return self.location.column
