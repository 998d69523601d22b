"""What an expression can reach outside itself."""

from __future__ import annotations

from collections.abc import Callable

from placement_lint.model.tree import Span
from placement_lint.terraform.folders import Folders
from placement_lint.terraform.limits import Budget
from placement_lint.terraform.values import Unknown, Value


class Scope:
    """As it is, the scope of a var file or a template, which can refer to nothing.

    `directory` is where Terraform runs, and so where a relative path starts.
    """

    def __init__(self, folders: Folders, directory: str, budget: Budget) -> None:
        self.folders, self.directory, self.budget = folders, directory, budget
        self._known: dict[str, Value | None] = {}

    def look_up(self, name: str, at: Span) -> Value:
        """The first word of a reference, such as `var`."""
        return Unknown(at, f"`{name}` is not defined")

    def call(self, name: str, at: Span, arguments: list[Value]) -> Value | None:
        """A function that only this scope has; None if it has none of that name."""
        return None

    def once(self, reference: str, at: Span, make: Callable[[], Value]) -> Value:
        """The value of a reference, which is made only the first time."""
        if reference not in self._known:
            self._known[reference] = None
            try:
                self._known[reference] = make()
            except RecursionError:
                del self._known[reference]
                raise
        return self._known[reference] or Unknown(at, f"{reference} refers to itself")


def namespace(at: Span, name: str, attribute: Callable[[str, Span], Value]) -> Unknown:
    """An object such as `var`, of which only the attributes that are used get evaluated."""
    return Unknown(at, f"`{name}` is not evaluated as a whole", attribute=attribute)
