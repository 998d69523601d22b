"""Decides what to render and in which order, and has it done.

What deploys goes before what is deployed, since a plain build of a folder is not what Flux or
Argo CD makes of it. A root is rendered on its own only if nothing turned out to deploy it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from functools import cache, cached_property
from typing import NamedTuple

from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.prose import counted
from placement_lint.render.deployers.context import Deployer, Made, Tree
from placement_lint.render.deployers.kinds import reader_of
from placement_lint.render.helm.release import Release
from placement_lint.render.helm.unread import UnreadValues
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.outputs import Outputs
from placement_lint.render.pruning import Pruning
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.request import Rendered, Request
from placement_lint.render.roots import roots
from placement_lint.render.runner import Runner, find_program
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot

_DEEPEST = 8
_GAINS = {
    "kustomize": ("kustomize or kubectl", "kustomization", "with all patches applied"),
    "helm": ("helm", "chart rendering", "as whole workloads, and for values that nothing reads"),
}


class _Task(NamedTuple):
    """`deployed` unless the job is a root on its own."""

    job: Job
    deployed: bool = False
    within: tuple[Made, ...] = ()


class Plan:
    def __init__(self, snapshot: Snapshot, scan: Scan, request: Request) -> None:
        repository = Repository(snapshot, scan)
        self._request = request
        self._tree = Tree(repository, request.version)
        self._pruning = Pruning(repository, request)
        self._reader = Reader(request.vocabulary)
        self._outputs = Outputs()
        self._unread = UnreadValues()
        self._cleanup = ExitStack()
        self._is_installed = cache(lambda program: find_program(program) is not None)
        self._wanting: Counter[str] = Counter()
        self._deployed: set[str] = set()

    @cached_property
    def _runner(self) -> Runner:
        return self._cleanup.enter_context(closing(Runner(self._tree.repository.real("."))))

    def carry_out(self, documents: list[Document]) -> Rendered:
        """`documents` are those of the scan that may deploy something."""
        deployers = [document for document in documents if reader_of(document)]
        with self._cleanup:
            if self._request.mode == "never":
                for task in (task for document in deployers for task in self._tasks(document)):
                    self._merge(task)
            else:
                self._render_all(deployers)
        rendered = self._outputs.close(self._tree.graph.secret_files)
        rendered.unread = self._unread.found()
        for program, count in sorted(self._wanting.items()):
            names, noun, gain = _GAINS[program]
            notice = f"With {names} on PATH, {counted(count, noun)} would be checked {gain}."
            rendered.notices.append(notice)
        return rendered

    def _render_all(self, deployers: list[Document]) -> None:
        on_their_own = [_Task(job) for job in roots(self._tree)]
        leading = [task for task in on_their_own if self._pruning.leads_on(task.job)]
        included = set[str]().union(*(task.job.files for task in on_their_own))
        patches = self._tree.graph.patch_files()
        as_written = {d: self._tasks(d) for d in deployers if d.path not in patches}
        claimed = set[str]().union(*(t.job.files for tasks in as_written.values() for t in tasks))

        def follow_roots(tasks: Iterable[_Task]) -> None:
            self._follow([task for task in tasks if task.job.entry not in self._deployed])

        def follow_written(wanted: Callable[[str], bool]) -> None:
            due = [d for d in as_written if wanted(d.path) and d.path not in self._outputs.rendered]
            self._follow([task for document in due for task in as_written.pop(document)])

        follow_written(lambda path: path not in included and path not in claimed)
        follow_roots(task for task in leading if task.job.entry not in claimed)
        follow_roots(task for task in leading if task.job.entry in claimed)
        follow_written(lambda path: path not in included or self._pruning.deploys(path))
        follow_roots(t for t in on_their_own if not self._pruning.leads_on(t.job))
        follow_written(lambda path: True)

    def _tasks(self, document: Document, within: tuple[Made, ...] = ()) -> list[_Task]:
        """What a document deploys."""
        read = reader_of(document)
        if read is None or len(within) > _DEEPEST:
            return []
        deployer = Deployer(document, self._tree, within)
        try:
            return [_Task(job, True, within) for job in read(deployer)]
        except NotRenderedError as refusal:
            self._outputs.refuse(deployer.written_at.span.path, refusal)
            return []

    def _follow(self, tasks: list[_Task]) -> None:
        """Render the tasks side by side, then what they deploy, and so on."""
        while tasks:
            self._deployed.update(*(task.job.files for task in tasks if task.deployed))
            started = [(task, wait) for task in tasks if (wait := self._start(task))]
            tasks = []
            for done, (task, wait) in enumerate(started):
                if self._request.progress:
                    self._request.progress("Rendering", done, len(started))
                try:
                    tasks += self._accept(task, wait())
                except NotRenderedError as refusal:
                    self._give_up(task, refusal)

    def _start(self, task: _Task) -> Callable[[], Output] | None:
        job, outer = task.job, [made.job for made in task.within]
        if isinstance(job, Release) and job.chart is None:
            self._merge(task)
        elif self._request.excluded(job.entry):
            self._give_up(task)
        elif job.refusal:
            self._give_up(task, job.refusal)
        elif not self._pruning.matters(job, outer):
            self._give_up(task)
        elif missing := [program for program in job.programs if not self._is_installed(program)]:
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
        job, within = task.job, (*task.within, Made(task.job, output))
        inner = [t for document in output.documents for t in self._tasks(document, within)]
        if not task.deployed:
            # A bootstrap folder holds the object that deploys it, and only that one knows how.
            for own in (t for t in inner if job.entry in t.job.files and not t.job.refusal):
                return [own]
        self._outputs.record(output, job.files)
        if isinstance(job, Release) and job.chart:
            text = "".join(text for _, text in output.texts)
            self._unread.note(job.site.label, job.chart, job.all_values, text)
        under_way = {(made.job.files, made.job.site.label) for made in within}
        return [t for t in inner if (t.job.files, t.job.site.label) not in under_way]

    def _give_up(self, task: _Task, refusal: NotRenderedError | None = None) -> None:
        job = task.job
        if refusal and self._pruning.is_in_focus(job, *(made.job for made in task.within)):
            self._outputs.refuse(job.entry, refusal)
        self._outputs.pass_over(job, but=self._merge(task))

    def _merge(self, task: _Task) -> frozenset[str]:
        """Let its merged values stand in for a release. Returns the files that they stand for."""
        job = task.job
        if not (task.deployed and isinstance(job, Release) and self._pruning.is_worth_merging(job)):
            return frozenset()
        output = job.merged()
        self._outputs.record(output)
        return frozenset(at.span.path for at in output.consumed if at.parent is None)
