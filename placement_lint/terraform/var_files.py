"""Var files: what they set, which root module each is for, and the environments that they make."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from placement_lint.model.paths import parent, shared_folders
from placement_lint.model.tree import Span
from placement_lint.terraform.evaluator import evaluate
from placement_lint.terraform.folders import Folders, is_locked
from placement_lint.terraform.scope import Scope
from placement_lint.terraform.values import Unknown, Value

_SUFFIX = re.compile(r"(\.auto)?\.tfvars(\.json)?$")
_AUTOMATIC = re.compile(r"(^|/)terraform\.tfvars(\.json)?$|\.auto\.tfvars(\.json)?$")
_SAMPLE = re.compile(
    r"(?i)(^|[-_./])(backend|example|sample|template|skeleton|dist)s?([-_./]|$)"
    r"|(^|/)(tests|fixtures)/"
)
_LAYERS = {"all", "base", "common", "default", "defaults", "global", "globals", "shared"}
_GENERIC = {"config", "env", "input", "inputs", "main", "terraform", "values", "variables", "vars"}
_SECRET = re.compile(r"[-_.]?(secrets?|sensitive|credentials|enc)\b")
_ARGUMENT = re.compile(r"""-var-file[= ]["']?((?:\$\{\{[^}]*\}\}|[^\s"'])+)""")
_SCRIPT = re.compile(
    r"(?i)(^|/)(GNUmakefile|makefile|justfile|jenkinsfile|taskfile.*|atlantis\.yaml|\.gitlab-ci\.yml)$"
    r"|\.(mk|sh)$|(workflows|pipelines?)[^/]*(/[^/]*)?\.ya?ml$"
)


def may_run_terraform(path: str) -> bool:
    return bool(_SCRIPT.search(path))


def is_automatic(path: str) -> bool:
    return bool(_AUTOMATIC.search(path))


def loaded_by_itself(folders: Folders, root: str) -> list[str]:
    """Weakest first."""
    files = filter(is_automatic, folders.files_in(root))
    return sorted(files, key=lambda path: (".auto." in path, path))


def _is_locked(folders: Folders, path: str) -> bool:
    return is_locked(folders.snapshot.text(path))


def value_in(files: Collection[str], scope: Scope, name: str) -> Value | None:
    """What the last of the files that sets a variable gives it."""
    for path in reversed(list(files)):
        file = scope.folders.parsed(path)
        written = file.body.attributes.get(name)
        if (written or file.breaks) and _is_locked(scope.folders, path):
            return Unknown(
                Span(path, 1, 1, 1, 1), f"var.{name} may be set here, and it is encrypted"
            )
        if written:
            return evaluate(written.expression(), scope)
        for broken in (one for one in file.breaks if name in one.text):
            return Unknown(broken.span, f"var.{name} may be set here, and it cannot be parsed")
    return None


class VarFiles(NamedTuple):
    """An environment's name and its files, weakest first."""

    name: str
    files: tuple[str, ...]


class Matching:
    """`roots` are all the root modules of a repository, each with its variables."""

    def __init__(
        self,
        folders: Folders,
        paths: list[str],
        roots: dict[str, set[str]],
        scripts: Callable[[], Iterable[str]],
    ) -> None:
        self._folders, self._roots, self._scripts = folders, roots, scripts
        self._paths = paths

    @cached_property
    def _passed_first(self) -> set[str]:
        """The names of the var files that a Makefile, a script or CI passes before another."""
        texts = (self._folders.snapshot.text(path) for path in self._scripts())
        commands = (c for t in texts if "var-file" in t for c in t.replace("\\\n", "").split("\n"))
        lists = [list(map(posixpath.basename, _ARGUMENT.findall(line))) for line in commands]
        telling = ([name for name in names if not _SECRET.search(name)] for names in lists)
        orders = [names for names in telling if names]
        return {n for names in orders for n in names[:-1]} - {names[-1] for names in orders}

    def _sets(self, path: str) -> set[str]:
        file = self._folders.parsed(path)
        return (
            set() if file.breaks and _is_locked(self._folders, path) else set(file.body.attributes)
        )

    def environments(self, root: str, variables: set[str]) -> list[VarFiles]:
        self._roots.setdefault(root, variables)  # The user may know a root that we did not.
        paths = [
            p for p in self._paths if not _SAMPLE.search(posixpath.relpath(p, _common(p, root)))
        ]
        own = [p for p in paths if not _is_layer(p) and self._is_for(p, root)]
        layers = [p for p in paths if _is_layer(p) and self._sets(p) & self._roots[root]]
        layers += [path for path in own if len(own) > 1 and self._is_shared(path, own)]
        own = [path for path in own if path not in layers]
        # In a folder that serves only this root, an empty file keeps every default.
        rest = [path for path in paths if path not in own and path not in layers]
        empty = [path for path in rest if self._folders.parsed(path).is_empty]
        exclusive = set(map(parent, own)) - {parent(path) for path in rest if path not in empty}
        own += [path for path in empty if parent(path) in exclusive and not _is_layer(path)]
        # With nothing more specific, a `common.tfvars` in each environment's folder is enough.
        own = own or [p for p in layers if not _SECRET.search(p) and self._is_for(p, root)]
        return [
            VarFiles(name, (*_layers_of(files, layers), *files))
            for name, files in sorted(self._named(own, root).items())
        ]

    def _is_shared(self, path: str, own: list[str]) -> bool:
        """Whether it is passed before others, or alone sets what its rival siblings leave out."""
        siblings = [other for other in own if other != path and parent(other) == parent(path)]
        is_apart = not any(self._sets(path) & self._sets(other) for other in siblings)
        is_environment = any(word in _stem(path) for word in ("dev", "prod", "stag", "test"))
        return posixpath.basename(path) in self._passed_first or (
            is_apart and not is_environment and self._overlap(siblings) and len(siblings) > 1
        )

    def _is_for(self, path: str, root: str) -> bool:
        """Terraform lets a file set variables that a root lacks, so roots compete for it."""
        names = self._sets(path)
        if not names:
            is_locked = _is_locked(self._folders, path) and not _SECRET.search(_stem(path))
            holders = [one for one in self._roots if one in (".", _common(path, one))]
            return is_locked and root == max(holders, key=len, default=None)
        shares = {one: len(names & known) / len(names) for one, known in self._roots.items()}
        own, rank = shares[root], _rank(path, root)
        for rival, share in shares.items():
            is_owner = share > max(own, 0.9) and _rank(path, rival) >= rank
            if is_owner or (share >= min(own, 0.5) and share and _rank(path, rival) > rank):
                return False
        # One file may also serve several roots, each of which takes a part.
        together = len(names & set[str]().union(*self._roots.values())) / len(names)
        return own >= 0.5 or (own > 0 and together >= 0.8 > max(shares.values()))

    def _named(self, paths: list[str], root: str) -> dict[str, list[str]]:
        """Files with one name are layers of one environment, unless they set the same variables."""
        groups: dict[str, list[str]] = {}
        for path in paths:
            name, stem = name_of(path, root), _stem(path)
            namesakes = [other for other in paths if _stem(other) == stem]
            if self._overlap(namesakes):
                telling = [] if self._sorts(stem, paths) else [stem]
                name = "/".join([*_own_folders(path, namesakes), *telling]) or stem
            groups.setdefault(name, []).append(path)
        return groups

    def _sorts(self, stem: str, paths: list[str]) -> bool:
        """Whether files of this name and their siblings each set a part of one environment."""
        folders = {parent(path) for path in paths if _stem(path) == stem}
        return not any(self._overlap([p for p in paths if parent(p) == one]) for one in folders)

    def _overlap(self, paths: list[str]) -> bool:
        uses = Counter(name for path in paths for name in self._sets(path))
        return max(uses.values(), default=2 if len(paths) > 1 else 0) > 1


def name_of(path: str, root: str) -> str:
    """The environment that a file is for, going by its path alone."""
    stem = _stem(path)
    return next(_telling_folders(path, root), stem) if _says_little(stem, root) else stem


def _stem(path: str) -> str:
    """`prod` for `prod.tfvars`, and for `prod.secrets.tfvars`."""
    stem = _SUFFIX.sub("", posixpath.basename(path))
    return _SECRET.sub("", stem) or "common"


def _is_layer(path: str) -> bool:
    return _stem(path) in _LAYERS or posixpath.basename(parent(path)) in ("common", "_common")


def _says_little(stem: str, root: str) -> bool:
    return stem in _GENERIC or stem in _LAYERS or stem == posixpath.basename(root)


def _common(path: str, root: str) -> str:
    return "/".join(path.split("/")[: shared_folders(path, root)]) or "."


def _rank(path: str, root: str) -> tuple[int, bool]:
    """How near a root is to a file, and whether the file is named after it."""
    name = posixpath.basename(root)
    is_named = bool(
        re.search(rf"(^|[-_./]){re.escape(name)}([-_./]|$)", path[len(_common(path, root)) :])
    )
    return shared_folders(path, root), is_named


def _own_folders(path: str, namesakes: list[str]) -> list[str]:
    shared = set.intersection(*(set(other.split("/")[:-1]) for other in namesakes))
    return [folder for folder in path.split("/")[:-1] if folder not in shared]


def _telling_folders(path: str, root: str) -> Iterator[str]:
    below = path.split("/")[shared_folders(path, root) : -1]
    return (name for name in reversed(below) if not _says_little(name.removesuffix("s"), root))


def _layers_of(files: list[str], layers: list[str]) -> list[str]:
    """Those in or above the environment's folder, or in a `common` beside it, outermost first."""

    def reaches(layer: str) -> bool:
        folder = re.sub(r"(^|/)_?(common|base|global|shared)$", "", posixpath.dirname(layer))
        return layer not in files and files[-1].startswith(f"{folder}/" if folder else "")

    return sorted(filter(reaches, layers), key=lambda path: (shared_folders(path, files[-1]), path))
