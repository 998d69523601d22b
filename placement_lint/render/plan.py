"""Decides what to render and in which order, and has it done.

What deploys goes before what is deployed, since a plain build of a folder is not what Flux or
Argo CD makes of it. A root is rendered on its own only if nothing turned out to deploy it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import cache, cached_property
from typing import NamedTuple

from placement_lint.cache.folder import cache_folder
from placement_lint.cache.results import Results
from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.inputs import UnrenderedRelease
from placement_lint.model.prose import counted
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.deployer import Deployed, Deployer, Rendering
from placement_lint.render.deployers.kinds import Kind, kind_of
from placement_lint.render.doubts import Doubt, doubted
from placement_lint.render.helm import program
from placement_lint.render.helm.release import Release
from placement_lint.render.helm.unread import UnreadValues
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.outputs import Outputs
from placement_lint.render.programs import find_program
from placement_lint.render.pruning import Pruning
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.request import Rendered, Request
from placement_lint.render.runner import Runner
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot

_DEEPEST = 8
_GAINS = {
    "kustomize": ("kustomize or kubectl", "kustomization", "with all patches applied"),
    "helm": ("helm", "chart rendering", "as whole workloads, and for values that nothing reads"),
}


class _Task(NamedTuple):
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


class Plan:
    def __init__(self, snapshot: Snapshot, scan: Scan, request: Request) -> None:
        self._request = request
        results = Results(cache_folder(request.cache_dir) if request.keeps_results else None)
        repository = Repository(snapshot, scan, request.cache_dir, request.withheld, results)
        self._catalog = Catalog(repository, request.version_for, request.terraform)
        self._pruning = Pruning(self._catalog, request)
        self._reader = Reader(request.vocabulary, snapshot.memory)
        self._outputs = Outputs()
        self._unread = UnreadValues()
        self._cleanup = ExitStack()
        self._is_installed = cache(lambda name: find_program(name) is not None)
        self._wanting: Counter[str] = Counter()
        self._deployed: set[str] = set()
        self._applied: dict[Job, list[Document]] = {}
        self._unrendered: list[UnrenderedRelease] = []
        self._depends_on_helm = False

    @cached_property
    def _runner(self) -> Runner:
        return self._cleanup.enter_context(closing(self._catalog.repository.runner()))

    def carry_out(self, objects: list[Document], files: dict[Kind, list[str]]) -> Rendered:
        """`objects` and `files` are the deployers that the scan found."""
        deployers = self._deployers(objects)
        for kind, paths in files.items():
            deployers += kind.load().in_files(paths, self._catalog)
        self._catalog.sources.with_a_path_here = lambda: (
            source for deployer in deployers for source in deployer.sources_with_a_path_here()
        )
        tasks_of = cache(self._tasks)
        made = (task for d in deployers if not kind_of(d.document) for task in tasks_of(d))
        # An object in a file that a deployer fills in is followed as it comes out of that.
        filled = {at.span.path for task in made for at in task.deployed.consumed if not at.route}
        deployers = [
            d for d in deployers if not (kind_of(d.document) and d.document.path in filled)
        ]
        with self._cleanup:
            if self._request.mode == "never":
                self._merge_all([t for d in deployers if _needs_no_program(d) for t in tasks_of(d)])
            else:
                self._render_all(deployers, tasks_of)
            notices = program.notices(self._runner) if self._depends_on_helm else []
        rendered = self._outputs.close(self._catalog.graph.secret_files)
        rendered.notices += notices
        rendered.unrendered = self._unrendered
        rendered.unread = self._unread.found()
        self._catalog.repository.remotes.conclude(rendered)
        for name, count in sorted(self._wanting.items()):
            names, noun, gain = _GAINS[name]
            notice = f"With {names} on PATH, {counted(count, noun)} would be checked {gain}."
            rendered.notices.append(notice)
        return rendered

    def _merge_all(self, tasks: list[_Task]) -> None:
        """What can be done with no program, and without reading a folder as a deployer would."""
        for task in tasks:
            self._announce(task)
            if task.job.programs or task.job.files:
                why = task.job.refusal
                if why and why.kind == "remote-chart":
                    self._outputs.refuse(task.job.entry, why, task.job.files)
                self._merge(task, is_lost=True)
            else:
                output = task.job.start(self._runner, self._reader)()
                inner = self._accept(task, output)
                self._merge_all([t for t in inner if t.deployer and _needs_no_program(t.deployer)])

    def _render_all(
        self, deployers: list[Deployer], tasks_of: Callable[[Deployer], list[_Task]]
    ) -> None:
        on_their_own = [_Task(Deployed(job)) for job in self._catalog.roots()]
        leading = [task for task in on_their_own if self._pruning.leads_on(task.job)]
        included = set[str]().union(*(task.job.files for task in on_their_own))
        patches = self._catalog.graph.patch_files()
        as_written = dict.fromkeys(d for d in deployers if d.document.path not in patches)
        local = (task for d in as_written if d.is_local() for task in tasks_of(d))
        claimed = set[str]().union(*(task.job.files for task in local))

        def follow_roots(tasks: Iterable[_Task]) -> None:
            self._follow([task for task in tasks if task.job.entry not in self._deployed])

        def follow_written(wanted: Callable[[str], bool]) -> None:
            unrendered = (d for d in as_written if d.document.path not in self._outputs.rendered)
            due = [deployer for deployer in unrendered if wanted(deployer.document.path)]
            for deployer in due:
                del as_written[deployer]
            self._follow([task for deployer in due for task in tasks_of(deployer)])

        follow_written(lambda path: path not in included and path not in claimed)
        follow_roots(task for task in leading if task.job.entry not in claimed)
        follow_roots(task for task in leading if task.job.entry in claimed)
        follow_written(lambda path: path not in included or self._pruning.deploys(path))
        follow_roots(t for t in on_their_own if not self._pruning.leads_on(t.job))
        follow_written(lambda path: True)

    def _deployers(
        self, documents: Iterable[Document], within: tuple[Rendering, ...] = ()
    ) -> list[Deployer]:
        return [kind.load()(d, self._catalog, within) for d in documents if (kind := kind_of(d))]

    def _tasks(self, deployer: Deployer, doubts: Sequence[Doubt] = ()) -> list[_Task]:
        """`doubts` hold for the deployer itself."""
        found = deployer.deployed() if len(deployer.within) <= _DEEPEST else ()
        return [_Task(deployed.under(doubts), deployer) for deployed in found]

    def _follow(self, tasks: list[_Task]) -> None:
        """Render the tasks side by side, then what they deploy, and so on."""
        while tasks:
            self._deployed.update(*(task.job.files for task in tasks if task.deployer))
            started = [(task, wait) for task in tasks if (wait := self._start(task))]
            tasks = []
            for done, (task, wait) in enumerate(started):
                if self._request.progress:
                    self._request.progress("Rendering", done, len(started))
                try:
                    tasks += self._accept(task, wait())
                except NotRenderedError as refusal:
                    below = [*task.job.below()] if refusal.kind == "failed-build" else []
                    self._give_up(task, refusal, below)
                    tasks += (_Task(task.deployed._replace(job=j), task.deployer) for j in below)

    def _announce(self, task: _Task) -> None:
        """Record what holds whether or not it is rendered."""
        job = task.job
        self._outputs.consume(task.deployed.consumed)
        if not self._request.excluded(job.entry) and self._pruning.is_in_focus(job, *task.outer):
            self._outputs.do_without(job)
            for why in filter(None, (doubt.why for doubt in task.deployed.doubts)):
                self._outputs.refuse(job.entry, why, job.files)

    def _start(self, task: _Task) -> Callable[[], Output] | None:
        job = task.job
        self._announce(task)
        if isinstance(job, Release) and job.chart is None and job.remote is None:
            self._merge(task, is_lost=True)
        elif self._request.excluded(job.entry):
            self._give_up(task)
        elif job.refusal:
            self._give_up(task, job.refusal)
        elif not any(self._pruning.matters(j, task.outer) for j in (job, *task.deployed.overrides)):
            self._give_up(task)
        elif missing := [name for name in job.programs if not self._is_installed(name)]:
            if self._request.mode == "always":
                needed = _GAINS[missing[0]][0]
                raise PlacementLintError(f"--render always needs {needed} on PATH, for {job.entry}")
            self._wanting.update(missing)
            reason, remedy = f"{missing[0]} is not installed", f"Put {missing[0]} on PATH."
            self._give_up(task, NotRenderedError("missing-program", reason, remedy=remedy))
        else:
            try:
                return job.start(self._runner, self._reader)
            except NotRenderedError as refusal:
                self._give_up(task, refusal)
        return None

    def _accept(self, task: _Task, output: Output) -> list[_Task]:
        """Record an output, and return what it deploys."""
        job, within = task.job, (*task.within, Rendering(task.job, output))
        _, doubts, amend, overrides, _ = task.deployed
        if amend:
            output.documents = [*filter(None, map(amend, output.documents))]
        handed_down = [Doubt(None) for doubt in doubts if doubt.values is None]
        found = self._deployers(output.documents, within)
        inner = [each for deployer in found for each in self._tasks(deployer, handed_down)]
        if not task.deployer:
            # A bootstrap folder holds the object that deploys it, and only that one knows how.
            for own in (t for t in inner if job.entry in t.job.files and not t.job.refusal):
                return [own]
        if doubts:
            output.documents = [d if kind_of(d) else doubted(d, doubts) for d in output.documents]
        self._outputs.record(output, job.files)
        self._applied[job] = output.documents
        for earlier in overrides:
            self._outputs.withdraw(self._applied.get(earlier, ()), output.documents)
        if isinstance(job, Release) and job.chart and not (job.missing or doubts):
            vocabulary = self._request.vocabulary
            self._depends_on_helm |= program.has_null_placement(job.chart.defaults, vocabulary)
        self._unread.note(output.releases, is_whole=not doubts)
        under_way = {(outer.job.files, outer.job.site.label) for outer in within}
        return [t for t in inner if (t.job.files, t.job.site.label) not in under_way]

    def _give_up(
        self, task: _Task, refusal: NotRenderedError | None = None, below: Iterable[Job] = ()
    ) -> None:
        if refusal and self._pruning.is_in_focus(task.job, *task.outer):
            self._outputs.refuse(task.job.entry, refusal, task.job.files)
        taken_over = frozenset[str]().union(*(job.files for job in below))
        self._outputs.pass_over(task.job, but=taken_over or self._merge(task, bool(refusal)))

    def _merge(self, task: _Task, is_lost: bool) -> frozenset[str]:
        """Let its merged values stand in for a release. Returns the files that they stand for.

        It `is_lost` unless it was left out because it cannot matter.
        """
        job, doubts = task.job, task.deployed.doubts
        if not (task.deployer and isinstance(job, Release)):
            return frozenset()
        is_layered = doubts or task.deployer.has_layers() or (job.chart and not job.remote)
        output = job.merged() if is_layered and self._pruning.is_worth_merging(job) else Output([])
        output.documents = [doubted(d, doubts) if doubts else d for d in output.documents]
        self._outputs.record(output)
        if is_lost and not job.is_agent and self._pruning.is_in_focus(job, *task.outer):
            own = () if is_layered else (task.deployer.document,)
            named = job.remote.at if job.remote else job.named_at or task.deployer.written_at
            self._unrendered.append(job.unrendered(named, (*output.documents, *own)))
        return frozenset(at.span.path for at in output.consumed if at.parent is None)


def _needs_no_program(deployer: Deployer) -> bool:
    return deployer.has_layers() or not deployer.is_local()
