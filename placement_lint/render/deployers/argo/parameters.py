"""The parameters from which an ApplicationSet makes one Application, and how they fill a text."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from placement_lint.model.document import Field
from placement_lint.model.tree import Node
from placement_lint.render.deployers.assembling import filled, with_value
from placement_lint.render.deployers.templating.data import UNKNOWN, Partial, Text, leaves, shown
from placement_lint.render.deployers.templating.execution import Execution
from placement_lint.render.deployers.templating.functions import FUNCTIONS
from placement_lint.render.deployers.templating.located import text_of
from placement_lint.render.refusal import NotRenderedError

_TAG = re.compile(r"\{\{\s*([\w\[\]/-][\w.\[\]/-]{0,300})\s*\}\}")


def normalized(name: str) -> str:
    """Mirrors `SanitizeName`."""
    return name if name is UNKNOWN else re.sub(r"[^-a-z0-9.]", "-", name.lower())[:253].strip("-.")


_FUNCTIONS = {"normalize": normalized, "fromYamlArray": FUNCTIONS["fromYaml"]}


@dataclass(frozen=True)
class Parameters:
    """`values` are nested for Go templates, and else flat. `files` are those that gave them."""

    values: dict[str, Any]
    files: tuple[str, ...] = ()
    cluster: str = ""
    """The name of the cluster that a cluster generator found."""

    @property
    def is_presumed(self) -> bool:
        """Whether they stand in for those of a generator that cannot be evaluated."""
        return isinstance(self.values, Partial)

    def flat(self) -> dict[str, str]:
        flat = {route: shown(leaf) for route, leaf in leaves(self.values)}
        return Partial(flat) if self.is_presumed else flat


@dataclass
class Templates:
    """Fills in an ApplicationSet's templates, in the syntax that it chose."""

    is_go: bool
    is_strict: bool
    taken_from: dict[Node, Field] = field(default_factory=dict)
    """Where each string that is one parameter and no more was written."""
    used: list[Field] = field(default_factory=list)
    failures: list[tuple[Field, NotRenderedError]] = field(default_factory=list)

    def execution(self) -> Execution:
        return Execution(_FUNCTIONS, self.is_strict)

    def text(self, template: Field, values: dict[str, Any]) -> str:
        """Raises `NotRenderedError`."""
        if self.is_go:
            execution = self.execution()
            text = text_of(template, values, execution)
            self.used += (used.at for used in execution.used)
            return text

        def value(tag: re.Match[str]) -> str:
            found = values[tag[1]] if tag[1] in values or isinstance(values, Partial) else None
            self.used += [found.at] if isinstance(found, Text) else []
            return found if isinstance(found, str) else tag[0]

        whole = _TAG.fullmatch(template.raw)
        return value(whole) if whole else _TAG.sub(value, template.raw)

    def fill(self, template: Field, values: dict[str, Any]) -> Field:
        """A string that cannot be evaluated becomes unknown, and one of the `failures`."""

        def string(at: Field) -> Field:
            try:
                text = self.text(at, values)
            except NotRenderedError as refusal:
                self.failures.append((at, refusal))
                text = UNKNOWN
            made = with_value(at, str(text))
            if isinstance(text, Text) and made.node:
                self.taken_from[made.node] = text.at
            return made

        return filled(template, string)

    def fill_generator(self, generator: Field, values: dict[str, Any]) -> Field:
        """Mirrors `RenderGeneratorParams`: its `values` may still wait for its own parameters."""
        strict = replace(self, is_strict=True, failures=[])

        def string(at: Field) -> Field:
            if at.route[-2:-1] != ("values",):
                return self.fill(at, values)
            made = strict.fill(at, dict(values))
            return at if made.raw == UNKNOWN else made

        return filled(generator, string)

    def with_values(self, generator: Field, parameters: Parameters) -> Parameters:
        """Mirrors `appendTemplatedValues`."""
        own = {}
        for name, entry in generator["values"].entries().items():
            at = self.fill(entry, parameters.values)
            own[name] = UNKNOWN if at.raw == UNKNOWN else Text.of(at.raw, at)
        added = {"values": own} if self.is_go else {f"values.{k}": v for k, v in own.items()}
        values = type(parameters.values)(parameters.values | added)
        return replace(parameters, values=values) if own else parameters
