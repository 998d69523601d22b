"""What Flux and Argo CD make of a folder, with or without a kustomization."""

from collections.abc import Callable, Iterator

from placement_lint.model.document import Field
from placement_lint.model.paths import join
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.runner import Runner
from placement_lint.render.tracing import Copied, Site
from placement_lint.sources.relevance import has_directive
from placement_lint.sources.scan import KUSTOMIZATION_NAMES
from placement_lint.sources.walk import is_manifest_name


def wrap(deployer: Deployer, folder: str, settings: dict[str, Field]) -> Kustomization:
    """The folder's kustomization, or else the one that Flux would generate, with settings added."""
    graph, at = deployer.catalog.graph, deployer.written_at
    base = graph.load(folder)
    wrapper = Kustomization(base.path if base else at.span.path, folder, at)
    try:
        for path in [folder] if base else manifests(graph.repository, folder, at, True):
            graph.add(wrapper, path, at)
    except NotRenderedError as refusal:
        wrapper.refusal = refusal
    graph.fill(wrapper, settings)
    return wrapper


def manifests(repository: Repository, folder: str, at: Field, recurse: bool) -> Iterator[str]:
    """The files that hold objects. A folder that has a kustomization comes whole instead."""
    pending = [folder]
    while pending:
        here = pending.pop()
        names = repository.listing(here)
        if here != folder and not set(names).isdisjoint(KUSTOMIZATION_NAMES):
            yield here
            continue
        for name in names if "Chart.yaml" not in names else ():
            if repository.is_folder(join(here, name)):
                is_link = repository.snapshot.kind(join(here, name)) == "link"
                if recurse and not is_link and not name.startswith("."):
                    pending.append(join(here, name))
            elif is_manifest_name(name) and (path := repository.resolve(here, name, at)):
                text = repository.snapshot.text(path)
                if "apiVersion" in text and "kind" in text:
                    yield path


class PlainFolder(Job):
    """Manifests that are applied as they stand. All that they gain is a place to go to."""

    def __init__(self, site: Site, paths: list[str], repository: Repository) -> None:
        self.site = site
        self.entry = site.entry_points[-1]
        self._snapshot = repository.snapshot
        self.files = frozenset(p for p in paths if not has_directive(self._snapshot.text(p)))

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        origin, snapshot = Copied(self.site), self._snapshot
        paths = [p for p in sorted(self.files) if reader.vocabulary.worth_parsing(snapshot.text(p))]
        return lambda: Output([origin.copy(d) for path in paths for d in snapshot.documents(path)])
