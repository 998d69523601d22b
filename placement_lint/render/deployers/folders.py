"""What Flux and Argo CD make of a folder, with or without a kustomization."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from placement_lint.model.document import Field
from placement_lint.model.paths import join
from placement_lint.render.deployers.assembling import with_items
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.repository import Repository
from placement_lint.render.runner import Runner
from placement_lint.render.tracing import Copied, Site
from placement_lint.sources.file_names import is_noise


def files_in(
    repository: Repository, folder: str, enter: Callable[[str], bool] = lambda folder: True
) -> Iterator[str]:
    """The files at and below a folder, in order. One that it may not `enter` comes itself."""
    for name in repository.listing(folder):
        path = join(folder, name)
        if not repository.is_folder(path):
            yield path
        elif repository.snapshot.kind(path) != "link" and not is_noise(f"{name}/"):
            yield from files_in(repository, path, enter) if enter(path) else [path]


def matching(repository: Repository, folder: str, pattern: str, at: Field) -> list[str]:
    """The files and folders that a glob means in `folder`. Only `**` spans folders."""
    found = [folder]
    for part in pattern.split("/"):
        folders = [path for path in found if repository.is_folder(path)]
        if part == "**":
            found = [inner for path in folders for inner in _with_subfolders(repository, path)]
            continue
        names = [
            (path, name)
            for path in folders
            for name in (repository.listing(path) if is_glob(part) else [part])
            if name == part or (fnmatchcase(name, part.replace("[^", "[!")) and name != ".git")
        ]
        found = [*dict.fromkeys(join(*pair) for pair in names if repository.resolve(*pair, at))]
    return found


def is_glob(name: str) -> bool:
    return not set(name).isdisjoint("*?[")


def _with_subfolders(repository: Repository, folder: str) -> Iterator[str]:
    yield folder
    for path in files_in(repository, folder, lambda _: False):
        if repository.is_folder(path):
            yield from _with_subfolders(repository, path)


def holds_objects(repository: Repository, path: str, at: Field) -> bool:
    folder, _, name = f"./{path}".rpartition("/")
    is_inside = repository.resolve(folder, name, at) is not None
    return is_inside and all(map(repository.snapshot.open(path).has, ("apiVersion", "kind")))


def components(repository: Repository, folder: str, options: Field) -> Field:
    """Flux and Argo CD spell these two options alike."""
    listed = options["components"]
    if not (listed and options["ignoreMissingComponents"].boolean):
        return listed
    return with_items(listed, (c for c in listed.items() if repository.resolve(folder, c.raw, c)))


class PlainFolder(Job):
    """Manifests that are applied as they stand. All that they gain is a place to go to."""

    def __init__(self, site: Site, paths: list[str], repository: Repository) -> None:
        self.site = site
        self.entry = site.entry_points[-1]
        self._snapshot = repository.snapshot
        self.files = frozenset(p for p in paths if not self._snapshot.open(p).has_directive())

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        origin, snapshot = Copied(self.site), self._snapshot
        paths = [
            p for p in sorted(self.files) if snapshot.open(p).is_worth_parsing(reader.vocabulary)
        ]
        return lambda: Output([origin.copy(d) for path in paths for d in snapshot.documents(path)])
