"""Carries out tasks on one state of the files, each at most once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from placement_lint.render.job import Reader
from placement_lint.render.runner import Runner
from placement_lint.render.tasks import Applied, Task, Tasks
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot


class Work:
    def __init__(self, tasks: Tasks, snapshot: Snapshot, scan: Scan, words: Vocabulary) -> None:
        self.tasks = tasks
        self.repository = tasks.catalog.repository.with_files_of(snapshot, scan)
        self._reader = Reader(words, self.repository)
        self._runner: Runner | None = None
        self._applied: dict[Task, Applied] = {}
        self._below: dict[Task, list[Task]] = {}

    @property
    def runner(self) -> Runner:
        self._runner = self._runner or self.repository.runner()
        return self._runner

    @contextmanager
    def running(self) -> Iterator[None]:
        """No program outlives this."""
        try:
            yield
        finally:
            if self._runner:
                self._runner.close()
            self._runner = None

    def start(self, task: Task) -> Callable[[], Applied]:
        """As `Job.start`."""
        if task in self._applied:
            return lambda: self._applied[task]
        wait = task.job.start(self.runner, self._reader)
        return lambda: self._applied.setdefault(task, self.tasks.applied(task, wait()))

    def below(self, task: Task) -> list[Task]:
        """As `Job.below`. These also read the patches above them, so no other state shares them."""
        if task not in self._below:
            parts = (task.deployed._replace(job=job) for job in task.job.below())
            self._below[task] = [Task(part, task.deployer) for part in parts]
        return self._below[task]

    def take_over(self, earlier: "Work") -> bool:
        """Adopt another state's outputs of the same tasks, where their files are the same.

        False if a changed file went into a deployer, which has left its marks in the catalog.
        """
        own, other = self.repository.snapshot, earlier.repository.snapshot
        differs = cache(lambda path: own.open(path).digest != other.open(path).digest)
        for task, applied in earlier._applied.items():
            if not any(map(differs, task.job.files)):
                self._applied[task] = applied
            elif applied.deployers:
                return False
        return True
