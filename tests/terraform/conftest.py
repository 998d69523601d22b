import pytest

from placement_lint.sources.snapshot import Snapshot
from placement_lint.terraform.environment import Query
from placement_lint.terraform.project import Project

THINGS = Query(frozenset({"thing"}))


@pytest.fixture
def environments(repo):
    """Writes the files, and gives the environments that have a `thing`, by label."""

    def read(files):
        repo.write(files)
        paths = [p.relative_to(repo.path).as_posix() for p in repo.path.rglob("*") if p.is_file()]
        project = Project(Snapshot(repo.path), repo.path, paths)
        return {one.label: one for one in project.environments(THINGS)}

    return read


@pytest.fixture
def things(environments):
    """Writes the files, and gives what is found in the only environment."""

    def read(files):
        (environment,) = environments(files).values()
        return environment.find(THINGS)

    return read


@pytest.fixture
def values(environments):
    """Writes the files, and gives the attribute `a` of the first `thing` of each environment."""

    def read(files):
        found = {label: one.find(THINGS) for label, one in environments(files).items()}
        return {label: one.resources[0].values["a"].data for label, one in found.items()}

    return read
