"""A module as one call evaluates it, and the instances of its resources and calls."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from placement_lint.model.tree import Span
from placement_lint.terraform import bodies, data_sources, public
from placement_lint.terraform.conversion import to_integer, to_text
from placement_lint.terraform.evaluator import SPENT, Bindings, evaluate
from placement_lint.terraform.folders import Folder, Folders
from placement_lint.terraform.functions.table import Site
from placement_lint.terraform.limits import Budget
from placement_lint.terraform.scope import Scope, namespace
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.values import (
    TOO_DEEP,
    Entry,
    InvalidError,
    Items,
    Null,
    Text,
    UndecidedError,
    Unknown,
    Value,
    entries,
    items,
    number,
    rest_of,
)
from placement_lint.terraform.variables import variable

Inputs = Callable[[str], Value | None]
Workspace = str | frozenset[str]
"""Its name or, if that is not known, the names that it does not have."""
_META = frozenset(
    {"count", "for_each", "depends_on", "provider", "providers", "lifecycle", "provisioner"}
)


class Expansion(NamedTuple):
    """A block's instances. With `rest` there may be more."""

    instances: list[Instance]
    rest: Unknown | None = None


class Module(Scope):
    """`caller` is None for the root."""

    def __init__(
        self,
        folders: Folders,
        directory: str,
        budget: Budget,
        folder: Folder,
        inputs: Inputs,
        workspace: Workspace,
        caller: Instance | None = None,
    ) -> None:
        super().__init__(folders, directory, budget)
        self.folder, self.workspace, self.caller = folder, workspace, caller
        self._inputs = inputs
        self._expansions: dict[ast.Block, Expansion] = {}

    def look_up(self, name: str, at: Span) -> Value:
        getters: dict[str, Callable[[str, Span], Value]] = {
            "var": partial(self._remembered, "var", self._variable),
            "local": partial(self._remembered, "local", self._local),
            "module": partial(self._reference, "module", ()),
            "data": partial(self._of_type, "data"),
            "resource": partial(self._of_type, "resource"),
            "path": self._path,
            "terraform": self._workspace,
            "tofu": self._workspace,
        }
        if name in getters:
            return namespace(at, name, getters[name])
        return self._of_type("resource", name, at)

    def _remembered(
        self, kind: str, make: Callable[[str, Span], Value], name: str, at: Span
    ) -> Value:
        return self.once(f"{kind}.{name}", at, partial(make, name, at))

    def _missing(self, reference: str, at: Span) -> Unknown:
        if broken := self.folder.broken(reference.rpartition(".")[2]):
            return Unknown(broken.span, f"{reference} is in a block that cannot be parsed")
        return Unknown(at, f"{reference} is not declared")

    def _variable(self, name: str, at: Span) -> Value:
        block, given = self.folder.blocks("variable", name).get((name,)), self._inputs(name)
        if block is None:  # Terragrunt may generate the block, and a stand-in needs none.
            return given or (Null(at) if self.folder.pinned else self._missing(f"var.{name}", at))
        value = variable(block, given, lambda expression: evaluate(expression, self))
        wanted = "" if self.caller else name
        return value or Unknown(block.span, f"var.{name} has no value", variable=wanted)

    def _local(self, name: str, at: Span) -> Value:
        written = self.folder.local(name)
        return (
            evaluate(written.expression(), self) if written else self._missing(f"local.{name}", at)
        )

    def output(self, name: str, at: Span) -> Value | None:
        block = self.folder.blocks("output", name).get((name,))
        if block is None or (written := block.body().attributes.get("value")) is None:
            return None
        return self.once(f"output.{name}", at, lambda: evaluate(written.expression(), self))

    def _path(self, name: str, at: Span) -> Value:
        absolute = self.folders.snapshot.absolute
        root, own = (absolute(folder).as_posix() for folder in (self.directory, self.folder.path))
        paths = {"root": ".", "cwd": root, "module": posixpath.relpath(own, root)}
        return (
            Text(at, paths[name]) if name in paths else Unknown(at, f"path.{name} is not defined")
        )

    def _workspace(self, name: str, at: Span) -> Value:
        unknown = Unknown(at, f"terraform.{name} is not known", variable=name)
        if name != "workspace":
            return unknown
        if isinstance(self.workspace, str):
            return Text(at, self.workspace)
        return replace(unknown, unlike=self.workspace)

    def _of_type(self, kind: str, of: str, at: Span) -> Value:
        return namespace(at, of, partial(self._reference, kind, (of,)))

    def _reference(self, kind: str, of: tuple[str, ...], name: str, at: Span) -> Value:
        labels = (*of, name)
        block = self.folder.blocks(kind, labels[0]).get(labels)
        if block is None:
            return self._missing(_address(kind, labels), at)
        instances, rest = self.expand(block)
        repeats = block.body().attributes
        if "for_each" in repeats:
            held = {
                to_text(i.key).value: Entry(i.key.span, i.handle(at)) for i in instances if i.key
            }
            return entries(at, held, rest=rest)
        if "count" in repeats:
            return rest or items(at, (instance.handle(at) for instance in instances))
        return instances[0].handle(at)

    def expand(self, block: ast.Block) -> Expansion:
        if block not in self._expansions:
            self._expansions[block] = Expansion([], Unknown(block.span, "it refers to itself"))
            try:
                self._expansions[block] = self._expanded(block)
            except (InvalidError, UndecidedError) as error:
                self._expansions[block] = Expansion([], bodies.unknown_for(error, block.span))
        return self._expansions[block]

    def _expanded(self, block: ast.Block) -> Expansion:
        repeats = block.body().attributes
        if "for_each" in repeats:
            over = evaluate(repeats["for_each"].expression(), self)
            if isinstance(over, Items) and over.kind != "set" and over.items:
                raise InvalidError("for_each needs a map or a set")
            rounds = bodies.rounds(self, over, "each")
            return Expansion([Instance(self, block, b, key) for key, b in rounds], rest_of(over))
        if "count" in repeats:
            count = evaluate(repeats["count"].expression(), self)
            bodies.afford(self, total := to_integer(count))
            keys = (number(count.span, i) for i in range(total))
            bound = ((k, {"count": entries(k.span, {"index": Entry(k.span, k)})}) for k in keys)
            return Expansion([Instance(self, block, names, key) for key, names in bound])
        return Expansion([Instance(self, block, {}, None)])


def _address(kind: str, labels: tuple[str, ...]) -> str:
    return ".".join(labels if kind == "resource" else (kind, *labels))


class Instance:
    """One instance of a resource, a data source, a provider or a module call."""

    def __init__(self, module: Module, block: ast.Block, bound: Bindings, key: Value | None):
        self.module, self.block, self.key = module, block, key
        self._bound = bound

    @cached_property
    def address(self) -> str:
        above = f"{self.module.caller.address}." if self.module.caller else ""
        text = to_text(self.key).value if self.key else ""
        index = f"[{json.dumps(text) if isinstance(self.key, Text) else text}]" if self.key else ""
        return above + _address(self.block.kind, self.block.labels) + index

    def callers(self) -> Iterator[Instance]:
        """The module calls that lead here, nearest first."""
        caller = self.module.caller
        while caller:
            yield caller
            caller = caller.module.caller

    def argument(self, name: str) -> Value | None:
        written = self.block.body().attributes.get(name)
        if written is None:
            return None
        return self.module.once(
            f"{self.address}.{name}",
            written.key,
            lambda: evaluate(written.expression(), self.module, self._bound),
        )

    @cached_property
    def arguments(self) -> Value:
        try:
            return bodies.body_value(self.module, self.block, self._bound, _META)
        except UndecidedError as error:
            return bodies.unknown_for(error, self.block.span)
        except RecursionError:
            return Unknown(self.block.span, TOO_DEEP)

    def handle(self, at: Span) -> Unknown:
        return replace(namespace(at, self.address, self._attribute), source=self)

    def _attribute(self, name: str, at: Span) -> Value:
        """What a provider computes, reads or fills in is unknown."""
        value, reason = None, "is known only once it is applied"
        if self.block.kind == "module":
            child, reason = self.child, "comes from a module that is not evaluated"
            value = child.output(name, at) if isinstance(child, Module) else None
        elif not isinstance(argument := self.argument(name), Null):
            value = argument
        if self.block.kind == "data":
            reason = "comes from a data source"
            value = value or self._read(name, at)
        if isinstance(value, Unknown) and self.block.kind == "resource" and not value.attribute:
            return replace(value, source=self)
        own = _address(self.block.kind, self.block.labels)
        return value or Unknown(at, f"{own}.{name} {reason}", source=self)

    def _read(self, name: str, at: Span) -> Value | None:
        try:
            return data_sources.read(
                self.block.labels[0], name, self.argument, Site(at, self.module)
            )
        except (InvalidError, UndecidedError) as error:
            return bodies.unknown_for(error, at)

    @property
    def source(self) -> str:
        """Of a module call."""
        value = self.argument("source")
        return value.value if isinstance(value, Text) else ""

    @cached_property
    def child(self) -> Module | Unknown | None:
        """The module that a call runs; None if it is remote, and no stand-in is known for it."""
        module, at = self.module, self.block.span
        inputs: Inputs = self.argument
        if self.source.startswith(("./", "../")) or self.source in (".", ".."):
            try:
                folder = module.folders.module(
                    module.folders.resolve(module.folder.path, self.source)
                )
            except UndecidedError as error:
                return bodies.unknown_for(error, at)
            if any(one.module.folder is folder for one in (self, *self.callers())):
                return Unknown(at, "the module calls itself")
            if not folder.texts:
                return Unknown(at, f"{folder.path} holds no module")
        elif stand_in := public.stand_in(self.source, module.folder.path, at):
            folder, inputs = stand_in, public.inputs(self.source, self.argument, at)
        elif stand_in := public.stand_in(public.wrapped(self.argument), module.folder.path, at):
            folder = stand_in
            inputs = public.inputs(self.source, self.argument, at, is_wrapper=True)
        else:
            return None
        if not module.budget.spend(100):
            return Unknown(at, SPENT)
        shared = module.folders, module.directory, module.budget
        return Module(*shared, folder, inputs, module.workspace, self)
