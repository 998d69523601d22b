"""The renderings that a tree offers with nothing to deploy them."""

import posixpath
import re
from collections.abc import Iterator

from placement_lint.model.paths import parent
from placement_lint.render.deployers.context import Tree
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.kustomize.build import Build, wrapping
from placement_lint.render.tracing import Site

_ENVIRONMENT = re.compile(r"values[-._].+\.ya?ml")


def roots(tree: Tree) -> Iterator[Job]:
    """Each root kustomization; each chart on its defaults, and on each environment's values."""
    repository = tree.repository
    for root in tree.graph.roots():
        yield Build(Site(root.folder, (root.path,)), wrapping(root), repository)
    folders, environments = [], dict[str, list[str]]()
    for path in repository.scan.files:
        name = posixpath.basename(path)
        if name == "Chart.yaml":
            folders.append(parent(path))
        elif _ENVIRONMENT.fullmatch(name):
            environments.setdefault(parent(path), []).append(path)
    for chart in tree.charts.roots(folders):
        for path in ("", *environments.get(chart.folder, ())):
            values = Values.starting_at(chart.metadata)
            if path:
                tree.add_values_file(values, path)
            if not path or values.files or values.missing:
                yield tree.release(Site("", ()), chart.name, chart, values)
