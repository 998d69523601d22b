"""A root module with one set of values, and the resources that it then has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from placement_lint.model.document import Document, Field
from placement_lint.model.gap import Gap, GapKind
from placement_lint.model.options import TerraformChoice
from placement_lint.model.origins import TerraformTarget
from placement_lint.model.paths import join
from placement_lint.model.record import record
from placement_lint.sources.file_names import is_terraform_module_name
from placement_lint.terraform import public
from placement_lint.terraform.folders import Folder, Folders, is_locked
from placement_lint.terraform.modules import Instance, Module
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.trees import Evaluated
from placement_lint.terraform.values import Text, Unknown, Value, members

_PLAN = "Give the applied values with `--nodes`: the output of `terraform show -json`."
_VAR_FILE = "Give the variable a value with `--var-file`, or with `var-files` in the config."
_WORKSPACE = "Name the workspace with `--workspace`, or with `workspace` in the config."
REPAIR = "Repair the file; `terraform validate` says more."
_DECRYPT = "Decrypt it before the check, or list it under `accept-gaps`."


@record
class Query:
    """Resources by type, and calls of modules that are not here, by their source or an input."""

    types: frozenset[str]
    calls: re.Pattern[str] | None = None
    marks: Mapping[str, str] = field(default_factory=dict)
    """For a type that serves many ends, the text that a file has if its resources can matter."""

    def types_in(self, folder: Folder) -> list[str]:
        return [
            kind
            for kind in sorted(self.types.intersection(folder.labels("resource")))
            if folder.pinned
            or any(
                self.marks.get(kind, "") in folder.texts[path]
                for path in folder.headers["resource", kind]
            )
        ]

    def may_match(self, folders: Folders, folder: Folder, seen: set[str] | None = None) -> bool:
        """False only if neither the module nor any that it calls can have a match."""
        seen = set() if seen is None else seen
        if self.types_in(folder):
            return True
        if self.calls and folder.sources and any(map(self.calls.search, folder.texts.values())):
            return True
        return any(self.may_be_in(folders, folder.path, source, seen) for source in folder.sources)

    def may_be_in(self, folders: Folders, caller: str, source: str, seen: set[str]) -> bool:
        if not source.startswith("."):
            return not self.types.isdisjoint(public.types_of(source))
        if (path := join(caller, source)) in seen or not folders.is_inside(path):
            return False
        seen.add(path)
        return self.may_match(folders, folders.module(path), seen)


class Found(NamedTuple):
    """`undecided` are the blocks that may have more instances, each with the reason."""

    resources: list[Resource]
    undecided: list[tuple[str, Unknown]]
    broken: list[ast.Break]
    """What cannot be parsed, and plainly is a part of what is sought."""


@dataclass(eq=False)
class Environment:
    """`name` is empty where a root has only one. `folder` is the root's, or Terragrunt's unit's."""

    folder: str
    name: str
    entry_points: tuple[str, ...]
    module: Module
    choice: TerraformChoice
    """What the user would give to get this one."""
    files: set[str] = field(default_factory=set)
    """Those that have a say in it: its var files, and the modules that `find` has entered."""

    @property
    def label(self) -> str:
        return f"{self.folder} ({self.name})" if self.name else self.folder

    def origin(self, cluster: str) -> Evaluated:
        target = TerraformTarget(self.folder, self.name, self.choice, cluster)
        return Evaluated(self.label, self.entry_points, target, self.files)

    def find(self, query: Query) -> Found:
        found = Found([], [], [])
        self._search(self.module, query, found)
        return found

    def unread(self) -> Iterator[Gap]:
        """A gap for each file of its modules that is encrypted, or was found to be broken."""
        folders = self.module.folders
        for path in sorted(filter(is_terraform_module_name, self.files)):
            yield from map(gap_for_break, folders.breaks_met(path))

    def _search(self, module: Module, query: Query, found: Found) -> None:
        folder = module.folder
        self.files.update(() if folder.pinned else folder.texts)
        for kind in query.types_in(folder):
            for block in folder.blocks("resource", kind).values():
                found.resources.extend(Resource(self, i) for i in _instances(module, block, found))
        declares = re.compile(rf'resource\s+"?({"|".join(query.types_in(folder))})"?\s')
        found.broken.extend(folder.breaks(declares) if query.types_in(folder) else ())
        for name in folder.labels("module"):
            texts = [folder.texts[path] for path in folder.headers["module", name]]
            if any(self._may_call(query, folder, text) for text in texts):
                self._search_call(module, name, query, found)

    def _may_call(self, query: Query, folder: Folder, text: str) -> bool:
        if query.calls and query.calls.search(text):
            return True
        sources = (source for source in folder.sources if source in text)
        return any(query.may_be_in(self.module.folders, folder.path, s, set()) for s in sources)

    def _search_call(self, module: Module, name: str, query: Query, found: Found) -> None:
        block = module.folder.blocks("module", name).get((name,))
        for broken in module.folder.breaks(re.compile(rf'module\s+"?{re.escape(name)}"?\s')):
            if self._may_call(query, module.folder, broken.text):
                found.broken.append(broken)
        if block is None:
            return
        source = Instance(module, block, {}, None).source
        words = (source, *block.body().attributes)
        is_named = bool(query.calls and any(map(query.calls.search, words)))
        if is_named and source.startswith("."):  # Unless it is an empty submodule, say.
            path = join(module.folder.path, source)
            is_named = not (module.folders.is_inside(path) and module.folders.module(path).texts)
        if not (is_named or query.may_be_in(module.folders, module.folder.path, source, set())):
            return
        for call in _instances(module, block, found):
            if isinstance(child := call.child, Unknown):
                found.undecided.append((call.address, child))
                continue
            if child:
                self._search(child, query, found)
            # A module that is only taken for a wrapper may make more than its stand-in.
            if is_named and (not child or (child.folder.pinned and not public.name_for(source))):
                found.resources.append(Resource(self, call))


def _instances(module: Module, block: ast.Block, found: Found) -> list[Instance]:
    instances, rest = module.expand(block)
    if rest:
        stood_in_for = module.caller if module.folder.pinned else None
        found.undecided.append(((stood_in_for or Instance(module, block, {}, None)).address, rest))
    return instances


def gap_for_break(broken: ast.Break) -> Gap:
    why = "it is encrypted" if is_locked(broken.text) else "it cannot be parsed"
    return gap_for(Unknown(broken.span, why), "a part of the module is not read")


def gap_for(unknown: Unknown, what: str, hides: Iterable[str] = ()) -> Gap:
    """`what` is the start of a sentence, such as `the taints of node group gpu are not known`."""
    kind: GapKind = "unknown-value"
    remedy = {"": _PLAN, "workspace": _WORKSPACE}.get(unknown.variable, _VAR_FILE)
    if unknown.reason.endswith("cannot be parsed"):
        kind, remedy = "unreadable", REPAIR
    elif unknown.reason.endswith("is encrypted"):
        kind, remedy = "encrypted", _DECRYPT
    return Gap(
        kind,
        unknown.span.path,
        unknown.span.line,
        f"{what}: {unknown.reason}",
        remedy,
        frozenset(hides),
    )


class Resource:
    """One instance of a resource. For a module call, `type` is `module`."""

    def __init__(self, environment: Environment, instance: Instance) -> None:
        self.environment, self.instance = environment, instance
        self.address = instance.address
        self.type = "module" if instance.block.kind == "module" else instance.block.labels[0]

    @cached_property
    def origin(self) -> Evaluated:
        return self.environment.origin(self._target())

    @cached_property
    def values(self) -> Field:
        """The arguments. Each kind of nested block is a list, as in `terraform show -json`."""
        return self.origin.document(self.instance.arguments).top

    def documents_in(self, string: Field) -> list[Document]:
        """The YAML or JSON in one of its strings. Raises `ParseError`."""
        return self.origin.documents_in(string)

    def unknown(self, field: Field) -> Unknown | None:
        """Why one of its fields is unknown, if it is."""
        value = self.origin.value(field)
        return value if isinstance(value, Unknown) else None

    @cached_property
    def provider(self) -> Instance | None:
        """The `provider` block that it uses."""
        instance = self.instance
        wanted = dotted(instance.block.body().attributes.get("provider"))
        wanted = wanted or self.type.partition("_")[0]
        module: Module | None = instance.module
        while module:
            kind, _, alias = wanted.partition(".")
            for block in module.folder.every("provider", kind):
                provider = Instance(module, block, {}, Text(block.span, alias))
                if dotted(block.body().attributes.get("alias")) == alias:
                    return provider
            if module.caller:
                wanted = _passed(module.caller.block).get(wanted, wanted)
            module = module.caller.module if module.caller else None
        return None

    def _target(self) -> str:
        """The address of the resource or call that its provider connects to, or else a name."""
        if self.type == "aws_eks_addon" and (name := self.instance.argument("cluster_name")):
            return name.value if isinstance(name, Text) else next(targets(name), "")
        is_own = self.type.partition("_")[0] in ("helm", "kubectl", "kubernetes")
        settings = self.provider.arguments if is_own and self.provider else None
        return next(targets(settings), "") if settings else ""


def targets(value: Value, depth: int = 0) -> Iterator[str]:
    """The addresses that a value refers to. A data source stands for the name that it looks up."""
    source = value.source if isinstance(value, Unknown) else None
    if isinstance(source, Instance) and source.block.kind != "data":
        yield source.address
    elif isinstance(source, Instance) and depth < 4 and (name := source.argument("name")):
        yield from [name.value] if isinstance(name, Text) else targets(name, depth + 1)
    for member in members(value):
        yield from targets(member, depth)


def dotted(attribute: ast.Attribute | None) -> str:
    return _words(attribute.expression()) if attribute else ""


def _words(node: ast.Expression) -> str:
    """A provider's name as it is written: `helm.east`."""
    match node:
        case ast.Name(name=word) | ast.Constant(value=Text(value=word)):
            return word
        case ast.Index():
            return f"{_words(node.of)}.{_words(node.key)}"
    return ""


def _passed(call: ast.Block) -> dict[str, str]:
    written = call.body().attributes.get("providers")
    given = written.expression() if written else None
    return {_words(k): _words(v) for k, v in given.entries} if isinstance(given, ast.Object) else {}
