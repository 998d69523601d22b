"""The root modules of a repository, each in its environments."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path

from placement_lint.model.options import Choices, TerraformChoice
from placement_lint.model.paths import join, parent
from placement_lint.model.tree import Span
from placement_lint.sources.file_names import (
    is_terraform_module_name,
    is_terraform_name,
    is_var_file,
)
from placement_lint.sources.snapshot import Snapshot, repository_root
from placement_lint.sources.walk import walk
from placement_lint.terraform import public, var_files
from placement_lint.terraform.environment import Environment, Query
from placement_lint.terraform.folders import Folders
from placement_lint.terraform.limits import SPARE_STEPS, STEPS, Budget
from placement_lint.terraform.modules import Inputs, Module, Workspace
from placement_lint.terraform.scope import Scope
from placement_lint.terraform.syntax.nodes import Break
from placement_lint.terraform.terragrunt import UNIT, Unit
from placement_lint.terraform.var_files import Matching, VarFiles
from placement_lint.terraform.workspaces import OTHER, makes_more, workspaces_of

_LIBRARY = re.compile(r"(.*[-_])?modules?")
ANY_ROOT = ""


def top_of(snapshot: Snapshot, folder: str) -> Path:
    """The repository that holds a folder. Outside git, the present tree or one beside it."""
    location = snapshot.absolute(folder)
    if top := repository_root(location):
        return top
    if location.is_relative_to(snapshot.root):
        return snapshot.root
    apart = [one for one in (location, *location.parents) if not snapshot.root.is_relative_to(one)]
    return apart[-1] if apart and not folder.startswith("../../") else location


class Project:
    """The roots among `paths`, in the repository at `top`. Nothing is read until it is asked for.

    Unless the paths are the `whole` repository, var files and callers are sought in the rest too.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        top: Path,
        paths: Iterable[str],
        choices: Choices | None = None,
        whole: bool = True,
        is_excluded: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self.folders = Folders(snapshot, top)
        self._listed = list(paths)
        self._given = list(filter(is_terraform_name, self._listed))
        self._top, self._whole, self._is_excluded = top, whole, is_excluded
        self._choices = choices or {}
        self._spare = Budget(SPARE_STEPS)
        self._environments: dict[str, list[Environment]] = {}
        self._in_other_workspaces: dict[str, Environment] = {}

    def environments(self, query: Query) -> list[Environment]:
        """Those of every root that may have what is sought."""
        folders, given = self.folders, set(map(parent, self._given))
        roots = (root for root in self._modules if root in given and self._is_root(root))
        wanted = [root for root in roots if query.may_match(folders, folders.module(root))]
        units = (unit for unit in self._units if unit.folder in given)
        found = [one for root in wanted for one in self.environments_of(root, query)]
        return found + [unit for unit in units if query.may_match(folders, unit.module.folder)]

    def uncalled(self, query: Query) -> list[str]:
        """The library modules that may have what is sought, and that nothing here calls."""
        given = set(map(parent, self._given)) - self._called
        idle = (folder for folder in self._modules if folder in given and not self._is_root(folder))
        return [one for one in idle if query.may_match(self.folders, self.folders.module(one))]

    def breaks(self, about: re.Pattern[str]) -> Iterator[Break]:
        """The broken parts whose text has the pattern, whether or not anything needs them."""
        for path in filter(is_terraform_module_name, self._given):
            if about.search(self.folders.module(parent(path)).texts.get(path, "")):
                yield from (b for b in self.folders.parsed(path).breaks if about.search(b.text))

    def environments_of(self, root: str, query: Query) -> list[Environment]:
        """Also for a folder that was not taken for a root.

        The workspaces that it does not name count only if they alone have some of what is sought.
        """
        if root not in self._environments:
            holders = [f for f in self._choices if f == "." or f"{root}/".startswith(f"{f}/")]
            choices = self._choices.get(max(holders, key=len, default=ANY_ROOT))
            made = (e for one in choices or [TerraformChoice()] for e in self._of_root(root, one))
            unique = list({environment.choice: environment for environment in made}.values())
            self._environments[root] = [u for u in self._units if u.folder == root] or unique
        named, other = self._environments[root], self._in_other_workspaces.get(root)
        if other and other not in named and makes_more(other, named, query):
            self._environments[root] = [*named, other]
        return self._environments[root]

    @cached_property
    def _everything(self) -> list[str]:
        snapshot = self.folders.snapshot
        below = () if self._whole else walk(snapshot, self._top)
        wanted = (p for p, _ in below if is_terraform_name(p) or var_files.may_run_terraform(p))
        rest = (snapshot.relative(self._top / path) for path in wanted)
        return sorted({*self._listed, *(path for path in rest if not self._is_excluded(path))})

    @cached_property
    def _paths(self) -> list[str]:
        return list(filter(is_terraform_name, self._everything))

    @cached_property
    def _matching(self) -> Matching | None:
        run = {*self._modules, *(unit.folder for unit in self._units)}
        given = filter(is_var_file, self._paths)
        paths = [p for p in given if not (var_files.is_automatic(p) and parent(p) in run)]
        if not paths:
            return None
        roots = {one: self._variables(one) for one in filter(self._is_root, self._modules)}
        scripts = partial(filter, var_files.may_run_terraform, self._everything)
        return Matching(self.folders, paths, roots, scripts)

    @cached_property
    def _modules(self) -> list[str]:
        return sorted({parent(path) for path in self._paths if is_terraform_module_name(path)})

    @cached_property
    def _called(self) -> set[str]:
        calls = (
            (folder, self.folders.snapshot.relative(join(folder, source)))
            for folder in self._modules
            for source in self.folders.module(folder).sources
            if source.startswith(".")
        )
        run = {path for unit in self._units for path in (unit.folder, unit.module.folder.path)}
        return run | {called for caller, called in calls if called != caller}

    def _is_root(self, folder: str) -> bool:
        """A library's module is not run with its defaults, even if nothing here calls it."""
        if folder in self._called:
            return False
        inside = self.folders.snapshot.absolute(folder).parts[len(self._top.parts) :]
        if not any(map(_LIBRARY.fullmatch, inside)):
            return True
        blocks = self.folders.module(folder).every("terraform")
        has_state = any(inner.kind == "backend" for one in blocks for inner in one.body().blocks)
        return has_state or bool(var_files.loaded_by_itself(self.folders, folder))

    def _of_root(self, root: str, choice: TerraformChoice) -> Iterator[Environment]:
        sets = self._var_files(root, choice) or [VarFiles("", ())]
        for name, files in sets:
            environment = self._environment(root, name, TerraformChoice(files, choice.workspace))
            names = [] if choice.workspace else workspaces_of(environment.module)
            if name in names:
                yield self._environment(root, name, TerraformChoice(files, name))
            elif names and not name:
                yield from (self._environment(root, n, TerraformChoice(files, n)) for n in names)
                other = self._environment(root, OTHER, TerraformChoice(files), frozenset(names))
                self._in_other_workspaces[root] = other
            else:
                yield environment

    def _variables(self, root: str) -> set[str]:
        return set(self.folders.module(root).labels("variable"))

    def _var_files(self, root: str, choice: TerraformChoice) -> list[VarFiles]:
        """Chosen files that set none of a root's variables are meant for another root."""
        chosen = [self.folders.parsed(path) for path in choice.var_files]
        if any(f.breaks or self._variables(root) & f.body.attributes.keys() for f in chosen):
            return [VarFiles(var_files.name_of(choice.var_files[-1], root), choice.var_files)]
        if self._matching is None or (chosen and root in self._choices):
            return [VarFiles("", choice.var_files if root in self._choices else ())]
        found = self._matching.environments(root, self._variables(root))
        return [one for one in found if one.name == choice.workspace] or found

    def _environment(
        self, root: str, name: str, choice: TerraformChoice, otherwise: Workspace = frozenset()
    ) -> Environment:
        folder, budget = self.folders.module(root), Budget(STEPS, self._spare)
        files = (*var_files.loaded_by_itself(self.folders, root), *choice.var_files)
        inputs = partial(var_files.value_in, files, Scope(self.folders, root, budget))
        module = Module(self.folders, root, budget, folder, inputs, choice.workspace or otherwise)
        entry_points = (*choice.var_files[-1:], folder.main_file)
        name = name or choice.workspace or ""
        return Environment(root, name, entry_points, module, choice, set(files))

    @cached_property
    def _units(self) -> list[Environment]:
        paths = (path for path in self._paths if posixpath.basename(path) == UNIT)
        return [one for path in paths if (one := self._unit(path))]

    def _unit(self, path: str) -> Environment | None:
        folders, budget, at = self.folders, Budget(STEPS, self._spare), Span(path, 1, 1, 1, 1)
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
        given = [*var_files.loaded_by_itself(folders, unit.directory), *unit.var_files()]
        from_files = partial(var_files.value_in, given, Scope(folders, unit.directory, budget))
        module = Module(
            folders, directory, budget, folder, lambda n: from_files(n) or inputs(n), "default"
        )
        unit.files.update(given)
        return Environment(unit.directory, "", (path,), module, TerraformChoice(), unit.files)
