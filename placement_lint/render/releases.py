"""Renders some of Terraform's Helm releases, and nothing else of the repository that has them."""

from collections.abc import Callable, Iterable

from placement_lint.model.tree import Span
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.deployers.terraform.deployer import Terraform
from placement_lint.render.deployers.terraform.origin import Files
from placement_lint.render.helm.release import Release
from placement_lint.render.plan import Plan
from placement_lint.render.request import Demand, Rendered, Request
from placement_lint.render.tasks import Task, Tasks
from placement_lint.render.work import Work
from placement_lint.sources.documents import place
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot
from placement_lint.terraform.environment import Environment

_ALL = Demand(holds_placement=lambda path: True, holds_nodes=lambda path: True)


def render_releases(
    snapshot: Snapshot,
    environments: Iterable[Environment],
    request: Request,
    is_wanted: Callable[[Release], bool],
) -> Rendered:
    class Wanted(Tasks):
        def _expand(self, deployer: Deployer) -> list[Task]:
            tasks = super()._expand(deployer)
            return [task for task in tasks if isinstance(task.job, Release) and is_wanted(task.job)]

    scan = Scan()
    tasks = Wanted(snapshot, scan, request, [], {})
    files = Files(tasks.catalog.repository.snapshot)
    for environment in environments:
        folder = place(Span(environment.folder, 1, 1, 1, 1)).document
        tasks.written.append(Terraform(folder, tasks.catalog, environment=environment, files=files))
    return Plan(Work(tasks, snapshot, scan, request.vocabulary), request, _ALL).carry_out()
