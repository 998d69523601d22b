"""What each way of downloading is given, and what it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from placement_lint.cache.downloads import Receipt
from placement_lint.download.programs import Programs
from placement_lint.download.routes import Route, Routes
from placement_lint.model.remote import Remote


@dataclass
class Assignment:
    """One try at one remote. `have` is what the cache holds of it, `folder` is for scratch."""

    remote: Remote
    have: Receipt | None
    routes: Routes
    programs: Programs
    folder: Path
    hosts: set[str] = field(default_factory=set)

    def admit(self, route: Route) -> Route:
        self.hosts.add(self.routes.admit(route).host)
        return route

    def has(self, checksum: str) -> bool:
        return bool(checksum) and self.have is not None and self.have.checksum == checksum


class Content(NamedTuple):
    """`files` can be read while the assignment's folder lasts."""

    files: Iterable[tuple[str, bytes]]
    receipt: Receipt
