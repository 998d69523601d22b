"""Decides what to render and in which order, and has it done.

What deploys goes before what is deployed, since a plain build of a folder is not what Flux or
Argo CD makes of it. A root is rendered on its own only if nothing turned out to deploy it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from placement_lint.model.document import Document, Field
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.inputs import UnrenderedRelease
from placement_lint.model.prose import counted
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.doubts import doubted
from placement_lint.render.helm import program
from placement_lint.render.helm.release import Release
from placement_lint.render.helm.unread import UnreadValues
from placement_lint.render.job import Job, Output
from placement_lint.render.outputs import Outputs
from placement_lint.render.programs import find_program
from placement_lint.render.pruning import Pruning
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.request import Demand, Rendered, Request
from placement_lint.render.tasks import Applied, Task
from placement_lint.render.work import Work

_GAINS = {
    "kustomize": ("kustomize or kubectl", "kustomization", "with all patches applied"),
    "helm": ("helm", "chart rendering", "as whole workloads, and for values that nothing reads"),
}


class Plan:
    def __init__(self, work: Work, request: Request, demand: Demand) -> None:
        self._work = work
        self._tasks = work.tasks
        self._request = request
        self._catalog = work.tasks.catalog
        self._pruning = Pruning(work, request, demand)
        self._outputs = Outputs(work.tasks.traced)
        self._unread = UnreadValues()
        self._is_installed = cache(lambda name: find_program(name) is not None)
        self._wanting: Counter[str] = Counter()
        self._deployed: set[str] = set()
        self._applied: dict[Job, list[Document]] = {}
        self._unrendered: list[UnrenderedRelease] = []
        self._depends_on_helm = False

    def carry_out(self) -> Rendered:
        with self._work.running():
            if self._request.mode == "never":
                deployers = filter(_needs_no_program, self._tasks.written)
                self._merge_all([task for d in deployers for task in self._tasks_of(d)])
            else:
                self._render_all()
            notices = program.notices(self._work.runner) if self._depends_on_helm else []
        rendered = self._outputs.close(self._catalog.graph.secret_files)
        rendered.notices += notices
        rendered.unrendered = self._unrendered
        for release in self._catalog.not_inflated:
            self._unread.foresee(release)
            self._unread.pass_over(release, is_whole=True)
        for file in self._loose_values() if self._request.mode != "never" else ():
            self._unread.foresee_loose(file, self._catalog.root_charts)
        rendered.unread = self._unread.found()
        self._catalog.repository.remotes.conclude(rendered)
        for name, count in sorted(self._wanting.items()):
            names, noun, gain = _GAINS[name]
            notice = f"With {names} on PATH, {counted(count, noun)} would be checked {gain}."
            rendered.about_gaps.append(notice)
        rendered.notices += rendered.about_gaps
        return rendered

    def _loose_values(self) -> Iterator[Field]:
        """The files that may be a chart's values, and that nothing is known to give to one."""
        if any(chart.dependencies or chart.missing for chart in self._catalog.root_charts):
            scan, catalog = self._work.repository.scan, self._catalog
            jobs = (*(task.job for task in self._tasks.roots), *catalog.not_inflated)
            taken = self._deployed.union(scan.manifests, *(job.files for job in jobs))
            for path in sorted(scan.documents.keys() - taken):
                yield from (document.top for document in scan.documents[path][:1])

    def _merge_all(self, tasks: list[Task]) -> None:
        """What can be done with no program, and without reading a folder as a deployer would."""
        for task in tasks:
            self._announce(task)
            if task.job.programs or task.job.files:
                why = task.job.refusal
                if why and why.kind == "remote-chart":
                    self._outputs.refuse(task.job.entry, why, task.job.files)
                self._merge(task, is_lost=True)
            else:
                inner = self._accept(task, self._work.start(task)())
                self._merge_all([t for t in inner if t.deployer and _needs_no_program(t.deployer)])

    def _render_all(self) -> None:
        deployers, on_their_own = self._tasks.written, self._tasks.roots
        leading = [task for task in on_their_own if self._pruning.leads_on(task.job)]
        included = set[str]().union(*(task.job.files for task in on_their_own))
        patches = self._catalog.graph.patch_files()
        as_written = dict.fromkeys(d for d in deployers if d.document.path not in patches)
        local = (task for d in as_written if d.is_local() for task in self._tasks_of(d))
        claimed = set[str]().union(*(task.job.files for task in local))

        def follow_roots(tasks: Iterable[Task]) -> None:
            self._follow([task for task in tasks if task.job.entry not in self._deployed])

        def follow_written(wanted: Callable[[str], bool]) -> None:
            unrendered = (d for d in as_written if d.document.path not in self._outputs.rendered)
            due = [deployer for deployer in unrendered if wanted(deployer.document.path)]
            for deployer in due:
                del as_written[deployer]
            self._follow([task for deployer in due for task in self._tasks_of(deployer)])

        follow_written(lambda path: path not in included and path not in claimed)
        follow_roots(task for task in leading if task.job.entry not in claimed)
        follow_roots(task for task in leading if task.job.entry in claimed)
        follow_written(lambda path: path not in included or self._pruning.deploys(path))
        follow_roots(t for t in on_their_own if not self._pruning.leads_on(t.job))
        follow_written(lambda path: True)

    def _tasks_of(self, deployer: Deployer) -> list[Task]:
        """Its outline stands for them, if that shows that none of them can matter."""
        outer = [rendering.job for rendering in deployer.within]
        outline = None if self._pruning.is_in_focus(*outer) else self._tasks.outline(deployer)
        if outline and self._pruning.is_out_of_reach(outline.job):
            return [outline]
        return self._tasks.of(deployer)

    def _follow(self, tasks: list[Task]) -> None:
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
                    below = self._work.below(task) if refusal.kind == "failed-build" else []
                    self._give_up(task, refusal, below)
                    tasks += below

    def _announce(self, task: Task) -> None:
        """Record what holds whether or not it is rendered."""
        job = task.job
        self._outputs.consume(task.deployed.consumed)
        if not self._request.excluded(job.entry) and self._pruning.is_in_focus(job, *task.outer):
            self._outputs.do_without(job)
            if isinstance(job, Release):
                self._unread.foresee(job)
            for why in filter(None, (doubt.why for doubt in task.deployed.doubts)):
                self._outputs.refuse(job.entry, why, job.files)

    def _start(self, task: Task) -> Callable[[], Applied] | None:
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
                return self._work.start(task)
            except NotRenderedError as refusal:
                self._give_up(task, refusal)
        return None

    def _accept(self, task: Task, applied: Applied) -> list[Task]:
        """Record an output, and return what it deploys."""
        job, output, doubts = task.job, applied.output, task.deployed.doubts
        inner = [each for deployer in applied.deployers for each in self._tasks_of(deployer)]
        if not task.deployer:
            # A bootstrap folder holds the object that deploys it, and only that one knows how.
            for own in (t for t in inner if job.entry in t.job.files and not t.job.refusal):
                return [own]
        self._outputs.record(output, job.files)
        self._applied[job] = output.documents
        for earlier in task.deployed.overrides:
            self._outputs.withdraw(self._applied.get(earlier, ()), output.documents)
        if isinstance(job, Release) and job.chart and not (job.missing or doubts):
            vocabulary = self._request.vocabulary
            self._depends_on_helm |= program.has_null_placement(job.chart.defaults, vocabulary)
        self._unread.note(output.releases, is_whole=not doubts)
        under_way = {(outer.files, outer.site.label) for outer in (*task.outer, job)}
        return [t for t in inner if (t.job.files, t.job.site.label) not in under_way]

    def _give_up(
        self, task: Task, refusal: NotRenderedError | None = None, below: Iterable[Task] = ()
    ) -> None:
        if refusal and self._pruning.is_in_focus(task.job, *task.outer):
            self._outputs.refuse(task.job.entry, refusal, task.job.files)
        taken_over = frozenset[str]().union(*(part.job.files for part in below))
        self._outputs.pass_over(task.job, but=taken_over or self._merge(task, bool(refusal)))

    def _merge(self, task: Task, is_lost: bool) -> frozenset[str]:
        """Let its merged values stand in for a release. Returns the files that they stand for.

        It `is_lost` unless it was left out because it cannot matter.
        """
        job, doubts = task.job, task.deployed.doubts
        if isinstance(job, Release) and is_lost and (task.deployer or job.refused):
            self._unread.pass_over(job, is_whole=not doubts)
        if not (task.deployer and isinstance(job, Release)):
            return frozenset()
        is_layered = doubts or task.deployer.has_layers() or (job.chart and not job.remote)
        output = job.merged() if is_layered and self._pruning.is_worth_merging(job) else Output([])
        output.documents = [doubted(d, doubts) if doubts else d for d in output.documents]
        self._outputs.record(output)
        if is_lost and job.needs_an_open_pool and self._pruning.is_in_focus(job, *task.outer):
            own = () if is_layered else (task.deployer.document,)
            is_certain = not any(doubt.hides for doubt in doubts)
            named = job.remote.at if job.remote else job.named_at or task.deployer.written_at
            self._unrendered.append(job.unrendered(named, (*output.documents, *own), is_certain))
        return frozenset(at.span.path for at in output.consumed if at.parent is None)


def _needs_no_program(deployer: Deployer) -> bool:
    return deployer.has_layers() or not deployer.is_local()
