"""Terraform's clusters as sites, beside those that the config or other pools show."""

from collections.abc import Iterable
from functools import partial

from placement_lint.clusters.site import WEAK, Claim, Site, environments_in, is_from_terraform
from placement_lint.clusters.terraform.grouping import made_of
from placement_lint.clusters.terraform.made import Made
from placement_lint.model.document import Document
from placement_lint.model.origins import terraform_target
from placement_lint.model.pool import Pool


def terraform_sites(pools: Iterable[Pool]) -> list[Site]:
    """A lone cluster has a name only if its environment has."""
    made = made_of(pools)
    sites = [
        Site(one.name, one.pools, claim=one.claim, aliases=one.aliases, is_guess=one.is_guess)
        for one in made
    ]
    if len(made) == 1:
        sites[0].name, sites[0].claim = made[0].home.environment, made[0].claim_as_the_only_one
    return sites


def pools_of(name: str, pools: list[Pool]) -> list[Pool] | None:
    """Of the pools, those for a cluster that the user has named; None if that is not plain."""
    made = terraform_sites(pools)
    fitting = _going_by({name}, made) or made
    if len(fitting) != 1:
        return None if fitting else pools
    return [pool for pool in pools if not is_from_terraform(pool) or pool in fitting[0].pools]


def follow_providers(sites: list[Site]) -> None:
    """What Terraform deploys goes where its provider sends it, whatever else claims it."""
    for site in sites:
        site.claim = partial(_by_provider, made_of(site.pools), site.claim)


def _by_provider(made: list[Made], otherwise: Claim, document: Document) -> int:
    if (target := terraform_target(document)) is None:
        return otherwise(document)
    strength = max((one.claim_deployed(target) for one in made), default=0)
    is_settled = strength or any(one.shares_root(target) for one in made)
    return strength if is_settled else otherwise(document)


def beside_others(made: list[Site], others: list[Site]) -> list[Site]:
    """Terraform's clusters and those of the tree's other pools, each cluster once."""
    named = [site for site in others if site.name]
    unmatched = list(made)
    for site in named:
        twins = _going_by({site.name, *(pool.cluster for pool in site.pools)} - {""}, made)
        twins = twins or _sharing_most(set(site.name.split("/")), made)
        if len(twins) == 1 and twins[0] in unmatched:
            unmatched.remove(twins[0])
            site.pools, site.aliases = [*site.pools, *twins[0].pools], twins[0].aliases
            site.claim = partial(_either, site.claim, twins[0].claim)
    for site in others:
        if not site.name and site.complete is None:
            site.pools = [pool for pool in site.pools if not _hand_over(pool, unmatched)]
    left = [site for site in others if site.pools or site.name]
    for site in unmatched if left else ():
        site.name = site.name or min(site.aliases, key=lambda alias: (len(alias), alias))
        site.name += "-terraform" if any(site.name == other.name for other in left) else ""
        site.claim = partial(_unless_weak, site.claim) if named else site.claim
    return [*left, *unmatched]


def _going_by(names: set[str], made: list[Site]) -> list[Site]:
    return (
        [site for site in made if site.name in names]
        or [site for site in made if site.aliases & names]
        or [site for site in made if site.aliases & environments_in(" ".join(names))]
    )


def _sharing_most(steps: set[str], made: list[Site]) -> list[Site]:
    """For a cluster that goes by a path, such as `account-2/clusters/prod`."""
    most = max((len(site.aliases & steps) for site in made), default=0)
    return [site for site in made if len(site.aliases & steps) == most > 0]


def _either(own: Claim, terraforms: Claim, document: Document) -> int:
    return max(own(document), _unless_weak(terraforms, document))


def _unless_weak(claim: Claim, document: Document) -> int:
    strength = claim(document)
    return strength if strength > WEAK else 0


def _hand_over(pool: Pool, made: list[Site]) -> bool:
    """Give a pool from a manifest, such as Karpenter's, to the clusters that it can be in.

    Returns whether that is plain. If not, the pool also stays where the workloads beside it are.
    """
    claims = {site: site.claim(pool.at.document) for site in made if _may_be_in(site, pool)}
    best = max(claims.values(), default=0)
    for site in (site for site, claim in claims.items() if claim == best):
        site.pools.append(pool)
    return best > 0


def _may_be_in(site: Site, pool: Pool) -> bool:
    """A pool with no platform makes a cluster of its own, as kind's and Talos's do."""
    is_addition = pool.platform or pool.autoscaler or pool.is_node
    is_unnamed = not (pool.cluster and any(own.cluster for own in site.pools))
    platforms = {"", *(own.platform for own in site.pools)}
    return (
        bool(is_addition)
        and pool.platform in platforms
        and (is_unnamed or pool.cluster in site.aliases)
    )
