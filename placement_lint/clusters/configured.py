"""The clusters that the config names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from placement_lint.clusters.site import Site, is_from_terraform
from placement_lint.model.config import ClusterEntry, Config
from placement_lint.model.document import Document
from placement_lint.model.options import TerraformChoice
from placement_lint.model.origins import deploying_files
from placement_lint.model.pool import Inventories, Pool
from placement_lint.sources.own_files import reject

_PLACEHOLDER = "{cluster}"


def configured_clusters(
    config: Config, files: list[str], exists: Callable[[str], bool]
) -> list[ClusterEntry]:
    """A cluster that is named outright overrides one that a pattern makes."""
    patterned = (e for entry in config.clusters for e in _expanded(entry, config, files, exists))
    named = (entry for entry in config.clusters if _PLACEHOLDER not in entry.name)
    entries = {entry.name: entry for entry in (*patterned, *named)}
    return [entries[name] for name in sorted(entries)]


def _expanded(
    entry: ClusterEntry, config: Config, files: list[str], exists: Callable[[str], bool]
) -> Iterator[ClusterEntry]:
    globs = [glob for glob in entry.paths if _PLACEHOLDER in glob]
    if _PLACEHOLDER not in entry.name:
        if globs:
            reject(entry.at, f"a path has {_PLACEHOLDER}, so the cluster's name needs it too")
        return
    if not globs:
        reject(entry.at["paths"], f"the name has {_PLACEHOLDER}, so one of its paths needs it too")
    finders = [_finder(glob) for glob in globs]
    matches = (finder.match(config.inside(path)) for path in files for finder in finders)
    for name in {match["cluster"] for match in matches if match}:
        paths, nodes, var_files, (workspace,) = (
            tuple(text.replace(_PLACEHOLDER, name) for text in texts)
            for texts in (
                entry.paths,
                entry.nodes,
                entry.terraform.var_files,
                [entry.terraform.workspace or ""],
            )
        )
        # One of thirty clusters may have no inventory yet. It is then judged without nodes.
        present = tuple(filter(exists, nodes)) if all(map(exists, var_files)) else ()
        yield replace(
            entry,
            name=entry.name.replace(_PLACEHOLDER, name),
            paths=paths,
            nodes=present,
            terraform=TerraformChoice(var_files, workspace or None),
        )


def _finder(glob: str) -> re.Pattern[str]:
    """The glob as a regular expression that captures the cluster's name."""
    glob = glob.removeprefix("./")
    pieces = {
        "**/": "(?:.*/)?",
        "**": ".*",
        "*": "[^/]*",
        "?": "[^/]",
        _PLACEHOLDER: "(?P=cluster)",
    }
    parts = re.split(r"(\*\*/|\*\*|\*|\?|\{cluster\})", glob.strip("/"))
    body = "".join(pieces.get(part) or re.escape(part) for part in parts)
    anywhere = "" if "/" in glob.rstrip("/") else "(?:.*/)?"
    return re.compile(anywhere + body.replace("(?P=cluster)", "(?P<cluster>[^/]+)", 1) + "(?:/|$)")


def configured_site(
    entry: ClusterEntry, config: Config, pools: list[Pool], nodes: Inventories
) -> Site:
    """`pools` are those of the tree. The entry's `nodes` were read only if the run needs them."""
    matches = config.matcher(entry.paths)

    def claim(document: Document) -> int:
        """What deploys a document decides. Failing that, the file that it was written in does."""
        origin = document.outermost.origin
        if any(map(matches, deploying_files(document))) or (
            origin and origin.destination == entry.name
        ):
            return 2
        return int(
            origin is not None and matches(document.outermost.top["kind"].trace().field.span.path)
        )

    site = Site(entry.name, [], entry.complete, claim, entry.version)
    if not entry.nodes and any(map(is_from_terraform, pools)):
        from placement_lint.clusters.terraform.configured import in_the_tree

        site.pools = in_the_tree(entry, pools, claim)
    elif not entry.nodes:
        site.pools = [p for p in pools if claim(p.at.document) or p.cluster == entry.name]
    elif all(path in nodes for path in entry.nodes):
        inventory = nodes.at(entry.nodes)
        site.pools = _own(entry, inventory.pools)
        site.complete = inventory.complete if entry.complete is None else entry.complete
    return site


def _own(entry: ClusterEntry, nodes: tuple[Pool, ...]) -> list[Pool]:
    if not any(map(is_from_terraform, nodes)):
        return [pool for pool in nodes if pool.cluster == entry.name] or list(nodes)
    from placement_lint.clusters.terraform.configured import among_its_nodes

    return among_its_nodes(entry, nodes)
