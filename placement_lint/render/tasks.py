"""All that there is to render. Each deployer is asked once, whichever plan or state follows it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from placement_lint.cache.folder import cache_folder
from placement_lint.cache.results import Results
from placement_lint.model.document import Document
from placement_lint.model.record import entity
from placement_lint.model.version import Version
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.deployer import Deployed, Deployer, Rendering
from placement_lint.render.deployers.kinds import Kind, kind_of
from placement_lint.render.doubts import Doubt, doubted
from placement_lint.render.job import Job, Output
from placement_lint.render.repository import Repository
from placement_lint.render.request import Request
from placement_lint.render.tracing import written
from placement_lint.sources.recording import Recording, agrees
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot

_DEEPEST = 8


@entity
class Task:
    """A root on its own has no `deployer`."""

    deployed: Deployed
    deployer: Deployer | None = None

    @property
    def job(self) -> Job:
        return self.deployed.job

    @property
    def within(self) -> tuple[Rendering, ...]:
        return self.deployer.within if self.deployer else ()

    @property
    def outer(self) -> list[Job]:
        return [rendering.job for rendering in self.within]


class Applied(NamedTuple):
    """A task's output as it is applied, and the deployers in it."""

    output: Output
    deployers: list[Deployer]


class Tasks:
    """`objects` and `files` are the deployers that the scan found."""

    def __init__(
        self,
        snapshot: Snapshot,
        scan: Scan,
        request: Request,
        objects: list[Document],
        files: dict[Kind, list[str]],
    ) -> None:
        self._scan, self._request, self._objects = scan, request, objects
        self._recording = Recording(snapshot)
        self._versions: dict[tuple[tuple[str, ...], str], Version] = {}
        results = Results(cache_folder(request.cache_dir) if request.keeps_results else None)
        repository = Repository(self._recording, scan, request.cache_dir, request.withheld, results)
        self.catalog = Catalog(repository, self._version_for, request.terraform)
        self.traced = cache(written)
        self.of = cache(self._expand)
        self.outline = cache(self._outline)
        self._doubts: dict[Deployer, Sequence[Doubt]] = {}
        self.written = self._as_written(objects, files)

    @cached_property
    def roots(self) -> list[Task]:
        return [Task(Deployed(job)) for job in self.catalog.roots()]

    @property
    def questions(self) -> int:
        """How much it has asked of the files and the config. That grows as it is followed."""
        return sum(map(len, self._recording.calls.values())) + len(self._versions)

    def hold_for(
        self, snapshot: Snapshot, scan: Scan, request: Request, objects: list[Document]
    ) -> bool:
        """Whether another state answers alike all that has been asked so far.

        What goes into a kustomize build may differ: that is read only when the build starts.
        """
        return (
            not (request.terraform or request.names_only or snapshot.buffers)
            and _settings(request) == _settings(self._request)
            and (objects, _layout(scan)) == (self._objects, _layout(self._scan))
            and all(request.version_for(*asked) == got for asked, got in self._versions.items())
            and agrees(snapshot, self._recording.calls)
        )

    def _version_for(self, files: Iterable[str], destination: str) -> Version:
        asked = (tuple(files), destination)
        return self._versions.setdefault(asked, self._request.version_for(*asked))

    def applied(self, task: Task, output: Output) -> Applied:
        doubts, amend = task.deployed.doubts, task.deployed.amend
        if amend:
            output.documents = [*filter(None, map(amend, output.documents))]
        found = self._deployers(output.documents, (*task.within, Rendering(task.job, output)))
        handed_down = tuple(Doubt(None) for doubt in doubts if doubt.values is None)
        self._doubts |= dict.fromkeys(found, handed_down)
        if doubts:
            documents = [d if kind_of(d) else doubted(d, doubts) for d in output.documents]
            output = replace(output, documents=documents)
        return Applied(output, found)

    def _as_written(self, objects: list[Document], files: dict[Kind, list[str]]) -> list[Deployer]:
        deployers = self._deployers(objects)
        for kind, paths in files.items():
            deployers += kind.load().in_files(paths, self.catalog)
        self.catalog.sources.with_a_path_here = lambda: (
            source for deployer in deployers for source in deployer.sources_with_a_path_here()
        )
        made = (task for d in deployers if not kind_of(d.document) for task in self.of(d))
        # An object in a file that a deployer fills in is followed as it comes out of that.
        filled = {at.span.path for task in made for at in task.deployed.consumed if not at.route}
        deployers = [
            d for d in deployers if not (kind_of(d.document) and d.document.path in filled)
        ]
        return deployers

    def _deployers(
        self, documents: Iterable[Document], within: tuple[Rendering, ...] = ()
    ) -> list[Deployer]:
        return [kind.load()(d, self.catalog, within) for d in documents if (kind := kind_of(d))]

    def _expand(self, deployer: Deployer) -> list[Task]:
        found = deployer.deployed() if len(deployer.within) <= _DEEPEST else ()
        doubts = self._doubts.get(deployer, ())
        return [Task(deployed.under(doubts), deployer) for deployed in found]

    def _outline(self, deployer: Deployer) -> Task | None:
        deployed = deployer.outline() if len(deployer.within) <= _DEEPEST else None
        return deployed and Task(deployed, deployer)


def _settings(request: Request) -> object:
    return request.vocabulary, request.cache_dir, request.withheld, request.terraform


def _layout(scan: Scan) -> object:
    """All that the catalog takes from a scan."""
    refused = [entry.at.span.path for entry in scan.unreadable]
    return scan.paths, scan.files, scan.manifests, [*scan.kustomizations], scan.marked, refused
