"""The clusters that Terraform makes: one for each cluster in each environment of a root module."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from placement_lint.clusters.site import Claim, Site, name_pattern
from placement_lint.model.document import Document
from placement_lint.model.origins import (
    TerraformTarget,
    deploying_files,
    destination,
    terraform_target,
)
from placement_lint.model.pool import Pool
from placement_lint.sources.tables import table

# How strongly a document belongs, above the claims of folders and names.
_BY_PROVIDER, _BY_ENVIRONMENT, _BY_NAME = 9, 8, 6


@dataclass(eq=False)
class _Made:
    """One cluster. `targets` lead to it from its own root, and from those that add pools to it."""

    targets: list[TerraformTarget]
    called: str
    """Its name in the cloud, if that is known."""
    pools: list[Pool] = field(default_factory=list)
    name: str = ""
    aliases: set[str] = field(default_factory=set)
    is_alone: bool = True
    """Whether its environment makes no other."""

    @property
    def home(self) -> TerraformTarget:
        return self.targets[0]


def is_from_terraform(pool: Pool) -> bool:
    return terraform_target(pool.at.document) is not None


def terraform_sites(pools: Iterable[Pool]) -> list[Site]:
    """Of Terraform's pools. A lone cluster takes all that is not for another environment."""
    made = _clusters(pools)
    sites = [
        Site(one.name, one.pools, claim=partial(_claim, one), aliases=one.aliases) for one in made
    ]
    if len(made) == 1:
        sites[0].claim = partial(_lone_claim, made[0])
        sites[0].name = made[0].home.environment
    return sites


def beside_others(made: list[Site], others: list[Site]) -> list[Site]:
    """Terraform's clusters and those of the tree's other pools, each cluster once."""
    named = [site for site in others if site.name]
    unmatched = list(made)
    for site in named:
        twin = _best(made, site)
        if twin in unmatched and twin:
            unmatched.remove(twin)
            site.pools = [*site.pools, *twin.pools]
            site.claim = partial(_either, site.claim, twin.claim)
    for site in others:
        if not site.name and site.complete is None:
            site.pools = [pool for pool in site.pools if not _hand_over(pool, unmatched)]
    left = [site for site in others if site.pools or site.name]
    taken = {site.name for site in left}
    for site in unmatched if left else ():
        while not site.name or site.name in taken:
            site.name = (
                f"{site.name}-terraform"
                if site.name
                else min(site.aliases or {"terraform"}, key=len)
            )
        if named:  # It is not the only cluster after all.
            site.claim = partial(_unless_weak, site.claim)
    return [*left, *unmatched]


def pools_of(name: str, pools: list[Pool]) -> list[Pool] | None:
    """Of the pools, those for a cluster that the user has named; None if that is not plain."""
    made = _clusters(filter(is_from_terraform, pools))
    fitting = (
        [one for one in made if one.name == name]
        or [one for one in made if name in one.aliases]
        or [one for one in made if _environments(name) & one.aliases]
        or made
    )
    if len(fitting) != 1:
        return None if fitting else pools
    return [p for p in pools if not is_from_terraform(p) or p in fitting[0].pools]


def follow_providers(site: Site) -> None:
    """What Terraform deploys goes where its provider sends it, whatever else claims it."""
    made, otherwise = _clusters(filter(is_from_terraform, site.pools)), site.claim

    def claim(document: Document) -> int:
        target = terraform_target(document)
        if target and any(t.folder == target.folder for one in made for t in one.targets):
            return max(_deployed_claim(one, target) for one in made)
        return otherwise(document)

    site.claim = claim if made else otherwise


def _either(one: Claim, other: Claim, document: Document) -> int:
    return max(one(document), _unless_weak(other, document))


def _unless_weak(claim: Claim, document: Document) -> int:
    strength = claim(document)
    return strength if strength > 1 else 0


def _best(made: list[Site], site: Site) -> Site | None:
    """The one cluster of Terraform's that goes by a name of this site."""
    names = {site.name, *(pool.cluster for pool in site.pools)} - {""}
    fitting = [one for one in made if names & one.aliases]
    fitting = fitting or [one for one in made if _environments(site.name) & one.aliases]
    return fitting[0] if len(fitting) == 1 else None


def _hand_over(pool: Pool, made: list[Site]) -> bool:
    """Give a pool from a manifest, such as Karpenter's, to the clusters that it can be in."""
    able = [
        site
        for site in made
        if pool.platform in ("", *(own.platform for own in site.pools))
        and (
            pool.cluster in site.aliases
            or not pool.cluster
            or not any(p.cluster for p in site.pools)
        )
        and (pool.platform or pool.autoscaler or pool.stub or pool.is_node)
    ]
    claims = [site.claim(pool.at.document) for site in able]
    for site, claim in zip(able, claims, strict=True):
        if claim == max(claims):
            site.pools.append(pool)
    return bool(able)


def _clusters(pools: Iterable[Pool]) -> list[_Made]:
    own: dict[tuple[str, str], _Made] = {}
    deployed = []
    for pool in pools:
        target = terraform_target(pool.at.document)
        assert target is not None
        if pool.at.document.kind:
            deployed.append((pool, target))
        else:
            key = (str(target), "" if target.cluster else pool.cluster)
            own.setdefault(key, _Made([target], pool.cluster)).pools.append(pool)
    made = [one for one in own.values() if one.home.cluster]
    for one in (one for one in own.values() if not one.home.cluster):
        if owner := _owner(one, made):
            owner.targets += one.targets
            owner.pools += one.pools
        else:
            made.append(one)
    _name(made)
    for pool, target in deployed:
        claims = [_deployed_claim(one, target) for one in made]
        if not any(claims):
            made.append(_Made([target], "", [pool]))
            _name(made)
        for one in (one for one, c in zip(made, claims, strict=False) if c and c == max(claims)):
            one.pools.append(pool)
    return sorted(made, key=lambda one: one.name)


def _owner(added: _Made, made: list[_Made]) -> _Made | None:
    """The cluster, made in another root, to which a root adds pools."""

    def may_be(one: _Made) -> bool:
        ours, theirs = (
            _environments(f"{m.home.folder}/{m.home.environment}") for m in (added, one)
        )
        environments = {added.home.environment, one.home.environment} - {""}
        is_same = (
            one.called == added.called if added.called else one.home.folder != added.home.folder
        )
        is_alike = one.pools[0].platform == added.pools[0].platform
        return (
            is_same
            and is_alike
            and len(environments) < 2
            and (ours == theirs or not ours or not theirs)
        )

    fitting = list(filter(may_be, made))
    return fitting[0] if len(fitting) == 1 else None


def _environments(text: str) -> set[str]:
    """The environments that a name or a path has words for, in each of their spellings."""
    known = table("clusters/clusters")
    words = set(re.split(r"[^a-z]+", text.lower())).intersection(known["environments"])
    return words.union(*(same for same in known["same_environments"] if words.intersection(same)))


def _name(made: list[_Made]) -> None:
    """Each gets the first of its names that no other has, and goes by all that say something."""
    general = {*table("clusters/clusters")["terraform_folders"], ".", ".."}
    paths = [[step for step in one.home.folder.split("/") if step not in general] for one in made]
    shared = (
        set.intersection(*map(set, paths)) if len({one.home.folder for one in made}) > 1 else set()
    )
    per_environment = Counter((one.home.folder, one.home.environment) for one in made)
    choices = []
    for one, path in zip(made, paths, strict=True):
        home = one.home
        one.is_alone = per_environment[home.folder, home.environment] == 1
        folders = [step for step in path if step not in shared]
        block = re.sub(
            r"\W+",
            "-",
            re.sub(r"\b(module|\w+_cluster|this|main|primary)\.?|\[0\]", "", home.cluster),
        ).strip("-")
        inner = "" if one.is_alone else one.called or block
        parts = [*folders, home.environment, inner]
        choices.append(
            [
                inner or home.environment or one.called or "".join(folders[-1:]),
                "/".join(filter(None, parts[-2:])) or "".join(folders[-1:]),
                "/".join(filter(None, parts)),
                "/".join(filter(None, (home.folder, home.environment, block))),
            ]
        )
        one.aliases = {
            home.environment,
            one.called,
            inner,
            *(folders if len(made) > 1 else folders[-1:]),
        } - {""}
    for one, names in zip(made, choices, strict=True):
        others = [other for other in choices if other is not names]
        unique = (n for i, n in enumerate(names) if n and all(n not in o[: i + 1] for o in others))
        one.name = next(unique, names[-1])
    words = [_environments(" ".join(one.aliases)) for one in made]
    for one, own in zip(made, words, strict=True):
        one.aliases |= {one.name} | {word for word in own if sum(word in w for w in words) == 1}


def _deployed_claim(made: _Made, target: TerraformTarget) -> int:
    """By the provider and the environment of something that Terraform deploys."""
    is_named = bool(target.cluster) and target.cluster == made.called
    for own in (own for own in made.targets if own.folder == target.folder):
        if own.environment == target.environment:
            if is_named or (target.cluster and f"{own.cluster}.".startswith(f"{target.cluster}.")):
                return _BY_PROVIDER
            is_other = "_cluster." in target.cluster or (made.called and "." not in target.cluster)
            return _BY_ENVIRONMENT if made.is_alone and not (target.cluster and is_other) else 0
    if any(own.folder == target.folder for own in made.targets):
        return 0
    is_same = bool(target.environment) and target.environment in made.aliases
    is_apart = bool(target.environment and made.home.environment) and not is_same
    return 0 if is_apart else _BY_NAME * (is_named or is_same) + (is_named and is_same)


def _claim(made: _Made, document: Document) -> int:
    """Failing a provider or a destination, each name in the path counts, and the root's folder."""
    if target := terraform_target(document):
        is_own = any(own.folder == target.folder for own in made.targets)
        if (strength := _deployed_claim(made, target)) or is_own:
            return strength
    if destination(document) in made.aliases:
        return _BY_NAME
    files = deploying_files(document)
    names = sum(any(map(name_pattern(alias).search, files)) for alias in made.aliases)
    is_inside = made.is_alone and files[0].startswith(f"{made.home.folder}/")
    return min(2 * names + 2 * is_inside, _BY_NAME - 1)


def _lone_claim(made: _Made, document: Document) -> int:
    own = _environments(" ".join(made.aliases))
    target = terraform_target(document)
    steps = [s for file in deploying_files(document) for s in re.split(r"[/.]|values-", file)]
    theirs = set[str]().union(*(_environments(s) for s in steps if s in _environments(s)))
    if (target and target.folder == made.home.folder) or (
        own and theirs and own.isdisjoint(theirs)
    ):
        return _claim(made, document) if target else 0
    return _claim(made, document) or 1
