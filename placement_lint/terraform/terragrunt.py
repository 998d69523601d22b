"""A Terragrunt unit, as far as its files decide: the module that it runs, and the inputs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from placement_lint.model.paths import join, parent
from placement_lint.model.tree import Span
from placement_lint.sources.snapshot import repository_root
from placement_lint.terraform.conversion import to_text
from placement_lint.terraform.evaluator import evaluate
from placement_lint.terraform.folders import Folders
from placement_lint.terraform.functions import call
from placement_lint.terraform.limits import Budget
from placement_lint.terraform.scope import Scope, namespace
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.values import (
    Entries,
    Entry,
    InvalidError,
    Items,
    Text,
    UndecidedError,
    Unknown,
    Value,
    because,
    entries,
    items,
    members,
)

UNIT = "terragrunt.hcl"
_LOCAL_PATH = re.compile(r'"(\.\.?/[^"$]*)"')
_DEEPEST = 8
_VAR_FILE_SETTINGS = (
    ("arguments", "-var-file="),
    ("required_var_files", ""),
    ("optional_var_files", ""),
)
# The folder that each function gives, and the one that it is relative to.
_PATHS = {
    "get_terragrunt_dir": ("unit", ""),
    "get_parent_terragrunt_dir": ("included", ""),
    "get_repo_root": ("top", ""),
    "get_path_to_repo_root": ("top", "unit"),
    "get_path_from_repo_root": ("unit", "top"),
    "path_relative_to_include": ("unit", "included"),
    "path_relative_from_include": ("included", "unit"),
}


class Unit(Scope):
    """One Terragrunt file. If it is included, `directory` is that of the including unit."""

    def __init__(
        self, folders: Folders, path: str, directory: str, budget: Budget, by: Unit | None = None
    ) -> None:
        super().__init__(folders, directory, budget)
        self.path = path
        self._depth: int = by._depth + 1 if by else 0
        self.files: set[str] = by.files if by else set()
        self.files.add(path)
        self._file = folders.parsed(path)
        self._span = Span(path, 1, 1, 1, 1)

    def _other(self, name: Value, directory: str | None) -> Unit:
        """Raises `UndecidedError`."""
        path = self.folders.resolve(self.directory, to_text(name).value)
        if self._depth > _DEEPEST or not self.budget.spend(1000):
            raise UndecidedError("Terragrunt's files include each other")
        if not self.folders.snapshot.is_file(path):
            raise UndecidedError(f"{path} is missing")
        return Unit(self.folders, path, directory or parent(path), self.budget, self)

    def _setting(self, block: ast.Block, name: str) -> Value | None:
        written = block.body().attributes.get(name)
        return evaluate(written.expression(), self) if written else None

    @cached_property
    def _includes(self) -> dict[str, tuple[Unit | Unknown, str]]:
        """By label, each with how it is merged."""
        found: dict[str, tuple[Unit | Unknown, str]] = {}
        self.__dict__["_includes"] = found  # A path may use a local that uses an include.
        for block in self._file.body.blocks_of("include"):
            strategy = self._setting(block, "merge_strategy")
            included: Unit | Unknown
            try:
                included = self._other(
                    self._setting(block, "path") or _unparsed(block), self.directory
                )
            except (InvalidError, UndecidedError):
                included = Unknown(block.span, "the file that it includes is not known")
            found["".join(block.labels)] = included, getattr(strategy, "value", "shallow")
        return found

    @property
    def source(self) -> str | None:
        """Empty if the unit's own folder is the module, and None if it is not known."""
        for block in self._file.body.blocks_of("terraform"):
            if isinstance(source := self._setting(block, "source"), Text):
                return source.value
            if source:  # Often a released copy in production, and the folder itself elsewhere.
                at = block.body().attributes["source"].expression().span
                lines = self.folders.snapshot.text(at.path).split("\n")[at.line - 1 : at.end_line]
                paths = set(_LOCAL_PATH.findall("\n".join(lines)))
                return paths.pop() if len(paths) == 1 else None
        sources = (one.source for one, _ in self._includes.values() if isinstance(one, Unit))
        return next((source for source in sources if source != ""), "")

    def var_files(self) -> Iterator[str]:
        """Those that `extra_arguments` pass to Terraform, where they outrank the inputs."""
        for included, _ in self._includes.values():
            yield from included.var_files() if isinstance(included, Unit) else ()
        for block in self._file.body.blocks_of("terraform"):
            for extra in block.body().blocks_of("extra_arguments"):
                for name, lead in _VAR_FILE_SETTINGS:
                    given = self._setting(extra, name)
                    for word in members(given) if given else ():
                        if isinstance(word, Text) and word.value.startswith(lead):
                            path = join(self.directory, word.value.removeprefix(lead))
                            if self.folders.is_inside(path) and self.folders.snapshot.is_file(path):
                                yield self.folders.snapshot.relative(path)

    @property
    def inputs(self) -> Value:
        return self.once("inputs", self._span, self._merged_inputs)

    def _merged_inputs(self) -> Value:
        written = self._file.body.attributes.get("inputs")
        value = evaluate(written.expression(), self) if written else entries(self._span, {})
        try:
            for included, strategy in reversed(self._includes.values()):
                below = included.inputs if isinstance(included, Unit) else included
                if strategy == "deep":
                    value = _deeply_merged(below, value)
                elif strategy != "no_merge":
                    value = call("merge", self._span, [below, value], self)
        except (InvalidError, UndecidedError):
            return Unknown(self._span, "its inputs cannot be merged")
        return value

    def input(self, name: str) -> Value | None:
        given = self.inputs
        if isinstance(given, Entries):
            return given.entries[name].value if name in given.entries else given.rest
        return because(given) if isinstance(given, Unknown) else None

    def look_up(self, name: str, at: Span) -> Value:
        if name == "local":
            return namespace(at, name, self._local)
        if name == "include":
            return (
                self._included("", at)
                if "" in self._includes
                else namespace(at, name, self._included)
            )
        return Unknown(at, f"Terragrunt's `{name}` is known only when it runs")

    def _locals(self) -> dict[str, ast.Attribute]:
        bodies = (block.body() for block in self._file.body.blocks_of("locals"))
        return {name: written for body in bodies for name, written in body.attributes.items()}

    def _local(self, name: str, at: Span) -> Value:
        if (written := self._locals().get(name)) is None:
            if self._file.breaks:
                return Unknown(self._file.breaks[0].span, "it cannot be parsed")
            raise InvalidError(f"local.{name} is not declared")
        return self.once(f"local.{name}", at, lambda: evaluate(written.expression(), self))

    def _included(self, label: str, at: Span) -> Value:
        included, _ = self._includes.get(label, (Unknown(at, "no include has this label"), ""))
        return namespace(at, "include", included._part) if isinstance(included, Unit) else included

    def _part(self, name: str, at: Span) -> Value:
        """What other files can read of this one."""
        if name == "locals":
            held = {k: Entry(w.key, self._local(k, at)) for k, w in self._locals().items()}
            return entries(
                at, held, rest=_unparsed(self._file.breaks[0]) if self._file.breaks else None
            )
        return self.inputs if name == "inputs" else Unknown(at, f"`{name}` is not evaluated")

    def call(self, name: str, at: Span, arguments: list[Value]) -> Value | None:
        if name in _PATHS and not arguments:
            target, start = (self._folder(which) if which else None for which in _PATHS[name])
            return Text(at, posixpath.relpath(str(target), start) if start else str(target))
        if name == "get_env":
            raise UndecidedError("it comes from an environment variable")
        if name == "find_in_parent_folders":
            return self._find_above(at, *arguments[:2])
        if name == "read_terragrunt_config" and arguments:
            return namespace(at, name, self._other(arguments[0], None)._part)
        if name == "read_tfvars_file" and arguments:
            file = self._other(arguments[0], None)
            held = {
                key: Entry(written.key, evaluate(written.expression(), file))
                for key, written in file._file.body.attributes.items()
            }
            rest = _unparsed(file._file.breaks[0]) if file._file.breaks else None
            return call("jsonencode", at, [entries(at, held, rest=rest)], self)
        return None

    def _folder(self, which: str) -> str:
        snapshot, folder = self.folders.snapshot, self.directory
        if which == "included":
            above = (one.path for one, _ in self._includes.values() if isinstance(one, Unit))
            folder = parent(next(above, self.path))
        here = snapshot.absolute(folder)
        return ((repository_root(here) or snapshot.root) if which == "top" else here).as_posix()

    def _find_above(
        self, at: Span, name: Value | None = None, fallback: Value | None = None
    ) -> Value:
        folder = self.directory
        while self.folders.is_inside(folder := join(folder, "..")) and folder.count("..") < 40:
            path = join(folder, to_text(name).value if name else UNIT)
            if self.folders.is_inside(path) and self.folders.snapshot.exists(path):
                return Text(at, self.folders.snapshot.absolute(path).as_posix())
        if fallback is None:
            raise UndecidedError("no folder above holds the file")
        return fallback


def _unparsed(part: ast.Block | ast.Break) -> Unknown:
    return Unknown(part.span, "it cannot be parsed")


def _deeply_merged(below: Value, above: Value) -> Value:
    if isinstance(below, Items) and isinstance(above, Items):
        return items(above.span, below.items + above.items, rest=below.rest or above.rest)
    if isinstance(below, Unknown) and isinstance(above, Items | Entries):
        return because(below)
    if not (isinstance(below, Entries) and isinstance(above, Entries)):
        return above
    if rest := above.rest or below.rest:
        return rest
    held = dict(below.entries)
    for name, (key, value) in above.entries.items():
        held[name] = Entry(key, _deeply_merged(held[name].value, value) if name in held else value)
    return entries(above.span, held)
