"""A config that keeps the clusters that were inferred, and adds what joined none to each."""

from collections.abc import Iterable, Iterator

from placement_lint.model.cluster import Cluster
from placement_lint.model.document import Document
from placement_lint.model.origins import deploying_files, terraform_target
from placement_lint.model.workload import Workload


def suggested_clusters(
    clusters: list[Cluster], strays: list[Workload]
) -> dict[str, dict[str, list[str]]]:
    members = {
        cluster.name: {pool.at.document for pool in cluster.pools}.union(
            workload.document for workload in (*cluster.workloads, *strays)
        )
        for cluster in clusters
    }
    everything = set().union(*members.values())
    return {name: {"paths": _paths(own, everything - own)} for name, own in members.items()}


def _paths(own: Iterable[Document], others: Iterable[Document]) -> list[str]:
    """For each document, the widest pattern that takes none of the others."""
    taken = {
        glob
        for document in others
        for glob in _globs((*deploying_files(document), _source(document)))
    }
    paths = set()
    for document in own:
        globs = list(_globs(deploying_files(document)))
        # What Terraform makes is also found by the cluster's name and by its provider.
        last_resort = [] if terraform_target(document) else globs[-1:]
        paths.update([*(glob for glob in globs if glob not in taken), *last_resort][:1])
    return sorted(paths)


def _source(document: Document) -> str:
    return document.outermost.top["kind"].trace().field.span.path


def _globs(files: Iterable[str]) -> Iterator[str]:
    """The patterns that match each file, the widest first."""
    for file in (file for file in files if not file.startswith(("../", "/"))):
        *folders, _ = file.split("/")
        yield from ("/".join([*folders[: depth + 1], "**"]) for depth in range(len(folders)))
        yield file if folders else f"/{file}"
