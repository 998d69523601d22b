"""Finds the files of a tree as git would see them, and tells their sorts by their names."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from placement_lint.model.errors import PlacementLintError
from placement_lint.sources.gitignore import Ignores, ignores_of, is_ignored
from placement_lint.sources.snapshot import FileKind, Snapshot, repository_root

_NOISE_FOLDERS = frozenset(
    {".git", ".terraform", ".venv", "node_modules", "vendor", "testdata", "test-data", "test_data"}
)
_NOISE_FILES = (".schema.json", ".schema.yaml")
TEMPLATE_FILES = (".gotmpl", ".j2", ".jinja", ".jinja2", ".tftpl", ".tmpl", ".tpl")


def is_manifest_name(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml", ".json")) or path.endswith("Kustomization")


def is_terraform_module_name(path: str) -> bool:
    return path.endswith((".tf", ".tf.json", ".tofu", ".tofu.json"))


def is_var_file(path: str) -> bool:
    return path.endswith((".tfvars", ".tfvars.json"))


def is_hcl_name(path: str) -> bool:
    return is_terraform_name(path) and not path.endswith(".json")


def is_terraform_name(path: str) -> bool:
    """A configuration, a var file, or one of Terragrunt's."""
    return is_terraform_module_name(path) or is_var_file(path) or path.endswith(".hcl")


def is_jsonnet_name(path: str) -> bool:
    return path.endswith((".jsonnet", ".libsonnet"))


def is_program_name(path: str) -> bool:
    """What is evaluated, and may read any other file."""
    return is_terraform_name(path) or is_jsonnet_name(path)


def is_template_name(path: str) -> bool:
    """A template by its name alone. A chart's `_helpers.tpl` is no document of its own."""
    return path.endswith(TEMPLATE_FILES) and "templates/_" not in path


def is_noise(path: str) -> bool:
    """Vendored code, test data and schemas, whose placement fields are placeholders."""
    return path.endswith(_NOISE_FILES) or not _NOISE_FOLDERS.isdisjoint(path.split("/")[:-1])


def walk(snapshot: Snapshot, directory: Path) -> Iterator[tuple[str, FileKind | OSError]]:
    """Every file below an absolute directory, as a relative path with its kind, in order.

    Leaves out noise, and what `.gitignore` files do unless it is tracked all the same. Links to
    folders are not entered, so there are no loops. A folder that cannot be listed comes with its
    error.
    """
    top = _as_folder(directory)
    root = repository_root(directory)
    index = cache(lambda: sorted(_tracked(snapshot, root)) if root else [])
    ignores: Ignores = ()
    for parent in reversed(directory.parents):
        if root and parent.is_relative_to(root):
            ignores += ignores_of(snapshot, _as_folder(parent))
    if is_ignored(top, ignores):  # It was asked for by name.
        ignores = ()
    pending = [(top, ignores, False)]
    while pending:
        folder, ignores, is_in_hidden = pending.pop()
        try:
            names = {n + "/" * (k == "folder"): k for n, k in snapshot.entries(folder).items()}
        except OSError as error:
            yield folder[len(top) : -1] or ".", error
            continue
        if ".gitignore" in names:
            ignores += ignores_of(snapshot, folder)
        for name in sorted(names):
            path = folder + name
            is_folder = name.endswith("/")
            if name[:-1] in _NOISE_FOLDERS if is_folder else name.endswith(_NOISE_FILES):
                continue
            hidden = is_in_hidden or is_ignored(path, ignores)
            if hidden and not _holds(index(), path):
                continue
            if is_folder:
                pending.append((path, ignores, hidden))
            else:
                yield path[len(top) :], names[name]


def _tracked(snapshot: Snapshot, root: Path) -> Iterable[str]:
    """Without git, `.gitignore` alone decides."""
    top = _as_folder(root)
    try:
        return [top + name for name in snapshot.tracked(root)]
    except PlacementLintError:
        return []


def _as_folder(path: Path) -> str:
    return path.as_posix().rstrip("/") + "/"


def _holds(index: list[str], path: str) -> bool:
    """Whether the sorted files include this file, or one in this folder."""
    following = "".join(index[(place := bisect_left(index, path)) : place + 1])
    return following.startswith(path) if path.endswith("/") else following == path
