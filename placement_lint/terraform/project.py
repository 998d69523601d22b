"""The root modules of a repository, each in its environments."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path

from placement_lint.model.options import TerraformChoice
from placement_lint.model.paths import join, parent
from placement_lint.model.tree import Span
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.walk import is_terraform_module_name
from placement_lint.terraform import public, var_files
from placement_lint.terraform.environment import Environment, Query
from placement_lint.terraform.folders import Folders
from placement_lint.terraform.limits import Budget
from placement_lint.terraform.modules import Inputs, Module
from placement_lint.terraform.scope import Scope
from placement_lint.terraform.terragrunt import UNIT, Unit
from placement_lint.terraform.var_files import Matching, VarFiles
from placement_lint.terraform.workspaces import workspaces_of

_MOST_ENVIRONMENTS = 200


class Project:
    """`paths` are the files of the repository whose top is `top`. Nothing is read until asked for.

    A `choice` takes the place of the environments that the files suggest.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        top: Path,
        paths: Iterable[str],
        choice: TerraformChoice | None = None,
    ) -> None:
        self.folders = Folders(snapshot, top)
        self._paths = list(paths)
        self._choice = choice or TerraformChoice()
        self._environments: dict[str, list[Environment]] = {}

    def environments(self, query: Query) -> list[Environment]:
        """Those of every root that may have what is sought."""
        folders = self.folders
        wanted = [root for root in self.roots if query.may_match(folders, folders.module(root))]
        found = [one for root in wanted for one in self.environments_of(root)]
        return found + [
            u for u in self._unit_environments if query.may_match(folders, u.module.folder)
        ]

    @cached_property
    def modules(self) -> list[str]:
        """Every folder with a configuration."""
        return sorted({parent(path) for path in self._paths if is_terraform_module_name(path)})

    @cached_property
    def _called(self) -> set[str]:
        calls = (
            (folder, join(folder, source))
            for folder in self.modules
            for source in self.folders.module(folder).sources
            if source.startswith(".")
        )
        run = {unit.module.folder.path for unit in self._unit_environments}
        return run | {called for caller, called in calls if called != caller}

    @cached_property
    def roots(self) -> list[str]:
        return [folder for folder in self.modules if self._is_root(folder)]

    def _is_root(self, folder: str) -> bool:
        """A library's module is not run with its defaults, even if nothing here calls it."""
        is_library = not {"modules", "_modules", "module"}.isdisjoint(folder.split("/"))
        has_values = is_library and var_files.loaded_by_itself(self.folders, folder)
        return folder not in self._called and (not is_library or bool(has_values))

    def uncalled(self, query: Query) -> list[str]:
        """The library modules that may have what is sought, and that nothing here calls."""
        idle = (f for f in self.modules if f not in self._called and f not in self.roots)
        return [f for f in idle if query.may_match(self.folders, self.folders.module(f))]

    def environments_of(self, root: str) -> list[Environment]:
        """Also for a folder that was not taken for a root."""
        if root not in self._environments:
            units = [one for one in self._unit_environments if one.folder == root]
            self._environments[root] = units or list(self._of_root(root))[:_MOST_ENVIRONMENTS]
        return self._environments[root]

    def _of_root(self, root: str) -> Iterator[Environment]:
        sets = self._var_files(root) or [VarFiles("", ())]
        for name, files in sets:
            environment = self._environment(root, name, files, self._choice.workspace)
            names = [] if self._choice.workspace else workspaces_of(environment.module)
            if name in names:
                yield self._environment(root, name, files, name)
            elif names and len(sets) == 1 and not name:
                yield from (self._environment(root, one, files, one) for one in names)
            else:
                yield environment

    def _var_files(self, root: str) -> list[VarFiles]:
        declared = {root: set(self.folders.module(root).labels("variable"))}
        if chosen := self._choice.var_files:
            sets = (self.folders.parsed(path) for path in chosen)
            if any(f.breaks or declared[root] & f.body.attributes.keys() for f in sets):
                return [VarFiles(var_files.name_of(chosen[-1], root), chosen)]
        paths = list(filter(var_files.is_var_file, self._paths))
        for other in self.roots if paths else ():
            declared[other] = set(self.folders.module(other).labels("variable"))
        found = Matching(self.folders, paths, declared).environments(root)
        return [one for one in found if one.name == self._choice.workspace] or found

    def _environment(
        self, root: str, name: str, files: tuple[str, ...], workspace: str | None
    ) -> Environment:
        folder, budget = self.folders.module(root), Budget()
        every = (*var_files.loaded_by_itself(self.folders, root), *files)
        inputs = partial(var_files.value_in, every, Scope(self.folders, root, budget))
        module = Module(self.folders, root, budget, folder, inputs, workspace)
        main = min(folder.texts, key=lambda f: (not f.endswith("main.tf"), f), default=root)
        return Environment(root, name or workspace or "", (*files[-1:], main), module, set(every))

    @cached_property
    def _unit_environments(self) -> list[Environment]:
        paths = (path for path in self._paths if posixpath.basename(path) == UNIT)
        return [one for path in paths if (one := self._unit_environment(path))]

    def _unit_environment(self, path: str) -> Environment | None:
        folders, budget, at = self.folders, Budget(), Span(path, 1, 1, 1, 1)
        unit = Unit(folders, path, parent(path), budget)
        if (source := unit.source) is None:
            return None
        inputs: Inputs = unit.input
        directory = unit.directory
        if folder := public.stand_in(source, directory, at):
            inputs = public.inputs(source, inputs, at)
        elif folders.is_inside(directory := folders.snapshot.relative(join(directory, source))):
            folder = folders.module(directory)
        if folder is None or not folder.texts:
            return None
        given = var_files.loaded_by_itself(folders, unit.directory)
        from_files = partial(var_files.value_in, given, Scope(folders, unit.directory, budget))
        module = Module(
            folders, directory, budget, folder, lambda n: from_files(n) or inputs(n), "default"
        )
        unit.files.update(given)
        return Environment(unit.directory, "", (path,), module, unit.files)
