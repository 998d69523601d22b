"""Renders one state of the files. Most changes leave the tasks of the run's first state valid."""

from placement_lint.model.document import Document
from placement_lint.render.deployers.kinds import Kind
from placement_lint.render.plan import Plan
from placement_lint.render.request import Demand, Rendered, Request
from placement_lint.render.tasks import Tasks
from placement_lint.render.work import Work
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot

_FIRST = "first rendering"


class Renderer:
    """`objects` and `files` are the deployers that the scan found."""

    def __init__(
        self,
        snapshot: Snapshot,
        scan: Scan,
        request: Request,
        objects: list[Document],
        files: dict[Kind, list[str]],
    ) -> None:
        self._state = (snapshot, scan, request, objects)
        self._request, self._files = request, files
        shared = self._shared(snapshot.memory.get(_FIRST))
        self._is_shared = shared is not None
        self._work = shared or self._afresh()
        snapshot.memory.setdefault(_FIRST, self._work)

    def _work_on(self, tasks: Tasks) -> Work:
        snapshot, scan, request, _ = self._state
        return Work(tasks, snapshot, scan, request.vocabulary)

    def _afresh(self) -> Work:
        return self._work_on(Tasks(*self._state, self._files))

    def _shared(self, first: Work | None) -> Work | None:
        if first is None or not first.tasks.hold_for(*self._state):
            return None
        work = self._work_on(first.tasks)
        return work if work.take_over(first) else None

    def render(self, demand: Demand) -> Rendered:
        tasks, asked = self._work.tasks, self._work.tasks.questions
        rendered = Plan(self._work, self._request, demand).carry_out()
        # Shared tasks put their questions to the first state, which may answer new ones otherwise.
        if self._is_shared and tasks.questions > asked and not tasks.hold_for(*self._state):
            self._work, self._is_shared = self._afresh(), False
            return self.render(demand)
        return rendered
