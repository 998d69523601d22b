"""The clusters that a tree shows by itself: by folders, by file names, or by declaring several."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import combinations, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from placement_lint.clusters.site import (
    BY_FOLDER,
    BY_NAME,
    BY_PATH,
    WEAK,
    Claim,
    Site,
    environments_in,
    is_for_another_environment,
    name_pattern,
)
from placement_lint.model.document import Document
from placement_lint.model.origins import deploying_files, destination, terraform_target
from placement_lint.model.pool import Pool
from placement_lint.scheduling.companions import grouped
from placement_lint.sources.tables import table


class _Part(NamedTuple):
    """Pools that belong together. `folder` is empty, or ends in a slash."""

    name: str
    folder: str
    pools: list[Pool]


class Folders(NamedTuple):
    """Every folder of the tree, ending in `/`, and the files that deploy its workloads."""

    every: Collection[str] = ()
    homes: Collection[str] = ()


def inferred_sites(pools: list[Pool], folders: Folders) -> list[Site]:
    """One site, unless the pools fall into several."""
    pools = _deployed_once(pools)
    by_place = _by_folder(_Part("", "", pools), folders) if pools else ()
    parts = [part for placed in by_place for part in _by_declaration(placed)]
    if not any(part.name for part in parts):
        return [_only_site(pools, folders)]
    uses = Counter(part.name for part in parts)
    sites = [_site(part, is_unique=uses[part.name] == 1) for part in parts]
    if len(parts) == 1 and not _has_siblings(parts[0].folder, folders):
        sites[0].claim = partial(_as_the_only_one, sites[0].name, sites[0].claim)
    return sites


def _deployed_once(pools: list[Pool]) -> list[Pool]:
    """A declaration that one environment deploys in several ways shows no second cluster.

    What deploys it from afar tells most, and the files of one folder all tell the same.
    """

    def declaration(pool: Pool) -> str:
        span, environments = pool.at.trace().field.span, sorted(environments_in(_home(pool)))
        labels = [(key, label.values) for key, label in pool.labels.items()]
        return f"{pool} {span} {environments} {[*map(str, pool.taints)]} {labels}"

    kept: set[Pool] = set()
    for copies in grouped(pools, declaration).values():
        written = copies[0].at.trace().field.span.path
        by_folder = {posixpath.dirname(_home(pool)): pool for pool in reversed(copies)}
        afar = [pool for folder, pool in by_folder.items() if not written.startswith(f"{folder}/")]
        kept.update(afar or by_folder.values())
    return [pool for pool in pools if pool in kept]


def _has_siblings(folder: str, folders: Folders) -> bool:
    """`clusters/prod-extras` is a part of `clusters/prod`, unless it deploys by itself."""
    parent = posixpath.dirname(folder[:-1])
    return not folders.every or any(
        not other.startswith(folder[:-1]) or any(home.startswith(other) for home in folders.homes)
        for other in folders.every
        if other != folder
        and posixpath.dirname(other[:-1]) == parent
        and posixpath.basename(other[:-1]) not in table("clusters/clusters")["shared_folders"]
    )


def _as_the_only_one(name: str, claim: Claim, document: Document) -> int:
    """It takes all that is not plainly for another cluster or environment."""
    sent_to = "" if terraform_target(document) else destination(document)
    is_sent_away = sent_to not in ("", "in-cluster", "https://kubernetes.default.svc")
    is_elsewhere = is_sent_away or is_for_another_environment(document, [name])
    return claim(document) or (0 if is_elsewhere else WEAK)


def _only_site(pools: list[Pool], folders: Folders) -> Site:
    """Pools that only `overlays/prod` deploys are not for an `overlays/dev` beside a `prod`."""
    homes = {deploying_files(pool.at.document) for pool in pools}
    names = [{name for _, name in _overlays(files)} for files in homes]
    if not names or len(common := set.intersection(*names)) != 1:
        return Site("", pools)
    (own,) = common

    def is_elsewhere(files: tuple[str, ...]) -> bool:
        return not any(map(name_pattern(own).search, files)) and any(
            f"{parent}{own}/" in folders.every for parent, _ in _overlays(files)
        )

    if not any(is_elsewhere((home,)) for home in folders.homes):
        return Site("", pools)
    return Site(own, pools, claim=lambda document: not is_elsewhere(deploying_files(document)))


def _overlays(files: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The parent and the name of each folder, such as `overlays/prod`, that holds the files."""
    known = table("clusters/clusters")
    for file in files:
        steps = file.split("/")[:-1]
        for depth, (parent, name) in enumerate(pairwise(steps), start=1):
            by_purpose = name in known["shared_folders"] or name in known["layer_folders"]
            if parent in known["cluster_folders"] and not by_purpose:
                yield "/".join(steps[:depth]) + "/", name


def _home(pool: Pool) -> str:
    """Of the files that deploy a pool, the outermost tells most about its cluster."""
    return deploying_files(pool.at.document)[0]


def _is_environment(name: str) -> bool:
    return bool(environments_in(name))


def _repeat_names(siblings: Collection[list[Pool]]) -> bool:
    """One cluster cannot have two pools of one kind and name, unless one is a patch.

    Two among many are alternatives.
    """
    names = [{str(p) for p in pools if not (p.unknown_taints or p.stub)} for pools in siblings]
    uses = Counter(name for own in names for name in own)
    repeating = sum(any(uses[name] > 1 for name in own) for own in names)
    return repeating * 2 >= len(names)


def _by_folder(part: _Part, folders: Folders, shared: tuple[Pool, ...] = ()) -> Iterator[_Part]:
    """Split at the first level whose folders are clusters, and then within each of those."""
    known = table("clusters/clusters")
    folder, pools, common = part.folder, part.pools, list(shared)
    while True:
        children: dict[str, list[Pool]] = {}
        for pool in pools:
            child, slash, _ = _home(pool)[len(folder) :].partition("/")
            own = slash and child not in known["shared_folders"]
            (children.setdefault(child, []) if own else common).append(pool)
        listing = posixpath.basename(folder[:-1]) in known["cluster_folders"]
        if len(children) != 1 or (listing and folder.endswith("clusters/")):
            break
        ((child, pools),) = children.items()
        folder += f"{child}/"
    if children and (listing or _are_clusters(folder, children, folders)):
        for child, own_pools in sorted(children.items()):
            yield from _by_folder(
                _Part(child, f"{folder}{child}/", own_pools), folders, tuple(common)
            )
        return
    yield from _by_file(part._replace(pools=[*part.pools, *shared]))


def _are_clusters(parent: str, children: dict[str, list[Pool]], folders: Folders) -> bool:
    """Folders that hold nothing but pools, such as `pools/gpu` and `pools/general`, are not."""
    known = table("clusters/clusters")
    declared = [{pool.cluster for pool in pools} for pools in children.values()]
    if _repeat_names(children.values()):
        return True
    if all(names != {""} for names in declared):
        return any(names != declared[0] for names in declared)
    if all(any(pool.name == name for pool in pools) for name, pools in children.items()):
        return all(map(_is_environment, children))
    layers = [name in known["layer_folders"] for name in children]
    named = (any(map(name_pattern(name).search, folders.homes)) for name in children)
    if all(map(_is_environment, children)):
        return True
    if not any(layers) and all(named) and _are_alike(parent, children, folders):
        return True
    # Overlays of the same names elsewhere in the tree deploy other things to the same clusters.
    overlays = {
        posixpath.basename(folder[:-1])
        for folder in folders.every
        if not folder.startswith(parent)
        and not set(folder.split("/")).isdisjoint(known["cluster_folders"])
    }
    is_overlay = not set(parent.split("/")).isdisjoint(known["cluster_folders"])
    return is_overlay and not all(layers) and overlays.issuperset(children)


def _are_alike(parent: str, children: dict[str, list[Pool]], folders: Folders) -> bool:
    """Clusters are laid out alike, or named again elsewhere. Topics, such as `storage`, are not."""
    inside = [
        {f.removeprefix(top) for f in folders.every if f.startswith(top) and "/." not in f} - {""}
        for top in (f"{parent}{child}/" for child in children)
    ]
    elsewhere = [home for home in folders.homes if not home.startswith(parent)]
    is_named = all(any(map(name_pattern(child).search, elsewhere)) for child in children)
    written = ([pool.at.trace().field.span.path for pool in pools] for pools in children.values())
    holders = [{PurePosixPath(path).parent.name for path in paths} for paths in written]
    is_alike = set.intersection(*holders) or any(a & b for a, b in combinations(inside, 2))
    return bool(is_named or is_alike or not any(inside))


def _by_file(part: _Part) -> Iterator[_Part]:
    """`nodes-prod.yaml` beside `nodes-staging.yaml`."""
    by_suffix: dict[str, list[Pool]] = {}
    for pool in part.pools:
        stem = posixpath.splitext(posixpath.basename(_home(pool)))[0]
        by_suffix.setdefault(re.split(r"[-_.]", stem)[-1], []).append(pool)
    parents = {posixpath.basename(posixpath.dirname(_home(pool))) for pool in part.pools}
    undeclared = len({pool.cluster for pool in part.pools}) == 1
    if len(by_suffix) > 1 and (
        all(map(_is_environment, by_suffix))
        or parents == {"clusters"}
        or (undeclared and len(parents) == 1 and _repeat_names(by_suffix.values()))
    ):
        yield from (_Part(suffix, "", pools) for suffix, pools in sorted(by_suffix.items()))
    else:
        yield part


def _by_declaration(part: _Part) -> Iterator[_Part]:
    """Pools that name no cluster go with each of those that are named."""
    names = sorted({pool.cluster for pool in part.pools} - {""})
    if len(names) < 2:
        yield part
    for name in names if len(names) > 1 else ():
        yield _Part(name, "", [pool for pool in part.pools if pool.cluster in (name, "")])


def _site(part: _Part, is_unique: bool) -> Site:
    aliases = {part.name if is_unique else "", *(pool.cluster for pool in part.pools)} - {""}
    roots = {deploying_files(pool.at.document) for pool in part.pools}
    patterns = [name_pattern(alias) for alias in sorted(aliases)]
    name = part.name if is_unique or not part.folder else part.folder[:-1]
    return Site(name, part.pools, claim=partial(_claim, part.folder, roots, aliases, patterns))


def _claim(
    folder: str,
    roots: set[tuple[str, ...]],
    aliases: set[str],
    patterns: list[re.Pattern[str]],
    document: Document,
) -> int:
    """Argo CD's destination is the strongest sign, then a root or folder in common, then a name."""
    files = deploying_files(document)
    if destination(document) in aliases:
        return BY_NAME
    if files in roots or (folder and files[0].startswith(folder)):
        return BY_FOLDER
    named = [any(pattern.search(file) for pattern in patterns) for file in files]
    return BY_PATH if named[0] else int(any(named))
